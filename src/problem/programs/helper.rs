//! What the programs that serve as parts have in common: how they run, and how their failure reads.

use std::ffi::OsString;
use std::fmt::Display;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::message::telling_line;
use crate::error::InputError;
use crate::input::{Bytes, Name};
use crate::process::{self, Argument, Captured, Job, Limits, Options, Program, Runner, Verdict};
use crate::support::workers::IsUnwanted;

/// A checker's or a validator's limits on a small test.
pub const CHECK_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(10), memory: 2 << 30, output: 64_000_000 };
/// A reference may be a brute force, and what it or a generator prints may be very long.
pub const PRINT_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(30), output: 2_000_000_000, ..CHECK_LIMITS };
/// Each time that its files hold this many bytes, a helper gets one more second.
const BYTES_PER_SECOND: u64 = 4_000_000;
/// For each byte of its files, a helper may use and print this many more.
const BYTES_PER_BYTE: u64 = 4;

/// A program that serves as one of a problem's parts.
#[derive(Debug)]
pub struct Helper {
    part: &'static str,
    name: Name,
    runner: Runner,
}

impl Helper {
    /// Builds a helper. The sanitizers and the files of `options` are for the programs under test.
    pub fn new(
        part: &'static str,
        command: &[OsString],
        arguments: Vec<Argument>,
        options: &Options,
        limits: Limits,
    ) -> Result<Self, process::Error> {
        Self::with_file_io(part, command, arguments, options, None, limits)
    }

    /// Like [`new`](Self::new), for a helper that may use files in place of the standard streams.
    pub fn with_file_io(
        part: &'static str,
        command: &[OsString],
        arguments: Vec<Argument>,
        options: &Options,
        file_io: Option<process::FileIo>,
        limits: Limits,
    ) -> Result<Self, process::Error> {
        let options = Options { sanitize: false, file_io, ..options.clone() };
        let runner = Runner::new(Program::prepare_with(command, options)?, limits)?;
        let name = Name::from(Path::new(&command.join(" ".as_ref())));
        Ok(Self { part, name, runner: runner.with_arguments(arguments) })
    }

    /// The same helper, under another name in messages.
    pub fn named(self, name: Name) -> Self {
        Self { name, ..self }
    }

    /// Runs it to its own end, with the content of each of its [files](Argument::File) in order.
    ///
    /// # Errors
    ///
    /// If it cannot be run, passes a limit, or becomes unwanted.
    pub fn run(
        &self,
        stdin: &Bytes<'_>,
        files: &[&Bytes<'_>],
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<Captured, InputError> {
        let bytes = files.iter().chain([&stdin]).map(|file| file.len() as u64).sum::<u64>();
        let Limits { cpu, memory, output } = self.runner.limits();
        let limits = Limits {
            cpu: cpu.saturating_add(Duration::from_secs(bytes / BYTES_PER_SECOND)),
            memory: memory.saturating_add(bytes * BYTES_PER_BYTE),
            output: output.saturating_add(bytes * BYTES_PER_BYTE),
        };
        self.run_job(Job { files, ..Job::new(limits, stdin) }, is_unwanted)
    }

    /// Like [`run`](Self::run), with no input, and with this seed in its arguments.
    pub fn run_seeded(
        &self,
        seed: u32,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<Captured, InputError> {
        let nothing = [][..].into();
        self.run_job(
            Job { seed: Some(seed), ..Job::new(self.runner.limits(), &nothing) },
            is_unwanted,
        )
    }

    fn run_job(&self, job: Job<'_>, is_unwanted: IsUnwanted<'_>) -> Result<Captured, InputError> {
        let ended = self.runner.capture(job, is_unwanted).map_err(|error| self.error(error))?;
        // What an exit status means is for each protocol to say.
        match ended.run.failure_reason() {
            Some(reason) if ended.run.failure != Some(Verdict::RuntimeError) => {
                Err(self.failure(reason, &ended))
            }
            _ => Ok(ended),
        }
    }

    /// The error for a run that has gone wrong in this way.
    pub fn failure(&self, cause: impl Display, ended: &Captured) -> InputError {
        match telling_line(&ended.run.stderr).or_else(|| telling_line(&ended.feedback)) {
            Some(line) => self.error(format!("{cause}: {line}")),
            None => self.error(cause),
        }
    }

    /// What it has to say against an input or an output. That is its exit, if it has said nothing.
    pub fn objection(&self, ended: &Captured) -> String {
        let stdout = &ended.stdout[..ended.stdout.len().min(4 << 10)];
        let mut lines = [&ended.feedback, &ended.run.stderr, stdout].into_iter().map(telling_line);
        lines
            .find_map(|line| line)
            .unwrap_or_else(|| format!("{}, with no message", ended.run.exit))
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    /// An error that is not the test's fault.
    fn error(&self, cause: impl Display) -> InputError {
        io::Error::other(format!("the {} {} failed: {cause}", self.part, self.name)).into()
    }
}
