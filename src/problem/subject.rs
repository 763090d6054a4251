//! What is put to the test, and how it fails.

use std::fmt::Debug;
use std::ops::ControlFlow;
use std::time::Duration;

use super::{Error, Judgement, Problem, Test};
use crate::error::InputError;
use crate::game::Method;
use crate::game::text::parse_cases;
use crate::games::cross_check::{Agreement, cross_check};
use crate::games::with_solver;
use crate::process::{self, Limits, Runner, Verdict};
use crate::support::workers::IsUnwanted;

/// What is put to the test.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// A program, and the limits of its runs.
    Program(&'a Runner, &'a dyn RunLimits),
    /// The engine itself, whose methods must agree on every case of a game's test.
    Engine,
}

/// The limits of a program's runs, which may depend on the test.
pub trait RunLimits: Debug + Sync {
    /// Those of a run on `test`.
    fn for_test(&self, test: &Test) -> Limits;
}

impl RunLimits for Limits {
    fn for_test(&self, _: &Test) -> Limits {
        *self
    }
}

/// What is known of a test that a subject has passed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pass {
    /// The CPU time of the program.
    pub cpu: Duration,
    /// How many cases the engine's check has held to the raw rules.
    pub searched: u64,
}

/// A test that a subject fails.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// The test.
    pub test: Test,
    /// What went wrong.
    pub failure: Failure,
    /// The generator's index of its input, if that is just as it was generated.
    pub generated_at: Option<u64>,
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
    /// Tries the subject on a test. A program gets the limits that `adjust` makes of its own.
    pub(crate) fn attempt(
        self,
        problem: &Problem,
        test: &Test,
        adjust: impl FnOnce(Limits) -> Limits,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<ControlFlow<Failure, Pass>, Error> {
        match self {
            _ if process::is_interrupted() => Err(Error::STOPPED),
            Self::Engine => Ok(check_engine(test)?),
            Self::Program(runner, limits) => {
                let judgement =
                    problem.judge(test, runner, adjust(limits.for_test(test)), is_unwanted)?;
                Ok(match judgement.verdict {
                    Verdict::Accepted => {
                        ControlFlow::Continue(Pass { cpu: judgement.run.usage.cpu, searched: 0 })
                    }
                    _ => ControlFlow::Break(Failure::Program(Box::new(judgement))),
                })
            }
        }
    }
}

fn check_engine(test: &Test) -> Result<ControlFlow<Failure, Pass>, InputError> {
    let Some(game) = test.game else { return Ok(ControlFlow::Continue(Pass::default())) };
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
    Ok(ControlFlow::Continue(Pass { searched, ..Pass::default() }))
}
