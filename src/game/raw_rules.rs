//! A game as its statement tells it, with no theory.

use super::Move;

/// A game whose small cases can be played out move by move.
pub trait RawRules {
    /// A legal case as a game on bits, or `None` if it is too large to search.
    fn raw_game(&self, case: &[u32]) -> Option<RawGame>;
}

/// A game whose positions are sets of up to 64 things, such as vertices or white cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RawGame {
    /// The first position.
    pub start: u64,
    /// Every move that any position could allow. No sequence of them may go on for ever.
    pub moves: Vec<RawMove>,
}

/// What a move needs, and what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RawMove {
    /// The move as users see it.
    pub name: Move,
    /// The bits that must be set for it to be allowed.
    pub needs: u64,
    /// The bits that it clears.
    pub clears: u64,
    /// The bits that it then flips.
    pub flips: u64,
}

impl RawMove {
    /// The position after this move, if `position` allows it.
    pub fn play(&self, position: u64) -> Option<u64> {
        (position & self.needs == self.needs).then_some(position & !self.clears ^ self.flips)
    }
}
