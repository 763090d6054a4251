//! Writes what `grundy verify` finds, and counts it for the summary.

use std::collections::BTreeMap;
use std::io::{self, Write};

use grundy::internal::verify::Audit;
use grundy::verify::{Finding, Status, VerifiedTest};
use serde_json::{Value, json};

use crate::options::Format;
use crate::{status, style};

pub struct Report<W> {
    pub output: W,
    pub format: Format,
    /// Colours show only on a terminal, but a file must have none even if standard output is one.
    pub is_for_stdout: bool,
    pub counts: BTreeMap<Status, u64>,
    /// How many of the `ok` tests have an answer that nothing could check.
    pub trusted: u64,
}

impl<W: Write> Report<W> {
    pub fn add(&mut self, test: &VerifiedTest) -> io::Result<()> {
        *self.counts.entry(test.status()).or_default() += 1;
        if self.format == Format::Jsonl {
            return writeln!(self.output, "{}", record(test));
        }
        test.findings.iter().try_for_each(|finding| {
            let status = self.styled(finding.status());
            writeln!(self.output, "{}: {status}: {}", test.name, described(finding))
        })
    }

    pub fn finish(&mut self, audits: &[Audit], summary: &str) -> io::Result<()> {
        if self.format == Format::Plain {
            self.output.write_all(summary.as_bytes())?;
            return self.output.flush();
        }
        audits.iter().try_for_each(|audit| writeln!(self.output, "{}", audit_record(audit)))?;
        self.output.flush()?;
        status::print_note(summary.trim_end());
        Ok(())
    }

    fn styled(&self, status: Status) -> String {
        match status {
            _ if !self.is_for_stdout => status.to_string(),
            Status::Ok => style::passed(status).to_string(),
            Status::WrongAnswer | Status::Invalid => style::failed(status).to_string(),
            Status::NoAnswer | Status::NoInput => style::warning(status).to_string(),
        }
    }
}

fn described(finding: &Finding) -> String {
    match finding {
        Finding::Invalid(error) => format!("{error}{}", status::advice_for_any_problem(error)),
        _ => finding.to_string(),
    }
}

fn record(test: &VerifiedTest) -> Value {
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

fn audit_record(audit: &Audit) -> Value {
    let Audit { game, tests, wins, constant_passes, duplicates, unreached, .. } = audit;
    let by_player =
        |counts: &[u64; 2]| Value::from_iter(game.spec().players.into_iter().zip(*counts));
    let names = |set: &Vec<grundy::Name>| Value::from_iter(set.iter().map(grundy::Name::to_text));
    json!({
        "audit": game.spec().name,
        "tests": tests,
        "wins": by_player(wins),
        "constant_passes": by_player(constant_passes),
        "duplicates": Value::from_iter(duplicates.iter().map(names)),
        "unreached": unreached,
    })
}
