//! Cuts an input into blocks of text that can be scanned independently.
//!
//! No word may be divided, so each block ends at the last blank before its nominal end. For a
//! stream that blank is found here, as the text is read. For a mapped file it is not, because
//! touching the text would put its page faults on this one thread. Each block instead carries a
//! margin of the text before it. Its worker finds the blank in that margin, and so the very cut at
//! which the worker of the block before has stopped.

use std::io::{self, Read};

use super::collector::Text;
use crate::error::InputError;
use crate::game::{Game, Preamble};
use crate::input::{Bytes, Source, Stream};
use crate::scan::{self, MAX_WORD_LEN};
use crate::support::memory::{BufferPool, OutOfMemory};

/// How far a stream with a checksum is read on after an error, to learn if damage caused it.
const MAX_DRAINED: u64 = 256 << 20;
/// The most that a stream's first read takes. A small input then touches few pages.
const FIRST_READ_BYTES: usize = 4 << 10;

/// How much of the text before it a block of a mapped file carries.
const MARGIN: usize = 2 * MAX_WORD_LEN;

/// A piece of an input.
#[derive(Debug)]
pub struct Block<'a> {
    text: Bytes<'a>,
    /// The length of the margin at the start of `text`, or `None` if it is cut at blanks already.
    margin: Option<usize>,
    /// How the input ended, if it did so here.
    pub end: Option<io::Result<()>>,
}

impl<'a> Block<'a> {
    /// Its nominal length, without the margin.
    pub fn len(&self) -> usize {
        self.text.len() - self.margin.unwrap_or(0)
    }

    /// Its text, cut at blanks, and its `end`.
    pub fn into_trimmed(self) -> (Bytes<'a>, Option<io::Result<()>>) {
        let Self { text, margin, end } = self;
        let Some(margin) = margin else { return (text, end) };
        let start = scan::last_safe_cut(&text[..margin]);
        let stop = if end.is_some() { text.len() } else { scan::last_safe_cut(&text) };
        // The stop can come before the start only if another process is changing the file.
        (text.slice(start..stop.max(start)), end)
    }
}

/// The blocks of one input, from its first case on.
#[derive(Debug)]
pub struct Blocks<'env, 'read> {
    block_bytes: usize,
    origin: Origin<'env, 'read>,
}

#[derive(Debug)]
enum Origin<'env, 'read> {
    Memory {
        whole: Bytes<'env>,
        /// The few megabytes that the next blocks lie in. Their pages are released together, once
        /// the last of those blocks is dropped.
        lease: Bytes<'env>,
        lease_start: usize,
        /// Where the next block starts.
        next: usize,
    },
    Stream(Streamed<'read>),
}

impl<'env: 'read, 'read> Blocks<'env, 'read> {
    /// Reads the preamble of an input in one of `games`, and shows it to `watch`.
    pub fn open(
        source: Source<'env, 'read>,
        games: &[&'static dyn Game],
        block_bytes: usize,
        buffers: &BufferPool<u8>,
        watch: impl FnOnce(Text<'_>),
    ) -> Result<(Preamble, Self), InputError> {
        let show = |preamble: &Preamble, head: &[u8]| {
            let (lead, count) = head[..preamble.len].split_at(preamble.lead);
            watch(Text::Start { game: preamble.game, lead, count });
        };
        let (preamble, origin) = match source.decoded() {
            Source::Bytes(whole) => {
                let preamble = Preamble::read(&whole, true, games)?.expect("the input is whole");
                show(&preamble, &whole);
                let whole = whole.slice(preamble.len..whole.len());
                // An input of one block is released whole. For others, `next` takes the first lease.
                let lease =
                    whole.slice(0..if whole.len() <= block_bytes { whole.len() } else { 0 });
                (preamble, Origin::Memory { whole, lease, lease_start: 0, next: 0 })
            }
            source => {
                let mut streamed = Streamed::new(source.into_stream(), buffers.clone());
                let preamble = (streamed.preamble(games))
                    .map_err(|error| streamed.drain_and_check().unwrap_or(error))?;
                show(&preamble, &streamed.held);
                streamed.held.drain(..preamble.len);
                (preamble, Origin::Stream(streamed))
            }
        };
        Ok((preamble, Self { block_bytes, origin }))
    }

    /// The next block. It must not be called after the block that has an `end`.
    pub fn next(&mut self) -> Block<'env> {
        match &mut self.origin {
            Origin::Memory { whole, lease, lease_start, next } => {
                let (start, margin) = (next.saturating_sub(MARGIN), Some(MARGIN.min(*next)));
                *next = whole.len().min(next.saturating_add(self.block_bytes));
                if *next > *lease_start + lease.len() {
                    let end = whole.len().min(*next + Bytes::LEASE_LEN);
                    (*lease, *lease_start) = (whole.lease(start..end), start);
                }
                let text = lease.slice(start - *lease_start..*next - *lease_start);
                Block { text, margin, end: (*next == whole.len()).then_some(Ok(())) }
            }
            Origin::Stream(streamed) => streamed.next(self.block_bytes).unwrap_or_else(|_| Block {
                text: Vec::new().into(),
                margin: None,
                end: Some(Err(io::ErrorKind::OutOfMemory.into())),
            }),
        }
    }

    /// Whether the next block may have to wait for whoever writes the input.
    pub fn would_block(&self) -> bool {
        matches!(&self.origin, Origin::Stream(streamed) if streamed.would_block)
    }

    /// Reads on to the checksum, if there is one, and gives the damage that it reveals.
    pub fn drain_and_check(&mut self) -> Option<InputError> {
        match &mut self.origin {
            Origin::Memory { .. } => None,
            Origin::Stream(streamed) => streamed.drain_and_check(),
        }
    }
}

#[derive(Debug)]
struct Streamed<'a> {
    stream: Stream<'a>,
    buffers: BufferPool<u8>,
    /// Bytes that were read, but are in no block yet.
    held: Vec<u8>,
    /// Whether no block has been cut yet. `held` may then hold whole cases that came with the preamble.
    is_fresh: bool,
    would_block: bool,
    end: Option<io::Result<()>>,
}

impl<'a> Streamed<'a> {
    fn new(stream: Stream<'a>, buffers: BufferPool<u8>) -> Self {
        Self { stream, buffers, held: Vec::new(), is_fresh: true, would_block: false, end: None }
    }

    /// Reads at least the preamble into `held`.
    fn preamble(&mut self, games: &[&'static dyn Game]) -> Result<Preamble, InputError> {
        let mut head = Vec::new();
        loop {
            let filled = head.len();
            head.resize(filled + filled.max(FIRST_READ_BYTES), 0);
            let filled = filled + self.fill(&mut head[filled..]);
            head.truncate(filled);
            match Preamble::read(&head, matches!(self.end, Some(Ok(()))), games)? {
                Some(preamble) => {
                    self.held = head;
                    return Ok(preamble);
                }
                None => self.end.take().transpose()?,
            };
        }
    }

    fn drain_and_check(&mut self) -> Option<InputError> {
        let max_len = if self.stream.has_checksum() { MAX_DRAINED } else { 0 };
        io::copy(&mut (&mut self.stream).take(max_len), &mut io::sink()).err().map(Into::into)
    }

    fn next<'env>(&mut self, block_bytes: usize) -> Result<Block<'env>, OutOfMemory> {
        let held = self.held.len();
        // One size of buffer serves every block, whatever is left over from the last.
        let mut buffer = self.buffers.take(held.max(2 * MAX_WORD_LEN) + block_bytes)?;
        let space = &mut buffer.data[..held + block_bytes];
        space[..held].copy_from_slice(&self.held);
        // A writer that has sent a case may wait for its answer before it sends more.
        let answers_first = std::mem::take(&mut self.is_fresh) && self.would_block;
        let filled = held + if answers_first { 0 } else { self.fill(&mut space[held..]) };
        let end = self.end.take();
        let len = match end {
            Some(Ok(())) => filled,
            _ => scan::last_safe_cut(&space[..filled]),
        };
        self.held.clear();
        self.held.extend_from_slice(&space[len..filled]);
        Ok(Block { text: Bytes::pooled(buffer, len), margin: None, end })
    }

    /// Reads until `space` is full, the stream ends or its writer pauses. Returns how much it read.
    fn fill(&mut self, space: &mut [u8]) -> usize {
        let mut filled = 0;
        while self.end.is_none() && filled < space.len() {
            match self.stream.read(&mut space[filled..]) {
                Ok(0) => self.end = Some(Ok(())),
                Ok(len) => filled += len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.end = Some(Err(error)),
            }
            self.would_block = self.end.is_none() && self.stream.would_block();
            if self.would_block {
                break;
            }
        }
        filled
    }
}
