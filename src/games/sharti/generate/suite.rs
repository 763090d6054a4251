//! The tests of a judge-ready suite. A file holds one case, so each sharp value takes a test.

use super::layout::Layout;
use super::shapes::{ALL, BoardShape, POWERS, RANDOM, SPARSE, STRIPS};
use crate::game::{Statement, SuiteTest};
use crate::games::sharti::ShartiGame;
use crate::games::sharti::statement::LARGEST_SIDE;
use crate::nimber::Nimber;

const N: u32 = LARGEST_SIDE;
const TOP: u32 = 1 << N.ilog2();

pub fn tests() -> Vec<SuiteTest> {
    let full = ShartiGame.limits().most_size as u32;
    let mut tests = vec![
        test(&RANDOM, [6, 3, 2], 0),
        test(&RANDOM, [8, 3, 8], 5),
        white_board(1, 1),
        white_board(2, 1),
        test(&RANDOM, [15, 5, 15], 0),
        test(&POWERS, [16, 8, 16], 0),
        test(&STRIPS, [100, 20, 7], 0),
        // 10^9 is an odd multiple of 512.
        white_board(N, 511),
        test(&POWERS, [N, 40, N], 3 << 27),
        test(&STRIPS, [N, 40, TOP + 1], TOP | TOP >> 1),
    ];
    let roomy = ALL.iter().filter(|shape| (shape.sides)(full)[1] == N);
    let mut shapes = roomy.cycle();
    let mut shape = || *shapes.next().expect("the cycle is endless");
    for level in 0..TOP.ilog2() {
        let (power, size) = (1 << level, 10 + 3 * level * level);
        let longest_move = [N, power + 1, N - 1, power][level as usize % 4];
        tests.push(test(shape(), [N, size, longest_move], power));
        // With only the top parity odd, a k that is one too small leaves 0.
        if level > 0 {
            tests.push(test(shape(), [N, size, power], power | power >> 1));
        }
        if level % 2 == 1 {
            tests.push(one_level_short(shape(), size, power));
        }
    }
    tests.extend([3 << 9, 3 << 27].map(|longest_move| test(&SPARSE, [N, 500, longest_move], 0)));
    tests.push(one_level_short(&RANDOM, full, TOP));
    let longest_moves = [N, TOP, TOP - 1, N, 1 << 20, TOP + 1].into_iter().cycle();
    for (shape, longest_move) in ALL.iter().zip(longest_moves) {
        let side = (shape.sides)(full)[1];
        tests.push(test(shape, [side, full, longest_move.min(side)], 0));
    }
    tests.extend([
        test(&SPARSE, [N, full, 1], 1),
        test(&STRIPS, [N, full, N], TOP),
        test(&RANDOM, [N, full, TOP], TOP | TOP >> 1),
    ]);
    tests
}

fn test(shape: &BoardShape, [side, size, longest_move]: [u32; 3], value: u32) -> SuiteTest {
    let (layout, draw) = (Layout { side, longest_move }, shape.draw);
    Box::new(move |rng, numbers| layout.fill(draw, size, Some(Nimber(value)), rng, numbers))
}

/// A 0 with `k` just below `power`, which any `k` that is rounded up turns into a win.
fn one_level_short(shape: &BoardShape, size: u32, power: u32) -> SuiteTest {
    let at_power = test(shape, [N, size, power], power | power >> 1);
    Box::new(move |rng, numbers| {
        let start = numbers.len();
        at_power(rng, numbers)?;
        numbers[start + 2] = power - 1;
        Ok(())
    })
}

fn white_board(side: u32, longest_move: u32) -> SuiteTest {
    Box::new(move |_, numbers| {
        numbers.extend([side, 1, longest_move, 1, 1, side, side]);
        Ok(())
    })
}
