//! Builds a board of a chosen value.
//!
//! All the rectangles but one are drawn in the requested shape, and trimmed so that a
//! [`ReservedLine`] stays black. The board is then solved, and the last rectangle goes into that
//! line to turn its value into the wanted one.

use super::rectangles::{DrawRectangles, near};
use super::reserved::ReservedLine;
use crate::games::bits::top_bit;
use crate::games::sharti::{Board, ShartiGame};
use crate::games::with_solver;
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;
use crate::support::rng::Rng;

/// A board whose `n` and `k` are settled, and whose rectangles are not.
#[derive(Clone, Copy, Debug)]
pub struct BoardBuilder {
    pub side: u32,
    pub longest_move: u32,
}

impl BoardBuilder {
    /// Chooses an `n` and a `k` with which a board can be worth `wanted`. The side is in the given
    /// range, unless the value needs a larger one, and `k` is at most `max_move`.
    ///
    /// Both are often at an extreme or next to a power of two, as that is where programs go wrong.
    pub fn random(
        [min_side, max_side]: [u32; 2],
        max_move: u32,
        wanted: Option<Nimber>,
        rng: &mut Rng,
    ) -> Self {
        // Some cell must be worth the value's top bit, which takes a `k` and an `n` that large.
        let min_move = top_bit(wanted.map_or(1, |value| value.0));
        // Reserving a line takes a second one for the other rectangles.
        let min_lines = if wanted.is_some() { 2 } else { 1 };
        let min_side = min_side.max(min_move).max(min_lines);
        let max_side = max_side.max(min_side);
        let side = match rng.below(4) {
            0 => rng.magnitude(min_side, max_side),
            1 => near(top_bit(rng.magnitude(min_side, max_side)), rng).clamp(min_side, max_side),
            _ => max_side,
        };
        let max_move = max_move.min(side);
        let longest_move = match rng.below(8) {
            0 => min_move,
            1 => near(min_move, rng),
            2 | 3 => max_move,
            4 => rng.magnitude(min_move, max_move),
            _ => near(top_bit(rng.magnitude(min_move, max_move)), rng),
        };
        Self { side, longest_move: longest_move.clamp(min_move, max_move) }
    }

    /// Appends a case of `size` rectangles to `numbers`. If a value is wanted, the side must be at
    /// least 2, and the longest move at least the value's top bit.
    pub fn build(
        self,
        draw: DrawRectangles,
        size: u32,
        wanted: Option<Nimber>,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory> {
        let drawn = if wanted.is_some() { size - 1 } else { size };
        let start = numbers.len();
        let rectangles_start = start + Board::HEADER_LEN;
        numbers.try_reserve(Board::HEADER_LEN + 4 * size as usize)?;
        numbers.extend([self.side, drawn, self.longest_move]);
        numbers.resize(rectangles_start + 4 * drawn as usize, 0);
        let rectangles = numbers[rectangles_start..].as_chunks_mut().0;
        if drawn > 0 {
            draw(rng, self.side, rectangles);
        }
        rng.shuffle(rectangles);
        let Some(wanted) = wanted else { return Ok(()) };

        let line = ReservedLine::choose(top_bit(self.longest_move), self.side, rectangles, rng);
        for rectangle in rectangles {
            *rectangle = line.trim(*rectangle);
        }
        let value = with_solver(&ShartiGame, |solver| solver.fast(&numbers[start..]));
        // The board is legal, so solving it can fail only for lack of memory.
        let missing = value.map_err(|_| OutOfMemory)? ^ wanted;
        let last = if missing != Nimber::ZERO {
            line.rectangle_worth(missing, rng.word() as u32)
        } else if let Some(&first) = numbers[rectangles_start..].first_chunk() {
            // The value is right already, and a duplicate does not change it.
            first
        } else {
            self.rectangle_worth_zero(rng)
        };
        numbers.extend(last);
        numbers[start + Board::COUNT_INDEX] = size;
        let rectangles = numbers[rectangles_start..].as_chunks_mut::<4>().0;
        rectangles.swap(drawn as usize, rng.below(size) as usize);
        Ok(())
    }

    /// An even number of cells in an odd row. Each of them is worth 1, so they cancel.
    fn rectangle_worth_zero(self, rng: &mut Rng) -> [u32; 4] {
        let row = 2 * rng.below(self.side.div_ceil(2)) + 1;
        let length = 2 * rng.between(1, self.side / 2);
        let last = rng.between(length, self.side);
        [row, last - length + 1, row, last]
    }
}
