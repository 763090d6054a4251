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
use crate::testset::write_json_line;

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
    #[error("a suite is written as a folder, a .zip or a .jsonl")]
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

/// Writes a game's suite into a folder, or into one file if `path` ends in `.zip` or `.jsonl`. With
/// `force`, it replaces files that differ.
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
    let ends_in =
        |it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)) && !path.is_dir();
    let is_zip = ends_in("zip");
    if !is_zip {
        Outputs::check_folder(path).map_err(SuiteError::Format)?;
    }
    let (files, outputs) = (suite_files(game, seed, workers)?, Outputs::default());
    if is_zip {
        let mut output = outputs.open_in_set(path, Kind::Zip, force)?;
        write_zip(&files, workers, BufWriter::new(&mut output))?;
        return Ok(output.commit()?);
    }
    if ends_in("jsonl") {
        let mut output = outputs.open_in_set(path, Kind::Input, force)?;
        let mut writer = BufWriter::new(&mut output);
        for test in files.as_chunks::<2>().0 {
            let [input, answer] = test.each_ref().map(|file| String::from_utf8_lossy(&file.text));
            write_json_line(&mut writer, &input, &answer)?;
        }
        writer.into_inner().map_err(io::Error::from)?;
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
