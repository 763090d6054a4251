//! The named shapes of boards.

use super::layout::{Layout, near};
use super::{largest_value, top_bit};
use crate::game::Shape;
use crate::games::sharti::statement::LARGEST_SIDE;
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;
use crate::rng::Rng;

/// Overwrites one or more rectangles with new ones on a board of this side.
pub type Draw = fn(&mut Rng, u32, &mut [[u32; 4]]);

#[derive(Debug)]
pub struct BoardShape {
    name: &'static str,
    about: &'static str,
    pub draw: Draw,
    /// The least and the largest side of a board for this many rectangles.
    pub sides: fn(u32) -> [u32; 2],
}

impl Shape for BoardShape {
    fn name(&self) -> &'static str {
        self.name
    }

    fn about(&self) -> &'static str {
        self.about
    }

    fn reach(&self, size: u32) -> u32 {
        largest_value((self.sides)(size)[1])
    }

    fn build(
        &self,
        size: u32,
        wanted: Option<Nimber>,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory> {
        Layout::choose((self.sides)(size), wanted, rng).fill(self.draw, size, wanted, rng, numbers)
    }
}

/// A shape whose board is large enough for its rectangles to differ.
const fn shape(name: &'static str, about: &'static str, draw: Draw) -> BoardShape {
    let sides = |size: u32| [(size.saturating_mul(size) / 8).clamp(1, 1 << 28), LARGEST_SIDE];
    BoardShape { name, about, draw, sides }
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
        sides: |size| [1, (4 + size.isqrt()).min(100)],
        ..shape("crowded", "a small board, covered many times over", crowded)
    },
    &POWERS,
    &shape("tiles", "cells of a grid, which touch without overlapping", tiles),
    &shape("borders", "rectangles that lean on the board's edges", borders),
];

/// A first and a last row, or column.
type Span = [u32; 2];

fn rectangle([a, c]: Span, [b, d]: Span) -> [u32; 4] {
    [a, b, c, d]
}

fn sorted(one: u32, other: u32) -> Span {
    [one.min(other), one.max(other)]
}

fn any_span(rng: &mut Rng, side: u32) -> Span {
    sorted(rng.between(1, side), rng.between(1, side))
}

/// A span of at most `extra + 1` cells.
fn short_span(rng: &mut Rng, side: u32, extra: u32) -> Span {
    let first = rng.between(1, side);
    [first, side.min(first + rng.between(0, extra))]
}

/// How far along `0..=length` step number `step` of `steps` is.
fn along(length: u32, step: usize, steps: usize) -> u32 {
    (u64::from(length) * step as u64 / steps as u64) as u32
}

/// Draws rows and columns alike, each by itself.
fn by_spans(rectangles: &mut [[u32; 4]], mut span: impl FnMut() -> Span) {
    rectangles.fill_with(|| rectangle(span(), span()));
}

fn random(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    by_spans(rectangles, || any_span(rng, side));
}

fn sparse(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let extra = side / (1 + rectangles.len().isqrt() as u32);
    by_spans(rectangles, || short_span(rng, side, extra));
}

fn strips(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let extra = side / (8 + rectangles.len() as u32);
    for (index, strip) in rectangles.iter_mut().enumerate() {
        let spans = [short_span(rng, side, extra), any_span(rng, side)];
        *strip = rectangle(spans[index % 2], spans[1 - index % 2]);
    }
}

fn nested(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let margin = side / 4;
    let mut spans = [(); 2].map(|()| [1 + rng.below(margin), side - rng.below(margin)]);
    let step = side / 2 / rectangles.len() as u32 + 1;
    rectangles.fill_with(|| {
        let outer = rectangle(spans[0], spans[1]);
        for [first, last] in &mut spans {
            *first += rng.between(0, step.min(*last - *first));
            *last -= rng.between(0, step.min(*last - *first));
        }
        outer
    });
}

fn sliding(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let steps = rectangles.len();
    let axes = [(); 2].map(|()| (rng.between(side / 8, side / 2), rng.one_in(2)));
    for (step, window) in rectangles.iter_mut().enumerate() {
        let [rows, columns] = axes.map(|(extra, is_backwards)| {
            let step = if is_backwards { steps - step } else { step };
            let first = 1 + along(side - extra - 1, step, steps);
            [first, first + extra]
        });
        *window = rectangle(rows, columns);
    }
}

fn diagonal(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let (steps, is_rising) = (rectangles.len(), rng.one_in(2));
    for (step, square) in rectangles.iter_mut().enumerate() {
        let first = 1 + along(side - 1, step, steps);
        let last = side.min(first + rng.between(0, 3 * side / steps as u32));
        let columns = if is_rising { [side + 1 - last, side + 1 - first] } else { [first, last] };
        *square = rectangle([first, last], columns);
    }
}

fn cells(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    rectangles.fill_with(|| {
        let level = rng.between(0, side.ilog2());
        let [row, column] = [(); 2].map(|()| rng.between(1, side >> level) << level);
        [row, column, row, column]
    });
}

fn duplicates(rng: &mut Rng, side: u32, mut rectangles: &mut [[u32; 4]]) {
    // A counter that is too narrow wraps to 0 at a power of two.
    let copies = |left: usize| top_bit((left - left / 4) as u32) as usize;
    while let Some(stack) = rectangles.split_off_mut(..copies(rectangles.len())) {
        stack.fill(rectangle(short_span(rng, side, side / 3), short_span(rng, side, side / 3)));
    }
}

fn crowded(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let extra = rng.magnitude(1, side);
    by_spans(rectangles, || short_span(rng, side, extra));
}

fn powers(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    by_spans(rectangles, || {
        // Mostly the next few powers, or the first large rectangle would hide all the others.
        let low = rng.between(0, side.ilog2());
        let high = (low + rng.word().trailing_zeros()).min(side.ilog2());
        let [one, other] = [low, high].map(|level| near(1 << level, rng).clamp(1, side));
        sorted(one, other)
    });
}

fn tiles(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let count = (2 * rectangles.len().isqrt() as u32).min(side);
    let width = side / count;
    let grid = [(); 2].map(|()| {
        let inner = (1..count).map(|line| line * width - rng.below(width));
        [0].into_iter().chain(inner).chain([side]).collect::<Vec<_>>()
    });
    rectangles.fill_with(|| {
        let [rows, columns] = grid.each_ref().map(|lines| {
            let at = rng.below(count) as usize;
            [lines[at] + 1, lines[at + 1]]
        });
        rectangle(rows, columns)
    });
}

fn borders(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let extra = side / (1 + rectangles.len() as u32);
    rectangles.fill_with(|| {
        let depth = rng.below(side.div_ceil(2));
        let leaning = [[1, 1 + depth], [side - depth, side], [1, side]];
        let spans = [rng.pick(&leaning), short_span(rng, side, extra)];
        let first = rng.below(2) as usize;
        rectangle(spans[first], spans[1 - first])
    });
}
