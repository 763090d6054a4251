//! The smaller neighbours of a case.

use std::iter;
use std::ops::Range;

/// A game whose cases can be cut down.
pub trait Shrink {
    /// Its ways to cut a case, those that remove the most first.
    fn cuts(&self) -> &'static [Cut];
}

/// One way to cut a legal case. It yields neighbours lazily, the boldest first.
///
/// A neighbour must be as long as its header says. The shrinker passes over those that are illegal
/// or no simpler: simpler is fewer numbers, then a smaller sum, then earlier in dictionary order.
pub type Cut = fn(&[u32]) -> Neighbours<'_>;

/// What a [`Cut`] yields.
pub type Neighbours<'a> = Box<dyn Iterator<Item = Vec<u32>> + 'a>;

/// The halves of `0..len`, then its quarters, and so on down to single places.
pub(crate) fn shrinking_ranges(len: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = iter::successors(Some(len.div_ceil(2).max(1)), |&width| {
        (width > 1).then_some(width.div_ceil(2))
    });
    widths.flat_map(move |width| (0..len).step_by(width).map(move |at| at..len.min(at + width)))
}

/// Amounts to take from a number that has `room` to fall: all of it, then each power of two below
/// that, falling. Those keep the number's low bits, on which values depend.
pub(crate) fn shrinking_steps(room: u32) -> impl Iterator<Item = u32> {
    let powers = (0..u32::BITS).rev().map(|level| 1 << level).filter(move |&step| step < room);
    (room > 0).then_some(room).into_iter().chain(powers)
}
