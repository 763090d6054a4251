//! Which things of a dimension to try removing, the boldest choices first.

use std::iter::successors;
use std::ops::Range;

use super::cut::Cutter;

/// With more things than this, short prefixes are tried first.
const MANY: usize = 16;
/// With at most this many, a thorough search removes every run of them, and every pair.
const FEW: usize = 12;
/// Any search that gets so far removes each run of up to this many, wherever it starts.
const SHORT_RUN: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selection {
    /// All that nothing refers to. The first and the last may be spared, as paths often join them.
    Unmentioned {
        spares_ends: bool,
    },
    /// All but so many at the start.
    AllAfter(usize),
    Chunk(Chunk),
    Run(Range<usize>),
    Pair(usize, usize),
}

/// A run of `width` things that ends before `end`, or of as many as there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chunk {
    width: usize,
    end: usize,
}

impl Selection {
    /// The cuts that leave little. They are quick to try however large the input is.
    pub fn opening(cutter: Cutter<'_>) -> impl Iterator<Item = Self> {
        let len = cutter.len();
        let unmentioned = [false, true].map(|spares_ends| Self::Unmentioned { spares_ends });
        let prefixes =
            successors(Some(1), |&size| Some(if size < 8 { 2 * size } else { 4 * size }));
        let prefixes = prefixes.take_while(move |&size| len > MANY && size < len / 2);
        let has_references = !cutter.renumbering.references.is_empty();
        unmentioned.into_iter().filter(move |_| has_references).chain(prefixes.map(Self::AllAfter))
    }

    /// Halves, then quarters and so on, each from the end backwards, as in delta debugging. Their
    /// widths are powers of two, so a length that must be even stays so. After a chunk has been
    /// removed, they go on from its place.
    pub fn chunks(len: usize, removed: Option<Chunk>) -> impl Iterator<Item = Self> {
        let first = match removed {
            Some(chunk) => Chunk { end: chunk.range().start.min(len), ..chunk },
            None => Chunk { width: len.next_power_of_two().div_ceil(2), end: len },
        };
        let next = move |chunk: &Chunk| match chunk.range().start {
            0 => (chunk.width > 1).then_some(Chunk { width: chunk.width / 2, end: len }),
            end => Some(Chunk { end, ..*chunk }),
        };
        let is_useful =
            move |chunk: &Chunk| chunk.end > 0 && (chunk.width < len || chunk.width == 1);
        successors(Some(first), next).filter(is_useful).map(Self::Chunk)
    }

    /// The cuts that chunks miss, for things that can go only together, such as two brackets.
    pub fn combinations(len: usize, is_thorough: bool) -> impl Iterator<Item = Self> {
        let is_few = is_thorough && len <= FEW;
        let widths = (2..=if is_few { len } else { SHORT_RUN.min(len) }).rev();
        let runs = widths
            .flat_map(move |width| (0..=len - width).map(move |at| Self::Run(at..at + width)));
        let pairs = (0..len).filter(move |_| is_few);
        runs.chain(pairs.flat_map(move |a| (a + 2..len).map(move |b| Self::Pair(a, b))))
    }

    /// For each thing, whether it stays.
    pub fn kept(&self, cutter: Cutter<'_>) -> Vec<bool> {
        let (len, mut kept) = (cutter.len(), vec![true; cutter.len()]);
        match self {
            Self::Unmentioned { spares_ends } => {
                kept = cutter.mentioned();
                [0, len - 1].into_iter().for_each(|end| kept[end] |= spares_ends);
            }
            Self::AllAfter(prefix) => kept[*prefix..].fill(false),
            Self::Chunk(chunk) => kept[chunk.range()].fill(false),
            Self::Run(run) => kept[run.clone()].fill(false),
            Self::Pair(a, b) => (kept[*a], kept[*b]) = (false, false),
        }
        kept
    }
}

impl Chunk {
    fn range(self) -> Range<usize> {
        self.end.saturating_sub(self.width)..self.end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranges(len: usize, removed: Option<Chunk>) -> Vec<Range<usize>> {
        let range = |selection| match selection {
            Selection::Chunk(chunk) => chunk.range(),
            other => panic!("{other:?}"),
        };
        Selection::chunks(len, removed).map(range).collect()
    }

    #[test]
    fn chunks_narrow_down_to_single_things_and_resume_where_they_were() {
        assert_eq!(ranges(3, None), [1..3, 0..1, 2..3, 1..2, 0..1]);
        assert_eq!(ranges(3, Some(Chunk { width: 1, end: 3 })), [1..2, 0..1]);
        assert_eq!(ranges(2, Some(Chunk { width: 2, end: 2 })), [1..2, 0..1]);
        assert_eq!((ranges(1, None).len(), ranges(0, None).len()), (1, 0));
    }
}
