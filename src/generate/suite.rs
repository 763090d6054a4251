//! The files of a test suite that is ready for a judge.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::zip::write_zip;
use crate::game::text::{answers_text, file_text};
use crate::game::{Game, SuiteTest};
use crate::games::recipe::value_of;
use crate::output::{self, Finished, Kind, Outputs};
use crate::support::memory::OutOfMemory;
use crate::support::rng::Rng;
use crate::support::workers::Workers;

/// One file of a suite: an input, or the answers to one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuiteFile {
    /// Such as `07.in` or `07.ans`.
    pub name: String,
    /// Its content.
    pub text: Vec<u8>,
}

/// Why a suite was not written.
#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    /// Its path is named like an archive of another format than zip.
    #[error("a suite is written as a folder or a .zip")]
    Format(#[source] output::Error),
    /// A file could not be opened or put in place, or must not be.
    #[error(transparent)]
    Output(#[from] output::Error),
    /// A write failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Memory ran out.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// Writes a game's suite into a folder, or into a zip if `path` ends in `.zip`. With `force`, it
/// replaces files that differ.
///
/// # Errors
///
/// If a file cannot be written, or must not be. None has been replaced then.
pub fn write_suite(
    game: &'static dyn Game,
    seed: u64,
    path: &Path,
    force: bool,
    workers: &Workers,
) -> Result<(), SuiteError> {
    let is_zip =
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) && !path.is_dir();
    if !is_zip {
        Outputs::check_folder(path).map_err(SuiteError::Format)?;
    }
    let (files, outputs) = (suite_files(game, seed, workers)?, Outputs::default());
    if is_zip {
        let mut output = outputs.open_in_set(path, Kind::Zip, force)?;
        write_zip(&files, workers, BufWriter::new(&mut output))?;
        return Ok(output.commit()?);
    }
    let mut finished = Vec::new();
    for SuiteFile { name, text } in files {
        let kind = if name.ends_with(".in") { Kind::Input } else { Kind::Answers };
        let mut output = outputs.open_in_set(&path.join(name), kind, force)?;
        output.write_all(&text)?;
        finished.push(output.finish()?);
    }
    Ok(finished.into_iter().try_for_each(Finished::commit)?)
}

/// Generates a game's suite in parallel. Each input is followed by its answers.
///
/// # Errors
///
/// If memory runs out.
pub fn suite_files(
    game: &'static dyn Game,
    seed: u64,
    workers: &Workers,
) -> Result<Vec<SuiteFile>, OutOfMemory> {
    let tests = game.suite();
    let mut files = Vec::new();
    workers.in_order(
        |_| 0,
        |pair: Result<_, OutOfMemory>| pair.map(|pair| files.extend(pair)),
        |window| {
            for (number, test) in (1..).zip(&tests) {
                window.submit(move || input_and_answers(game, test, seed, number))?;
            }
            Ok(())
        },
    )?;
    Ok(files)
}

/// The two files of the test with this number.
fn input_and_answers(
    game: &'static dyn Game,
    test: &SuiteTest,
    seed: u64,
    number: u64,
) -> Result<[SuiteFile; 2], OutOfMemory> {
    let spec = game.spec();
    let mut cases = Vec::new();
    test(&mut Rng::new(seed, number), &mut cases)?;
    let values = spec.cases(&cases).map(|case| value_of(game, case));
    let answers = answers_text(spec, &values.collect::<Result<Vec<_>, _>>()?);
    Ok([
        SuiteFile { name: format!("{number:02}.in"), text: file_text(spec, &cases)? },
        SuiteFile { name: format!("{number:02}.ans"), text: answers },
    ])
}
