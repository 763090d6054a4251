//! Reads bytes that may be mapped, without keeping what it has passed in memory.

use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom};

use super::Bytes;

/// A reader over [`Bytes`] whose resident size stays flat.
#[derive(Debug)]
pub struct Reader<'a> {
    cursor: Cursor<Bytes<'a>>,
    /// Where it was when it last released pages.
    mark: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: Bytes<'a>) -> Self {
        Self { cursor: Cursor::new(bytes), mark: 0 }
    }
}

impl BufRead for Reader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let bytes = self.cursor.get_ref();
        let at = self.cursor.position().min(bytes.len() as u64) as usize;
        if at.abs_diff(self.mark) >= Bytes::LEASE_LEN {
            // A page fault also maps the pages around it, so some before the mark are back.
            bytes.release(at.min(self.mark).saturating_sub(Bytes::LEASE_LEN)..at.max(self.mark));
            self.mark = at;
        }
        Ok(&bytes[at..bytes.len().min(at + Bytes::LEASE_LEN)])
    }

    fn consume(&mut self, len: usize) {
        self.cursor.consume(len);
    }
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

impl Seek for Reader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.cursor.seek(to)
    }
}
