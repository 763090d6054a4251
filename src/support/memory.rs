//! Buffers that are reused, and whose allocation may fail without aborting.

use std::collections::TryReserveError;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytemuck::Zeroable;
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

/// A buffer for temporary data, which keeps its allocation from one use to the next.
#[derive(Debug)]
pub(crate) struct ScratchBuf<T>(Vec<T>);

impl<T> Default for ScratchBuf<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Zeroable + Copy> ScratchBuf<T> {
    /// `len` elements of unspecified value.
    #[inline]
    pub fn dirty(&mut self, len: usize) -> Result<&mut [T], OutOfMemory> {
        if self.0.len() < len {
            self.replace(len)?;
        }
        Ok(&mut self.0[..len])
    }

    /// `len` zeroed elements.
    #[inline]
    pub fn zeroed(&mut self, len: usize) -> Result<&mut [T], OutOfMemory> {
        let elements = self.dirty(len)?;
        bytemuck::fill_zeroes(elements);
        Ok(elements)
    }

    #[cold]
    fn replace(&mut self, len: usize) -> Result<(), OutOfMemory> {
        self.0 = Vec::new();
        // Pages cost nothing until touched, and the slack spares a slightly larger case new ones.
        self.0 = bytemuck::try_zeroed_vec(len + len / 4).map_err(|()| OutOfMemory)?;
        Ok(())
    }
}

impl<T> Deref for ScratchBuf<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for ScratchBuf<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// Buffers that travel between threads, and come back when they are dropped.
#[derive(Clone, Debug, Default)]
pub(crate) struct BufferPool<T>(Arc<Mutex<Vec<ScratchBuf<T>>>>);

impl<T: Zeroable + Copy> BufferPool<T> {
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
pub(crate) struct PooledBuf<T: Zeroable + Copy> {
    pub data: ScratchBuf<T>,
    pool: BufferPool<T>,
}

impl<T: Zeroable + Copy> Drop for PooledBuf<T> {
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
    fn a_dropped_buffer_is_lent_again() {
        let pool = BufferPool::<u32>::default();
        pool.take(8).unwrap().data[3] = 7;
        assert_eq!(pool.take(8).unwrap().data[3], 7);
    }
}
