//! Random numbers that are the same on every machine and in every release.

use rand_xoshiro::rand_core::{Rng as _, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// xoshiro256++, with ranges reduced here because libraries change how they do that.
///
/// ```
/// use grundy::game::Rng;
///
/// assert_eq!(Rng::new(7, 0).word(), Rng::new(7, 0).word());
/// assert_ne!(Rng::new(7, 0).word(), Rng::new(7, 1).word());
/// ```
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// One of a seed's independent streams. Give each piece of parallel work its own.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(Self::hash(seed, stream)))
    }

    /// One random word for a seed and a number, where a whole stream is not needed.
    #[inline]
    pub fn hash(seed: u64, number: u64) -> u64 {
        let mix = |word| SplitMix64::seed_from_u64(word).next_u64();
        mix(mix(seed).wrapping_add(number))
    }

    /// Any 64 bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..count`, or 0 if that is empty. The bias is under one part in 2^32.
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        self.scaled(count.into())
    }

    /// A number in `low..=high`, which must not be empty.
    #[inline]
    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        low + self.scaled(u64::from(high - low) + 1)
    }

    /// A number in `low..=high`, with each count of binary digits as likely as any other.
    pub fn magnitude(&mut self, low: u32, high: u32) -> u32 {
        let level = self.between(low.max(1).ilog2(), high.max(1).ilog2());
        let min = if level == 0 { low } else { low.max(1 << level) };
        self.between(min, high.min(u32::MAX >> (31 - level)))
    }

    /// True once in `times`.
    #[inline]
    pub fn one_in(&mut self, times: u32) -> bool {
        self.below(times) == 0
    }

    /// One of `choices`, which must not be empty.
    #[inline]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// Puts `items` in any order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.between(0, last as u32) as usize);
        }
    }

    #[inline]
    fn scaled(&mut self, count: u64) -> u32 {
        ((u128::from(self.word()) * u128::from(count)) >> 64) as u32
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn seen<T: Ord>(draw: impl Fn(&mut Rng) -> T) -> Vec<T> {
        let mut rng = Rng::new(1, 2);
        (0..500).map(|_| draw(&mut rng)).collect::<BTreeSet<_>>().into_iter().collect()
    }

    #[test]
    fn draws_fill_their_range_and_stay_inside_it() {
        assert_eq!(seen(|rng| rng.below(0)), [0]);
        assert_eq!(seen(|rng| rng.below(3)), [0, 1, 2]);
        assert_eq!(seen(|rng| rng.between(u32::MAX - 1, u32::MAX)), [u32::MAX - 1, u32::MAX]);
        assert_eq!(seen(|rng| rng.magnitude(0, 4)), [0, 1, 2, 3, 4]);
        assert_eq!(seen(|rng| rng.magnitude(3, 9)), [3, 4, 5, 6, 7, 8, 9]);
        assert_eq!(seen(|rng| rng.magnitude(1, u32::MAX).ilog2()).len(), 32);
    }

    #[test]
    fn a_shuffle_gives_every_order() {
        let orders = seen(|rng| {
            let mut items = [1, 2, 3, 4];
            rng.shuffle(&mut items);
            items
        });
        assert_eq!(orders.len(), 24);
    }
}
