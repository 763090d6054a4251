//! Holds the text of an input to the statement's exact layout, as a judge's validator would.

use std::fmt;

use crate::engine::Text;
use crate::error::Counted;
use crate::game::{CaseCount, ExpectedLines, Spec};
use crate::scan::{self, Token, Tokens};

/// A way in which text departs from the exact layout, though it still reads as the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It starts with the byte-order mark of this encoding.
    Mark(&'static str),
    /// A line of text comes before the numbers.
    Title,
    /// It gives a count of cases, where the judge's files have none.
    CaseCount,
    /// A line ends in CRLF.
    Crlf,
    /// A line ends in a lone CR.
    Cr,
    /// A line holds no number.
    BlankLine,
    /// A space stands anywhere but alone between two numbers.
    ExtraSpace,
    /// It holds a blank other than the plain space.
    OddSpace,
    /// A number has a leading zero.
    LeadingZero,
    /// A line is not one count, header or item.
    LineLength {
        /// How many numbers it holds.
        found: u64,
        /// How many it should.
        expected: u64,
    },
    /// It ends in NULs or a Ctrl-Z.
    Padding,
    /// Its last line has no end.
    NoFinalNewline,
    /// An answer spells a player's name in another letter case.
    LetterCase,
    /// An answer holds a blank that is not ASCII.
    WideSpace,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Mark(encoding) => {
                write!(f, "a {encoding} byte-order mark; save it as plain ASCII")
            }
            Self::Title => f.write_str("a title line"),
            Self::CaseCount => f.write_str("a count of cases, which the judge's files do not have"),
            Self::Crlf => f.write_str("CRLF line ends instead of LF"),
            Self::Cr => f.write_str("lone CR line ends instead of LF"),
            Self::BlankLine => f.write_str("a blank line"),
            Self::ExtraSpace => f.write_str("an extra space"),
            Self::OddSpace => {
                f.write_str("a tab, a no-break space or another blank that is not a plain space")
            }
            Self::LeadingZero => f.write_str("a leading zero"),
            Self::LineLength { found, expected } => {
                write!(f, "{} on the line instead of {expected}", Counted(found, "number"))
            }
            Self::Padding => f.write_str("a trailing NUL or Ctrl-Z"),
            Self::NoFinalNewline => f.write_str("no final newline"),
            Self::LetterCase => f.write_str("a name in another letter case than the statement's"),
            Self::WideSpace => f.write_str("a no-break or full-width space"),
        }
    }
}

/// Follows the text of one input, piece by piece. It assumes that the input is valid, so what it
/// finds in any other means nothing.
#[derive(Debug, Default)]
pub struct LayoutCheck {
    /// The first line with each kind of flaw.
    flaws: Vec<(u64, Flaw)>,
    /// `None` until the start of the input has told its game.
    lines: Option<ExpectedLines>,
    line_ends: u64,
    numbers_on_line: u64,
    is_after_space: bool,
}

impl LayoutCheck {
    pub fn watch(&mut self, text: Text<'_>) {
        match text {
            Text::Start { game, lead, count } => self.start(game.spec(), lead, count),
            Text::Block(text) => self.read(text),
        }
    }

    /// The first line with each kind of flaw.
    pub fn finish(&mut self) -> Vec<(u64, Flaw)> {
        if self.numbers_on_line > 0 {
            self.note(Flaw::NoFinalNewline);
            self.end_line();
        } else if self.is_after_space {
            self.note(Flaw::ExtraSpace);
        }
        std::mem::take(&mut self.flaws)
    }

    fn start(&mut self, spec: &'static Spec, lead: &[u8], count: &[u8]) {
        self.lines = Some(ExpectedLines::at_header(spec));
        let (mut tokens, mut has_title, mut line_start) = (Tokens::new(lead), false, 0);
        while let Some(token) = tokens.next() {
            if token != Token::LineEnd {
                self.note(Flaw::Title);
                has_title = true;
                continue;
            }
            let line = &lead[std::mem::replace(&mut line_start, tokens.offset())..tokens.offset()];
            if std::mem::take(&mut has_title) { self.line_ends += 1 } else { self.read(line) }
        }
        self.read(&lead[line_start..]);
        if !count.is_empty() {
            if spec.case_count == CaseCount::Optional {
                self.note(Flaw::CaseCount);
            }
            self.lines = Some(ExpectedLines::at_case_count(spec));
            self.read(count);
        }
    }

    fn read(&mut self, mut text: &[u8]) {
        while let [first, rest @ ..] = text {
            if !first.is_ascii_digit() {
                text = self.blank(*first, rest);
                continue;
            }
            let (word, rest) = text.split_at(count_digits(text));
            if *first == b'0' && word.len() > 1 {
                self.note(Flaw::LeadingZero);
            }
            if let Some(lines) = &mut self.lines {
                lines.take_number(self.numbers_on_line, || scan::number(word).unwrap_or(0));
            }
            self.numbers_on_line += 1;
            self.is_after_space = false;
            text = rest;
        }
    }

    /// Takes a byte that is no digit, and gives what is left.
    #[inline]
    fn blank<'a>(&mut self, byte: u8, rest: &'a [u8]) -> &'a [u8] {
        match (byte, rest) {
            (b' ', _) => {
                if self.is_after_space || self.numbers_on_line == 0 {
                    self.note(Flaw::ExtraSpace);
                }
                self.is_after_space = true;
            }
            (b'\n', _) => {
                self.end_line();
                return self.skip_exact_items(rest);
            }
            (b'\r', [b'\n', ..]) => self.note(Flaw::Crlf),
            (b'\r', _) => {
                self.note(Flaw::Cr);
                self.end_line();
            }
            (0 | 0x1a, _) => self.note(Flaw::Padding),
            _ => self.note(Flaw::OddSpace),
        }
        rest
    }

    /// Passes quickly over flawless lines of items, and gives what is left. After one flaw it no
    /// longer tries, as the same flaw is then likely on every line.
    #[inline]
    fn skip_exact_items<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        match &mut self.lines {
            Some(lines) if lines.items_ahead() > 0 && self.flaws.is_empty() => {
                let numbers = lines.expected_len() as usize;
                let (count, rest) = scan::skip_exact_lines(text, numbers, lines.items_ahead());
                lines.skip_items(count);
                self.line_ends += u64::from(count);
                rest
            }
            _ => text,
        }
    }

    #[inline]
    fn end_line(&mut self) {
        if std::mem::take(&mut self.is_after_space) {
            self.note(Flaw::ExtraSpace);
        }
        match (std::mem::take(&mut self.numbers_on_line), &mut self.lines) {
            (found @ 1.., Some(lines)) => {
                let expected = lines.expected_len();
                lines.next_line();
                if found != expected {
                    self.note(Flaw::LineLength { found, expected });
                }
            }
            _ => self.note(Flaw::BlankLine),
        }
        self.line_ends += 1;
    }

    #[cold]
    fn note(&mut self, flaw: Flaw) {
        let kind = std::mem::discriminant;
        if self.flaws.iter().all(|(_, known)| kind(known) != kind(&flaw)) {
            self.flaws.push((self.line_ends + 1, flaw));
        }
    }
}

/// How many digits `text` starts with, found eight bytes at a time.
#[inline]
fn count_digits(text: &[u8]) -> usize {
    // Of the bytes that follow a number in a valid input, only digits have these two bits set.
    const BITS: u64 = 0x3030_3030_3030_3030;
    let (words, tail) = text.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let missing = !u64::from_le_bytes(*word) & BITS;
        if missing != 0 {
            return 8 * index + missing.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + tail.iter().take_while(|byte| byte.is_ascii_digit()).count()
}
