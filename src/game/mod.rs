//! What a game must provide: one trait for each thing that is done with it.
//!
//! A *case* is everywhere a `&[u32]`: the numbers of its header, then those of its items (edges or
//! rectangles), as in a file.

mod raw_rules;
mod solve;
mod spec;

use std::fmt::Debug;

pub use raw_rules::{RawGame, RawMove, RawRules};
pub use solve::{Method, Move, Refusal, Solve, Solver};
pub use spec::{CaseCount, Cases, MOST_ITEMS, Spec};

/// An impartial game, with everything that the commands need of it.
pub trait Game: Solve + RawRules + Debug + Sync {}

impl<G: Solve + RawRules + Debug + Sync> Game for G {}
