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

use bytemuck::Zeroable;
use fearless_simd::{prelude::*, u32x4};

use super::Rectangle;

/// A bit set of rectangles must fit in one lane.
pub const MAX_RECTANGLES: usize = u32::BITS as usize;
/// The maximum number of sides in each direction.
const MAX_SIDES: usize = 2 * MAX_RECTANGLES;
/// Adding this to two numbers lets a signed comparison, the only kind before AVX-512, order them.
const SIGN: u32 = 1 << 31;

/// The arrays that need no zeroing. They are reused, as zeroing them would slow a tiny board down.
#[derive(Debug, Zeroable)]
#[repr(C, align(64))]
pub struct Buffers {
    /// For each rectangle and axis, what moves its first side to the least signed number, and then
    /// its length.
    spans: [[u32; 4]; MAX_RECTANGLES],
    /// For each axis and side, the rectangles that its line passes through.
    sets: [[u32; MAX_SIDES]; 2],
}

impl Default for Buffers {
    fn default() -> Self {
        Self::zeroed()
    }
}

/// The parities of the union of at most [`MAX_RECTANGLES`] legal rectangles.
#[inline(always)]
pub fn parities<S: Simd>(simd: S, rectangles: &[Rectangle], buffers: &mut Buffers) -> u32 {
    let Buffers { spans, sets } = buffers;
    // For each axis, sides `2i` and `2i + 1` are those of rectangle `i`. Unused ones lie at 0, and
    // add nothing.
    let mut sides = [[0; MAX_SIDES]; 2];
    for (index, &[a, b, c, d]) in rectangles.iter().take(MAX_RECTANGLES).enumerate() {
        let own = u32x4::simd_from(simd, [a, c, b, d]) - u32x4::simd_from(simd, [1, 0, 1, 0]);
        for (sides, own) in sides.iter_mut().zip(own.as_slice().as_chunks().0) {
            sides.as_chunks_mut::<2>().0[index] = *own;
        }
        let lows = u32x4::simd_from(simd, [own[0], own[0], own[2], own[2]]);
        let highs = own & u32x4::simd_from(simd, [0, u32::MAX, 0, u32::MAX]);
        spans[index] = ((highs - lows) ^ SIGN).into();
    }
    let count = rectangles.len().min(MAX_RECTANGLES);
    let load =
        |sides: &[u32], first: usize| S::u32s::from_slice(simd, &sides[first..][..S::u32s::LEN]);
    let vector_starts = (0..2 * count).step_by(S::u32s::LEN);

    // For each side, find the set of rectangles that its line passes through. Its owner is
    // included.
    for first in vector_starts.clone() {
        let (owner_indices, owner_bits) = owners(simd, first);
        let lines = [load(&sides[0], first), load(&sides[1], first)];
        let mut found = [S::i32s::splat(simd, 0); 2];
        let mut indices = S::i32s::splat(simd, count as i32);
        for index in (0..count).rev() {
            indices -= 1;
            // A rectangle with a higher index has moved further, so a line that ties with one of
            // its sides is really just before it. This is -1 for such lines, and 0 for the others.
            let tie_break = indices.simd_gt(owner_indices).to_vector().cast_unsigned();
            for axis in 0..2 {
                // A line before the rectangle wraps around, so one comparison checks both ends.
                let [shift, length] = spans[index].as_chunks().0[axis];
                let offsets = (lines[axis] + tie_break + shift).cast_signed();
                let is_inside = offsets.simd_lt(length as i32);
                // Vectors this wide have masks of their own, with which choosing costs nothing.
                // Elsewhere it is quicker to shift one more bit into each set.
                found[axis] = match S::u32s::LEN {
                    16 => is_inside.select(found[axis] | 1 << index, found[axis]),
                    _ => found[axis] + found[axis] - is_inside.to_vector(),
                };
            }
        }
        for axis in 0..2 {
            let set = found[axis].cast_unsigned() | owner_bits;
            set.store_slice(&mut sets[axis][first..][..S::u32s::LEN]);
        }
    }

    // For each vertical side, xor together the rows of the corners on it.
    let ([rows, columns], [row_sets, column_sets]) = (&sides, &*sets);
    let mut parities = S::u32s::splat(simd, 0);
    for first in vector_starts {
        let (_, owner_bits) = owners(simd, first);
        let column_set = load(column_sets, first);
        let mut corner_rows = S::u32s::splat(simd, 0);
        let mut bit = S::u32s::splat(simd, 1);
        for (rows, row_sets) in
            rows.as_chunks::<2>().0[..count].iter().zip(row_sets.as_chunks::<2>().0)
        {
            for side in 0..2 {
                let is_corner = (column_set & row_sets[side]).simd_eq(owner_bits | bit);
                corner_rows ^= is_corner.to_vector().cast_unsigned() & rows[side];
            }
            bit += bit;
        }
        parities ^= corner_rows & load(columns, first);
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
