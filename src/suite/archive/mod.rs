//! Reads the members of each kind of archive. Nothing is extracted to disk.

mod seven_z;
mod tar;
mod zip;

use std::collections::HashMap;
use std::io::{self, Read};

use super::entry::Entry;
use super::layout;
use super::portion::Portion;
use super::walk::{Stop, Walker};
use crate::input::{Bytes, Source, Stream};

/// A member up to this long is copied out of a stream, so that it can share a job with others.
const MOST_COPIED: u64 = 256 << 10;
/// The most links that are followed from one member.
const MOST_LINKS: usize = 8;

/// A member of an archive that can be read in any order.
enum Stored<T> {
    File(T),
    /// A link, with the path from the archive's top to its target.
    Link(Vec<u8>),
}

impl<E> Walker<'_, E> {
    /// Visits the members of a mapped or buffered archive, in natural order.
    fn members<T>(
        &mut self,
        (archive, bytes): (&Entry, &Bytes<'_>),
        mut listing: Vec<(Entry, Stored<T>)>,
        portion: Portion,
        open: impl Fn(&T) -> io::Result<Source<'static, 'static>>,
    ) -> Result<(), Stop<E>> {
        listing.sort_by_cached_key(|(entry, _)| entry.natural_key());
        let targets = follow_links(archive, &listing);
        let portions = self.divide(portion, &listing);
        let (entries, stored): (Vec<_>, Vec<_>) = listing.into_iter().unzip();
        let mut resident = 0_u64;
        for ((entry, target), portion) in entries.into_iter().zip(targets).zip(portions) {
            if self.opens(&entry, portion) {
                // Touching one page maps its neighbours too.
                resident = resident.saturating_add(entry.len).saturating_add(4 << 10);
            }
            let open = || match &stored[target] {
                Stored::File(file) => open(file),
                Stored::Link(_) => Err(bad_link("it is a link to no file in the archive")),
            };
            self.file(entry, portion, open).map_err(Stop::Visitor)?;
            if resident > 4 * Bytes::LEASE_LEN as u64 {
                bytes.release(0..bytes.len());
                resident = 0;
            }
        }
        Ok(bytes.check_length()?)
    }
}

/// The index at which each member's links end.
fn follow_links<T>(archive: &Entry, listing: &[(Entry, Stored<T>)]) -> Vec<usize> {
    let mut index_of = HashMap::new();
    if listing.iter().any(|(_, stored)| matches!(stored, Stored::Link(_))) {
        index_of.extend(listing.iter().map(|(entry, _)| &entry.name).zip(0..));
    }
    let step = |&index: &usize| match &listing[index].1 {
        Stored::File(_) => None,
        Stored::Link(path) => index_of.get(&archive.member(path, 0)?.name).copied(),
    };
    let end = |start| std::iter::successors(Some(start), step).take(MOST_LINKS).last();
    (0..listing.len()).filter_map(end).collect()
}

/// Where a symbolic link at `path` leads, from the archive's top. One that leaves it leads nowhere.
fn link_target(path: &[u8], target: &[u8]) -> Vec<u8> {
    let mut parts: Vec<_> = layout::components(path).filter(|part| *part != b".").collect();
    parts.pop();
    for part in layout::components(target) {
        match part {
            b"." => {}
            b".." if parts.pop().is_some() => {}
            b".." | b"" => return Vec::new(),
            _ => parts.push(part),
        }
    }
    parts.join(&b'/')
}

fn bad_link(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, reason)
}

/// A member of `len` bytes, from an archive that is read in order.
fn in_passing<'r>(member: impl Read + 'r, len: u64) -> io::Result<Source<'static, 'r>> {
    let mut stream = Stream::new(member).with_checksum();
    if len > MOST_COPIED {
        return Ok(Source::Stream(stream));
    }
    let mut bytes = Vec::with_capacity(len as usize + 1);
    stream.read_to_end(&mut bytes)?;
    Ok(Source::Bytes(bytes.into()))
}

fn encrypted() -> io::Error {
    io::Error::other("the archive is encrypted; unpack it, or repack it without a password")
}
