//! The parities of a few rectangles, from the corners of their union, with no sort and no tree.
//!
//! Let a rectangle's sides be the lines between cells: `top = a - 1`, `bottom = c`, `left = b - 1`
//! and `right = d`. Its parities are `(top ^ bottom) & (left ^ right)`, which is the xor of
//! `row & column` over its four corners. Cut the union into disjoint rectangles, and the corners
//! where those touch cancel in pairs. So the union's parities are the same xor over *its* corners.
//!
//! To rule out sides that coincide, imagine that rectangle `i` is moved down and right by `i` times
//! an infinitesimal, which changes no parity. A corner of the union is then either a rectangle's
//! own corner or a crossing of two rectangles' sides, and lies in no further rectangle.
//!
//! To test for that, each side gets the bit set of the rectangles that its whole line passes
//! through. The rectangles at the point where two lines meet are the intersection of their sets.
//! The point is a corner if those are exactly the owners of the two sides. This takes O(m²), but in
//! vectors.

use fearless_simd::prelude::*;

/// A bit set of rectangles must fit in one lane.
pub const MAX_RECTANGLES: usize = u32::BITS as usize;
/// The maximum number of sides in each direction.
const MAX_SIDES: usize = 2 * MAX_RECTANGLES;

/// The parities of the union of at most [`MAX_RECTANGLES`] legal rectangles.
#[inline(always)]
pub fn parities<S: Simd>(simd: S, rectangles: &[[u32; 4]]) -> u32 {
    // Sides `2i` and `2i + 1` are those of rectangle `i`. Unused ones lie at 0, and add nothing.
    let mut rows = [[0; 2]; MAX_RECTANGLES];
    let mut columns = [[0; 2]; MAX_RECTANGLES];
    for ((rows, columns), &[a, b, c, d]) in rows.iter_mut().zip(&mut columns).zip(rectangles) {
        *rows = [a - 1, c];
        *columns = [b - 1, d];
    }
    let count = rectangles.len();
    let load =
        |sides: &[u32], first: usize| S::u32s::from_slice(simd, &sides[first..][..S::u32s::LEN]);
    let vector_starts = (0..2 * count).step_by(S::u32s::LEN);

    // For each side, find the set of rectangles that its line passes through. Its owner is
    // included.
    let mut row_sets = [0; MAX_SIDES];
    let mut column_sets = [0; MAX_SIDES];
    for first in vector_starts.clone() {
        let (owner_indices, owner_bits) = owners(simd, first);
        let lines = [load(rows.as_flattened(), first), load(columns.as_flattened(), first)];
        let mut sets = [owner_bits; 2];
        let mut index = S::i32s::splat(simd, 0);
        let one = S::i32s::splat(simd, 1);
        let mut bit = S::u32s::splat(simd, 1);
        for (row_span, column_span) in rows[..count].iter().zip(&columns) {
            // A rectangle with a higher index has moved further, so a line that ties with one of
            // its sides is really just before it. This is -1 for such lines, and 0 for the others.
            let tie_break: S::u32s = index.simd_gt(owner_indices).to_vector().bitcast();
            for (axis, &[low, high]) in [row_span, column_span].into_iter().enumerate() {
                // A line before `low` wraps around, so one comparison checks both ends.
                let is_inside = (lines[axis] + tie_break - low).simd_lt(high - low);
                sets[axis] = is_inside.select(sets[axis] | bit, sets[axis]);
            }
            index += one;
            bit += bit;
        }
        sets[0].store_slice(&mut row_sets[first..][..S::u32s::LEN]);
        sets[1].store_slice(&mut column_sets[first..][..S::u32s::LEN]);
    }

    // For each vertical side, xor together the rows of the corners on it.
    let mut parities = S::u32s::splat(simd, 0);
    for first in vector_starts {
        let (_, owner_bits) = owners(simd, first);
        let column_set = load(&column_sets, first);
        let mut corner_rows = S::u32s::splat(simd, 0);
        let mut bit = S::u32s::splat(simd, 1);
        for (rows, row_sets) in rows[..count].iter().zip(row_sets.as_chunks::<2>().0) {
            for side in 0..2 {
                let is_corner = (column_set & row_sets[side]).simd_eq(owner_bits | bit);
                corner_rows = is_corner.select(corner_rows ^ rows[side], corner_rows);
            }
            bit += bit;
        }
        parities ^= corner_rows & load(columns.as_flattened(), first);
    }
    parities.as_slice().iter().fold(0, |all, lane| all ^ lane)
}

/// For a vector of sides from `first` on, the rectangle that each belongs to: as an index, and as a
/// bit set.
#[inline(always)]
fn owners<S: Simd>(simd: S, first: usize) -> (S::i32s, S::u32s) {
    let indices = S::i32s::from_fn(simd, |lane| lane as i32 / 2) + first as i32 / 2;
    let bits = S::u32s::from_fn(simd, |lane| 1 << (lane / 2)) << (first as u32 / 2);
    (indices, bits)
}
