//! The fast method, in O(m log m): computes the [parities] of the white cells.
//!
//! | Rectangles | Route |
//! | --- | --- |
//! | Up to 32 | [`corners`] handles them without sorting. |
//! | Many small ones | The board is cut into [`bands`], and each of those starts here again. |
//! | Any others | [`prune`] drops those inside others, and [`sweep`] goes down the rows with a [`segment_tree`]. |

mod bands;
mod corners;
mod prune;
mod segment_tree;
mod sweep;

use fearless_simd::{dispatch, mask32x4, prelude::*, u32x4};

use self::bands::Cutter;
use self::sweep::{Sweep, xor_of_parts};
use super::{Board, parities};
use crate::game::Refusal;
use crate::games::bits::fill_low_bits;
use crate::support::memory::{OutOfMemory, ScratchBuf};
use crate::support::nimber::Nimber;
use crate::support::parallel;
use crate::support::simd::SimdLevel;

type Rectangle = [u32; 4];

/// How often a part of a board may be cut again. Three cuts serve for any evenly spread rectangles,
/// and the limit bounds the work that is lost on others.
const MAX_CUTS: u32 = 4;
/// Fewer rectangles than this are not worth starting a thread for.
const MIN_SHARED_RECTANGLES: usize = 1 << 17;

/// The fast method, with the buffers that it reuses from case to case.
#[derive(Debug, Default)]
pub struct FastMethod {
    corners: corners::Buffers,
    cutter: Cutter,
    /// The buffers for each band in turn.
    for_bands: Option<Box<Self>>,
    pruned: ScratchBuf<Rectangle>,
    sweep: Sweep,
}

impl FastMethod {
    #[inline]
    pub fn grundy(&mut self, board: Board<'_>) -> Result<Nimber, Refusal> {
        dispatch!(SimdLevel::in_use().level, simd => {
            if !is_legal(simd, board) {
                return Err(Refusal::Illegal);
            }
            let parities = self.parities(simd, board.rectangles, MAX_CUTS)?;
            // No cell is worth more than the top bit of k.
            Ok(parities::to_value(parities & fill_low_bits(board.longest_move)))
        })
    }

    /// The parities of the union of some legal rectangles.
    #[inline(always)]
    fn parities<S: Simd>(
        &mut self,
        simd: S,
        rectangles: &[Rectangle],
        cuts_left: u32,
    ) -> Result<u32, OutOfMemory> {
        match rectangles.len() {
            ..=corners::MAX_RECTANGLES => {
                Ok(corners::parities(simd, rectangles, &mut self.corners))
            }
            _ => self.parities_of_many(simd, rectangles, cuts_left),
        }
    }

    #[inline(never)]
    fn parities_of_many<S: Simd>(
        &mut self,
        simd: S,
        rectangles: &[Rectangle],
        cuts_left: u32,
    ) -> Result<u32, OutOfMemory> {
        let is_shared = rectangles.len() >= MIN_SHARED_RECTANGLES;
        let threads = if is_shared { parallel::available_threads() } else { 1 };
        // A recursive function cannot be inlined, so it has to enable the vector instructions again.
        simd.vectorize(
            #[inline(always)]
            || {
                if cuts_left > 0
                    && let Some(bands) = self.cutter.cut(simd, rectangles)?
                {
                    let solve = |method: &mut Self, band| {
                        simd.vectorize(
                            #[inline(always)]
                            || method.parities(simd, band, cuts_left - 1),
                        )
                    };
                    return xor_of_parts(
                        threads,
                        &mut **self.for_bands.get_or_insert_default(),
                        bands,
                        solve,
                    );
                }
                let kept =
                    prune::prune(simd, rectangles, corners::MAX_RECTANGLES, &mut self.pruned)?;
                match kept.len() {
                    ..=corners::MAX_RECTANGLES => {
                        Ok(corners::parities(simd, kept, &mut self.corners))
                    }
                    _ => self.sweep.parities(simd, kept, threads),
                }
            },
        )
    }
}

/// Whether the board has no [violation](Board::violation). This is quicker than the search for one.
#[inline(always)]
fn is_legal<S: Simd>(simd: S, board: Board<'_>) -> bool {
    let side = u32x4::splat(simd, board.side);
    let mut is_legal = mask32x4::splat(simd, true);
    // Wider vectors would need a second loop for the rest, whose end a small board mispredicts.
    for &rectangle in board.rectangles {
        let own = u32x4::simd_from(simd, rectangle);
        // The bounds of `[a, b, c, d]` are `[c, d, side, side]`. A coordinate of 0 wraps around to
        // the largest number, and so fails the comparison too.
        is_legal &= (own - 1).simd_lt(own.slide::<2>(side));
    }
    board.longest_move > 0 && is_legal.all_true()
}
