//! `grundy judge`.

pub mod program;
mod summary;

use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;
use grundy::engine::Engine;
use grundy::error::{Counted, Fault};
use grundy::judge::{Judge, Judged};
use grundy::output::{Kind, Output, Outputs};
use grundy::process::{self, Program, Verdict};
use grundy::suite::Suite;
use grundy::workers::Workers;
use serde_json::json;

use crate::options::{Format, GameArg, JobsArg, SuiteArgs};
use crate::progress::Ticker;
use crate::status::{self, NO_TEST, Outcome};
use program::{LimitArgs, size};
use summary::Summary;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy judge tests.zip solution.cpp
  grundy judge --time-limit 1s tests/ -- pypy3 solution.py")]
pub struct Args {
    /// Files, folders and archives of tests. Without `--`, one is a source file or an executable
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
    suite: SuiteArgs,

    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(mut self, outcome: &mut Outcome) -> anyhow::Result<()> {
        if self.program.is_empty() {
            self.program = vec![self.take_program()?];
        }
        let suite = self.suite.suite(&self.paths, &self.game.options().games);
        let mut output = Outputs::beside(&suite).open(None, Kind::Report)?;
        let mut summary = Summary::default();
        match self.judge(&suite, &mut output, &mut summary, outcome) {
            Err(error) if matches!(error.downcast_ref(), Some(process::Error::Stopped)) => {}
            end => end?,
        }
        status::mention_strangers(&suite);
        let has_met_none = summary.tests() == 0 && outcome.is_clean();
        if has_met_none && !process::is_interrupted() && !suite.has_input_elsewhere() {
            bail!(NO_TEST);
        }
        outcome.only_prints_from_here();
        match self.format {
            Format::Plain => output.write_all(format!("{summary}\n").as_bytes())?,
            Format::Jsonl => status::print_note(&summary),
        }
        Ok(())
    }

    /// Takes the program out of the paths: the one source file, or else the last executable.
    fn take_program(&mut self) -> anyhow::Result<OsString> {
        let mut sources: Vec<_> =
            self.paths.extract_if(.., |path| Program::is_source(path)).collect();
        if sources.is_empty()
            && let Some(at) = self.paths.iter().rposition(|path| is_executable(path))
        {
            // A bare name would be looked up on the PATH.
            sources.push(Path::new(".").join(self.paths.remove(at)).components().collect());
        }
        match <[_; 1]>::try_from(sources) {
            Ok([program]) => Ok(program.into()),
            Err(_) => {
                bail!("name one program: a source file, an executable, or a command after `--`")
            }
        }
    }

    fn judge(
        &self,
        suite: &Suite,
        output: &mut Output,
        summary: &mut Summary,
        outcome: &mut Outcome,
    ) -> anyhow::Result<()> {
        let (options, runner) = (self.game.options(), &self.limits.runner(&self.program)?);
        // One thread solves tests far faster than any number of them can run a program.
        let engine = Engine::new(options, Workers::new(NonZeroUsize::MIN));
        let (mut ticker, mut has_crashed) = (Ticker::new(), false);
        Judge { runner, engine, workers: self.jobs.workers(), settings: Default::default() }.run(
            suite,
            |judged| {
                match &judged.outcome {
                    Ok(judgement) if judgement.verdict == Verdict::Accepted => {}
                    // The test may be fine, so it gets no line that calls it invalid.
                    Err(error) if matches!(error.fault, Fault::Machine(_)) => {
                        ticker.suspend(|| outcome.input_error(&judged.name, error));
                        return Ok(());
                    }
                    _ => outcome.finding(),
                }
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
            },
        )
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

/// Whether it is a program. The permission alone does not tell, as every file has it on some disks.
fn is_executable(path: &Path) -> bool {
    let may_run =
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    may_run && grundy::suite::starts_like_a_program(path)
}
