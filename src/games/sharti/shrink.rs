//! The ways to make a board simpler, which the shrinker tries on a failing case.

use super::{Board, ShartiGame};
use crate::game::{Cut, Neighbours, Shrink, shrinking_ranges, shrinking_steps};

impl Shrink for ShartiGame {
    fn cuts(&self) -> &'static [Cut] {
        &[
            drop_rectangles,
            scale_down,
            close_gaps,
            lower_header,
            lower_equal_numbers,
            lower_corners,
            sort_rectangles,
        ]
    }
}

// Where `n` and `k` are in a case, and where its rectangles start.
const SIDE: usize = Board::SIDE_INDEX;
const LONGEST_MOVE: usize = Board::LONGEST_MOVE_INDEX;
const CORNERS: usize = Board::HEADER_LEN;

fn drop_rectangles(case: &[u32]) -> Neighbours<'_> {
    let board = Board::from_case(case);
    Box::new(shrinking_ranges(board.rectangles.len()).map(move |dropped| {
        let kept = [&board.rectangles[..dropped.start], &board.rectangles[dropped.end..]].concat();
        Board { rectangles: &kept, ..board }.to_case()
    }))
}

/// Maps `n` and every coordinate. `k` stays, as far as the new `n` allows.
fn map_coordinates(case: &[u32], map: impl Fn(u32) -> u32) -> Vec<u32> {
    let board = Board::from_case(case);
    let rectangles: Vec<_> = board.rectangles.iter().map(|corners| corners.map(&map)).collect();
    let side = map(board.side);
    Board { side, longest_move: board.longest_move.min(side), rectangles: &rectangles }.to_case()
}

/// Divides `n` and the coordinates by a power of two, and perhaps `k` too, which lowers the worth
/// of every cell alike.
///
/// A bug may need a coordinate that is just above a multiple of some power of two, or just below.
/// Rounding up preserves the first, and rounding down the second, so both are tried.
fn scale_down(case: &[u32]) -> Neighbours<'_> {
    let divisions: [fn(u32, u32) -> u32; 2] = [u32::div_ceil, |number, by| (number / by).max(1)];
    let shifts = shrinking_steps(case[SIDE].max(1).ilog2());
    Box::new(shifts.flat_map(move |shift| {
        divisions.into_iter().flat_map(move |divide| {
            let same_k = map_coordinates(case, |number| divide(number, 1 << shift));
            let mut scaled_k = same_k.clone();
            scaled_k[LONGEST_MOVE] = divide(case[LONGEST_MOVE], 1 << shift);
            [scaled_k, same_k]
        })
    }))
}

/// `n` and the coordinates, in order and once each.
fn distinct_coordinates(case: &[u32]) -> Vec<u32> {
    let mut numbers = [&case[CORNERS..], &[case[SIDE]]].concat();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// Removes rows and columns in which no rectangle starts or ends: first all of them, and then a
/// part of one gap at a time.
fn close_gaps(case: &[u32]) -> Neighbours<'_> {
    let numbers = distinct_coordinates(case);
    let ranked =
        map_coordinates(case, |number| numbers.partition_point(|&other| other <= number) as u32);
    let one_gap = (0..numbers.len()).rev().flat_map(move |index| {
        let before = numbers[..index].last().copied().unwrap_or(0);
        let from = numbers[index];
        let close = move |by| {
            map_coordinates(case, |number| if number >= from { number - by } else { number })
        };
        shrinking_steps((from - before).saturating_sub(1)).map(close)
    });
    Box::new([ranked].into_iter().chain(one_gap))
}

/// Lowers the numbers at `indices` together: first by `max_amount`, and then by smaller amounts.
fn lower<const N: usize>(case: &[u32], indices: [usize; N], max_amount: u32) -> Neighbours<'_> {
    Box::new(shrinking_steps(max_amount).map(move |by| {
        let mut lowered = case.to_vec();
        for index in indices {
            lowered[index] -= by;
        }
        lowered[LONGEST_MOVE] = lowered[LONGEST_MOVE].min(lowered[SIDE]);
        lowered
    }))
}

fn lower_header(case: &[u32]) -> Neighbours<'_> {
    let max_coordinate = case[CORNERS..].iter().copied().max().unwrap_or(0);
    let sides = lower(case, [SIDE], case[SIDE] - max_coordinate);
    Box::new(sides.chain(lower(case, [LONGEST_MOVE], case[LONGEST_MOVE] - 1)))
}

/// Lowers all occurrences of a number together, since the bug may need sides that coincide.
fn lower_equal_numbers(case: &[u32]) -> Neighbours<'_> {
    Box::new(distinct_coordinates(case).into_iter().rev().flat_map(move |old| {
        let replace =
            move |by| map_coordinates(case, |number| if number == old { old - by } else { number });
        shrinking_steps(old.saturating_sub(1)).map(replace)
    }))
}

/// For the rows and for the columns of each rectangle, lowers the last, or both, or the first.
fn lower_corners(case: &[u32]) -> Neighbours<'_> {
    let axes = (CORNERS..case.len()).step_by(4).flat_map(|a| [[a, a + 2], [a + 1, a + 3]]);
    Box::new(axes.flat_map(move |[first, last]| {
        let length = case[last] - case[first];
        let margin = case[first] - 1;
        let shortened = lower(case, [last], length);
        let moved = lower(case, [first, last], margin);
        let extended = lower(case, [first], margin);
        shortened.chain(moved).chain(extended)
    }))
}

fn sort_rectangles(case: &[u32]) -> Neighbours<'_> {
    let board = Board::from_case(case);
    let mut rectangles = board.rectangles.to_vec();
    rectangles.sort_unstable();
    Box::new([Board { rectangles: &rectangles, ..board }.to_case()].into_iter())
}
