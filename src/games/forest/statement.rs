//! The limits in the problem statement.

use super::{Forest, ForestGame};
use crate::game::{Bound, Limits, Quantity, Statement};

/// The most vertices in one tree.
pub(super) const LARGEST_TREE: u32 = 50_000;

const EDGES: Quantity = Quantity { name: "m", of: |case| case[1].into() };
const MOST_EDGES: Quantity =
    Quantity { name: "n - 1", of: |case| case[0].saturating_sub(1).into() };
const TREE: Quantity =
    Quantity { name: "largest tree", of: |case| largest_tree(Forest::from_case(case)).into() };

impl Statement for ForestGame {
    fn limits(&self) -> &'static Limits {
        &Limits {
            most_cases: 10,
            size: Quantity { name: "n", of: |case| case[0].into() },
            most_size: 100_000,
            most_total_size: 200_000,
            others: &[
                Bound::AtLeast(EDGES, 0),
                Bound::NotAbove(EDGES, MOST_EDGES),
                Bound::AtMost(TREE, LARGEST_TREE as u64),
            ],
        }
    }
}

/// The vertices in the largest tree, or a number below the limit if that has fewer.
fn largest_tree(Forest { vertices, edges }: Forest<'_>) -> u32 {
    let most = edges.len() as u32 + 1;
    if most < LARGEST_TREE || most == vertices {
        return most;
    }
    let labels = edges.as_flattened();
    let top = labels.iter().copied().max().unwrap_or(0) as usize;
    if top <= 2 * labels.len() {
        return largest_set(top + 1, edges.iter().copied());
    }
    // Memory follows the edges, and not their labels.
    let mut sorted = labels.to_vec();
    sorted.sort_unstable();
    let rank = |label| sorted.partition_point(|&other| other < label) as u32;
    largest_set(sorted.len(), edges.iter().map(|edge| edge.map(rank)))
}

/// The size of the largest set that joining `pairs` makes of `0..len`.
fn largest_set(len: usize, pairs: impl Iterator<Item = [u32; 2]>) -> u32 {
    // A member's link towards its leader, or a leader's size, negated.
    let mut links = vec![-1_i32; len];
    let mut largest = 1;
    for pair in pairs {
        let [a, b] = pair.map(|member| {
            let mut at = member as usize;
            while links[at] >= 0 {
                at = links[at] as usize;
            }
            at
        });
        if a != b {
            let (big, small) = if links[a] < links[b] { (a, b) } else { (b, a) };
            links[big] += links[small];
            links[small] = big as i32;
            largest = largest.max(links[big].unsigned_abs());
        }
    }
    largest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Measures;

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
