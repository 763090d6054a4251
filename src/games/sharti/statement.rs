//! The limits in the problem statement.

use super::ShartiGame;
use crate::game::{Bound, Limits, Quantity, Statement};

/// The side of the largest board.
pub(super) const LARGEST_SIDE: u32 = 1_000_000_000;
const MAX_RECTANGLES: u64 = 50_000;

const SIDE: Quantity = Quantity { name: "n", of: |case| case[0].into() };
const LONGEST_MOVE: Quantity = Quantity { name: "k", of: |case| case[2].into() };

impl Statement for ShartiGame {
    fn limits(&self) -> &'static Limits {
        &Limits {
            max_cases: 1,
            size: Quantity { name: "m", of: |case| case[1].into() },
            max_size: MAX_RECTANGLES,
            max_total_size: MAX_RECTANGLES,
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
}
