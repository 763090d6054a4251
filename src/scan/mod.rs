//! Turns text into numbers, and validates every byte on the way.

mod tokens;
mod vector;

pub use tokens::{LONGEST_WORD, Token, Tokens, number, settled_len};

use fearless_simd::dispatch;

use crate::error::BadWord;
use crate::simd::SimdLevel;

/// What [`scan`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    /// How many numbers it wrote.
    pub numbers: usize,
    /// How many line ends it passed.
    pub line_ends: u64,
    /// The first padding, after which only blanks may come.
    pub padding: Option<Padding>,
    /// What stopped it before the end of the text.
    pub bad_word: Option<BadWord>,
}

/// A NUL or Ctrl-Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Padding {
    /// Which of them.
    pub byte: u8,
    /// How many line ends come before it.
    pub line_ends: u64,
}

/// How long the output of [`scan`] must be for a text of `len` bytes.
pub const fn capacity(len: usize) -> usize {
    // Vectors are stored whole, past the last number.
    len / 2 + 64
}

/// Writes the numbers of `text` to the start of `numbers`, up to the first word that is not one.
///
/// ```
/// use grundy::scan::{capacity, scan};
///
/// let text = b"3 007\r\n4294967295";
/// let mut numbers = vec![0; capacity(text.len())];
/// let found = scan(text, &mut numbers);
/// assert_eq!(numbers[..found.numbers], [3, 7, u32::MAX]);
/// ```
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
    while let Some(stretch) =
        dispatch!(simd.level, simd => vector::scan(simd, &text[start..], numbers, &mut found))
    {
        let stretch = start + stretch;
        let unread_digits =
            text[start..stretch].iter().rev().take_while(|byte| byte.is_ascii_digit());
        let mut tokens = Tokens::from_offset(text, stretch - unread_digits.count());
        while tokens.offset() < stretch + vector::STRETCH || found.padding.is_some() {
            match tokens.next() {
                Some(token) if found.bad_word.is_none() => found.take(token, numbers),
                _ => return found,
            }
        }
        if found.bad_word.is_some() {
            break;
        }
        start = tokens.offset();
    }
    found
}

impl Scan {
    fn take(&mut self, token: Token<'_>, numbers: &mut [u32]) {
        match (token, self.padding) {
            (Token::LineEnd, _) => self.line_ends += 1,
            (Token::Padding(byte), _) => {
                self.padding.get_or_insert(Padding { byte, line_ends: self.line_ends });
            }
            (Token::Word(_), Some(padding)) => {
                self.line_ends = padding.line_ends;
                self.bad_word = Some(BadWord::Binary(padding.byte));
            }
            (Token::Word(word), None) => match number(word) {
                Ok(value) => {
                    numbers[self.numbers] = value;
                    self.numbers += 1;
                }
                Err(bad_word) => self.bad_word = Some(bad_word),
            },
        }
    }
}
