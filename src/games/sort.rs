//! Sorting and coordinate compression of 32-bit keys, for the fast methods.
//!
//! The sort is a radix sort with just two passes. They look at only enough of the keys' top bits to
//! tell most keys apart, and the few runs that tie in those bits are sorted afterwards.
//!
//! Against `radsort` 0.1 on the coordinates of generated boards (AMD EPYC), it is 1.3 to 1.8 times
//! as fast at 100 keys, and about level at 2,000 and at 100,000. It also reuses its buffers and
//! reports a lack of memory, where that crate allocates for each sort and aborts if it cannot.

use bytemuck::{Pod, Zeroable};

use crate::support::memory::{OutOfMemory, ScratchBuf};

/// The maximum width of a digit. With more buckets, the passes no longer stay in the L1 cache.
const MAX_DIGIT_BITS: u32 = 11;
const MAX_BUCKETS: usize = 1 << MAX_DIGIT_BITS;
/// The two digits have this many bits more than the count of keys does, if they can. Keys that are
/// spread evenly then seldom tie.
const EXTRA_BITS: u32 = 6;
/// Fewer keys than this are sorted by comparing them.
const MIN_RADIX_LEN: usize = 48;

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

/// The buffers that sorting reuses.
#[derive(Debug, Default)]
pub struct Sorter {
    entries: ScratchBuf<Entry>,
    counts: ScratchBuf<Counts>,
}

/// For the low and the high digit, a number for each bucket: first how many keys fall in it, and
/// then the position at which its next key goes.
type Counts = [[u32; MAX_BUCKETS]; 2];

impl Sorter {
    /// Sorts the keys of `items`, each of which has two. The keys of item `i` get the indices `2i`
    /// and `2i + 1`.
    ///
    /// The caller lends the `scratch` buffer, so that it can use the same pages between sorts.
    #[inline(always)]
    pub fn sort<T>(
        &mut self,
        items: &[T],
        keys: impl Fn(&T) -> [u32; 2],
        scratch: &mut ScratchBuf<u64>,
    ) -> Result<&[Entry], OutOfMemory> {
        let entries = self.entries.dirty(2 * items.len())?;
        let scratch: &mut [Entry] = bytemuck::cast_slice_mut(scratch.dirty(entries.len())?);
        let counts = &mut self.counts.dirty(1)?[0];
        let pairs = items.iter().enumerate().map(|(at, item)| {
            let [first, second] = keys(item);
            [Entry::new(first, 2 * at), Entry::new(second, 2 * at + 1)]
        });
        if entries.len() < MIN_RADIX_LEN {
            for (slots, pair) in entries.as_chunks_mut().0.iter_mut().zip(pairs) {
                *slots = pair;
            }
            entries.sort_unstable();
        } else {
            let digits = Digits::first_pass(pairs, scratch, counts);
            digits.second_pass(scratch, entries, counts);
        }
        Ok(entries)
    }
}

/// Replaces sorted keys by their ranks among the distinct keys, and returns the highest rank.
///
/// `min_key` gets rank 0 whether or not it occurs, and no key may be below it. Afterwards
/// `ranks[i]` is the rank of the key whose index is `i`, and `distinct[r]` is the key of rank `r`.
#[inline(always)]
pub fn compress(sorted: &[Entry], min_key: u32, distinct: &mut [u32], ranks: &mut [u32]) -> usize {
    let mut rank = 0;
    let mut previous = min_key;
    distinct[0] = min_key;
    for entry in sorted {
        rank += usize::from(entry.key() != previous);
        previous = entry.key();
        distinct[rank] = entry.key();
        ranks[entry.index()] = rank as u32;
    }
    rank
}

/// Which bits of the keys the two passes look at: the top bits of each key's distance from the
/// smallest key. Those bits are the key's *prefix*, and its halves are the high and the low digit.
#[derive(Clone, Copy)]
struct Digits {
    min_key: u32,
    /// How many bits lie below the prefix.
    skipped: u32,
    /// The width of a digit.
    bits: u32,
}

impl Digits {
    /// Chooses the digits, and writes the entries to `scratch` in the order of the low digit. The
    /// entries come in arrays of `N`: two for the keys of an item, or one when ties are sorted.
    #[inline(always)]
    fn first_pass<const N: usize>(
        groups: impl Iterator<Item = [Entry; N]> + Clone,
        scratch: &mut [Entry],
        [low_counts, high_counts]: &mut Counts,
    ) -> Self {
        let mut min_key = u32::MAX;
        let mut max_key = 0;
        for group in groups.clone() {
            for entry in group {
                min_key = min_key.min(entry.key());
                max_key = max_key.max(entry.key());
            }
        }
        let key_bits = u32::BITS - (max_key - min_key).leading_zeros();
        let prefix_bits = key_bits.min(scratch.len().ilog2() + EXTRA_BITS).min(2 * MAX_DIGIT_BITS);
        let digits =
            Self { min_key, skipped: key_bits - prefix_bits, bits: prefix_bits.div_ceil(2) };

        let buckets = 1 << digits.bits;
        low_counts[..buckets].fill(0);
        high_counts[..buckets].fill(0);
        for group in groups.clone() {
            for entry in group {
                low_counts[digits.low(entry)] += 1;
                high_counts[digits.high(entry)] += 1;
            }
        }
        // Turn the count of each bucket into its first position.
        let (mut low_total, mut high_total) = (0, 0);
        for (low, high) in low_counts[..buckets].iter_mut().zip(high_counts) {
            low_total += std::mem::replace(low, low_total);
            high_total += std::mem::replace(high, high_total);
        }
        for group in groups {
            for entry in group {
                push_to_bucket(entry, &mut low_counts[digits.low(entry)], scratch);
            }
        }
        digits
    }

    /// Moves the entries from `scratch` to `entries` in the order of their prefixes, and then sorts
    /// each run of equal prefixes that is out of order.
    #[inline(always)]
    fn second_pass(self, scratch: &mut [Entry], entries: &mut [Entry], counts: &mut Counts) {
        for &entry in scratch.iter() {
            push_to_bucket(entry, &mut counts[1][self.high(entry)], entries);
        }
        let mut at = 1;
        while self.skipped > 0
            && let Some(offset) = entries[at - 1..].windows(2).position(|pair| pair[0] > pair[1])
        {
            // The entries at `at - 1` and `at` are out of order. Find their run, and move past it.
            at += offset;
            let ties = |entry: &&Entry| self.prefix(**entry) == self.prefix(entries[at]);
            let start = at - entries[..at].iter().rev().take_while(ties).count();
            at += entries[at..].iter().take_while(ties).count();
            match &mut entries[start..at] {
                pair @ [_, _] => pair.reverse(),
                run => sort_ties(run, &mut scratch[start..at], counts),
            }
        }
    }

    #[inline(always)]
    fn prefix(self, entry: Entry) -> usize {
        ((entry.key() - self.min_key) >> self.skipped) as usize
    }

    #[inline(always)]
    fn low(self, entry: Entry) -> usize {
        // Here and in `high`, the remainder changes nothing, but removes a bounds check.
        self.prefix(entry) & (((1 << self.bits) - 1) % MAX_BUCKETS)
    }

    #[inline(always)]
    fn high(self, entry: Entry) -> usize {
        (self.prefix(entry) >> self.bits) % MAX_BUCKETS
    }
}

#[inline(always)]
fn push_to_bucket(entry: Entry, position: &mut u32, entries: &mut [Entry]) {
    entries[*position as usize] = entry;
    *position += 1;
}

/// Sorts a run of entries whose prefixes are equal. Each level of this recursion uses up at least
/// eleven more bits of the keys, so it stays shallow.
#[inline(never)]
fn sort_ties(entries: &mut [Entry], scratch: &mut [Entry], counts: &mut Counts) {
    if entries.len() < MIN_RADIX_LEN {
        return entries.sort_unstable();
    }
    let digits = Digits::first_pass(entries.iter().map(|&entry| [entry]), scratch, counts);
    digits.second_pass(scratch, entries, counts);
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
            let sorted = sorter.sort(keys.as_chunks().0, |&pair| pair, &mut ScratchBuf::default()).unwrap();
            let sorted = sorted.iter().map(|entry| (entry.key(), entry.index()));
            prop_assert_eq!(sorted.collect::<Vec<_>>(), expected);
        }
    }
}
