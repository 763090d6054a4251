//! `grundy stress`.

mod report;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use grundy::engine::Options;
use grundy::game::Game;
use grundy::internal::output::{Output, Outputs};
use grundy::internal::problem::{
    Counterexample, Error, GameParts, Problem, Schedule, SearchSpace, Subject,
};
use grundy::internal::stress::{Budget, Reduced, Saved, StressTest, Tally};
use grundy::internal::{Counted, MIXED};
use grundy::verify::Standard;
use indicatif::HumanCount;

use crate::options::{Format, JobsArg, ShardArg, game_parser};
use crate::program_args::{ProgramArgs, with_advice};
use crate::progress::Ticker;
use crate::signals;
use crate::status::{self, Outcome};
use report::Summary;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const MAX_PACKED: i64 = 1_000_000;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy stress forest solution.cpp
  grundy stress forest --sanitize solution.cpp
  grundy stress sharti --time 1m -- java -cp build Main
  grundy stress forest    (checks the engine itself)")]
pub struct Args {
    /// The game
    #[arg(value_parser = game_parser(), ignore_case = true)]
    game: &'static dyn Game,

    /// A source file in C, C++, Rust, Go, Java, Python or JavaScript; or an executable
    #[arg(conflicts_with = "program")]
    source: Option<OsString>,

    /// A command with its arguments, run with no shell [default: check the engine itself]
    #[arg(last = true)]
    program: Vec<OsString>,

    /// How long to search [default: 10s, or no limit with --runs]
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    time: Option<Duration>,

    /// How many launches to make at most
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU64>,

    /// Fixes every input [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Try only this shape; `gen GAME --list-shapes` lists them
    #[arg(long, value_name = "NAME", default_value = MIXED)]
    shape: String,

    /// The most vertices or rectangles in a case [default: the statement's]
    #[arg(long, value_name = "N")]
    size: Option<NonZeroU32>,

    /// Put this many cases in each launch, whatever the statement allows
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_PACKED))]
    pack: Option<u32>,

    /// How long to shrink a failing input
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = humantime::parse_duration)]
    shrink_time: Duration,

    /// Where to save a failing input and its answers
    #[arg(long, value_name = "DIR", default_value = "counterexamples")]
    save: PathBuf,

    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    running: ProgramArgs,

    #[command(flatten)]
    shard: ShardArg,

    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(self, outcome: &mut Outcome) -> anyhow::Result<()> {
        self.stress(outcome).map_err(with_advice)
    }

    fn stress(mut self, outcome: &mut Outcome) -> anyhow::Result<()> {
        Outputs::check_folder(&self.save)?;
        self.program.extend(self.source.take());
        let space = self.space();
        let (seed, schedule) = (space.seed, Schedule::new(self.game, space)?);
        if self.size.is_some_and(|size| size.get() > schedule.largest()) {
            status::print_note(format_args!(
                "note: the statement allows no size above {}",
                schedule.largest()
            ));
        }
        signals::interrupt_on_signal();
        let runner = match self.program.is_empty() {
            true => None,
            false => Some(
                self.running
                    .runner(&self.program, Some(self.game), || Saved::paths_in(&self.save))?,
            ),
        };
        let subject = runner.as_ref().map_or(Subject::Engine, Subject::Program);
        let problem = &self.problem(schedule);
        let stress = StressTest { problem, subject, workers: self.jobs.workers() };
        let (tally, found) = self.search(&stress)?;
        let reduced = found.map(|found| self.reduce(&stress, found)).transpose()?;

        let report = Summary { args: &self, seed, tally, reduced };
        let text = match self.format {
            Format::Plain => report.text()?,
            Format::Jsonl => format!("{}\n", report.json()),
        };
        outcome.allow_closed_pipe();
        let written = Output::stdout().write_all(text.as_bytes());
        if let Some(reduced) = report.reduced {
            outcome.finding();
            reduced.saved?;
        }
        Ok(written?)
    }

    fn space(&self) -> SearchSpace {
        // A short seed is easy to type, and every reader of JSON holds it exactly.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
        let pack = self.pack.and_then(NonZeroU32::new);
        SearchSpace { seed, shape: self.shape.clone(), size: self.size, pack }
            .shard(self.shard.shard)
    }

    fn search(&self, stress: &StressTest<'_>) -> Result<(Tally, Option<Counterexample>), Error> {
        let launches = self.runs.map(NonZeroU64::get);
        let time = self.time.or(launches.is_none().then_some(DEFAULT_TIME));
        let (start, mut ticker) = (Instant::now(), Ticker::new());
        stress.search(Budget { launches, time }, |tally| {
            ticker.show(|| {
                let [launches, cases] = [tally.launches, tally.coverage.cases].map(|count| {
                    let rate = count as f64 / start.elapsed().as_secs_f64();
                    (HumanCount(count), HumanCount(rate as u64))
                });
                format!(
                    "{} launches ({}/s), {} cases ({}/s)",
                    launches.0, launches.1, cases.0, cases.1
                )
            });
        })
    }

    /// The game, with the schedule as its generator. Shrinking keeps to the statement.
    fn problem(&self, schedule: Schedule) -> Problem {
        let mut games = GameParts::new(Options::new(&[self.game]), NonZeroUsize::MIN);
        (games.standard, games.whole_files) = (Standard::Statement, self.pack.is_some());
        games.into_problem().with_generator(Arc::new(schedule))
    }

    fn reduce(&self, stress: &StressTest<'_>, found: Counterexample) -> Result<Reduced, Error> {
        let (verdict, mut ticker) = (found.failure.verdict(), Ticker::new());
        stress.reduce(found, &self.save, self.shrink_time, |test| {
            ticker.show(|| {
                format!("{verdict}; shrinking, {} left", Counted(test.size() as u64, "number"))
            });
        })
    }
}
