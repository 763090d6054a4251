//! Why a board has its value: the parity of the white cells of each worth, and a winning move.

mod picture;

use self::picture::Grid;
use super::moves::winning_move;
use super::{Board, ShartiGame};
use crate::game::{Explain, Explanation, Move};
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;

/// The largest sides at which each cell is shown, in a terminal and in SVG.
const MOST_SKETCHED: u32 = 18;
const MOST_DRAWN: u32 = 32;
/// The most rectangles that are drawn to scale on a larger board.
const MOST_SCALED: usize = 2000;

impl Explain for ShartiGame {
    fn explain(&self, case: &[u32], value: Nimber) -> Result<Explanation, OutOfMemory> {
        let board = Board::from_case(case);
        let square = winning_move(board, value)
            .map(|Move([row, column, side])| [row - side + 1, column - side + 1, row, column]);
        let grid = (1..=MOST_DRAWN).contains(&board.side).then(|| Grid::new(board, square));
        let can_scale = board.side > 0 && board.rectangles.len() <= MOST_SCALED;
        let to_scale = || can_scale.then(|| picture::draw_to_scale(board, square));
        let most = 1 << board.longest_move.ilog2();
        Ok(Explanation {
            rule: format!(
                "A white cell is worth the largest power of two, up to {most}, that divides both \
                 its row and its column. The value is the xor of them all, so pairs cancel."
            ),
            parts: parts(most.min(board.side.max(1)), value, grid.as_ref()),
            moves: square.map(|[top, _, row, column]| {
                format!(
                    "A winning move: flip the square of side {} whose lower-right cell is in row \
                     {row}, column {column}.",
                    row - top + 1
                )
            }),
            sketch: grid.as_ref().filter(|_| board.side <= MOST_SKETCHED).map(Grid::sketch),
            drawing: grid.as_ref().map(Grid::draw).or_else(to_scale),
        })
    }
}

/// A row for each worth up to `most`, with the count of its cells if they are few enough to see.
fn parts(most: u32, value: Nimber, grid: Option<&Grid>) -> Vec<Vec<String>> {
    let row = |level: u32| {
        let (worth, share) = (1 << level, value.0 & 1 << level);
        let parity = if share == 0 { "even" } else { "odd" };
        let count = grid.map_or(parity.into(), |grid| format!("{}, {parity}", grid.count(worth)));
        [worth.to_string(), count, share.to_string()]
    };
    let headings = ["worth", "white cells", "adds"].map(String::from);
    let total = ["xor".into(), String::new(), value.to_string()];
    [headings]
        .into_iter()
        .chain((0..=most.ilog2()).map(row))
        .chain([total])
        .map(Vec::from)
        .collect()
}
