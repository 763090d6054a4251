//! Builds another program, runs it in a [`Sandbox`] under [`Limits`], and measures it.
//!
//! The kernel counts a parent's memory towards the peak of a child that it starts, so a large
//! caller cannot start programs itself. Small helper processes, the *launchers*, do it instead.
//! Each is a copy of a binary whose `main` begins with [`serve_if_launcher`]. If the caller is
//! killed, its launchers end their programs and then exit.
//!
//! ```no_run
//! use grundy::process::{self, Input, Limits, Program, Runner};
//!
//! fn main() -> Result<(), process::Error> {
//!     process::serve_if_launcher();
//!     let runner = Runner::new(Program::prepare(&["solution.cpp".into()])?, Limits::default())?;
//!     let run = runner.run(Input::Bytes(b"1\n1 0\n"))?;
//!     assert_eq!((run.failure, &run.stdout[..]), (None, &b"Alice\n"[..]));
//!     Ok(())
//! }
//! ```

mod build;
mod command;
mod connection;
mod descendants;
pub(crate) mod file_io;
mod handed_file;
pub(crate) mod hint;
mod idle;
pub(crate) mod interruption;
mod job;
mod launcher;
mod monitor;
mod program;
mod run;
mod runner;
mod sandbox;
mod scratch;
pub(crate) mod seed;
pub(crate) mod text;
mod wire;

use std::io;
use std::path::Path;

pub(crate) use command::find_executable;
pub(crate) use file_io::FileIo;
pub(crate) use hint::Hint;
pub(crate) use interruption::is_interrupted;
pub(crate) use job::{Argument, Captured, Job};
pub use launcher::{serve_if_launcher, use_launcher};
pub use program::{Options, Program};
pub use run::{Exit, Limits, Run, Usage, Verdict};
pub use runner::{Input, Runner};
pub use sandbox::Sandbox;

use crate::input::Name;
use text::{contains, shown};

/// Why a program has no verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It could not be started.
    #[error("cannot run {program}: {reason}")]
    Start {
        /// The program, or the tool that builds it.
        program: Name,
        /// What the system said.
        reason: String,
    },
    /// Its source does not compile.
    #[error("{file} does not compile:\n{}", shown(.messages))]
    Build {
        /// The source file.
        file: Name,
        /// What the compiler said.
        messages: Vec<u8>,
    },
    /// The compiler or interpreter of its language is not installed.
    #[error("cannot run {file}: {language} needs {tool}, which is not installed or not on PATH")]
    NoToolchain {
        /// The source file.
        file: Name,
        /// Its language.
        language: &'static str,
        /// The missing command.
        tool: Name,
    },
    /// This system cannot confine programs, for the given reason.
    #[error("cannot confine programs: {0}")]
    NoSandbox(String),
    /// A path that programs were to write to cannot be used.
    #[error("cannot let programs write to {path}: {reason}")]
    Writable {
        /// The path.
        path: Name,
        /// What the system said.
        reason: io::Error,
    },
    /// The run was interrupted or called off, and its processes have ended.
    #[error("interrupted")]
    Stopped,
    /// Neither [`serve_if_launcher`] nor [`use_launcher`] has been called.
    #[error("there is no launcher: call `grundy::process::serve_if_launcher` first in `main`")]
    NoLauncher,
    /// A launcher or a temporary file failed.
    #[error("cannot launch programs: {0}")]
    Launcher(io::Error),
}

impl Error {
    /// Whether a build has failed because the compiler was refused access to something.
    pub fn is_denied_build(&self) -> bool {
        matches!(self, Self::Build { messages, .. } if hint::reports_denial(messages))
    }

    pub(crate) fn start(program: impl AsRef<Path>, reason: impl ToString) -> Self {
        Self::Start { program: program.as_ref().into(), reason: reason.to_string() }
    }
}
