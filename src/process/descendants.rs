//! A launcher's descendants: measuring them while they live, and ending them all.
//!
//! Only Linux lists them. Elsewhere a run is measured when it has ended, and a process that has
//! left the program's group is out of reach.

#![expect(unsafe_code, reason = "only wait4 gives a child's usage, and it has no safe interface")]

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, mem, thread};

use rustix::process::{self, Pid, Signal};

use super::{Exit, Usage, scratch};

/// How often to try to kill children that do not end, a millisecond apart, before giving up.
const MAX_KILL_ATTEMPTS: u32 = 2000;

/// Makes this process the parent of its descendants' orphans, so that none slips away. Emulators
/// may refuse, and then only the program's group is within reach, as on other systems.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid())).ok();
}

/// The state of the descendants at one moment.
#[derive(Default)]
pub struct Sample {
    /// The CPU time that they have used since the run began.
    pub cpu: Duration,
    /// The resident bytes of the largest.
    pub memory: u64,
    /// Whether any thread is on a core, or waiting for one.
    pub is_runnable: bool,
    /// The bytes in files that they hold open and that have no name, so that no folder lists them.
    pub unnamed_bytes: u64,
}

/// Takes the samples of one run.
#[derive(Default)]
pub struct Sampler {
    /// The CPU time of every thread when it was last seen, by its folder in `/proc`.
    ///
    /// The kernel adds a child's time to its parent's only if the parent waits for it. The time of
    /// a child whose parent ignores SIGCHLD would vanish with it, if it were not remembered here.
    thread_times: HashMap<PathBuf, Duration>,
}

impl Sampler {
    pub fn sample(&mut self) -> Sample {
        let mut sample = Sample::default();
        let mut unnamed_files = HashMap::new();
        // Parents come first, so a child that is reaped meanwhile is never counted twice.
        let mut unseen = children(process::getpid());
        while let Some(pid) = unseen.pop() {
            let stat = Stat::read(Path::new(&format!("/proc/{pid}")));
            sample.cpu += stat.cpu();
            sample.memory = sample.memory.max(stat.resident_bytes());
            unnamed_files.extend(unnamed_files_of(pid));
            for thread in proc_entries(pid, "task") {
                sample.is_runnable |= Stat::read(&thread).is_runnable();
                unseen.extend(children_of_thread(&thread));
                // The first number is the thread's time on a core: see the kernel's sched-stats.rst.
                if let Some(&nanoseconds) = read_numbers(&thread.join("schedstat")).first() {
                    self.thread_times.insert(thread, Duration::from_nanos(nanoseconds));
                }
            }
        }
        sample.cpu = sample.cpu.max(self.thread_times.values().sum());
        sample.unnamed_bytes = unnamed_files.values().sum();
        sample
    }
}

/// The fields of a `stat` file that follow the command's name. Those of a process that has gone
/// read as zero.
struct Stat(Vec<String>);

impl Stat {
    fn read(folder: &Path) -> Self {
        let bytes = fs::read(folder.join("stat")).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let (_, fields) = text.rsplit_once(')').unwrap_or_default();
        Self(fields.split_ascii_whitespace().map(String::from).collect())
    }

    /// A field, numbered as in proc_pid_stat(5).
    fn field(&self, number: usize) -> &str {
        self.0.get(number - 3).map_or("", String::as_str)
    }

    fn number(&self, field: usize) -> u64 {
        self.field(field).parse().unwrap_or(0)
    }

    fn is_runnable(&self) -> bool {
        self.field(3) == "R"
    }

    /// The process's own time, and that of the children that it has waited for.
    fn cpu(&self) -> Duration {
        let ticks: u64 = (14..=17).map(|field| self.number(field)).sum();
        Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
    }

    fn resident_bytes(&self) -> u64 {
        self.number(24) * rustix::param::page_size() as u64
    }
}

fn read_numbers(path: &Path) -> Vec<u64> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.split_ascii_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// The paths in one of a process's folders in `/proc`.
fn proc_entries(pid: Pid, folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(format!("/proc/{pid}/{folder}")).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// The identity and the size of each open file that has no name.
fn unnamed_files_of(pid: Pid) -> impl Iterator<Item = ((u64, u64), u64)> {
    proc_entries(pid, "fd")
        .filter_map(|descriptor| descriptor.metadata().ok())
        .filter(|file| file.is_file() && file.nlink() == 0)
        .map(|file| ((file.dev(), file.ino()), scratch::size_on_disk(&file)))
}

fn children(parent: Pid) -> Vec<Pid> {
    proc_entries(parent, "task").flat_map(|thread| children_of_thread(&thread)).collect()
}

fn children_of_thread(thread: &Path) -> Vec<Pid> {
    let ids = read_numbers(&thread.join("children"));
    ids.into_iter().filter_map(|id| Pid::from_raw(id as i32)).collect()
}

/// Kills and reaps every descendant, and adds what they used to `usage`.
///
/// `leader` is the program's first process. It must not have been reaped yet, because the system
/// may give the id of a reaped process to an unrelated one.
pub fn kill_all(leader: Pid, usage: &mut Usage) -> io::Result<Exit> {
    // Either fails if there is nothing left to end.
    process::kill_process_group(leader, Signal::KILL).ok();
    process::kill_process(leader, Signal::KILL).ok();
    let exit = reap(leader.as_raw_pid(), 0, usage)?.expect("without WNOHANG, wait4 waits");
    let mut attempts = 0;
    while attempts < MAX_KILL_ATTEMPTS {
        match reap(-1, libc::WNOHANG, usage) {
            Ok(Some(_)) => attempts = 0,
            Ok(None) => {
                for orphan in children(process::getpid()) {
                    process::kill_process(orphan, Signal::KILL).ok();
                }
                thread::sleep(Duration::from_millis(1));
                attempts += 1;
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
