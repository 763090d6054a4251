//! Scanned numbers, in buffers that the jobs share and recycle.

use std::ops::Range;
use std::sync::Arc;

use crate::support::memory::{BufferPool, GIANT_CASE_LEN, OutOfMemory, PooledBuf};

/// Where the buffers come from. Those for long cases have a pool of their own. In a shared pool
/// every buffer would sooner or later serve a long case, and keep that size.
#[derive(Debug, Default)]
pub struct Buffers {
    for_blocks: BufferPool<u32>,
    for_long_cases: BufferPool<u32>,
}

impl Buffers {
    /// Room for any block of the usual size.
    const BLOCK: usize = 150_000;

    /// Whether a giant case has been in one of the idle buffers.
    pub fn has_held_giant(&self) -> bool {
        self.for_long_cases.longest_idle() > GIANT_CASE_LEN
    }

    /// Frees the idle buffers.
    pub fn clear(&self) {
        self.for_blocks.clear();
        self.for_long_cases.clear();
    }

    fn take(&self, room: usize) -> Result<PooledBuf<u32>, OutOfMemory> {
        let pool = if room > Self::BLOCK { &self.for_long_cases } else { &self.for_blocks };
        pool.take(room)
    }
}

/// Consecutive numbers in one buffer.
#[derive(Clone, Debug)]
pub struct Numbers {
    buffer: Arc<PooledBuf<u32>>,
    range: Range<usize>,
}

impl Numbers {
    /// No numbers, in a buffer with room for `room`.
    pub fn with_room(room: usize, buffers: &Buffers) -> Result<Self, OutOfMemory> {
        Ok(Self { buffer: Arc::new(buffers.take(room)?), range: 0..0 })
    }

    pub fn as_slice(&self) -> &[u32] {
        &self.buffer.data[self.range.clone()]
    }

    /// Takes the first `len` numbers away, or all if there are fewer.
    pub fn take(&mut self, len: usize) -> Self {
        let (start, len) = (self.range.start, len.min(self.range.len()));
        self.range.start += len;
        Self { buffer: self.buffer.clone(), range: start..start + len }
    }

    /// Lets `write` fill the room after these numbers and return how many it wrote. Gives the new
    /// numbers. No other [`Numbers`] may share the buffer yet.
    pub fn write_after(&mut self, write: impl FnOnce(&mut [u32]) -> usize) -> Self {
        let (buffer, end) =
            (Arc::get_mut(&mut self.buffer).expect("it is not shared"), self.range.end);
        let len = write(&mut buffer.data[end..]);
        Self { buffer: self.buffer.clone(), range: end..end + len }
    }

    fn append(&mut self, more: &[u32]) {
        let appended = self.write_after(|room| {
            room[..more.len()].copy_from_slice(more);
            more.len()
        });
        self.range.end = appended.range.end;
    }

    /// Moves the numbers to the front of an unshared buffer of at least `room`.
    fn make_room(&mut self, room: usize, buffers: &Buffers) -> Result<(), OutOfMemory> {
        match Arc::get_mut(&mut self.buffer).filter(|buffer| buffer.data.len() >= room) {
            Some(_) if self.range.start == 0 => {}
            Some(buffer) => {
                buffer.data.copy_within(self.range.clone(), 0);
                self.range = 0..self.range.len();
            }
            None => {
                let old = std::mem::replace(self, Self::with_room(room, buffers)?);
                self.append(old.as_slice());
            }
        }
        Ok(())
    }
}

/// Consecutive numbers in any number of buffers.
#[derive(Debug, Default)]
pub struct Pieces {
    pieces: Vec<Numbers>,
    len: usize,
}

impl Pieces {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Option<u32> {
        self.pieces.iter().flat_map(Numbers::as_slice).nth(index).copied()
    }

    /// Appends numbers. Those that follow the last piece in its own buffer only lengthen it.
    pub fn push(&mut self, numbers: Numbers) {
        self.len += numbers.range.len();
        match self.pieces.last_mut() {
            _ if numbers.range.is_empty() => {}
            Some(last)
                if Arc::ptr_eq(&last.buffer, &numbers.buffer)
                    && last.range.end == numbers.range.start =>
            {
                last.range.end = numbers.range.end;
            }
            _ => self.pieces.push(numbers),
        }
    }

    /// All the numbers in one slice. They are copied only if they are in several buffers.
    pub fn as_slice(&mut self, buffers: &Buffers) -> Result<&[u32], OutOfMemory> {
        if self.pieces.len() > 1 {
            self.join(self.len, buffers)?;
        }
        Ok(self.pieces.first().map_or(&[], Numbers::as_slice))
    }

    /// Moves all the numbers, of which there must be some, to one unshared buffer of at least `room`.
    pub fn join(&mut self, room: usize, buffers: &Buffers) -> Result<&mut Numbers, OutOfMemory> {
        let (first, others) = self.pieces.split_first_mut().expect("there are numbers");
        first.make_room(room, buffers)?;
        others.iter().for_each(|other| first.append(other.as_slice()));
        self.pieces.truncate(1);
        Ok(&mut self.pieces[0])
    }
}
