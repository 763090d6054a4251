//! A program that tells by its exit status whether an input is legal.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::helper::{CHECK_LIMITS, Helper};
use super::message::reports_assertion;
use crate::error::InputError;
use crate::input::Bytes;
use crate::problem::{Validator, ValidatorSpec};
use crate::process::{self, Argument, Exit, Limits, Options, find_executable};
use crate::support::workers::IsUnwanted;

/// The command of `checktestdata`, and that of its version in Python, which problemtools installs.
const CHECKTESTDATA: [&str; 2] = ["checktestdata", "pyctd"];
/// The status with which `checktestdata` says that its script, and not the input, is wrong.
const BAD_SCRIPT: i32 = 2;

struct ProgramValidator {
    helper: Helper,
    /// Whether status 0 means that the input is legal, as 42 always does.
    accepts_zero: bool,
    /// The script, if the program is `checktestdata`.
    script: Option<Bytes<'static>>,
}

impl ValidatorSpec {
    /// Builds the validator.
    ///
    /// # Errors
    ///
    /// If its program cannot be built, or `checktestdata` is not installed.
    pub fn build(&self, options: &Options) -> Result<Arc<dyn Validator>, process::Error> {
        self.build_within(options, CHECK_LIMITS)
    }

    /// Like [`build`](Self::build), with other limits for a small test.
    ///
    /// # Errors
    ///
    /// Those of `build`.
    pub fn build_within(
        &self,
        options: &Options,
        limits: Limits,
    ) -> Result<Arc<dyn Validator>, process::Error> {
        let build = |command: &[OsString], arguments| {
            Helper::new("validator", command, arguments, options, limits)
        };
        let (helper, script) = match self {
            Self::Program(command) | Self::Kattis(command) => (build(command, vec![])?, None),
            Self::Checktestdata(path) => {
                let command = [find_checktestdata(path)?];
                // The sandbox may hide a script that lies among the tests, so it gets a copy.
                let script = fs::read(path).map_err(|error| process::Error::start(path, error))?;
                let helper = build(&command, vec![Argument::File("script.ctd")])?;
                (helper.named(path.as_path().into()), Some(script.into()))
            }
        };
        let accepts_zero = !matches!(self, Self::Kattis(_));
        Ok(Arc::new(ProgramValidator { helper, accepts_zero, script }))
    }
}

fn find_checktestdata(script: &Path) -> Result<OsString, process::Error> {
    let found = CHECKTESTDATA.iter().find_map(|command| find_executable(command.as_ref()).ok());
    found.map(Into::into).ok_or_else(|| process::Error::NoToolchain {
        file: script.into(),
        language: "a .ctd file",
        tool: Path::new(CHECKTESTDATA[0]).into(),
    })
}

impl Validator for ProgramValidator {
    fn validate(&self, input: &Bytes<'static>) -> Result<Vec<String>, InputError> {
        self.validate_unless(input, &|| false)
    }

    fn validate_unless(
        &self,
        input: &Bytes<'static>,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<Vec<String>, InputError> {
        let ended = self.helper.run(input, self.script.as_ref().as_slice(), is_unwanted)?;
        let exit = ended.run.exit;
        let objection = match exit {
            Exit::Status(42) => return Ok(Vec::new()),
            Exit::Status(0) if self.accepts_zero => return Ok(Vec::new()),
            Exit::Status(0) => format!("{exit}, and only 42 means that an input is legal"),
            Exit::Status(BAD_SCRIPT) if self.script.is_some() => {
                return Err(self.helper.failure(exit, &ended));
            }
            Exit::Status(_) => self.helper.objection(&ended),
            // Many validators in C and C++ state their rules with `assert`.
            Exit::Signal(libc::SIGABRT) if reports_assertion(&ended.run.stderr) => {
                self.helper.objection(&ended)
            }
            Exit::Signal(_) => return Err(self.helper.failure(exit, &ended)),
        };
        Ok(vec![format!("the validator {} rejects it: {objection}", self.helper.name())])
    }
}
