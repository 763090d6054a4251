//! `grundy solve`.

use std::io::Write;
use std::path::{Path, PathBuf};

use grundy::engine::Part;
use grundy::input::{Name, Source};
use grundy::records::{Format, Records};
use grundy::registry::GAMES;

use crate::options::EngineArgs;
use crate::output::Output;
use crate::progress::Progress;
use crate::status::{self, Status};

/// Print winners, values and moves, in input order
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy solve --format jsonl --moves datasets/sharti/small.in")]
pub struct Args {
    /// Inputs; `-` is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<PathBuf>,

    /// How to write each answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Add a winning move to each won case
    #[arg(long)]
    moves: bool,

    /// Do not start lines with `NAME:CASE: ` when there are several inputs
    #[arg(long)]
    no_names: bool,

    /// Write to this file, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let mut records = Records::new(self.format, GAMES);
        records.names = self.paths.len() > 1 && !self.no_names;
        records.moves = self.moves;

        let mut output = Output::create(self.output.as_deref(), &self.paths)?;
        output.write_all(records.header().as_bytes())?;
        let mut progress = Progress::over(&self.paths);
        let mut status = Status::Success;
        let show = |part: Part<'_, Records>| {
            progress.advance(part.work.bytes, part.work.cases);
            progress.print(&mut output, &part.output)?;
            if let Some(Err(error)) = part.end {
                progress.suspend(|| status::print_error(format_args!("{}: {error}", part.input)));
                status = status.max(Status::of(&error));
            }
            anyhow::Ok(())
        };
        self.engine.build().run(&records, show, |feed| {
            self.paths.iter().try_for_each(|path| match path == Path::new("-") {
                true => feed.push(Name::stdin(), Source::stdin()),
                false => feed.push(path.as_path().into(), Source::open(path)),
            })
        })?;
        if status == Status::Success {
            output.commit()?;
        }
        Ok(status)
    }
}
