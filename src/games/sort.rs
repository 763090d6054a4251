//! Sorts 32-bit keys with their indices, for the fast methods.
//!
//! It is a radix sort on only as many top bits as tell most keys apart, in memory that is reused.

use bytemuck::{Pod, Zeroable};

use crate::memory::{OutOfMemory, Space};

/// The widest digit: more buckets than this no longer stay in the first-level cache.
const DIGIT_BITS: u32 = 11;
/// Fewer keys than this are sorted by comparing them.
const FEW: usize = 48;

/// A key, and its index before sorting. Equal keys are ordered by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Entry(u64);

impl Entry {
    #[inline(always)]
    fn new(key: u32, index: usize) -> Self {
        Self(u64::from(key) << 32 | index as u64)
    }

    #[inline(always)]
    pub fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// The memory that sorting reuses.
#[derive(Debug, Default)]
pub struct Sorter {
    entries: Space<Entry>,
    counts: Space<Counts>,
}

/// For the low and the high digit, how many keys have each value of it.
type Counts = [[u32; 1 << DIGIT_BITS]; 2];

impl Sorter {
    /// The two keys of each item, in ascending order. Those of item `i` have the indices `2i` and
    /// `2i + 1`. The caller lends the `spare` memory, and may use it otherwise between sorts.
    #[inline(always)]
    pub fn sort<T>(
        &mut self,
        items: &[T],
        keys: impl Fn(&T) -> [u32; 2],
        spare: &mut Space<u64>,
    ) -> Result<&[Entry], OutOfMemory> {
        let entries = self.entries.any(2 * items.len())?;
        let spare: &mut [Entry] = bytemuck::cast_slice_mut(spare.any(entries.len())?);
        let counts = &mut self.counts.any(1)?[0];
        let pairs = items.iter().enumerate().map(|(at, item)| {
            let [first, second] = keys(item);
            [Entry::new(first, 2 * at), Entry::new(second, 2 * at + 1)]
        });
        if entries.len() < FEW {
            entries.as_chunks_mut().0.iter_mut().zip(pairs).for_each(|(to, pair)| *to = pair);
            entries.sort_unstable();
        } else {
            Digits::first_pass(pairs, spare, counts).finish(spare, entries, counts);
        }
        Ok(entries)
    }
}

/// The two digits by which some keys are sorted: the top bits of their distance from the least.
#[derive(Clone, Copy)]
struct Digits {
    least: u32,
    /// How many bits lie below the low digit.
    skipped: u32,
    bits: u32,
}

impl Digits {
    /// Chooses the digits, and moves the entries to `spare` in the order of the low one.
    #[inline(always)]
    fn first_pass<const N: usize>(
        groups: impl Iterator<Item = [Entry; N]> + Clone,
        spare: &mut [Entry],
        [low_counts, high_counts]: &mut Counts,
    ) -> Self {
        let (mut least, mut most) = (u32::MAX, 0);
        for group in groups.clone() {
            for entry in group {
                (least, most) = (least.min(entry.key()), most.max(entry.key()));
            }
        }
        let key_bits = u32::BITS - (most - least).leading_zeros();
        // With this many bits, evenly spread keys seldom tie.
        let used = key_bits.min(spare.len().ilog2() + 6).min(2 * DIGIT_BITS);
        let digits = Self { least, skipped: key_bits - used, bits: used.div_ceil(2) };

        let buckets = 1 << digits.bits;
        low_counts[..buckets].fill(0);
        high_counts[..buckets].fill(0);
        for group in groups.clone() {
            for entry in group {
                low_counts[digits.low(entry)] += 1;
                high_counts[digits.high(entry)] += 1;
            }
        }
        let (mut low_total, mut high_total) = (0, 0);
        for (low, high) in low_counts[..buckets].iter_mut().zip(high_counts) {
            low_total += std::mem::replace(low, low_total);
            high_total += std::mem::replace(high, high_total);
        }
        for group in groups {
            for entry in group {
                put(entry, &mut low_counts[digits.low(entry)], spare);
            }
        }
        digits
    }

    /// Moves the entries back in the order of both digits, and sorts those that tie in them.
    #[inline(always)]
    fn finish(self, spare: &mut [Entry], entries: &mut [Entry], counts: &mut Counts) {
        for &entry in spare.iter() {
            put(entry, &mut counts[1][self.high(entry)], entries);
        }
        let mut at = 1;
        while self.skipped > 0
            && let Some(offset) = entries[at - 1..].windows(2).position(|pair| pair[0] > pair[1])
        {
            at += offset;
            let ties = |entry: &&Entry| self.both(**entry) == self.both(entries[at]);
            let start = at - entries[..at].iter().rev().take_while(ties).count();
            at += entries[at..].iter().take_while(ties).count();
            match &mut entries[start..at] {
                pair @ [_, _] => pair.reverse(),
                run => sort_ties(run, &mut spare[start..at], counts),
            }
        }
    }

    #[inline(always)]
    fn both(self, entry: Entry) -> usize {
        ((entry.key() - self.least) >> self.skipped) as usize
    }

    #[inline(always)]
    fn low(self, entry: Entry) -> usize {
        self.both(entry) & (((1 << self.bits) - 1) % (1 << DIGIT_BITS))
    }

    #[inline(always)]
    fn high(self, entry: Entry) -> usize {
        (self.both(entry) >> self.bits) % (1 << DIGIT_BITS)
    }
}

#[inline(always)]
fn put(entry: Entry, place: &mut u32, entries: &mut [Entry]) {
    entries[*place as usize] = entry;
    *place += 1;
}

/// Each level of recursion settles at least eleven more bits.
#[inline(never)]
fn sort_ties(entries: &mut [Entry], spare: &mut [Entry], counts: &mut Counts) {
    if entries.len() < FEW {
        return entries.sort_unstable();
    }
    Digits::first_pass(entries.iter().map(|&entry| [entry]), spare, counts)
        .finish(spare, entries, counts);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn it_is_a_stable_sort(
            // Clusters of every tightness, around a few centres.
            keys in prop::collection::vec((0..4_u32, any::<u32>()), 0..3000),
            spread in 0..32_u32,
        ) {
            let key = |&(centre, noise): &(u32, u32)| (centre * 0x5555_5555) ^ (noise >> spread);
            let keys: Vec<u32> = keys[keys.len() % 2..].iter().map(key).collect();
            let mut expected: Vec<_> = keys.iter().copied().zip(0..).collect();
            expected.sort_unstable();
            let mut sorter = Sorter::default();
            let sorted = sorter.sort(keys.as_chunks().0, |&pair| pair, &mut Space::default()).unwrap();
            let sorted = sorted.iter().map(|entry| (entry.key(), entry.index()));
            prop_assert_eq!(sorted.collect::<Vec<_>>(), expected);
        }
    }
}
