//! Divides the files among the shards.
//!
//! The files lie end to end on a line, each as long as its bytes, and each shard takes a stretch of
//! the line. An archive that a stretch ends in is divided in the same way, at the same proportion.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

use super::claim::Claim;
use super::entry::Entry;
use super::words::Role;
use crate::testset::Shard;

/// What a file weighs beyond its bytes.
pub const FILE_OVERHEAD: u64 = 64;

/// How much of a file, an archive or a whole set is this shard's: the stretch `start..end` out of
/// `0..of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    start: u64,
    end: u64,
    of: u64,
}

impl From<Shard> for Share {
    fn from(shard: Shard) -> Self {
        let start = shard.index().into();
        Self { start, end: start + 1, of: shard.count().into() }
    }
}

impl Share {
    pub const ALL: Self = Self { start: 0, end: 1, of: 1 };

    fn whole_if(is_own: bool) -> Self {
        Self { start: 0, end: is_own.into(), of: 1 }
    }

    pub fn is_all(self) -> bool {
        self.end - self.start == self.of
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Whether the stretch covers the middle. Exactly one shard's does, so that shard takes a file
    /// that cannot be divided.
    pub fn owns_undivided_file(self) -> bool {
        (self.start..self.end).contains(&(self.of / 2))
    }

    /// The same stretch, scaled to `0..len`. The last shard's has no end.
    pub fn range(self, len: u64) -> Range<u64> {
        let scale = |at| (u128::from(at) * u128::from(len) / u128::from(self.of)) as u64;
        scale(self.start)..if self.end == self.of { u64::MAX } else { scale(self.end) }
    }

    /// The share of each entry. With `keeps_pairs`, the files of one test go to one shard.
    pub fn divide(self, entries: &[&Entry], keeps_pairs: bool) -> Vec<Self> {
        if self.is_all() {
            return vec![Self::ALL; entries.len()];
        }
        let Range { start, end } = self.range(entries.iter().copied().map(weight).sum());
        let mut at = 0;
        let cut = |entry: &&Entry| {
            let (from, of) = (at, weight(entry));
            at += of;
            match of {
                0 => Self::whole_if((start..end).contains(&from)),
                _ => Self {
                    start: start.clamp(from, at) - from,
                    end: end.clamp(from, at) - from,
                    of,
                },
            }
        };
        let mut shares: Vec<_> = entries.iter().map(cut).collect();
        if keeps_pairs {
            // Each test's first input leads, and its other files follow it to its shard.
            let mut order: Vec<_> = (0..entries.len()).collect();
            order.sort_by_key(|&index| entries[index].claim.role == Role::Answer);
            let mut leaders = HashMap::with_capacity(entries.len());
            for index in order {
                let leader = *leaders.entry(entries[index].key()).or_insert(index);
                if leader != index {
                    shares[index] = Self::whole_if(shares[leader].owns_undivided_file());
                }
            }
        }
        shares
    }
}

pub fn weight(entry: &Entry) -> u64 {
    // The cap keeps the sum in range, whatever lengths an archive declares.
    if weighs_nothing(entry) { 0 } else { FILE_OVERHEAD + entry.len.min(1 << 40) }
}

/// Answers weigh nothing, so those that one shard writes do not move the bounds of the next.
pub fn weighs_nothing(entry: &Entry) -> bool {
    (entry.claim.role == Role::Answer || entry.claim == Claim::SIDE_FILE) && !entry.is_given
}
