//! The fast method: every parity in one word.
//!
//! The *parities* of a set of rows, columns or cells have bit `j` set if an odd number of them are
//! multiples of `2^j` (a cell in both coordinates). For the range `l..=r` that is `(l - 1) ^ r`.

mod corners;
mod prune;
pub(super) mod segment_tree;

use fearless_simd::{Simd, dispatch};

use super::Board;
use crate::game::Refusal;
use crate::games::sort::Sorter;
use crate::memory::{OutOfMemory, Space};
use crate::nimber::Nimber;
use crate::simd::SimdLevel;
use segment_tree::{RUN, Run, SegmentTree};

/// The method's reusable memory.
#[derive(Debug, Default)]
pub struct Fast {
    pruned: Space<[u32; 4]>,
    sweep: Sweep,
}

impl Fast {
    #[inline]
    pub fn grundy(&mut self, board: Board<'_>) -> Result<Nimber, Refusal> {
        dispatch!(SimdLevel::in_use().level, simd => self.grundy_with(simd, board))
    }

    #[inline(always)]
    fn grundy_with<S: Simd>(&mut self, simd: S, board: Board<'_>) -> Result<Nimber, Refusal> {
        let mut is_legal = board.longest_move > 0;
        for &[a, b, c, d] in board.rectangles {
            // A coordinate of 0 wraps around to the largest.
            is_legal &=
                (a.wrapping_sub(1) < c) & (b.wrapping_sub(1) < d) & (c.max(d) <= board.side);
        }
        if !is_legal {
            return Err(Refusal::Illegal);
        }
        let mut rectangles = board.rectangles;
        if rectangles.len() > corners::MOST_RECTANGLES {
            rectangles =
                prune::prune(simd, rectangles, corners::MOST_RECTANGLES, &mut self.pruned)?;
        }
        let parities = if rectangles.len() > corners::MOST_RECTANGLES {
            self.sweep.parities(simd, rectangles)?
        } else {
            corners::parities(simd, rectangles)
        };
        let parities = parities & u32::MAX >> board.longest_move.leading_zeros();
        Ok(Nimber(parities ^ parities >> 1))
    }
}

#[derive(Debug, Default)]
struct Sweep {
    sorter: Sorter,
    /// The distinct columns after which a rectangle starts or ends, in order.
    borders: Space<u32>,
    /// For each rectangle, its two places in `borders`.
    strips: Space<[u32; 2]>,
    /// It serves the two sorts first: fresh pages are a third of the time of a single case.
    tree: Space<u64>,
    run: Space<Run>,
}

impl Sweep {
    /// The parities of the union of some legal rectangles, by a sweep down the rows.
    #[inline(always)]
    fn parities<S: Simd>(&mut self, simd: S, rectangles: &[[u32; 4]]) -> Result<u32, OutOfMemory> {
        let borders = self.borders.any(2 * rectangles.len())?;
        let strips = self.strips.any(rectangles.len())?;
        let columns = self.sorter.sort(rectangles, |&[_, b, _, d]| [b - 1, d], &mut self.tree)?;
        let (mut last, mut previous) = (0, columns[0].key());
        for column in columns {
            last += usize::from(column.key() != previous);
            (borders[last], previous) = (column.key(), column.key());
            strips.as_flattened_mut()[column.index()] = last as u32;
        }

        let rows = self.sorter.sort(rectangles, |&[a, _, c, _]| [a - 1, c], &mut self.tree)?;
        let mut tree = SegmentTree::new(simd, &borders[..=last], &mut self.tree)?;
        let (mut parities, run) = (0, &mut self.run.any(1)?[0]);
        // No rows come after the last side, so it can be left out.
        for (sides, next_sides) in rows.chunks(RUN).zip(rows[1..].chunks(RUN)) {
            for at in 0..next_sides.len() {
                let (side, next) = (sides[at], next_sides[at]);
                let [first, end] = strips[side.index() / 2];
                let step = if side.index() % 2 == 0 { 1 } else { -1 };
                run.set(at, first..end, step, side.key() ^ next.key());
            }
            parities ^= tree.apply(run, next_sides.len());
        }
        Ok(parities)
    }
}
