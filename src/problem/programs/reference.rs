//! A program that reads an input and prints its answer.

use std::ffi::OsString;

use super::helper::{Helper, PRINT_LIMITS};
use crate::error::InputError;
use crate::input::{Bytes, Source};
use crate::problem::{Answer, Reference, Test};
use crate::process::{self, Limits, Options};
use crate::support::workers::IsUnwanted;

/// A reference that is a program.
#[derive(Debug)]
pub struct ProgramReference {
    helper: Helper,
    /// The file that it writes in place of its standard output.
    output_file: Option<OsString>,
}

impl ProgramReference {
    /// Builds the program. It uses the files that `options` name, as the programs under test do.
    ///
    /// # Errors
    ///
    /// If it cannot be built.
    pub fn new(command: &[OsString], options: &Options) -> Result<Self, process::Error> {
        Self::within(command, options, PRINT_LIMITS)
    }

    /// Like [`new`](Self::new), with other limits for a small test.
    ///
    /// # Errors
    ///
    /// If it cannot be built.
    pub fn within(
        command: &[OsString],
        options: &Options,
        limits: Limits,
    ) -> Result<Self, process::Error> {
        let file_io = options.file_io.clone();
        let output_file = file_io.as_ref().and_then(|files| files.output.clone()).map(Into::into);
        let helper = Helper::with_file_io("reference", command, vec![], options, file_io, limits)?;
        Ok(Self { helper, output_file })
    }
}

impl Reference for ProgramReference {
    fn solve(&self, input: Source<'static, '_>) -> Result<Test, InputError> {
        self.solve_unless(input.spooled()?, &|| false)
    }

    fn solve_unless(
        &self,
        input: Bytes<'static>,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<Test, InputError> {
        let ended = self.helper.run(&input, &[], is_unwanted)?;
        if ended.run.failure.is_some() {
            return Err(self.helper.failure(ended.run.exit, &ended));
        }
        // An empty answer in its place would fail every right program.
        if let Some(file) = &self.output_file
            && ended.stdout.is_empty()
            && !ended.run.files.contains(file)
        {
            return Err(self.helper.failure(format!("wrote no {}", file.display()), &ended));
        }
        Ok(Test { input, answer: Answer::Text(ended.stdout), game: None })
    }
}
