//! The grammar of the number format, one token at a time. Every unusual byte ends up here.

use crate::error::BadWord;

/// The most bytes in a word. A longer one is an error, so that text can always be cut nearby.
pub const MAX_WORD_LEN: usize = 256;
/// How many characters of a bad word an error shows.
const EXCERPT: usize = 32;

/// One piece of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A run of anything but blanks, cut off after [`MAX_WORD_LEN`] + 1 bytes.
    Word(&'a [u8]),
    /// LF, CRLF or a lone CR.
    LineEnd,
    /// A NUL or Ctrl-Z, as some systems put at the end of a file.
    Padding(u8),
}

/// The tokens of a text, without the spaces between them.
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    text: &'a [u8],
    offset: usize,
}

impl<'a> Tokens<'a> {
    /// The tokens of `text`.
    pub fn new(text: &'a [u8]) -> Self {
        Self::from_offset(text, 0)
    }

    /// The tokens from `offset` on. If that is between a CR and its LF, the LF is skipped, because
    /// the CR has been counted as the line's end.
    pub(super) fn from_offset(text: &'a [u8], offset: usize) -> Self {
        Self { text, offset: offset + usize::from(divides_crlf(text, offset)) }
    }

    /// Where the last token ended.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Skips to the end of the line, whatever it holds.
    pub fn skip_line(&mut self) {
        let rest = &self.text[self.offset..];
        self.offset += rest.iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count();
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        while let Some(len) = space_len(&self.text[self.offset..]) {
            self.offset += len;
        }
        let rest = &self.text[self.offset..];
        let (token, len) = match *rest {
            [] => return None,
            [b'\r', b'\n', ..] => (Token::LineEnd, 2),
            [b'\r' | b'\n', ..] => (Token::LineEnd, 1),
            [byte @ (0 | 0x1a), ..] => (Token::Padding(byte), 1),
            _ => {
                let max_len = rest.len().min(MAX_WORD_LEN + 1);
                let len = (1..max_len).find(|&at| starts_blank(&rest[at..])).unwrap_or(max_len);
                (Token::Word(&rest[..len]), len)
            }
        };
        self.offset += len;
        Some(token)
    }
}

/// The length of the space that `text` starts with, if it does.
fn space_len(text: &[u8]) -> Option<usize> {
    match text {
        [b' ' | b'\t' | 0x0b | 0x0c, ..] => Some(1),
        // The no-break space, and the en, em and full-width spaces. Thin spaces are left out
        // because they group the digits of one number.
        [0xc2, 0xa0, ..] => Some(2),
        [0xe2, 0x80, 0x82 | 0x83, ..] | [0xe3, 0x80, 0x80, ..] => Some(3),
        _ => None,
    }
}

fn starts_blank(text: &[u8]) -> bool {
    matches!(text, [b'\n' | b'\r' | 0 | 0x1a, ..]) || space_len(text).is_some()
}

fn divides_crlf(text: &[u8], offset: usize) -> bool {
    text[..offset].ends_with(b"\r") && text[offset..].starts_with(b"\n")
}

/// Where to cut `text` so that the part before the cut reads the same whatever follows `text`. That
/// is at its last blank, since the word after that may go on.
pub fn last_safe_cut(text: &[u8]) -> usize {
    // A blank must turn up within a word's length. The margin allows for one of several bytes.
    let earliest = text.len().saturating_sub(MAX_WORD_LEN + 8);
    match (earliest..text.len()).rfind(|&at| starts_blank(&text[at..])) {
        Some(at) => at - usize::from(divides_crlf(text, at)),
        // The last word is already too long, so reading stops at it.
        None if earliest > 0 => text.len(),
        None => 0,
    }
}

/// The number that a word spells.
///
/// # Errors
///
/// What the word is instead.
pub fn number(word: &[u8]) -> Result<u32, BadWord> {
    let push_digit = |value: u32, byte: &u8| {
        let digit = byte.is_ascii_digit().then(|| u32::from(byte - b'0'))?;
        value.checked_mul(10)?.checked_add(digit)
    };
    let value = word.iter().try_fold(0, push_digit);
    value.filter(|_| word.len() <= MAX_WORD_LEN).ok_or_else(|| describe(word))
}

#[cold]
fn describe(word: &[u8]) -> BadWord {
    let text = String::from_utf8_lossy(word);
    let mut excerpt: String = text.chars().take(EXCERPT).collect();
    if let Some(&byte) = word.iter().find(|byte| byte.is_ascii_control()) {
        return BadWord::Binary(byte);
    }
    if excerpt.contains(char::REPLACEMENT_CHARACTER) {
        let invalid = word.utf8_chunks().find_map(|chunk| chunk.invalid().first());
        if let Some(&byte) = invalid {
            return BadWord::Binary(byte);
        }
    }
    if excerpt.len() < text.len() {
        excerpt.push('…');
    }
    if word.iter().all(u8::is_ascii_digit) {
        BadWord::TooLarge(excerpt)
    } else if text.ends_with("...") || text.ends_with('…') {
        BadWord::Ellipsis(excerpt)
    } else if text.chars().all(|c| matches!(c, '0'..='9' | ',' | '，')) {
        BadWord::Comma(excerpt)
    } else {
        BadWord::Other(excerpt)
    }
}
