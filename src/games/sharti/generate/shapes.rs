//! The shapes of boards that `--shape` names.

use super::builder::BoardBuilder;
use super::rectangles::{
    DrawRectangles, borders, cells, crowded, diagonal, duplicates, nested, powers, random, sliding,
    sparse, strips, tiles,
};
use crate::game::{Constraints, Shape};
use crate::games::bits::fill_low_bits;
use crate::games::sharti::statement::{LARGEST_SIDE, Maxima};
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;
use crate::support::rng::Rng;

/// However many rectangles there are, a board need not have a larger side than this.
const AMPLE_SIDE: u32 = 1 << 28;
const MAX_CROWDED_SIDE: u32 = 100;

/// A shape is a way to draw rectangles, and the sizes of board that suit it.
#[derive(Debug)]
pub struct BoardShape {
    name: &'static str,
    about: &'static str,
    pub draw: DrawRectangles,
    /// The minimum and the maximum side of a board for this many rectangles.
    side_range: fn(u32) -> [u32; 2],
}

impl BoardShape {
    pub fn max_side(&self, size: u32) -> u32 {
        let [_, max_side] = (self.side_range)(size);
        max_side
    }
}

impl Shape for BoardShape {
    fn name(&self) -> &'static str {
        self.name
    }

    fn about(&self) -> &'static str {
        self.about
    }

    fn reach(&self, size: u32, limits: &Constraints) -> u32 {
        fill_low_bits(self.max_side(size).min(Maxima::of(limits).longest_move))
    }

    fn build(
        &self,
        size: u32,
        wanted: Option<Nimber>,
        limits: &Constraints,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory> {
        let max = Maxima::of(limits);
        // A board of one cell has only one value, and no room to set it in.
        let wanted = wanted.filter(|_| max.side > 1);
        let sides = (self.side_range)(size).map(|side| side.min(max.side));
        let builder = BoardBuilder::random(sides, max.longest_move, wanted, rng);
        builder.build(self.draw, size, wanted, rng, numbers)
    }
}

/// A shape whose board grows with the square of the count of rectangles, so that their coordinates
/// seldom coincide.
const fn shape(name: &'static str, about: &'static str, draw: DrawRectangles) -> BoardShape {
    let side_range =
        |size: u32| [(size.saturating_mul(size) / 8).clamp(1, AMPLE_SIDE), LARGEST_SIDE];
    BoardShape { name, about, draw, side_range }
}

pub const RANDOM: BoardShape = shape("random", "corners anywhere on the board", random);
pub const SPARSE: BoardShape = shape("sparse", "small rectangles that seldom overlap", sparse);
pub const STRIPS: BoardShape = shape("strips", "long thin strips that cross", strips);
pub const POWERS: BoardShape = shape("powers", "edges on and beside powers of two", powers);

pub const ALL: &[&BoardShape] = &[
    &RANDOM,
    &SPARSE,
    &STRIPS,
    &shape("nested", "each rectangle inside the one before", nested),
    &shape("sliding", "one window, moved a little at a time", sliding),
    &shape("diagonal", "overlapping squares along a diagonal", diagonal),
    &shape("cells", "single cells of every worth", cells),
    &shape("duplicates", "a few rectangles, many times each", duplicates),
    &BoardShape {
        side_range: |size| [1, (4 + size.isqrt()).min(MAX_CROWDED_SIDE)],
        ..shape("crowded", "a small board, covered many times over", crowded)
    },
    &POWERS,
    &shape("tiles", "cells of a grid, which touch without overlapping", tiles),
    &shape("borders", "rectangles that lean on the board's edges", borders),
];
