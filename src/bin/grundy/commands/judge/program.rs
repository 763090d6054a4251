//! What `judge` and `stress` share: the flags that limit a program, and the words for its faults.

use std::ffi::OsString;
use std::time::Duration;

use bytesize::ByteSize;
use grundy::judge::{Judgement, Mismatch};
use grundy::process::{self, Limits, Program, Runner, Verdict};

use crate::signals;

const STDERR_LINES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct LimitArgs {
    /// CPU time for each run; the wall-clock backstop is three times that [default: 2s]
    #[arg(long, value_name = "DURATION", value_parser = time_limit)]
    time_limit: Option<Duration>,

    /// Memory for each run, all of which the stack may use [default: 512MB]
    #[arg(long, value_name = "SIZE", value_parser = size_limit)]
    memory_limit: Option<u64>,

    /// Standard output for each run [default: 16MB]
    #[arg(long, value_name = "SIZE", value_parser = size_limit)]
    output_limit: Option<u64>,
}

impl LimitArgs {
    pub fn limits(&self) -> Limits {
        let usual = Limits::default();
        Limits {
            cpu: self.time_limit.unwrap_or(usual.cpu),
            memory: self.memory_limit.unwrap_or(usual.memory),
            output: self.output_limit.unwrap_or(usual.output),
        }
    }

    /// The flags that were given, to be given again.
    pub fn flags(&self) -> impl Iterator<Item = String> {
        let time = |time| humantime::format_duration(time).to_string().replace(' ', "");
        let flags = [
            self.time_limit.map(|limit| format!("--time-limit={}", time(limit))),
            self.memory_limit.map(|limit| format!("--memory-limit={limit}B")),
            self.output_limit.map(|limit| format!("--output-limit={limit}B")),
        ];
        flags.into_iter().flatten()
    }

    /// Builds the program if it is a source file. From here on, Ctrl-C lets the command finish.
    pub fn runner(&self, program: &[OsString]) -> Result<Runner, process::Error> {
        signals::end_gently();
        Runner::new(Program::prepare(program)?, self.limits())
    }
}

fn time_limit(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text).map_err(|error| error.to_string())? {
        Duration::ZERO => Err("no program runs in no time".into()),
        limit => Ok(limit),
    }
}

fn size_limit(text: &str) -> Result<u64, String> {
    // Judges mean megabytes by a bare number, and the parser bytes.
    if !text.ends_with(char::is_alphabetic) {
        return Err("it needs a unit, as in 256MB".into());
    }
    text.parse().map(|size: ByteSize| size.0)
}

pub fn size(bytes: u64) -> impl std::fmt::Display {
    ByteSize(bytes).display().si()
}

/// Why a verdict is not `AC`, in words that are the same on every run.
pub fn reason(judgement: &Judgement, limits: Limits) -> Option<String> {
    Some(match judgement.verdict {
        Verdict::OutputLimit => format!("printed more than {}", size(limits.output)),
        Verdict::MemoryLimit => format!("used more than {} of memory", size(limits.memory)),
        Verdict::TimeLimit if judgement.run.usage.cpu > limits.cpu => {
            format!("used more than {:?} of CPU time", limits.cpu)
        }
        Verdict::TimeLimit => format!("was still waiting for something after {:?}", limits.wall()),
        Verdict::RuntimeError => judgement.run.exit.to_string(),
        Verdict::WrongAnswer | Verdict::Accepted => {
            let Mismatch { case, expected, found, .. } = judgement.mismatch.as_ref()?;
            let end = "the end of the output";
            let expected = expected.map_or(end, |answer| answer.winner);
            let found = found.as_deref().map_or(end.into(), process::shown);
            format!("case {case}: expected {expected}, found {found}")
        }
    })
}

/// The end of what a program printed on standard error, if it printed anything.
pub fn last_words(judgement: &Judgement) -> Option<String> {
    let stderr = process::shown(&judgement.run.stderr);
    let lines = stderr.lines().skip(stderr.lines().count().saturating_sub(STDERR_LINES_SHOWN));
    let indented: String = lines.flat_map(|line| ["\n  ", line]).collect();
    (!stderr.is_empty()).then(|| format!("the end of standard error:{indented}"))
}
