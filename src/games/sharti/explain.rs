//! Why a board has its value: the parity of the white cells of each worth, and a winning move.

mod picture;

use self::picture::Grid;
use super::moves::winning_move;
use super::{Board, ShartiGame};
use crate::game::{Explain, Explanation, Move};
use crate::games::bits::top_bit;
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;

/// The maximum side of a board that is shown in a terminal.
const MAX_TEXT_SIDE: u32 = 18;
/// The maximum side of a board whose SVG shows each cell. Larger ones are drawn to scale.
const MAX_GRID_SIDE: u32 = 32;
/// The maximum number of rectangles in a drawing to scale.
const MAX_SCALED_RECTANGLES: usize = 2000;

impl Explain for ShartiGame {
    fn explain(&self, case: &[u32], value: Nimber) -> Result<Explanation, OutOfMemory> {
        let board = Board::from_case(case);
        // The winning move, as a rectangle.
        let square = winning_move(board, value)
            .map(|Move([row, column, side])| [row - side + 1, column - side + 1, row, column]);
        let grid = (1..=MAX_GRID_SIDE).contains(&board.side).then(|| Grid::new(board, square));
        let can_scale = board.side > 0 && board.rectangles.len() <= MAX_SCALED_RECTANGLES;
        let to_scale = || can_scale.then(|| picture::draw_to_scale(board, square));
        let max_worth = top_bit(board.longest_move);
        Ok(Explanation {
            rule: format!(
                "A white cell is worth the largest power of two, up to {max_worth}, that divides \
                 both its row and its column. The value is the xor of them all, so pairs cancel."
            ),
            parts: table(max_worth.min(board.side.max(1)), value, grid.as_ref()),
            moves: square.map(|[top, _, row, column]| {
                format!(
                    "A winning move: flip the square of side {} whose lower-right cell is in row \
                     {row}, column {column}.",
                    row - top + 1
                )
            }),
            sketch: grid.as_ref().filter(|_| board.side <= MAX_TEXT_SIDE).map(Grid::to_text),
            drawing: grid.as_ref().map(Grid::to_svg).or_else(to_scale),
        })
    }
}

/// A row for each worth up to `max_worth`, which tells whether an odd number of white cells have
/// it. If the board is small enough for a `grid`, the row has the number too.
fn table(max_worth: u32, value: Nimber, grid: Option<&Grid>) -> Vec<Vec<String>> {
    let mut table = vec![["worth", "white cells", "adds"].map(String::from).into()];
    for level in 0..=max_worth.ilog2() {
        let worth = 1 << level;
        let adds = value.0 & worth;
        let parity = if adds == 0 { "even" } else { "odd" };
        let count = grid.map_or(parity.into(), |grid| format!("{}, {parity}", grid.count(worth)));
        table.push(vec![worth.to_string(), count, adds.to_string()]);
    }
    table.push(vec!["xor".into(), String::new(), value.to_string()]);
    table
}
