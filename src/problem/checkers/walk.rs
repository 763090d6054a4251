//! Walks over the words of an answer and an output in step, from one difference to the next.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::text::PIECE_LEN;
use super::words::{Words, is_blank};
use super::{Blanks, Rules, Text};
use crate::support::simd::SimdLevel;

/// Equal bytes are skipped in blocks of this size.
const BLOCK_LEN: usize = 1 << 10;
/// After this many words, the walk looks again for equal bytes to skip.
const WORDS_PER_STRETCH: usize = 1 << 10;

/// A word and the blanks before it. After the last word, the word is empty.
#[derive(Clone, Debug)]
pub struct Step {
    pub blanks: Range<usize>,
    pub word: Range<usize>,
}

/// A step of the answer and one of the output that do not agree.
#[derive(Debug)]
pub struct Difference {
    pub expected: Step,
    pub found: Step,
    /// Whether the words agree, so that only the blanks are wrong.
    pub is_in_blanks: bool,
}

/// How far the comparison of two texts has come.
pub struct Walk<'a> {
    rules: Rules,
    pub answer: Text<'a>,
    pub output: Text<'a>,
    /// Where the last word that was compared ends in the answer, and in the output.
    ends: (usize, usize),
    /// What those were when pages were last released.
    released: (usize, usize),
}

impl<'a> Walk<'a> {
    pub fn new(rules: &Rules, answer: Text<'a>, output: Text<'a>) -> Self {
        Self { rules: *rules, answer, output, ends: (0, 0), released: (0, 0) }
    }

    /// The next difference. It must not be called again once either text has ended.
    pub fn next_difference(&mut self) -> Option<Difference> {
        dispatch!(SimdLevel::in_use().level, simd => self.find_difference(simd))
    }

    #[inline(always)]
    fn find_difference<S: Simd>(&mut self, simd: S) -> Option<Difference> {
        loop {
            self.skip_equal_bytes();
            self.release_passed();
            let mut ends = self.ends;
            let mut expected_words = Words::new(simd, self.answer, ends.0);
            let mut found_words = Words::new(simd, self.output, ends.1);
            for _ in 0..WORDS_PER_STRETCH {
                let (expected, found) = (expected_words.next(), found_words.next());
                let expected = Step { blanks: ends.0..expected.start, word: expected };
                let found = Step { blanks: ends.1..found.start, word: found };
                ends = (expected.word.end, found.word.end);
                let words_agree = self.words_agree(expected.word.clone(), found.word.clone());
                if !words_agree
                    || self.rules.blanks != Blanks::Any
                        && !self.are_short_and_equal(&expected.blanks, &found.blanks)
                        && !self.blanks_agree(expected.clone(), found.blanks.clone())
                {
                    self.ends = ends;
                    return Some(Difference { expected, found, is_in_blanks: words_agree });
                }
                if expected.word.is_empty() {
                    return None;
                }
            }
            self.ends = ends;
        }
    }

    /// Moves past the whole words in the bytes that both texts go on with. Equal bytes agree under
    /// all rules.
    fn skip_equal_bytes(&mut self) {
        let (expected_start, found_start) = self.ends;
        let expected = self.answer.pieces(expected_start..self.answer.len());
        let found = self.output.pieces(found_start..self.output.len());
        for ((expected_offset, expected), (found_offset, found)) in expected.zip(found) {
            let blocks = expected.chunks(BLOCK_LEN).zip(found.chunks(BLOCK_LEN));
            let equal_len = blocks.take_while(|(a, b)| a == b).map(|(a, _)| a.len()).sum();
            let is_word_end = |pair: &[u8]| !is_blank(pair[0]) && is_blank(pair[1]);
            if let Some(last) = expected[..equal_len].windows(2).rposition(is_word_end) {
                self.ends = (expected_offset + last + 1, found_offset + last + 1);
            }
            if equal_len < expected.len() {
                break;
            }
        }
    }

    /// Each scan releases only what it passes itself, and many short ones would release nothing.
    fn release_passed(&mut self) {
        let (released, ends) = (self.released, self.ends);
        if (ends.0 - released.0).max(ends.1 - released.1) >= PIECE_LEN {
            self.answer.release(released.0..ends.0);
            self.output.release(released.1..ends.1);
            self.released = ends;
        }
    }

    #[inline(always)]
    fn words_agree(&self, expected: Range<usize>, found: Range<usize>) -> bool {
        if self.are_short_and_equal(&expected, &found) {
            return true;
        }
        if let Some(tolerance) = self.rules.tolerance
            && let Some(expected) = tolerance.notation.parse(&self.answer.bytes[expected.clone()])
        {
            let found = tolerance.notation.parse(&self.output.bytes[found]);
            return found.is_some_and(|found| tolerance.allows(expected, found));
        }
        self.texts_agree(expected, found)
    }

    /// Compares a range of each text as an integer, which takes no call and no loop. It says
    /// `false` for ranges that are too long for that, or too near the end.
    #[inline(always)]
    fn are_short_and_equal(&self, expected: &Range<usize>, found: &Range<usize>) -> bool {
        let load = |text: Text<'_>, start: usize| {
            Some(u128::from_le_bytes(*text.bytes.get(start..)?.first_chunk()?))
        };
        expected.len() == found.len()
            && match (load(self.answer, expected.start), load(self.output, found.start)) {
                (Some(a), Some(b)) => (a ^ b).trailing_zeros() as usize / 8 >= expected.len(),
                _ => false,
            }
    }

    #[inline(never)]
    fn texts_agree(&self, expected: Range<usize>, found: Range<usize>) -> bool {
        let is_same =
            |a: &[u8], b: &[u8]| a == b || self.rules.ignores_case && a.eq_ignore_ascii_case(b);
        self.answer.matches(expected, self.output, found, is_same)
    }

    #[inline(never)]
    fn blanks_agree(&self, expected: Step, found: Range<usize>) -> bool {
        let (answer, output) = (self.answer, self.output);
        let are_same = |expected, found| answer.matches(expected, output, found, <[u8]>::eq);
        let is_at_end = expected.word.is_empty();
        match self.rules.blanks {
            Blanks::Any => true,
            Blanks::SameLineEnds | Blanks::SameWithinLines if is_at_end => true,
            Blanks::SameLineEnds => {
                answer.line_ends(expected.blanks).0 == output.line_ends(found).0
            }
            Blanks::SameWithinLines => {
                let (expected_count, expected_start) = answer.line_ends(expected.blanks.clone());
                let (found_count, found_start) = output.line_ends(found.clone());
                expected_count == found_count
                    && are_same(expected_start..expected.blanks.end, found_start..found.end)
            }
            Blanks::SameButAnswerCrlf => {
                let is_in_crlf = |&(at, _): &(usize, u8)| answer.bytes[at..].starts_with(b"\r\n");
                let kept = answer.each_byte(expected.blanks.clone()).filter(|it| !is_in_crlf(it));
                kept.map(|it| it.1).eq(output.each_byte(found.clone()).map(|it| it.1))
                    || are_same(expected.blanks, found)
            }
            Blanks::Same => are_same(expected.blanks, found),
        }
    }
}
