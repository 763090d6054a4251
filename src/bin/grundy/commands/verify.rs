//! `grundy verify`.

mod summary;

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::bail;
use grundy::internal::output::{Kind, Outputs};
use grundy::internal::problem::GameParts;
use grundy::verify::{Finding, Standard, Status, Verification, VerifiedTest, Verifier};
use serde_json::json;

use crate::options::{EngineArgs, Format, TestSetArgs, keep_until_exit};
use crate::progress::Progress;
use crate::status::{self, Outcome};
use crate::{signals, style};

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
    tests: TestSetArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(mut self, outcome: &mut Outcome) -> anyhow::Result<()> {
        let mut seen = HashSet::new();
        self.paths.retain(|path| seen.insert(path.clone()));
        let options = self.engine.options();
        let set = self.tests.to_test_set(&self.paths, &options.games);
        if self.output.is_some() {
            signals::clean_up_on_signal();
        }
        let mut outputs = Outputs::protecting(&set.clone().with_answers());
        let mut output = outputs.open(self.output.as_deref(), Kind::Report)?;
        let mut games = GameParts::new(options, self.engine.threads(&self.paths));
        games.standard = if self.strict { Standard::Statement } else { Standard::Game };
        let problem = keep_until_exit(games.into_problem());
        let mut progress = Progress::over(&self.paths);
        let verifier = Verifier { problem, checks_answers: !self.inputs_only };
        let report = verifier.run(&set, &mut |work| progress.advance(work.bytes, work.cases));
        drop(progress);

        let statuses = || report.tests.iter().map(VerifiedTest::status);
        if statuses().any(|status| status != Status::Ok) {
            outcome.finding();
        }
        outcome.allow_closed_pipe();
        let is_coloured = self.output.is_none();
        let written = self.write(&report, is_coloured, &mut BufWriter::new(&mut output));
        for (name, error) in &report.unreadable {
            outcome.input_error(name, error);
        }
        if !report.unreadable.is_empty() {
            return Ok(written?);
        }
        if statuses().all(|status| status == Status::NoInput) && !set.has_input_elsewhere() {
            bail!("no test found");
        }
        written?;
        Ok(output.commit()?)
    }

    fn write(
        &self,
        report: &Verification,
        is_coloured: bool,
        output: &mut impl Write,
    ) -> io::Result<()> {
        let summary = summary::Summary { report, lists_others: self.list_others };
        match self.format {
            Format::Plain => {
                for VerifiedTest { name, findings, .. } in &report.tests {
                    findings.iter().try_for_each(|finding| {
                        writeln!(
                            output,
                            "{name}: {}: {}",
                            styled(finding.status(), is_coloured),
                            described(finding)
                        )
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

/// A status in its colour, which shows only on a terminal.
fn styled(status: Status, is_for_stdout: bool) -> String {
    match status {
        _ if !is_for_stdout => status.to_string(),
        Status::Ok => style::passed(status).to_string(),
        Status::WrongAnswer | Status::Invalid => style::failed(status).to_string(),
        Status::NoAnswer | Status::NoInput => style::warning(status).to_string(),
    }
}

fn described(finding: &Finding) -> String {
    match finding {
        Finding::Invalid(error) => format!("{error}{}", status::advice_for(error)),
        _ => finding.to_string(),
    }
}

fn record(test: &VerifiedTest) -> serde_json::Value {
    let mut record = json!({ "file": test.name.to_text(), "status": test.status().to_string() });
    if let Some((game, cases)) = test.solved {
        record["game"] = game.spec().name.into();
        record["cases"] = cases.into();
    }
    let wrong = test.findings.iter().find_map(|finding| match finding {
        Finding::WrongCase(wrong) => Some(wrong),
        _ => None,
    });
    if let Some(wrong) = wrong {
        record["answer"] = wrong.answer.to_text().into();
        record["case"] = wrong.case.into();
        record["found"] = wrong.found.clone().into();
        record["winner"] = wrong.expected.clone().into();
        record["grundy"] = wrong.value.map(|value| value.0).into();
    }
    if !test.findings.is_empty() {
        record["problems"] = test.findings.iter().map(described).collect();
    }
    record
}
