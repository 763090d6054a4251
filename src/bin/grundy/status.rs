//! Exit statuses, and the messages that go with them.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use grundy::error::Fault;
use grundy::{CaseError, InputError};

pub const NO_TEST: &str =
    "no test found; `grundy verify --list-others` shows the files that were passed over";

/// How a command went. Of two, the greater is the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// A wrong answer, a bad test or a counterexample.
    Finding = 1,
    /// The job could not be done.
    Failure = 2,
    Interrupted = 130,
}

impl Status {
    /// The status after an input that was to be solved has failed.
    pub fn of(error: &InputError) -> Self {
        match error.fault {
            Fault::Case(CaseError::Disagreement { .. }) => Self::Finding,
            _ => Self::Failure,
        }
    }

    /// Prints the error that ended a command. A reader that has stopped listening is none.
    pub fn report(error: anyhow::Error) -> Self {
        let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
        if causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            return Self::Success;
        }
        print_error(format_args!("{error:#}"));
        Self::Failure
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Prints an error.
pub fn print_error(message: impl Display) {
    print_note(format_args!("error: {message}"));
}

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn print_note(message: impl Display) {
    io::stderr().write_all(format!("{message}\n").as_bytes()).ok();
}
