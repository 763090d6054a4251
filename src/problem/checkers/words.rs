//! The tokenizer: finds the words of a text with vector instructions.
//!
//! A *window* of 64 bytes becomes a mask with a bit for each blank. Where a bit differs from the one
//! before it, a word starts or ends. These *edges* are then taken from the mask one at a time, so no
//! branch depends on the length of a word.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::text::{PIECE_LEN, Text};

const WINDOW: usize = u64::BITS as usize;

/// Whether `byte` separates words. These are the blanks of C's `isspace`.
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The ranges of a text's words, in order.
pub struct Words<'a, S> {
    simd: S,
    text: Text<'a>,
    /// Where the current window ends.
    window_end: usize,
    /// The edges of that window that have not been taken yet.
    edges: u64,
    /// 1 if the last byte of that window is a blank, and otherwise 0.
    ends_in_blank: u64,
}

impl<'a, S: Simd> Words<'a, S> {
    /// The words from `start` on, which must not lie inside one.
    #[inline(always)]
    pub fn new(simd: S, text: Text<'a>, start: usize) -> Self {
        Self { simd, text, window_end: start, edges: 0, ends_in_blank: 1 }
    }

    /// The next word. After the last one, it is the empty range at the end of the text.
    #[inline(always)]
    pub fn next(&mut self) -> Range<usize> {
        self.next_edge()..self.next_edge()
    }

    #[inline(always)]
    fn next_edge(&mut self) -> usize {
        while self.edges == 0 {
            let start = self.window_end;
            let Some(rest) = self.text.bytes.get(start..) else { return self.text.len() };
            let blanks = match rest.first_chunk() {
                Some(window) => find_blanks(self.simd, window),
                None => find_blanks(self.simd, &padded(rest)),
            };
            self.edges = blanks ^ (blanks << 1 | self.ends_in_blank);
            self.ends_in_blank = blanks >> (WINDOW - 1);
            self.window_end += WINDOW;
            if self.window_end % PIECE_LEN < WINDOW {
                release_before(self.text, self.window_end);
            }
        }
        let edge = self.window_end + self.edges.trailing_zeros() as usize - WINDOW;
        self.edges &= self.edges - 1;
        edge
    }
}

#[cold]
fn release_before(text: Text<'_>, end: usize) {
    text.release(end - PIECE_LEN..end);
}

/// The last window of a text, filled up with spaces.
#[cold]
fn padded(rest: &[u8]) -> [u8; WINDOW] {
    let mut window = [b' '; WINDOW];
    window[..rest.len()].copy_from_slice(rest);
    window
}

#[inline(always)]
fn find_blanks<S: Simd>(simd: S, window: &[u8; WINDOW]) -> u64 {
    let mut blanks = 0;
    for at in (0..WINDOW).step_by(S::u8s::LEN) {
        let bytes = S::u8s::from_slice(simd, &window[at..][..S::u8s::LEN]);
        let is_control_blank = (bytes - b'\t').saturating_sub(b'\r' - b'\t').simd_eq(0);
        blanks |= (is_control_blank | bytes.simd_eq(b' ')).to_bitmask() << at;
    }
    blanks
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;
    use crate::support::simd::SimdLevel;

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn every_level_finds_the_words_that_a_plain_split_does(
            text in prop::collection::vec(prop_oneof![any::<u8>(), 8..=14_u8, Just(b' ')], 0..260),
        ) {
            let expected: Vec<_> = text.split(|&it| is_blank(it)).filter(|it| !it.is_empty()).collect();
            let bytes = text.clone().into();
            for level in SimdLevel::available() {
                let found: Vec<_> = dispatch!(level.level, simd => {
                    let mut words = Words::new(simd, Text::new(&bytes), 0);
                    std::iter::repeat_with(|| &text[words.next()]).take_while(|it| !it.is_empty()).collect()
                });
                prop_assert_eq!(&found, &expected, "{}", level);
            }
        }
    }
}
