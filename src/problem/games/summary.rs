//! What the engine keeps of each input of a set that it validates and solves.

use std::collections::HashMap;
use std::io;

use crate::game::statement::Reached;
use crate::game::{Constraints, Game};
use crate::input::Source;
use crate::problem::{Answer, Winners};
use crate::support::nimber::Nimber;
use crate::testset::TestFile;

/// Calls its argument for each input of a set, in order.
pub type Inputs<'a> = &'a mut dyn FnMut(&mut dyn FnMut(Queued, io::Result<Source<'static, '_>>));

/// An input that waits to be solved.
#[derive(Clone, Debug)]
pub struct Queued {
    /// Its place among all the files of its set.
    pub place: usize,
    /// Its file.
    pub file: TestFile,
    /// If it cannot be read again: what its answer files say, as far as they are known. A case is
    /// confirmed as it passes, unless there are some and they all name its winner.
    pub claims: Option<Vec<Winners>>,
}

/// What is kept of an input once it is solved.
#[derive(Debug)]
pub struct Summary {
    /// The reference's answer.
    pub answer: Answer,
    /// What the validator objects to, in words.
    pub objections: Vec<String>,
    /// The cases that were [confirmed in passing](Queued::claims), in order, by their numbers.
    pub confirmed: Vec<(u64, CaseValue)>,
    /// What an audit needs to know of it.
    pub facts: GameFacts,
}

/// What an audit needs to know of a game's input.
#[derive(Clone, Copy, Debug)]
pub struct GameFacts {
    /// Its game.
    pub game: &'static dyn Game,
    /// How many of its cases each player wins.
    pub wins: [u64; 2],
    /// A hash of its numbers alone, whatever their layout.
    pub hash: u128,
    /// The limits of its problem.
    pub limits: Constraints,
    /// The bounds of those limits that it, or an input before it, reaches.
    pub reached: Reached,
}

impl GameFacts {
    /// How many cases it has.
    pub fn cases(&self) -> u64 {
        self.wins[0] + self.wins[1]
    }
}

/// A value that the editorial method does not contradict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CaseValue {
    /// The Grundy value.
    pub value: Nimber,
    /// Whether that method gives it too. If not, the case is too large for it.
    pub is_confirmed: bool,
}

/// The values of some cases of one input, by their numbers from 1.
pub type CaseValues = HashMap<u64, CaseValue>;
