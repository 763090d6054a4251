//! Sweeps down the rows, as for the area of a union of rectangles.
//!
//! The top and the bottom of each rectangle are *events*. Between two consecutive events, the same
//! columns are white in every row. That band of rows adds the AND of its rows' parities and the
//! white columns' parities, and the [segment tree](super::segment_tree) keeps track of the latter.

use fearless_simd::Simd;

use super::segment_tree::{MAX_UPDATES, SegmentTree, UpdateBatch};
use crate::games::sort::{Sorter, compress};
use crate::support::memory::{OutOfMemory, ScratchBuf};

/// The buffers that the sweep reuses.
#[derive(Debug, Default)]
pub struct Sweep {
    sorter: Sorter,
    /// The distinct columns after which a rectangle starts or ends, in order.
    borders: ScratchBuf<u32>,
    /// For each rectangle, the indices in `borders` of its left and right sides.
    strips: ScratchBuf<[u32; 2]>,
    /// The tree's nodes. The two sorts use it as scratch first, because faulting in fresh pages is
    /// a third of the time of a single case.
    tree: ScratchBuf<u64>,
    /// One element, which is too large to set up on the stack for each case.
    batch: ScratchBuf<UpdateBatch>,
}

impl Sweep {
    /// The parities of the union of one or more legal rectangles.
    #[inline(always)]
    pub fn parities<S: Simd>(
        &mut self,
        simd: S,
        rectangles: &[[u32; 4]],
    ) -> Result<u32, OutOfMemory> {
        let borders = self.borders.dirty(2 * rectangles.len())?;
        let strips = self.strips.dirty(rectangles.len())?;
        let columns = self.sorter.sort(rectangles, |&[_, b, _, d]| [b - 1, d], &mut self.tree)?;
        let last_border = compress(columns, columns[0].key(), borders, strips.as_flattened_mut());

        // An event's key is the last row before it takes effect. Its index is `2i` for the top of
        // rectangle `i`, and `2i + 1` for the bottom.
        let events = self.sorter.sort(rectangles, |&[a, _, c, _]| [a - 1, c], &mut self.tree)?;
        let mut tree = SegmentTree::new(simd, &borders[..=last_border], &mut self.tree)?;
        let batch = &mut self.batch.dirty(1)?[0];
        let mut parities = 0;
        // Each event is paired with the next. Nothing is white after the last, so it is left out.
        let batches = events.chunks(MAX_UPDATES).zip(events[1..].chunks(MAX_UPDATES));
        for (events, next_events) in batches {
            for at in 0..next_events.len() {
                let event = events[at];
                let [left, right] = strips[event.index() / 2];
                let delta = if event.index() % 2 == 0 { 1 } else { -1 };
                let row_parities = event.key() ^ next_events[at].key();
                batch.set(at, left..right, delta, row_parities);
            }
            parities ^= tree.apply(batch, next_events.len());
        }
        Ok(parities)
    }
}
