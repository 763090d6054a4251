//! Takes one batch of tests after another through building, running and reporting.

use anyhow::{anyhow, bail};
use grundy::internal::Workers;
use grundy::internal::batch::{Batch, Overrides, Purpose, Tasks};
use grundy::internal::judge::{Entrant, Judge, Row, RunResult, Scoreboard, State};
use grundy::internal::package::{Expectation, Package, PackageError, TimeRule};
use grundy::internal::process::{self, Options, Runner, Verdict};
use grundy::{InputError, Name, Shard};

use super::report::{Report, Results};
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
    pub fails_fast: bool,
    pub shard: Shard,
    pub hidden: Hidden<'a>,
    pub workers: Workers,
    pub report: Report,
    pub has_had_package: bool,
    pub unrecognised: Vec<Name>,
}

impl Judging<'_> {
    /// Judges a batch. What goes wrong with one package does not keep the others from being judged.
    pub fn judge(
        &mut self,
        batch: Result<Batch, PackageError>,
        outcome: &mut Outcome,
    ) -> anyhow::Result<()> {
        let mut batch = match batch {
            Ok(batch) => batch,
            Err(error) => {
                self.has_had_package = true;
                outcome.error(&error.into());
                return Ok(());
            }
        };
        if let Batch::Loose(index) = &mut batch {
            let rest = std::mem::take(&mut index.rest);
            for (name, error) in &rest.unreadable {
                outcome.input_error(name, &InputError::unreadable(error));
            }
            self.unrecognised = rest.unrecognised;
            let is_needless = self.has_had_package && index.count() == Some(0);
            return if is_needless { Ok(()) } else { self.judge_batch(&batch, outcome) };
        }
        self.has_had_package = true;
        match self.judge_batch(&batch, outcome) {
            Err(error) if self.ends_only_its_package(&error) => {
                let name = batch.name().expect("it is a package").to_string();
                outcome.error(&with_advice(error).context(name));
                Ok(())
            }
            end => end,
        }
    }

    fn ends_only_its_package(&self, error: &anyhow::Error) -> bool {
        use process::Error::{Launcher, NoSandbox, Stopped, Writable};
        let ends_all = matches!(
            error.downcast_ref(),
            Some(Stopped | NoSandbox(_) | Writable { .. } | Launcher(_))
        );
        !ends_all && !error.is::<std::io::Error>()
    }

    fn judge_batch(&mut self, batch: &Batch, outcome: &mut Outcome) -> anyhow::Result<()> {
        if let Some(reason) = batch.why_unsupported() {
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
        if let Some(package) = batch.package() {
            tasks.notes.iter().for_each(|note| {
                status::print_note(format_args!("note: {}: {note}", package.name));
            });
            self.derive_time_limit(package, &mut tasks, &batch.program_options(helper_options))?;
        }
        let mut board = Scoreboard::new(rows, batch.package());
        let end = self.run(&tasks.shard(self.shard), &runners, &mut board, batch.name(), outcome);
        let has_all_tests = self.shard == Shard::WHOLE && !process::is_interrupted();
        let results = Results {
            package: batch.name().cloned(),
            board,
            has_all_tests,
            fails_fast: self.fails_fast,
        };
        let is_unexpected =
            |row: &Row| row.state != State::Unjudged && !row.is_as_expected(has_all_tests);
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
        let built = Entrant::build_all(entrants, options, &self.workers, |done| {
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

    /// Sets the time limit of a package that derives it from the time of its accepted submissions.
    fn derive_time_limit(
        &self,
        package: &Package,
        tasks: &mut Tasks<'_>,
        options: &Options,
    ) -> anyhow::Result<()> {
        let is_derived = matches!(package.time_limit, TimeRule::FromAccepted { .. });
        if !is_derived || self.running.limit_rules().user.time.is_some() {
            return Ok(());
        }
        let accepted =
            package.submissions.iter().filter(|it| it.expectation == Expectation::pass());
        let accepted: Vec<_> = accepted.map(Entrant::from).collect();
        let built = Entrant::build_all(&accepted, options, &self.workers, |_| {});
        let runners: Vec<_> = built.iter().flatten().collect();
        let longest = self.judge_with(&runners).longest_accepted_run(tasks)?;
        tasks.time_limit = longest.and_then(|longest| package.time_limit.derive(longest));
        let name = &package.name;
        status::print_note(match tasks.time_limit {
            Some(limit) => {
                format!("note: {name}: the time limit is {limit:?}, from the accepted submissions")
            }
            None => format!("note: {name}: it has no accepted submission to set the time limit by"),
        });
        Ok(())
    }

    fn judge_with<'a>(&'a self, runners: &'a [&'a Runner]) -> Judge<'a> {
        let limits = self.running.limit_rules();
        Judge { runners, limits, fails_fast: self.fails_fast, workers: &self.workers }
    }

    fn run(
        &mut self,
        tasks: &Tasks<'_>,
        runners: &[RowRunner],
        board: &mut Scoreboard,
        package: Option<&Name>,
        outcome: &mut Outcome,
    ) -> anyhow::Result<()> {
        let (row_of, runners): (Vec<_>, Vec<_>) =
            runners.iter().map(|(row, runner)| (*row, runner)).unzip();
        let (limits, fails_fast) = (self.running.limit_rules(), self.fails_fast);
        let judge = Judge { runners: &runners, limits, fails_fast, workers: &self.workers };
        let (mut ticker, report) = (Ticker::new(), &mut self.report);
        ticker.set_total(tasks.count());
        judge.run(tasks, |test| {
            board.add(&test, &row_of);
            let runs = match &test.runs {
                Ok(runs) => &runs[..],
                Err(error) if error.is_test_fault() => {
                    outcome.finding();
                    ticker.suspend(|| report.invalid(package, &test.name, error))?;
                    &[]
                }
                // The test may be fine, so it gets no line that calls it invalid.
                Err(error) => {
                    ticker.suspend(|| outcome.input_error(&test.name, error));
                    &[]
                }
            };
            for (run, &row) in runs.iter().zip(&row_of) {
                let program = &board.rows[row].name;
                match run {
                    RunResult::Judged(judgement) => {
                        if !report.has_table() && judgement.verdict != Verdict::Accepted {
                            outcome.finding();
                        }
                        ticker.suspend(|| report.run(package, &test.name, program, judgement))?;
                    }
                    RunResult::Failed(error) if report.has_table() => {
                        let error = anyhow!("{}, judging {program}: {error}", test.name);
                        ticker.suspend(|| outcome.error(&error));
                    }
                    RunResult::Failed(error) => {
                        ticker.suspend(|| outcome.input_error(&test.name, error));
                    }
                    RunResult::Skipped => {}
                }
            }
            ticker.show_count(board.tests, "test");
            anyhow::Ok(())
        })
    }
}
