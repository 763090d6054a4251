//! What a game must provide: one trait for each thing that is done with it.
//!
//! A *case* is everywhere a `&[u32]`: the numbers of its header, then those of its items (edges or
//! rectangles), as in a file.

mod explain;
mod generate;
mod raw_rules;
mod shrink;
mod solve;
mod spec;
mod statement;

use std::fmt::Debug;

pub use explain::*;
pub use generate::*;
pub use raw_rules::{RawGame, RawMove, RawRules};
pub use shrink::*;
pub use solve::{Method, Move, Refusal, Solve, Solver};
pub use spec::{CaseCount, Cases, MOST_ITEMS, Spec};
pub use statement::*;

/// An impartial game, with everything that the commands need of it.
pub trait Game: Solve + RawRules + Statement + Generate + Explain + Shrink + Debug + Sync {}

impl<G: Solve + RawRules + Statement + Generate + Explain + Shrink + Debug + Sync> Game for G {}
