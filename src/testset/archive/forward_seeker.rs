//! Lets the tar crate skip ahead in a stream.
//!
//! With a reader that cannot seek, it clears a buffer of 32 KB for each member. For a tiny test that
//! takes longer than the unpacking.

use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom};

/// A reader that seeks by reading, and so only forwards from where it is.
pub struct ForwardSeeker<R> {
    reader: R,
    position: u64,
}

impl<R> ForwardSeeker<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, position: 0 }
    }

    pub fn into_inner(self) -> R {
        self.reader
    }
}

impl<R: Read> Read for ForwardSeeker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&len| self.position += len as u64)
    }
}

impl<R: BufRead> Seek for ForwardSeeker<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(distance @ 0..) = to else {
            return Err(ErrorKind::Unsupported.into());
        };
        let target = self.position + distance as u64;
        while self.position < target {
            let len = (target - self.position).min(self.reader.fill_buf()?.len() as u64);
            if len == 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            self.reader.consume(len as usize);
            self.position += len;
        }
        Ok(target)
    }
}
