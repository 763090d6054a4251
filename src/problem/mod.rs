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
#[cfg(unix)]
mod resample;
mod setup;
#[cfg(unix)]
mod shrinker;
mod spec;
#[cfg(unix)]
mod subject;
#[cfg(unix)]
mod trials;
mod unanswered;
mod winners;

use std::fmt;
use std::sync::Arc;

pub use answer::Answer;
pub use checker::{Comparison, Mismatch};
pub use checkers::WordChecker;
pub use games::summary::{CaseValue, CaseValues, GameFacts, Inputs, Queued, Summary};
#[cfg(unix)]
pub use judgement::{Error, Judgement};
#[cfg(unix)]
pub(crate) use parts::count_words;
pub use parts::{Checker, Coverage, Evidence, Generator, Reference, Test, Validator};
#[cfg(unix)]
pub use programs::{ProgramGenerators, ProgramReference};
pub(crate) use setup::unreadable_answer;
pub use setup::{AnswerSource, NoReference, Setup};
#[cfg(unix)]
pub use shrinker::TextShrinker;
pub use spec::{CheckerSpec, CommandLine, ValidatorSpec, parse_command};
#[cfg(unix)]
pub use subject::{Counterexample, Failure, RunLimits, Subject};
#[cfg(unix)]
pub use trials::{Shrinker, Timing, Trials};
pub(crate) use winners::Winners;

use crate::error::InputError;
use crate::input::Bytes;
use crate::support::workers::IsUnwanted;
use games::GameParts;

/// The parts of a problem. Only the reference is required.
#[derive(Clone)]
pub struct Problem {
    validator: Option<Arc<dyn Validator>>,
    reference: Arc<dyn Reference>,
    checker: Arc<dyn Checker>,
    generator: Option<Arc<dyn Generator>>,
    #[cfg(unix)]
    shrinker: Option<Arc<dyn Shrinker>>,
    /// The built-in games, if they are its reference. They validate an input as they solve it.
    games: Option<Arc<GameParts>>,
    has_answers: bool,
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
            games: None,
            has_answers: true,
        }
    }

    /// The same problem with this validator.
    #[must_use]
    pub fn with_validator(self, validator: Arc<dyn Validator>) -> Self {
        Self { validator: Some(validator), ..self }
    }

    /// The same problem with this reference.
    #[must_use]
    pub fn with_reference(self, reference: Arc<dyn Reference>) -> Self {
        let validator = self.validator.or(self.games.map(|games| games as _));
        Self { reference, validator, games: None, ..self }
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

    /// Its shrinker. Without one of its own, its inputs are shrunk as text if it has a validator, and
    /// can otherwise only be drawn anew.
    #[cfg(unix)]
    pub fn shrinker(&self) -> &dyn Shrinker {
        match (&self.shrinker, self.validator()) {
            (Some(own), _) => &**own,
            (None, Some(_)) => &TextShrinker,
            (None, None) => &resample::Resampler,
        }
    }

    /// Whether its reference gives real answers: see [`without_answers`](Self::without_answers).
    pub fn has_answers(&self) -> bool {
        self.has_answers
    }

    /// Its validator, if it has one.
    pub fn validator(&self) -> Option<&dyn Validator> {
        self.own_validator().or(self.games().map(|games| games as _))
    }

    /// Validates and solves a new input.
    ///
    /// # Errors
    ///
    /// If it is illegal, a part fails on it, or it becomes unwanted.
    pub fn legal_test(
        &self,
        input: Bytes<'static>,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<Test, InputError> {
        self.own_validator().map_or(Ok(()), |it| it.require_legal(&input, is_unwanted))?;
        let test = self.reference.solve_unless(input, is_unwanted)?;
        // The engine takes any input safely, and has now given it the statement's layout.
        self.games().map_or(Ok(()), |it| it.require_legal(&test.input, is_unwanted))?;
        Ok(test)
    }

    /// Its validator, unless that is its games'.
    pub(crate) fn own_validator(&self) -> Option<&dyn Validator> {
        self.validator.as_deref()
    }

    pub(crate) fn games(&self) -> Option<&GameParts> {
        self.games.as_deref()
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem").finish_non_exhaustive()
    }
}
