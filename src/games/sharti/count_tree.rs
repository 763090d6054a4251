//! The editorial method's segment tree, which counts the covered columns by their lowbit.
//!
//! The *lowbit* of a number is the largest power of two that divides it. A *strip* is the columns
//! between two consecutive sides of rectangles, and is a leaf of the tree.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::support::memory::{OutOfMemory, ScratchBuf};

/// How many numbers have each lowbit, modulo 2, which is all that a xor of their worths depends on.
/// Bit `j` is the count for `2^j`. Such counts are added and subtracted by xor.
pub type LowbitCounts = u32;

/// Counts the numbers in `after + 1..=last` by their lowbit.
#[inline]
pub fn count_by_lowbit(after: u32, last: u32) -> LowbitCounts {
    // The lowbit is 2^j for the `end >> j` multiples of that, less the multiples of twice as much.
    let up_to = |end: u32| end ^ (end >> 1);
    up_to(last) ^ up_to(after)
}

/// Cover counts over strips of columns, as for the area of a union of rectangles.
///
/// Node 1 is the root, node `i` has the children `2i` and `2i + 1`, and the leaves come last. Strip
/// `i` is leaf `i + 1`, so that every range of strips has a leaf on either side of it.
#[derive(Debug)]
pub struct CountTree<'a>(&'a mut [Node]);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// How many ranges cover all of it but not all of its parent.
    covers: u32,
    all_columns: LowbitCounts,
    /// The columns that its children cover.
    covered_below: LowbitCounts,
}

impl Node {
    #[inline]
    fn covered(&self) -> LowbitCounts {
        select_unpredictable(self.covers > 0, self.all_columns, self.covered_below)
    }
}

impl<'a> CountTree<'a> {
    /// A tree with nothing covered. Strip `i` is the columns `borders[i] + 1..=borders[i + 1]`.
    pub fn new(borders: &[u32], space: &'a mut ScratchBuf<Node>) -> Result<Self, OutOfMemory> {
        let leaves = (borders.len() + 1).next_power_of_two();
        let nodes = space.zeroed(2 * leaves)?;
        for (leaf, ends) in nodes[leaves + 1..].iter_mut().zip(borders.windows(2)) {
            leaf.all_columns = count_by_lowbit(ends[0], ends[1]);
        }
        for node in (1..leaves).rev() {
            nodes[node].all_columns = nodes[2 * node].all_columns ^ nodes[2 * node + 1].all_columns;
        }
        Ok(Self(nodes))
    }

    /// Covers a range of strips once more (`delta` 1), or takes such a cover away (`delta` -1).
    /// Returns the counts of all the covered columns.
    #[inline]
    pub fn cover(&mut self, strips: Range<usize>, delta: i32) -> LowbitCounts {
        let leaves = self.0.len() / 2;
        // Walk up from the leaves on either side until their paths meet. On the way, the siblings
        // between the two paths make up the range.
        let (mut left, mut right) = (leaves + strips.start, leaves + strips.end + 1);
        let (mut left_covered, mut right_covered) =
            (self.0[left].covered(), self.0[right].covered());
        while left / 2 != right / 2 {
            left_covered = self.climb(left, left_covered, delta * i32::from(left % 2 == 0));
            right_covered = self.climb(right, right_covered, delta * i32::from(right % 2 == 1));
            (left, right) = (left / 2, right / 2);
        }
        while left > 1 {
            left_covered = self.climb(left, left_covered, 0);
            left /= 2;
        }
        left_covered
    }

    /// Adds `delta` to the covers of a node's sibling. Given the node's own covered columns, it then
    /// updates those of the parent, and returns them.
    #[inline]
    fn climb(&mut self, node: usize, covered: LowbitCounts, delta: i32) -> LowbitCounts {
        let sibling = &mut self.0[node ^ 1];
        sibling.covers = sibling.covers.wrapping_add_signed(delta);
        let covered_below = covered ^ sibling.covered();
        let parent = &mut self.0[node / 2];
        parent.covered_below = covered_below;
        parent.covered()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::rng::Rng;

    proptest! {
        #![proptest_config(crate::seeded(150))]

        // Each level of the tree fills up near a power of two.
        #[test]
        fn it_counts_like_an_array_of_covers(bits in 0..12_u32, more in 0..6_u32, seed: u64) {
            let strips = ((1_u32 << bits) + more).saturating_sub(3).max(1);
            let mut rng = Rng::new(seed, 0);
            let mut borders = vec![rng.below(9)];
            (0..strips).for_each(|_| borders.push(borders[borders.len() - 1] + rng.between(1, 9)));
            let mut space = ScratchBuf::default();
            let mut tree = CountTree::new(&borders, &mut space).unwrap();
            let (mut covers, mut present) = (vec![0; strips as usize], Vec::new());
            for _ in 0..60 {
                let (range, delta) = if rng.below(5) < present.len() as u32 {
                    (present.swap_remove(rng.below(present.len() as u32) as usize), -1)
                } else {
                    let first = rng.below(strips);
                    let range = first as usize..(first + rng.magnitude(1, strips - first)) as usize;
                    present.push(range.clone());
                    (range, 1)
                };
                range.clone().for_each(|strip| covers[strip] += delta);
                let covered = borders.windows(2).zip(&covers).filter(|&(_, &covers)| covers > 0);
                let columns = covered.flat_map(|(ends, _)| ends[0] + 1..=ends[1]);
                let expected = columns.fold(0, |counts, at| counts ^ (1 << at.trailing_zeros()));
                prop_assert_eq!(tree.cover(range, delta), expected);
            }
        }
    }
}
