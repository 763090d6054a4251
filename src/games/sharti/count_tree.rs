//! The editorial method's segment tree, which counts the covered columns by their lowbit.
//!
//! The *lowbit* of a number is the largest power of two that divides it. A *strip* is the columns
//! between two consecutive sides of rectangles, and is a leaf of the tree.

use std::ops::Range;

use crate::support::memory::{OutOfMemory, ScratchBuf};

/// Entry `j` counts numbers whose lowbit is `2^j`.
pub type LowbitCounts = [u32; u32::BITS as usize];

/// Counts the numbers in `after + 1..=last` by their lowbit.
#[inline(always)]
pub fn count_by_lowbit(after: u32, last: u32) -> LowbitCounts {
    let mut counts = [0; _];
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
    /// For each node, how many ranges cover all of it but not all of its parent.
    covers: ScratchBuf<u32>,
    /// The covered columns under each node that is not a leaf.
    counts: ScratchBuf<LowbitCounts>,
    /// Strip `i` is the columns `borders[i] + 1..=borders[i + 1]`.
    borders: ScratchBuf<u32>,
}

impl CountTree {
    /// Starts again with nothing covered, on the strips between these ascending borders.
    pub fn reset(&mut self, borders: &[u32]) -> Result<(), OutOfMemory> {
        self.leaves = borders.len().next_power_of_two().max(2);
        self.covers.zeroed(2 * self.leaves)?;
        self.counts.zeroed(self.leaves)?;
        let (given, padding) = self.borders.dirty(self.leaves + 1)?.split_at_mut(borders.len());
        given.copy_from_slice(borders);
        padding.fill(borders.last().copied().unwrap_or(0));
        Ok(())
    }

    /// Covers a range of strips once more (`delta` 1), or takes such a cover away (`delta` -1).
    #[inline(always)]
    pub fn cover(&mut self, strips: Range<usize>, delta: i32) {
        let (first, last) = (self.leaves + strips.start, self.leaves + strips.end - 1);
        // `low..high` is the part of the range that is still to be covered, on the current level.
        // The only other nodes whose counts change are the ancestors of `first` and `last`.
        let (mut low, mut high) = (first, last + 1);
        for height in 0..=self.leaves.ilog2() {
            if low < high {
                for (node, is_inside) in [(low, low % 2 == 1), (high - 1, high % 2 == 1)] {
                    if is_inside {
                        self.covers[node] = self.covers[node].wrapping_add_signed(delta);
                        self.recount(node, height);
                    }
                }
                low = low.div_ceil(2);
                high /= 2;
            }
            self.recount(first >> height, height);
            if last >> height != first >> height {
                self.recount(last >> height, height);
            }
        }
    }

    /// The counts of all the covered columns.
    pub fn covered(&self) -> &LowbitCounts {
        &self.counts[1]
    }

    /// Recomputes a node's counts from its own covers and its children's counts.
    #[inline(always)]
    fn recount(&mut self, node: usize, height: u32) {
        let (left, right) = match height {
            // The counts of a leaf are not stored, as computing them is cheaper than loading them.
            0 => return,
            _ if self.covers[node] > 0 => (self.all_columns(node, height), [0; _]),
            1 => (self.leaf_counts(2 * node), self.leaf_counts(2 * node + 1)),
            _ => (self.counts[2 * node], self.counts[2 * node + 1]),
        };
        for (level, count) in self.counts[node].iter_mut().enumerate() {
            *count = left[level] + right[level];
        }
    }

    #[inline(always)]
    fn leaf_counts(&self, node: usize) -> LowbitCounts {
        if self.covers[node] > 0 { self.all_columns(node, 0) } else { [0; _] }
    }

    /// The counts of all the columns under a node, whether they are covered or not.
    #[inline(always)]
    fn all_columns(&self, node: usize, height: u32) -> LowbitCounts {
        let first_strip = (node << height) - self.leaves;
        count_by_lowbit(self.borders[first_strip], self.borders[first_strip + (1 << height)])
    }
}
