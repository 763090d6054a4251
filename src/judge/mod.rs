//! Runs a program on the tests in files, folders and archives. The engine supplies the answers.

mod gather;
mod test;

pub use test::{Answer, Error, Judgement, Mismatch, Test};

use crate::engine::Engine;
use crate::error::InputError;
use crate::game::{CaseCount, Game};
use crate::input::Name;
use crate::process::{self, Limits, Runner, Usage, Verdict};
use crate::suite::Suite;
use crate::workers::Workers;
use gather::File;

/// Tests of up to this many numbers are queued in larger batches, so that the thread that reads
/// them takes a core from the program less often.
const MAX_SMALL_TEST: usize = 10_000;

/// A program, and what is needed to judge it.
#[derive(Debug)]
pub struct Judge<'a> {
    /// Runs the program.
    pub runner: &'a Runner,
    /// Reads and solves the tests.
    pub engine: Engine,
    /// How many tests run at once.
    pub workers: Workers,
    /// How the tests are handed to the program.
    pub settings: Settings,
}

/// How the tests are handed to a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// If set, a run gets this many times its game's own time limit, in place of the runner's.
    pub game_time_factor: Option<u32>,
    /// Whether every file is one launch, and keeps its count of cases if it has one. Otherwise a
    /// game whose statement has one case in a file gets a launch for each case.
    pub whole_files: bool,
}

impl Settings {
    /// The limits for a test of `game`, given the runner's.
    pub fn limits(&self, limits: Limits, game: &dyn Game) -> Limits {
        let cpu = self.game_time_factor.map_or(limits.cpu, |factor| game.time_limit() * factor);
        Limits { cpu, ..limits }
    }
}

/// What became of one test.
#[derive(Debug)]
pub struct Judged {
    /// Its input file.
    pub name: Name,
    /// The verdict, or what is wrong with the test itself.
    pub outcome: Result<Judgement, InputError>,
}

impl Judge<'_> {
    /// Judges each test of `suite`, and hands the results to `sink` in order.
    ///
    /// The program reads a test's numbers in the statement's layout, so that titles, odd blanks
    /// and byte-order marks are not held against it.
    ///
    /// # Errors
    ///
    /// The sink's error, or that the program cannot be run or was interrupted.
    pub fn run<E: From<process::Error>>(
        &self,
        suite: &Suite,
        mut sink: impl FnMut(Judged) -> Result<(), E>,
    ) -> Result<(), E> {
        let weigh = |judged: &Result<Judged, _>| match judged {
            Ok(Judged { outcome: Ok(judgement), .. }) => judgement.run.stderr.capacity(),
            _ => 0,
        };
        let deliver = |judged: Result<Judged, process::Error>| sink(judged?);
        self.workers.in_order(weigh, deliver, |window| {
            gather::tests(&self.engine, suite, |name, file| {
                let is_small =
                    file.as_ref().is_ok_and(|it| it.test.numbers.len() <= MAX_SMALL_TEST);
                let job = move || {
                    let outcome = match file.map(|file| self.judge(&file)) {
                        Ok(Ok(judgement)) => Ok(judgement),
                        Ok(Err(Error::Process(error))) => return Err(error),
                        Ok(Err(Error::Case(error))) => Err(error.into()),
                        Err(error) => Err(error),
                    };
                    Ok(Judged { name, outcome })
                };
                if is_small { window.submit_light(job) } else { window.submit(job) }
            })
        })
    }

    fn judge(&self, File { test, has_count }: &File) -> Result<Judgement, Error> {
        let is_count_optional = test.game.spec().case_count == CaseCount::Optional;
        if is_count_optional && !self.settings.whole_files && test.values.len() > 1 {
            return self.judge_each_case(test);
        }
        let mut input = test.input()?;
        if is_count_optional && self.settings.whole_files && *has_count {
            input.splice(..0, format!("{}\n", test.values.len()).into_bytes());
        }
        self.launch(test, &input)
    }

    /// Gives the first launch that fails, or else the most that any launch has used.
    fn judge_each_case(&self, test: &Test) -> Result<Judgement, Error> {
        let (mut peak, mut last) = (Usage::default(), None);
        for (index, case) in test.each_case().enumerate() {
            let mut judgement = self.launch(&case, &case.input()?)?;
            if judgement.verdict != Verdict::Accepted {
                judgement.launched_case = Some(index + 1);
                if let Some(mismatch) = &mut judgement.mismatch {
                    mismatch.case = index + 1;
                }
                return Ok(judgement);
            }
            peak = peak.max(judgement.run.usage);
            judgement.run.usage = peak;
            last = Some(judgement);
        }
        Ok(last.expect("the test has several cases"))
    }

    fn launch(&self, test: &Test, input: &[u8]) -> Result<Judgement, Error> {
        let limits = self.settings.limits(self.runner.limits(), test.game);
        test.run(self.runner, limits, input, &|| false)
    }
}
