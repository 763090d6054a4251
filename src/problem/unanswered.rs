//! A problem that nothing solves, on whose inputs a program can still crash or pass a limit.

use std::sync::Arc;

use super::{Answer, Checker, Comparison, Problem, Reference, Test};
use crate::error::InputError;
use crate::input::{Bytes, Source};

struct Unanswered;

impl Problem {
    /// The same problem with an empty answer to every input. A checker that is a program may
    /// tell a wrong output from the input alone. Unless one is kept, every output is right.
    #[must_use]
    pub fn without_answers(self, keeps_checker: bool) -> Self {
        let problem = Self { has_answers: false, ..self.with_reference(Arc::new(Unanswered)) };
        if keeps_checker { problem } else { problem.with_checker(Arc::new(Unanswered)) }
    }
}

impl Reference for Unanswered {
    fn solve(&self, input: Source<'static, '_>) -> Result<Test, InputError> {
        Ok(Test { input: input.spooled()?, answer: Vec::new().into(), game: None })
    }
}

impl Checker for Unanswered {
    fn check(&self, _: &Bytes<'static>, _: &Answer, _: &Answer) -> Result<Comparison, InputError> {
        Ok(Comparison::default())
    }
}
