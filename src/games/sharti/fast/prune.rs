//! Drops rectangles that lie inside another. Where they are large, that is nearly all of them, and
//! a pass here costs a rectangle a fiftieth of what the sweep would.

use fearless_simd::{prelude::*, u32x4};

use crate::memory::{OutOfMemory, Space};

type Rectangle = [u32; 4];

/// How many rectangles are looked at to foresee what a pass would drop.
const SAMPLE: usize = 64;

/// Rectangles with the same union. It stops once no more than `few` are left.
#[inline(always)]
pub fn prune<'a, S: Simd>(
    simd: S,
    rectangles: &'a [Rectangle],
    few: usize,
    space: &'a mut Space<Rectangle>,
) -> Result<&'a [Rectangle], OutOfMemory> {
    let Some(outer) = worthwhile_outer(simd, rectangles) else { return Ok(rectangles) };
    // First come the rectangles that have served as the outer one, then those still to be tried.
    let kept = space.any(rectangles.len() + 1)?;
    kept[0] = outer;
    let (mut served, mut len) = (1, 1);
    for &rectangle in rectangles {
        kept[len] = rectangle;
        len += usize::from(!contains(simd, outer, rectangle));
    }
    while len > few
        && let Some(outer) = worthwhile_outer(simd, &kept[served..len])
    {
        let end = std::mem::replace(&mut len, served);
        for at in served..end {
            kept[len] = kept[at];
            len += usize::from(!contains(simd, outer, kept[len]));
        }
        // The outer one has dropped itself, so there is room for it.
        kept[len] = kept[served];
        kept[served] = outer;
        (served, len) = (served + 1, len + 1);
    }
    Ok(&kept[..len])
}

/// The largest rectangle, if it seems to contain enough of the others to repay a pass.
#[inline(always)]
fn worthwhile_outer<S: Simd>(simd: S, rectangles: &[Rectangle]) -> Option<Rectangle> {
    let area = |&[a, b, c, d]: &Rectangle| u64::from(c - a + 1) * u64::from(d - b + 1);
    let (mut outer, mut largest) = (rectangles.first()?, 0);
    for rectangle in rectangles {
        if area(rectangle) > largest {
            (outer, largest) = (rectangle, area(rectangle));
        }
    }
    let mut contained = 0;
    for &rectangle in rectangles.iter().step_by(rectangles.len().div_ceil(SAMPLE)) {
        contained += usize::from(contains(simd, *outer, rectangle));
    }
    // One of them may be itself.
    (contained > 2).then_some(*outer)
}

#[inline(always)]
fn contains<S: Simd>(simd: S, outer: Rectangle, inner: Rectangle) -> bool {
    // With the first row and column inverted, all four comparisons point the same way.
    let invert = u32x4::simd_from(simd, [u32::MAX, u32::MAX, 0, 0]);
    (invert ^ u32x4::simd_from(simd, inner))
        .simd_le(invert ^ u32x4::simd_from(simd, outer))
        .all_true()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        // On so small a board, passes often drop all or none of what is left.
        #[test]
        fn just_covered_rectangles_are_dropped(corners in prop::collection::vec([1..6_u32, 1..6, 1..6, 1..6], 1..60), few in 0..9_usize) {
            let ordered = |&[a, b, c, d]: &Rectangle| [a.min(c), b.min(d), a.max(c), b.max(d)];
            let given: Vec<_> = corners.iter().map(ordered).collect();
            let mut space = Space::default();
            let kept = dispatch!(Level::new(), simd => prune(simd, &given, few, &mut space)).unwrap();
            prop_assert!(kept.iter().all(|rectangle| given.contains(rectangle)));
            for &[a, b, c, d] in &given {
                prop_assert!(kept.iter().any(|it| it[0] <= a && it[1] <= b && it[2] >= c && it[3] >= d));
            }
        }
    }
}
