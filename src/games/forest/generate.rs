//! Forests of a chosen shape and value.

mod builder;
mod exhaustive;
mod shapes;
mod suite;
mod tree;
mod unlabelled;

use std::ops::RangeInclusive;

use super::statement::{LARGEST_TREE, Maxima};
use super::{Forest, ForestGame};
use crate::game::{Constraints, Generate, Method, Shape, SuiteTest};
use crate::games::bits::{fill_low_bits, top_bit};
use crate::support::nimber::Nimber;

impl Generate for ForestGame {
    fn shapes(&self) -> Vec<&'static dyn Shape> {
        shapes::ALL.iter().map(|&shape| shape as &dyn Shape).collect()
    }

    fn values(&self, size: u32, limits: &Constraints) -> RangeInclusive<u32> {
        // No tree is worth more than its size, and the value may have to come from one path.
        let Maxima { edges, tree, .. } = Maxima::of(limits);
        let max = if limits.is_lowered() { fill_low_bits(tree).min(edges + 1) } else { size };
        // The only forest of size 1 is worth 1.
        u32::from(size == 1)..=size.min(max)
    }

    /// Adds a path on new labels. A path is worth its length, so that is the xor of the forest's
    /// value and the wanted one.
    fn rebalance(&self, case: &[u32], wanted: Nimber) -> Option<Vec<u32>> {
        let forest = Forest::from_case(case);
        let Nimber(missing) = forest.grundy(Method::Fast).ok()? ^ wanted;
        // Where one path would be too long for the statement, two share out its bits.
        let first = if missing > LARGEST_TREE { top_bit(missing) } else { missing };
        let mut vertices = forest.vertices;
        let mut edges = forest.edges.to_vec();
        for length in [first, missing - first] {
            let last = vertices.checked_add(length)?;
            edges.try_reserve(length as usize).ok()?;
            edges.extend((vertices..last).skip(1).map(|label| [label, label + 1]));
            vertices = last;
        }
        Some(Forest { vertices, edges: &edges }.to_case())
    }

    fn suite(&self, limits: &Constraints) -> Vec<SuiteTest> {
        suite::tests(limits)
    }

    fn samples(&self, limits: &Constraints) -> Vec<SuiteTest> {
        suite::samples(limits)
    }
}
