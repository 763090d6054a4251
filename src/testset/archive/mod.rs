//! Reads the members of each kind of archive. Nothing is extracted to disk.

mod forward_seeker;
mod identify;
mod seven_z;
mod sparse;
mod tar;
mod zip;

use std::collections::HashMap;
use std::io::{self, Read};

pub(super) use identify::identify;

use super::claim::Claim;
use super::content::Opened;
use super::disk::no_file;
use super::entry::Entry;
use super::share::Share;
use super::walk::Walker;
use super::{Found, names};
use crate::error::ReadError;
use crate::input::{Archive, Bytes, Source, Stream};
use crate::support::workers::SeenEnough;

/// The most archives that a file may lie in.
const MAX_DEPTH: usize = 3;
/// The most megabytes of a zip or 7z that are buffered, when it cannot be mapped.
const MAX_BUFFERED_MB: u64 = 256;
/// A member up to this long is copied out of a stream, so that it can share a job with others.
const MAX_COPIED: u64 = 256 << 10;
/// The most links that are followed from one member.
const MAX_LINKS: usize = 8;

/// A member of an archive that can be read in any order.
enum Stored<T> {
    File(T),
    /// A link, with the path from the archive's top to its target.
    Link(Vec<u8>),
}

/// Why the walk through an archive ended early.
enum Stop {
    Visitor(SeenEnough),
    Archive(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Archive(error)
    }
}

impl Walker<'_> {
    /// Visits the members of an archive, and then its error if it cannot be read to its end.
    pub(super) fn archive(
        &mut self,
        kind: Archive,
        entry: Entry,
        opened: Opened<'_>,
        share: Share,
    ) -> Result<(), SeenEnough> {
        // What is read once cannot be listed first, and an archive named like an input has been
        // given to one shard unopened.
        let is_divisible =
            !matches!(opened.source, Source::Stream(_)) && entry.claim != Claim::INPUT;
        let share = match share {
            _ if is_divisible => share,
            _ if share.owns_undivided_file() => Share::ALL,
            _ => return (self.visit)(Found::ArchiveElsewhere),
        };
        match self.read_archive(kind, &entry, opened, share) {
            Ok(()) => Ok(()),
            Err(Stop::Visitor(error)) => Err(error),
            Err(Stop::Archive(error)) => {
                let is_part = names::is_named_like_part(entry.name.as_bytes());
                (self.visit)(Found::Unreadable(entry.name, if is_part { split() } else { error }))
            }
        }
    }

    fn read_archive(
        &mut self,
        kind: Archive,
        entry: &Entry,
        opened: Opened<'_>,
        share: Share,
    ) -> Result<(), Stop> {
        if entry.depth == MAX_DEPTH {
            let reason = format!("archives are nested more than {MAX_DEPTH} deep");
            return Err(io::Error::other(reason).into());
        }
        match kind {
            Archive::Zip => self.zip(entry, &buffered(opened.source)?, share),
            Archive::SevenZ => self.seven_z(entry, buffered(opened.source)?, share),
            Archive::Tar => self.tar(entry, opened, share),
            Archive::Rar => {
                let advice =
                    "RAR archives are not supported; unpack it, or repack it as zip, 7z or tar";
                Err(io::Error::other(advice).into())
            }
        }
    }

    /// Visits the members of a mapped or buffered archive, in natural order.
    fn members<T>(
        &mut self,
        (archive, bytes): (&Entry, &Bytes<'_>),
        mut listing: Vec<(Entry, Stored<T>)>,
        share: Share,
        open: impl Fn(&T) -> io::Result<Source<'static, 'static>>,
    ) -> Result<(), Stop> {
        listing.sort_by_cached_key(|(entry, _)| entry.natural_key());
        let targets = follow_links(archive, &listing);
        let shares = self.divide(share, &listing);
        let mut resident = 0_u64;
        for (((entry, _), target), share) in listing.iter().zip(targets).zip(shares) {
            if self.opens(entry, share) {
                // Touching one page maps its neighbours too.
                resident = resident.saturating_add(entry.len).saturating_add(4 << 10);
            }
            let open = || match &listing[target].1 {
                Stored::File(file) => open(file),
                Stored::Link(_) => Err(dead_link()),
            };
            self.visit_file(entry.clone(), share, open).map_err(Stop::Visitor)?;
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
    let end = |start| std::iter::successors(Some(start), step).take(MAX_LINKS).last();
    (0..listing.len()).filter_map(end).collect()
}

/// Where a symbolic link at `path` leads, from the archive's top. One that leaves it leads nowhere.
fn link_target(path: &[u8], target: &[u8]) -> Vec<u8> {
    let (path, target) = (names::with_forward_slashes(path), names::with_forward_slashes(target));
    let mut parts: Vec<_> = names::components(&path).filter(|part| *part != b".").collect();
    parts.pop();
    for part in names::components(&target) {
        match part {
            b"." => {}
            b".." if parts.pop().is_some() => {}
            b".." | b"" => return Vec::new(),
            _ => parts.push(part),
        }
    }
    parts.join(&b'/')
}

fn dead_link() -> io::Error {
    no_file("it is a link to no file in the archive")
}

/// The error for a link that may be fine, but that cannot be followed in this kind of archive.
fn unfollowed_link(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, ReadError::Unsupported(reason.into()))
}

/// All of an archive that must be read from its end.
fn buffered(source: Source<'static, '_>) -> io::Result<Bytes<'static>> {
    source.into_bytes(MAX_BUFFERED_MB << 20).map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => io::Error::other(format!(
            "a zip or 7z that is piped, compressed, inside another archive or not to be mapped is \
             limited to {MAX_BUFFERED_MB} MB; give it as a file of its own, or unpack it"
        )),
        _ => error,
    })
}

/// A member of `len` bytes, from an archive that is read in order.
fn in_passing<'r>(mut member: impl Read + 'r, len: u64) -> io::Result<Source<'static, 'r>> {
    if len > MAX_COPIED {
        return Ok(Source::Stream(Stream::new(member).with_checksum()));
    }
    let mut bytes = Vec::with_capacity(len as usize + 1);
    member.read_to_end(&mut bytes)?;
    Ok(Source::Bytes(bytes.into()))
}

fn encrypted() -> io::Error {
    io::Error::other("the archive is encrypted; unpack it, or repack it without a password")
}

fn split() -> io::Error {
    io::Error::other("it is one part of a split archive; join the parts, or unpack them")
}

/// The error for bytes outside an archive, which may hold more tests.
fn joined(format: &str) -> io::Error {
    io::Error::other(format!(
        "there is other data outside the {format} archive, as when archives are joined with `cat`; \
         give each as a file of its own"
    ))
}

/// Checks that nothing but padding follows the end of an archive.
fn check_rest(format: &str, mut rest: impl io::BufRead) -> io::Result<()> {
    if crate::input::skip_zeros(&mut rest)? { Err(joined(format)) } else { Ok(()) }
}
