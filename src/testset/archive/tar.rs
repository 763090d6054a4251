//! Tar archives: in natural order if mapped, and in stored order if compressed or piped.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, BufReader, ErrorKind, Read};
use std::ops::{ControlFlow, Range};

use tar::{Archive, EntryType};

use super::forward_seeker::ForwardSeeker;
use super::sparse::Sparse;
use super::{Entry, Opened, Share, Stop, Stored, Walker};
use super::{check_rest, dead_link, follow_links, in_passing, link_target, split, unfollowed_link};
use crate::input::{Bytes, Checked, Compressed, Reader, Source, Stream, damage};
use crate::support::workers::SeenEnough;
use crate::testset::Found;

const FORMAT: &str = "tar";
/// Headers and contents are padded to this length, and a block of zeros follows the last.
const BLOCK: u64 = 512;
/// Where a header says what kind of member it is for.
const TYPE_OFFSET: usize = 156;

/// What a header says of a file or a link.
struct Header {
    entry: Entry,
    stored: Stored<()>,
    sparse: Option<Sparse>,
}

/// Reads the headers of one tar, perhaps several times over.
struct TarReader<'a> {
    archive: &'a Entry,
    /// How many bytes come before the first member.
    start: u64,
}

impl Walker<'_> {
    pub(super) fn tar(
        &mut self,
        archive: &Entry,
        opened: Opened<'_>,
        share: Share,
    ) -> Result<(), Stop> {
        // The label that `tar -V` writes has no size, which the tar crate takes for damage.
        let has_label = opened.head.get(TYPE_OFFSET) == Some(&b'V');
        let tar_reader = TarReader { archive, start: if has_label { BLOCK } else { 0 } };
        match opened.source {
            Source::Bytes(bytes) => self.mapped_tar(&tar_reader, bytes, share),
            Source::Compressed(mut compressed) => {
                self.compressed_tar(&tar_reader, &mut compressed, share)
            }
            Source::Stream(stream) => self.piped_tar(&tar_reader, stream),
        }
    }

    fn mapped_tar(
        &mut self,
        tar_reader: &TarReader<'_>,
        whole: Bytes<'static>,
        share: Share,
    ) -> Result<(), Stop> {
        let bytes = whole.slice(whole.len().min(tar_reader.start as usize)..whole.len());
        let mut tar = Archive::new(Reader::new(bytes.clone()));
        let (mut listing, mut end, mut has_holes) = (Vec::new(), 0, false);
        let listed = tar.entries_with_seek()?.try_for_each(|member| {
            let mut member = member?;
            let start = member.raw_file_position();
            end = start.saturating_add(member.size());
            has_holes |= member.header().entry_type() == EntryType::GNUSparse;
            if let Some(Header { entry, stored, sparse }) = tar_reader.describe(&mut member)? {
                has_holes |= sparse.is_some();
                listing.push((entry, stored.with_file(start..end)));
            }
            io::Result::Ok(())
        });
        if has_holes {
            // A sparse member is not one stretch of the map, so it has to be read through.
            let len = whole.len() as u64;
            let mut compressed = Compressed::new(len, move || Reader::new(whole.clone()));
            return self.compressed_tar(tar_reader, &mut compressed, share);
        }
        self.members(
            (tar_reader.archive, &bytes),
            listing,
            share,
            |range: &Range<u64>| match range.end <= bytes.len() as u64 {
                true => Ok(Source::Bytes(bytes.slice(range.start as usize..range.end as usize))),
                false => Err(cut_off()),
            },
        )?;
        if end.saturating_add(BLOCK) > bytes.len() as u64 / BLOCK * BLOCK {
            return Err(cut_off().into());
        }
        listed.map_err(|error| damage(FORMAT, error))?;
        Ok(check_rest(FORMAT, &bytes[end.next_multiple_of(BLOCK) as usize..])?)
    }

    fn piped_tar(&mut self, tar_reader: &TarReader<'_>, stream: Stream<'_>) -> Result<(), Stop> {
        let would_block = stream.probe();
        tar_reader.each_member(stream, |header, content| {
            let Header { entry, stored, sparse } = header;
            let len = entry.len;
            self.visit_file(entry, Share::ALL, || match stored {
                Stored::File(()) => open_member(content, len, sparse),
                Stored::Link(_) => Err(unfollowed_link(
                    "it is a link, which cannot be followed in a tar that is read only once",
                )),
            })?;
            if would_block() {
                (self.visit)(Found::Pause)?;
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Visits the files, and then the links, for whose targets it goes through the tar again.
    fn compressed_tar(
        &mut self,
        tar_reader: &TarReader<'_>,
        compressed: &mut Compressed,
        share: Share,
    ) -> Result<(), Stop> {
        let mut shares = (!share.is_all()).then(|| self.shares(tar_reader, compressed, share));
        let (mut file_shares, mut has_links) =
            (shares.as_ref().map(|shares| shares.files.iter()), false);
        tar_reader.each_member(
            compressed.stream(),
            |Header { entry, stored, sparse }, content| {
                if matches!(stored, Stored::Link(_)) {
                    has_links = true;
                } else if let Some(&share) =
                    file_shares.as_mut().map_or(Some(&Share::ALL), Iterator::next)
                {
                    let len = entry.len;
                    self.visit_file(entry, share, || open_member(content, len, sparse))?;
                }
                Ok(ControlFlow::Continue(()))
            },
        )?;
        if has_links {
            let shares =
                shares.take().unwrap_or_else(|| self.shares(tar_reader, compressed, share));
            self.links(tar_reader, compressed, shares.links)?;
        }
        Ok(())
    }

    /// Lists a tar, and divides its members among the shards in the order in which they are visited.
    fn shares(
        &self,
        tar_reader: &TarReader<'_>,
        compressed: &mut Compressed,
        share: Share,
    ) -> MemberShares {
        let mut listing = Vec::new();
        let list = |header: Header, _: &mut dyn Read| {
            listing.push((header.entry, header.stored));
            Ok(ControlFlow::Continue(()))
        };
        // The reading that visits the members meets the same error, after those before it.
        tar_reader.each_member(compressed.stream(), list).ok();
        let ends = follow_links(tar_reader.archive, &listing);
        let is_file: Vec<_> =
            listing.iter().map(|(_, it)| matches!(it, Stored::File(()))).collect();
        let mut members: Vec<_> = (listing.into_iter().zip(ends))
            .map(|((entry, stored), end)| (entry, (matches!(stored, Stored::Link(_)), end)))
            .collect();
        members.sort_by_key(|&(_, place)| place);

        let mut shares = MemberShares::default();
        for (share, (entry, (is_link, end))) in
            self.divide(share, &members).into_iter().zip(members)
        {
            match is_link {
                true => shares.links.push_back(Link {
                    entry,
                    share,
                    target: is_file[end].then_some(end),
                }),
                false => shares.files.push(share),
            }
        }
        shares
    }

    /// Visits links that are sorted by their targets. One reading serves them all, unless a target
    /// that is too long to copy has several.
    fn links(
        &mut self,
        tar_reader: &TarReader<'_>,
        compressed: &mut Compressed,
        links: VecDeque<Link>,
    ) -> Result<(), Stop> {
        let (mut links, unread): (VecDeque<_>, VecDeque<_>) = links
            .into_iter()
            .partition(|link| link.target.is_some() && self.opens(&link.entry, link.share));
        while !links.is_empty() {
            let (links_before, mut next_index) = (links.len(), 0..);
            tar_reader.each_member(compressed.stream(), |header, content| {
                let index = next_index.next();
                let mut next_link = || links.pop_front_if(|link| link.target == index);
                let Some(Link { entry, share, .. }) = next_link() else {
                    return Ok(ControlFlow::Continue(()));
                };
                let source = open_member(content, header.entry.len, header.sparse);
                let copy = match &source {
                    Ok(Source::Bytes(bytes)) => Some(bytes.clone()),
                    _ => None,
                };
                self.visit_file(entry, share, || source)?;
                while let Some(copy) = &copy
                    && let Some(Link { entry, share, .. }) = next_link()
                {
                    self.visit_file(entry, share, || Ok(Source::Bytes(copy.clone())))?;
                }
                let has_more_ahead = links.front().is_some_and(|link| link.target > index);
                Ok(if has_more_ahead { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            })?;
            if links.len() == links_before {
                return Err(io::Error::other("the archive changed while it was being read").into());
            }
        }
        for Link { entry, share, .. } in unread {
            self.visit_file(entry, share, || Err(dead_link())).map_err(Stop::Visitor)?;
        }
        Ok(())
    }
}

/// What a shard takes of each member of a compressed tar.
#[derive(Default)]
struct MemberShares {
    /// In stored order.
    files: Vec<Share>,
    links: VecDeque<Link>,
}

struct Link {
    entry: Entry,
    share: Share,
    /// The index of the file that it leads to, among the files and links, if it leads to one.
    target: Option<usize>,
}

impl TarReader<'_> {
    /// Visits each file and link. Unless the visitor breaks off, it reads to the very end, where
    /// the checksum of the compression is.
    fn each_member(
        &self,
        stream: Stream<'_>,
        mut visit: impl FnMut(Header, &mut dyn Read) -> Result<ControlFlow<()>, SeenEnough>,
    ) -> Result<(), Stop> {
        let has_checksum = stream.has_checksum();
        let has_ended = Cell::new(false);
        let mut reader = BufReader::with_capacity(32 << 10, EndWatcher(stream, &has_ended));
        io::copy(&mut (&mut reader).take(self.start), &mut io::sink())?;
        let mut tar = Archive::new(ForwardSeeker::new(reader));
        let mut failure = None;
        for member in tar.entries_with_seek()? {
            let described = member.and_then(|mut member| Ok((self.describe(&mut member)?, member)));
            match described {
                Ok((None, _)) => {}
                Ok((Some(header), mut member)) => {
                    if visit(header, &mut member).map_err(Stop::Visitor)?.is_break() {
                        return Ok(());
                    }
                }
                Err(error) => {
                    failure = Some(damage(FORMAT, error));
                    break;
                }
            }
        }
        // The library takes a missing end marker for the end.
        let is_cut = has_ended.get();
        let mut rest = tar.into_inner().into_inner();
        let verdict = match failure {
            _ if is_cut => Err(cut_off()),
            Some(error) => Err(error),
            None => check_rest(FORMAT, &mut rest),
        };
        // Damage to the compressed data garbles the tar first, but is the error to report.
        if verdict.is_err() && has_checksum {
            io::copy(&mut rest, &mut io::sink())?;
        }
        Ok(verdict?)
    }

    /// What a header says, unless it is for a folder, for junk or for nothing new.
    fn describe(&self, member: &mut tar::Entry<'_, impl Read>) -> io::Result<Option<Header>> {
        let kind = member.header().entry_type();
        match kind.as_byte() {
            // Folders, GNU's incremental ones too; labels; and headers for the whole archive.
            b'5' | b'D' | b'V' | b'g' => return Ok(None),
            // The rest of a file that the previous volume began.
            b'M' => return Err(split()),
            _ => {}
        }
        let sparse = Sparse::of(member)?;
        let real_name = sparse.as_ref().and_then(|sparse| sparse.name.clone());
        let path = real_name.unwrap_or_else(|| member.path_bytes().into_owned());
        let len = sparse.as_ref().map_or(member.size(), |sparse| sparse.len);
        let entry = self.archive.member(&path, len).filter(|_| !path.ends_with(b"/"));
        let Some(entry) = entry else { return Ok(None) };
        let target = member.link_name_bytes().unwrap_or_default();
        let stored = match kind {
            // GNU tar stores a file that it is given twice as a link to itself.
            EntryType::Link
                if self.archive.member(&target, 0).is_some_and(|it| it.name == entry.name) =>
            {
                return Ok(None);
            }
            EntryType::Link => Stored::Link(target.into_owned()),
            EntryType::Symlink => Stored::Link(link_target(&path, &target)),
            EntryType::Char | EntryType::Block | EntryType::Fifo => Stored::Link(Vec::new()),
            // POSIX has any unknown kind read as a regular file.
            _ => Stored::File(()),
        };
        Ok(Some(Header { entry, stored, sparse }))
    }
}

impl Stored<()> {
    fn with_file<T>(self, file: T) -> Stored<T> {
        match self {
            Self::File(()) => Stored::File(file),
            Self::Link(target) => Stored::Link(target),
        }
    }
}

fn open_member<'r>(
    content: &'r mut dyn Read,
    len: u64,
    sparse: Option<Sparse>,
) -> io::Result<Source<'static, 'r>> {
    let content: Box<dyn Read> = match sparse {
        Some(sparse) => Box::new(sparse.expand(content).map_err(|error| damage(FORMAT, error))?),
        None => Box::new(content),
    };
    in_passing(Checked::new(FORMAT, content).with_len(len), len)
}

fn cut_off() -> io::Error {
    damage(FORMAT, ErrorKind::UnexpectedEof.into())
}

/// A reader that notes when it reaches its end.
struct EndWatcher<'a, R>(R, &'a Cell<bool>);

impl<R: Read> Read for EndWatcher<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(buffer)?;
        self.1.set(len == 0 && !buffer.is_empty());
        Ok(len)
    }
}
