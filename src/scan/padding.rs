//! The NULs or the Ctrl-Z that some systems put at the end of a text file.

use crate::error::BadWord;

/// The first padding that a reader has met, if any. Only blanks may come after it: before a word,
/// the same byte means that the file is binary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Padding(Option<PaddingAt>);

/// A padding byte, and its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PaddingAt {
    pub line: u64,
    pub byte: u8,
}

impl PaddingAt {
    /// Its line, and the error that it is in an input.
    pub fn into_bad_word(self) -> (u64, BadWord) {
        (self.line, BadWord::Binary(self.byte))
    }
}

impl Padding {
    /// Notes a padding byte. The reader counts lines as it likes.
    pub fn note(&mut self, line: u64, byte: u8) {
        self.0.get_or_insert(PaddingAt { line, byte });
    }

    /// Notes the padding of a later piece of text, whose lines are counted from `first_line`.
    pub fn note_later(&mut self, later: Self, first_line: u64) {
        if let Some(PaddingAt { line, byte }) = later.0 {
            self.note(first_line + line, byte);
        }
    }

    /// Whether any has been met.
    pub fn is_present(self) -> bool {
        self.0.is_some()
    }

    /// Checks that a word may come next.
    ///
    /// # Errors
    ///
    /// The padding before it.
    pub fn allow_word(self) -> Result<(), PaddingAt> {
        self.0.map_or(Ok(()), Err)
    }
}
