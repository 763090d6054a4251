//! The editorial's segment tree: how many covered columns have each lowbit.

use std::ops::Range;

use crate::memory::{OutOfMemory, Space};

/// Entry `j` counts numbers whose lowbit is `2^j`.
pub type ByLowbit = [u32; 32];

/// Counts the numbers in `after + 1..=last` by their lowbit.
#[inline(always)]
pub fn count_by_lowbit(after: u32, last: u32) -> ByLowbit {
    let mut counts = [0; 32];
    for (level, count) in (0..).zip(&mut counts) {
        // Of the multiples of 2^j, every other one has that lowbit, starting with the first.
        let up_to = |end: u32| (end >> level) - (end >> level >> 1);
        *count = up_to(last) - up_to(after);
    }
    counts
}

/// Cover counts over strips of columns, as for the area of a union of rectangles.
///
/// Node 1 is the root, node `i` has the children `2i` and `2i + 1`, and the leaves come last.
#[derive(Debug, Default)]
pub struct CountTree {
    leaves: usize,
    /// How many ranges cover each node, but not its parent.
    covers: Space<u32>,
    /// The covered columns under each node that is not a leaf.
    counts: Space<ByLowbit>,
    /// Strip `i` is the columns `borders[i] + 1..=borders[i + 1]`.
    borders: Space<u32>,
}

impl CountTree {
    /// Starts again with nothing covered, on the strips between these ascending borders.
    pub fn reset(&mut self, borders: &[u32]) -> Result<(), OutOfMemory> {
        self.leaves = borders.len().next_power_of_two().max(2);
        self.covers.zeroed(2 * self.leaves)?;
        self.counts.zeroed(self.leaves)?;
        let (given, padding) = self.borders.any(self.leaves + 1)?.split_at_mut(borders.len());
        given.copy_from_slice(borders);
        padding.fill(borders.last().copied().unwrap_or(0));
        Ok(())
    }

    /// Covers a range of strips once more (`step` 1), or takes such a cover away (`step` -1).
    #[inline(always)]
    pub fn cover(&mut self, strips: Range<usize>, step: i32) {
        let (first, last) = (self.leaves + strips.start, self.leaves + strips.end - 1);
        let (mut low, mut high) = (first, last + 1);
        for height in 0..=self.leaves.ilog2() {
            if low < high {
                for (node, is_inside) in [(low, low % 2 == 1), (high - 1, high % 2 == 1)] {
                    if is_inside {
                        self.covers[node] = self.covers[node].wrapping_add_signed(step);
                        self.recount(node, height);
                    }
                }
                (low, high) = (low.div_ceil(2), high / 2);
            }
            self.recount(first >> height, height);
            if last >> height != first >> height {
                self.recount(last >> height, height);
            }
        }
    }

    /// All covered columns.
    pub fn covered(&self) -> &ByLowbit {
        &self.counts[1]
    }

    #[inline(always)]
    fn recount(&mut self, node: usize, height: u32) {
        let (left, right) = match height {
            // A leaf is cheaper to count again than to store.
            0 => return,
            _ if self.covers[node] > 0 => (self.whole(node, height), [0; 32]),
            1 => (self.leaf(2 * node), self.leaf(2 * node + 1)),
            _ => (self.counts[2 * node], self.counts[2 * node + 1]),
        };
        for (level, count) in self.counts[node].iter_mut().enumerate() {
            *count = left[level] + right[level];
        }
    }

    #[inline(always)]
    fn leaf(&self, node: usize) -> ByLowbit {
        if self.covers[node] > 0 { self.whole(node, 0) } else { [0; 32] }
    }

    #[inline(always)]
    fn whole(&self, node: usize, height: u32) -> ByLowbit {
        let first_strip = (node << height) - self.leaves;
        count_by_lowbit(self.borders[first_strip], self.borders[first_strip + (1 << height)])
    }
}
