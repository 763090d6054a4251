//! The limits in the problem statement.

use super::union_find::UnionFind;
use super::{Forest, ForestGame};
use crate::game::{Bound, Limits, Quantity, Statement};

/// The maximum number of vertices in one tree.
pub(super) const LARGEST_TREE: u32 = 50_000;

const EDGES: Quantity = Quantity { name: "m", of: |case| case[1].into() };
const MAX_EDGES: Quantity = Quantity { name: "n - 1", of: |case| case[0].saturating_sub(1).into() };
const TREE: Quantity =
    Quantity { name: "largest tree", of: |case| largest_tree(Forest::from_case(case)).into() };

impl Statement for ForestGame {
    fn limits(&self) -> &'static Limits {
        &Limits {
            max_cases: 10,
            size: Quantity { name: "n", of: |case| case[0].into() },
            max_size: 100_000,
            max_total_size: 200_000,
            others: &[
                Bound::AtLeast(EDGES, 0),
                Bound::NotAbove(EDGES, MAX_EDGES),
                Bound::AtMost(TREE, LARGEST_TREE as u64),
            ],
        }
    }
}

/// The number of vertices in the largest tree of a legal forest.
///
/// The result is only compared with [`LARGEST_TREE`]. So if there are too few edges to reach that
/// limit, this returns an upper bound, and saves the work of finding the trees.
fn largest_tree(Forest { vertices, edges }: Forest<'_>) -> u32 {
    let upper_bound = edges.len() as u32 + 1;
    let is_one_tree = upper_bound == vertices;
    if upper_bound < LARGEST_TREE || is_one_tree {
        return upper_bound;
    }
    let mut trees = UnionFind::new(edges).expect("out of memory while measuring a forest");
    edges.iter().filter_map(|&edge| trees.union(edge)).max().unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::statement::Measures;

    /// Two paths, of `first` and 7 vertices, on multiples of `step`.
    fn paths(first: u32, step: u32) -> Vec<u32> {
        let links = (1..first + 7).filter(|&at| at != first);
        let edges: Vec<_> = links.map(|at| [at * step, (at + 1) * step]).collect();
        Forest { vertices: (first + 7) * step, edges: &edges }.to_case()
    }

    #[test]
    fn the_largest_tree_is_exact_around_its_limit() {
        for (size, step) in [(49_999, 1), (50_000, 1), (50_001, 1), (50_001, 80_000)] {
            assert_eq!(largest_tree(Forest::from_case(&paths(size, step))), size);
        }
    }

    #[test]
    fn merged_measures_name_the_first_case_at_fault_and_the_totals() {
        let limits = ForestGame.limits();
        let (full, tall) = ([100_000, 0], paths(50_001, 1));
        assert!(limits.allow([&full[..], &full]) && !limits.allow([]));
        let mut measures = Measures::of(limits, [&full[..], &full]);
        assert_eq!(
            limits.unreached(measures.reached()),
            ["n = 1", "m = n - 1", "largest tree = 50000", "cases = 1", "cases = 10"]
        );
        measures.merge(Measures::of(limits, [&tall[..], &tall]));
        let breaches: Vec<_> =
            measures.breaches().into_iter().map(|b| (b.case, b.reason)).collect();
        let tree = "largest tree = 50001, but the statement allows at most 50000";
        let sum = "sum of n = 300016, but the statement allows at most 200000";
        assert_eq!(breaches, [(Some(3), tree.into()), (None, sum.into())]);
    }
}
