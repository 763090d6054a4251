//! What a judge needs of a game besides its tests.

use crate::error::CaseError;
use crate::support::nimber::Nimber;

/// The statement and the programs that go into a game's packages.
#[derive(Debug)]
pub struct Materials {
    /// The problem's name.
    pub title: &'static str,
    /// The statement in LaTeX, without the upper bounds of the game's variables.
    pub statement: &'static str,
    /// C++ that defines `void validate()`. It may call `number`, `limit` and `require`,
    /// which `src/generate/validator.cpp` defines.
    pub validator: &'static str,
    /// A right solution in C++.
    pub solution: &'static str,
    /// Typical ways to get it wrong.
    pub mistakes: &'static [Mistake],
}

/// A change that makes the right solution a wrong one.
#[derive(Debug)]
pub struct Mistake {
    /// The name of its source file, without the extension.
    pub name: &'static str,
    /// What it gets wrong, as a sentence.
    pub about: &'static str,
    /// A piece of the solution's source, and what takes its place.
    pub edit: [&'static str; 2],
    /// The value that the changed program finds for a case. Within low limits a mistake may never
    /// show, and this tells so without a compiler.
    pub value: fn(&[u32]) -> Result<Nimber, CaseError>,
}
