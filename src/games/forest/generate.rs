//! Forests of a chosen shape and value.

mod nursery;
mod shapes;
mod suite;
mod tree;

use std::ops::RangeInclusive;

use super::statement::LARGEST_TREE;
use super::{Forest, ForestGame};
use crate::game::{Generate, Method, Shape, SuiteTest};
use crate::nimber::Nimber;

impl Generate for ForestGame {
    fn shapes(&self) -> Vec<&'static dyn Shape> {
        shapes::ALL.iter().map(|&shape| shape as &dyn Shape).collect()
    }

    fn values(&self, size: u32) -> RangeInclusive<u32> {
        // A lone vertex is worth 1, and no forest is worth more than its size.
        u32::from(size == 1)..=size
    }

    /// Adds a path, on new labels, of as many vertices as the value is off by.
    fn rebalance(&self, case: &[u32], wanted: Nimber) -> Option<Vec<u32>> {
        let forest = Forest::from_case(case);
        let owed = (forest.grundy(Method::Fast).ok()? ^ wanted).0;
        let top = 1 << owed.max(1).ilog2();
        let paths = if owed > LARGEST_TREE { [top, owed - top] } else { [owed, 0] };
        let (mut vertices, mut edges) = (forest.vertices, forest.edges.to_vec());
        for length in paths {
            let last = vertices.checked_add(length)?;
            edges.try_reserve(length as usize).ok()?;
            edges.extend((vertices..last).skip(1).map(|label| [label, label + 1]));
            vertices = last;
        }
        Some(Forest { vertices, edges: &edges }.to_case())
    }

    fn suite(&self) -> Vec<SuiteTest> {
        suite::tests()
    }
}
