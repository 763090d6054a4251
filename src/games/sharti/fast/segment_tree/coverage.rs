//! What a node knows about its children while it goes down the rows.

use fearless_simd::{prelude::*, u32x16};

/// The state of sixteen children, with a lane for each.
#[derive(Clone, Copy)]
pub struct Coverage<S: Simd> {
    /// How many rectangles cover each child in the current row.
    counts: u32x16<S>,
    uncovered_rows: u32x16<S>,
    /// The parities of all the rows so far, in every lane.
    all_rows: u32x16<S>,
}

impl<S: Simd> Coverage<S> {
    /// The state above the first row.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = u32x16::splat(simd, 0);
        Self { counts: zero, uncovered_rows: zero, all_rows: zero }
    }

    /// Moves down to just after `row`, and adds `change` to the counts there.
    #[inline(always)]
    pub fn advance(&mut self, row: u32, change: u32x16<S>) {
        let all_rows = u32x16::splat(change.token(), row);
        let is_uncovered = self.counts.simd_eq(0).to_vector().cast_unsigned();
        self.uncovered_rows ^= (all_rows ^ self.all_rows) & is_uncovered;
        self.all_rows = all_rows;
        self.counts += change;
    }

    /// For each child, the parities of the rows so far in which it was not covered.
    #[inline(always)]
    pub fn uncovered_rows(&self) -> u32x16<S> {
        self.uncovered_rows
    }

    /// For each child, the parities of the other rows so far.
    #[inline(always)]
    pub fn covered_rows(&self) -> u32x16<S> {
        self.all_rows ^ self.uncovered_rows
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn the_example_in_the_comment_on_the_tree_is_right() {
        dispatch!(Level::new(), simd => {
            let mut coverage = Coverage::new(simd);
            for (row, change, uncovered) in [(1, 0, 1), (2, 1, 2), (4, u32::MAX, 2), (6, 0, 0)] {
                coverage.advance(row, u32x16::splat(simd, change));
                assert_eq!(coverage.uncovered_rows()[0], uncovered);
            }
            assert_eq!(coverage.covered_rows()[0], 2 ^ 4);
        });
    }
}
