//! The colours of verdicts and findings.
//!
//! They show only on a terminal, and follow `NO_COLOR` and `CLICOLOR_FORCE`. A width in a format
//! string counts only the text.

use console::{StyledObject, style};

/// Something that has passed, for standard output.
pub fn passed<T>(text: T) -> StyledObject<T> {
    style(text).green()
}

/// Something that is wrong, for standard output.
pub fn failed<T>(text: T) -> StyledObject<T> {
    style(text).red().bold()
}

/// Something that has exceeded a limit, or could not be checked, for standard output.
pub fn warning<T>(text: T) -> StyledObject<T> {
    style(text).yellow().bold()
}
