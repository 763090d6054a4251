//! Buffers that are reused, and whose allocation may fail without aborting.

use std::alloc::Layout;
use std::collections::TryReserveError;
use std::ops::{Deref, DerefMut, Range};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;
use memmap2::MmapMut;
use thiserror::Error;

/// A case of more numbers than this is giant: the memory that it took is given back once the work
/// at hand is done. Below it, a thread keeps a few tens of megabytes at the most.
pub(crate) const GIANT_CASE_LEN: usize = 1 << 21;

/// An allocation failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("there is not enough memory for it")]
pub struct OutOfMemory;

impl From<TryReserveError> for OutOfMemory {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

/// The size of a huge page on x86-64, and on AArch64 with pages of 4 KB.
const HUGE_PAGE_BYTES: usize = 2 << 20;
/// A buffer of at least this size asks for huge pages. One of them is quicker to fault in than a
/// hundred small ones, and spares random accesses their misses in the TLB. The limit is above the
/// size of the engine's buffers for a block, of which there are many, mostly untouched.
const MIN_HUGE_BYTES: usize = 700 << 10;

/// A buffer for temporary data, which keeps its allocation from one use to the next.
#[derive(Debug)]
pub(crate) struct ScratchBuf<T>(Storage<T>);

#[derive(Debug)]
enum Storage<T> {
    Heap(Vec<T>),
    /// A mapping, and the bytes in it that hold the elements. They start on a huge page.
    Huge(MmapMut, Range<usize>),
}

impl<T> Default for ScratchBuf<T> {
    fn default() -> Self {
        Self(Storage::Heap(Vec::new()))
    }
}

impl<T: Pod> ScratchBuf<T> {
    /// `len` elements of unspecified value.
    #[inline]
    pub fn dirty(&mut self, len: usize) -> Result<&mut [T], OutOfMemory> {
        if self.len() < len {
            self.replace(len)?;
        }
        Ok(&mut self[..len])
    }

    /// `len` zeroed elements.
    #[inline]
    pub fn zeroed(&mut self, len: usize) -> Result<&mut [T], OutOfMemory> {
        match self.len() < len {
            true => self.replace(len)?,
            false => bytemuck::fill_zeroes(&mut self[..len]),
        }
        Ok(&mut self[..len])
    }

    /// Replaces the elements by at least `len` zeroed ones.
    #[cold]
    fn replace(&mut self, len: usize) -> Result<(), OutOfMemory> {
        *self = Self::default();
        // Pages cost nothing until touched, and the slack spares a slightly larger case new ones.
        let with_slack = len.saturating_add(len / 4);
        let bytes = Layout::array::<T>(with_slack).map_err(|_| OutOfMemory)?.size();
        if len * size_of::<T>() < MIN_HUGE_BYTES {
            self.0 = Storage::Heap(bytemuck::try_zeroed_vec(with_slack).map_err(|()| OutOfMemory)?);
            return Ok(());
        }
        let bytes = bytes.next_multiple_of(HUGE_PAGE_BYTES);
        let map = MmapMut::map_anon(bytes + HUGE_PAGE_BYTES).map_err(|_| OutOfMemory)?;
        // A kernel that has no huge pages refuses, and small ones do as well.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE_BYTES;
        self.0 = Storage::Huge(map, start..start + bytes - bytes % size_of::<T>());
        Ok(())
    }
}

impl<T: Pod> Deref for ScratchBuf<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Heap(elements) => elements,
            Storage::Huge(map, bytes) => bytemuck::cast_slice(&map[bytes.clone()]),
        }
    }
}

impl<T: Pod> DerefMut for ScratchBuf<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Storage::Heap(elements) => elements,
            Storage::Huge(map, bytes) => bytemuck::cast_slice_mut(&mut map[bytes.clone()]),
        }
    }
}

/// Buffers that travel between threads, and come back when they are dropped.
#[derive(Clone, Debug, Default)]
pub(crate) struct BufferPool<T>(Arc<Mutex<Vec<ScratchBuf<T>>>>);

impl<T: Pod> BufferPool<T> {
    /// Any more buffers that come back are freed.
    const MAX_IDLE: usize = 256;

    /// A buffer of at least `len` elements of unspecified value. The most recently returned one
    /// comes first, as it is the likeliest to be in cache.
    pub fn take(&self, len: usize) -> Result<PooledBuf<T>, OutOfMemory> {
        let idle = self.idle().pop();
        let mut data = idle.unwrap_or_default();
        data.dirty(len)?;
        Ok(PooledBuf { data, pool: self.clone() })
    }

    /// The length of the longest idle buffer.
    pub fn longest_idle(&self) -> usize {
        self.idle().iter().map(|buffer| buffer.len()).max().unwrap_or(0)
    }

    /// Frees the idle buffers.
    pub fn clear(&self) {
        self.idle().clear();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<ScratchBuf<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A buffer on loan from a [`BufferPool`].
#[derive(Debug)]
pub(crate) struct PooledBuf<T: Pod> {
    pub data: ScratchBuf<T>,
    pool: BufferPool<T>,
}

impl<T: Pod> Drop for PooledBuf<T> {
    fn drop(&mut self) {
        let mut idle = self.pool.idle();
        if idle.len() < BufferPool::<T>::MAX_IDLE {
            idle.push(std::mem::take(&mut self.data));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_impossible_allocation_is_an_error() {
        assert_eq!(ScratchBuf::<u64>::default().dirty(1 << 58), Err(OutOfMemory));
    }

    #[test]
    fn a_buffer_is_long_enough_and_zeroed_on_either_kind_of_page() {
        let mut buffer = ScratchBuf::<[u32; 3]>::default();
        let threshold = MIN_HUGE_BYTES / size_of::<[u32; 3]>();
        for len in [0, 5, threshold, 2 * threshold, threshold, 9 * threshold] {
            assert!(buffer.zeroed(len).unwrap().iter().eq(std::iter::repeat_n(&[0; 3], len)));
            buffer.fill([7; 3]);
            assert_eq!(matches!(buffer.0, Storage::Huge(..)), buffer.len() > 2 * threshold);
        }
    }

    #[test]
    fn a_dropped_buffer_is_lent_again() {
        let pool = BufferPool::<u32>::default();
        pool.take(8).unwrap().data[3] = 7;
        assert_eq!(pool.take(8).unwrap().data[3], 7);
    }
}
