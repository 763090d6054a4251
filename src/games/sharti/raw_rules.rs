//! Sharti exactly as its statement tells it, for a brute-force search.
//!
//! A position is a bit set of the white cells, row by row.

use super::case::last_row_and_column;
use super::{Board, ShartiGame};
use crate::game::{Move, RawGame, RawMove, RawRules};

/// The search visits up to `2^cells` positions, so it takes only small boards.
const MAX_CELLS: u64 = 16;

impl RawRules for ShartiGame {
    fn raw_game(&self, case: &[u32]) -> Option<RawGame> {
        let board = Board::from_case(case);
        // Moves reach only up and to the left, so nothing past the white cells ever matters.
        let [rows, columns] = last_row_and_column(board.rectangles);
        if u64::from(rows) * u64::from(columns) > MAX_CELLS {
            return None;
        }
        let cells = |[a, b, c, d]: [u32; 4]| {
            let bits = (a - 1..c).flat_map(|row| (b - 1..d).map(move |at| row * columns + at));
            bits.fold(0_u64, |set, bit| set | 1 << bit)
        };
        let mut moves = Vec::new();
        for row in 1..=rows {
            for column in 1..=columns {
                moves.extend((1..=board.longest_move.min(row).min(column)).map(|side| RawMove {
                    name: Move([row, column, side]),
                    needs: cells([row, column, row, column]),
                    clears: 0,
                    flips: cells([row + 1 - side, column + 1 - side, row, column]),
                }));
            }
        }
        let start = board.rectangles.iter().fold(0, |white, &corners| white | cells(corners));
        Some(RawGame { start, moves })
    }
}
