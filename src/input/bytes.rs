//! Bytes in memory, shared between threads without copying.

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::path::PathBuf;
use std::sync::Arc;

use memmap2::{Mmap, MmapOptions};

use super::FileId;
use crate::support::memory::PooledBuf;

/// A cheaply cloned slice of a mapped file, of a buffer or of the caller's own bytes.
#[derive(Clone, Debug)]
pub struct Bytes<'a> {
    owner: Owner<'a>,
    range: Range<usize>,
}

#[derive(Clone, Debug)]
enum Owner<'a> {
    Borrowed(&'a [u8]),
    Heap(Arc<Vec<u8>>),
    Pooled(Arc<PooledBuf<u8>>),
    Mapped(Arc<Lease>),
}

#[derive(Debug)]
struct Mapping {
    map: Mmap,
    origin: MappedFile,
}

/// How to find a mapped file again, to learn whether it has shrunk.
#[derive(Debug)]
pub(super) enum MappedFile {
    /// Hundreds of files may be mapped at once, so they must not each hold a descriptor.
    Path(PathBuf, FileId),
    /// Standard input has no path.
    Open(File),
    /// A temporary file of our own, which nobody else can change.
    Private,
}

impl MappedFile {
    /// The file's length now, or `None` if it has been renamed or replaced, which harms no mapping.
    fn current_len(&self) -> Option<u64> {
        let metadata = match self {
            Self::Path(path, id) => {
                path.metadata().ok().filter(|now| FileId::new(path, now) == *id)
            }
            Self::Open(file) => file.metadata().ok(),
            Self::Private => None,
        };
        metadata.map(|metadata| metadata.len())
    }
}

/// A claim on a range of a mapping. When it is dropped, the kernel is told that those pages are no
/// longer needed, so reading a huge file does not make the process look huge.
#[derive(Debug)]
struct Lease {
    mapping: Arc<Mapping>,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix is told to release pages"))]
    range: Range<usize>,
}

#[cfg(unix)]
impl Drop for Lease {
    #[expect(unsafe_code, reason = "memmap2 marks `DontNeed` unsafe")]
    fn drop(&mut self) {
        // Releasing the whole would take pages from under smaller leases that are still in use.
        // And the last lease of all needs no release, as the mapping itself ends with it.
        if self.range.len() == self.mapping.map.len() || Arc::strong_count(&self.mapping) == 1 {
            return;
        }
        let (advice, range) = (memmap2::UncheckedAdvice::DontNeed, &self.range);
        // SAFETY: the range lies within the map, which is never written, so a page that is read
        // again comes back from the file with the same bytes.
        unsafe { self.mapping.map.unchecked_advise_range(advice, range.start, range.len()) }.ok();
    }
}

impl<'a> Bytes<'a> {
    /// Pages are released in pieces of this size. Each release interrupts every core, so smaller
    /// pieces would be slow.
    pub(crate) const LEASE_LEN: usize = 4 << 20;

    /// Maps a whole file. The mapping is private because FUSE refuses shared ones under `direct_io`.
    #[expect(unsafe_code, reason = "no mapping is safe from other processes")]
    pub(super) fn map(file: &File, origin: MappedFile) -> io::Result<Self> {
        // SAFETY: the map is never written, and this crate does not change its inputs. Another
        // process may, which no reader of mapped files can rule out. No unchecked access depends on
        // the bytes, so the harm ends at wrong numbers, or at the SIGBUS of a truncation.
        let map = unsafe { MmapOptions::new().map_copy_read_only(file) }?;
        let range = 0..map.len();
        let lease = Lease { mapping: Arc::new(Mapping { map, origin }), range: range.clone() };
        Ok(Self { owner: Owner::Mapped(Arc::new(lease)), range })
    }

    /// The first `len` bytes of a buffer.
    pub(crate) fn pooled(buffer: PooledBuf<u8>, len: usize) -> Self {
        Self { owner: Owner::Pooled(Arc::new(buffer)), range: 0..len }
    }

    /// A part of these bytes.
    ///
    /// # Panics
    ///
    /// If `range` is out of bounds.
    pub fn slice(&self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len());
        let start = self.range.start;
        Self { owner: self.owner.clone(), range: start + range.start..start + range.end }
    }

    /// Like [`slice`](Self::slice), but a mapped part leaves memory once it and all of its own
    /// slices are dropped. Reading a file lease by lease keeps the resident size flat.
    pub fn lease(&self, range: Range<usize>) -> Self {
        let mut part = self.slice(range);
        if let Owner::Mapped(lease) = &mut part.owner {
            *lease = Arc::new(Lease { mapping: lease.mapping.clone(), range: part.range.clone() });
        }
        part
    }

    /// Lets a mapped part leave memory now. It comes back if it is read again.
    pub(crate) fn release(&self, range: Range<usize>) {
        drop(self.lease(range));
    }

    /// Checks that a mapped file has not shrunk: the rest of its new last page would read as NULs.
    ///
    /// # Errors
    ///
    /// If it has.
    pub fn check_length(&self) -> io::Result<()> {
        let Owner::Mapped(lease) = &self.owner else { return Ok(()) };
        let Mapping { map, origin } = &*lease.mapping;
        if origin.current_len().is_some_and(|len| len < map.len() as u64) {
            return Err(io::Error::other("the file was truncated while it was being read"));
        }
        Ok(())
    }
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        let all: &[u8] = match &self.owner {
            Owner::Borrowed(bytes) => bytes,
            Owner::Heap(bytes) => bytes,
            Owner::Pooled(buffer) => &buffer.data,
            Owner::Mapped(lease) => &lease.mapping.map,
        };
        &all[self.range.clone()]
    }
}

impl AsRef<[u8]> for Bytes<'_> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<'a> From<&'a [u8]> for Bytes<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self { owner: Owner::Borrowed(bytes), range: 0..bytes.len() }
    }
}

impl From<Vec<u8>> for Bytes<'_> {
    fn from(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), owner: Owner::Heap(Arc::new(bytes)) }
    }
}
