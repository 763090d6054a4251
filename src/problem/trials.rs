//! What is put to the test, how it fails, and the runs that a shrinker makes of it.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use xxhash_rust::xxh3::xxh3_64;

use super::{Error, Judgement, Problem, Test};
use crate::error::InputError;
use crate::game::Method;
use crate::game::text::parse_cases;
use crate::games::cross_check::{Agreement, cross_check};
use crate::games::with_solver;
use crate::input::Source;
use crate::process::{self, Limits, Runner, Verdict};
use crate::support::workers::{IsUnwanted, Workers};

/// Cuts a failing input down.
pub trait Shrinker: Send + Sync {
    /// Replaces `best` with ever simpler inputs that [`Trials::run`] finds to fail too, and tells
    /// `progress` of it after each try.
    ///
    /// # Errors
    ///
    /// That of a trial. `best` is then the simplest so far.
    fn shrink(
        &self,
        best: &mut Counterexample,
        trials: &Trials<'_>,
        progress: &mut dyn FnMut(&Test),
    ) -> Result<(), Error>;
}

/// What is put to the test.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// A program.
    Program(&'a Runner),
    /// The engine itself, whose methods must agree on every case of a game's test.
    Engine,
}

/// A test that a subject fails.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// The test.
    pub test: Test,
    /// What went wrong.
    pub failure: Failure,
}

/// How a subject has failed a test.
#[derive(Clone, Debug)]
pub enum Failure {
    /// The program got a verdict other than `AC`.
    Program(Box<Judgement>),
    /// The engine contradicts itself, which is a bug in this crate.
    Engine {
        /// The case, from 1.
        case: u64,
        /// What contradicts what.
        reason: String,
    },
}

impl Failure {
    /// Its verdict. A contradiction is a wrong answer.
    pub fn verdict(&self) -> Verdict {
        self.judgement().map_or(Verdict::WrongAnswer, |judgement| judgement.verdict)
    }

    /// The program's judgement, if it is a program that failed.
    pub fn judgement(&self) -> Option<&Judgement> {
        match self {
            Self::Program(judgement) => Some(judgement),
            Self::Engine { .. } => None,
        }
    }
}

impl Subject<'_> {
    /// Tries the subject on a test. It breaks with the failure, or continues with the number of
    /// cases that the engine's check has held to the raw rules.
    ///
    /// A program gets the limits that `adjust` makes of its runner's.
    pub(crate) fn attempt(
        self,
        problem: &Problem,
        test: &Test,
        adjust: impl FnOnce(Limits) -> Limits,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<ControlFlow<Failure, u64>, Error> {
        match self {
            _ if process::is_interrupted() => Err(Error::STOPPED),
            Self::Engine => Ok(check_engine(test)?),
            Self::Program(runner) => {
                let judgement =
                    problem.judge(test, runner, adjust(runner.limits()), is_unwanted)?;
                Ok(match judgement.verdict {
                    Verdict::Accepted => ControlFlow::Continue(0),
                    _ => ControlFlow::Break(Failure::Program(Box::new(judgement))),
                })
            }
        }
    }
}

fn check_engine(test: &Test) -> Result<ControlFlow<Failure, u64>, InputError> {
    let Some(game) = test.game else { return Ok(ControlFlow::Continue(0)) };
    let (numbers, mut searched) = (parse_cases(game, &test.input)?, 0);
    for (case, numbers) in (1..).zip(game.spec().cases(&numbers)) {
        let value = with_solver(game, |solver| solver.solve(numbers, Method::Fast))?;
        match cross_check(game, numbers, value)? {
            Agreement::Contradiction(reason) => {
                return Ok(ControlFlow::Break(Failure::Engine { case, reason }));
            }
            Agreement::RawRules => searched += 1,
            Agreement::Editorial | Agreement::Unchecked => {}
        }
    }
    Ok(ControlFlow::Continue(searched))
}

/// Tries a shrinker's candidates. It passes only those that are legal and keep the verdict, so no
/// shrinker can report any other.
#[derive(Debug)]
pub struct Trials<'a> {
    /// The problem.
    pub problem: &'a Problem,
    /// The threads to try candidates on.
    pub workers: &'a Workers,
    subject: Subject<'a>,
    verdict: Verdict,
    deadline: Option<Instant>,
    /// The hashes of the inputs that have been tried in vain.
    tried: Mutex<HashSet<u64>>,
}

impl<'a> Trials<'a> {
    /// Trials for inputs on which `subject` gets `verdict`. They end at the deadline, if there is one.
    pub fn new(
        problem: &'a Problem,
        workers: &'a Workers,
        subject: Subject<'a>,
        verdict: Verdict,
        deadline: Option<Instant>,
    ) -> Self {
        Self { problem, workers, subject, verdict, deadline, tried: Mutex::default() }
    }

    /// Checks that there is time for more.
    ///
    /// # Errors
    ///
    /// A [stop](Error::is_stop), if time is up or the command has been interrupted.
    pub fn check_time(&self) -> Result<(), Error> {
        if self.is_over() { Err(Error::STOPPED) } else { Ok(()) }
    }

    /// A counterexample, if `input` is legal and gets the same verdict.
    ///
    /// # Errors
    ///
    /// If the subject cannot be run, or a [stop](Error::is_stop).
    pub fn run(
        &self,
        input: Vec<u8>,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<Option<Counterexample>, Error> {
        self.check_time()?;
        let hash = xxh3_64(&input);
        if self.tried().contains(&hash) {
            return Ok(None);
        }
        let limits = |usual| with_margin(usual, self.verdict);
        let must_stop = || is_unwanted() || self.is_over();
        if let Some(test) = self.legal_test(input)
            && let ControlFlow::Break(failure) =
                self.subject.attempt(self.problem, &test, limits, &must_stop)?
            && failure.verdict() == self.verdict
        {
            return Ok(Some(Counterexample { test, failure }));
        }
        self.tried().insert(hash);
        Ok(None)
    }

    fn legal_test(&self, input: Vec<u8>) -> Option<Test> {
        let input = input.into();
        if let Some(validator) = self.problem.validator() {
            validator.validate(&input).ok().filter(Vec::is_empty)?;
        }
        self.problem.reference.solve(Source::Bytes(input)).ok()
    }

    fn is_over(&self) -> bool {
        process::is_interrupted() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn tried(&self) -> MutexGuard<'_, HashSet<u64>> {
        self.tried.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Time and memory vary between runs, so a test that only just passed their limit would not fail
/// again when it is replayed.
fn with_margin(limits: Limits, verdict: Verdict) -> Limits {
    let Limits { cpu, memory, .. } = limits;
    match verdict {
        Verdict::TimeLimit => Limits { cpu: cpu.saturating_add(cpu / 4), ..limits },
        Verdict::MemoryLimit => Limits { memory: memory.saturating_add(memory / 16), ..limits },
        _ => limits,
    }
}
