//! The plain files on which two solvers race, with their answers.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Error;
use crate::engine::{Case, Engine};
use crate::game::Game;
use crate::game::text::file_text;
use crate::support::nimber::Nimber;
use crate::testset::TestSet;

/// The most files into which a workload is divided. Its first cases then stand for the rest.
const MAX_FILES: usize = 500;

/// Files in a temporary folder, which are named by their numbers.
pub struct RaceFiles {
    folder: TempDir,
    /// The answer to each.
    pub answers: Vec<Vec<u8>>,
    /// How many cases they hold in all.
    pub cases: u64,
}

/// Why no more cases are wanted.
enum Stop {
    Full,
    Failed(Error),
}

impl RaceFiles {
    /// The inputs of `tests` as they are, out of any container.
    pub fn copied(engine: &Engine, tests: &TestSet) -> Result<Self, Error> {
        let mut files = Self::new()?;
        tests.for_each_whole_input(|_, source| {
            let mut file = File::create(files.path(files.answers.len()))?;
            files.answers.push(Vec::new());
            let mut text = source?.decoded().into_stream();
            io::copy(&mut io::BufReader::with_capacity(1 << 20, &mut text), &mut file).map(drop)
        })?;
        each_case(
            engine,
            tests,
            |_| (),
            |input, game, value, ()| {
                files.add_answer(input, game, value);
                Ok(())
            },
        )?;
        Ok(files)
    }

    /// The cases of `tests`, in files that the statement allows.
    pub fn within_statement(engine: &Engine, tests: &TestSet) -> Result<Self, Error> {
        let (mut files, mut numbers, mut last_input) = (Self::new()?, Vec::new(), None);
        each_case(engine, tests, <[u32]>::to_vec, |input, game, value, case| {
            let fits = game.limits().allow(game.spec().cases(&numbers).chain([&case[..]]));
            if last_input.replace(input) != Some(input) || !fits {
                if files.answers.len() == MAX_FILES {
                    return Err(Stop::Full);
                }
                numbers.clear();
                files.answers.push(Vec::new());
            }
            numbers.extend(case);
            let index = files.answers.len() - 1;
            files.add_answer(index, game, value);
            let write = || Ok(fs::write(files.path(index), file_text(game.spec(), &numbers)?)?);
            write().map_err(Stop::Failed)
        })?;
        Ok(files)
    }

    fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("grundy-").tempdir()?;
        Ok(Self { folder, answers: Vec::new(), cases: 0 })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, index: usize) -> PathBuf {
        self.folder().join(format!("{}.in", index + 1))
    }

    fn add_answer(&mut self, index: usize, game: &dyn Game, value: Nimber) {
        self.answers[index].extend(game.spec().winner(value).bytes().chain([b'\n']));
        self.cases += 1;
    }
}

/// Visits each case with the index of its input, and with what `keep` makes of its numbers.
fn each_case<T: Send>(
    engine: &Engine,
    tests: &TestSet,
    keep: fn(&[u32]) -> T,
    mut visit: impl FnMut(usize, &'static dyn Game, Nimber, T) -> Result<(), Stop>,
) -> Result<(), Error> {
    let mut input = 0;
    let map = |case: Case<'_>| Some((case.game, case.value, keep(case.numbers)));
    let end = engine.for_each_case(tests, map, |mapped| {
        for (game, value, kept) in mapped.items {
            visit(input, game, value, kept)?;
        }
        input += usize::from(mapped.end.is_some());
        let fail = |error| Stop::Failed(Error::Input(mapped.input.clone(), Box::new(error)));
        mapped.end.transpose().map(drop).map_err(fail)
    });
    match end {
        Ok(()) | Err(Stop::Full) => Ok(()),
        Err(Stop::Failed(error)) => Err(error),
    }
}
