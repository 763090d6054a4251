//! The smaller neighbours of a board.

use super::{Board, ShartiGame};
use crate::game::{Cut, Neighbours, Shrink, ever_finer, ever_less};

impl Shrink for ShartiGame {
    fn cuts(&self) -> &'static [Cut] {
        &[
            drop_rectangles,
            scale_down,
            close_gaps,
            lower_header,
            lower_equal_numbers,
            lower_corners,
            tidy,
        ]
    }
}

/// Where `n` and `k` are in a case, and where its rectangles start.
const SIDE: usize = 0;
const LONGEST_MOVE: usize = 2;
const CORNERS: usize = 3;

fn drop_rectangles(case: &[u32]) -> Neighbours<'_> {
    let board = Board::from_case(case);
    Box::new(ever_finer(board.rectangles.len()).map(move |gone| {
        let kept = [&board.rectangles[..gone.start], &board.rectangles[gone.end..]].concat();
        Board { rectangles: &kept, ..board }.to_case()
    }))
}

/// Maps `n` and every coordinate. `k` stays, as far as the new `n` allows.
fn remap(case: &[u32], map: impl Fn(u32) -> u32) -> Vec<u32> {
    let board = Board::from_case(case);
    let rectangles: Vec<_> = board.rectangles.iter().map(|corners| corners.map(&map)).collect();
    let side = map(board.side);
    Board { side, longest_move: board.longest_move.min(side), rectangles: &rectangles }.to_case()
}

/// Divides everything by a power of two, which moves each level down. Rounding either way keeps a
/// different half of the numbers beside the multiples that they were beside.
fn scale_down(case: &[u32]) -> Neighbours<'_> {
    let divisions: [fn(u32, u32) -> u32; 2] = [u32::div_ceil, |number, by| (number / by).max(1)];
    let shifts = ever_less(case[SIDE].max(1).ilog2());
    Box::new(shifts.flat_map(move |shift| {
        divisions.into_iter().flat_map(move |divide| {
            let same_k = remap(case, |number| divide(number, 1 << shift));
            let mut scaled_k = same_k.clone();
            scaled_k[LONGEST_MOVE] = divide(case[LONGEST_MOVE], 1 << shift);
            [scaled_k, same_k]
        })
    }))
}

/// `n` and the coordinates, in order and once each.
fn distinct(case: &[u32]) -> Vec<u32> {
    let mut numbers = [&case[CORNERS..], &[case[SIDE]]].concat();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// Removes rows and columns in which no rectangle starts or ends: all, then a stretch at a time.
fn close_gaps(case: &[u32]) -> Neighbours<'_> {
    let numbers = distinct(case);
    let ranked = remap(case, |number| numbers.partition_point(|&other| other <= number) as u32);
    let stretches = (0..numbers.len()).rev().flat_map(move |index| {
        let (before, from) = (numbers[..index].last().copied().unwrap_or(0), numbers[index]);
        let close =
            move |by| remap(case, |number| if number >= from { number - by } else { number });
        ever_less((from - before).saturating_sub(1)).map(close)
    });
    Box::new([ranked].into_iter().chain(stretches))
}

/// Lowers the numbers at `places` together, by ever less of `room`.
fn lower<const N: usize>(case: &[u32], places: [usize; N], room: u32) -> Neighbours<'_> {
    Box::new(ever_less(room).map(move |by| {
        let mut lowered = case.to_vec();
        for place in places {
            lowered[place] -= by;
        }
        lowered[LONGEST_MOVE] = lowered[LONGEST_MOVE].min(lowered[SIDE]);
        lowered
    }))
}

fn lower_header(case: &[u32]) -> Neighbours<'_> {
    let furthest = case[CORNERS..].iter().copied().max().unwrap_or(0);
    let sides = lower(case, [SIDE], case[SIDE] - furthest);
    Box::new(sides.chain(lower(case, [LONGEST_MOVE], case[LONGEST_MOVE] - 1)))
}

/// Lowers a number wherever it stands, since a bug may need sides that meet.
fn lower_equal_numbers(case: &[u32]) -> Neighbours<'_> {
    Box::new(distinct(case).into_iter().rev().flat_map(move |old| {
        let replace = move |by| remap(case, |number| if number == old { old - by } else { number });
        ever_less(old.saturating_sub(1)).map(replace)
    }))
}

/// Along each axis of each rectangle: pulls in its far side, slides it, or pushes out its near one.
fn lower_corners(case: &[u32]) -> Neighbours<'_> {
    let axes = (CORNERS..case.len()).step_by(4).flat_map(|a| [[a, a + 2], [a + 1, a + 3]]);
    Box::new(axes.flat_map(move |[near, far]| {
        let (length, margin) = (case[far] - case[near], case[near] - 1);
        let pulled = lower(case, [far], length);
        pulled.chain(lower(case, [near, far], margin)).chain(lower(case, [near], margin))
    }))
}

fn tidy(case: &[u32]) -> Neighbours<'_> {
    let board = Board::from_case(case);
    let mut rectangles = board.rectangles.to_vec();
    rectangles.sort_unstable();
    Box::new([Board { rectangles: &rectangles, ..board }.to_case()].into_iter())
}
