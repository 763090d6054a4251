//! Decides what `judge` prints in each format, and when.

use std::io::{self, Write};

use grundy::internal::judge::Scoreboard;
use grundy::internal::output::Output;
use grundy::internal::process;
use grundy::judge::Judgement;
use grundy::{InputError, Name};
use serde_json::{Value, json};

use super::lines::{self, Notes};
use super::summary::Summary;
use super::{failure, table};
use crate::status;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people: a line a test for one program, and a table for several
    #[default]
    Plain,
    /// A JSON object a line; a summary goes to standard error
    Jsonl,
    /// The table of programs
    Csv,
}

/// All that came of one batch of tests.
pub struct Results {
    pub package: Option<Name>,
    pub board: Scoreboard,
    /// Whether these are all its tests, and not a shard's or those before an interruption.
    pub has_all_tests: bool,
    pub fails_fast: bool,
}

pub struct Report {
    output: Output,
    format: Format,
    has_table: bool,
    notes: Notes,
    /// The results that are printed at the end: for CSV all, and otherwise those of loose tests.
    held: Vec<Results>,
    tests: u64,
}

impl Report {
    pub fn new(output: Output, format: Format, has_table: bool) -> Self {
        Self { output, format, has_table, notes: Notes::default(), held: Vec::new(), tests: 0 }
    }

    /// Whether it compares programs, and does not follow one test by test.
    pub fn has_table(&self) -> bool {
        self.has_table
    }

    /// How many tests it has covered.
    pub fn tests(&self) -> u64 {
        self.tests
    }

    pub fn run(
        &mut self,
        package: Option<&Name>,
        test: &Name,
        program: &Name,
        judgement: &Judgement,
    ) -> io::Result<()> {
        match self.format {
            Format::Jsonl => self.record(
                package,
                self.has_table.then_some(program),
                lines::record(test, judgement),
            ),
            Format::Plain if !self.has_table => {
                self.print(&(lines::line(test, judgement) + "\n"))?;
                self.notes.new_in(judgement).into_iter().for_each(status::print_note);
                Ok(())
            }
            Format::Plain | Format::Csv => {
                if let Some(advice) = self.notes.new_advice(judgement) {
                    status::print_note(format_args!("note: {program}: {advice}"));
                }
                Ok(())
            }
        }
    }

    pub fn invalid(
        &mut self,
        package: Option<&Name>,
        test: &Name,
        error: &InputError,
    ) -> io::Result<()> {
        let reason = format!("{error}{}", status::advice_for_any_problem(error));
        match self.format {
            Format::Plain => self.print(&(lines::invalid_line(test, &reason) + "\n")),
            Format::Jsonl => self.record(
                package,
                None,
                json!({ "file": test.to_text(), "verdict": "invalid", "reason": reason }),
            ),
            Format::Csv => {
                status::print_note(format_args!("invalid: {test}: {reason}"));
                Ok(())
            }
        }
    }

    pub fn compile_error(
        &mut self,
        package: Option<&Name>,
        program: &Name,
        messages: &[u8],
    ) -> io::Result<()> {
        if self.format == Format::Jsonl {
            return self.record(package, Some(program), lines::compile_error_record(messages));
        }
        let start = failure::compiler_excerpt(messages);
        status::print_note(format_args!("note: {program} does not compile:{start}"));
        Ok(())
    }

    /// Takes the results of a batch that is done.
    pub fn add(&mut self, results: Results) -> io::Result<()> {
        self.tests += results.board.tests;
        if self.format == Format::Csv || results.package.is_none() {
            self.held.push(results);
            return Ok(());
        }
        self.summarize(&results)
    }

    pub fn finish(mut self) -> io::Result<()> {
        let held = std::mem::take(&mut self.held);
        match self.format {
            Format::Csv => self.print(&table::csv(&held)),
            _ if held.is_empty() && process::is_interrupted() && self.tests == 0 => {
                self.say("interrupted after 0 tests\n")
            }
            _ => held.iter().try_for_each(|results| self.summarize(results)),
        }
    }

    fn summarize(&mut self, results: &Results) -> io::Result<()> {
        if !self.has_table {
            return self.say(&format!("{}\n", Summary(results)));
        }
        if self.format == Format::Jsonl {
            self.record(results.package.as_ref(), None, table::record(results))?;
        }
        self.say(&table::text(results))
    }

    /// Prints text for people, which goes to standard error if the output is for programs.
    fn say(&mut self, text: &str) -> io::Result<()> {
        if self.format == Format::Plain {
            return self.print(text);
        }
        status::print_note(console::strip_ansi_codes(text.trim_end()));
        Ok(())
    }

    fn record(
        &mut self,
        package: Option<&Name>,
        program: Option<&Name>,
        mut record: Value,
    ) -> io::Result<()> {
        for (key, name) in [("program", program), ("package", package)] {
            if let Some(name) = name {
                record[key] = name.to_text().into();
            }
        }
        self.print(&format!("{record}\n"))
    }

    fn print(&mut self, text: &str) -> io::Result<()> {
        self.output.write_all(text.as_bytes())
    }
}
