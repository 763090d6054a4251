//! A contest problem, as the five parts that the jobs need of it.
//!
//! | Part | What it does |
//! | --- | --- |
//! | [`Validator`] | Tells whether an input is legal |
//! | [`Reference`] | Gives an input's answer |
//! | [`Checker`] | Tells whether an output is right, given that answer |
//! | [`Generator`] | Makes inputs |
//! | [`Shrinker`] | Cuts a failing input down |
//!
//! `verify`, `judge` and `stress` are written against these parts, and a [`Test`] is bytes.
//! The built-in games supply every part, through the engine: see [`games`].

mod answer;
mod checker;
mod checkers;
pub mod games;
#[cfg(unix)]
mod judgement;
mod parts;
#[cfg(unix)]
mod programs;
mod set_solver;
mod spec;
#[cfg(unix)]
mod trials;
mod winners;

use std::fmt;
use std::sync::Arc;

pub use answer::Answer;
pub use checker::{Comparison, Mismatch};
pub use checkers::WordChecker;
#[cfg(unix)]
pub use judgement::{Error, Judgement};
pub use parts::{Checker, Coverage, Evidence, Generator, Reference, Test, Validator};
#[cfg(unix)]
pub use programs::ProgramReference;
pub use set_solver::{CaseValue, CaseValues, GameFacts, Inputs, Queued, SetSolver, Summary};
pub use spec::{CheckerSpec, CommandLine, ValidatorSpec, parse_command};
#[cfg(unix)]
pub use trials::{Counterexample, Failure, Shrinker, Subject, Trials};

use crate::support::workers::Workers;
use set_solver::OneByOne;

/// The parts of a problem. Only the reference is required.
#[derive(Clone)]
pub struct Problem {
    validator: Option<Arc<dyn Validator>>,
    reference: Arc<dyn Reference>,
    checker: Arc<dyn Checker>,
    generator: Option<Arc<dyn Generator>>,
    #[cfg(unix)]
    shrinker: Option<Arc<dyn Shrinker>>,
    /// Does the work of the validator and the reference on a whole set at once. It is dropped when
    /// either of them is replaced.
    set_solver: Option<Arc<dyn SetSolver>>,
}

impl Problem {
    /// A problem whose every input is legal, and whose answers are compared word by word.
    pub fn new(reference: Arc<dyn Reference>) -> Self {
        Self {
            validator: None,
            reference,
            checker: Arc::new(WordChecker),
            generator: None,
            #[cfg(unix)]
            shrinker: None,
            set_solver: None,
        }
    }

    /// The same problem with this validator.
    #[must_use]
    pub fn with_validator(self, validator: Arc<dyn Validator>) -> Self {
        Self { validator: Some(validator), set_solver: None, ..self }
    }

    /// The same problem with this reference.
    #[must_use]
    pub fn with_reference(self, reference: Arc<dyn Reference>) -> Self {
        Self { reference, set_solver: None, ..self }
    }

    /// The same problem with this checker.
    #[must_use]
    pub fn with_checker(self, checker: Arc<dyn Checker>) -> Self {
        Self { checker, ..self }
    }

    /// The same problem with this generator.
    #[must_use]
    pub fn with_generator(self, generator: Arc<dyn Generator>) -> Self {
        Self { generator: Some(generator), ..self }
    }

    /// The same problem with this shrinker.
    #[cfg(unix)]
    #[must_use]
    pub fn with_shrinker(self, shrinker: Arc<dyn Shrinker>) -> Self {
        Self { shrinker: Some(shrinker), ..self }
    }

    /// Its reference.
    pub fn reference(&self) -> &dyn Reference {
        &*self.reference
    }

    /// Its checker.
    pub fn checker(&self) -> &dyn Checker {
        &*self.checker
    }

    /// Its generator, if it has one.
    pub fn generator(&self) -> Option<&dyn Generator> {
        self.generator.as_deref()
    }

    /// Its shrinker, if it has one.
    #[cfg(unix)]
    pub fn shrinker(&self) -> Option<&dyn Shrinker> {
        self.shrinker.as_deref()
    }

    /// What validates and solves a whole set. If the parts cannot do that by themselves, they are
    /// called for each input on the threads that `workers` gives.
    pub fn set_solver(&self, workers: impl FnOnce() -> Workers) -> Arc<dyn SetSolver> {
        let one_by_one = || OneByOne { problem: self.clone(), workers: workers() };
        self.set_solver.clone().unwrap_or_else(|| Arc::new(one_by_one()))
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem").finish_non_exhaustive()
    }
}
