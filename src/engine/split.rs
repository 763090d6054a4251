//! The one serial step: hops from header to header through the scanned numbers.

use std::io;
use std::ops::Range;

use super::numbers::{Buffers, Numbers, Pieces};
use super::preamble::Preamble;
use super::trail::{Passage, Place, Trail};
use crate::error::{BadWord, Counted, InputError, TestFault};
use crate::game::{MOST_ITEMS, Spec};
use crate::input::Bytes;
use crate::scan::Scan;

/// A block after its scan.
#[derive(Debug)]
pub struct Scanned<'a> {
    pub text: Bytes<'a>,
    pub numbers: Numbers,
    pub scan: Scan,
    /// How the input ended, if it did so here.
    pub end: Option<io::Result<()>>,
}

/// A point between two cases. Numbers are counted from the first case on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Boundary {
    /// How many cases come before it.
    pub cases: u64,
    /// The index of the number after it.
    pub number: u64,
    /// The first numbers of the last two cases that were the first in a stretch, the older first.
    landmarks: [u64; 2],
}

impl Boundary {
    /// An error looks about this many numbers back for its cause, so a stream can forget the rest.
    const STRETCH: u64 = 1 << 16;

    /// The boundary after the next case, which has `len` numbers.
    #[inline]
    pub fn after(self, len: usize) -> Self {
        let (number, mut landmarks) = (self.number + len as u64, self.landmarks);
        if number ^ self.number >= Self::STRETCH {
            landmarks = [landmarks[1], number];
        }
        Self { cases: self.cases + 1, number, landmarks }
    }

    /// The numbers at these offsets in the next case.
    pub fn place(self, offsets: Range<usize>) -> Place {
        let numbers = self.number + offsets.start as u64..self.number + offsets.end as u64;
        Place { case: Some(self.cases + 1), numbers, lookback: self.landmarks[0] }
    }
}

/// The cases that end in one block.
#[derive(Debug)]
pub struct Split<'a> {
    /// Where the first of them starts.
    pub start: Boundary,
    /// A case that earlier blocks began, if one ends here.
    pub straddling: Pieces,
    /// The cases after it, which lie wholly in this block.
    pub inner: Option<Numbers>,
    /// Their text.
    pub trail: Trail<'a>,
}

/// What follows a block.
#[derive(Debug)]
pub enum Sequel<'a> {
    More(Splitter<'a>),
    End(Result<(), InputError>),
}

/// How far an input has been split. Each block's job takes it from the one before.
#[derive(Debug)]
pub struct Splitter<'a> {
    spec: &'static Spec,
    declared: Option<u64>,
    /// Where the unfinished case starts.
    boundary: Boundary,
    /// The numbers of that case so far.
    unfinished: Pieces,
    line: u64,
    /// The line and byte of the first padding.
    padding: Option<(u64, u8)>,
    trail: Trail<'a>,
}

impl<'a> Splitter<'a> {
    pub fn new(preamble: &Preamble) -> Self {
        Self {
            spec: preamble.game.spec(),
            declared: preamble.declared,
            boundary: Boundary::default(),
            unfinished: Pieces::default(),
            line: preamble.line,
            padding: None,
            trail: Trail::new(preamble.odd_line),
        }
    }

    /// Takes the next block.
    pub fn split(mut self, block: Scanned<'a>) -> (Split<'a>, Sequel<'a>) {
        let Scanned { text, numbers, scan, end } = block;
        let mut split = Split {
            start: self.boundary,
            straddling: Pieces::default(),
            inner: None,
            trail: Trail::default(),
        };
        if let Some((line, byte)) = self.padding
            && (scan.numbers > 0 || scan.bad_word.is_some())
        {
            return (split, Sequel::End(Err(self.word_error(line, BadWord::Binary(byte)))));
        }
        if scan.numbers > 0 {
            let (first_number, first_line) = (self.numbers_seen(), self.line);
            self.trail.push(Passage { text, first_number, first_line });
            self.hop(numbers, &mut split);
        }
        if self.boundary.cases > split.start.cases {
            split.trail = self.trail.clone();
            self.trail.forget_before(self.boundary.landmarks[0]);
        }
        if let Some(padding) = scan.padding {
            self.padding.get_or_insert((self.line + padding.line_ends, padding.byte));
        }
        self.line += scan.line_ends;

        let outcome = self.check_unfinished().and_then(|()| match (scan.bad_word, end) {
            (Some(word), _) => Err(self.word_error(self.line, word)),
            (None, Some(Err(error))) => Err(error.into()),
            (None, Some(Ok(()))) => self.check_end().map(Some),
            (None, None) => Ok(None),
        });
        (split, outcome.transpose().map_or(Sequel::More(self), Sequel::End))
    }

    /// Moves the cases that `numbers` finishes to `split`, and keeps what is left.
    fn hop(&mut self, mut numbers: Numbers, split: &mut Split<'a>) {
        if self.unfinished.len() > 0 {
            // The header may itself be incomplete, and say how long the case is only with these.
            let header = self.spec.header.len().saturating_sub(self.unfinished.len());
            self.unfinished.push(numbers.take(header));
            let missing =
                self.unfinished_case_len().map_or(usize::MAX, |len| len - self.unfinished.len());
            let is_finished = missing <= numbers.as_slice().len();
            self.unfinished.push(numbers.take(missing));
            if !is_finished {
                return;
            }
            split.straddling = std::mem::take(&mut self.unfinished);
            self.boundary = self.boundary.after(split.straddling.len());
        }
        let cases_left = self.declared.map_or(u64::MAX, |declared| declared - self.boundary.cases);
        let cases = self.spec.cases(numbers.as_slice());
        let before = self.boundary;
        self.boundary = (cases.take(cases_left.try_into().unwrap_or(usize::MAX)))
            .fold(before, |boundary, case| boundary.after(case.len()));
        split.inner = Some(numbers.take((self.boundary.number - before.number) as usize));
        self.unfinished.push(numbers);
    }

    /// The numbers of the unfinished case, if it is a long one, with `room` after them.
    /// A block that is scanned to there need not be copied later.
    pub fn long_case(&mut self, room: usize, buffers: &Buffers) -> Option<&mut Numbers> {
        let len = self.unfinished_case_len().filter(|&len| len > room / 4)?;
        // Growing in steps keeps memory in line with the numbers present, whatever a header claims.
        let step = self.unfinished.len().next_power_of_two().max(1 << 20);
        self.unfinished.join(len.min(step) + room, buffers).ok()
    }

    fn numbers_seen(&self) -> u64 {
        self.boundary.number + self.unfinished.len() as u64
    }

    fn unfinished_case_len(&self) -> Option<usize> {
        let items = self.unfinished_items().filter(|&items| items <= MOST_ITEMS)?;
        Some(self.spec.case_len(items))
    }

    /// How many items the unfinished case declares, if its header has come that far.
    fn unfinished_items(&self) -> Option<u32> {
        self.unfinished.get(self.spec.item_count_at)
    }

    fn is_complete(&self) -> bool {
        self.declared == Some(self.boundary.cases)
    }

    /// Refuses a case that should not be there at all, without waiting for its end.
    fn check_unfinished(&self) -> Result<(), InputError> {
        let place = self.boundary.place(0..1);
        let (place, fault) = match self.unfinished_items() {
            _ if self.is_complete() && self.unfinished.len() > 0 => (
                Place { case: None, ..place },
                TestFault::ExtraData { declared: self.boundary.cases },
            ),
            Some(found) if found > MOST_ITEMS => (
                place,
                TestFault::PastLimit { found, limit: MOST_ITEMS, noun: self.spec.item_noun },
            ),
            _ => return Ok(()),
        };
        Err(self.trail.error(self.spec, place, fault))
    }

    fn check_end(&self) -> Result<(), InputError> {
        let (spec, held) = (self.spec, self.unfinished.len());
        let (expected, found) = match (self.declared, self.unfinished_items()) {
            (_, Some(items)) if held >= spec.header.len() => {
                let whole_items = (held - spec.header.len()) / spec.item.len();
                (Counted(items.into(), spec.item_noun).to_string(), whole_items.to_string())
            }
            _ if held > 0 => {
                let expected = format!("the header \"{}\"", spec.header.join(" "));
                (expected, Counted(held as u64, "number").to_string())
            }
            (Some(declared), _) if !self.is_complete() => {
                (Counted(declared, "case").to_string(), self.boundary.cases.to_string())
            }
            _ => return Ok(()),
        };
        let last_number = self.numbers_seen().saturating_sub(1)..self.numbers_seen();
        let place = Place { numbers: last_number, ..self.boundary.place(0..0) };
        let error = self.trail.error(spec, place, TestFault::CutShort { expected, found });
        Err(InputError { line: error.line.or(Some(self.line)), ..error })
    }

    fn word_error(&self, line: u64, word: BadWord) -> InputError {
        let case = (!self.is_complete()).then_some(self.boundary.cases + 1);
        InputError { line: Some(line), case, ..word.into() }
    }
}
