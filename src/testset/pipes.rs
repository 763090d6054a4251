//! Keeps what came through pipes, so that a second walk can read it again.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::entry::Entry;
use crate::input::{Bytes, Name, Source};

/// The most bytes that are kept of one pipe.
const MAX_KEPT: u64 = 64 << 20;

/// Its clones share what it keeps.
#[derive(Clone, Debug, Default)]
pub struct Pipes(Arc<Mutex<HashMap<Name, Bytes<'static>>>>);

impl Pipes {
    pub fn kept(&self, name: &Name) -> Option<Bytes<'static>> {
        self.lock().get(name).cloned()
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
        self.lock().insert(entry.name.clone(), bytes.clone());
        Ok(Source::Bytes(bytes))
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Name, Bytes<'static>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
