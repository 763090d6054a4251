//! The forms in which the engine takes an input.

use std::fmt;
use std::io::{self, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Bytes;

/// The content of one input. `'env` outlives the workers' jobs; `'read` only the reading of it.
#[derive(Debug)]
pub enum Source<'env, 'read> {
    /// All of it is in memory, or mapped.
    Bytes(Bytes<'env>),
    /// It is read once, in order.
    Stream(Stream<'read>),
}

impl<'env: 'read, 'read> Source<'env, 'read> {
    /// The same content as UTF-8 without a byte-order mark.
    pub fn decoded(self) -> Self {
        let stream = match self {
            Self::Bytes(bytes) if Encoding::for_bom(&bytes).is_none() => return Self::Bytes(bytes),
            Self::Bytes(bytes) => Stream::new(io::Cursor::new(bytes)),
            Self::Stream(stream) => stream,
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.utf8_passthru(true).strip_bom(true);
        Self::Stream(stream.map(|reader| decoder.build(reader)))
    }
}

/// A reader, and a way to tell that it has run dry.
pub struct Stream<'a> {
    reader: Box<dyn Read + 'a>,
    is_dry: Box<dyn Fn() -> bool + 'a>,
}

impl<'a> Stream<'a> {
    /// A stream whose reads never wait for long.
    pub fn new(reader: impl Read + 'a) -> Self {
        Self::live(reader, || false)
    }

    /// A stream that someone is still writing. While `is_dry` says that a read would wait, the
    /// engine first answers every case that has arrived.
    pub fn live(reader: impl Read + 'a, is_dry: impl Fn() -> bool + 'a) -> Self {
        Self { reader: Box::new(reader), is_dry: Box::new(is_dry) }
    }

    /// This stream, read through `wrap`.
    pub fn map<R: Read + 'a>(self, wrap: impl FnOnce(Box<dyn Read + 'a>) -> R) -> Self {
        Self { reader: Box::new(wrap(self.reader)), is_dry: self.is_dry }
    }

    /// Whether the next read may wait for the writer.
    pub fn is_dry(&self) -> bool {
        (self.is_dry)()
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl fmt::Debug for Stream<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").finish_non_exhaustive()
    }
}
