//! Tests both segment trees against a plain array with a count of covers for each strip.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::dispatch;
use proptest::prelude::*;

use super::count_tree::CountTree;
use super::fast::segment_tree::{SegmentTree, UpdateBatch};
use crate::support::memory::ScratchBuf;
use crate::support::rng::Rng;
use crate::support::simd::SimdLevel;

/// Random borders, and random updates that never take away a cover that was not added.
fn random_updates(strips: u32, seed: u64) -> (Vec<u32>, Vec<(Range<u32>, i32)>) {
    let mut rng = Rng::new(seed, 0);
    let mut last = 0;
    let next_border = |_| {
        last += rng.between(1, 9);
        last
    };
    let borders = (0..=strips).map(next_border).collect();
    let (mut updates, mut present) = (Vec::new(), Vec::<Range<u32>>::new());
    for _ in 0..60 {
        if rng.below(5) < present.len() as u32 {
            updates.push((present.swap_remove(rng.below(present.len() as u32) as usize), -1));
        } else {
            let first = rng.below(strips);
            present.push(first..first + rng.magnitude(1, strips - first));
            updates.push((present[present.len() - 1].clone(), 1));
        }
    }
    (borders, updates)
}

/// After each update, how many covered columns have each lowbit.
fn model(borders: &[u32], updates: &[(Range<u32>, i32)]) -> Vec<[u32; 32]> {
    let mut covers = vec![0; borders.len() - 1];
    let after = |(strips, delta): &(Range<u32>, i32)| {
        strips.clone().for_each(|strip| covers[strip as usize] += delta);
        let mut counts = [0; 32];
        for (ends, _) in borders.windows(2).zip(&covers).filter(|&(_, &covers)| covers > 0) {
            (ends[0] + 1..=ends[1])
                .for_each(|column| counts[column.trailing_zeros() as usize] += 1);
        }
        counts
    };
    updates.iter().map(after).collect()
}

fn strips() -> impl Strategy<Value = u32> {
    // Each level of a tree fills up near a power of two.
    (0..14_u32, 0..6_u32).prop_map(|(bits, off)| ((1_u32 << bits) + off).saturating_sub(3).max(1))
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn the_count_tree_counts_the_covered_columns(strips in strips(), seed: u64) {
        let (borders, updates) = random_updates(strips, seed);
        let mut tree = CountTree::default();
        tree.reset(&borders).unwrap();
        for ((strips, delta), counts) in updates.iter().zip(model(&borders, &updates)) {
            tree.cover(strips.start as usize..strips.end as usize, *delta);
            prop_assert_eq!(tree.covered(), &counts);
        }
    }

    #[test]
    fn the_parity_tree_has_their_parities_on_every_vector_width(
        strips in strips(),
        seed: u64,
        batch_len in 1..20_usize,
    ) {
        let (borders, updates) = random_updates(strips, seed);
        let parities = |counts: &[u32; 32]| {
            (0..32).map(|level| (counts[level..].iter().sum::<u32>() % 2) << level).sum::<u32>()
        };
        let expected: Vec<_> = model(&borders, &updates).iter().map(parities).collect();
        for level in SimdLevel::available() {
            let mut space = ScratchBuf::default();
            let mut batch = UpdateBatch::zeroed();
            let mut rng = Rng::new(seed, 1);
            dispatch!(level.level, simd => {
                let mut tree = SegmentTree::new(simd, &borders, &mut space).unwrap();
                for (updates, expected) in updates.chunks(batch_len).zip(expected.chunks(batch_len)) {
                    let mut white = 0;
                    for (at, (strips, delta)) in updates.iter().enumerate() {
                        let rows = rng.word() as u32;
                        batch.set(at, strips.clone(), *delta, rows);
                        white ^= rows & expected[at];
                    }
                    assert_eq!(tree.apply(&mut batch, updates.len()), white, "{level}");
                }
            });
        }
    }
}
