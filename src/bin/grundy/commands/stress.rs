//! `grundy stress`.

mod report;
mod saved;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use grundy::error::Counted;
use grundy::game::Game;
use grundy::generate::MIXED;
use grundy::judge;
use grundy::output::{Output, Outputs};
use grundy::process;
use grundy::stress::{Budget, Find, Hunt, Plan, Schedule, Subject, Tally};
use indicatif::HumanCount;

use super::judge::program::{ProgramArgs, with_advice};
use crate::options::{Format, JobsArg, ShardArg, game_parser};
use crate::progress::Ticker;
use crate::signals;
use crate::status::{self, Outcome};
use report::{Counterexample, Ending, Report};
use saved::Saved;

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
        let plan = self.plan();
        let (seed, schedule) = (plan.seed, Schedule::new(self.game, plan)?);
        if self.size.is_some_and(|size| size.get() > schedule.largest()) {
            status::print_note(format_args!(
                "note: the statement allows no size above {}",
                schedule.largest()
            ));
        }
        signals::end_gently();
        let runner = match self.program.is_empty() {
            true => None,
            false => Some(
                self.running
                    .runner(&self.program, Some(self.game), || Saved::paths_in(&self.save))?,
            ),
        };
        let subject = runner.as_ref().map_or(Subject::Engine, Subject::Program);
        let hunt = Hunt { schedule, subject, workers: self.jobs.workers() };
        let (tally, find) = self.search(&hunt)?;
        let counterexample = find.map(|find| self.reduce(&hunt, find)).transpose()?;

        let report = Report { args: &self, seed, tally, counterexample };
        let text = match self.format {
            Format::Plain => report.text()?,
            Format::Jsonl => format!("{}\n", report.json()),
        };
        outcome.only_prints_from_here();
        let written = Output::stdout().write_all(text.as_bytes());
        if let Some(counterexample) = report.counterexample {
            outcome.finding();
            counterexample.saved?;
        }
        Ok(written?)
    }

    fn plan(&self) -> Plan {
        // A short seed is easy to type, and every reader of JSON holds it exactly.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
        let pack = self.pack.and_then(NonZeroU32::new);
        Plan { seed, shape: self.shape.clone(), size: self.size, pack }.shard(self.shard.shard)
    }

    fn search(&self, hunt: &Hunt<'_>) -> Result<(Tally, Option<Find>), judge::Error> {
        let launches = self.runs.map(NonZeroU64::get);
        let time = self.time.or(launches.is_none().then_some(DEFAULT_TIME));
        let (start, mut ticker) = (Instant::now(), Ticker::new());
        hunt.search(Budget { launches, time }, |tally| {
            ticker.show(|| {
                let [launches, cases] = [tally.launches, tally.cases].map(|count| {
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

    /// Saves a find, shrinks it and saves it again. A find that cannot be saved is still reported.
    fn reduce(&self, hunt: &Hunt<'_>, mut find: Find) -> Result<Counterexample, judge::Error> {
        let (mut saved, first_len) =
            (Saved::new(&self.save, &find.test), find.test.numbers().len());
        // An interrupt shows nothing either way.
        let repeats =
            |find: &Find| hunt.repeats(find).or_else(|e| e.is_stop().then_some(true).ok_or(e));
        let mut ending = Ending::Unrepeated;
        if repeats(&find)? {
            let (before, mut ticker) = (find.test.numbers().to_vec(), Ticker::new());
            let verdict = find.failure.verdict();
            let shrunk = hunt.shrink(find, self.shrink_time, |test| {
                let left = Counted(test.numbers().len() as u64, "number");
                ticker.show(|| format!("{verdict}; shrinking, {left} left"));
            })?;
            find = shrunk.find;
            saved = saved.and_then(|saved| saved.replace(&find.test));
            // What has passed a limit by a margin needs no more slow runs.
            let is_sure = find.test.numbers() == before || verdict == process::Verdict::TimeLimit;
            if is_sure || repeats(&find)? {
                ending = if shrunk.is_finished { Ending::Finished } else { Ending::OutOfTime };
            }
        }
        Ok(Counterexample { find, first_len, ending, saved })
    }
}
