//! Saves a counterexample, and makes it as simple as time allows.

use std::convert::identity;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use super::{SaveError, Saved, StressTest};
use crate::problem::{Counterexample, Error, Evidence, Subject, Test, Timing, Trials};
use crate::process::{Input, Limits, Verdict};

/// A failure counts as repeating if it comes this many times in a row, or for [`REPEAT_TIME`].
const REPEATS: u32 = 8;
const REPEAT_TIME: Duration = Duration::from_millis(500);
/// A `TLE` is first shrunk under a limit that is this many times lower, if that leaves a program
/// the time to start.
const LIMIT_DIVISOR: u32 = 16;
const MIN_TIME_LIMIT: Duration = Duration::from_millis(60);
const MAX_OUTPUT_KEPT: u64 = 64 << 10;

/// A counterexample, after all that was done to make it simpler.
#[derive(Debug)]
pub struct Reduced {
    /// The simplest that was found.
    pub counterexample: Counterexample,
    /// The one that it was made from.
    pub first: Test,
    /// How shrinking ended.
    pub ending: Ending,
    /// Why the answer to the case at fault is right, where the reference can tell.
    pub evidence: Option<Evidence>,
    /// The start of what the program prints, if that is a wrong answer and the test is no game's.
    pub output: Option<Vec<u8>>,
    /// For a `TLE`: how long the program took on smaller inputs, the smallest first.
    pub timings: Vec<Timing>,
    /// How it breaks a game's statement, as the user's test that it was cut from did.
    pub objections: Vec<String>,
    /// Its files. One that cannot be saved is still worth reporting.
    pub saved: Result<Saved, SaveError>,
}

/// How shrinking ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The shrinker ran out of things to try, so the result is the same on every run.
    Finished,
    /// The time was up, or the command was interrupted.
    OutOfTime,
    /// The failure does not come on every run.
    Unrepeated,
    /// It is wrong only by an answer file, and nothing can solve a smaller input.
    NoReference,
}

impl StressTest<'_> {
    /// Saves a counterexample in `folder`, shrinks it for at most `time`, and saves it again.
    /// `progress` sees the simplest test so far after each try.
    ///
    /// # Errors
    ///
    /// If the subject cannot be run, or a part of the problem fails on the counterexample.
    pub fn reduce(
        &self,
        subject: Subject<'_>,
        mut counterexample: Counterexample,
        folder: &Path,
        time: Duration,
        mut progress: impl FnMut(&Test),
    ) -> Result<Reduced, Error> {
        let (first, verdict) = (counterexample.test.clone(), counterexample.failure.verdict());
        let has_answers = self.problem.has_answers();
        let is_by_file =
            !has_answers && verdict == Verdict::WrongAnswer && first.answer.text_len() > 0;
        let mut saved = Saved::new(folder, &first, has_answers || is_by_file);
        let trials = Trials::new(self.problem, self.workers, subject, verdict);
        let mut trials = trials.tolerating(&self.objections(&first)?);
        let mut ending = if is_by_file { Ending::NoReference } else { Ending::Unrepeated };
        if !is_by_file && self.repeats(subject, &counterexample)? {
            ending = self.shrink(subject, &mut counterexample, &mut trials, time, &mut progress)?;
            saved = saved.and_then(|saved| saved.replace(&counterexample.test));
            // A shrunk input has passed the time limit by a margin, so it needs no more slow runs.
            let is_sure =
                counterexample.test.input[..] == first.input[..] || verdict == Verdict::TimeLimit;
            if !is_sure && !self.repeats(subject, &counterexample)? {
                ending = Ending::Unrepeated;
            }
        }
        let (evidence, objections) =
            (self.evidence(&counterexample), self.objections(&counterexample.test)?);
        let (output, timings) = (wrong_output(subject, &counterexample), trials.timings());
        Ok(Reduced { counterexample, first, ending, evidence, output, timings, objections, saved })
    }

    /// How a game's test breaks its statement. Any other test that gets here is legal.
    fn objections(&self, test: &Test) -> Result<Vec<String>, Error> {
        let is_by_statement = self.validates && self.problem.own_validator().is_none();
        let validator = self.problem.validator().filter(|_| is_by_statement);
        Ok(validator.map(|it| it.validate(&test.input)).transpose()?.unwrap_or_default())
    }

    /// Whether a failure comes again with the same verdict, each of several times. After an
    /// interrupt nothing speaks against that.
    fn repeats(
        &self,
        subject: Subject<'_>,
        Counterexample { test, failure, .. }: &Counterexample,
    ) -> Result<bool, Error> {
        let start = Instant::now();
        for _ in (0..REPEATS).take_while(|&done| done == 0 || start.elapsed() < REPEAT_TIME) {
            match subject.attempt(self.problem, test, identity, &|| false) {
                Ok(ControlFlow::Break(again)) if again.verdict() == failure.verdict() => {}
                Ok(_) => return Ok(false),
                Err(error) if error.is_stop() => break,
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    fn shrink(
        &self,
        subject: Subject<'_>,
        best: &mut Counterexample,
        trials: &mut Trials<'_>,
        time: Duration,
        progress: &mut dyn FnMut(&Test),
    ) -> Result<Ending, Error> {
        let start = Instant::now();
        let mut shrink = |best: &mut Counterexample, trials: &mut Trials<'_>, time_limit, time| {
            (trials.time_limit, trials.deadline) = (time_limit, start.checked_add(time));
            match self.problem.shrinker().shrink(best, trials, progress) {
                Ok(()) => Ok(Ending::Finished),
                Err(error) if error.is_stop() => Ok(Ending::OutOfTime),
                Err(error) => Err(error),
            }
        };
        // Each input that keeps a `TLE` costs the whole time limit, so a lower one allows far more
        // steps. Their result is the answer for a program that hangs. For one that is only slow, it
        // passes under the real limit, and the steps have shown how its time grows.
        for (limit, time) in
            lower_limit(subject, best).into_iter().flat_map(|it| [(it, time / 3), (it, time)])
        {
            let mut quick = best.clone();
            let ending = shrink(&mut quick, trials, Some(limit), time)?;
            (trials.time_limit, trials.deadline) = (None, None);
            if quick.test.input[..] == best.test.input[..] {
                break;
            }
            match trials.run(quick.test.input, &|| false) {
                Ok(Some(found)) => {
                    *best = Counterexample { generated_at: quick.generated_at, ..found }
                }
                Err(error) if !error.is_stop() => return Err(error),
                _ => break,
            }
            if ending == Ending::Finished {
                return Ok(ending);
            }
        }
        shrink(best, trials, None, time)
    }

    /// The evidence for the case that was answered wrongly, or for the only case of a test that a
    /// program failed in another way.
    fn evidence(&self, Counterexample { test, failure, .. }: &Counterexample) -> Option<Evidence> {
        let judgement = failure.judgement()?;
        if judgement.mismatch.is_some() {
            return judgement.evidence;
        }
        let of_case = |case| self.problem.reference().confirm_answer(test, case).ok().flatten();
        of_case(1).filter(|_| of_case(2).is_none())
    }
}

/// A judgement keeps no output, so the program is run once more.
fn wrong_output(
    subject: Subject<'_>,
    Counterexample { test, failure, .. }: &Counterexample,
) -> Option<Vec<u8>> {
    let Subject::Program(runner, limits) = subject else { return None };
    (failure.verdict() == Verdict::WrongAnswer && test.game.is_none()).then_some(())?;
    let limits = Limits { output: MAX_OUTPUT_KEPT, ..limits.for_test(test) };
    Some(runner.run_within(limits, Input::Bytes(&test.input), &|| false).ok()?.stdout)
}

/// The limit under which a `TLE` is first shrunk, if that is well below its own.
fn lower_limit(subject: Subject<'_>, found: &Counterexample) -> Option<Duration> {
    let Subject::Program(_, limits) = subject else { return None };
    let usual = limits.for_test(&found.test).cpu;
    let lower = (usual / LIMIT_DIVISOR).max(MIN_TIME_LIMIT);
    (found.failure.verdict() == Verdict::TimeLimit && lower < usual / 2).then_some(lower)
}
