//! A board's side and longest move, and the filling of it.

use super::lane::Lane;
use super::shapes::Draw;
use super::top_bit;
use crate::games::sharti::ShartiGame;
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;
use crate::rng::Rng;
use crate::scratch::with_solver;

/// A case's `n` and `k`.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub side: u32,
    pub longest_move: u32,
}

impl Layout {
    /// A layout on which `wanted` can be had, with a side from `least` to `most` if that allows it.
    pub fn choose([least, most]: [u32; 2], wanted: Option<Nimber>, rng: &mut Rng) -> Self {
        let needed = top_bit(wanted.map_or(1, |value| value.0));
        let least = least.max(needed).max(if wanted.is_some() { 2 } else { 1 });
        let most = most.max(least);
        let side = match rng.below(4) {
            0 => rng.magnitude(least, most),
            1 => near(top_bit(rng.magnitude(least, most)), rng).clamp(least, most),
            _ => most,
        };
        let longest_move = match rng.below(8) {
            0 => needed,
            1 => near(needed, rng),
            2 | 3 => side,
            4 => rng.magnitude(needed, side),
            _ => near(top_bit(rng.magnitude(needed, side)), rng),
        };
        Self { side, longest_move: longest_move.clamp(needed, side) }
    }

    /// Appends a case of `size` rectangles. If a value is wanted, the side must be at least 2 and
    /// the longest move at least the value's top bit.
    pub fn fill(
        self,
        draw: Draw,
        size: u32,
        wanted: Option<Nimber>,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory> {
        let (start, drawn) = (numbers.len(), size - u32::from(wanted.is_some()));
        numbers.try_reserve(3 + 4 * size as usize)?;
        numbers.extend([self.side, drawn, self.longest_move]);
        numbers.resize(start + 3 + 4 * drawn as usize, 0);
        let rectangles = numbers[start + 3..].as_chunks_mut().0;
        if drawn > 0 {
            draw(rng, self.side, rectangles);
        }
        rng.shuffle(rectangles);
        let Some(wanted) = wanted else { return Ok(()) };

        let lane = Lane::choose(top_bit(self.longest_move), self.side, rectangles, rng);
        rectangles.iter_mut().for_each(|rectangle| *rectangle = lane.avoid(*rectangle));
        let value = with_solver(&ShartiGame, |solver| solver.fast(&numbers[start..]));
        // The board is legal, so only memory can have been lacking.
        let owed = value.map_err(|_| OutOfMemory)? ^ wanted;
        let last = match numbers[start + 3..].first_chunk() {
            _ if owed.is_win() => lane.strip(owed, rng.word() as u32),
            Some(&duplicate) => duplicate,
            None => self.worthless_strip(rng),
        };
        numbers.extend(last);
        numbers[start + 1] = size;
        let rectangles = numbers[start + 3..].as_chunks_mut::<4>().0;
        rectangles.swap(drawn as usize, rng.below(size) as usize);
        Ok(())
    }

    /// An even number of cells in an odd row, where each is worth 1.
    fn worthless_strip(self, rng: &mut Rng) -> [u32; 4] {
        let row = 2 * rng.below(self.side.div_ceil(2)) + 1;
        let length = 2 * rng.between(1, self.side / 2);
        let last = rng.between(length, self.side);
        [row, last - length + 1, row, last]
    }
}

/// A number or one of its two neighbours.
pub fn near(number: u32, rng: &mut Rng) -> u32 {
    number + rng.below(3) - 1
}
