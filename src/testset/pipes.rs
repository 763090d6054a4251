//! Keeps what came through pipes, so that a second walk can read it again.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::TestSet;
use super::disk::Place;
use super::entry::Entry;
use super::json_lines::starts_like_json_lines;
use crate::input::{Bytes, Name, Source, open_stdin, pipe};

/// The most bytes that [`Pipes::keep`] holds of one pipe.
const MAX_KEPT: u64 = 64 << 20;
const PEEK_LEN: usize = 1 << 10;

/// Its clones share what it keeps.
#[derive(Clone, Debug, Default)]
pub struct Pipes(Arc<Mutex<HashMap<Name, Kept>>>);

#[derive(Debug)]
enum Kept {
    /// All that the pipe held.
    Whole(Bytes<'static>),
    /// Its first bytes, and the pipe with the rest.
    Start(Vec<u8>, File),
}

impl Pipes {
    /// Opens the pipe at `place`, or what has been kept of it.
    pub fn open<'r>(&self, name: &Name, place: Place) -> io::Result<Source<'static, 'r>> {
        let mut all = self.lock();
        match all.remove(name) {
            Some(Kept::Whole(bytes)) => {
                all.insert(name.clone(), Kept::Whole(bytes.clone()));
                Ok(Source::Bytes(bytes))
            }
            Some(Kept::Start(start, rest)) => {
                Ok(Source::Stream(pipe(rest).map(|rest| Cursor::new(start).chain(rest))))
            }
            None => place.open(),
        }
    }

    /// Keeps the content of `entry` if it is short enough, and then it counts as piped no more.
    pub fn keep<'r>(
        &self,
        entry: &mut Entry,
        source: Source<'static, 'r>,
    ) -> io::Result<Source<'static, 'r>> {
        let bytes = match source {
            // Standard input is a file.
            Source::Bytes(bytes) => bytes,
            source => {
                let (mut stream, mut start) = (source.into_stream(), Vec::new());
                if (&mut stream).take(MAX_KEPT).read_to_end(&mut start)? as u64 == MAX_KEPT {
                    return Ok(Source::Stream(stream.map(|rest| Cursor::new(start).chain(rest))));
                }
                start.into()
            }
        };
        entry.is_piped = false;
        self.lock().insert(entry.name.clone(), Kept::Whole(bytes.clone()));
        Ok(Source::Bytes(bytes))
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Name, Kept>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TestSet {
    /// Its paths that can be read only once, each with its name.
    fn piped_paths(&self) -> impl Iterator<Item = (Name, &PathBuf)> {
        self.paths.iter().filter_map(|path| match is_stdin(path) {
            true => Some((Name::stdin(), path)),
            false => {
                let is_pipe = path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
                is_pipe.then(|| (Name::from(&**path), path))
            }
        })
    }

    pub(super) fn has_pipe(&self) -> bool {
        self.piped_paths().next().is_some()
    }

    /// Whether every pipe in it has been kept, so that a walk can start again.
    pub(crate) fn can_be_walked_again(&self) -> bool {
        self.piped_paths()
            .all(|(name, _)| matches!(self.pipes.lock().get(&name), Some(Kept::Whole(_))))
    }

    /// Keeps every pipe, whatever its length, and gives those that could not be read.
    pub(super) fn spool_pipes(&self) -> Vec<(Name, io::Error)> {
        let mut failures = Vec::new();
        for (name, path) in self.piped_paths() {
            let place = if is_stdin(path) { Place::Stdin } else { Place::File(path.clone()) };
            match self.pipes.open(&name, place).and_then(Source::spooled) {
                Ok(bytes) => drop(self.pipes.lock().insert(name, Kept::Whole(bytes))),
                Err(error) => failures.push((name, error)),
            }
        }
        failures
    }

    /// Whether the set is one pipe of JSON Lines, whose tests can be taken as they come.
    pub(crate) fn is_json_lines_pipe(&self) -> bool {
        let (Some((name, path)), [_]) = (self.piped_paths().next(), &self.paths[..]) else {
            return false;
        };
        let mut kept = self.pipes.lock();
        if !kept.contains_key(&name) {
            kept.extend(peek(path).map(|start| (name.clone(), start)));
        }
        matches!(kept.get(&name), Some(Kept::Start(start, _)) if starts_like_json_lines(start))
    }
}

/// Reads the first bytes of a pipe. If that fails, so will the walk, which reports it.
fn peek(path: &Path) -> Option<Kept> {
    let mut file = if is_stdin(path) { open_stdin() } else { File::open(path) }.ok()?;
    if file.metadata().ok()?.is_file() {
        return None;
    }
    let mut start = vec![0; PEEK_LEN];
    let len = file.read(&mut start).ok()?;
    start.truncate(len);
    Some(Kept::Start(start, file))
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}
