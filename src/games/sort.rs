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
    spare: Space<Entry>,
    counts: Space<Counts>,
}

/// For the low and the high digit, how many keys have each value of it.
type Counts = [[u32; 1 << DIGIT_BITS]; 2];

impl Sorter {
    /// The keys in ascending order.
    #[inline(always)]
    pub fn sort(&mut self, keys: &[u32]) -> Result<&[Entry], OutOfMemory> {
        let (entries, spare) = (self.entries.any(keys.len())?, self.spare.any(keys.len())?);
        let (mut least, mut most) = (u32::MAX, 0);
        for (index, (entry, &key)) in entries.iter_mut().zip(keys).enumerate() {
            *entry = Entry::new(key, index);
            (least, most) = (least.min(key), most.max(key));
        }
        sort(entries, spare, &mut self.counts.any(1)?[0], [least, most]);
        Ok(entries)
    }
}

/// Sorts entries that are in the order of their indices, and whose keys span `least..=most`.
fn sort(entries: &mut [Entry], spare: &mut [Entry], counts: &mut Counts, [least, most]: [u32; 2]) {
    if entries.len() < FEW {
        return entries.sort_unstable();
    }
    let key_bits = u32::BITS - (most - least).leading_zeros();
    // With this many bits, evenly spread keys seldom tie.
    let bits = key_bits.min(entries.len().ilog2() + 6).min(2 * DIGIT_BITS);
    let (skipped, digit_bits) = (key_bits - bits, bits.div_ceil(2));
    let top = |entry: Entry| (entry.key() - least) >> skipped;
    let digits = |entry: Entry| {
        [top(entry) & ((1 << digit_bits) - 1), top(entry) >> digit_bits]
            .map(|digit| digit as usize % (1 << DIGIT_BITS))
    };

    let [low_counts, high_counts] = counts;
    low_counts[..1 << digit_bits].fill(0);
    high_counts[..1 << digit_bits].fill(0);
    for &entry in entries.iter() {
        let [low, high] = digits(entry);
        low_counts[low] += 1;
        high_counts[high] += 1;
    }
    let (mut low_total, mut high_total) = (0, 0);
    for (low, high) in low_counts.iter_mut().zip(high_counts.iter_mut()).take(1 << digit_bits) {
        low_total += std::mem::replace(low, low_total);
        high_total += std::mem::replace(high, high_total);
    }
    for &entry in entries.iter() {
        let place = &mut low_counts[digits(entry)[0]];
        spare[*place as usize] = entry;
        *place += 1;
    }
    for &entry in &spare[..entries.len()] {
        let place = &mut high_counts[digits(entry)[1]];
        entries[*place as usize] = entry;
        *place += 1;
    }
    if skipped == 0 {
        return;
    }

    // Keys are now out of order only where their top bits tie.
    let mut at = 1;
    while let Some(offset) = entries[at - 1..].windows(2).position(|pair| pair[0] > pair[1]) {
        at += offset;
        let ties = |entry: &&Entry| top(**entry) == top(entries[at]);
        let start = at - entries[..at].iter().rev().take_while(ties).count();
        at += entries[at..].iter().take_while(ties).count();
        let run = &mut entries[start..at];
        let keys = || run.iter().map(|entry| entry.key());
        let span = [keys().fold(u32::MAX, u32::min), keys().fold(0, u32::max)];
        sort(run, spare, counts, span);
    }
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
            let keys: Vec<u32> = keys.iter().map(key).collect();
            let mut expected: Vec<_> = keys.iter().copied().zip(0..).collect();
            expected.sort_unstable();
            let mut sorter = Sorter::default();
            let sorted = sorter.sort(&keys).unwrap().iter().map(|entry| (entry.key(), entry.index()));
            prop_assert_eq!(sorted.collect::<Vec<_>>(), expected);
        }
    }
}
