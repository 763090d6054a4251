//! The ways to draw a board's rectangles: one function for each [shape](super::shapes).

use crate::games::bits::top_bit;
use crate::support::rng::Rng;

/// Fills a slice, which is not empty, with random rectangles on a board of the given side.
pub type DrawRectangles = fn(&mut Rng, u32, &mut [[u32; 4]]);

/// A first and a last row, or column.
type Span = [u32; 2];

/// A random one of `number - 1`, `number` and `number + 1`.
pub fn near(number: u32, rng: &mut Rng) -> u32 {
    number + rng.below(3) - 1
}

/// The rectangle with these rows and these columns.
fn rectangle([a, c]: Span, [b, d]: Span) -> [u32; 4] {
    [a, b, c, d]
}

fn span_between(one: u32, other: u32) -> Span {
    [one.min(other), one.max(other)]
}

fn any_span(rng: &mut Rng, side: u32) -> Span {
    span_between(rng.between(1, side), rng.between(1, side))
}

/// A span of at most `extra + 1` cells.
fn short_span(rng: &mut Rng, side: u32, extra: u32) -> Span {
    let first = rng.between(1, side);
    [first, side.min(first + rng.between(0, extra))]
}

/// `length * step / steps`, without overflow.
fn fraction_of(length: u32, step: usize, steps: usize) -> u32 {
    (u64::from(length) * step as u64 / steps as u64) as u32
}

/// Gives each rectangle one call of `span` for its rows, and another for its columns.
fn fill_from_spans(rectangles: &mut [[u32; 4]], mut span: impl FnMut() -> Span) {
    rectangles.fill_with(|| rectangle(span(), span()));
}

/// Corners anywhere on the board.
pub fn random(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    fill_from_spans(rectangles, || any_span(rng, side));
}

/// Rectangles so small that each overlaps few others.
pub fn sparse(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let extra = side / (1 + rectangles.len().isqrt() as u32);
    fill_from_spans(rectangles, || short_span(rng, side, extra));
}

/// Long thin rectangles, horizontal and vertical in turn.
pub fn strips(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let extra = side / (8 + rectangles.len() as u32);
    for (index, strip) in rectangles.iter_mut().enumerate() {
        let spans = [short_span(rng, side, extra), any_span(rng, side)];
        *strip = rectangle(spans[index % 2], spans[1 - index % 2]);
    }
}

/// Each rectangle inside the one before.
pub fn nested(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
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

/// One rectangle, moved across the board in equal steps.
pub fn sliding(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let steps = rectangles.len();
    let axes = [(); 2].map(|()| (rng.between(side / 8, side / 2), rng.one_in(2)));
    for (step, window) in rectangles.iter_mut().enumerate() {
        let [rows, columns] = axes.map(|(extra, is_backwards)| {
            let step = if is_backwards { steps - step } else { step };
            let first = 1 + fraction_of(side - extra - 1, step, steps);
            [first, first + extra]
        });
        *window = rectangle(rows, columns);
    }
}

/// Overlapping squares along one of the two diagonals.
pub fn diagonal(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let (steps, is_rising) = (rectangles.len(), rng.one_in(2));
    for (step, square) in rectangles.iter_mut().enumerate() {
        let first = 1 + fraction_of(side - 1, step, steps);
        let last = side.min(first + rng.between(0, 3 * side / steps as u32));
        let columns = if is_rising { [side + 1 - last, side + 1 - first] } else { [first, last] };
        *square = rectangle([first, last], columns);
    }
}

/// Single cells, with every worth about as likely.
pub fn cells(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    rectangles.fill_with(|| {
        let level = rng.between(0, side.ilog2());
        let [row, column] = [(); 2].map(|()| rng.between(1, side >> level) << level);
        [row, column, row, column]
    });
}

/// A few rectangles, each repeated many times.
pub fn duplicates(rng: &mut Rng, side: u32, mut rectangles: &mut [[u32; 4]]) {
    // Each count of copies is a power of two, at which a program's too narrow counter wraps to 0.
    let copies = |left: usize| top_bit((left - left / 4) as u32) as usize;
    while let Some(copies_of_one) = rectangles.split_off_mut(..copies(rectangles.len())) {
        copies_of_one
            .fill(rectangle(short_span(rng, side, side / 3), short_span(rng, side, side / 3)));
    }
}

/// Rectangles up to one random size, for a board so small that they overlap heavily.
pub fn crowded(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let extra = rng.magnitude(1, side);
    fill_from_spans(rectangles, || short_span(rng, side, extra));
}

/// Rectangles whose sides are on or next to powers of two.
pub fn powers(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    fill_from_spans(rectangles, || {
        // The two ends are mostly at nearby powers, or one huge rectangle would hide the rest.
        let low = rng.between(0, side.ilog2());
        let high = (low + rng.word().trailing_zeros()).min(side.ilog2());
        let [one, other] = [low, high].map(|level| near(1 << level, rng).clamp(1, side));
        span_between(one, other)
    });
}

/// Cells of an uneven grid, which may touch or coincide but never partly overlap.
pub fn tiles(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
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

/// Thin rectangles that reach in from an edge of the board, or cross all of it.
pub fn borders(rng: &mut Rng, side: u32, rectangles: &mut [[u32; 4]]) {
    let extra = side / (1 + rectangles.len() as u32);
    rectangles.fill_with(|| {
        let depth = rng.below(side.div_ceil(2));
        let long_spans = [[1, 1 + depth], [side - depth, side], [1, side]];
        let spans = [rng.pick(&long_spans), short_span(rng, side, extra)];
        let first = rng.below(2) as usize;
        rectangle(spans[first], spans[1 - first])
    });
}
