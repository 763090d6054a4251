//! A launcher's descendants: measuring them while they live, and ending them all.
//!
//! Only Linux lists them. Elsewhere a run is measured when it has ended, and a process that has
//! left the program's group is out of reach.

#![expect(unsafe_code, reason = "only wait4 gives a child's usage, and it has no safe interface")]

use std::time::Duration;
use std::{fs, io, mem, thread};

use rustix::process::{self, Pid, Signal};

use super::{Exit, Usage};

/// How many times to look for living children that cannot be found or ended, a millisecond apart.
const MOST_FRUITLESS_LOOKS: u32 = 2000;

/// Makes this process the parent of its descendants' orphans, so that none slips away. Emulators
/// may refuse, and then only the program's group is within reach, as on other systems.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid())).ok();
}

/// What the descendants that are not yet reaped have used so far.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    /// The longest that one of them has waited for a core.
    pub starved: Duration,
}

impl Sample {
    pub fn take() -> Self {
        let mut sample = Self::default();
        // Parents come first, so a child that is reaped meanwhile is never counted twice.
        let mut unseen = children(process::getpid());
        while let Some(pid) = unseen.pop() {
            sample.add(pid);
            unseen.extend(children(pid));
        }
        sample
    }

    /// The fields are those of proc_pid_stat(5), and of the kernel's sched-stats.rst.
    fn add(&mut self, pid: Pid) {
        let read = |file| fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
        let stat = read("stat");
        let after_name = numbers(stat.rsplit(|&byte| byte == b')').next().unwrap_or_default());
        let field = |number: usize| after_name.get(number - 3).copied().unwrap_or(0);
        let ticks: u64 = (14..=17).map(field).sum();
        self.cpu += Duration::from_millis(ticks * 1000 / setting(libc::_SC_CLK_TCK));
        self.memory = self.memory.max(field(24) * setting(libc::_SC_PAGESIZE));
        let starved = numbers(&read("schedstat")).get(1).copied().unwrap_or(0);
        self.starved = self.starved.max(Duration::from_nanos(starved));
    }
}

fn setting(name: libc::c_int) -> u64 {
    // SAFETY: it takes any number, and touches no memory of ours.
    unsafe { libc::sysconf(name) as u64 }
}

/// Each word as a number, or 0.
fn numbers(text: &[u8]) -> Vec<u64> {
    let text = String::from_utf8_lossy(text);
    text.split_ascii_whitespace().map(|word| word.parse().unwrap_or(0)).collect()
}

fn children(parent: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists = threads.filter_map(|thread| fs::read(thread.path().join("children")).ok());
    lists.flat_map(|list| numbers(&list)).filter_map(|pid| Pid::from_raw(pid as i32)).collect()
}

/// Ends and reaps every descendant, and adds what they used to `usage`. `leader` heads the
/// program's group, and must not have been reaped, or its number could be another's by now.
pub fn end(leader: Pid, usage: &mut Usage) -> io::Result<Exit> {
    // Either fails if there is nothing left to end.
    process::kill_process_group(leader, Signal::KILL).ok();
    process::kill_process(leader, Signal::KILL).ok();
    let exit = reap(leader.as_raw_pid(), 0, usage)?.expect("without WNOHANG, wait4 waits");
    let mut fruitless_looks = 0;
    while fruitless_looks < MOST_FRUITLESS_LOOKS {
        match reap(-1, libc::WNOHANG, usage) {
            Ok(Some(_)) => fruitless_looks = 0,
            Ok(None) => {
                for orphan in children(process::getpid()) {
                    process::kill_process(orphan, Signal::KILL).ok();
                }
                thread::sleep(Duration::from_millis(1));
                fruitless_looks += 1;
            }
            Err(_no_child) => break,
        }
    }
    Ok(exit)
}

fn reap(pid: libc::pid_t, flags: libc::c_int, usage: &mut Usage) -> io::Result<Option<Exit>> {
    let mut status = 0;
    // SAFETY: it holds only integers, for which zero is a value.
    let mut used: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to live locals of the right types.
    match unsafe { libc::wait4(pid, &mut status, flags, &mut used) } {
        ..0 => return Err(io::Error::last_os_error()),
        0 => return Ok(None),
        _ => {}
    }
    for time in [used.ru_utime, used.ru_stime] {
        usage.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    }
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    usage.memory = usage.memory.max(used.ru_maxrss as u64 * unit);
    Ok(Some(match libc::WIFSIGNALED(status) {
        true => Exit::Signal(libc::WTERMSIG(status)),
        false => Exit::Status(libc::WEXITSTATUS(status)),
    }))
}
