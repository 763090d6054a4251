//! Runs a program on one test, and gives its verdict.

use super::{Answer, Evidence, Mismatch, Problem, Test};
use crate::error::InputError;
use crate::process::{self, Captured, Hint, Job, Limits, Run, Runner, Verdict};
use crate::support::workers::IsUnwanted;

/// Why a test has no verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program could not be run.
    #[error(transparent)]
    Process(#[from] process::Error),
    /// One of the problem's parts has failed on the test.
    #[error(transparent)]
    Input(InputError),
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        // An interruption ends the parts that are programs too, which is no failure of theirs.
        if process::is_interrupted() && !error.is_test_fault() {
            return Self::STOPPED;
        }
        Self::Input(error)
    }
}

impl Error {
    /// The error of a run that is no longer wanted.
    pub(crate) const STOPPED: Self = Self::Process(process::Error::Stopped);

    /// Whether the run was only interrupted or called off.
    pub fn is_stop(&self) -> bool {
        matches!(self, Self::Process(process::Error::Stopped))
    }
}

/// A verdict, with what it rests on.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The first verdict that applies.
    pub verdict: Verdict,
    /// The run, without its standard output.
    pub run: Run,
    /// The first place where the output is wrong, if it is a wrong answer.
    pub mismatch: Option<Mismatch>,
    /// The case that failed, from 1, if the test had a launch for each case.
    pub launched_case: Option<u64>,
    /// A likely cause of the failure, other than a wrong algorithm.
    #[doc(hidden)]
    pub hint: Option<Hint>,
    /// Why the answer at the mismatch is right, where the reference can tell.
    pub(crate) evidence: Option<Evidence>,
}

impl Problem {
    /// Runs a program on a test, and checks what it prints.
    ///
    /// # Errors
    ///
    /// If it cannot be run or becomes unwanted, or an answer that it misses is contradicted by a second method.
    pub fn judge(
        &self,
        test: &Test,
        runner: &Runner,
        limits: Limits,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<Judgement, Error> {
        let job = Job::new(limits, &test.input);
        let Captured { mut run, stdout, .. } = runner.capture(job, is_unwanted)?;
        // A hint needs to know only whether anything was printed.
        run.stdout.extend(stdout.first());
        let mismatch = match run.failure {
            Some(_) => None,
            None => {
                let output = Answer::Text(stdout);
                let comparison = self.checker.check(&test.input, &test.answer, &output)?;
                comparison.mismatches.into_iter().next()
            }
        };
        let evidence = match &mismatch {
            Some(mismatch) if mismatch.case > 0 => {
                self.reference.confirm_answer(test, mismatch.case)?
            }
            _ => None,
        };
        let failure = run.failure.or(mismatch.as_ref().map(|_| Verdict::WrongAnswer));
        let hint = failure.and_then(|_| runner.program().hint(&run));
        run.stdout = Vec::new();
        let verdict = failure.unwrap_or(Verdict::Accepted);
        Ok(Judgement { verdict, run, mismatch, launched_case: None, hint, evidence })
    }
}
