//! Tar archives: in natural order if mapped, and in stored order if compressed or piped.

use std::cell::Cell;
use std::io::{self, ErrorKind, Read};

use tar::{Archive, EntryType};

use super::{Entry, Portion, Stop, Stored, Walker, bad_link, in_passing, link_target};
use crate::input::{Bytes, Checked, Reader, Source, Stream, damage};
use crate::suite::Found;

const FORMAT: &str = "tar";
/// Headers and contents are padded to this length, and a block of zeros follows the last.
const BLOCK: u64 = 512;

impl<E> Walker<'_, E> {
    pub(in crate::suite) fn tar(
        &mut self,
        archive: &Entry,
        source: Source<'static, '_>,
        portion: Portion,
    ) -> Result<(), Stop<E>> {
        match source {
            Source::Bytes(bytes) => self.mapped_tar(archive, &bytes, portion),
            Source::Packed(packed) if !portion.is_all() => {
                let mut listing = Vec::new();
                let list = |entry, _: &mut dyn Read, _| {
                    listing.push((entry, ()));
                    Ok(())
                };
                // The second reading meets the same error, after the members before it.
                each_member::<E>(archive, packed.open(), list).ok();
                let portions = self.divide(portion, &listing);
                self.streamed_tar(archive, packed.open(), portions.into_iter())
            }
            source => {
                self.streamed_tar(archive, source.into_stream(), std::iter::repeat(Portion::ALL))
            }
        }
    }

    fn mapped_tar(
        &mut self,
        archive: &Entry,
        bytes: &Bytes<'static>,
        portion: Portion,
    ) -> Result<(), Stop<E>> {
        let mut tar = Archive::new(Reader::new(bytes.clone()));
        let (mut listing, mut end) = (Vec::new(), 0);
        let listed =
            tar.entries_with_seek()?.try_for_each(|member| {
                let member = member?;
                let start = member.raw_file_position();
                end = start.saturating_add(member.header().entry_size()?.max(member.size()));
                listing.extend(describe(archive, &member).map(|(entry, link)| {
                    (entry, link.map_or(Stored::File(start..end), Stored::Link))
                }));
                io::Result::Ok(())
            });
        let is_cut = end.saturating_add(BLOCK) > bytes.len() as u64 / BLOCK * BLOCK;
        let cut_off = || damage(FORMAT, ErrorKind::UnexpectedEof.into());
        self.members((archive, bytes), listing, portion, |range| {
            match range.end <= bytes.len() as u64 {
                true => Ok(Source::Bytes(bytes.slice(range.start as usize..range.end as usize))),
                false => Err(cut_off()),
            }
        })?;
        Ok(if is_cut { Err(cut_off()) } else { listed.map_err(|error| damage(FORMAT, error)) }?)
    }

    fn streamed_tar(
        &mut self,
        archive: &Entry,
        stream: Stream<'_>,
        mut portions: impl Iterator<Item = Portion>,
    ) -> Result<(), Stop<E>> {
        let is_dry = stream.probe();
        each_member(archive, stream, |entry, member, is_link| {
            let Some(portion) = portions.next() else { return Ok(()) };
            let len = entry.len;
            self.file(entry, portion, || match is_link {
                true => {
                    Err(bad_link("it is a link, which a compressed or piped tar cannot follow"))
                }
                false => in_passing(Checked::new(FORMAT, member).with_len(len), len),
            })?;
            if is_dry() { (self.visit)(Found::Pause) } else { Ok(()) }
        })
    }
}

/// Reads a tar to its very end, where the checksum of its compression is.
fn each_member<E>(
    archive: &Entry,
    stream: Stream<'_>,
    mut visit: impl FnMut(Entry, &mut dyn Read, bool) -> Result<(), E>,
) -> Result<(), Stop<E>> {
    let has_checksum = stream.has_checksum();
    let has_ended = Cell::new(false);
    let mut tar = Archive::new(io::BufReader::with_capacity(32 << 10, Watched(stream, &has_ended)));
    let walked = tar.entries()?.try_for_each(|member| {
        let mut member = member?;
        let Some((entry, link)) = describe(archive, &member) else { return Ok(()) };
        visit(entry, &mut member, link.is_some()).map_err(Stop::Visitor)
    });
    // The library takes a missing end marker for the end.
    let is_cut = has_ended.get();
    if matches!(walked, Ok(())) || (has_checksum && matches!(walked, Err(Stop::Archive(_)))) {
        io::copy(&mut tar.into_inner(), &mut io::sink())?;
    }
    match walked {
        Ok(()) | Err(Stop::Archive(_)) if is_cut => {
            Err(damage(FORMAT, ErrorKind::UnexpectedEof.into()).into())
        }
        Err(Stop::Archive(error)) => Err(damage(FORMAT, error).into()),
        walked => walked,
    }
}

/// The entry of a file or link, and where the link leads.
fn describe(
    archive: &Entry,
    member: &tar::Entry<'_, impl Read>,
) -> Option<(Entry, Option<Vec<u8>>)> {
    let (path, target) = (member.path_bytes(), member.link_name_bytes().unwrap_or_default());
    let link = match member.header().entry_type() {
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse
            if !path.ends_with(b"/") =>
        {
            None
        }
        EntryType::Link => Some(target.into_owned()),
        EntryType::Symlink => Some(link_target(&path, &target)),
        _ => return None,
    };
    Some((archive.member(&path, member.size())?, link))
}

/// A reader that notes when it reaches its end.
struct Watched<'a, R>(R, &'a Cell<bool>);

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(buffer)?;
        self.1.set(len == 0 && !buffer.is_empty());
        Ok(len)
    }
}
