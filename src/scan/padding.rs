//! The NULs or the Ctrl-Z that some systems put at the end of a text file.

use crate::error::BadWord;

/// The first padding that a reader has met, if any. Only blanks may come after it: before a word,
/// the same byte means that the file is binary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Padding(Option<PaddingAt>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PaddingAt {
    line: u64,
    byte: u8,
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
    /// The line of the padding before it, and that padding as a bad word.
    pub fn allow_word(self) -> Result<(), (u64, BadWord)> {
        self.0.map_or(Ok(()), |PaddingAt { line, byte }| Err((line, BadWord::Binary(byte))))
    }
}
