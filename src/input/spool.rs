//! Keeps bytes of any length for later, in little memory.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use super::bytes::MappedFile;
use super::{Bytes, Source};

/// More bytes than this go to a file.
const MAX_IN_MEMORY: usize = 1 << 20;

/// A writer whose bytes stay in memory while they are few, and go to a temporary file after that.
/// The file has no name, so no program can find it, and it is gone with its last [`Bytes`].
#[derive(Debug, Default)]
pub struct Spool {
    memory: Vec<u8>,
    file: Option<BufWriter<File>>,
    len: usize,
}

impl Spool {
    /// How many bytes have been written.
    pub fn written(&self) -> usize {
        self.len
    }

    /// All that has been written. If that is much, it is mapped.
    ///
    /// # Errors
    ///
    /// If the temporary file fails.
    pub fn finish(self) -> io::Result<Bytes<'static>> {
        let Some(file) = self.file else { return Ok(self.memory.into()) };
        let map = || Bytes::map(&file.into_inner()?, MappedFile::Private);
        map().map_err(explain)
    }

    fn write_to_file(&mut self, bytes: &[u8]) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(BufWriter::with_capacity(256 << 10, tempfile::tempfile()?)),
        };
        file.write_all(&std::mem::take(&mut self.memory))?;
        file.write_all(bytes)
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.len + bytes.len() <= MAX_IN_MEMORY {
            self.memory.extend_from_slice(bytes);
        } else {
            self.write_to_file(bytes).map_err(explain)?;
        }
        self.len += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn explain(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot use a temporary file in $TMPDIR: {error}"))
}

impl Source<'static, '_> {
    /// The same content, to be read any number of times. What is in memory or mapped is not copied.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or a temporary file fails.
    pub fn spooled(self) -> io::Result<Bytes<'static>> {
        if let Self::Bytes(bytes) = self {
            return Ok(bytes);
        }
        let mut spool = Spool::default();
        io::copy(&mut self.into_stream(), &mut spool)?;
        spool.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_come_back_from_memory_and_from_the_file() {
        for len in [0, 1, MAX_IN_MEMORY, MAX_IN_MEMORY + 1, 3 * MAX_IN_MEMORY] {
            let bytes: Vec<_> = (0..len).map(|at| (at % 251) as u8).collect();
            let mut spool = Spool::default();
            bytes.chunks(100_000).for_each(|chunk| spool.write_all(chunk).unwrap());
            assert_eq!(spool.written(), len);
            assert!(spool.finish().unwrap()[..] == bytes);
        }
    }
}
