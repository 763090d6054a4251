//! Makes C's `tmpfile` work for a program that may not write in `/tmp`.
//!
//! glibc ignores `TMPDIR` there, and opens an unnamed file in `/tmp` with `O_TMPFILE | O_EXCL`.
//! Such a file can never get a name, so the program cannot tell which folder it is in. A seccomp
//! filter hands those calls to the launcher, which answers with a file in the scratch folder. See
//! seccomp_unotify(2).

#![expect(unsafe_code, reason = "seccomp notifications have no safe interface")]

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::Path;
use std::{io, mem};

use libc::{c_int, c_long};
use rustix::fs::{self, Mode, OFlags};
use seccompiler::SeccompAction;
use seccompiler::SeccompCmpOp::MaskedEq;

use super::filters::{self, Pattern};
use super::spawn::check;

const UNNAMED: c_int = libc::O_TMPFILE | libc::O_EXCL;
const INTERCEPTED: &[Pattern] = &[(libc::SYS_openat, &[(2, MaskedEq(UNNAMED as u64), UNNAMED)])];

/// The descriptor on which the intercepted calls arrive.
pub struct TmpfileServer(OwnedFd);

impl TmpfileServer {
    /// Intercepts the calls of this process and of its later children. This process must never
    /// make such a call itself, since it would wait for its own answer.
    pub fn install() -> io::Result<Self> {
        // seccompiler has no action that notifies, so another is compiled and then replaced.
        let placeholder = SeccompAction::Trace(0);
        let mut filter = filters::compile(INTERCEPTED, placeholder.clone())?;
        for instruction in filter.iter_mut().filter(|it| it.k == u32::from(placeholder.clone())) {
            instruction.k = libc::SECCOMP_RET_USER_NOTIF;
        }
        let program =
            libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr().cast() };
        let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER);
        // SAFETY: `program` points to `filter`, whose instructions have the kernel's layout.
        let listener = check(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &program) })?;
        // SAFETY: the call has returned a new descriptor, which nothing else owns.
        Ok(Self(unsafe { OwnedFd::from_raw_fd(listener as c_int) }))
    }

    /// Answers one waiting call. If its process has been killed meanwhile, nothing happens.
    pub fn serve(&self, scratch: &Path) {
        // SAFETY: it holds only integers, and the kernel requires them to be zero.
        let mut call: libc::seccomp_notif = unsafe { mem::zeroed() };
        // SAFETY: this request takes a `seccomp_notif`.
        if unsafe { self.ioctl(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) }.is_err() {
            return;
        }
        let (val, error) = match self.give_file(&call, scratch) {
            Ok(descriptor) => (descriptor, 0),
            Err(error) => (0, -error.raw_os_error().unwrap_or(libc::EIO)),
        };
        let mut response = libc::seccomp_notif_resp { id: call.id, val, error, flags: 0 };
        // SAFETY: this request takes a `seccomp_notif_resp`.
        unsafe { self.ioctl(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) }.ok();
    }

    /// Opens an unnamed file in the caller's process, and gives its descriptor there.
    fn give_file(&self, call: &libc::seccomp_notif, scratch: &Path) -> io::Result<c_long> {
        // Without O_EXCL, this call is not intercepted.
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = fs::open(scratch, flags, Mode::RUSR | Mode::WUSR)?;
        let mut request = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: file.as_raw_fd().cast_unsigned(),
            newfd: 0,
            newfd_flags: call.data.args[2] as u32 & libc::O_CLOEXEC.cast_unsigned(),
        };
        // SAFETY: this request takes a `seccomp_notif_addfd`.
        unsafe { self.ioctl(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request) }
    }

    /// # Safety
    ///
    /// `T` must be the type that `request` takes.
    unsafe fn ioctl<T>(&self, request: libc::Ioctl, argument: &mut T) -> io::Result<c_long> {
        // SAFETY: the kernel reads and writes one `T`, as the caller has promised.
        check(unsafe { libc::ioctl(self.0.as_raw_fd(), request, &raw mut *argument) }.into())
    }
}

impl AsFd for TmpfileServer {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
