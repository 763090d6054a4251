//! The test files that `gen --suite` writes for Sharti.
//!
//! A file holds only one case, so every value that is to be tested takes a file of its own.

use super::builder::BoardBuilder;
use super::shapes::{ALL, BoardShape, POWERS, RANDOM, SPARSE, STRIPS};
use crate::game::{Statement, SuiteTest};
use crate::games::bits::top_bit;
use crate::games::sharti::statement::LARGEST_SIDE;
use crate::games::sharti::{Board, ShartiGame, parities};
use crate::support::nimber::Nimber;

const N: u32 = LARGEST_SIDE;
/// The most that one cell can be worth.
const TOP: u32 = top_bit(N);

pub fn tests() -> Vec<SuiteTest> {
    let max_size = ShartiGame.limits().max_size as u32;
    let mut tests = vec![
        test(&RANDOM, [6, 3, 2], 0),
        test(&RANDOM, [8, 3, 8], 5),
        white_board(1, 1),
        white_board(2, 1),
        test(&RANDOM, [15, 5, 15], 0),
        test(&POWERS, [16, 8, 16], 0),
        test(&STRIPS, [100, 20, 7], 0),
        // 10^9 is an odd multiple of 512, so this board is lost, and would be won with k = 512.
        white_board(N, 511),
        test(&POWERS, [N, 40, N], 3 << 27),
        test(&STRIPS, [N, 40, TOP + 1], one_parity(TOP)),
    ];
    // Each level gets the value with one bit and the value with one parity, in changing shapes.
    let large_shapes = ALL.iter().filter(|shape| shape.max_side(max_size) == N);
    let mut shapes = large_shapes.cycle();
    let mut shape = || *shapes.next().expect("the cycle is endless");
    for level in 0..TOP.ilog2() {
        let power = 1 << level;
        let size = 10 + 3 * level * level;
        let longest_move = [N, power + 1, N - 1, power][level as usize % 4];
        tests.push(test(shape(), [N, size, longest_move], power));
        // Only the top parity is odd here, so a program that takes k for one less computes 0.
        if level > 0 {
            tests.push(test(shape(), [N, size, power], one_parity(power)));
        }
        if level % 2 == 1 {
            tests.push(k_just_below(shape(), size, power));
        }
    }
    tests.extend([3 << 9, 3 << 27].map(|longest_move| test(&SPARSE, [N, 500, longest_move], 0)));
    tests.push(k_just_below(&RANDOM, max_size, TOP));
    // Every shape at the maximum size.
    let longest_moves = [N, TOP, TOP - 1, N, 1 << 20, TOP + 1].into_iter().cycle();
    for (shape, longest_move) in ALL.iter().zip(longest_moves) {
        let side = shape.max_side(max_size);
        tests.push(test(shape, [side, max_size, longest_move.min(side)], 0));
    }
    tests.extend([
        test(&SPARSE, [N, max_size, 1], 1),
        test(&STRIPS, [N, max_size, N], TOP),
        test(&RANDOM, [N, max_size, TOP], one_parity(TOP)),
    ]);
    tests
}

/// The value of a board whose only odd parity is the bit `power`.
fn one_parity(power: u32) -> u32 {
    parities::to_value(power).0
}

/// A board with this header, `n m k`, and this value.
fn test(shape: &BoardShape, [side, size, longest_move]: [u32; 3], value: u32) -> SuiteTest {
    let builder = BoardBuilder { side, longest_move };
    let draw = shape.draw;
    Box::new(move |rng, numbers| builder.build(draw, size, Some(Nimber(value)), rng, numbers))
}

/// A lost board with `k = power - 1` that would be won with `k = power`. It catches programs that
/// round `k` up to a power of two.
fn k_just_below(shape: &BoardShape, size: u32, power: u32) -> SuiteTest {
    let at_power = test(shape, [N, size, power], one_parity(power));
    Box::new(move |rng, numbers| {
        let start = numbers.len();
        at_power(rng, numbers)?;
        numbers[start + Board::LONGEST_MOVE_INDEX] = power - 1;
        Ok(())
    })
}

fn white_board(side: u32, longest_move: u32) -> SuiteTest {
    Box::new(move |_, numbers| {
        numbers.extend(Board { side, longest_move, rectangles: &[[1, 1, side, side]] }.to_case());
        Ok(())
    })
}
