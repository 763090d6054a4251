//! Validating and solving a whole set of tests.
//!
//! Parts take one input at a time, in memory. For the games that would be far too slow: the engine
//! validates and solves in one pass, streams inputs of any size, and shares a large one among the
//! cores. So a job that goes through a whole set asks for a [`SetSolver`]. The games are one, and
//! any other parts are wrapped in [`OneByOne`].

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;

use super::{Answer, Problem};
use crate::engine::WorkStats;
use crate::error::InputError;
use crate::game::Game;
use crate::game::statement::Reached;
use crate::input::{Bytes, Name, Source};
use crate::support::nimber::Nimber;
use crate::support::workers::Workers;
use crate::testset::{TestFile, TestSet};

/// Calls its argument for each input of a set, in order.
pub type Inputs<'a> = &'a mut dyn FnMut(&mut dyn FnMut(Queued, io::Result<Source<'static, '_>>));

/// A problem's validator and reference, for a whole set at once.
pub trait SetSolver: Send + Sync {
    /// Validates and solves every input, and hands what came of each to `sink`, in order.
    fn solve_all(
        &self,
        inputs: Inputs<'_>,
        sink: &mut dyn FnMut(&Queued, Result<Summary, InputError>),
        progress: &mut dyn FnMut(WorkStats),
    );

    /// Reads an answer file. With it comes each flaw that a judge would trip over, in words.
    ///
    /// # Errors
    ///
    /// If it cannot be read.
    fn read_answer(
        &self,
        file: &TestFile,
        source: Source<'static, '_>,
    ) -> io::Result<(Answer, Vec<String>)>;

    /// Reads the inputs in `wanted` again, and confirms the answers to those cases in a second way.
    /// Parts that have none leave an input out.
    fn confirm(
        &self,
        _tests: &TestSet,
        _wanted: &HashMap<&Name, Vec<u64>>,
        _progress: &mut dyn FnMut(WorkStats),
    ) -> HashMap<Name, Result<CaseValues, InputError>> {
        HashMap::new()
    }
}

/// An input that waits to be solved.
#[derive(Clone, Debug)]
pub struct Queued {
    /// Its place among all the files of its set.
    pub place: usize,
    /// Its file.
    pub file: TestFile,
    /// Whether every case must be confirmed as it passes, because it cannot be read again.
    pub confirms_all: bool,
}

/// What is kept of an input once it is solved.
#[derive(Debug)]
pub struct Summary {
    /// The input, for a checker that reads it. The games' does not, and they leave this empty.
    pub input: Bytes<'static>,
    /// The reference's answer.
    pub answer: Answer,
    /// What the validator objects to, in words.
    pub objections: Vec<String>,
    /// Every case's confirmed value, if that was [asked for](Queued::confirms_all).
    pub values: Option<Vec<CaseValue>>,
    /// What is known of it if it is in a built-in game.
    pub facts: Option<GameFacts>,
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
    /// The statement's bounds that it, or an input before it, reaches.
    pub reached: Reached,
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

/// Any problem's parts, called for one input after another.
pub(super) struct OneByOne {
    pub problem: Problem,
    pub workers: Workers,
}

impl OneByOne {
    fn summarize(&self, input: Bytes<'static>) -> Result<Summary, InputError> {
        let validate = |validator: &dyn super::Validator| validator.validate(&input);
        let objections = self.problem.validator.as_deref().map_or(Ok(Vec::new()), validate)?;
        let test = self.problem.reference.solve(Source::Bytes(input))?;
        Ok(Summary {
            input: test.input,
            answer: test.answer,
            objections,
            values: None,
            facts: None,
        })
    }
}

impl SetSolver for OneByOne {
    fn solve_all(
        &self,
        inputs: Inputs<'_>,
        sink: &mut dyn FnMut(&Queued, Result<Summary, InputError>),
        progress: &mut dyn FnMut(WorkStats),
    ) {
        let deliver = |(queued, summary): (Queued, Result<Summary, InputError>)| {
            let bytes = summary.as_ref().map_or(0, |summary| summary.input.len() as u64);
            progress(WorkStats { bytes, cases: 1, ..WorkStats::default() });
            sink(&queued, summary);
            Ok::<_, Infallible>(())
        };
        let Ok(()) = self.workers.in_order(
            |_| 0,
            deliver,
            |window| {
                inputs(&mut |queued, source| {
                    let input = source.and_then(|source| source.decoded().into_bytes(u64::MAX));
                    let job = move || {
                        (queued, input.map_err(Into::into).and_then(|it| self.summarize(it)))
                    };
                    let Ok(()) = window.submit(job);
                });
                Ok(())
            },
        );
    }

    fn read_answer(
        &self,
        _: &TestFile,
        source: Source<'static, '_>,
    ) -> io::Result<(Answer, Vec<String>)> {
        Ok((Answer::Text(source.decoded().into_bytes(u64::MAX)?), Vec::new()))
    }
}
