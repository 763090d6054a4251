//! An input together with its answer files, in a form that a worker can take.

use std::io;
use std::path::{Path, PathBuf};

use super::content::Opened;
use super::pairing::is_of_game;
use super::{Start, TestFile};
use crate::error::copy_io_error;
use crate::game::Game;
use crate::input::{Bytes, Compressed, Name, Source};

const MAX_LIGHT_LEN: usize = 64 << 10;

/// One test, whose files have not been read yet.
#[derive(Debug)]
pub struct PairedTest {
    /// Its input.
    pub input: (TestFile, Unread),
    /// Its answer files, of which there may be any number.
    pub answers: Vec<(TestFile, Unread)>,
    /// Whether it seems to be a test of a built-in game, or else has no answer file.
    pub is_of_game: bool,
}

/// A file's content, which any thread can read.
#[derive(Debug)]
pub enum Unread {
    /// It is in memory, or mapped.
    Bytes(Bytes<'static>),
    /// It is compressed in memory.
    Compressed(Compressed),
    /// It is in this file, perhaps compressed.
    File(PathBuf),
    /// It could not be opened.
    Failed(io::Error),
}

impl Unread {
    /// A stream is read now, as the next file may come out of the same one.
    pub(super) fn of(source: io::Result<Source<'static, '_>>) -> Self {
        match source {
            Ok(Source::Compressed(compressed)) => Self::Compressed(compressed),
            source => source.and_then(Source::spooled).map_or_else(Self::Failed, Self::Bytes),
        }
    }

    pub(super) fn duplicate(&self) -> Self {
        match self {
            Self::Bytes(bytes) => Self::Bytes(bytes.clone()),
            Self::Compressed(compressed) => Self::Compressed(compressed.unopened()),
            Self::File(path) => Self::File(path.clone()),
            Self::Failed(error) => Self::Failed(copy_io_error(error)),
        }
    }

    /// Its content, out of any compression.
    ///
    /// # Errors
    ///
    /// If it cannot be opened.
    pub fn open(self) -> io::Result<Source<'static, 'static>> {
        match self {
            Self::Bytes(bytes) => Ok(Source::Bytes(bytes)),
            Self::Compressed(compressed) => Ok(Source::Compressed(compressed)),
            Self::File(path) => Ok(Opened::new(Source::open(&path)?)?.source),
            Self::Failed(error) => Err(error),
        }
    }

    /// Whether it is known to hold so little memory that many jobs like its own may be queued.
    pub fn is_light(&self) -> bool {
        matches!(self, Self::Bytes(bytes) if bytes.len() <= MAX_LIGHT_LEN)
    }
}

impl PairedTest {
    /// A test that is judged by its own files alone, whatever lies around it.
    pub(super) fn new(input: (TestFile, Unread), answers: Vec<(TestFile, Unread)>) -> Self {
        let starts: Vec<_> = answers.iter().map(|(file, _)| file.start).collect();
        let is_of_game = is_of_game(input.0.start, &starts);
        Self { input, answers, is_of_game }
    }

    /// An input as a walk has found it, with the answer that it brings along if it has one.
    pub(super) fn of_input(mut file: TestFile, source: io::Result<Source<'static, '_>>) -> Self {
        let answer = file.answer.take().map(|answer| {
            let (start, text) = *answer;
            (TestFile { start, ..TestFile::named(file.name.clone()) }, Unread::Bytes(text))
        });
        Self::new((file, Unread::of(source)), answer.into_iter().collect())
    }

    /// The test in these files on disk, each of which comes with the name to report it by.
    pub fn on_disk(
        input: (&Name, &Path),
        answer: Option<(&Name, &Path)>,
        games: &[&'static dyn Game],
    ) -> Self {
        let open = |(name, path): (&Name, &Path), start_of: fn(&[u8], &[_]) -> Start| {
            let mut file = TestFile::named(name.clone());
            let source = Source::open(path).and_then(Opened::new).map(|opened| {
                file.start = start_of(&opened.decoded_head(), games);
                file.mark = opened.mark().map(|encoding| encoding.name());
                opened.source
            });
            (file, Unread::of(source))
        };
        let answers = answer.map(|answer| open(answer, Start::of_answer));
        Self::new(open(input, Start::of_input), answers.into_iter().collect())
    }
}
