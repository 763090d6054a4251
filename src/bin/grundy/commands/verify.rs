//! `grundy verify`.

mod summary;

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::bail;
use grundy::output::{Kind, Outputs};
use grundy::verify::{self, Problem, Report, Standard, Status, Test};
use serde_json::json;

use crate::options::{EngineArgs, Format, SuiteArgs};
use crate::progress::Progress;
use crate::signals;
use crate::status::{self, Outcome};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy verify --strict datasets/forest")]
pub struct Args {
    /// Files, folders and archives; `-` is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Also hold tests to the statement's limits and its exact layout
    #[arg(long)]
    strict: bool,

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

    #[command(flatten)]
    suite: SuiteArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(mut self, outcome: &mut Outcome) -> anyhow::Result<()> {
        let mut seen = HashSet::new();
        self.paths.retain(|path| seen.insert(path.clone()));
        let engine = self.engine.build(&self.paths);
        let suite = self.suite.suite(&self.paths, &engine.options().games);
        if self.output.is_some() {
            signals::clean_up_on_exit();
        }
        let mut outputs = Outputs::beside(&suite.clone().with_answers());
        let mut output = outputs.open(self.output.as_deref(), Kind::Report)?;
        let standard = if self.strict { Standard::Statement } else { Standard::Game };
        let mut progress = Progress::over(&self.paths);
        let verify = if self.inputs_only { verify::verify_inputs } else { verify::verify };
        let report = verify(engine, &suite, standard, move |work: grundy::engine::Work| {
            progress.advance(work.bytes, work.cases);
        });

        let statuses = || report.tests.iter().map(Test::status);
        if statuses().any(|status| status != Status::Ok) {
            outcome.finding();
        }
        outcome.only_prints_from_here();
        let written = self.write(&report, &mut BufWriter::new(&mut output));
        for (name, error) in &report.unreadable {
            outcome.input_error(name, error);
        }
        if !report.unreadable.is_empty() {
            return Ok(written?);
        }
        if statuses().all(|status| status == Status::NoInput) && !suite.has_input_elsewhere() {
            bail!("no test found");
        }
        written?;
        Ok(output.commit()?)
    }

    fn write(&self, report: &Report, output: &mut impl Write) -> io::Result<()> {
        let summary = summary::Summary { report, lists_others: self.list_others };
        match self.format {
            Format::Plain => {
                for Test { name, problems, .. } in &report.tests {
                    problems.iter().try_for_each(|problem| {
                        writeln!(output, "{name}: {}: {problem}", problem.status())
                    })?;
                }
                write!(output, "{summary}")?;
                output.flush()
            }
            Format::Jsonl => {
                report.tests.iter().try_for_each(|test| writeln!(output, "{}", record(test)))?;
                output.flush()?;
                status::print_note(summary.to_string().trim_end());
                Ok(())
            }
        }
    }
}

fn record(test: &Test) -> serde_json::Value {
    let mut record = json!({ "file": test.name.to_text(), "status": test.status().to_string() });
    if let Some((game, cases)) = test.solved {
        record["game"] = game.spec().name.into();
        record["cases"] = cases.into();
    }
    let wrong = test.problems.iter().find_map(|problem| match problem {
        Problem::WrongCase(wrong) => Some(wrong),
        _ => None,
    });
    if let Some(wrong) = wrong {
        record["answer"] = wrong.answer.to_text().into();
        record["case"] = wrong.case.into();
        record["found"] = wrong.found.clone().into();
        record["winner"] = wrong.winner.into();
        record["grundy"] = wrong.value.0.into();
    }
    if !test.problems.is_empty() {
        record["problems"] = test.problems.iter().map(Problem::to_string).collect();
    }
    record
}
