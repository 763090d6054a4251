//! `grundy judge`.

pub mod program;
mod summary;

use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::bail;
use grundy::engine::Engine;
use grundy::error::Counted;
use grundy::judge::{Judge, Judged};
use grundy::process::{self, Program, Verdict};
use grundy::suite::Suite;
use grundy::workers::Workers;
use serde_json::json;

use crate::options::{Format, GameArg, JobsArg, ShardArg};
use crate::output::Output;
use crate::progress::Ticker;
use crate::status::{self, NO_TEST, Status};
use program::{LimitArgs, size};
use summary::Summary;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy judge tests.zip solution.cpp
  grundy judge --time-limit 1s tests/ -- pypy3 solution.py")]
pub struct Args {
    /// Files, folders and archives of tests. Without `--`, one is a .cpp, .c, .rs or .py file
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// A command with its arguments, run with no shell; or a source file, which is built once
    #[arg(last = true)]
    program: Vec<OsString>,

    /// How to write each test's result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    game: GameArg,

    #[command(flatten)]
    shard: ShardArg,

    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<Status> {
        if self.program.is_empty() {
            let sources = self.paths.extract_if(.., |path| Program::is_source(path));
            self.program.extend(sources.map(OsString::from));
            if self.program.len() != 1 {
                bail!("name one program: a .cpp, .c, .rs or .py file, or a command after `--`");
            }
        }
        let (mut output, mut summary) = (Output::create(None, &[])?, Summary::default());
        let suite = Suite::new(&self.paths, &self.game.options().games).shard(self.shard.shard);
        match self.judge(&suite, &mut output, &mut summary) {
            Err(error) if matches!(error.downcast_ref(), Some(process::Error::Stopped)) => {}
            end => end?,
        }
        if summary.tests() == 0 && !process::is_interrupted() && !suite.has_input_elsewhere() {
            bail!(NO_TEST);
        }
        match self.format {
            Format::Plain => output.write_all(format!("{summary}\n").as_bytes())?,
            Format::Jsonl => status::print_note(&summary),
        }
        Ok(summary.status())
    }

    fn judge(
        &self,
        suite: &Suite,
        output: &mut Output,
        summary: &mut Summary,
    ) -> anyhow::Result<()> {
        let (options, runner) = (self.game.options(), &self.limits.runner(&self.program)?);
        // One thread solves tests far faster than any number of them can run a program.
        let engine = Engine::new(options, Workers::new(NonZeroUsize::MIN));
        let (mut ticker, mut has_crashed) = (Ticker::new(), false);
        Judge { runner, engine, workers: self.jobs.workers() }.run(suite, |judged| {
            summary.add(&judged);
            let line = match self.format {
                Format::Plain => self.line(&judged) + "\n",
                Format::Jsonl => format!("{}\n", self.record(&judged)),
            };
            ticker.suspend(|| output.write_all(line.as_bytes()))?;
            // The first crash's last words stand for the others, which would bury the verdicts.
            if let Ok(judgement) = &judged.outcome
                && judgement.verdict == Verdict::RuntimeError
                && self.format == Format::Plain
                && !std::mem::replace(&mut has_crashed, true)
                && let Some(words) = program::last_words(judgement)
            {
                ticker.suspend(|| status::print_note(words));
            }
            ticker.show(|| format!("{} judged", Counted(summary.tests(), "test")));
            Ok(())
        })
    }

    fn line(&self, Judged { name, outcome }: &Judged) -> String {
        let judgement = match outcome {
            Ok(judgement) => judgement,
            Err(error) => return format!("{:<24} {name}: {error}", "invalid"),
        };
        let (verdict, usage) = (judgement.verdict, judgement.run.usage);
        let (time, memory) = (usage.cpu.as_millis(), size(usage.memory).to_string());
        let line = format!("{verdict:<3} {time:>6} ms {memory:>9}  {name}");
        match program::reason(judgement, self.limits.limits()) {
            Some(reason) => format!("{line}: {reason}"),
            None => line,
        }
    }

    fn record(&self, Judged { name, outcome }: &Judged) -> serde_json::Value {
        let file = name.to_text();
        let judgement = match outcome {
            Ok(judgement) => judgement,
            Err(error) => {
                return json!({ "file": file, "verdict": "invalid", "reason": error.to_string() });
            }
        };
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        let usage = judgement.run.usage;
        let mut record = json!({
            "file": file,
            "verdict": judgement.verdict.to_string(),
            "cpu_ms": milliseconds(usage.cpu),
            "wall_ms": milliseconds(usage.wall),
            "memory_bytes": usage.memory,
        });
        if let Some(reason) = program::reason(judgement, self.limits.limits()) {
            record["reason"] = reason.into();
            record["stderr"] = String::from_utf8_lossy(&judgement.run.stderr).into();
        }
        if let Some(mismatch) = &judgement.mismatch {
            record["case"] = mismatch.case.into();
        }
        record
    }
}
