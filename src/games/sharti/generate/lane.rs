//! A line of black cells, in which one strip can be worth any value.
//!
//! In a row that is a multiple of 2^j, the columns `x + 1..=y` have the parities `x ^ y` up to bit
//! j. So 2^j cells of such a row are enough, however many bits of the value are to change.

use crate::games::sharti::statement::LARGEST_SIDE;
use crate::nimber::Nimber;
use crate::rng::Rng;

/// The cells `offset + 1..=offset + length` of one row or column.
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    /// A power of two, of which `line` and `offset` are multiples.
    length: u32,
    line: u32,
    offset: u32,
    is_column: bool,
}

impl Lane {
    /// Of a few lanes on the board, the one that a sample of the rectangles crosses least.
    pub fn choose(length: u32, side: u32, rectangles: &[[u32; 4]], rng: &mut Rng) -> Self {
        let blocks = side / length;
        let mut best = (usize::MAX, Self { length, line: length, offset: 0, is_column: false });
        for _ in 0..6 {
            let [line, end] = [(); 2].map(|()| length * rng.magnitude(1, blocks));
            let lane = Self { length, line, offset: end - length, is_column: rng.one_in(2) };
            let crossings = rectangles.iter().take(64).filter(|&&it| lane.crosses(it)).count();
            if crossings < best.0 {
                best = (crossings, lane);
            }
            if crossings == 0 {
                break;
            }
        }
        best.1
    }

    /// A lane near the corner or just past the rectangles that none of them crosses, within the
    /// statement's largest board.
    pub fn find_black(length: u32, rectangles: &[[u32; 4]]) -> Option<Self> {
        let last = |at: usize| rectangles.iter().map(|it| it[at] / length).max().unwrap_or(0);
        let blocks = [1, 2, 3, 4, last(2).saturating_add(1), last(3).saturating_add(1)];
        let lines = blocks.into_iter().filter_map(|block| block.checked_mul(length));
        lines
            .filter(|&line| line <= LARGEST_SIDE)
            .flat_map(|line| {
                [false, true].map(|is_column| Self { length, line, offset: 0, is_column })
            })
            .find(|lane| !rectangles.iter().any(|&rectangle| lane.crosses(rectangle)))
    }

    /// Swaps rows and columns if the lane is a column, so that it can be taken for a row.
    fn turn(self, [a, b, c, d]: [u32; 4]) -> [u32; 4] {
        if self.is_column { [b, a, d, c] } else { [a, b, c, d] }
    }

    fn crosses(self, rectangle: [u32; 4]) -> bool {
        let [a, b, c, d] = self.turn(rectangle);
        (a <= self.line) & (self.line <= c) & (b <= self.offset + self.length) & (self.offset < d)
    }

    /// The largest part of a rectangle beside the lane. One that lies wholly within it moves to the
    /// next line, so the board must have two.
    pub fn avoid(self, rectangle: [u32; 4]) -> [u32; 4] {
        if !self.crosses(rectangle) {
            return rectangle;
        }
        let ([a, b, c, d], line) = (self.turn(rectangle), self.line);
        let next = if line > 1 { line - 1 } else { 2 };
        let parts = [
            [a, b, line - 1, d],
            [line + 1, b, c, d],
            [a, b, c, self.offset],
            [a, self.offset + self.length + 1, c, d],
        ];
        let span = |first: u32, last: u32| u64::from((last + 1).saturating_sub(first));
        let area = |&[a, b, c, d]: &[u32; 4]| span(a, c) * span(b, d);
        let largest = parts.into_iter().max_by_key(area).filter(|part| area(part) > 0);
        self.turn(largest.unwrap_or([next, b, next, d]))
    }

    /// A strip in the lane that is worth `value`, which is above 0 and below twice the length.
    /// Where there are several, `choice` picks one.
    pub fn strip(self, value: Nimber, choice: u32) -> [u32; 4] {
        let parities = [1, 2, 4, 8, 16].iter().fold(value.0, |bits, shift| bits ^ bits >> shift);
        let x = if parities < self.length { choice % self.length } else { self.length };
        let y = x ^ parities;
        self.turn([self.line, self.offset + x.min(y) + 1, self.line, self.offset + x.max(y)])
    }
}
