//! A winning move, from the value alone.

use super::Board;
use crate::game::Move;
use crate::nimber::Nimber;

/// A move that leaves 0 on a legal board of this value, or `None` if the value is 0.
pub fn winning_move(board: Board<'_>, value: Nimber) -> Option<Move> {
    let level = value.0.checked_ilog2()?;
    let worth = 1_u64 << level;
    // Bit j is the parity of the white cells worth at least 2^j.
    let parities = (0..=level).fold(0, |parities, shift| parities ^ value.0 >> shift);
    let side = (2 * worth - u64::from(parities)) as u32;
    let is_top_level = level == board.longest_move.ilog2();
    // Of two consecutive multiples of the worth one is odd, so two for each axis are enough.
    let multiples = |first: u32, last: u32| {
        let least = u64::from(first).next_multiple_of(worth);
        [least, least + worth].into_iter().filter(move |&at| at <= last.into())
    };
    board.rectangles.iter().find_map(|&[a, b, c, d]| {
        let mut cells = multiples(a, c).flat_map(|row| multiples(b, d).map(move |at| (row, at)));
        let (row, column) = cells.find(|(row, at)| is_top_level || (row | at) & worth != 0)?;
        Some(Move([row as u32, column as u32, side]))
    })
}
