//! The forms in which the engine takes an input.

use std::fmt;
use std::io::{self, Cursor, Read};
use std::rc::Rc;
use std::sync::Arc;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Bytes, Reader};

/// The content of one input.
///
/// Bytes are shared with the workers, so they must live for `'env`, as long as the engine's run.
/// A stream is read only on the caller's thread, and needs to live just for `'read`.
#[derive(Debug)]
pub enum Source<'env, 'read> {
    /// All of it is in memory, or mapped.
    Bytes(Bytes<'env>),
    /// It is compressed in memory, and any thread can unpack it.
    Compressed(Compressed),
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
            Self::Compressed(mut compressed) => compressed.stream(),
            Self::Stream(stream) => stream,
        }
    }

    /// The same content, all in memory. What is there already is not copied.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is [`FileTooLarge`](io::ErrorKind::FileTooLarge): more than `max_len`
    /// bytes would have to be copied.
    pub fn into_bytes(self, max_len: u64) -> io::Result<Bytes<'env>> {
        if let Self::Bytes(bytes) = self {
            return Ok(bytes);
        }
        let mut bytes = Vec::new();
        match self.into_stream().take(max_len.saturating_add(1)).read_to_end(&mut bytes)? {
            len if len as u64 > max_len => Err(io::ErrorKind::FileTooLarge.into()),
            _ => Ok(bytes.into()),
        }
    }
}

/// A reader that unpacks as it goes, and checks the data at its end.
pub type Unpacker = Box<dyn Read + Send>;

/// Content that can be unpacked from its start any number of times, on any thread.
pub struct Compressed {
    len_hint: u64,
    open: Arc<dyn Fn() -> Unpacker + Send + Sync>,
    /// A reader at the start, left by [`peek`](Self::peek) so that nothing is unpacked twice.
    peeked: Option<Unpacker>,
}

impl Compressed {
    /// Content of about `len_hint` bytes. A wrong hint costs only time.
    pub fn new<R: Read + Send + 'static>(
        len_hint: u64,
        open: impl Fn() -> R + Send + Sync + 'static,
    ) -> Self {
        Self { len_hint, open: Arc::new(move || Box::new(open())), peeked: None }
    }

    /// About how many bytes it holds.
    pub fn len_hint(&self) -> u64 {
        self.len_hint
    }

    /// A reader from its start.
    pub fn open(&mut self) -> Unpacker {
        self.peeked.take().unwrap_or_else(|| (self.open)())
    }

    /// The same content, without the reader that a peek may have left.
    pub fn unopened(&self) -> Self {
        Self { len_hint: self.len_hint, open: self.open.clone(), peeked: None }
    }

    /// A stream from its start.
    pub fn stream(&mut self) -> Stream<'static> {
        Stream::new(self.open()).with_checksum()
    }

    /// Its first `len` bytes, or all if it has fewer. The next reader goes on from this one's work.
    pub fn peek(&mut self, len: usize) -> io::Result<Vec<u8>> {
        let (mut reader, mut head) = (self.open(), Vec::with_capacity(len));
        reader.by_ref().take(len as u64).read_to_end(&mut head)?;
        self.peeked = Some(Box::new(Cursor::new(head.clone()).chain(reader)));
        Ok(head)
    }

    /// The same content, read through `wrap`.
    pub fn map<R: Read + Send + 'static>(
        self,
        len_hint: u64,
        wrap: impl Fn(Unpacker) -> R + Send + Sync + 'static,
    ) -> Self {
        let peeked = self.peeked.map(|reader| Box::new(wrap(reader)) as Unpacker);
        let open = self.open;
        Self { peeked, ..Self::new(len_hint, move || wrap(open())) }
    }
}

impl fmt::Debug for Compressed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compressed").field("len_hint", &self.len_hint).finish_non_exhaustive()
    }
}

/// A reader, and a way to tell whether its next read would wait for a writer.
pub struct Stream<'a> {
    reader: Box<dyn Read + 'a>,
    would_block: Rc<dyn Fn() -> bool + 'a>,
    has_checksum: bool,
}

impl<'a> Stream<'a> {
    /// A stream whose reads never wait for long.
    pub fn new(reader: impl Read + 'a) -> Self {
        Self::live(reader, || false)
    }

    /// A stream that someone is still writing. While `would_block` says that a read would wait, the
    /// engine first answers every case that has arrived.
    pub fn live(reader: impl Read + 'a, would_block: impl Fn() -> bool + 'a) -> Self {
        Self { reader: Box::new(reader), would_block: Rc::new(would_block), has_checksum: false }
    }

    /// This stream, read through `wrap`.
    pub fn map<R: Read + 'a>(self, wrap: impl FnOnce(Box<dyn Read + 'a>) -> R) -> Self {
        Self { reader: Box::new(wrap(self.reader)), ..self }
    }

    /// Whether the next read may wait for the writer.
    pub fn would_block(&self) -> bool {
        (self.would_block)()
    }

    /// [`would_block`](Self::would_block), for when the stream itself has been handed on.
    pub(crate) fn probe(&self) -> Rc<dyn Fn() -> bool + 'a> {
        self.would_block.clone()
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
