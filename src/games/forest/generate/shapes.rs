//! The named shapes of forests.

use super::nursery::{NextTree, Nursery, largest_tree};
use super::tree::Species;
use crate::game::Shape;
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;
use crate::rng::Rng;

#[derive(Debug)]
pub struct ForestShape {
    name: &'static str,
    about: &'static str,
    /// The value that it reaches, given its largest tree's size.
    reach: fn(u32) -> u32,
    pub next_tree: NextTree,
    is_scattered: bool,
}

impl Shape for ForestShape {
    fn name(&self) -> &'static str {
        self.name
    }

    fn about(&self) -> &'static str {
        self.about
    }

    fn reach(&self, size: u32) -> u32 {
        (self.reach)(largest_tree(size)).clamp(1, size)
    }

    fn build(
        &self,
        size: u32,
        wanted: Option<Nimber>,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory> {
        let mut nursery = Nursery::new(size, wanted, rng)?;
        if self.is_scattered {
            nursery.scatter();
        }
        nursery.finish(self.next_tree, numbers)
    }
}

const fn shape(
    name: &'static str,
    about: &'static str,
    reach: fn(u32) -> u32,
    next_tree: NextTree,
) -> ForestShape {
    ForestShape { name, about, reach, next_tree, is_scattered: false }
}

pub const RANDOM: ForestShape = shape(
    "random",
    "each vertex hangs from any earlier one",
    |size| (2 * size.isqrt()).min(size / 3),
    |_, room| (Species::Random, room),
);

pub const PATH: ForestShape =
    shape("path", "paths, rooted at one end", |size| size, |_, room| (Species::Path, room));

const ISOLATED: ForestShape = ForestShape {
    is_scattered: true,
    ..shape("isolated", "vertices with few edges or none", |_| 1, RANDOM.next_tree)
};

pub const ASSORTED: ForestShape = shape(
    "assorted",
    "trees of different shapes and sizes",
    |size| size / 2,
    |rng, room| (rng.pick(&Species::ALL), rng.between(room.div_ceil(4), room)),
);

pub const ALL: &[&ForestShape] = &[
    &RANDOM,
    &shape(
        "uniform",
        "any labelled tree, from a Pruefer sequence",
        |size| size.isqrt().max(size / 8),
        |_, room| (Species::Uniform, room),
    ),
    &PATH,
    &shape("star", "stars, rooted at the hub or a leaf", |_| 3, |_, room| (Species::Star, room)),
    &shape("binary", "complete binary trees", u32::ilog2, |_, room| (Species::Binary, room)),
    &shape(
        "caterpillar",
        "a spine with leaves along it",
        |size| size / 2,
        |_, room| (Species::Caterpillar, room),
    ),
    &shape(
        "broom",
        "a path that ends in a star",
        |size| size / 2,
        |_, room| (Species::Broom, room),
    ),
    &shape(
        "spider",
        "long legs from one root",
        |size| size.isqrt(),
        |_, room| (Species::Spider, room),
    ),
    &shape(
        "deep",
        "each vertex hangs from one of the last eight",
        |size| size / 2,
        |_, room| (Species::Deep, room),
    ),
    &shape(
        "binomial",
        "shallow trees that are worth as much as a path",
        |size| size,
        |_, room| (Species::Binomial, room),
    ),
    &shape(
        "groves",
        "many small trees",
        |size| (size / 4).min(16),
        |rng, room| (Species::Random, rng.between(1, (2 + room / 4).min(64))),
    ),
    &ISOLATED,
    &ASSORTED,
];
