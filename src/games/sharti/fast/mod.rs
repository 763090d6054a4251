//! The fast method, in O(m log m): computes the [parities] of the white cells.
//!
//! First [`prune`] drops rectangles that lie inside others. If only a few are left, [`corners`]
//! handles them without sorting. Otherwise [`sweep`] goes down the rows with a [`segment_tree`].

mod corners;
mod prune;
mod segment_tree;
mod sweep;

use fearless_simd::{Simd, dispatch};

use self::sweep::Sweep;
use super::{Board, parities};
use crate::game::Refusal;
use crate::games::bits::fill_low_bits;
use crate::support::memory::ScratchBuf;
use crate::support::nimber::Nimber;
use crate::support::simd::SimdLevel;

/// The fast method, with the buffers that it reuses from case to case.
#[derive(Debug, Default)]
pub struct FastMethod {
    pruned: ScratchBuf<[u32; 4]>,
    sweep: Sweep,
}

impl FastMethod {
    #[inline]
    pub fn grundy(&mut self, board: Board<'_>) -> Result<Nimber, Refusal> {
        dispatch!(SimdLevel::in_use().level, simd => self.grundy_with(simd, board))
    }

    #[inline(always)]
    fn grundy_with<S: Simd>(&mut self, simd: S, board: Board<'_>) -> Result<Nimber, Refusal> {
        if !is_legal(board) {
            return Err(Refusal::Illegal);
        }
        let mut rectangles = board.rectangles;
        if rectangles.len() > corners::MAX_RECTANGLES {
            rectangles = prune::prune(simd, rectangles, corners::MAX_RECTANGLES, &mut self.pruned)?;
        }
        let parities = if rectangles.len() > corners::MAX_RECTANGLES {
            self.sweep.parities(simd, rectangles)?
        } else {
            corners::parities(simd, rectangles)
        };
        // No cell is worth more than the top bit of k.
        Ok(parities::to_value(parities & fill_low_bits(board.longest_move)))
    }
}

/// Whether the board has no [violation](Board::violation). Unlike the search for one, this has no
/// early exit, and so is vectorised.
#[inline(always)]
fn is_legal(board: Board<'_>) -> bool {
    let mut is_legal = board.longest_move > 0;
    for &[a, b, c, d] in board.rectangles {
        // A coordinate of 0 wraps around to the largest number, and so fails the comparison too.
        is_legal &= (a.wrapping_sub(1) < c) & (b.wrapping_sub(1) < d) & (c.max(d) <= board.side);
    }
    is_legal
}
