//! The text of the last few blocks, from which an error gets its line.
//!
//! The scanner only counts lines, and does not record where each number came from. So when a case
//! turns out to be bad, its text is read again here, word by word.

use std::ops::Range;

use crate::error::{Fault, InputError, OddLine};
use crate::game::{ExpectedLines, Spec};
use crate::input::Bytes;
use crate::scan::{self, Token, Tokens};

/// A block of text, and where it lies in its input.
#[derive(Clone, Debug)]
pub struct PlacedText<'a> {
    pub text: Bytes<'a>,
    /// How many numbers come before it, from the first case on.
    pub first_number: u64,
    pub first_line: u64,
}

/// Consecutive blocks, without those that hold no number.
#[derive(Clone, Debug, Default)]
pub struct RecentText<'a> {
    blocks: Vec<PlacedText<'a>>,
    /// The first line, if it held more than the count of cases. No later line is blamed then.
    odd_start: Option<OddLine>,
}

/// Where an error lies. Numbers are indexed as in [`PlacedText::first_number`].
#[derive(Clone, Debug)]
pub struct ErrorSite {
    /// The case at fault, from 1, if there is one.
    pub case: Option<u64>,
    /// The numbers at fault.
    pub numbers: Range<u64>,
    /// The first number of an earlier case, from which to search for a line of the wrong length.
    pub search_from: u64,
}

impl<'a> RecentText<'a> {
    pub fn new(odd_start: Option<OddLine>) -> Self {
        Self { blocks: Vec::new(), odd_start }
    }

    pub fn push(&mut self, block: PlacedText<'a>) {
        self.blocks.push(block);
    }

    /// Drops the blocks before the one that holds the number at `index`.
    pub fn forget_before(&mut self, index: u64) {
        self.blocks.drain(..self.block_of(index));
    }

    /// Lets mapped text leave memory. It comes back if an error needs it.
    pub fn release(&self) {
        self.blocks.iter().for_each(|block| block.text.release(0..block.text.len()));
    }

    /// The error for a fault at `site`.
    #[cold]
    pub fn error(
        &self,
        spec: &'static Spec,
        site: ErrorSite,
        fault: impl Into<Fault>,
    ) -> InputError {
        let line = self.numbers_from(site.numbers.start).next().map(|(line, _)| line);
        // The search ends at the fault: what follows it depends on where the blocks were cut.
        let search = || self.first_odd_line(spec, site.search_from..site.numbers.end);
        let odd_line = self.odd_start.or_else(search);
        InputError { line, case: site.case, fault: fault.into(), odd_line, remedy: None }
    }

    /// The first line that is not one header or one item, among numbers that start with a case. A
    /// number that is missing there shifts all later ones, so it is the likely cause of a fault.
    fn first_odd_line(&self, spec: &'static Spec, range: Range<u64>) -> Option<OddLine> {
        let len = (range.end - range.start) as usize;
        let mut numbers = self.numbers_from(range.start).take(len).peekable();
        let mut lines = ExpectedLines::at_header(spec);
        loop {
            let (line, expected) = (numbers.peek()?.0, lines.expected_len());
            let mut found = 0;
            while found < 2 * expected
                && let Some((_, value)) = numbers.next_if(|&(at, _)| at == line)
            {
                lines.take_number(found, || value);
                found += 1;
            }
            if found != expected {
                // The last line may only seem short. A very long one shows that this file does not
                // keep to the statement's lines at all.
                let is_cause = numbers.peek().is_some() && found < 2 * expected;
                return is_cause.then_some(OddLine { line, found, expected });
            }
            lines.next_line();
        }
    }

    fn block_of(&self, index: u64) -> usize {
        self.blocks.partition_point(|block| block.first_number <= index).saturating_sub(1)
    }

    /// Each number from the one at `index` on, with its line.
    fn numbers_from(&self, index: u64) -> impl Iterator<Item = (u64, u32)> {
        let blocks = &self.blocks[self.block_of(index)..];
        let skipped = blocks.first().map_or(0, |block| index - block.first_number);
        let numbers = blocks.iter().flat_map(|block| {
            let mut line = block.first_line;
            Tokens::new(&block.text).filter_map(move |token| {
                line += u64::from(token == Token::LineEnd);
                let Token::Word(word) = token else { return None };
                Some(scan::number(word).ok().map(|value| (line, value)))
            })
        });
        numbers.map_while(|number| number).skip(skipped as usize)
    }
}
