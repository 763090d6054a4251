//! A text that may be mapped, and may be far larger than memory should hold.

use std::ops::Range;

use crate::input::Bytes;

/// How much is read between two releases of mapped pages.
pub const PIECE_LEN: usize = Bytes::LEASE_LEN;
/// A page fault also maps the pages around it, so a release reaches back by this much.
const FAULT_REACH: usize = 2 << 20;

/// Bytes whose every scan goes piece by piece, so that the resident size stays flat even where one
/// word or one run of blanks takes a gigabyte.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub bytes: &'a [u8],
    owner: &'a Bytes<'static>,
}

impl<'a> Text<'a> {
    pub fn new(owner: &'a Bytes<'static>) -> Self {
        Self { bytes: owner, owner }
    }

    pub fn len(self) -> usize {
        self.bytes.len()
    }

    /// Lets the pages of a range that has been read leave memory.
    pub fn release(self, range: Range<usize>) {
        self.owner.release(range.start.saturating_sub(FAULT_REACH)..range.end.min(self.len()));
    }

    /// The pieces of a range, each with its offset. Taking one releases the one before it.
    pub fn pieces(self, range: Range<usize>) -> impl Iterator<Item = (usize, &'a [u8])> {
        range.clone().step_by(PIECE_LEN).map(move |start| {
            if start > range.start {
                self.release(start - PIECE_LEN..start);
            }
            (start, &self.bytes[start..range.end.min(start + PIECE_LEN)])
        })
    }

    /// The bytes of a range, each with its offset.
    pub fn each_byte(self, range: Range<usize>) -> impl Iterator<Item = (usize, u8)> {
        self.pieces(range).flat_map(|(offset, piece)| (offset..).zip(piece.iter().copied()))
    }

    /// How many line ends a range holds, and where the line after the last of them starts. Without
    /// any, that is the start of the range.
    pub fn line_ends(self, range: Range<usize>) -> (u64, usize) {
        self.pieces(range.clone()).fold((0, range.start), |(count, start), (offset, piece)| {
            let Some(last) = memchr::memrchr(b'\n', piece) else { return (count, start) };
            (count + memchr::memchr_iter(b'\n', piece).count() as u64, offset + last + 1)
        })
    }

    /// Whether a range of this text and one of `other` are equally long, and `is_same` piece by piece.
    pub fn matches(
        self,
        range: Range<usize>,
        other: Self,
        other_range: Range<usize>,
        is_same: impl Fn(&[u8], &[u8]) -> bool,
    ) -> bool {
        range.len() == other_range.len()
            && self.pieces(range).zip(other.pieces(other_range)).all(|(a, b)| is_same(a.1, b.1))
    }

    /// Whether both texts have the same bytes.
    pub fn is_same_as(self, other: Self) -> bool {
        self.matches(0..self.len(), other, 0..other.len(), <[u8]>::eq)
    }
}
