//! What is put to the test, and how it can fail.

use std::ops::ControlFlow;

use super::race::IsBeaten;
use super::self_check::{self, Contradiction};
use crate::judge::{Error, Judgement, Test};
use crate::process::{Limits, Runner, Verdict};

/// What a search puts to the test.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// Another program.
    Program(&'a Runner),
    /// The engine's own methods.
    Engine,
}

/// How a subject failed a test.
#[derive(Clone, Debug)]
pub enum Failure {
    /// The program got a verdict other than `AC`.
    Program(Box<Judgement>),
    /// The engine contradicts itself.
    Engine(Contradiction),
}

impl Failure {
    /// Its verdict. A contradiction is a wrong answer.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Program(judgement) => judgement.verdict,
            Self::Engine(_) => Verdict::WrongAnswer,
        }
    }

    /// The index of the case that was answered wrongly, if one was.
    pub(super) fn wrong_case(&self) -> Option<usize> {
        let Self::Program(judgement) = self else { return None };
        let mismatch = judgement.mismatch.as_ref()?;
        mismatch.expected.map(|_| mismatch.case - 1)
    }
}

impl Subject<'_> {
    /// The failure on a test, or else for how many cases the raw rules were searched. A program
    /// gets the limits that `adjust` makes of its runner's.
    pub(super) fn attempt(
        self,
        test: &Test,
        adjust: impl FnOnce(Limits) -> Limits,
        is_beaten: IsBeaten<'_>,
    ) -> Result<ControlFlow<Failure, u64>, Error> {
        Ok(match self {
            Self::Engine => match self_check::check(test)? {
                Ok(searched) => ControlFlow::Continue(searched),
                Err(contradiction) => ControlFlow::Break(Failure::Engine(contradiction)),
            },
            Self::Program(runner) => {
                let (limits, input) = (adjust(runner.limits()), test.input()?);
                let judgement = test.run(runner, limits, &input, is_beaten)?;
                match judgement.verdict {
                    Verdict::Accepted => ControlFlow::Continue(0),
                    _ => ControlFlow::Break(Failure::Program(Box::new(judgement))),
                }
            }
        })
    }
}
