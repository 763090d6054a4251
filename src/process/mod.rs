//! Runs another program under limits, and measures it. This is no sandbox: the program can do
//! whatever its user can.
//!
//! A child's peak memory includes that of the process that started it, and limits are inherited.
//! So programs are started by small *launchers*: copies of a binary whose `main` begins with
//! [`serve_if_launcher`]. A launcher also outlives a killed caller just long enough to end the
//! program.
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

mod family;
mod launcher;
mod program;
mod run;
mod runner;
mod watch;
mod wire;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

pub use launcher::{serve_if_launcher, use_launcher};
pub use program::Program;
pub use run::{Exit, Limits, Run, Usage, Verdict};
pub use runner::{Input, Runner};

use crate::input::Name;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Ends every run and build, now and from now on, with [`Error::Stopped`]. A signal handler may
/// call it.
pub fn interrupt() {
    IS_INTERRUPTED.store(true, Ordering::Relaxed);
}

/// Whether [`interrupt`] has been called.
pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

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

/// What a program has printed, as lines that are safe on a terminal.
pub fn shown(text: &[u8]) -> String {
    let safe = |line: &[u8]| {
        let words = line.trim_ascii_end().split(|&byte| byte == b'\t');
        words.map(|word| Name::from(word.to_vec()).to_string()).collect::<Vec<_>>().join("\t")
    };
    text.trim_ascii_end().split(|&byte| byte == b'\n').map(safe).collect::<Vec<_>>().join("\n")
}
