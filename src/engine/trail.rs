//! The recent text of an input, from which an error gets its line. Nothing here runs before one.

use crate::error::{Fault, InputError, OddLine};
use crate::game::Spec;
use crate::input::Bytes;
use crate::scan::{self, Token, Tokens};

/// An error within this many numbers of the start looks for an odd line from the start. A later
/// one looks from the case before its own, so that a stream can forget its past.
const FULL_LOOKBACK: u64 = 1 << 16;

/// A block of text, and where it lies.
#[derive(Clone, Debug)]
pub struct Passage<'a> {
    pub text: Bytes<'a>,
    /// How many numbers come before it, from the first case on.
    pub first_number: u64,
    pub first_line: u64,
}

/// Consecutive passages, less those that hold no number.
#[derive(Clone, Debug, Default)]
pub struct Trail<'a>(Vec<Passage<'a>>);

/// Where an error lies. Numbers are indexed as in [`Passage::first_number`].
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The case at fault, from 1, if there is one.
    pub case: Option<u64>,
    /// The number at fault.
    pub number: u64,
    /// The first number of the last case before the error.
    pub previous_case: u64,
}

impl<'a> Trail<'a> {
    pub fn push(&mut self, passage: Passage<'a>) {
        self.0.push(passage);
    }

    /// Drops the text that no error after the case at `previous_case` will look at.
    pub fn forget_before(&mut self, previous_case: u64) {
        let start = lookback(previous_case);
        let stale = self.0.partition_point(|passage| passage.first_number <= start);
        self.0.drain(..stale.saturating_sub(1));
    }

    /// The error for a fault at `place`.
    #[cold]
    pub fn error(&self, spec: &Spec, place: Place, fault: Fault) -> InputError {
        let line = self.numbers_from(place.number).next().map(|(line, _)| line);
        let odd_line = self.first_odd_line(spec, lookback(place.previous_case), line);
        let odd_line = odd_line.filter(|odd| {
            // The line at which an input is cut off is short, but shifts nothing.
            let is_cut_here = matches!(fault, Fault::CutShort { .. }) && Some(odd.line) == line;
            // Nor does a line so long that the input plainly keeps to no lines.
            !is_cut_here && odd.found < 2 * odd.expected
        });
        InputError { line, case: place.case, fault, odd_line }
    }

    /// The first line up to `last_line` that is not one header or one item.
    fn first_odd_line(&self, spec: &Spec, case: u64, last_line: Option<u64>) -> Option<OddLine> {
        let mut numbers = self.numbers_from(case).peekable();
        let mut items_left = 0;
        loop {
            let line = numbers.peek()?.0;
            if last_line.is_some_and(|last| line > last) {
                return None;
            }
            let is_header = items_left == 0;
            let expected = if is_header { spec.header.len() } else { spec.item.len() } as u64;
            items_left -= u32::from(!is_header);
            let mut found = 0;
            while found < 2 * expected
                && let Some((_, value)) = numbers.next_if(|&(at, _)| at == line)
            {
                if is_header && found == spec.item_count_at as u64 {
                    items_left = value;
                }
                found += 1;
            }
            if found != expected {
                return Some(OddLine { line, found, expected });
            }
        }
    }

    /// Each number from the one at `index` on, with its line.
    fn numbers_from(&self, index: u64) -> impl Iterator<Item = (u64, u32)> {
        let first = self.0.partition_point(|passage| passage.first_number <= index);
        let passages = &self.0[first.saturating_sub(1)..];
        let skipped = passages.first().map_or(0, |passage| index - passage.first_number);
        let numbers = passages.iter().flat_map(|passage| {
            let mut line = passage.first_line;
            Tokens::new(&passage.text).filter_map(move |token| {
                line += u64::from(token == Token::LineEnd);
                let Token::Word(word) = token else { return None };
                Some(scan::number(word).ok().map(|value| (line, value)))
            })
        });
        numbers.map_while(|number| number).skip(skipped as usize)
    }
}

fn lookback(previous_case: u64) -> u64 {
    if previous_case < FULL_LOOKBACK { 0 } else { previous_case }
}
