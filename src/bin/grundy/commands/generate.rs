//! `grundy gen`.

use std::io::{BufWriter, Write};
use std::num::NonZeroU32;
use std::path::{self, Path, PathBuf};

use anyhow::ensure;
use bytesize::ByteSize;
use grundy::Nimber;
use grundy::game::Game;
use grundy::generate::{self, Batch, MIXED, Outcome, Recipe};
use grundy::input::Name;

use crate::options::{JobsArg, game_parser};
use crate::output::Output;
use crate::progress::Progress;
use crate::status::Status;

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
    pub fn run(self) -> anyhow::Result<Status> {
        match &self.suite {
            _ if self.list_shapes => self.list_shapes()?,
            Some(path) => self.write_suite(path)?,
            None => self.write_batch()?,
        }
        Ok(Status::Success)
    }

    fn list_shapes(&self) -> anyhow::Result<()> {
        let line = |(name, about)| format!("{name:<12} {about}\n");
        let text: String = generate::shape_names(self.game).map(line).collect();
        let mut output = Output::create(None, &[])?;
        output.write_all(text.as_bytes())?;
        output.commit()
    }

    fn write_batch(&self) -> anyhow::Result<()> {
        let (args, seed, workers) = (&self.batch, self.seed, self.jobs.workers());
        let outcome = args.grundy.map_or(args.outcome, |value| Outcome::Exact(Nimber(value)));
        let recipe = Recipe::new(self.game, &args.shape, args.size, outcome)?;
        let (mut output, mut answers) = args.open()?;
        let bytes = args.bytes.map(|bytes| bytes.0);
        let batch = match bytes {
            Some(bytes) => Batch::of_bytes(recipe, seed, bytes, &workers)?,
            None => Batch { recipe, seed, cases: args.cases.get() },
        };
        let mut progress = Progress::new(bytes);
        batch.write(&workers, |chunk| {
            progress.advance(chunk.text().len() as u64, chunk.values.len() as u64);
            progress.print(&mut output, chunk.text())?;
            if let Some(answers) = &mut answers {
                let text = generate::answers_text(self.game.spec(), &chunk.values);
                progress.print(answers, text.as_bytes())?;
            }
            anyhow::Ok(())
        })?;
        output.commit()?;
        answers.map_or(Ok(()), Output::commit)
    }

    fn write_suite(&self, path: &Path) -> anyhow::Result<()> {
        let workers = self.jobs.workers();
        let mut files = generate::suite_files(self.game, self.seed, &workers)?;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            let mut output = Output::create_guarded(path, self.force)?;
            generate::write_zip(&files, &workers, BufWriter::new(&mut output))?;
            return output.commit();
        }
        // Files that may be refused go first, so that a refusal leaves the folder as it was.
        files.sort_by_cached_key(|file| !path.join(&file.name).exists());
        files.iter().try_for_each(|file| {
            let mut output = Output::create_guarded(&path.join(&file.name), self.force)?;
            output.write_all(&file.text)?;
            output.commit()
        })
    }
}

impl BatchArgs {
    /// Where the input goes, and the answers.
    fn open(&self) -> anyhow::Result<(Output, Option<Output>)> {
        let input = self.output.as_deref().unwrap_or(Path::new("-"));
        if let Some(answers) = &self.answers {
            let is_shared = resolve(input) == resolve(answers) && input != Path::new("/dev/null");
            ensure!(
                !is_shared,
                "the input and its answers cannot both go to {}",
                Name::from(input)
            );
        }
        let answers = self.answers.as_deref().map(|path| Output::create(Some(path), &[]));
        Ok((Output::create(Some(input), &[])?, answers.transpose()?))
    }
}

/// The one spelling of the path of a file that need not exist yet.
fn resolve(path: &Path) -> PathBuf {
    let new =
        || Some(path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(new).unwrap_or_else(|| path.into())
}
