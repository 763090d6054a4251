//! A private file that a runner fills for its program to read.

use std::fs::File;
use std::io::{self, BufRead, Seek};
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::scratch;
use crate::input::{Bytes, Reader};

/// An idle launcher keeps a copy of its last input only up to this size, so that many of them
/// cannot fill the temporary folder.
const MAX_KEPT_LEN: u64 = 4 << 20;

/// A file that is filled again and again. Writing over its content is cheaper than freeing it first.
#[derive(Debug)]
pub struct HandedFile(File);

impl HandedFile {
    /// Opens the file at `path`, which need not exist yet.
    pub fn create(path: &Path) -> io::Result<Self> {
        File::options().write(true).create(true).truncate(false).open(path).map(Self)
    }

    /// Replaces its content.
    pub fn fill(&self, content: &Bytes<'_>) -> io::Result<()> {
        let (mut reader, mut offset) = (Reader::new(content.clone()), 0);
        while let piece @ [_, ..] = reader.fill_buf()? {
            self.0.write_all_at(piece, offset)?;
            let len = piece.len();
            reader.consume(len);
            offset += len as u64;
        }
        self.cut_to(offset)
    }

    /// Replaces its content with that of the file at `path`.
    pub fn fill_from(&self, path: &Path) -> io::Result<()> {
        (&self.0).rewind()?;
        self.cut_to(io::copy(&mut File::open(path)?, &mut &self.0)?)
    }

    /// Empties it if it is too long to keep until the next run.
    pub fn release(&self) -> io::Result<()> {
        if self.len()? > MAX_KEPT_LEN { self.0.set_len(0) } else { Ok(()) }
    }

    /// What it counts for towards the bound on the scratch folder.
    pub fn size_on_disk(&self) -> io::Result<u64> {
        Ok(scratch::size_on_disk(&self.0.metadata()?))
    }

    fn cut_to(&self, len: u64) -> io::Result<()> {
        if self.len()? > len { self.0.set_len(len) } else { Ok(()) }
    }

    /// After a `stat`, Linux would give the next write an exact time, and enter that in the journal.
    fn len(&self) -> io::Result<u64> {
        (&self.0).seek(io::SeekFrom::End(0))
    }
}
