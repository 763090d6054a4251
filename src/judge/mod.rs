//! Runs a program on the tests in files, folders and archives. The engine supplies the answers.

mod gather;
mod test;

pub use test::{Answer, Error, Judgement, Mismatch, Test};

use crate::engine::Engine;
use crate::error::InputError;
use crate::game::CaseCount;
use crate::input::Name;
use crate::process::{self, Input, Runner};
use crate::suite::Suite;
use crate::workers::Workers;
use gather::File;

/// A program, and what is needed to judge it.
#[derive(Debug)]
pub struct Judge<'a> {
    /// Runs the program.
    pub runner: &'a Runner,
    /// Reads and solves the tests.
    pub engine: Engine,
    /// How many tests run at once.
    pub workers: Workers,
}

/// What became of one test.
#[derive(Debug)]
pub struct Judged {
    /// Its input file.
    pub name: Name,
    /// The verdict, or what is wrong with the test itself.
    pub outcome: Result<Judgement, InputError>,
}

impl Judge<'_> {
    /// Judges each test of `suite`, and hands the results to `sink` in order.
    ///
    /// The program reads a test's numbers in the statement's layout, so that titles, odd blanks
    /// and byte-order marks are not held against it.
    ///
    /// # Errors
    ///
    /// The sink's error, or that the program cannot be run or was interrupted.
    pub fn run<E: From<process::Error>>(
        &self,
        suite: &Suite,
        mut sink: impl FnMut(Judged) -> Result<(), E>,
    ) -> Result<(), E> {
        let weigh = |judged: &Result<Judged, _>| match judged {
            Ok(Judged { outcome: Ok(judgement), .. }) => judgement.run.stderr.capacity(),
            _ => 0,
        };
        let deliver = |judged: Result<Judged, process::Error>| sink(judged?);
        self.workers.in_order(weigh, deliver, |window| {
            gather::tests(&self.engine, suite, |name, file| {
                window.submit(move || {
                    let outcome = match file.map(|file| self.judge(&file)) {
                        Ok(Ok(judgement)) => Ok(judgement),
                        Ok(Err(Error::Process(error))) => return Err(error),
                        Ok(Err(Error::Case(error))) => Err(error.into()),
                        Err(error) => Err(error),
                    };
                    Ok(Judged { name, outcome })
                })
            })
        })
    }

    fn judge(&self, File { test, has_count }: &File) -> Result<Judgement, Error> {
        let mut input = test.input()?;
        // A program that was written for such a file expects its count too.
        if *has_count && test.game.spec().case_count == CaseCount::Optional {
            input.splice(..0, format!("{}\n", test.values.len()).into_bytes());
        }
        Ok(test.judge(self.runner.run(Input::Bytes(&input))?)?)
    }
}
