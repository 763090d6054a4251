//! The built-in checkers. Each is the same walk over the words of two texts, under other [`Rules`].

mod kattis;
mod number;
mod report;
mod rules;
mod text;
mod walk;
mod words;

pub(super) use rules::{Blanks, Rules, Tolerance};
pub(super) use text::Text;

use super::{Answer, Checker, Comparison};
use crate::error::InputError;
use crate::input::Bytes;
use walk::Walk;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The checker of most judges: any blanks may separate the words, and each word must be exact.
#[derive(Clone, Copy, Debug)]
pub struct WordChecker;

impl Checker for WordChecker {
    fn check(
        &self,
        input: &Bytes<'static>,
        answer: &Answer,
        output: &Answer,
    ) -> Result<Comparison, InputError> {
        Rules::TOKENS.check(input, answer, output)
    }
}

impl Checker for Rules {
    fn check(
        &self,
        _: &Bytes<'static>,
        answer: &Answer,
        output: &Answer,
    ) -> Result<Comparison, InputError> {
        if matches!(answer, Answer::Winners(_)) && answer.is_same_as(output) {
            return Ok(Comparison::default());
        }
        let (mut expected, mut found) = (answer.spooled()?, output.spooled()?);
        // The judges of the games do not skip a mark in an output.
        let allows_mark = self.allows_mark && matches!(answer, Answer::Text(_));
        if remove_mark(&mut expected) || allows_mark {
            remove_mark(&mut found);
        }
        let mut walk = Walk::new(self, Text::new(&expected), Text::new(&found));
        let comparison = match answer {
            Answer::Winners(winners) => report::wrong_cases(&mut walk, winners.players),
            Answer::Text(_) => report::first_difference(&mut walk),
        };
        // The lost end of a file that has shrunk reads as NULs, which is no fault of the output.
        if !comparison.mismatches.is_empty() {
            expected.check_length()?;
        }
        Ok(comparison)
    }
}

/// Takes a byte-order mark off the start of `text`, and tells whether there was one.
fn remove_mark(text: &mut Bytes<'_>) -> bool {
    let has_mark = text.starts_with(BYTE_ORDER_MARK);
    if has_mark {
        *text = text.slice(BYTE_ORDER_MARK.len()..text.len());
    }
    has_mark
}
