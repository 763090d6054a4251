//! The files of a test suite that is ready for a judge.

use super::recipe::value_of;
use super::text::{answers_text, file_text};
use crate::game::{Game, SuiteTest};
use crate::memory::OutOfMemory;
use crate::rng::Rng;
use crate::workers::Workers;

/// One file of a suite: an input, or the answers to one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuiteFile {
    /// Such as `07.in` or `07.ans`.
    pub name: String,
    /// Its content.
    pub text: Vec<u8>,
}

/// Generates a game's suite in parallel. Each input is followed by its answers.
///
/// # Errors
///
/// If memory runs out.
pub fn suite_files(
    game: &dyn Game,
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
    game: &dyn Game,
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
        SuiteFile { name: format!("{number:02}.ans"), text: answers.into_bytes() },
    ])
}
