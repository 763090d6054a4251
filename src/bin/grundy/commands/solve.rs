//! `grundy solve`.

mod answer_files;

use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use grundy::engine::{Batch, Digest, Part};
use grundy::records::{Format, Records};
use grundy::registry::GAMES;
use grundy::suite::{AnswerTree, Member, Suite};

use crate::options::{EngineArgs, ShardArg};
use crate::output::Output;
use crate::progress::Progress;
use crate::status::{self, NO_TEST, Status};
use answer_files::AnswerFiles;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy solve --format jsonl --moves datasets/sharti/small.in")]
pub struct Args {
    /// Files, folders and archives; `-` is standard input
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

    /// Write an answer file for each input, in a tree like the inputs' under this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "format", "moves", "no_names"])]
    write_answers: Option<PathBuf>,

    /// Let --write-answers replace answer files whose content differs
    #[arg(long, requires = "write_answers")]
    force: bool,

    #[command(flatten)]
    shard: ShardArg,

    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let (engine, shard) = (self.engine.build(&self.paths), self.shard.shard);
        let mut suite = Suite::new(&self.paths, &engine.options().games).shard(shard);
        let tree = self.write_answers.map(|folder| AnswerTree::new(&suite, folder));
        let mut files = tree.map(|tree| AnswerFiles::new(tree, self.force));
        if files.is_none() {
            suite = suite.dividing_files();
        }
        let lines = Lines::new(self.format, self.moves, !self.no_names && files.is_none());
        let mut output = Output::create(self.output.as_deref(), &self.paths)?;
        if shard.index() == 0 {
            output.write_all(lines.alone.header().as_bytes())?;
        }

        let mut progress = Progress::over(&self.paths);
        let (mut status, mut has_input) = (Status::Success, false);
        let show = |Part { input, output: text, work, end }: Part<'_, Lines>| {
            has_input = true;
            progress.advance(work.bytes, work.cases);
            let mut written = Ok(());
            match &mut files {
                Some(files) => written = files.write(input, &text, end.as_ref().map(Result::is_ok)),
                None => progress.print(&mut output, &text)?,
            }
            if let Some(Err(error)) = end {
                progress.suspend(|| status::print_error(format_args!("{}: {error}", input.name)));
                status = status.max(Status::of(&error));
            }
            if let Err(error) = written {
                status = progress.suspend(|| Status::report(error));
            }
            anyhow::Ok(())
        };
        engine.run(&lines, show, |feed| suite.feed(feed, |member| member))?;
        drop(progress);

        if !has_input && !suite.has_input_elsewhere() {
            bail!(NO_TEST);
        }
        if let Some(files) = files {
            files.report();
        }
        if status == Status::Success {
            output.commit()?;
        }
        Ok(status)
    }
}

/// Writes a lone input's lines as the judge does, and others' with their names.
struct Lines {
    alone: Records,
    among_others: Records,
}

impl Lines {
    fn new(format: Format, moves: bool, names: bool) -> Self {
        let mut alone = Records::new(format, GAMES);
        alone.moves = moves;
        let mut among_others = alone.clone();
        among_others.names = names;
        Self { alone, among_others }
    }
}

impl Digest for Lines {
    type Input = Member;
    type Output = Vec<u8>;

    fn absorb(&self, member: &Member, batch: &Batch<'_>, output: &mut Vec<u8>) {
        let records = if member.is_alone { &self.alone } else { &self.among_others };
        records.absorb(&member.name, batch, output);
    }

    fn weigh(output: &Vec<u8>) -> usize {
        Records::weigh(output)
    }

    fn wants_moves(&self) -> bool {
        self.alone.wants_moves()
    }
}
