//! Sharti as its statement tells it: a bit for each white cell.

use super::{Board, ShartiGame};
use crate::game::{Move, RawGame, RawMove, RawRules};

const MOST_CELLS: u64 = 16;

impl RawRules for ShartiGame {
    fn raw_game(&self, case: &[u32]) -> Option<RawGame> {
        let board = Board::from_case(case);
        // Moves reach only up and to the left, so nothing past the white cells ever matters.
        let furthest = |at: usize| board.rectangles.iter().map(|corners| corners[at]).max();
        let (rows, columns) = (furthest(2).unwrap_or(0), furthest(3).unwrap_or(0));
        if u64::from(rows) * u64::from(columns) > MOST_CELLS {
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
