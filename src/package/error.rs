//! Why a package cannot be read.

use std::fmt;

use crate::input::Name;
use crate::testset::SUBTASK_LIMITS;

/// A fault in one of a package's files.
#[derive(Clone, Debug, thiserror::Error)]
pub struct PackageError {
    /// The package's folder, as [`Package::name`](super::Package::name) has it.
    pub package: Name,
    pub(super) file: Name,
    pub(super) line: Option<u64>,
    pub(super) reason: String,
}

impl PackageError {
    /// Whether it is in the limits of subtasks, which even a built-in game cannot do without.
    pub(crate) fn is_in_subtask_limits(&self) -> bool {
        self.file.as_path().ends_with(SUBTASK_LIMITS)
    }

    /// The same fault, on a line that is counted from 1.
    pub(super) fn at_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl fmt::Display for PackageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.file)?;
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        // The reason may quote the file, and a name is shown safely on a terminal.
        Name::from(self.reason.clone().into_bytes()).fmt(f)
    }
}
