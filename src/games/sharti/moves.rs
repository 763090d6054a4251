//! Finds a winning move from the value alone, without another sweep.
//!
//! Let `w` be the top bit of the value. An odd number of white cells are worth exactly `w`, so
//! there is one. The square of side `s <= w` that ends at such a cell has the
//! [parities] `2w - s`. Choosing `s` so that those equal the board's parities
//! leaves 0.

use super::{Board, parities};
use crate::game::Move;
use crate::support::nimber::Nimber;

/// A move that leaves 0 on a legal board of this value, or `None` if the value is 0.
pub fn winning_move(board: Board<'_>, value: Nimber) -> Option<Move> {
    let level = value.0.checked_ilog2()?;
    let worth = 1_u64 << level;
    let side = (2 * worth - u64::from(parities::from_value(value))) as u32;
    // A cell whose row and column are multiples of `worth` is worth more than that if both are even
    // multiples, unless `k` allows no more.
    let is_capped = level == board.longest_move.ilog2();
    let has_worth = |row: u64, column: u64| is_capped || (row | column) & worth != 0;
    // Of two consecutive multiples one is odd, so the first two along each axis are enough to try.
    let multiples = |first: u32, last: u32| {
        let lowest = u64::from(first).next_multiple_of(worth);
        [lowest, lowest + worth].into_iter().filter(move |&at| at <= last.into())
    };
    for &[a, b, c, d] in board.rectangles {
        for row in multiples(a, c) {
            if let Some(column) = multiples(b, d).find(|&column| has_worth(row, column)) {
                return Some(Move([row as u32, column as u32, side]));
            }
        }
    }
    None
}
