//! Runs a program on the tests in files, folders and archives. The engine supplies the answers.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::time::Duration;

use crate::engine::Options;
use crate::error::InputError;
use crate::game::Game;
use crate::input::{Name, Source};
use crate::problem::games::GameParts;
use crate::problem::{Error, Problem, Test};
pub use crate::problem::{Judgement, Mismatch};
use crate::process::{self, Limits, Program, Runner, Sandbox, Usage, Verdict};
use crate::support::workers::Workers;
use crate::testset::TestSet;

/// Inputs of up to this many bytes are queued in larger batches, so that the thread that reads them
/// takes a core from the program less often.
const MAX_SMALL_INPUT: usize = 64 << 10;

/// What became of one test.
#[derive(Debug)]
pub struct Judged {
    /// Its input file.
    pub name: Name,
    /// The verdict, or why the test could not be used.
    pub outcome: Result<Judgement, InputError>,
}

/// Judges a program on a set of tests of the built-in games: confined, on all cores, and under each
/// game's own time limit. The program is a source file or a command.
///
/// ```standalone_crate
/// use grundy::process::{self, Verdict};
///
/// process::serve_if_launcher();
/// # if process::Sandbox::check_support().is_err() { return Ok(()) }
/// let tests = grundy::TestSet::new(["datasets/sharti/small.in"]);
/// let judged = grundy::judge::judge(&tests, &["echo".into(), "Hamed".into()])?;
/// assert_eq!(judged[0].outcome.as_ref().unwrap().verdict, Verdict::Accepted);
/// # Ok::<(), process::Error>(())
/// ```
///
/// # Errors
///
/// If the program cannot be built, confined or run.
pub fn judge(tests: &TestSet, program: &[OsString]) -> Result<Vec<Judged>, process::Error> {
    let options = process::Options::new(Some(Sandbox::new(&tests.paths_to_hide(), &[])?));
    let runner = &Runner::new(Program::prepare_with(program, options)?, Limits::default())?;
    let problem =
        &GameParts::new(Options::new(tests.game_list()), NonZeroUsize::MIN).into_problem();
    let time_limit = TimeLimit::OfGame { factor: 1 };
    let mut all = Vec::new();
    Judge { problem, runner, time_limit, workers: Workers::all_cores() }.run(tests, |judged| {
        all.push(judged);
        Ok::<_, process::Error>(())
    })?;
    Ok(all)
}

/// Judges a program on the tests of any problem.
#[doc(hidden)]
#[derive(Debug)]
pub struct Judge<'a> {
    /// The problem.
    pub problem: &'a Problem,
    /// Runs the program.
    pub runner: &'a Runner,
    /// The CPU time of each run.
    pub time_limit: TimeLimit,
    /// How many tests run at once.
    pub workers: Workers,
}

/// Where the time limit of a run comes from.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum TimeLimit {
    /// It is this, for every test.
    Fixed(Duration),
    /// It is a multiple of the limit of the test's game, or of the usual limit if it has no game.
    OfGame {
        /// More than 1 makes room for a build that is slower than usual.
        factor: u32,
    },
}

impl TimeLimit {
    /// The limit for a test of `game`.
    pub fn of(self, game: Option<&dyn Game>) -> Duration {
        match self {
            Self::Fixed(limit) => limit,
            Self::OfGame { factor } => {
                game.map_or(Limits::default().cpu, |game| game.time_limit()) * factor
            }
        }
    }
}

/// Solves a test on a worker, or gives the test that has been solved already.
type PendingTest<'a> = Box<dyn FnOnce() -> Result<Test, InputError> + Send + 'a>;

impl Judge<'_> {
    /// Judges each test of a set, and hands the results to `sink` in order.
    ///
    /// # Errors
    ///
    /// The sink's error, or that the program cannot be run or was interrupted.
    pub fn run<E: From<process::Error>>(
        &self,
        tests: &TestSet,
        mut sink: impl FnMut(Judged) -> Result<(), E>,
    ) -> Result<(), E> {
        let bytes_held = |judged: &Result<Judged, _>| match judged {
            Ok(Judged { outcome: Ok(judgement), .. }) => judgement.run.stderr.capacity(),
            _ => 0,
        };
        let deliver = |judged: Result<Judged, process::Error>| sink(judged?);
        self.workers.in_order(bytes_held, deliver, |window| {
            tests.for_each_whole_input(|file, source| {
                let is_small =
                    matches!(&source, Ok(Source::Bytes(bytes)) if bytes.len() <= MAX_SMALL_INPUT);
                let pending = self.pending_test(source);
                let job = move || {
                    let outcome =
                        match pending().map_err(Error::from).and_then(|it| self.judge_test(&it)) {
                            Ok(judgement) => Ok(judgement),
                            Err(Error::Input(error)) => Err(error),
                            Err(Error::Process(error)) => return Err(error),
                        };
                    Ok(Judged { name: file.name, outcome })
                };
                if is_small { window.submit_light(job) } else { window.submit(job) }
            })
        })
    }

    fn pending_test(&self, source: std::io::Result<Source<'static, '_>>) -> PendingTest<'_> {
        let reference = self.problem.reference();
        match source {
            Ok(Source::Bytes(bytes)) => Box::new(move || reference.solve(Source::Bytes(bytes))),
            Ok(Source::Compressed(data)) => {
                Box::new(move || reference.solve(Source::Compressed(data)))
            }
            // A stream cannot move to a worker, and the next file may come out of the same one.
            stream => {
                let solved = stream.map_err(InputError::from).and_then(|it| reference.solve(it));
                Box::new(move || solved)
            }
        }
    }

    /// With a launch for each case, it gives the first that fails, or else the most that any used.
    fn judge_test(&self, test: &Test) -> Result<Judgement, Error> {
        let Some(cases) = self.problem.reference().per_case_tests(test)? else {
            return self.judge_one_run(test);
        };
        let (mut peak, mut last) = (Usage::default(), None);
        for (number, case) in (1..).zip(&cases) {
            let mut judgement = self.judge_one_run(case)?;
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

    fn judge_one_run(&self, test: &Test) -> Result<Judgement, Error> {
        let limits = Limits { cpu: self.time_limit.of(test.game), ..self.runner.limits() };
        self.problem.judge(test, self.runner, limits, &|| false)
    }
}
