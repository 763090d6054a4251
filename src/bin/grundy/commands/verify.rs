//! `grundy verify`.

mod report;
mod summary;

use std::collections::{BTreeMap, HashSet};
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::bail;
use grundy::TestSet;
use grundy::internal::output::{Kind, Outputs};
use grundy::verify::{Status, Verification};

use crate::options::{EngineArgs, Format, LimitArg, TestSetArgs};
#[cfg(unix)]
use crate::part_args::{CheckerArg, ReferenceArg, ValidatorArgs};
use crate::progress::Progress;
use crate::signals;
use crate::status::{self, Outcome};
use report::Report;
use summary::Summary;

const MAY_BE_ANOTHER_PROBLEM: &str = "note: no test is right as a built-in game's; name the game with \
    --game GAME, or for another problem pass --game none, --reference or --validator";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy verify --strict datasets/forest
  grundy verify tests.zip --validator validator.cpp --reference solution.cpp
  grundy verify packages/")]
pub struct Args {
    /// Files, folders, archives and packages; `-` is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Also hold tests to the statement's limits and its exact layout
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    limit: LimitArg,

    /// Neither need nor read answers, so that the exit status is a validator's
    #[arg(long)]
    inputs_only: bool,

    /// How to write the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Name the files that are not tests, instead of only counting them
    #[arg(long)]
    list_others: bool,

    /// Write to this file, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[cfg(unix)]
    #[command(flatten)]
    reference: ReferenceArg,

    #[cfg(unix)]
    #[command(flatten)]
    validators: ValidatorArgs,

    #[cfg(unix)]
    #[command(flatten)]
    checker: CheckerArg,

    #[cfg(unix)]
    #[command(flatten)]
    sandbox: crate::program_args::SandboxArgs,

    #[command(flatten)]
    tests: TestSetArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(mut self, outcome: &mut Outcome) -> anyhow::Result<()> {
        self.limit.check(self.engine.game.games())?;
        let mut seen = HashSet::new();
        self.paths.retain(|path| seen.insert(path.clone()));
        let mut set = self.tests.to_test_set(&self.paths, self.engine.game.games());
        // A shard may walk the set several times, and listing it means asking for each file's size.
        if self.tests.shard().count() > 1 {
            set = set.listed_once();
        }
        if self.output.is_some() {
            signals::clean_up_on_signal();
        }
        let mut outputs = Outputs::protecting(&set.clone().with_answers());
        #[cfg(unix)]
        outputs.protect(self.overrides().program_words());
        let mut output = outputs.open(self.output.as_deref(), Kind::Report)?;
        let mut report = Report {
            output: BufWriter::new(&mut output),
            format: self.format,
            is_for_stdout: self.output.is_none(),
            counts: BTreeMap::new(),
            trusted: 0,
        };
        let found = self.verify(&set, &mut report, outcome)?;

        if found.tests.iter().any(|test| test.status() != Status::Ok) {
            outcome.finding();
        }
        outcome.allow_closed_pipe();
        // Every test is counted, even once the output has failed.
        let added = found.tests.iter().map(|test| report.add(test)).fold(Ok(()), Result::and);
        let Report { counts, trusted, .. } = &report;
        let summary =
            Summary { found: &found, counts, trusted: *trusted, lists_others: self.list_others };
        let (summary, has_input) =
            (summary.to_string(), counts.keys().any(|&it| it != Status::NoInput));
        let is_none_right = has_input && counts.keys().all(|&it| it >= Status::Invalid);
        let written = added.and_then(|()| report.finish(&found.audits, &summary));
        drop(report);
        if is_none_right
            && self.engine.game.games().len() > 1
            && !found.tests.is_empty()
            && !self.strict
            && self.limit.bounds().is_empty()
        {
            status::print_note(MAY_BE_ANOTHER_PROBLEM);
        }
        for (name, error) in &found.unreadable {
            outcome.input_error(name, error);
        }
        if !found.unreadable.is_empty() {
            return Ok(written?);
        }
        if !has_input && !set.has_input_elsewhere() {
            bail!("no test found");
        }
        written?;
        Ok(output.commit()?)
    }
}

#[cfg(unix)]
impl Args {
    fn overrides(&self) -> grundy::internal::batch::Overrides {
        grundy::internal::batch::Overrides {
            method: self.engine.options().method,
            is_strict: self.strict,
            bounds: self.limit.bounds(),
            reference: self.reference.command(),
            checker: self.checker.spec(),
            validators: self.validators.specs(),
            ..grundy::internal::batch::Overrides::new(self.engine.game.games())
        }
    }

    /// Reports the tests that are done one at a time, and gives all the rest.
    fn verify(
        &self,
        set: &TestSet,
        report: &mut Report<impl Write>,
        outcome: &mut Outcome,
    ) -> anyhow::Result<Verification> {
        use grundy::internal::verify::{Event, Verifier};

        let hidden = crate::part_args::Hidden::new(set);
        let verifier = Verifier {
            overrides: &self.overrides(),
            options: &|batch| self.sandbox.helper_options(|| hidden.during(batch)),
            checks_answers: !self.inputs_only,
            threads: self.engine.threads(&self.paths),
        };
        let mut progress = Progress::over(&self.paths);
        let found = verifier.run(set, &mut |event| {
            match event {
                Event::Progress(work) => progress.advance(work.bytes, work.cases),
                Event::Note(package, note) => {
                    progress
                        .suspend(|| status::print_note(format_args!("note: {package}: {note}")));
                }
                Event::Test { test, is_answer_trusted } if test.findings.is_empty() => {
                    report.trusted += u64::from(is_answer_trusted);
                    report.add(test)?;
                }
                Event::Test { test, .. } => {
                    outcome.finding();
                    progress.suspend(|| report.add(test).and_then(|()| report.output.flush()))?;
                }
            }
            anyhow::Ok(())
        });
        found.map_err(crate::program_args::with_advice)
    }
}

#[cfg(not(unix))]
impl Args {
    /// Without programs to run, only the games' tests can be verified.
    fn verify(
        &self,
        set: &TestSet,
        _: &mut Report<impl Write>,
        _: &mut Outcome,
    ) -> anyhow::Result<Verification> {
        use grundy::internal::verify::{Audits, GameVerifier};
        use grundy::verify::Standard;

        self.engine.game.require_game("this needs a Unix system")?;
        let threads = self.engine.threads(&self.paths);
        let mut games = grundy::internal::problem::GameParts::new(self.engine.options(), threads);
        games.standard = if self.strict { Standard::Statement } else { Standard::Game };
        games.bounds = self.limit.bounds();
        let (mut audits, mut progress) = (Audits::default(), Progress::over(&self.paths));
        let verifier = GameVerifier { games: &games, checks_answers: !self.inputs_only };
        let found =
            verifier.run(set, &mut audits, &mut |work| progress.advance(work.bytes, work.cases));
        Ok(Verification { audits: audits.finish(self.engine.game.games()), ..found })
    }
}
