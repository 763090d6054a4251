//! Sweeps down the rows, as for the area of a union of rectangles.
//!
//! This file sorts the rectangles' sides, and the [segment tree](super::segment_tree) does the rest.

use bytemuck::cast_slice_mut;
use fearless_simd::Simd;

use super::segment_tree::{Borders, sweep_root, sweep_subtree};
use crate::games::sort::{Entry, Sorter};
use crate::support::memory::{OutOfMemory, ScratchBuf};

/// The buffers that the sweep reuses.
#[derive(Debug, Default)]
pub struct Sweep {
    sorter: Sorter,
    /// All the arrays are cut from this, so that they can share huge pages.
    space: ScratchBuf<u64>,
}

impl Sweep {
    /// The parities of the union of one or more legal rectangles.
    #[inline(always)]
    pub fn parities<S: Simd>(
        &mut self,
        simd: S,
        rectangles: &[[u32; 4]],
    ) -> Result<u32, OutOfMemory> {
        let count = rectangles.len();
        // A word holds one corner, one entry of a sort, or a number for each of two sides.
        let corner_room = 4 * count;
        let border_room = count + Borders::PADDING / 2;
        let space = self.space.dirty(2 * corner_room + 2 * border_room)?;
        let (corners, space) = space.split_at_mut(corner_room);
        let (columns, space) = space.split_at_mut(border_room);
        let (sides_before, scratch) = space.split_at_mut(border_room);
        // The tree needs `scratch` only below its root, and by then these two are done with.
        let (sides, entries) = scratch[..3 * count].split_at_mut(count);
        let (sides, entries) = (cast_slice_mut(sides), cast_slice_mut(entries));

        // The sorts use the room for the corners as their scratch.
        let column_keys = |&[_, b, _, d]: &[u32; 4]| [b - 1, d];
        self.sorter.sort(simd, rectangles, column_keys, entries, cast_slice_mut(corners));
        let (columns, sides_before) = (cast_slice_mut(columns), cast_slice_mut(sides_before));
        let borders = find_borders(entries, columns, sides_before, sides);
        let row_keys = |&[a, _, c, _]: &[u32; 4]| [a - 1, c];
        self.sorter.sort(simd, rectangles, row_keys, entries, cast_slice_mut(corners));

        let corners = cast_slice_mut(corners);
        let mut parities = sweep_root(simd, borders.root(), entries, sides.as_chunks().0, corners);
        for (child, own) in borders.root().children(corners) {
            parities ^= sweep_subtree(simd, child, own, cast_slice_mut(scratch));
        }
        Ok(parities)
    }
}

/// Lists the distinct columns among the `sorted` sides, and gives each side its border's index.
// Inlined in the sweep, this would have too few registers.
#[inline(never)]
fn find_borders<'a>(
    sorted: &[Entry],
    columns: &'a mut [u32],
    sides_before: &'a mut [u32],
    indices: &mut [u32],
) -> Borders<'a> {
    let mut index = 0;
    let mut previous = sorted[0].key();
    sides_before[0] = 0;
    let len = sorted.len();
    let (own_columns, sides_up_to) = (&mut columns[..len], &mut sides_before[1..][..len]);
    for (count, side) in (1..).zip(sorted) {
        index += usize::from(side.key() != previous);
        previous = side.key();
        own_columns[index] = side.key();
        sides_up_to[index] = count;
        indices[side.index()] = index as u32;
    }
    Borders { columns, sides_before: &sides_before[..index + 2] }
}
