//! The seccomp filters, which stop what Landlock does not cover.

use std::collections::BTreeMap;
use std::io;

use landlock::ABI;
use libc::{c_int, c_long};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

/// A system call, and conditions that must all hold for it to match. A call may be listed several
/// times with different conditions.
pub type Pattern = (c_long, &'static [Condition]);
/// The index of an argument, and how its low 32 bits compare with a value.
pub type Condition = (u8, SeccompCmpOp, c_int);

const ALWAYS: &[Condition] = &[];
/// The first argument names a process, and 0 stands for the caller.
const ON_ANOTHER_PROCESS: &[Condition] = &[(0, Ne, 0)];
const SOCKET_TYPE: SeccompCmpOp = MaskedEq(0xf);
const IOPRIO_WHO_PROCESS: c_int = 1;
const FS_IOC_FSSETXATTR: c_int = 0x401c_5820;

/// Calls that fail with `EPERM`.
const DENIED: &[Pattern] = &[
    // The network, and local servers. A connected pair of stream sockets reaches nobody else, but
    // a datagram socket can send to any address.
    (libc::SYS_socket, ALWAYS),
    (libc::SYS_socketpair, &[(0, Ne, libc::AF_UNIX)]),
    (libc::SYS_socketpair, &[(1, SOCKET_TYPE, libc::SOCK_DGRAM)]),
    (libc::SYS_socketpair, &[(1, SOCKET_TYPE, libc::SOCK_RAW)]),
    // Operations that are queued on a ring would bypass these filters.
    (libc::SYS_io_uring_setup, ALWAYS),
    // Objects that are shared with other processes, and that would outlive the run.
    (libc::SYS_shmget, ALWAYS),
    (libc::SYS_shmat, ALWAYS),
    (libc::SYS_shmctl, ALWAYS),
    (libc::SYS_semget, ALWAYS),
    (libc::SYS_semop, ALWAYS),
    (libc::SYS_semtimedop, ALWAYS),
    (libc::SYS_semctl, ALWAYS),
    (libc::SYS_msgget, ALWAYS),
    (libc::SYS_msgsnd, ALWAYS),
    (libc::SYS_msgrcv, ALWAYS),
    (libc::SYS_msgctl, ALWAYS),
    (libc::SYS_mq_open, ALWAYS),
    (libc::SYS_mq_unlink, ALWAYS),
    (libc::SYS_add_key, ALWAYS),
    (libc::SYS_request_key, ALWAYS),
    (libc::SYS_keyctl, ALWAYS),
    // The limits and the scheduling of other processes.
    (libc::SYS_prlimit64, ON_ANOTHER_PROCESS),
    (libc::SYS_sched_setaffinity, ON_ANOTHER_PROCESS),
    (libc::SYS_sched_setattr, ON_ANOTHER_PROCESS),
    (libc::SYS_sched_setparam, ON_ANOTHER_PROCESS),
    (libc::SYS_sched_setscheduler, ON_ANOTHER_PROCESS),
    (libc::SYS_setpriority, &[(0, Ne, libc::PRIO_PROCESS as c_int)]),
    (libc::SYS_setpriority, &[(1, Ne, 0)]),
    (libc::SYS_ioprio_set, &[(0, Ne, IOPRIO_WHO_PROCESS)]),
    (libc::SYS_ioprio_set, &[(1, Ne, 0)]),
    // A file's flags can be changed through a descriptor that is only open for reading.
    (libc::SYS_ioctl, &[(1, Eq, libc::FS_IOC_SETFLAGS as c_int)]),
    (libc::SYS_ioctl, &[(1, Eq, FS_IOC_FSSETXATTR)]),
];

/// The flags of an `open` that empties a file without asking to write it.
const TRUNCATES: SeccompCmpOp = MaskedEq((libc::O_ACCMODE | libc::O_TRUNC) as u64);

/// Calls that also fail before Linux 6.2, where Landlock lets any file be truncated.
const DENIED_TRUNCATION: &[Pattern] = &[
    (libc::SYS_truncate, ALWAYS),
    (libc::SYS_openat2, ALWAYS),
    (libc::SYS_openat, &[(2, TRUNCATES, libc::O_TRUNC)]),
    (libc::SYS_openat, &[(2, TRUNCATES, libc::O_TRUNC | libc::O_ACCMODE)]),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, &[(1, TRUNCATES, libc::O_TRUNC)]),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, &[(1, TRUNCATES, libc::O_TRUNC | libc::O_ACCMODE)]),
];

/// Calls that report success and do nothing.
///
/// They change a file's mode, owner, times or attributes, which Landlock allows everywhere. A
/// filter cannot see which file is meant, and an error would break `touch` and `cp` even in the
/// scratch folder.
const IGNORED: &[Pattern] = &[
    (libc::SYS_fchmod, ALWAYS),
    (libc::SYS_fchmodat, ALWAYS),
    (libc::SYS_fchown, ALWAYS),
    (libc::SYS_fchownat, ALWAYS),
    (libc::SYS_utimensat, ALWAYS),
    (libc::SYS_setxattr, ALWAYS),
    (libc::SYS_lsetxattr, ALWAYS),
    (libc::SYS_fsetxattr, ALWAYS),
    (libc::SYS_removexattr, ALWAYS),
    (libc::SYS_lremovexattr, ALWAYS),
    (libc::SYS_fremovexattr, ALWAYS),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_chmod, ALWAYS),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_chown, ALWAYS),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_lchown, ALWAYS),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_utime, ALWAYS),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_utimes, ALWAYS),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_futimesat, ALWAYS),
];

/// Calls that fail with `EOPNOTSUPP`. This one could fill a disk between two measurements of the
/// scratch folder. After that error, the C library writes the bytes instead.
const UNSUPPORTED: &[Pattern] = &[(libc::SYS_fallocate, ALWAYS)];

/// The number of `fchmodat2`, from Linux 6.6, on every architecture.
///
/// It and all later calls fail with `ENOSYS`, as on an older kernel, so no new call can get around
/// the lists above. This also covers the x32 calls, whose numbers are far higher.
const FIRST_UNKNOWN_CALL: u32 = 452;

/// Installs the filters in the calling thread, from which all its later children inherit them.
pub fn install(abi: ABI) -> io::Result<()> {
    let truncation = if abi < ABI::V3 { DENIED_TRUNCATION } else { &[] };
    let filters = [
        compile(DENIED.iter().chain(truncation), fail_with(libc::EPERM))?,
        compile(IGNORED, fail_with(0))?,
        compile(UNSUPPORTED, fail_with(libc::EOPNOTSUPP))?,
        unknown_calls_filter(),
    ];
    filters.iter().try_for_each(|it| seccompiler::apply_filter(it)).map_err(io::Error::other)
}

fn fail_with(errno: c_int) -> SeccompAction {
    SeccompAction::Errno(errno as u32)
}

/// A filter that takes `action` on the calls that match, and allows the others. It kills a process
/// that makes calls for another architecture, such as a 32-bit one.
pub fn compile<'a>(
    patterns: impl IntoIterator<Item = &'a Pattern>,
    action: SeccompAction,
) -> io::Result<BpfProgram> {
    let build = || {
        let mut rules = BTreeMap::<_, Vec<_>>::new();
        for (call, conditions) in patterns {
            let alternatives = rules.entry(*call).or_default();
            if !conditions.is_empty() {
                let conditions = conditions.iter().cloned().map(|(index, comparison, value)| {
                    let value = u64::from(value.cast_unsigned());
                    SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value)
                });
                alternatives.push(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?);
            }
        }
        let architecture = std::env::consts::ARCH.try_into()?;
        SeccompFilter::new(rules, SeccompAction::Allow, action, architecture)?.try_into()
    };
    build().map_err(|error: seccompiler::BackendError| io::Error::other(error))
}

/// This is written out because seccompiler cannot match a range of calls.
fn unknown_calls_filter() -> BpfProgram {
    use libc::{BPF_ABS, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W};

    let instruction = |code: u32, k, skip_if_false| sock_filter {
        code: code as u16,
        jt: 0,
        jf: skip_if_false,
        k,
    };
    vec![
        instruction(BPF_LD | BPF_W | BPF_ABS, std::mem::offset_of!(libc::seccomp_data, nr) as _, 0),
        instruction(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN_CALL, 1),
        instruction(BPF_RET | BPF_K, fail_with(libc::ENOSYS).into(), 0),
        instruction(BPF_RET | BPF_K, SeccompAction::Allow.into(), 0),
    ]
}

/// Stands for the program's process id until that is known. No real id is so high.
const OWN_PID: c_int = 0x7654_3210;
const F_SETOWN_EX: c_int = 15;
const FIOSETOWN: c_int = 0x8901;
const SIOCSPGRP: c_int = 0x8902;

/// Every way to send a signal, or to have the kernel send one, to another process.
const DENIED_SIGNALS: &[Pattern] = &[
    (libc::SYS_kill, &[(0, Ne, OWN_PID), (0, Ne, -OWN_PID), (0, Ne, 0)]),
    (libc::SYS_tkill, &[(0, Ne, OWN_PID)]),
    (libc::SYS_tgkill, &[(0, Ne, OWN_PID)]),
    (libc::SYS_rt_sigqueueinfo, &[(0, Ne, OWN_PID)]),
    (libc::SYS_rt_tgsigqueueinfo, &[(0, Ne, OWN_PID)]),
    (libc::SYS_pidfd_send_signal, ALWAYS),
    (libc::SYS_fcntl, &[(1, Eq, libc::F_SETOWN)]),
    (libc::SYS_fcntl, &[(1, Eq, F_SETOWN_EX)]),
    (libc::SYS_ioctl, &[(1, Eq, FIOSETOWN)]),
    (libc::SYS_ioctl, &[(1, Eq, SIOCSPGRP)]),
    // A process that joined another group could signal that one as its own.
    (libc::SYS_setpgid, &[(1, Ne, OWN_PID), (1, Ne, 0)]),
];

/// Lets a program signal only its first process and its process group. It is for kernels on which
/// Landlock does not confine signals.
#[derive(Clone)]
pub struct SignalFilter(BpfProgram);

impl SignalFilter {
    pub fn new() -> io::Result<Self> {
        compile(DENIED_SIGNALS, fail_with(libc::EPERM)).map(Self)
    }

    /// Fills in the program's id, without allocating, and gives the finished filter.
    pub fn bind(&mut self, pid: c_int) -> &[sock_filter] {
        for instruction in &mut self.0 {
            if instruction.k == OWN_PID.cast_unsigned() {
                instruction.k = pid.cast_unsigned();
            } else if instruction.k == (-OWN_PID).cast_unsigned() {
                instruction.k = (-pid).cast_unsigned();
            }
        }
        &self.0
    }
}
