//! The test files that `gen --suite` writes for Sharti.
//!
//! A file holds only one case, so every value that is to be tested takes a file of its own. The
//! tests are planned for the statement's limits, and within lower ones each is cut down to fit.

use super::builder::BoardBuilder;
use super::shapes::{ALL, BoardShape, POWERS, RANDOM, SPARSE, STRIPS};
use crate::game::{Constraints, Shape, SuiteTest};
use crate::games::bits::{fill_low_bits, top_bit};
use crate::games::sharti::statement::{LARGEST_SIDE, Maxima};
use crate::games::sharti::{Board, parities};
use crate::support::nimber::Nimber;

pub fn samples(limits: &Constraints) -> Vec<SuiteTest> {
    let max = Maxima::of(limits);
    vec![max.test(&RANDOM, [5, 2, 2], 3), max.test(&RANDOM, [7, 3, 4], 0)]
}

pub fn tests(limits: &Constraints) -> Vec<SuiteTest> {
    let max = Maxima::of(limits);
    // `top` is the most that one cell can be worth.
    let (n, m, top) = (max.side, max.rectangles, top_bit(max.longest_move));
    let mut tests = vec![
        max.test(&RANDOM, [6, 3, 2], 0),
        max.test(&RANDOM, [8, 3, 8], 5),
        max.white_board(1, 1),
        max.white_board(2, 1),
        max.test(&RANDOM, [15, 5, 15], 0),
        max.test(&POWERS, [16, 8, 16], 0),
        max.test(&STRIPS, [100, 20, 7], 0),
        // 10^9 is an odd multiple of 512, so that board is lost, and would be won with k = 512.
        max.white_board(n, 511),
        max.test(&POWERS, [n, 40, n], one_parity((top / 2).max(1))),
        max.test(&STRIPS, [n, 40, top + 1], one_parity(top)),
    ];
    if limits.is_lowered() {
        tests.extend(max.for_low_limits());
    }
    // Each level gets the value with one bit and the value with one parity, in changing shapes.
    let large_shapes = ALL.iter().filter(|shape| shape.max_side(m) == LARGEST_SIDE);
    let mut shapes = large_shapes.cycle();
    let mut shape = || *shapes.next().expect("the cycle is endless");
    for level in 0..top.ilog2() {
        let power = 1 << level;
        // More rectangles than rows would leave little of a board black.
        let size = (10 + 3 * level * level).min(n);
        let longest_move = [n, power + 1, n - 1, power][level as usize % 4];
        tests.push(max.test(shape(), [n, size, longest_move], power));
        // Only the top parity is odd here, so a program that takes k for one less computes 0.
        if level > 0 {
            tests.push(max.test(shape(), [n, size, power], one_parity(power)));
        }
        if level % 2 == 1 {
            tests.push(max.k_below(shape(), size, power));
        }
    }
    tests.extend([3 << 9, 3 << 27].map(|k| max.test(&SPARSE, [n, 500, k], 0)));
    tests.extend((top > 1).then(|| max.k_below(&RANDOM, m, top)));
    // Every shape at the maximum size.
    let longest_moves = [n, top, top - 1, n, 1 << 20, top + 1].into_iter().cycle();
    for (shape, longest_move) in ALL.iter().zip(longest_moves) {
        tests.push(max.test(shape, [shape.max_side(m), m, longest_move], 0));
    }
    tests.extend([
        max.test(&SPARSE, [n, m, 1], 1),
        max.test(&STRIPS, [n, m, n], top),
        max.test(&RANDOM, [n, m, top], one_parity(top)),
    ]);
    tests
}

/// The value of a board whose only odd parity is the bit `power`.
fn one_parity(power: u32) -> u32 {
    parities::to_value(power).0
}

impl Maxima {
    /// Tests for the mistakes that the other tests show only if they have room.
    fn for_low_limits(self) -> Vec<SuiteTest> {
        let (n, top) = (self.side, top_bit(self.longest_move));
        // The count is a power of two, at which a program's too narrow counter wraps to 0.
        let copies = vec![[1, 1, 1, 1]; top_bit(self.rectangles) as usize];
        let mut tests = vec![
            self.fixed("One cell, many times over", n, 1, copies),
            self.fixed("Rectangles that start together", 2, 1, vec![[1, 1, 2, 1], [1, 1, 1, 1]]),
            self.test(&RANDOM, [n, 3, top], one_parity(top)),
        ];
        tests.extend((top > 1).then(|| self.k_below(&RANDOM, 3, top)));
        tests.extend((2 * top <= n).then(|| self.k_below(&RANDOM, 3, 2 * top)));
        // With k = 1 the value is one bit, which half of all miscalculations flip.
        let small = |at: u32| self.test(&RANDOM, [3 + at, 2 + at / 2, 1], at % 2);
        tests.extend((0..6).map(small));
        tests
    }

    /// A board with this header, `n m k`, and this value, as far as the limits allow.
    fn test(self, shape: &BoardShape, [side, size, k]: [u32; 3], value: u32) -> SuiteTest {
        let (side, size) = (side.min(self.side), size.min(self.rectangles));
        let longest_move = k.clamp(1, side.min(self.longest_move));
        let value = Nimber(value & fill_low_bits(longest_move));
        let (builder, draw) = (BoardBuilder { side, longest_move }, shape.draw);
        SuiteTest::new(format!("{}, worth {value}", describe(shape)), move |rng, numbers| {
            builder.build(draw, size, Some(value), rng, numbers)
        })
    }

    /// A lost board, with the largest `k` below `power`, that would be won with `k = power`. It
    /// catches programs that round `k` up to a power of two.
    fn k_below(self, shape: &BoardShape, size: u32, power: u32) -> SuiteTest {
        let header = [self.side, size, power];
        let won = Self { longest_move: power, ..self }.test(shape, header, one_parity(power));
        let about = format!("{}, lost only because k is below {power}", describe(shape));
        SuiteTest::new(about, move |rng, numbers| {
            let start = numbers.len();
            (won.build)(rng, numbers)?;
            numbers[start + Board::LONGEST_MOVE_INDEX] = self.longest_move.min(power - 1);
            Ok(())
        })
    }

    fn white_board(self, side: u32, longest_move: u32) -> SuiteTest {
        self.fixed("A board that is all white", side, longest_move, vec![[1, 1, side, side]])
    }

    fn fixed(self, about: &str, side: u32, k: u32, mut rectangles: Vec<[u32; 4]>) -> SuiteTest {
        rectangles.truncate(self.rectangles as usize);
        let longest_move = k.min(self.longest_move);
        let case = Board { side, longest_move, rectangles: &rectangles }.to_case();
        SuiteTest::new(about, move |_, numbers| {
            numbers.extend(&case);
            Ok(())
        })
    }
}

fn describe(shape: &BoardShape) -> String {
    format!("The shape {} ({})", shape.name(), shape.about())
}
