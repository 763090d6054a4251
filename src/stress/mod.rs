//! Searches for an input that breaks a program, or the engine itself, and shrinks it.

mod saved;

use std::convert::identity;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

pub use saved::{SaveError, Saved};

use crate::input::Source;
use crate::problem::{Counterexample, Coverage, Error, Evidence, Problem, Subject, Test, Trials};
use crate::process::Verdict;
use crate::support::workers::{IsUnwanted, Workers};

/// A failure counts as repeating if it comes this many times in a row, or for [`REPEAT_TIME`].
const REPEATS: u32 = 8;
const REPEAT_TIME: Duration = Duration::from_millis(500);

/// A subject, and the problem whose generator makes the inputs for it.
#[derive(Debug)]
pub struct StressTest<'a> {
    /// The problem.
    pub problem: &'a Problem,
    /// What gets the inputs.
    pub subject: Subject<'a>,
    /// How many launches run at once, which changes no result.
    pub workers: Workers,
}

/// When a search that finds nothing ends: at the first of these. With neither, it never does.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// After this many launches.
    pub launches: Option<u64>,
    /// No launch but the first starts later than this.
    pub time: Option<Duration>,
}

/// What a search has tried, its failure included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many inputs.
    pub launches: u64,
    /// What was in them.
    pub coverage: Coverage,
    /// How many of their cases the engine's own check has held to the raw rules.
    pub searched: u64,
}

/// A counterexample, after all that was done to make it simpler.
#[derive(Debug)]
pub struct Reduced {
    /// The simplest that was found.
    pub counterexample: Counterexample,
    /// The [size](Test::size) of the first.
    pub first_size: usize,
    /// How shrinking ended.
    pub ending: Ending,
    /// Why the answer to the case at fault is right, where the reference can tell.
    pub evidence: Option<Evidence>,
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
}

impl StressTest<'_> {
    /// Tries inputs until the first failure, the end of the budget or an interrupt. `progress` sees
    /// the tally after each launch. A problem without a generator has nothing to try.
    ///
    /// # Errors
    ///
    /// If the program cannot be run, or a part of the problem fails.
    pub fn search(
        &self,
        budget: Budget,
        mut progress: impl FnMut(&Tally),
    ) -> Result<(Tally, Option<Counterexample>), Error> {
        let (start, mut tally) = (Instant::now(), Tally::default());
        let Some(generator) = self.problem.generator() else { return Ok((tally, None)) };
        let attempt = |launch, is_unwanted: IsUnwanted<'_>| {
            if launch > 0 && budget.time.is_some_and(|time| start.elapsed() >= time) {
                return Err(Error::STOPPED);
            }
            let (input, coverage) = generator.generate(launch, is_unwanted)?;
            let test = self.problem.reference().solve(Source::Bytes(input))?;
            let outcome = self.subject.attempt(self.problem, &test, identity, is_unwanted)?;
            let outcome = outcome.map_continue(|searched| (coverage, searched));
            Ok(outcome.map_break(|failure| (coverage, Counterexample { test, failure })))
        };
        let launches = 0..budget.launches.unwrap_or(u64::MAX);
        let found = self.workers.find_first(launches, attempt, |(coverage, searched)| {
            tally.add(coverage, searched);
            progress(&tally);
        });
        match found {
            Ok(Some((coverage, counterexample))) => {
                tally.add(coverage, 0);
                Ok((tally, Some(counterexample)))
            }
            Err(error) if !error.is_stop() => Err(error),
            _ => Ok((tally, None)),
        }
    }

    /// Saves a counterexample in `folder`, shrinks it for at most `time`, and saves it again.
    /// `progress` sees the simplest test so far after each try.
    ///
    /// # Errors
    ///
    /// Those of [`search`](Self::search).
    pub fn reduce(
        &self,
        mut counterexample: Counterexample,
        folder: &Path,
        time: Duration,
        mut progress: impl FnMut(&Test),
    ) -> Result<Reduced, Error> {
        let first = counterexample.test.clone();
        let mut saved = Saved::new(folder, &first);
        let mut ending = Ending::Unrepeated;
        if self.repeats(&counterexample)? {
            ending = self.shrink(&mut counterexample, time, &mut progress)?;
            saved = saved.and_then(|saved| saved.replace(&counterexample.test));
            // A shrunk input has passed the time limit by a margin, so it needs no more slow runs.
            let is_sure = counterexample.test.input[..] == first.input[..]
                || counterexample.failure.verdict() == Verdict::TimeLimit;
            if !is_sure && !self.repeats(&counterexample)? {
                ending = Ending::Unrepeated;
            }
        }
        let evidence = self.evidence(&counterexample);
        Ok(Reduced { counterexample, first_size: first.size(), ending, evidence, saved })
    }

    /// Whether a failure comes again with the same verdict, each of several times. After an
    /// interrupt nothing speaks against that.
    fn repeats(&self, Counterexample { test, failure }: &Counterexample) -> Result<bool, Error> {
        let start = Instant::now();
        for _ in (0..REPEATS).take_while(|&done| done == 0 || start.elapsed() < REPEAT_TIME) {
            match self.subject.attempt(self.problem, test, identity, &|| false) {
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
        best: &mut Counterexample,
        time: Duration,
        progress: &mut dyn FnMut(&Test),
    ) -> Result<Ending, Error> {
        let Some(shrinker) = self.problem.shrinker() else { return Ok(Ending::Finished) };
        let (verdict, deadline) = (best.failure.verdict(), Instant::now().checked_add(time));
        let trials = Trials::new(self.problem, &self.workers, self.subject, verdict, deadline);
        match shrinker.shrink(best, &trials, progress) {
            Ok(()) => Ok(Ending::Finished),
            Err(error) if error.is_stop() => Ok(Ending::OutOfTime),
            Err(error) => Err(error),
        }
    }

    /// The evidence for the case that was answered wrongly, or for the only case of a test that a
    /// program failed in another way.
    fn evidence(&self, Counterexample { test, failure }: &Counterexample) -> Option<Evidence> {
        let judgement = failure.judgement()?;
        if judgement.mismatch.is_some() {
            return judgement.evidence;
        }
        let of_case = |case| self.problem.reference().confirm_answer(test, case).ok().flatten();
        of_case(1).filter(|_| of_case(2).is_none())
    }
}

impl Tally {
    fn add(&mut self, coverage: Coverage, searched: u64) {
        self.launches += 1;
        self.coverage.add(coverage);
        self.searched += searched;
    }
}
