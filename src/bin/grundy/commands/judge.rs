//! `grundy judge`.

pub mod failure;
pub mod program;
mod summary;

use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;
use grundy::TestSet;
use grundy::internal::output::{Kind, Output, Outputs};
use grundy::internal::problem::GameParts;
use grundy::internal::process::{self, Hint, Program, Verdict};
use grundy::judge::{Judge, Judged, Judgement};
use serde_json::json;

use crate::options::{Format, GameArg, JobsArg, TestSetArgs};
use crate::progress::Ticker;
use crate::status::{self, NO_TEST, Outcome};
use crate::style;
use program::ProgramArgs;
use summary::Summary;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy judge tests.zip solution.cpp
  grundy judge --file-io game tests/ Main.java
  grundy judge --time-limit 1s tests/ -- pypy3 solution.py")]
pub struct Args {
    /// Files, folders and archives of tests. Without `--`, one of these paths is the program
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// A command with its arguments, run with no shell; or a source file, which is built once
    #[arg(last = true)]
    program: Vec<OsString>,

    /// How to write each test's result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Give a Sharti file of several boards to one launch, with its count line if it has one
    #[arg(long)]
    whole_files: bool,

    #[command(flatten)]
    running: ProgramArgs,

    #[command(flatten)]
    game: GameArg,

    #[command(flatten)]
    tests: TestSetArgs,

    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(mut self, outcome: &mut Outcome) -> anyhow::Result<()> {
        if self.program.is_empty() {
            self.program = vec![self.take_program()?];
        }
        let set = self.tests.to_test_set(&self.paths, &self.game.options().games);
        let mut output = Outputs::protecting(&set).open(None, Kind::Report)?;
        let mut summary = Summary::default();
        match self.judge(&set, &mut output, &mut summary, outcome) {
            Err(error) if matches!(error.downcast_ref(), Some(process::Error::Stopped)) => {}
            end => end.map_err(program::with_advice)?,
        }
        status::note_unrecognised_files(&set);
        let has_met_none = summary.tests() == 0 && outcome.is_clean();
        if has_met_none && !process::is_interrupted() && !set.has_input_elsewhere() {
            bail!(NO_TEST);
        }
        outcome.allow_closed_pipe();
        match self.format {
            Format::Plain => output.write_all(format!("{summary}\n").as_bytes())?,
            Format::Jsonl => status::print_note(console::strip_ansi_codes(&summary.to_string())),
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
        set: &TestSet,
        output: &mut Output,
        summary: &mut Summary,
        outcome: &mut Outcome,
    ) -> anyhow::Result<()> {
        let runner = &self.running.runner(&self.program, None, || set.paths_to_hide())?;
        // Each test is solved by the thread that runs the program on it.
        let mut games = GameParts::new(self.game.options(), NonZeroUsize::MIN);
        games.whole_files = self.whole_files;
        let (problem, time_limit) = (&games.into_problem(), self.running.time_limit());
        let judge = Judge { problem, runner, time_limit, workers: self.jobs.workers() };
        let (mut ticker, mut notes) = (Ticker::new(), Notes::default());
        let to_count = set.clone();
        ticker.count_total(move || to_count.count_inputs());
        judge.run(set, |judged| {
            match &judged.outcome {
                Ok(judgement) if judgement.verdict == Verdict::Accepted => {}
                // The test may be fine, so it gets no line that calls it invalid.
                Err(error) if !error.is_test_fault() => {
                    ticker.suspend(|| outcome.input_error(&judged.name, error));
                    return Ok(());
                }
                _ => outcome.finding(),
            }
            summary.add(&judged);
            let line = match self.format {
                Format::Plain => line(&judged) + "\n",
                Format::Jsonl => format!("{}\n", record(&judged)),
            };
            ticker.suspend(|| output.write_all(line.as_bytes()))?;
            if let (Ok(judgement), Format::Plain) = (&judged.outcome, self.format) {
                for note in notes.new_in(judgement) {
                    ticker.suspend(|| status::print_note(note));
                }
            }
            ticker.show_count(summary.tests(), "test");
            Ok(())
        })
    }
}

/// What has been said beside the verdicts. Each thing is said once, so that it does not bury them.
#[derive(Default)]
struct Notes {
    has_shown_stderr: bool,
    hints: Vec<Hint>,
}

impl Notes {
    fn new_in(&mut self, judgement: &Judgement) -> Vec<String> {
        let mut notes = Vec::new();
        let is_stderr_telling =
            judgement.verdict == Verdict::RuntimeError || judgement.hint == Some(Hint::Denied);
        if is_stderr_telling && !self.has_shown_stderr {
            notes.extend(failure::stderr_excerpt(judgement));
            self.has_shown_stderr = !notes.is_empty();
        }
        if let Some(hint) = judgement.hint.as_ref().filter(|hint| !self.hints.contains(hint)) {
            notes.push(format!("note: {}", failure::advice(hint)));
            self.hints.push(hint.clone());
        }
        notes
    }
}

fn line(Judged { name, outcome }: &Judged) -> String {
    let judgement = match outcome {
        Ok(judgement) => judgement,
        Err(error) => {
            return format!(
                "{:<24} {name}: {error}{}",
                style::warning("invalid"),
                status::advice_for(error)
            );
        }
    };
    let (verdict, usage) = (failure::styled(judgement.verdict), judgement.run.usage);
    let (time, memory) = (usage.cpu.as_millis(), failure::memory(usage.memory).to_string());
    let line = format!("{verdict:<3} {time:>6} ms {memory:>9}  {name}");
    match failure::reason(judgement) {
        Some(reason) => format!("{line}: {reason}"),
        None => line,
    }
}

fn record(Judged { name, outcome }: &Judged) -> serde_json::Value {
    let file = name.to_text();
    let judgement = match outcome {
        Ok(judgement) => judgement,
        Err(error) => {
            return json!({ "file": file, "verdict": "invalid", "reason": format!("{error}{}", status::advice_for(error)) });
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
    if let Some(reason) = failure::reason(judgement) {
        record["reason"] = reason.into();
        record["stderr"] = String::from_utf8_lossy(&judgement.run.stderr).into();
    }
    if let Some(case) = judgement.mismatch.as_ref().map(|it| it.case).or(judgement.launched_case) {
        record["case"] = case.into();
    }
    if let Some(hint) = &judgement.hint {
        record["hint"] = failure::advice(hint).into();
    }
    record
}

/// Whether it is a program. The permission alone does not tell, as every file has it on some disks.
fn is_executable(path: &Path) -> bool {
    let may_run =
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    may_run && grundy::internal::starts_like_a_program(path)
}
