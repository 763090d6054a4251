//! Runs every program on every test. Each test is read and solved once, and each run is a job.
//!
//! The jobs go in *rounds*: the first program on a few tests, then the second on those, and so on.
//! A program that runs several times in a row finds itself and its launcher in the caches.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use super::limits::LimitRules;
use super::measured::Measured;
use crate::batch::{Task, Tasks};
use crate::error::InputError;
use crate::input::Name;
use crate::problem::{Error, Judgement, Problem, Test};
use crate::process::{self, Limits, Runner, Usage, Verdict};
use crate::support::workers::{IsUnwanted, Workers};

/// The most tests in a round, and the most runs. Their results wait in memory until it ends.
const MAX_ROUND_TESTS: usize = 32;
const MAX_ROUND_RUNS: usize = 4096;
/// The most CPU time of a run that is worth a round of several tests.
const SHORT_RUN: Duration = Duration::from_millis(20);

/// Judges programs on the tests of any problem.
#[derive(Clone, Copy, Debug)]
pub struct Judge<'a> {
    /// A runner for each program.
    pub runners: &'a [&'a Runner],
    /// The limits of the runs.
    pub limits: LimitRules,
    /// Whether each program ends at its first failing test.
    pub fails_fast: bool,
    /// The threads that the runs share.
    pub workers: &'a Workers,
}

/// What became of one test.
#[derive(Debug)]
pub struct TestResults {
    /// Its input file.
    pub name: Name,
    /// The index of each of its package's groups that it is in, with its points there.
    pub groups: Vec<(usize, f64)>,
    /// Whether it seems to be a built-in game's, or else has no answer file.
    pub is_of_game: bool,
    /// The result for each program, or why the test could not be used.
    pub runs: Result<Vec<RunResult>, InputError>,
}

/// What became of one program on one test.
#[derive(Debug)]
pub enum RunResult {
    /// It got a verdict.
    Judged(Box<Judgement>),
    /// It had been ended by an earlier test.
    Skipped,
    /// It got no verdict, through no known fault of its own, as when the checker has crashed.
    Failed(InputError),
}

/// A test that is ready for any number of runs.
struct Loaded {
    name: Name,
    problem: Arc<Problem>,
    test: Test,
    /// A test for each of its cases, if each gets a launch of its own.
    cases: Option<Vec<Test>>,
    limits: Limits,
}

/// The first job that needs the test loads it.
type SharedTest<F> = LazyLock<Result<Loaded, PendingError>, F>;
/// Why a test could not be loaded. The first program's job takes it.
type PendingError = Mutex<Option<Box<InputError>>>;

/// A test in a round.
struct Queued<F> {
    /// Its place among all the tests.
    index: usize,
    /// The test with no runs yet, until the first program's job takes it.
    header: Option<TestResults>,
    shared: Arc<SharedTest<F>>,
    is_light: bool,
}

/// What one job gives.
struct Reply {
    /// From the first program's job: the test, with no runs yet.
    test: Option<TestResults>,
    run: Result<RunResult, process::Error>,
}

/// Why a run through the tests has ended early.
enum Stop<E> {
    Error(E),
    AllHaveEnded,
}

impl Judge<'_> {
    /// Hands the results of each test to `sink`, in order.
    ///
    /// # Errors
    ///
    /// The sink's error, or that programs cannot be run or were interrupted.
    pub fn run<E: From<process::Error>>(
        &self,
        tasks: &Tasks<'_>,
        sink: impl FnMut(TestResults) -> Result<(), E>,
    ) -> Result<(), E> {
        self.run_reusing(&Measured::default(), tasks, sink)
    }

    /// Like [`run`](Self::run), but it does not repeat the runs that have been `measured`.
    ///
    /// # Errors
    ///
    /// Those of `run`.
    pub fn run_reusing<E: From<process::Error>>(
        &self,
        measured: &Measured<'_>,
        tasks: &Tasks<'_>,
        mut sink: impl FnMut(TestResults) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.runners.is_empty() {
            return Ok(());
        }
        // For each program, the lowest index of a test that is known to end it. Jobs use this only
        // to save work. What counts is `has_ended`, which follows the order of the tests.
        let ends_at: &Vec<_> = &self.runners.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
        let mut has_ended = vec![false; self.runners.len()];
        let mut waiting: Vec<_> = self.runners.iter().map(|_| VecDeque::new()).collect();
        let round_len = Cell::new(1);
        let deliver = |(program, reply): (usize, Reply)| {
            waiting[program].push_back(reply);
            // The last program's reply completes a test.
            if program + 1 < self.runners.len() {
                return Ok(());
            }
            let replies = waiting.iter_mut().filter_map(VecDeque::pop_front);
            let test = self.gather(replies, &mut has_ended).map_err(|it| Stop::Error(it.into()))?;
            round_len.set(self.round_len_after(&test));
            sink(test).map_err(Stop::Error)?;
            if has_ended.contains(&false) { Ok(()) } else { Err(Stop::AllHaveEnded) }
        };
        let end = self.workers.in_order(
            |(_, reply): &(_, Reply)| reply.bytes_held(),
            deliver,
            |window| {
                let mut submit = |round: &mut Vec<Queued<_>>| {
                    for (program, (&runner, ends_at)) in
                        self.runners.iter().zip(ends_at).enumerate()
                    {
                        for Queued { index, header, shared, is_light } in round.iter_mut() {
                            let (index, header, shared) = (*index, header.take(), shared.clone());
                            window.submit_as(*is_light, move || {
                                let is_unwanted = &|| ends_at.load(Relaxed) < index;
                                let reply = reply(&shared, header, runner, measured, is_unwanted);
                                if self.ends_program(&reply.run) {
                                    ends_at.fetch_min(index, Relaxed);
                                }
                                (program, reply)
                            })?;
                        }
                    }
                    round.clear();
                    Ok(())
                };
                let (mut round, mut next_index) = (Vec::new(), 0);
                tasks.for_each(|mut task| {
                    let (name, groups) =
                        (task.test.input.0.name.clone(), std::mem::take(&mut task.groups));
                    let header = Some(TestResults {
                        name,
                        groups,
                        is_of_game: task.test.is_of_game,
                        runs: Ok(Vec::new()),
                    });
                    let is_light = task.test.input.1.is_light();
                    let load =
                        move || self.load(task).map_err(|error| Mutex::new(Some(Box::new(error))));
                    let shared = Arc::new(LazyLock::new(load));
                    round.push(Queued { index: next_index, header, shared, is_light });
                    next_index += 1;
                    if is_light && round.len() < round_len.get() {
                        Ok(())
                    } else {
                        submit(&mut round)
                    }
                })?;
                submit(&mut round)
            },
        );
        match end {
            Ok(()) | Err(Stop::AllHaveEnded) => Ok(()),
            Err(Stop::Error(error)) => Err(error),
        }
    }

    /// Puts every program's reply to one test together, and notes which programs end there.
    fn gather(
        &self,
        replies: impl Iterator<Item = Reply>,
        has_ended: &mut [bool],
    ) -> Result<TestResults, process::Error> {
        let (mut header, mut runs) = (None, Vec::new());
        for (Reply { test, run }, has_ended) in replies.zip(has_ended) {
            header = header.or(test);
            let ends_here = self.ends_program(&run);
            runs.push(match run {
                _ if *has_ended => RunResult::Skipped,
                Err(error) if ends_here => RunResult::Failed(io::Error::other(error).into()),
                run => run?,
            });
            *has_ended |= ends_here;
        }
        let test = header.expect("the first program's reply has it");
        Ok(TestResults { runs: test.runs.map(|_| runs), ..test })
    }

    /// How many tests the next round is to have. A long round holds its results back, and pays
    /// only where the runs are so short that their starts take most of the time.
    fn round_len_after(&self, test: &TestResults) -> usize {
        let is_long =
            |run: &RunResult| matches!(run, RunResult::Judged(it) if it.run.usage.cpu > SHORT_RUN);
        match self.runners.len() {
            programs @ 2.. if !test.runs.iter().flatten().any(is_long) => {
                MAX_ROUND_TESTS.min(MAX_ROUND_RUNS / programs).max(1)
            }
            _ => 1,
        }
    }

    /// Whether a program is tried on no later test. One that cannot start must not end the others.
    fn ends_program(&self, run: &Result<RunResult, process::Error>) -> bool {
        match run {
            Ok(RunResult::Judged(it)) => self.fails_fast && it.verdict != Verdict::Accepted,
            Err(process::Error::Start { .. }) => self.runners.len() > 1,
            _ => false,
        }
    }

    fn load(&self, task: Task) -> Result<Loaded, InputError> {
        let name = task.test.input.0.name.clone();
        let (problem, test) = task.setup.load(task.test)?;
        let cases = problem.reference().per_case_tests(&test)?;
        let limits = self.limits.limits(task.limits, test.game, test.answer.text_len());
        Ok(Loaded { name, problem, test, cases, limits })
    }
}

/// The job of one program on one test.
fn reply<F: FnOnce() -> Result<Loaded, PendingError>>(
    shared: &SharedTest<F>,
    mut test: Option<TestResults>,
    runner: &Runner,
    measured: &Measured<'_>,
    is_unwanted: IsUnwanted<'_>,
) -> Reply {
    let run = match &**shared {
        // A helper program that is interrupted fails like one that has crashed.
        _ if process::is_interrupted() => Err(process::Error::Stopped),
        Err(error) => {
            if let Some(test) = &mut test {
                let error = error.lock().unwrap_or_else(PoisonError::into_inner).take();
                test.runs = Err(*error.expect("only one job takes it"));
            }
            Ok(RunResult::Skipped)
        }
        Ok(loaded) => match loaded.judge(runner, measured, is_unwanted) {
            Ok(judgement) => Ok(RunResult::Judged(Box::new(judgement))),
            Err(error) if error.is_stop() && !process::is_interrupted() => Ok(RunResult::Skipped),
            Err(Error::Input(error)) => Ok(RunResult::Failed(error)),
            Err(Error::Process(error)) => Err(error),
        },
    };
    Reply { test, run }
}

impl Reply {
    fn bytes_held(&self) -> usize {
        match &self.run {
            Ok(RunResult::Judged(judgement)) => judgement.run.stderr.capacity(),
            _ => 0,
        }
    }
}

impl Loaded {
    /// With a launch for each case, it gives the first that fails, or else the most that any used.
    fn judge(
        &self,
        runner: &Runner,
        measured: &Measured<'_>,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<Judgement, Error> {
        if let Some(judgement) = measured.run_within(self.limits, runner, &self.name) {
            return Ok(judgement);
        }
        let judge_one_run = |test| self.problem.judge(test, runner, self.limits, is_unwanted);
        let Some(cases) = &self.cases else { return judge_one_run(&self.test) };
        let (mut peak, mut last) = (Usage::default(), None);
        for (number, case) in (1..).zip(cases) {
            let mut judgement = judge_one_run(case)?;
            if judgement.verdict != Verdict::Accepted {
                judgement.launched_case = Some(number);
                if let Some(mismatch) = &mut judgement.mismatch {
                    mismatch.case = number;
                }
                return Ok(judgement);
            }
            peak = peak.max(judgement.run.usage);
            judgement.run.usage = peak;
            last = Some(judgement);
        }
        Ok(last.expect("a test is split into several"))
    }
}
