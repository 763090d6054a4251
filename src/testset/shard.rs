//! One of several parts of a job, which machines can take without talking to each other.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use thiserror::Error;

use super::share::{FILE_OVERHEAD, Share};

/// Part K of N, written `K/N` and counted from 1. The default is the whole.
///
/// ```
/// use grundy::Shard;
///
/// let shard: Shard = "2/3".parse()?;
/// assert_eq!((shard.index(), shard.count()), (1, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

/// Text that names no shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("expected K/N with K from 1 to N, such as 2/8")]
pub struct BadShard;

impl Shard {
    /// The only part of one.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Which part this is, from 0.
    pub fn index(self) -> u32 {
        self.index
    }

    /// This part of some items of these lengths, so that the parts have about equal lengths.
    pub(crate) fn part_of(self, lengths: impl Iterator<Item = u64>) -> Range<usize> {
        let mut total = 0;
        let middle = |length: u64| {
            total += length + FILE_OVERHEAD;
            total - (length + FILE_OVERHEAD).div_ceil(2)
        };
        let middles: Vec<_> = lengths.map(middle).collect();
        let Range { start, end } = Share::from(self).range(total);
        middles.partition_point(|&at| at < start)..middles.partition_point(|&at| at < end)
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl FromStr for Shard {
    type Err = BadShard;

    fn from_str(text: &str) -> Result<Self, BadShard> {
        let (part, count) = text.split_once('/').ok_or(BadShard)?;
        match (part.parse::<u32>(), count.parse()) {
            (Ok(part @ 1..), Ok(count)) if part <= count => Ok(Self { index: part - 1, count }),
            _ => Err(BadShard),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testset::share::Share;

    #[test]
    fn only_a_part_from_one_to_the_count_parses() {
        for text in ["", "1", "0/3", "4/3", "0/0", "-1/2", "1/2/3", "1/99999999999"] {
            assert_eq!(text.parse::<Shard>(), Err(BadShard), "{text}");
        }
        assert_eq!(Share::from("3/3".parse::<Shard>().unwrap()).range(u64::MAX).end, u64::MAX);
    }
}
