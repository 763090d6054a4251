//! Takes one batch of tests after another through building, running and reporting.

use std::ffi::OsString;

use anyhow::{anyhow, bail};
use grundy::internal::Workers;
use grundy::internal::batch::{Batch, Index, Overrides, Purpose, Tasks};
use grundy::internal::judge::{
    Entrant, Judge, Measured, Row, RunResult, Scoreboard, State, TestResults,
};
use grundy::internal::package::{Package, PackageError, TimeRule};
use grundy::internal::process::{self, Options, Runner, Verdict};
use grundy::{InputError, Name, Shard};

use super::report::{Report, Results};
use super::shrink_command::ShrinkCommand;
use crate::part_args::Hidden;
use crate::program_args::{ProgramArgs, with_advice};
use crate::progress::Ticker;
use crate::status::{self, Outcome};

const NO_PROGRAM: &str =
    "name a program: a source file, an executable, --programs DIR, or a command after `--`";

/// A program that can run, with the index of its row.
type RowRunner = (usize, Runner);

pub struct Judging<'a> {
    /// The user's programs. With none, each package's own submissions are judged.
    pub entrants: Vec<Entrant>,
    pub overrides: &'a Overrides,
    pub running: &'a ProgramArgs,
    /// The flags of the command that is offered under the first failure, unless none is to be.
    pub stress_flags: Option<Vec<OsString>>,
    pub fails_fast: bool,
    pub shard: Shard,
    pub hidden: Hidden<'a>,
    pub workers: &'a Workers,
    pub report: Report,
    pub has_had_package: bool,
    pub unrecognised: Vec<Name>,
}

impl<'a> Judging<'a> {
    /// Judges the tests outside any package.
    pub fn judge_loose(
        &mut self,
        mut index: Box<Index>,
        outcome: &mut Outcome,
    ) -> anyhow::Result<()> {
        let rest = std::mem::take(&mut index.rest);
        for (name, error) in &rest.unreadable {
            outcome.input_error(name, &InputError::unreadable(error));
        }
        self.unrecognised = rest.unrecognised;
        let is_needless = self.has_had_package && index.count() == Some(0);
        if is_needless { Ok(()) } else { self.judge_batch(&Batch::Loose(index), outcome) }
    }

    /// Judges a package. What goes wrong with one does not keep the others from being judged.
    pub fn judge_package(
        &mut self,
        batch: Result<Batch, PackageError>,
        outcome: &mut Outcome,
    ) -> anyhow::Result<()> {
        self.has_had_package = true;
        let batch = match batch {
            Ok(batch) => batch,
            Err(error) => {
                outcome.error(&error.into());
                return Ok(());
            }
        };
        match self.judge_batch(&batch, outcome) {
            Err(error) if ends_only_its_package(&error) => {
                let name = batch.name().expect("it is a package").to_string();
                outcome.error(&with_advice(error).context(name));
                Ok(())
            }
            end => end,
        }
    }

    fn judge_batch(&mut self, batch: &Batch, outcome: &mut Outcome) -> anyhow::Result<()> {
        if let Some(reason) = batch.why_unsupported(self.overrides) {
            bail!(reason);
        }
        let entrants: Vec<_> = match batch.package() {
            Some(package) if self.entrants.is_empty() => {
                package.submissions.iter().map(Entrant::from).collect()
            }
            _ => self.entrants.clone(),
        };
        match batch.package() {
            _ if !entrants.is_empty() => {}
            Some(_) => bail!("it has no submissions; {NO_PROGRAM}"),
            None if self.has_had_package => {
                bail!("some tests lie outside the packages; {NO_PROGRAM}")
            }
            None => bail!(NO_PROGRAM),
        }
        let helper_options = self.running.sandbox.options(|| self.hidden.during(batch))?;
        let options = batch.program_options(self.running.apply_to(helper_options.clone()));
        let mut tasks =
            Tasks::build(batch, self.overrides, Purpose::Judge, &|_| Ok(helper_options.clone()))?;
        let (rows, runners) = self.build(&entrants, &options, batch.name(), outcome)?;
        let (row_of, runners): (Vec<_>, Vec<_>) =
            runners.iter().map(|(row, it)| (*row, it)).unzip();
        let mut measured = Measured::default();
        if let Some(package) = batch.package() {
            for note in &tasks.notes {
                status::print_note(format_args!("note: {}: {note}", package.name));
            }
            let plain = batch.program_options(helper_options);
            let are_own_and_plain =
                self.entrants.is_empty() && !options.sanitize && options.file_io == plain.file_io;
            let accepted =
                row_of.iter().zip(&runners).filter(|(row, _)| entrants[**row].is_to_pass());
            let built = are_own_and_plain.then(|| accepted.map(|(_, runner)| *runner).collect());
            measured = self.derive_time_limit(package, &mut tasks, built, &plain)?;
        }
        let mut board = Scoreboard::new(rows, batch.package());
        let (judge, tasks) = (self.judge_with(&runners), tasks.shard(self.shard));
        let mut ticker = Ticker::new();
        ticker.set_total(tasks.count());
        let end = judge.run_reusing(&measured, &tasks, |test| {
            board.add(&test, &row_of);
            let programs = row_of.iter().map(|&row| &entrants[row]);
            ticker.suspend(|| {
                self.report_test(
                    &test,
                    programs.clone().map(|it| &it.name),
                    batch.name(),
                    outcome,
                )?;
                self.offer_shrinking(&test, programs, batch.package());
                anyhow::Ok(())
            })?;
            ticker.show_count(board.tests, "test");
            anyhow::Ok(())
        });
        drop(ticker);
        let has_all_tests = self.shard == Shard::WHOLE && !process::is_interrupted();
        let results = Results {
            package: batch.name().cloned(),
            board,
            has_all_tests,
            fails_fast: self.fails_fast,
        };
        let is_unexpected =
            |row: &Row| row.state != State::Unjudged && !results.is_as_expected(row);
        if self.report.has_table()
            && results.board.tests > 0
            && results.board.rows.iter().any(is_unexpected)
        {
            outcome.finding();
        }
        self.report.add(results)?;
        end
    }

    /// Gives a row for each program, and a runner for each that can run.
    fn build(
        &mut self,
        entrants: &[Entrant],
        options: &Options,
        package: Option<&Name>,
        outcome: &mut Outcome,
    ) -> anyhow::Result<(Vec<Row>, Vec<RowRunner>)> {
        let mut ticker = Ticker::new();
        ticker.set_total(Some(entrants.len() as u64));
        let built = Entrant::build_all(entrants, options, self.workers, |done| {
            ticker.show_count(done, "build");
        });
        drop(ticker);
        let (mut rows, mut runners) = (Vec::new(), Vec::new());
        for (index, (entrant, runner)) in entrants.iter().zip(built).enumerate() {
            let state = match runner {
                Ok(runner) => {
                    runners.push((index, runner));
                    State::Ran
                }
                Err(error) if !self.report.has_table() || process::is_interrupted() => {
                    return Err(error.into());
                }
                Err(process::Error::Build { messages, .. }) => {
                    outcome.finding();
                    self.report.compile_error(package, &entrant.name, &messages)?;
                    State::CompileError
                }
                Err(error) => {
                    outcome.error(&with_advice(error.into()));
                    State::Unjudged
                }
            };
            rows.push(Row::new(entrant, state));
        }
        Ok((rows, runners))
    }

    /// Sets the time limit of a package that derives it from its accepted submissions. Unless those
    /// are `built` already, they are built with `options` for this alone.
    fn derive_time_limit<'r>(
        &self,
        package: &Package,
        tasks: &mut Tasks<'_>,
        built: Option<Vec<&'r Runner>>,
        options: &Options,
    ) -> Result<Measured<'r>, process::Error> {
        let is_derived = matches!(package.time_limit, TimeRule::FromAccepted { .. });
        if !is_derived || self.running.limit_rules().user.time.is_some() {
            return Ok(Measured::default());
        }
        if let Some(accepted) = built {
            return self.measure(package, tasks, &accepted);
        }
        let accepted = package.submissions.iter().map(Entrant::from).filter(Entrant::is_to_pass);
        let built = Entrant::build_all(&Vec::from_iter(accepted), options, self.workers, |_| {});
        self.measure(package, tasks, &Vec::from_iter(built.iter().flatten()))?;
        Ok(Measured::default())
    }

    /// Runs a package's `accepted` submissions, and sets its time limit by them.
    fn measure<'r>(
        &self,
        package: &Package,
        tasks: &mut Tasks<'_>,
        accepted: &[&'r Runner],
    ) -> Result<Measured<'r>, process::Error> {
        let measured = Measured::take(self.judge_with(&[]), accepted, tasks)?;
        tasks.time_limit =
            measured.longest().and_then(|longest| package.time_limit.derive(longest));
        let note = match tasks.time_limit {
            Some(limit) => format!("the time limit is {limit:?}, from the accepted submissions"),
            None => "no accepted submission passes a test, so the time limit is the default".into(),
        };
        status::print_note(format_args!("note: {}: {note}", package.name));
        Ok(measured)
    }

    fn judge_with<'r>(&self, runners: &'r [&'r Runner]) -> Judge<'r>
    where
        'a: 'r,
    {
        let limits = self.running.limit_rules();
        Judge { runners, limits, fails_fast: self.fails_fast, workers: self.workers }
    }

    /// Prints how to shrink a test, if it is the first that a program has failed.
    fn offer_shrinking<'e>(
        &mut self,
        test: &TestResults,
        programs: impl Iterator<Item = &'e Entrant>,
        package: Option<&Package>,
    ) {
        let Some(flags) = &self.stress_flags else { return };
        if let Some(command) =
            (ShrinkCommand { flags, overrides: self.overrides, package }).after(test, programs)
        {
            status::print_note(format_args!("to shrink it: {command}"));
            self.stress_flags = None;
        }
    }

    /// Reports what became of each of `programs` on one test.
    fn report_test<'n>(
        &mut self,
        test: &TestResults,
        programs: impl Iterator<Item = &'n Name>,
        package: Option<&Name>,
        outcome: &mut Outcome,
    ) -> std::io::Result<()> {
        let runs = match &test.runs {
            Ok(runs) => runs,
            Err(error) if error.is_test_fault() => {
                outcome.finding();
                return self.report.invalid(package, &test.name, error);
            }
            // The test may be fine, so it gets no line that calls it invalid.
            Err(error) => {
                outcome.input_error(&test.name, error);
                return Ok(());
            }
        };
        let has_table = self.report.has_table();
        for (run, program) in runs.iter().zip(programs) {
            match run {
                RunResult::Judged(judgement) => {
                    if !has_table && judgement.verdict != Verdict::Accepted {
                        outcome.finding();
                    }
                    self.report.run(package, &test.name, program, judgement)?;
                }
                RunResult::Failed(error) if has_table => {
                    outcome.error(&anyhow!("{}, judging {program}: {error}", test.name));
                }
                RunResult::Failed(error) => outcome.input_error(&test.name, error),
                RunResult::Skipped => {}
            }
        }
        Ok(())
    }
}

fn ends_only_its_package(error: &anyhow::Error) -> bool {
    use process::Error::{Launcher, NoSandbox, Stopped, Writable};
    let ends_all = matches!(
        error.downcast_ref(),
        Some(Stopped | NoSandbox(_) | Writable { .. } | Launcher(_))
    );
    !ends_all && !error.is::<std::io::Error>()
}
