//! What sets one built-in checker apart from another.

use super::number::Notation;

/// When two words agree, and when the blanks before them do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub blanks: Blanks,
    /// Whether the ASCII letters match in either case.
    pub ignores_case: bool,
    /// How far a number may be from the answer's. Without it, numbers are words like any other.
    pub tolerance: Option<Tolerance>,
    /// Whether an output may start with a byte-order mark that the answer lacks.
    pub allows_mark: bool,
}

impl Rules {
    pub const TOKENS: Self =
        Self { blanks: Blanks::Any, ignores_case: false, tolerance: None, allows_mark: true };
}

/// How the blanks between two words of an output may differ from the answer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blanks {
    /// In any way.
    Any,
    /// In any way that leaves each word on its line.
    SameLineEnds,
    /// Only at the end of a line or of the text.
    SameWithinLines,
    /// Only by an LF in place of the answer's CRLF, which an answer file gets from being edited or
    /// copied on Windows.
    SameButAnswerCrlf,
    /// In no way.
    Same,
}

/// The errors that a number may have. It is enough to be within either.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// A fraction of the answer's number.
    pub relative: f64,
    pub notation: Notation,
}

impl Tolerance {
    /// The same bound on both errors, with room for the rounding of binary numbers. Without that,
    /// 0.300001 would be further than 1e-6 from 0.3.
    pub fn inclusive(bound: f64) -> Self {
        let bound = if bound > 0.0 { bound + 4.0 * f64::EPSILON } else { bound };
        Self { absolute: bound, relative: bound, notation: Notation::Decimal }
    }

    #[inline(always)]
    pub fn allows(self, expected: f64, found: f64) -> bool {
        (expected - found).abs() <= self.absolute.max(self.relative * expected.abs())
    }
}
