//! Boards of a chosen shape and value.

mod builder;
mod rectangles;
mod reserved;
mod shapes;
mod suite;

use std::ops::RangeInclusive;

use self::reserved::ReservedLine;
use super::statement::Maxima;
use super::{Board, ShartiGame, parities};
use crate::game::{Constraints, Generate, Method, Shape, SuiteTest};
use crate::games::bits::{fill_low_bits, top_bit};
use crate::support::nimber::Nimber;

impl Generate for ShartiGame {
    fn shapes(&self) -> Vec<&'static dyn Shape> {
        shapes::ALL.iter().map(|&shape| shape as &dyn Shape).collect()
    }

    fn values(&self, _size: u32, limits: &Constraints) -> RangeInclusive<u32> {
        let Maxima { side, longest_move, .. } = Maxima::of(limits);
        // A board of one cell is white, and so worth 1.
        u32::from(side == 1)..=fill_low_bits(longest_move)
    }

    /// A value with one bit, and one whose parities have one bit, as most programs work with those.
    fn sharp_values(&self, level: u32) -> Vec<Nimber> {
        let mut values = vec![Nimber(1 << level), parities::to_value(1 << level)];
        values.dedup();
        values
    }

    /// Adds one thin rectangle where the board is black, and raises `n` and `k` if it must.
    fn rebalance(&self, case: &[u32], wanted: Nimber) -> Option<Vec<u32>> {
        let board = Board::from_case(case);
        let longest_move = board.longest_move.max(top_bit(wanted.0));
        let mut board = Board { side: board.side.max(longest_move), longest_move, ..board };
        let missing = board.grundy(Method::Fast).ok()? ^ wanted;
        let mut rectangles = board.rectangles.to_vec();
        if missing != Nimber::ZERO {
            let line = ReservedLine::find_black(top_bit(missing.0), &rectangles)?;
            let added @ [_, _, row, column] = line.rectangle_worth(missing, 0);
            board.side = board.side.max(row).max(column);
            rectangles.push(added);
        }
        Some(Board { rectangles: &rectangles, ..board }.to_case())
    }

    fn suite(&self, limits: &Constraints) -> Vec<SuiteTest> {
        suite::tests(limits)
    }

    fn samples(&self, limits: &Constraints) -> Vec<SuiteTest> {
        suite::samples(limits)
    }
}
