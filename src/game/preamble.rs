//! The start of an input: its titles, its game and its count of cases.
//!
//! The first lines tell the game. A lone number is a count of cases, and the line after it is a
//! header, whose length differs from game to game: `n m` for the forest, `n m k` for Sharti.

use super::{CaseCount, Game, Spec};
use crate::error::{BadWord, Counted, InputError, OddLine, TestFault};
use crate::scan::{self, Padding, Token, Tokens};

/// The most megabytes of titles and blanks before the first case.
const MAX_PREAMBLE_MB: usize = 16;
/// The numbers on a line are counted only up to this many, since no header is that long.
const LONG_LINE: usize = 16;

/// What the start of an input says about the rest.
#[derive(Clone, Copy, Debug)]
pub struct Preamble {
    pub game: &'static dyn Game,
    /// The count of cases, if the input gives one.
    pub declared: Option<u64>,
    /// How many bytes come before the first number.
    pub lead: usize,
    /// How many bytes come before the first case.
    pub len: usize,
    /// The line on which it ends.
    pub line: u64,
    /// Set if the count shares its line with a few other numbers. The file may then lack its count,
    /// which an error further on points out.
    pub odd_line: Option<OddLine>,
}

impl Preamble {
    /// Reads the start of an input in one of `games`. Gives `None` if it needs more than `text`,
    /// which it never does if `is_whole`.
    pub fn read(
        text: &[u8],
        is_whole: bool,
        games: &[&'static dyn Game],
    ) -> Result<Option<Self>, InputError> {
        let is_long = text.len() > MAX_PREAMBLE_MB << 20;
        let text = &text[..text.len().min(MAX_PREAMBLE_MB << 20)];
        let is_whole = is_whole && !is_long;
        // The last word may go on in bytes that have not come yet, unless a line end follows it.
        let is_settled = is_whole || matches!(text, [.., b'\n' | b'\r']);
        let text = if is_settled { text } else { &text[..scan::last_safe_cut(text)] };
        let mut reader = PreambleReader { tokens: Tokens::new(text), line: 1, is_whole };
        match reader.preamble(games) {
            Ok(preamble) => Ok(Some(preamble)),
            Err(Stop::NeedsMore) if is_long => Err(TestFault::LongPreamble(MAX_PREAMBLE_MB).into()),
            Err(Stop::NeedsMore) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}

/// The one of `games` whose case `head`, the decoded start of a file, starts like.
pub fn game_of_start(head: &[u8], games: &[&'static dyn Game]) -> Option<&'static dyn Game> {
    // After more lines than this, numbers are likelier to be an example in a document.
    const LATEST_LINE: u64 = 8;
    let Preamble { game, len, line, .. } = Preamble::read(head, true, games).ok()??;
    let mut words = Tokens::new(&head[len..]).filter(|token| matches!(token, Token::Word(_)));
    (line <= LATEST_LINE && words.nth(game.spec().header.len() - 1).is_some()).then_some(game)
}

/// Why no preamble has been read.
enum Stop {
    NeedsMore,
    Failed(InputError),
}

/// A line that holds numbers.
struct Line {
    line_number: u64,
    /// Where its first word starts and ends.
    first_word: [usize; 2],
    first_value: u32,
    numbers_on_line: usize,
    /// Whether the end of the input may have taken numbers from it.
    is_cut: bool,
}

struct PreambleReader<'a> {
    tokens: Tokens<'a>,
    line: u64,
    is_whole: bool,
}

impl PreambleReader<'_> {
    fn preamble(&mut self, games: &[&'static dyn Game]) -> Result<Preamble, Stop> {
        let first = self.next(true)?.ok_or(Stop::Failed(TestFault::NoCase.into()))?;
        let game = match *games {
            [only] => only,
            _ => self.detect(&first, games)?,
        };
        let is_counted = game.spec().case_count == CaseCount::Required || first.is_case_count();
        let odd_line =
            OddLine { line: first.line_number, found: first.numbers_on_line as u64, expected: 1 };
        Ok(Preamble {
            game,
            declared: is_counted.then_some(first.first_value.into()),
            lead: first.first_word[0],
            len: first.first_word[usize::from(is_counted)],
            line: first.line_number,
            odd_line: (is_counted
                && (2..=2 * game.spec().item.len()).contains(&first.numbers_on_line))
            .then_some(odd_line),
        })
    }

    fn detect(
        &mut self,
        first: &Line,
        games: &[&'static dyn Game],
    ) -> Result<&'static dyn Game, Stop> {
        let second = if first.is_case_count() { self.next(false)? } else { None };
        let header = if first.is_case_count() { second.as_ref() } else { Some(first) };
        let may_start =
            |spec: &Spec| first.is_case_count() || spec.case_count == CaseCount::Optional;
        let count = header.map_or(0, |header| header.numbers_on_line);
        let candidates = || games.iter().copied().filter(|game| may_start(game.spec()));
        let exact = candidates().find(|game| game.spec().header.len() == count);
        // If the input ends inside its first header, any game with a longer one will do: the
        // splitter then says that it is cut short, which is the better message.
        let is_cut = header.is_none_or(|header| header.is_cut);
        let longer = || candidates().find(|game| is_cut && game.spec().header.len() > count);
        exact.or_else(longer).ok_or_else(|| {
            let header = header.unwrap_or(first);
            let at_least = if count == LONG_LINE { "at least " } else { "" };
            let count = Counted(count as u64, "number");
            let reason = format!("no game starts with such a line, of {at_least}{count}");
            failure(header.line_number, TestFault::UnclearGame(reason))
        })
    }

    /// The next line that holds numbers, or `None` at the end of the input.
    fn next(&mut self, skips_titles: bool) -> Result<Option<Line>, Stop> {
        let (mut found, mut padding) = (None::<Line>, Padding::default());
        while let Some(token) = self.tokens.next() {
            let word = match token {
                Token::Word(word) => word,
                Token::Padding(byte) => {
                    padding.note(self.line, byte);
                    continue;
                }
                Token::LineEnd => {
                    self.line += 1;
                    match found {
                        Some(_) => return Ok(found),
                        None => continue,
                    }
                }
            };
            padding.allow_word().map_err(|at| bad_word(at.line, BadWord::Binary(at.byte)))?;
            if skips_titles && found.is_none() && is_title(word) {
                self.tokens.skip_line();
                continue;
            }
            let value = scan::number(word).map_err(|word| bad_word(self.line, word))?;
            let end = self.tokens.offset();
            let first_word = [end - word.len(), end];
            let start = Line {
                line_number: self.line,
                first_word,
                first_value: value,
                numbers_on_line: 0,
                is_cut: false,
            };
            let line = found.get_or_insert(start);
            line.numbers_on_line += 1;
            if line.numbers_on_line == LONG_LINE {
                return Ok(found);
            }
        }
        if !self.is_whole {
            return Err(Stop::NeedsMore);
        }
        Ok(found.map(|line| Line { is_cut: true, ..line }))
    }
}

impl Line {
    fn is_case_count(&self) -> bool {
        self.numbers_on_line == 1
    }
}

fn is_title(word: &[u8]) -> bool {
    let first = word.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    first.is_some_and(|c| c == '#' || c.is_alphabetic()) && !word.iter().any(u8::is_ascii_control)
}

fn bad_word(line: u64, word: BadWord) -> Stop {
    Stop::Failed(InputError { line: Some(line), case: Some(1), ..word.into() })
}

fn failure(line: u64, fault: TestFault) -> Stop {
    Stop::Failed(InputError { line: Some(line), ..fault.into() })
}
