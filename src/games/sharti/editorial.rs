//! The editorial method: a sweep that counts white rows and columns by their lowbit.
//!
//! It is the second opinion, so it sorts and compresses the coordinates by itself.

use fearless_simd::dispatch;

use super::Board;
use super::count_tree::{ByLowbit, CountTree, count_by_lowbit};
use crate::game::Refusal;
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;
use crate::simd::SimdLevel;

/// The tree takes up to 560 bytes a rectangle.
const MOST_RECTANGLES: u32 = 5_000_000;

/// The method's reusable memory.
#[derive(Debug, Default)]
pub struct Editorial {
    tree: CountTree,
    borders: Vec<u32>,
    events: Vec<Event>,
}

/// The top or bottom of a rectangle.
#[derive(Clone, Copy, Debug)]
struct Event {
    /// The last row before it takes effect.
    row: u32,
    /// The rectangle's left and right borders, as indices.
    borders: [u32; 2],
    step: i32,
}

impl Editorial {
    pub fn grundy(&mut self, board: Board<'_>) -> Result<Nimber, Refusal> {
        if board.violation().is_some() {
            return Err(Refusal::Illegal);
        }
        if board.rectangles.len() > MOST_RECTANGLES as usize {
            return Err(Refusal::PastLimit(MOST_RECTANGLES));
        }
        self.list_events(board)?;
        self.tree.reset(&self.borders)?;
        let top_level = board.longest_move.ilog2();
        // The counts are plain arrays, which the compiler vectorises for each level.
        Ok(dispatch!(SimdLevel::in_use().level, _ => self.sweep(top_level)))
    }

    fn list_events(&mut self, board: Board<'_>) -> Result<(), OutOfMemory> {
        self.borders.clear();
        self.borders.try_reserve(2 * board.rectangles.len())?;
        self.borders.extend(board.rectangles.iter().flat_map(|&[_, b, _, d]| [b - 1, d]));
        self.borders.sort_unstable();
        self.borders.dedup();

        self.events.clear();
        self.events.try_reserve(2 * board.rectangles.len())?;
        for &[a, b, c, d] in board.rectangles {
            let borders = [b - 1, d].map(|at| self.borders.partition_point(|&x| x < at) as u32);
            self.events.push(Event { row: a - 1, borders, step: 1 });
            self.events.push(Event { row: c, borders, step: -1 });
        }
        self.events.sort_unstable_by_key(|event| event.row);
        Ok(())
    }

    #[inline(always)]
    fn sweep(&mut self, top_level: u32) -> Nimber {
        let (mut value, mut swept) = (0, 0);
        for &Event { row, borders: [left, right], step } in &self.events {
            if row > swept {
                value ^= band_value(&count_by_lowbit(swept, row), self.tree.covered(), top_level);
                swept = row;
            }
            self.tree.cover(left as usize..right as usize, step);
        }
        Nimber(value)
    }
}

/// The xor of min(lowbit of row, lowbit of column, 2^`top_level`) over a band's white cells.
#[inline(always)]
fn band_value(rows: &ByLowbit, columns: &ByLowbit, top_level: u32) -> u32 {
    let (mut value, mut higher_rows, mut higher_columns) = (0, 0_u32, 0_u32);
    for level in (0..32).rev() {
        // The cells whose lesser lowbit is this one. Only their parity matters, so it may wrap.
        higher_rows += rows[level];
        let cells = (higher_rows.wrapping_mul(columns[level]))
            .wrapping_add(rows[level].wrapping_mul(higher_columns));
        higher_columns += columns[level];
        value ^= (cells % 2) << top_level.min(level as u32);
    }
    value
}
