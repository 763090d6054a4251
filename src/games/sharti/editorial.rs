//! The editorial method, in O(m log² n).
//!
//! It sweeps down the rows, while a [`CountTree`] counts the white columns by their lowbit. For
//! each band of equal rows, those counts and the rows' own tell how many cells have each worth.
//!
//! This method is the second opinion on the fast one, so it deliberately shares no code with it. It
//! sorts and compresses the coordinates in its own way.

use fearless_simd::dispatch;

use super::Board;
use super::count_tree::{CountTree, LowbitCounts, count_by_lowbit};
use crate::game::Refusal;
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;
use crate::support::simd::SimdLevel;

/// Larger boards are refused, because the tree takes up to 560 bytes for each rectangle.
const MAX_RECTANGLES: u32 = 5_000_000;

/// The editorial method, with the buffers that it reuses from case to case.
#[derive(Debug, Default)]
pub struct EditorialMethod {
    tree: CountTree,
    /// The distinct columns after which a rectangle starts or ends, in order.
    borders: Vec<u32>,
    events: Vec<Event>,
}

/// The top or bottom of a rectangle.
#[derive(Clone, Copy, Debug)]
struct Event {
    /// The last row before it takes effect.
    row: u32,
    /// The rectangle's left and right borders, as indices into the sorted borders.
    borders: [u32; 2],
    /// 1 at the top of the rectangle, and -1 at its bottom.
    delta: i32,
}

impl EditorialMethod {
    pub fn grundy(&mut self, board: Board<'_>) -> Result<Nimber, Refusal> {
        if board.violation().is_some() {
            return Err(Refusal::Illegal);
        }
        if board.rectangles.len() > MAX_RECTANGLES as usize {
            return Err(Refusal::PastLimit(MAX_RECTANGLES));
        }
        self.list_events(board)?;
        self.tree.reset(&self.borders)?;
        let top_level = board.longest_move.ilog2();
        // The counts are plain arrays, which the compiler vectorises for each SIMD level.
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
            self.events.push(Event { row: a - 1, borders, delta: 1 });
            self.events.push(Event { row: c, borders, delta: -1 });
        }
        self.events.sort_unstable_by_key(|event| event.row);
        Ok(())
    }

    #[inline(always)]
    fn sweep(&mut self, top_level: u32) -> Nimber {
        let mut value = 0;
        let mut last_row = 0;
        for &Event { row, borders: [left, right], delta } in &self.events {
            if row > last_row {
                let rows = count_by_lowbit(last_row, row);
                value ^= band_value(&rows, self.tree.covered(), top_level);
                last_row = row;
            }
            self.tree.cover(left as usize..right as usize, delta);
        }
        Nimber(value)
    }
}

/// The xor of min(lowbit of row, lowbit of column, 2^`top_level`) over a band's white cells.
#[inline(always)]
fn band_value(rows: &LowbitCounts, columns: &LowbitCounts, top_level: u32) -> u32 {
    let mut value = 0;
    let mut rows_at_least = 0_u32;
    let mut columns_above = 0_u32;
    for level in (0..rows.len()).rev() {
        // Count the cells whose smaller lowbit is this one. Either their column has it and their
        // row has at least it, or their row has it and their column a higher one. Only the parity
        // of the count matters, so it may wrap.
        rows_at_least += rows[level];
        let by_column = rows_at_least.wrapping_mul(columns[level]);
        let by_row = rows[level].wrapping_mul(columns_above);
        let cells = by_column.wrapping_add(by_row);
        columns_above += columns[level];
        value ^= (cells % 2) << top_level.min(level as u32);
    }
    value
}
