//! The limits in the problem statement.

use super::{ShartiGame, materials};
use crate::game::{Bound, Constraints, Limits, Materials, Quantity, Statement, Variable};

/// The side of the largest board.
pub(super) const LARGEST_SIDE: u32 = 1_000_000_000;
const MAX_RECTANGLES: u32 = 50_000;

const SIDE: Quantity = Quantity { name: "n", of: |case| case[0].into() };
const RECTANGLES: Quantity = Quantity { name: "m", of: |case| case[1].into() };
const LONGEST_MOVE: Quantity = Quantity { name: "k", of: |case| case[2].into() };

/// The most that each variable can be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Maxima {
    pub side: u32,
    pub rectangles: u32,
    pub longest_move: u32,
}

impl Maxima {
    pub fn of(limits: &Constraints) -> Self {
        let [side, rectangles, longest_move] = limits.maxima();
        Self { side, rectangles, longest_move }
    }
}

impl Statement for ShartiGame {
    fn limits(&self) -> &'static Limits {
        &Limits {
            max_cases: 1,
            size: RECTANGLES,
            max_size: MAX_RECTANGLES as u64,
            max_total_size: MAX_RECTANGLES as u64,
            others: &[
                Bound::AtLeast(SIDE, 1),
                Bound::AtMost(SIDE, LARGEST_SIDE as u64),
                Bound::AtLeast(LONGEST_MOVE, 1),
                Bound::NotAbove(LONGEST_MOVE, SIDE),
            ],
        }
    }

    fn time_limit(&self) -> std::time::Duration {
        std::time::Duration::from_secs(5)
    }

    #[rustfmt::skip]
    fn variables(&self) -> &'static [Variable] {
        &[
            Variable { name: "n", symbol: "$n$", quantity: SIDE, min: 1, max: LARGEST_SIDE },
            Variable { name: "m", symbol: "$m$", quantity: RECTANGLES, min: 1, max: MAX_RECTANGLES },
            Variable { name: "k", symbol: "$k$", quantity: LONGEST_MOVE, min: 1, max: LARGEST_SIDE },
        ]
    }

    fn tighten(&self, bounds: &mut [u32]) {
        let [side, _, longest_move] = bounds else { return };
        *longest_move = (*longest_move).min(*side);
    }

    fn materials(&self) -> Option<&'static Materials> {
        Some(&materials::MATERIALS)
    }
}
