//! Boards of a chosen shape and value.

mod lane;
mod layout;
mod shapes;
mod suite;

use std::ops::RangeInclusive;

use self::lane::Lane;
use super::statement::LARGEST_SIDE;
use super::{Board, ShartiGame};
use crate::game::{Generate, Method, Shape, SuiteTest};
use crate::nimber::Nimber;

/// The largest value on the statement's largest board.
const LARGEST_VALUE: u32 = largest_value(LARGEST_SIDE);

const fn largest_value(side: u32) -> u32 {
    u32::MAX >> side.leading_zeros()
}

/// The largest power of two that is not above `number`, or 1.
fn top_bit(number: u32) -> u32 {
    1 << number.max(1).ilog2()
}

impl Generate for ShartiGame {
    fn shapes(&self) -> Vec<&'static dyn Shape> {
        shapes::ALL.iter().map(|&shape| shape as &dyn Shape).collect()
    }

    fn values(&self, _size: u32) -> RangeInclusive<u32> {
        0..=LARGEST_VALUE
    }

    /// One bit of the value, and one bit of the parities that most programs work with.
    fn sharp_values(&self, level: u32) -> Vec<Nimber> {
        let mut values = vec![Nimber(1 << level), Nimber(1 << level | 1 << level >> 1)];
        values.dedup();
        values
    }

    /// Adds one strip of white cells, and raises `n` and `k` if it must.
    fn rebalance(&self, case: &[u32], wanted: Nimber) -> Option<Vec<u32>> {
        let board = Board::from_case(case);
        let longest_move = board.longest_move.max(top_bit(wanted.0));
        let mut board = Board { side: board.side.max(longest_move), longest_move, ..board };
        let owed = board.grundy(Method::Fast).ok()? ^ wanted;
        let mut rectangles = board.rectangles.to_vec();
        if owed.is_win() {
            let lane = Lane::find_black(top_bit(owed.0), &rectangles)?;
            let strip @ [_, _, row, column] = lane.strip(owed, 0);
            board.side = board.side.max(row).max(column);
            rectangles.push(strip);
        }
        Some(Board { rectangles: &rectangles, ..board }.to_case())
    }

    fn suite(&self) -> Vec<SuiteTest> {
        suite::tests()
    }
}
