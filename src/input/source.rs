//! The forms in which the engine takes an input.

use std::fmt;
use std::io::{self, Read};
use std::rc::Rc;
use std::sync::Arc;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Bytes, Reader};

/// The content of one input. `'env` outlives the workers' jobs; `'read` only the reading of it.
#[derive(Debug)]
pub enum Source<'env, 'read> {
    /// All of it is in memory, or mapped.
    Bytes(Bytes<'env>),
    /// It is compressed in memory, and any thread can unpack it.
    Packed(Packed),
    /// It is read once, in order.
    Stream(Stream<'read>),
}

impl<'env: 'read, 'read> Source<'env, 'read> {
    /// The same content as UTF-8 without a byte-order mark.
    pub fn decoded(self) -> Self {
        if matches!(&self, Self::Bytes(bytes) if Encoding::for_bom(bytes).is_none()) {
            return self;
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.utf8_passthru(true).strip_bom(true);
        Self::Stream(self.into_stream().map(|reader| decoder.build(reader)))
    }

    /// The same content, to be read in order.
    pub fn into_stream(self) -> Stream<'read> {
        match self {
            Self::Bytes(bytes) => Stream::new(Reader::new(bytes)),
            Self::Packed(packed) => packed.open(),
            Self::Stream(stream) => stream,
        }
    }

    /// The same content, all in memory. What is there already is not copied.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is [`FileTooLarge`](io::ErrorKind::FileTooLarge): more than `most`
    /// bytes would have to be copied.
    pub fn into_bytes(self, most: u64) -> io::Result<Bytes<'env>> {
        if let Self::Bytes(bytes) = self {
            return Ok(bytes);
        }
        let mut bytes = Vec::new();
        match self.into_stream().take(most.saturating_add(1)).read_to_end(&mut bytes)? {
            len if len as u64 > most => Err(io::ErrorKind::FileTooLarge.into()),
            _ => Ok(bytes.into()),
        }
    }
}

/// Content that can be unpacked from its start any number of times, on any thread.
#[derive(Clone)]
pub struct Packed {
    len_hint: u64,
    open: Arc<dyn Fn() -> Stream<'static> + Send + Sync>,
}

impl Packed {
    /// Content of about `len_hint` bytes. A wrong hint costs only time.
    pub fn new(len_hint: u64, open: impl Fn() -> Stream<'static> + Send + Sync + 'static) -> Self {
        Self { len_hint, open: Arc::new(open) }
    }

    /// About how many bytes it holds.
    pub fn len_hint(&self) -> u64 {
        self.len_hint
    }

    /// Starts to unpack it.
    pub fn open(&self) -> Stream<'static> {
        (self.open)()
    }
}

impl fmt::Debug for Packed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Packed").field("len_hint", &self.len_hint).finish_non_exhaustive()
    }
}

/// A reader, and a way to tell that it has run dry.
pub struct Stream<'a> {
    reader: Box<dyn Read + 'a>,
    is_dry: Rc<dyn Fn() -> bool + 'a>,
    has_checksum: bool,
}

impl<'a> Stream<'a> {
    /// A stream whose reads never wait for long.
    pub fn new(reader: impl Read + 'a) -> Self {
        Self::live(reader, || false)
    }

    /// A stream that someone is still writing. While `is_dry` says that a read would wait, the
    /// engine first answers every case that has arrived.
    pub fn live(reader: impl Read + 'a, is_dry: impl Fn() -> bool + 'a) -> Self {
        Self { reader: Box::new(reader), is_dry: Rc::new(is_dry), has_checksum: false }
    }

    /// This stream, read through `wrap`.
    pub fn map<R: Read + 'a>(self, wrap: impl FnOnce(Box<dyn Read + 'a>) -> R) -> Self {
        Self { reader: Box::new(wrap(self.reader)), ..self }
    }

    /// Whether the next read may wait for the writer.
    pub fn is_dry(&self) -> bool {
        (self.is_dry)()
    }

    /// [`is_dry`](Self::is_dry), for when the stream itself has been handed on.
    pub(crate) fn probe(&self) -> Rc<dyn Fn() -> bool + 'a> {
        self.is_dry.clone()
    }

    /// Marks a stream that fails at its end, and from then on, if its data was damaged.
    pub(crate) fn with_checksum(self) -> Self {
        Self { has_checksum: true, ..self }
    }

    pub(crate) fn has_checksum(&self) -> bool {
        self.has_checksum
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
