//! A piece of one row or column that is kept black, so that one rectangle in it can set the value.
//!
//! In a row that is a multiple of `2^j`, the cells in the columns `x + 1..=y` have the
//! [parities] `x ^ y`, up to bit `j`. Choosing `x` and `y` gives
//! any such parities, so `2^j` black cells of that row are enough to change all those bits of the
//! value.

use crate::games::sharti::case::last_row_and_column;
use crate::games::sharti::parities;
use crate::games::sharti::statement::LARGEST_SIDE;
use crate::support::nimber::Nimber;
use crate::support::rng::Rng;

/// How many random lines are compared.
const ATTEMPTS: usize = 6;
/// How many of the rectangles each of them is checked against.
const SAMPLE_SIZE: usize = 64;

/// The cells `offset + 1..=offset + length` of one row or column.
#[derive(Clone, Copy, Debug)]
pub struct ReservedLine {
    /// A power of two, of which `index` and `offset` are multiples.
    length: u32,
    /// The number of the row or column.
    index: u32,
    offset: u32,
    is_column: bool,
}

impl ReservedLine {
    /// Tries a few random lines on a board, and returns the one that seems to cross the fewest
    /// rectangles. Those will have to be [trimmed](Self::trim), which spoils the board's shape.
    pub fn choose(length: u32, side: u32, rectangles: &[[u32; 4]], rng: &mut Rng) -> Self {
        let multiples = side / length;
        let mut best = Self { length, index: length, offset: 0, is_column: false };
        let mut min_crossings = usize::MAX;
        for _ in 0..ATTEMPTS {
            let index = length * rng.magnitude(1, multiples);
            let offset = length * (rng.magnitude(1, multiples) - 1);
            let line = Self { length, index, offset, is_column: rng.one_in(2) };
            let sample = rectangles.iter().take(SAMPLE_SIZE);
            let crossings = sample.filter(|&&rectangle| line.crosses(rectangle)).count();
            if crossings < min_crossings {
                best = line;
                min_crossings = crossings;
            }
            if crossings == 0 {
                break;
            }
        }
        best
    }

    /// Looks for a line that is black already, and lies within the statement's largest board. It
    /// tries a few near the corner, and those just past the last row and column of the rectangles.
    pub fn find_black(length: u32, rectangles: &[[u32; 4]]) -> Option<Self> {
        let [last_row, last_column] = last_row_and_column(rectangles);
        let first_past = |last: u32| (last / length).saturating_add(1);
        [1, 2, 3, 4, first_past(last_row), first_past(last_column)]
            .into_iter()
            .filter_map(|multiple| multiple.checked_mul(length))
            .filter(|&index| index <= LARGEST_SIDE)
            .flat_map(|index| {
                [false, true].map(|is_column| Self { length, index, offset: 0, is_column })
            })
            .find(|line| !rectangles.iter().any(|&rectangle| line.crosses(rectangle)))
    }

    /// Cuts a rectangle down to its largest part that leaves this line black. One that lies wholly
    /// within the line moves to a neighbouring row or column, so the board must have one.
    pub fn trim(self, rectangle: [u32; 4]) -> [u32; 4] {
        if !self.crosses(rectangle) {
            return rectangle;
        }
        let [a, b, c, d] = self.transpose_if_column(rectangle);
        let row = self.index;
        let above = [a, b, row - 1, d];
        let below = [row + 1, b, c, d];
        let left = [a, b, c, self.offset];
        let right = [a, self.offset + self.length + 1, c, d];
        // A part that does not exist ends before it starts.
        let span = |first: u32, last: u32| u64::from((last + 1).saturating_sub(first));
        let area = |&[a, b, c, d]: &[u32; 4]| span(a, c) * span(b, d);
        let largest = [above, below, left, right].into_iter().max_by_key(area);
        let next_row = if row > 1 { row - 1 } else { 2 };
        let trimmed = largest.filter(|part| area(part) > 0).unwrap_or([next_row, b, next_row, d]);
        self.transpose_if_column(trimmed)
    }

    /// A rectangle within this line that is worth `value`, which must be above 0 and below twice
    /// the length. Where there are several, the arbitrary number `choice` picks one.
    pub fn rectangle_worth(self, value: Nimber, choice: u32) -> [u32; 4] {
        let parities = parities::from_value(value);
        // The top parity can come only from the line's last cell, so the rectangle must end there.
        let x = if parities < self.length { choice % self.length } else { self.length };
        let y = x ^ parities;
        let (first, last) = (self.offset + x.min(y) + 1, self.offset + x.max(y));
        self.transpose_if_column([self.index, first, self.index, last])
    }

    fn crosses(self, rectangle: [u32; 4]) -> bool {
        let [a, b, c, d] = self.transpose_if_column(rectangle);
        (a <= self.index) & (self.index <= c) & (b <= self.offset + self.length) & (self.offset < d)
    }

    /// Swaps a rectangle's rows and columns if this is a column, so that only rows need code.
    fn transpose_if_column(self, [a, b, c, d]: [u32; 4]) -> [u32; 4] {
        if self.is_column { [b, a, d, c] } else { [a, b, c, d] }
    }
}
