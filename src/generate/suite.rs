//! The files of a judge-ready suite, and a zip of them.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchiveWriter};

use super::recipe::value_of;
use super::text::{answers_text, file_text};
use crate::game::{Game, SuiteTest};
use crate::memory::OutOfMemory;
use crate::rng::Rng;
use crate::workers::Workers;

/// An input or its answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuiteFile {
    /// Such as `07.in` or `07.ans`.
    pub name: String,
    /// Its content.
    pub text: Vec<u8>,
}

/// Each input of a game's suite, followed by its answers.
///
/// # Errors
///
/// If memory runs out.
pub fn suite_files(
    game: &dyn Game,
    seed: u64,
    workers: &Workers,
) -> Result<Vec<SuiteFile>, OutOfMemory> {
    let (spec, tests, mut files) = (game.spec(), game.suite(), Vec::new());
    let make = &|number: u64, test: &SuiteTest| {
        let mut cases = Vec::new();
        test(&mut Rng::new(seed, number), &mut cases)?;
        let values = spec.cases(&cases).map(|case| value_of(game, case));
        let answers = answers_text(spec, &values.collect::<Result<Vec<_>, _>>()?);
        let texts = [("in", file_text(spec, &cases)?), ("ans", answers.into_bytes())];
        Ok(texts.map(|(kind, text)| SuiteFile { name: format!("{number:02}.{kind}"), text }))
    };
    workers.in_order(
        |_| 0,
        |pair: Result<_, OutOfMemory>| pair.map(|pair| files.extend(pair)),
        |window| (1..).zip(&tests).try_for_each(|(at, test)| window.submit(move || make(at, test))),
    )?;
    Ok(files)
}

/// Writes a zip of `files`. It holds no time of writing, so the same files give the same zip.
///
/// # Errors
///
/// If `output` fails.
pub fn write_zip(files: &[SuiteFile], workers: &Workers, output: impl Write) -> io::Result<()> {
    let deflate = |file: &SuiteFile| {
        // Random digits hold few repeats, so a longer search for them gains little.
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(2));
        encoder.write_all(&file.text)?;
        let facts = DataDescriptorOutput::new(crc32fast::hash(&file.text), file.text.len() as u64);
        Ok((file.name.clone(), encoder.finish()?, facts))
    };
    let mut zip = ZipArchiveWriter::new(output);
    let add = |member: io::Result<(String, Vec<u8>, _)>| {
        const FIRST_ZIP_DAY: i64 = 315_532_800;
        let (name, bytes, facts) = member?;
        let entry = zip.new_file(&name).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, _) = entry.last_modified(UtcDateTime::from_unix(FIRST_ZIP_DAY)).start()?;
        entry.write_all(&bytes)?;
        entry.finish(facts).map(drop)
    };
    let added = workers.in_order(
        |_| 0,
        add,
        |window| files.iter().try_for_each(|file| window.submit(move || deflate(file))),
    );
    added.and_then(|()| zip.finish()).map_err(io::Error::other)?.flush()
}
