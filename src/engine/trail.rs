//! The recent text of an input, from which an error gets its line. Nothing here runs before one.

use std::ops::Range;

use crate::error::{Fault, InputError, OddLine};
use crate::game::Spec;
use crate::input::Bytes;
use crate::scan::{self, Token, Tokens};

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
pub struct Trail<'a> {
    passages: Vec<Passage<'a>>,
    /// An odd line before the first case, which is then the first of all.
    odd_start: Option<OddLine>,
}

/// Where an error lies. Numbers are indexed as in [`Passage::first_number`].
#[derive(Clone, Debug)]
pub struct Place {
    /// The case at fault, from 1, if there is one.
    pub case: Option<u64>,
    /// The numbers at fault. None after them is looked at, as it may not have been scanned yet.
    pub numbers: Range<u64>,
    /// The first number of an earlier case, from which to look for an odd line.
    pub lookback: u64,
}

impl<'a> Trail<'a> {
    pub fn new(odd_start: Option<OddLine>) -> Self {
        Self { passages: Vec::new(), odd_start }
    }

    pub fn push(&mut self, passage: Passage<'a>) {
        self.passages.push(passage);
    }

    /// Drops the text before the passage that holds this number.
    pub fn forget_before(&mut self, number: u64) {
        let stale = self.passages.partition_point(|passage| passage.first_number <= number);
        self.passages.drain(..stale.saturating_sub(1));
    }

    /// The error for a fault at `place`.
    #[cold]
    pub fn error(&self, spec: &Spec, place: Place, fault: impl Into<Fault>) -> InputError {
        let line = self.numbers_from(place.numbers.start).next().map(|(line, _)| line);
        let search = || self.first_odd_line(spec, place.lookback..place.numbers.end);
        let odd_line = self.odd_start.or_else(search);
        InputError { line, case: place.case, fault: fault.into(), odd_line }
    }

    /// The first line that is not one header or one item, among numbers that start with a case.
    fn first_odd_line(&self, spec: &Spec, range: Range<u64>) -> Option<OddLine> {
        let len = (range.end - range.start) as usize;
        let mut numbers = self.numbers_from(range.start).take(len).peekable();
        let mut items_left = 0;
        loop {
            let line = numbers.peek()?.0;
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
                // The last line may go on, and a very long one shows that lines mean nothing here.
                let is_cause = numbers.peek().is_some() && found < 2 * expected;
                return is_cause.then_some(OddLine { line, found, expected });
            }
        }
    }

    /// Each number from the one at `index` on, with its line.
    fn numbers_from(&self, index: u64) -> impl Iterator<Item = (u64, u32)> {
        let first = self.passages.partition_point(|passage| passage.first_number <= index);
        let passages = &self.passages[first.saturating_sub(1)..];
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
