//! The shapes of forests that `--shape` names.

use super::builder::{ForestBuilder, NextTree, max_tree_size};
use super::tree::TreeKind;
use crate::game::{Constraints, Shape};
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;
use crate::support::rng::Rng;

/// A shape is a rule for choosing each next tree of a forest.
#[derive(Debug)]
pub struct ForestShape {
    name: &'static str,
    about: &'static str,
    /// The largest value that trees of this shape can supply, given the maximum size of a tree.
    max_value: fn(u32) -> u32,
    pub next_tree: NextTree,
    is_mostly_isolated: bool,
}

impl Shape for ForestShape {
    fn name(&self) -> &'static str {
        self.name
    }

    fn about(&self) -> &'static str {
        self.about
    }

    fn reach(&self, size: u32, limits: &Constraints) -> u32 {
        let tree = max_tree_size(size, limits);
        (self.max_value)(tree).clamp(1, tree)
    }

    fn build(
        &self,
        size: u32,
        wanted: Option<Nimber>,
        limits: &Constraints,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory> {
        let mut builder = ForestBuilder::new(size, wanted, limits, rng)?;
        if self.is_mostly_isolated {
            builder.isolate_most_vertices();
        }
        builder.finish(self.next_tree, numbers)
    }
}

const fn shape(
    name: &'static str,
    about: &'static str,
    max_value: fn(u32) -> u32,
    next_tree: NextTree,
) -> ForestShape {
    ForestShape { name, about, max_value, next_tree, is_mostly_isolated: false }
}

pub const RANDOM: ForestShape = shape(
    "random",
    "each vertex hangs from any earlier one",
    |size| (2 * size.isqrt()).min(size / 3),
    |_, free| (TreeKind::Random, free),
);

pub const PATH: ForestShape =
    shape("path", "paths, rooted at one end", |size| size, |_, free| (TreeKind::Path, free));

const ISOLATED: ForestShape = ForestShape {
    is_mostly_isolated: true,
    ..shape("isolated", "vertices with few edges or none", |_| 1, RANDOM.next_tree)
};

pub const ASSORTED: ForestShape = shape(
    "assorted",
    "trees of different shapes and sizes",
    |size| size / 2,
    |rng, free| (rng.pick(&TreeKind::ALL), rng.between(free.div_ceil(4), free)),
);

pub const ALL: &[&ForestShape] = &[
    &RANDOM,
    &shape(
        "uniform",
        "any labelled tree, from a Pruefer sequence",
        |size| size.isqrt().max(size / 8),
        |_, free| (TreeKind::Uniform, free),
    ),
    &PATH,
    &shape("star", "stars, rooted at the hub or a leaf", |_| 3, |_, free| (TreeKind::Star, free)),
    &shape("binary", "complete binary trees", u32::ilog2, |_, free| (TreeKind::Binary, free)),
    &shape(
        "caterpillar",
        "a spine with leaves along it",
        |size| size / 2,
        |_, free| (TreeKind::Caterpillar, free),
    ),
    &shape(
        "broom",
        "a path that ends in a star",
        |size| size / 2,
        |_, free| (TreeKind::Broom, free),
    ),
    &shape(
        "spider",
        "long legs from one root",
        |size| size.isqrt(),
        |_, free| (TreeKind::Spider, free),
    ),
    &shape(
        "deep",
        "each vertex hangs from one of the last eight",
        |size| size / 2,
        |_, free| (TreeKind::Deep, free),
    ),
    &shape(
        "binomial",
        "shallow trees that are worth as much as a path",
        |size| size,
        |_, free| (TreeKind::Binomial, free),
    ),
    &shape(
        "groves",
        "many small trees",
        |size| (size / 4).min(16),
        |rng, free| (TreeKind::Random, rng.between(1, (2 + free / 4).min(64))),
    ),
    &ISOLATED,
    &ASSORTED,
];
