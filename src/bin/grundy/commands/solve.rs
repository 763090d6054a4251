//! `grundy solve`.

mod answer_files;

use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use grundy::Method;
use grundy::engine::{Batch, Digest, Part};
use grundy::output::{Kind, Outputs};
use grundy::records::{Format, Records};
use grundy::registry::GAMES;
use grundy::suite::Member;

use crate::options::{EngineArgs, SuiteArgs};
use crate::progress::Progress;
use crate::signals;
use crate::status::{self, NO_TEST, Outcome};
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
    suite: SuiteArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self, outcome: &mut Outcome) -> anyhow::Result<()> {
        let engine = self.engine.build(&self.paths);
        let mut suite = self.suite.suite(&self.paths, &engine.options().games);
        if self.output.is_some() || self.write_answers.is_some() {
            signals::clean_up_on_exit();
        }
        let is_one_file = matches!(&self.paths[..], [path] if !path.is_dir());
        let kind = if is_one_file { Kind::Answers } else { Kind::Report };
        let mut output = Outputs::beside(&suite).open(self.output.as_deref(), kind)?;
        let files = self.write_answers.map(|folder| AnswerFiles::new(&suite, folder, self.force));
        let mut files = files.transpose()?;
        if files.is_none() {
            suite = suite.dividing_files();
        }
        // With both methods, the point is to check every case.
        if files.is_none() && engine.options().method != Method::Both {
            outcome.only_prints_from_here();
        }
        let lines = Lines::new(self.format, self.moves, !self.no_names && files.is_none());
        if self.suite.shard().index() == 0 {
            output.write_all(lines.alone.header().as_bytes())?;
        }

        let (mut progress, mut has_input) = (Progress::over(&self.paths), false);
        let show = |Part { input, output: text, work, end }: Part<'_, Lines>| {
            has_input = true;
            progress.advance(work.bytes, work.cases);
            let written = match &mut files {
                Some(files) => {
                    if let Err(error) = files.write(input, &text, end.as_ref().map(Result::is_ok)) {
                        progress.suspend(|| outcome.error(&error));
                    }
                    Ok(())
                }
                None => progress.print(&mut output, &text),
            };
            if let Some(Err(error)) = end {
                progress.suspend(|| outcome.input_error(&input.name, &error));
            }
            written
        };
        engine.run(&lines, show, |feed| feed.push_all(&suite, |member| member))?;
        drop(progress);

        status::mention_strangers(&suite);
        if !has_input && !suite.has_input_elsewhere() {
            bail!(NO_TEST);
        }
        if let Some(files) = files {
            files.report();
        }
        if outcome.is_clean() {
            output.commit()?;
        }
        Ok(())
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
