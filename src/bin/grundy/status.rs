//! The one place that decides the exit status.
//!
//! A command tells an [`Outcome`] of each finding and each error as it meets them. Whatever ends
//! the command afterwards, the status is never better than the worst of those.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use grundy::InputError;
use grundy::Name;
use grundy::internal::generate::SuiteError;
use grundy::internal::output::{self, Refusal};
use grundy::internal::solve::AnswerFileError;
use grundy::internal::{Counted, Remedy};

use crate::signals;

pub const NO_TEST: &str =
    "no test found; `grundy verify --list-others` shows the files that were passed over";

/// How many files a note names.
const MAX_NAMED: usize = 5;

/// How a command went. Of two, the greater is the worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Success = 0,
    /// A wrong answer, a bad test or a counterexample.
    Finding = 1,
    /// The job could not be done.
    Failure = 2,
    Interrupted = 130,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// What a command has met so far.
#[derive(Debug, Default)]
pub struct Outcome {
    worst: Status,
    allows_closed_pipe: bool,
}

impl Outcome {
    /// Notes a wrong answer, a bad test, a counterexample or a regression.
    pub fn finding(&mut self) {
        self.worst = self.worst.max(Status::Finding);
    }

    /// Prints an error that the command goes on after.
    pub fn error(&mut self, error: &anyhow::Error) {
        let advice =
            if is_refused_without_force(error) { "; pass --force to replace it" } else { "" };
        print_error(format_args!("{error:#}{advice}"));
        self.worst = self.worst.max(Status::Failure);
    }

    /// Prints why an input that the command needs has no answers.
    pub fn input_error(&mut self, name: impl Display, error: &InputError) {
        print_error(format_args!("{name}: {error}{}", advice_for_any_problem(error)));
        // A disagreement is what `--method both` looks for.
        let status = if error.is_disagreement() { Status::Finding } else { Status::Failure };
        self.worst = self.worst.max(status);
    }

    /// Says that the command has nothing more to check and no file still to write. From here on, a
    /// reader that closes the pipe has seen all that it wants, and that is no error.
    pub fn allow_closed_pipe(&mut self) {
        self.allows_closed_pipe = true;
    }

    /// Whether there has been no finding and no error.
    pub fn is_clean(&self) -> bool {
        self.worst == Status::Success
    }

    /// The status of a command that has ended like this.
    pub fn conclude(mut self, end: anyhow::Result<()>) -> Status {
        match end {
            Ok(()) => {}
            Err(error)
                if is_closed_pipe(&error) && (self.allows_closed_pipe || !self.is_clean()) => {}
            Err(error) if is_closed_pipe(&error) => {
                self.error(&error.context("the output was closed before the work was done"));
            }
            Err(error) if is_interruption(&error) => {}
            Err(error) => self.error(&error),
        }
        if signals::is_interrupted() { Status::Interrupted } else { self.worst }
    }
}

/// The flag that helps with an error in an input, as the end of its message. The library knows no
/// flags, so its messages name none.
pub fn advice_for(error: &InputError) -> &'static str {
    if error.is_unclear_game() { "; name it with --game" } else { "" }
}

/// The same, in a command that also takes the tests of other problems.
pub fn advice_for_any_problem(error: &InputError) -> String {
    match error.remedy.as_deref() {
        Some(Remedy::NameGame(game)) => format!(
            "; it starts like a {game} test: pass --game {game} to use the engine's answers, or for \
             another problem --game none or --reference"
        ),
        _ if error.is_unclear_game() => {
            "; name it with --game, or for another problem pass --reference or --game none".into()
        }
        Some(Remedy::GiveReference) => {
            "; for a problem that is not built in, pass --reference".into()
        }
        None => String::new(),
    }
}

fn is_refused_without_force(error: &anyhow::Error) -> bool {
    let refusal = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(AnswerFileError::Output(refusal)), _) | (_, Some(SuiteError::Output(refusal))) => {
            refusal
        }
        _ => return false,
    };
    matches!(refusal, output::Error::Refused { reason: Refusal::Differs, .. })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

#[cfg(unix)]
fn is_interruption(error: &anyhow::Error) -> bool {
    signals::is_interrupted()
        && matches!(error.downcast_ref(), Some(grundy::process::Error::Stopped))
}

#[cfg(not(unix))]
fn is_interruption(_: &anyhow::Error) -> bool {
    false
}

/// Names the files that were skipped because they were not recognised.
pub fn note_unrecognised_files(names: &[Name]) {
    note_files(&format!("passed over {}", Counted(names.len() as u64, "other file")), names);
}

/// Says something of some files, if there are any, and names the first few.
pub fn note_files(what: &str, files: &[Name]) {
    if files.is_empty() {
        return;
    }
    let mut names: Vec<_> = files.iter().take(MAX_NAMED).map(Name::to_string).collect();
    if files.len() > MAX_NAMED {
        names.push(format!("and {} more", files.len() - MAX_NAMED));
    }
    print_note(format_args!("note: {what}: {}", names.join(", ")));
}

/// Prints an error. It is for [`Outcome`] to say what that does to the status.
pub fn print_error(message: impl Display) {
    print_note(format_args!("error: {message}"));
}

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn print_note(message: impl Display) {
    io::stderr().write_all(format!("{message}\n").as_bytes()).ok();
}
