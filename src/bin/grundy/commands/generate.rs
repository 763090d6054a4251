//! `grundy gen`.

use std::io::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;

use bytesize::ByteSize;
use grundy::Nimber;
use grundy::game::Game;
use grundy::generate::{Outcome, Recipe};
use grundy::internal::generate::{InputFile, answers_text, write_suite};
use grundy::internal::output::{Finished, Kind, Output, Outputs};
use grundy::internal::{MIXED, shape_names};

use crate::options::{JobsArg, game_parser};
use crate::progress::Progress;
use crate::{signals, status};

const EXAMPLES: &str = "Examples:
  grundy gen forest --shape deep --size 20000 --cases 10 -o deep.in --answers deep.ans
  grundy gen sharti --size 50000 --outcome second
  grundy gen sharti --suite tests.zip";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The game of the tests
    #[arg(value_parser = game_parser(), ignore_case = true)]
    game: &'static dyn Game,

    #[command(flatten)]
    batch: BatchArgs,

    /// The same seed gives the same bytes, at any -j and on any machine
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Print the shapes, one a line
    #[arg(long, conflicts_with = "suite")]
    list_shapes: bool,

    /// Write a judge-ready set of NN.in and NN.ans into a folder, or into X.zip
    #[arg(long, value_name = "DIR", conflicts_with = "BatchArgs")]
    suite: Option<PathBuf>,

    /// Let --suite replace files whose content differs
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    jobs: JobsArg,
}

#[derive(clap::Args)]
struct BatchArgs {
    /// What the cases look like; see --list-shapes
    #[arg(long, value_name = "NAME", default_value = MIXED)]
    shape: String,

    /// About this many vertices or rectangles a case, never more
    #[arg(long, value_name = "N", default_value_t = 20)]
    size: u32,

    /// How many cases to write
    #[arg(long, value_name = "N", default_value = "1")]
    cases: NonZeroU32,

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
                Ok(write_suite(self.game, self.seed, path, self.force, &self.jobs.workers())?)
            }
            None => self.write_batch(),
        }
    }

    fn list_shapes(&self) -> anyhow::Result<()> {
        let line = |(name, about)| format!("{name:<12} {about}\n");
        let text: String = shape_names(self.game).map(line).collect();
        Ok(Output::stdout().write_all(text.as_bytes())?)
    }

    fn write_batch(&self) -> anyhow::Result<()> {
        let (args, seed, workers) = (&self.batch, self.seed, self.jobs.workers());
        let outcome = args.grundy.map_or(args.outcome, |value| Outcome::Exact(Nimber(value)));
        let recipe = Recipe::new(self.game, &args.shape, args.size, outcome)?;
        let mut outputs = Outputs::default();
        let mut output = outputs.open(args.output.as_deref(), Kind::Input)?;
        let answers = args.answers.as_deref().map(|path| outputs.open(Some(path), Kind::Answers));
        let mut answers = answers.transpose()?;
        let bytes = args.bytes.map(|bytes| bytes.0);
        let batch = match bytes {
            Some(bytes) => InputFile::of_bytes(recipe, seed, bytes, &workers)?,
            None => InputFile { recipe, seed, cases: args.cases.get() },
        };
        let mut progress = Progress::new(bytes);
        batch.write(&workers, |chunk| {
            progress.advance(chunk.text().len() as u64, chunk.values.len() as u64);
            progress.print(&mut output, chunk.text())?;
            if let Some(answers) = &mut answers {
                let text = answers_text(self.game.spec(), &chunk.values);
                progress.print(answers, &text)?;
            }
            anyhow::Ok(())
        })?;
        let finished = [Some(output.finish()?), answers.map(Output::finish).transpose()?];
        Ok(finished.into_iter().flatten().try_for_each(Finished::commit)?)
    }
}
