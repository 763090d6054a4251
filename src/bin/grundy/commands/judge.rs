//! `grundy judge`.

pub mod failure;
mod judging;
pub mod lines;
mod report;
mod shrink_command;
mod summary;
mod table;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::bail;
use grundy::internal::batch::{Batch, Overrides, Purpose};
use grundy::internal::is_self_extracting;
use grundy::internal::judge::Entrant;
use grundy::internal::output::{Kind, Outputs};
use grundy::internal::process::{self, Program};

use crate::options::{GameArg, JobsArg, TestSetArgs};
use crate::part_args::{CheckerArg, Hidden, ReferenceArg};
use crate::program_args::{self, ProgramArgs};
use crate::signals;
use crate::status::{self, NO_TEST, Outcome};
use judging::Judging;
use report::{Format, Report};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy judge tests.zip solution.cpp
  grundy judge --checker float:1e-6 tests/ a.cpp b.py Main.java
  grundy judge tests.zip --programs class/ --format csv
  grundy judge package/
  grundy judge --time-limit 1s tests/ -- pypy3 solution.py")]
pub struct Args {
    /// Files, folders, archives and packages of tests. Without `--`, the source files and
    /// executables among them are the programs [default: a package's own submissions]
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// A command with its arguments, run with no shell; or a source file, which is built once
    #[arg(last = true)]
    program: Vec<OsString>,

    /// Judge every program below this folder; may be repeated
    #[arg(long, value_name = "DIR")]
    programs: Vec<PathBuf>,

    /// End each program at its first failing test
    #[arg(long)]
    fail_fast: bool,

    /// How to write the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Give a Sharti file of several boards to one launch, with its count line if it has one
    #[arg(long)]
    whole_files: bool,

    #[command(flatten)]
    reference: ReferenceArg,

    #[command(flatten)]
    checker: CheckerArg,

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
        let entrants = self.take_entrants()?;
        let overrides = &Overrides {
            whole_files: self.whole_files,
            reference: self.reference.command(),
            checker: self.checker.spec(),
            ..Overrides::new(self.game.games())
        };
        let set = &self.tests.to_test_set(&self.paths, &overrides.games).listed_once();
        let output = Outputs::protecting(set).open(None, Kind::Report)?;
        let has_table =
            entrants.len() != 1 || !self.programs.is_empty() || self.format == Format::Csv;
        let mut judging = Judging {
            entrants,
            overrides,
            running: &self.running,
            stress_flags: (self.format == Format::Plain).then(|| self.stress_flags()),
            fails_fast: self.fail_fast,
            shard: set.own_shard(),
            hidden: Hidden::new(set),
            workers: &self.jobs.workers(),
            report: Report::new(output, self.format, has_table),
            has_had_package: false,
            unrecognised: Vec::new(),
        };
        signals::interrupt_on_signal();
        let remainder = Batch::for_each_package(set, overrides.needs(Purpose::Judge), |batch| {
            judging.judge_package(batch, outcome)
        });
        let end = remainder.and_then(|it| judging.judge_loose(it.into_index(), outcome));
        match end {
            Err(error) if matches!(error.downcast_ref(), Some(process::Error::Stopped)) => {}
            end => end.map_err(program_args::with_advice)?,
        }
        status::note_unrecognised_files(&[judging.unrecognised, set.unrecognised()].concat());
        let has_met_none =
            !judging.has_had_package && judging.report.tests() == 0 && outcome.is_clean();
        if has_met_none && !process::is_interrupted() && !set.has_input_elsewhere() {
            bail!(NO_TEST);
        }
        outcome.allow_closed_pipe();
        Ok(judging.report.finish()?)
    }

    /// The flags that `stress` needs to run a program on a test in the same way.
    fn stress_flags(&self) -> Vec<OsString> {
        let whole_files = self.whole_files.then(|| "--whole-files".into());
        let parts = [self.game.flag(), self.reference.flag(), self.checker.flag(), whole_files];
        let patterns = self.tests.patterns().into_iter().map(|it| format!("--pattern={it}"));
        let flags = parts.into_iter().flatten().chain(patterns).map(OsString::from);
        flags.chain(self.running.flags()).collect()
    }

    /// Takes the programs out of the paths, and adds those of the folders.
    fn take_entrants(&mut self) -> anyhow::Result<Vec<Entrant>> {
        let mut entrants = match self.program.is_empty() {
            true => self.take_programs().iter().map(|path| Entrant::at(path)).collect(),
            false => vec![Entrant::of_command(self.program.clone())],
        };
        entrants.extend(program_args::entrants_in(&self.programs)?);
        Ok(entrants)
    }

    fn take_programs(&mut self) -> Vec<PathBuf> {
        let is_program = |path: &mut PathBuf| {
            !path.is_dir()
                && (Program::is_source(path)
                    || (Entrant::is_executable(path) && !is_self_extracting(path)))
        };
        let mut programs: Vec<_> = self.paths.extract_if(.., is_program).collect();
        // Some programs carry an archive of their own modules.
        if programs.is_empty()
            && self.programs.is_empty()
            && self.paths.len() > 1
            && let Some(last) = self.paths.iter().rposition(|path| Entrant::is_executable(path))
        {
            programs.push(self.paths.remove(last));
        }
        programs
    }
}
