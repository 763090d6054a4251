//! Turns text into numbers, and validates every byte on the way.
//!
//! Nearly all text is digits, spaces and line ends, which `vector` reads many bytes at a time. It
//! stops at anything else. `tokens`, which knows the whole grammar, then reads a short stretch one
//! word at a time, and `vector` takes over again.

mod exact_lines;
mod padding;
mod tokens;
mod vector;

pub use exact_lines::skip_exact_lines;
pub use padding::Padding;
pub use tokens::{MAX_WORD_LEN, Token, Tokens, last_safe_cut, number};

use fearless_simd::dispatch;

use crate::error::BadWord;
use crate::support::simd::SimdLevel;

/// What [`scan`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    /// How many numbers it wrote.
    pub numbers: usize,
    /// How many line ends it passed.
    pub line_ends: u64,
    /// The first padding, with the count of line ends before it.
    pub padding: Padding,
    /// What stopped it before the end of the text.
    pub bad_word: Option<BadWord>,
}

/// How long the output of [`scan`] must be for a text of `len` bytes.
pub const fn capacity(len: usize) -> usize {
    // Vectors are stored whole, past the last number.
    len / 2 + 64
}

/// Writes the numbers of `text` to the start of `numbers`, up to the first word that is not one.
///
/// # Panics
///
/// If `numbers` is shorter than the text's [`capacity`].
pub fn scan(text: &[u8], numbers: &mut [u32]) -> Scan {
    scan_with(SimdLevel::in_use(), text, numbers)
}

/// [`scan`] on a chosen level of vector instructions.
///
/// # Panics
///
/// If `numbers` is shorter than the text's [`capacity`].
pub fn scan_with(simd: SimdLevel, text: &[u8], numbers: &mut [u32]) -> Scan {
    assert!(numbers.len() >= capacity(text.len()));
    let (mut found, mut start) = (Scan::default(), 0);
    while let Some(stop) =
        dispatch!(simd.level, simd => vector::scan(simd, &text[start..], numbers, &mut found))
    {
        // The vector code may have stopped inside a number, which it has then not written.
        let stop = start + stop;
        let digits = text[start..stop].iter().rev().take_while(|byte| byte.is_ascii_digit());
        let mut tokens = Tokens::from_offset(text, stop - digits.count());
        // The vector code does not know the rule for padding, so it does not resume after any.
        while tokens.offset() < stop + vector::CHUNK || found.padding.is_present() {
            let Some(token) = tokens.next() else { return found };
            if let Err((line_ends, word)) = found.take(token, numbers) {
                return Scan { line_ends, bad_word: Some(word), ..found };
            }
        }
        start = tokens.offset();
    }
    found
}

impl Scan {
    /// Takes one token. An error comes with the count of line ends before it.
    fn take(&mut self, token: Token<'_>, numbers: &mut [u32]) -> Result<(), (u64, BadWord)> {
        match token {
            Token::LineEnd => self.line_ends += 1,
            Token::Padding(byte) => self.padding.note(self.line_ends, byte),
            Token::Word(word) => {
                self.padding.allow_word().map_err(|padding| padding.into_bad_word())?;
                numbers[self.numbers] = number(word).map_err(|word| (self.line_ends, word))?;
                self.numbers += 1;
            }
        }
        Ok(())
    }
}
