//! Solves inputs: into vectors, into lines of text, or into answer files.

mod answer_files;
mod answers;
mod records;
#[cfg(unix)]
mod with_reference;

pub use answer_files::{AnswerFileError, AnswerFiles};
pub use answers::{Answers, solve_all, solve_bytes, solve_path};
pub use records::{Format, Records, csv_text};
#[cfg(unix)]
pub use with_reference::solve_with_reference;

use crate::engine::{Collector, Delivery, Engine, SolvedCases};
use crate::testset::{TestFile, TestSet};

/// Writes a line for each case of a set. The lines of a lone input are as the judge expects them,
/// and those of any other may start with its name.
#[derive(Debug)]
pub struct Lines {
    lone: Records,
    named: Records,
}

impl Lines {
    /// Formats lines as `records` does, but without names when there is only one input.
    pub fn new(records: Records) -> Self {
        let mut lone = records.clone();
        lone.names = false;
        Self { lone, named: records }
    }

    /// What comes once, before all lines.
    pub fn header(&self) -> String {
        self.lone.header()
    }

    /// Solves `tests`, and hands the lines to `sink` in order, as they are ready.
    ///
    /// # Errors
    ///
    /// The sink's error.
    pub fn solve<E>(
        &self,
        engine: &Engine,
        tests: &TestSet,
        sink: impl FnMut(Delivery<'_, Self>) -> Result<(), E>,
    ) -> Result<(), E> {
        engine.run(self, sink, |feed| feed.push_all(tests, |file| file))
    }
}

impl Collector for Lines {
    type Input = TestFile;
    type Output = Vec<u8>;

    fn add(&self, file: &TestFile, solved: &SolvedCases<'_>, output: &mut Vec<u8>) {
        let records = if file.is_alone { &self.lone } else { &self.named };
        records.add(&file.name, solved, output);
    }

    fn bytes_held(output: &Vec<u8>) -> usize {
        Records::bytes_held(output)
    }

    fn wants_moves(&self) -> bool {
        self.lone.wants_moves()
    }
}
