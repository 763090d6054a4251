//! A few rectangles need no sort and no tree: the parities are a xor over the union's corners.
//!
//! A rectangle's parities, `(top ^ bottom) & (left ^ right)`, are the xor of `row & column` over
//! its four corners, and where pieces of the union touch, their corners cancel. Shifting rectangle
//! `i` by `i` infinitesimals changes no parity, and leaves two kinds of corner: a rectangle's own,
//! and a crossing of two rectangles' sides. Either counts unless a further rectangle hides it.

use fearless_simd::prelude::*;

/// A set of rectangles is one lane.
pub const MOST_RECTANGLES: usize = 32;
const SIDES: usize = 2 * MOST_RECTANGLES;

/// The parities of the union of at most [`MOST_RECTANGLES`] legal rectangles.
#[inline(always)]
pub fn parities<S: Simd>(simd: S, rectangles: &[[u32; 4]]) -> u32 {
    // Sides `2i` and `2i + 1` are those of rectangle `i`. Unused ones lie at 0, and add nothing.
    let (mut rows, mut columns) = ([[0; 2]; MOST_RECTANGLES], [[0; 2]; MOST_RECTANGLES]);
    for ((rows, columns), &[a, b, c, d]) in rows.iter_mut().zip(&mut columns).zip(rectangles) {
        (*rows, *columns) = ([a - 1, c], [b - 1, d]);
    }
    let count = rectangles.len();
    let (mut across_rows, mut across_columns) = ([0; SIDES], [0; SIDES]);
    let load =
        |sides: &[u32], first: usize| S::u32s::from_slice(simd, &sides[first..][..S::u32s::LEN]);
    let firsts = (0..2 * count).step_by(S::u32s::LEN);

    // For each side, the rectangles that reach across its line, with its own.
    for first in firsts.clone() {
        let (owners, own_bits) = owners(simd, first);
        let lines = [load(rows.as_flattened(), first), load(columns.as_flattened(), first)];
        let mut across = [own_bits; 2];
        let (mut index, mut bit) = (S::i32s::splat(simd, 0), S::u32s::splat(simd, 1));
        for spans in rows[..count].iter().zip(&columns) {
            // A later rectangle is shifted further, so a line that ties with it lies just before.
            let nudge: S::u32s = index.simd_gt(owners).to_vector().bitcast();
            for (axis, &[low, high]) in [spans.0, spans.1].into_iter().enumerate() {
                let is_inside = (lines[axis] + nudge - low).simd_lt(high - low);
                across[axis] = is_inside.select(across[axis] | bit, across[axis]);
            }
            (index, bit) = (index + 1, bit + bit);
        }
        across[0].store_slice(&mut across_rows[first..][..S::u32s::LEN]);
        across[1].store_slice(&mut across_columns[first..][..S::u32s::LEN]);
    }

    let mut parities = S::u32s::splat(simd, 0);
    for first in firsts {
        let (own_bits, across) = (owners(simd, first).1, load(&across_columns, first));
        let (mut corner_rows, mut bit) = (S::u32s::splat(simd, 0), S::u32s::splat(simd, 1));
        for (rows, across_rows) in rows[..count].iter().zip(across_rows.as_chunks::<2>().0) {
            for side in 0..2 {
                // Where two lines meet, just their own two rectangles must be present.
                let is_corner = (across & across_rows[side]).simd_eq(own_bits | bit);
                corner_rows = is_corner.select(corner_rows ^ rows[side], corner_rows);
            }
            bit += bit;
        }
        parities ^= corner_rows & load(columns.as_flattened(), first);
    }
    parities.as_slice().iter().fold(0, |all, lane| all ^ lane)
}

/// The rectangle of each side from `first` on, as an index and as a bit.
#[inline(always)]
fn owners<S: Simd>(simd: S, first: usize) -> (S::i32s, S::u32s) {
    let indices = S::i32s::from_fn(simd, |lane| lane as i32 / 2) + first as i32 / 2;
    (indices, S::u32s::from_fn(simd, |lane| 1 << (lane / 2)) << (first as u32 / 2))
}
