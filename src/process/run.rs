//! What a run may use, what it used, and how it ended.

use std::ffi::OsString;
use std::fmt;
use std::time::Duration;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

/// What one run may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// The CPU time of all its processes and threads.
    pub cpu: Duration,
    /// The resident bytes of its largest process. The stack may use all of them, up to 4 GiB.
    pub memory: u64,
    /// The bytes of its standard output.
    pub output: u64,
}

impl Limits {
    /// The limit by the clock, which ends a program that sleeps. On Linux, time spent waiting for
    /// a core does not count.
    pub fn wall(&self) -> Duration {
        self.cpu.saturating_mul(3)
    }

    /// The bytes that a confined program may keep in its scratch folder: as many as in memory, and
    /// always enough for an output file.
    pub fn scratch(&self) -> u64 {
        self.memory.max(self.output.saturating_mul(2))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { cpu: Duration::from_secs(2), memory: 512 << 20, output: 16_000_000 }
    }
}

/// What one run used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// The CPU time of all its processes and threads.
    pub cpu: Duration,
    /// The time from just before its start to its end.
    pub wall: Duration,
    /// The peak resident bytes of its largest process, and no less than a launcher's few MB.
    pub memory: u64,
}

impl Usage {
    /// The greater of each measure.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }
}

/// A finished run, of which no process is left.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// What is wrong with it whatever it printed: an exceeded limit or a crash.
    pub failure: Option<Verdict>,
    /// How its first process ended.
    pub exit: Exit,
    /// What it used.
    pub usage: Usage,
    /// What it was allowed to use.
    pub limits: Limits,
    /// Whether it wrote more to files than [`Limits::scratch`], which is an `OLE`.
    pub has_filled_scratch: bool,
    /// The names of the files that it left in its scratch folder, or of the first few.
    #[serde(skip)]
    pub files: Vec<OsString>,
    /// Its standard output, or its output file if it was to write one, up to the limit.
    #[serde(skip)]
    pub stdout: Vec<u8>,
    /// Its standard error. If that is long, a line of `[...]` replaces all but 4 KiB at each end.
    #[serde(skip)]
    pub stderr: Vec<u8>,
}

impl Run {
    /// Its [failure](Self::failure), in words that are the same on every run.
    #[doc(hidden)]
    pub fn failure_reason(&self) -> Option<String> {
        let (limits, memory) = (self.limits, |bytes| ByteSize(bytes).display().iec());
        Some(match self.failure? {
            Verdict::OutputLimit if self.has_filled_scratch => {
                format!("wrote more than {} to files", memory(limits.scratch()))
            }
            Verdict::OutputLimit => {
                format!("printed more than {}", ByteSize(limits.output).display().si())
            }
            Verdict::MemoryLimit => format!("used more than {} of memory", memory(limits.memory)),
            Verdict::TimeLimit if self.usage.cpu > limits.cpu => {
                format!("used more than {:?} of CPU time", limits.cpu)
            }
            Verdict::TimeLimit => {
                format!("was still waiting for something after {:?}", limits.wall())
            }
            _ => self.exit.to_string(),
        })
    }
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    /// By itself, with this status.
    Status(i32),
    /// By this signal.
    Signal(i32),
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        macro_rules! named {
            ($($signal:ident)*) => { [$((libc::$signal, stringify!($signal))),*] };
        }
        let names = named!(
            SIGABRT SIGALRM SIGBUS SIGFPE SIGHUP SIGILL SIGINT SIGKILL SIGPIPE SIGPROF SIGQUIT
            SIGSEGV SIGSYS SIGTERM SIGTRAP SIGUSR1 SIGUSR2 SIGVTALRM SIGXCPU SIGXFSZ
        );
        match *self {
            Self::Status(status) => write!(f, "exit status {status}"),
            Self::Signal(signal) => match names.iter().find(|(known, _)| *known == signal) {
                Some((_, name)) => write!(f, "killed by {name}"),
                None => write!(f, "killed by signal {signal}"),
            },
        }
    }
}

/// A judge's verdict. If several apply, the one that is listed first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    /// `OLE`: it printed or wrote too much.
    OutputLimit,
    /// `MLE`: it used too much memory.
    MemoryLimit,
    /// `TLE`: it took too long.
    TimeLimit,
    /// `RE`: it crashed, or its exit status was not 0.
    RuntimeError,
    /// `WA`: it printed something other than the answers.
    WrongAnswer,
    /// `AC`: none of the above.
    Accepted,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::OutputLimit => "OLE",
            Self::MemoryLimit => "MLE",
            Self::TimeLimit => "TLE",
            Self::RuntimeError => "RE",
            Self::WrongAnswer => "WA",
            Self::Accepted => "AC",
        })
    }
}
