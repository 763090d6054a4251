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

/// Working space that keeps its allocation from one use to the next.
#[derive(Debug)]
pub(crate) struct Space<T>(Vec<T>);

impl<T> Default for Space<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Zeroable + Copy> Space<T> {
    /// `len` elements of unspecified value.
    #[inline]
    pub fn any(&mut self, len: usize) -> Result<&mut [T], OutOfMemory> {
        if self.0.len() < len {
            self.replace(len)?;
        }
        Ok(&mut self.0[..len])
    }

    /// `len` zeroed elements.
    #[inline]
    pub fn zeroed(&mut self, len: usize) -> Result<&mut [T], OutOfMemory> {
        let elements = self.any(len)?;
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

impl<T> Deref for Space<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Space<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// Buffers that travel between threads, and come back when they are dropped.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recycler<T>(Arc<Mutex<Vec<Space<T>>>>);

impl<T: Zeroable + Copy> Recycler<T> {
    /// Bounds what stays allocated after an oversized case.
    const MOST_IDLE: usize = 256;

    /// A buffer of at least `len` elements of unspecified value. The most recently returned one
    /// comes first, as it is the likeliest to be in cache.
    pub fn take(&self, len: usize) -> Result<Recycled<T>, OutOfMemory> {
        let idle = self.idle().pop();
        let mut space = idle.unwrap_or_default();
        space.any(len)?;
        Ok(Recycled { space, home: self.clone() })
    }

    /// The length of the longest idle buffer.
    pub fn longest_idle(&self) -> usize {
        self.idle().iter().map(|buffer| buffer.len()).max().unwrap_or(0)
    }

    /// Frees the idle buffers.
    pub fn clear(&self) {
        self.idle().clear();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Space<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A buffer on loan from a [`Recycler`].
#[derive(Debug)]
pub(crate) struct Recycled<T: Zeroable + Copy> {
    pub space: Space<T>,
    home: Recycler<T>,
}

impl<T: Zeroable + Copy> Drop for Recycled<T> {
    fn drop(&mut self) {
        let mut idle = self.home.idle();
        if idle.len() < Recycler::<T>::MOST_IDLE {
            idle.push(std::mem::take(&mut self.space));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_impossible_allocation_is_an_error() {
        assert_eq!(Space::<u64>::default().any(1 << 58), Err(OutOfMemory));
    }

    #[test]
    fn a_dropped_buffer_is_lent_again() {
        let recycler = Recycler::<u32>::default();
        recycler.take(8).unwrap().space[3] = 7;
        assert_eq!(recycler.take(8).unwrap().space[3], 7);
    }
}
