//! The runs that a shrinker makes of its candidates.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use super::{Counterexample, Error, Problem, Subject, Test};
use crate::input::Bytes;
use crate::process::{self, Limits, Verdict};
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

/// Tries a shrinker's candidates. It passes only those that are legal and keep the verdict, so no
/// shrinker can report any other.
#[derive(Debug)]
pub struct Trials<'a> {
    /// The problem.
    pub problem: &'a Problem,
    /// The threads to try candidates on.
    pub workers: &'a Workers,
    /// When they end, if ever.
    pub deadline: Option<Instant>,
    /// A lower limit on the CPU time, in place of the subject's own.
    pub time_limit: Option<Duration>,
    subject: Subject<'a>,
    verdict: Verdict,
    /// The validator's objections to the first input, without their numbers.
    tolerated: Vec<String>,
    notes: Mutex<Notes>,
}

#[derive(Debug, Default)]
struct Notes {
    /// The hashes of the inputs that have been tried in vain.
    tried: HashSet<u64>,
    /// For each power of two, the slowest pass on an input of about that size.
    timings: BTreeMap<u32, Timing>,
}

/// How long a program has taken on an input that it passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The input's [size](Test::size).
    pub size: usize,
    /// The program's CPU time.
    pub cpu: Duration,
}

impl<'a> Trials<'a> {
    /// Trials for inputs on which `subject` gets `verdict`, with no deadline.
    pub fn new(
        problem: &'a Problem,
        workers: &'a Workers,
        subject: Subject<'a>,
        verdict: Verdict,
    ) -> Self {
        let (tolerated, notes) = Default::default();
        Self {
            problem,
            workers,
            deadline: None,
            time_limit: None,
            subject,
            verdict,
            tolerated,
            notes,
        }
    }

    /// Lets candidates be illegal in the ways that these objections name. A user's test of a game
    /// may be far past the statement's limits, and no one cut could bring it within them.
    #[must_use]
    pub fn tolerating(self, objections: &[String]) -> Self {
        Self { tolerated: objections.iter().map(|it| without_numbers(it)).collect(), ..self }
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
        input: Bytes<'static>,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<Option<Counterexample>, Error> {
        self.check_time()?;
        let hash = xxh3_64(&input);
        if self.notes().tried.contains(&hash) {
            return Ok(None);
        }
        let must_stop = || is_unwanted() || self.is_over();
        let test = self.legal_test(input, &must_stop);
        let found = test.map(|test| self.attempt(test, &must_stop)).transpose()?.flatten();
        if found.is_none() {
            // A part that was called off has said nothing about the input.
            if must_stop() {
                return Err(Error::STOPPED);
            }
            self.notes().tried.insert(hash);
        }
        Ok(found)
    }

    /// The slowest passes at each size, if the verdict is `TLE`.
    pub fn timings(&self) -> Vec<Timing> {
        self.notes().timings.values().copied().collect()
    }

    /// A validator or a reference that fails on a candidate may only have been misled by it, and so
    /// the candidate is dropped.
    fn legal_test(&self, input: Bytes<'static>, must_stop: IsUnwanted<'_>) -> Option<Test> {
        if let Some(validator) = self.problem.validator() {
            let objections = validator.validate_unless(&input, must_stop).ok()?;
            objections
                .iter()
                .all(|it| self.tolerated.contains(&without_numbers(it)))
                .then_some(())?;
        }
        self.problem.reference.solve_unless(input, must_stop).ok()
    }

    fn attempt(
        &self,
        test: Test,
        must_stop: IsUnwanted<'_>,
    ) -> Result<Option<Counterexample>, Error> {
        match self.subject.attempt(self.problem, &test, |usual| self.limits(usual), must_stop) {
            Ok(ControlFlow::Break(failure)) if failure.verdict() == self.verdict => {
                return Ok(Some(Counterexample { test, failure, generated_at: None }));
            }
            Ok(ControlFlow::Continue(pass)) if self.verdict == Verdict::TimeLimit => {
                self.note(Timing { size: test.size(), cpu: pass.cpu });
            }
            Ok(_) => {}
            // The checker has failed on it. With a game, the engine would have, which must be told.
            Err(Error::Input(_)) if test.game.is_none() => {}
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    /// Time and memory vary between runs, so a test that only just passed their limit would not fail
    /// again when it is replayed. A candidate must pass it by a margin.
    fn limits(&self, usual: Limits) -> Limits {
        let (cpu, memory) = (usual.cpu, usual.memory);
        match self.verdict {
            Verdict::TimeLimit => {
                Limits { cpu: self.time_limit.unwrap_or(cpu.saturating_add(cpu / 4)), ..usual }
            }
            Verdict::MemoryLimit => Limits { memory: memory.saturating_add(memory / 16), ..usual },
            _ => usual,
        }
    }

    fn note(&self, timing: Timing) {
        let timings = &mut self.notes().timings;
        let slowest = timings.entry(timing.size.max(1).ilog2()).or_insert(timing);
        *slowest = std::cmp::max_by_key(*slowest, timing, |it| it.cpu);
    }

    fn is_over(&self) -> bool {
        process::is_interrupted() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn without_numbers(objection: &str) -> String {
    objection.replace(|it: char| it.is_ascii_digit(), "")
}
