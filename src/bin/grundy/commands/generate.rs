//! `grundy gen`.

#[cfg(unix)]
mod package;

use std::io::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use bytesize::ByteSize;
use grundy::Nimber;
use grundy::game::{Constraints, Game};
use grundy::generate::{Outcome, Recipe};
use grundy::internal::generate::{Destination, InputFile, answers_text};
use grundy::internal::output::{Finished, Kind, Output, Outputs};
use grundy::internal::{MIXED, shape_names};

use crate::options::{JobsArg, LimitArg, game_parser};
use crate::progress::Progress;
use crate::{signals, status};

const EXAMPLES: &str = "Examples:
  grundy gen forest --shape deep --size 20000 --cases 10 -o deep.in --answers deep.ans
  grundy gen sharti --size 50000 --outcome second
  grundy gen sharti --suite tests.zip
  grundy gen forest --suite forest --layout kattis --group 30:n=2000 --group 70
  grundy gen --generator gen.py --reference solution.cpp --suite tests --cases 50";

const DEFAULT_SIZE: u32 = 20;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The game of the tests, which --generator can do without
    #[arg(value_parser = game_parser(), ignore_case = true)]
    game: Option<&'static dyn Game>,

    #[command(flatten)]
    batch: BatchArgs,

    /// How many cases to write, or with --generator how many tests [default: 1, or 20 tests]
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroU32>,

    #[command(flatten)]
    limit: LimitArg,

    /// The same seed gives the same bytes, at any -j and on any machine
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Print the shapes, one a line
    #[arg(long, conflicts_with = "suite")]
    list_shapes: bool,

    /// Write a set of tests with their answers into a folder, X.zip or X.jsonl
    #[arg(long, value_name = "DIR", conflicts_with = "BatchArgs")]
    suite: Option<PathBuf>,

    /// Let --suite replace files whose content differs
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    jobs: JobsArg,

    #[cfg(unix)]
    #[command(flatten)]
    package: package::PackageArgs,
}

#[derive(clap::Args)]
struct BatchArgs {
    /// What the cases look like; see --list-shapes
    #[arg(long, value_name = "NAME", default_value = MIXED)]
    shape: String,

    /// About this many vertices or rectangles a case, never more [default: 20, or what --limit allows]
    #[arg(long, value_name = "N")]
    size: Option<u32>,

    /// Write about this much, such as 256MB, instead of a number of cases
    #[arg(long, value_name = "SIZE", conflicts_with = "cases")]
    bytes: Option<ByteSize>,

    /// Who wins
    #[arg(long, value_enum, default_value_t)]
    outcome: Outcome,

    /// Give every case exactly this Grundy value
    #[arg(long, value_name = "V", conflicts_with = "outcome")]
    grundy: Option<u32>,

    /// Write the input to this file, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write the answers to this file
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
}

impl Args {
    pub fn run(self, outcome: &mut status::Outcome) -> anyhow::Result<()> {
        #[cfg(unix)]
        self.package.check(self.suite.is_some())?;
        let names_file =
            [&self.suite, &self.batch.output, &self.batch.answers].map(Option::is_some);
        if names_file.contains(&true) {
            signals::clean_up_on_signal();
        }
        // With two outputs, a reader that leaves one early would cost the other its end.
        if self.batch.answers.is_none() {
            outcome.allow_closed_pipe();
        }
        match &self.suite {
            _ if self.list_shapes => self.list_shapes(),
            Some(path) => {
                let notes = self.write_suite(Destination { path, force: self.force })?;
                notes.iter().for_each(|note| status::print_note(format_args!("note: {note}")));
                Ok(())
            }
            None => self.write_batch(),
        }
    }

    fn game(&self) -> anyhow::Result<&'static dyn Game> {
        self.game.context("name a GAME, or for another problem pass --generator and --reference")
    }

    /// Writes the suite, and gives the notes on it.
    fn write_suite(&self, destination: Destination<'_>) -> anyhow::Result<Vec<String>> {
        #[cfg(unix)]
        if self.package.has_generator() {
            return self.package.write(self, destination);
        }
        ensure!(
            self.cases.is_none(),
            "--cases cannot be used with a game's own --suite; for fewer cases a file, pass --limit cases=N"
        );
        #[cfg(unix)]
        return self.package.write(self, destination);
        #[cfg(not(unix))]
        {
            use grundy::internal::generate::GameSuite;
            let suite = GameSuite::new(self.game()?, self.seed, &self.limit.bounds(), &[])?;
            Ok(suite.write_plain(destination, &self.jobs.workers())?)
        }
    }

    fn list_shapes(&self) -> anyhow::Result<()> {
        let line = |(name, about)| format!("{name:<12} {about}\n");
        let text: String = shape_names(self.game()?).map(line).collect();
        Ok(Output::stdout().write_all(text.as_bytes())?)
    }

    fn write_batch(&self) -> anyhow::Result<()> {
        let (args, seed, workers) = (&self.batch, self.seed, self.jobs.workers());
        let outcome = args.grundy.map_or(args.outcome, |value| Outcome::Exact(Nimber(value)));
        let game = self.game()?;
        let limits = Constraints::new(game, &self.limit.bounds())?;
        let cases = self.cases.map_or(1, NonZeroU32::get);
        let size = args.size.unwrap_or_else(|| default_size(&limits, cases));
        let recipe = Recipe::within(game, limits, &args.shape, size, outcome)?;
        let bytes = args.bytes.map(|bytes| bytes.0);
        let batch = match bytes {
            Some(bytes) => InputFile::of_bytes(recipe, seed, bytes, &workers)?,
            None => InputFile { recipe, seed, cases },
        };
        check_totals(&limits, batch.cases.into(), size.into())?;
        let mut outputs = Outputs::default();
        let mut output = outputs.open(args.output.as_deref(), Kind::Input)?;
        let answers = args.answers.as_deref().map(|path| outputs.open(Some(path), Kind::Answers));
        let mut answers = answers.transpose()?;
        let mut progress = Progress::new(bytes);
        batch.write(&workers, |chunk| {
            progress.advance(chunk.text().len() as u64, chunk.values.len() as u64);
            progress.print(&mut output, chunk.text())?;
            if let Some(answers) = &mut answers {
                let text = answers_text(game.spec(), &chunk.values);
                progress.print(answers, &text)?;
            }
            anyhow::Ok(())
        })?;
        let finished = [Some(output.finish()?), answers.map(Output::finish).transpose()?];
        Ok(finished.into_iter().flatten().try_for_each(Finished::commit)?)
    }
}

/// The usual size, or the largest that the limits allow each of this many cases.
fn default_size(limits: &Constraints, cases: u32) -> u32 {
    let [_, total] = limits.lowered_file_bounds();
    let share = total.map_or(u64::MAX, |total| total / u64::from(cases));
    share.clamp(1, limits.max_size().min(DEFAULT_SIZE.into())) as u32
}

/// Holds a file to the user's own limits. Those of the statement give way to --cases and --bytes.
fn check_totals(limits: &Constraints, cases: u64, size: u64) -> anyhow::Result<()> {
    let [max_cases, max_total] = limits.lowered_file_bounds().map(|it| it.unwrap_or(u64::MAX));
    ensure!(cases <= max_cases, "that is {cases} cases, but the limits allow at most {max_cases}");
    ensure!(
        cases * size <= max_total,
        "{cases} cases of size {size} are too large, as the limits allow at most {max_total} in all"
    );
    Ok(())
}
