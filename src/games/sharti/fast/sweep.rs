//! Sweeps down the rows, as for the area of a union of rectangles.
//!
//! This file sorts the rectangles' sides, and the [segment tree](super::segment_tree) does the rest.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Simd;

use super::Rectangle;
use super::segment_tree::{Borders, Corner, sweep_root, sweep_subtree};
use crate::games::sort::{Entry, Sorter};
use crate::support::memory::{OutOfMemory, ScratchBuf};
use crate::support::parallel;
use crate::support::simd::prefetch;

/// The indices of more sides than this do not stay in the cache, so they are prefetched.
const MAX_CACHED_SIDES: usize = 1 << 17;
/// How many sides ahead that is done.
const PREFETCH_STEPS: usize = 64;

/// The buffers that the sweep reuses.
#[derive(Debug, Default)]
pub struct Sweep {
    column_sorter: Sorter,
    row_sorter: Sorter,
    /// The arrays for the whole board are cut from this, so that they can share huge pages.
    space: ScratchBuf<u64>,
    /// The scratch of one child of the root.
    handed_on: ScratchBuf<Corner>,
}

impl Sweep {
    /// The parities of the union of one or more legal rectangles.
    #[inline(always)]
    pub fn parities<S: Simd>(
        &mut self,
        simd: S,
        rectangles: &[Rectangle],
        threads: usize,
    ) -> Result<u32, OutOfMemory> {
        let count = rectangles.len();
        // A word holds one corner, one entry of a sort, or a number for each of two sides.
        let half_of_borders = count + Borders::PADDING / 2;
        let space = self.space.dirty(7 * count + 2 * half_of_borders)?;
        let (corners, space) = space.split_at_mut(4 * count);
        let (events, space) = space.split_at_mut(2 * count);
        let (sides, borders) = space.split_at_mut(count);
        let (events, sides) = (cast_slice_mut(events), cast_slice_mut(sides));

        // The sorts work in the room for the corners and the borders, which are written after them.
        let (by_column, row_scratch) = cast_slice_mut(corners).split_at_mut(2 * count);
        let mut border_count = 0;
        let sort_columns = || {
            let keys = |&[_, b, _, d]: &Rectangle| [b - 1, d];
            self.column_sorter.sort(simd, rectangles, keys, by_column, cast_slice_mut(borders));
            let (columns, sides_before) = cast_slice_mut(borders).split_at_mut(2 * half_of_borders);
            border_count = find_borders(simd, by_column, columns, sides_before, sides);
        };
        let keys = |&[a, _, c, _]: &Rectangle| [a - 1, c];
        let sort_rows = || self.row_sorter.sort(simd, rectangles, keys, events, row_scratch);
        parallel::join(threads, sort_columns, sort_rows);
        let (columns, sides_before) = cast_slice(borders).split_at(2 * half_of_borders);
        let borders = Borders { columns, sides_before: &sides_before[..=border_count] };

        let corners = cast_slice_mut(corners);
        let of_root = sweep_root(simd, borders.root(), events, sides.as_chunks().0, corners);
        let sweep_child = |scratch: &mut ScratchBuf<_>, (child, own): (_, &mut [_])| {
            let scratch = scratch.dirty(own.len())?;
            Ok(simd.vectorize(
                #[inline(always)]
                || sweep_subtree(simd, child, own, scratch),
            ))
        };
        let children = borders.root().children(corners);
        Ok(of_root ^ xor_of_parts(threads, &mut self.handed_on, children, sweep_child)?)
    }
}

/// The parities of a board, given how to find those of each of its disjoint `parts`.
#[inline(always)]
pub fn xor_of_parts<Buffers: Default, Part>(
    threads: usize,
    buffers: &mut Buffers,
    parts: impl Iterator<Item = Part> + Send,
    parities: impl Fn(&mut Buffers, Part) -> Result<u32, OutOfMemory> + Sync,
) -> Result<u32, OutOfMemory> {
    parallel::map_reduce(threads, buffers, parts, parities, |a, b| Ok(a? ^ b?)).unwrap_or(Ok(0))
}

/// Lists the distinct columns among the `sorted` sides, and gives each side its border's index.
/// Returns how many there are.
// Inlined in the sweep, this would have too few registers.
#[inline(never)]
fn find_borders<S: Simd>(
    simd: S,
    sorted: &[Entry],
    columns: &mut [u32],
    sides_before: &mut [u32],
    indices: &mut [u32],
) -> usize {
    let mut index = 0;
    let mut previous = sorted[0].key();
    sides_before[0] = 0;
    let len = sorted.len();
    let (own_columns, sides_up_to) = (&mut columns[..len], &mut sides_before[1..][..len]);
    let mut later_sides =
        sorted[if len > MAX_CACHED_SIDES { PREFETCH_STEPS } else { len }..].iter();
    for (count, side) in (1..).zip(sorted) {
        if let Some(later) = later_sides.next() {
            prefetch(simd, indices.as_ptr().wrapping_add(later.index()).cast());
        }
        index += usize::from(side.key() != previous);
        previous = side.key();
        own_columns[index] = side.key();
        sides_up_to[index] = count;
        indices[side.index()] = index as u32;
    }
    index + 1
}
