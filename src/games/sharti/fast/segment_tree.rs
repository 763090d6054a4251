//! The segment tree of parity masks. A node has as many children as a vector has lanes.
//!
//! Updates come in runs, and go up the tree one level at a time. A level's updates are then
//! independent, but for those to one node, and their vectors can be summed up together.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use crate::memory::{OutOfMemory, Space};

/// The most updates in a run. It is a multiple of every vector's lanes.
pub const RUN: usize = 256;
const MOST_LANES: usize = 16;
/// Enough for any case at four lanes.
const MOST_LEVELS: usize = 16;
/// The root is this many nodes side by side: a level of so few would wait on its own stores.
const ROOT_NODES: usize = 2;
/// Each level ends with this many nodes that take the idle sides of updates. That needs no branch,
/// and unlike a second visit to the same node, it does not wait for the first.
const DECOYS: u32 = 4;

/// Updates, each of which covers a range of strips once more or once less.
#[derive(Debug, Clone, Copy, Zeroable)]
#[repr(align(64))]
pub struct Run {
    /// The leaves just outside each range. Strip `i` is leaf `i + 1`, so both exist.
    outside: [[u32; RUN]; 2],
    steps: [i32; RUN],
    rows: [u32; RUN],
    /// On the level at hand: where the node of each side is, ...
    nodes: [[u32; RUN]; 2],
    /// ... ones for the child that leads to the leaf, ...
    children: [[u32; RUN]; 2],
    /// ... and what is added to each child's covers. Both have two bits a child.
    additions: [[u32; RUN]; 2],
    /// The new parities of the two nodes that each update changed on the level below.
    changed: [[u32; 2]; RUN],
}

impl Run {
    /// `step` is 1 or -1, and `rows` is the parities of the rows until the next update.
    #[inline(always)]
    pub fn set(&mut self, at: usize, strips: Range<u32>, step: i32, rows: u32) {
        (self.outside[0][at], self.outside[1][at]) = (strips.start, strips.end + 1);
        (self.steps[at], self.rows[at]) = (step, rows);
    }

    /// Works out where the first `len` updates fall on a level whose decoys start at `decoys`.
    #[inline(always)]
    fn locate(&mut self, len: usize, level: u32, lanes: u32, decoys: u32) {
        let (shift, lowest_shift) = (level * lanes.ilog2(), level.max(1) * lanes.ilog2());
        for at in 0..len.min(RUN) {
            let (left, right) = (self.outside[0][at] >> shift, self.outside[1][at] >> shift);
            let steps = 0x5555_5555 * (self.steps[at] as u32 & 3);
            let after_left = steps << 2 << (left % lanes * 2);
            let before_right = steps & !(u32::MAX << (right % lanes * 2));
            let is_one_node = left / lanes == right / lanes;
            self.additions[0][at] = if is_one_node { 0 } else { after_left };
            self.additions[1][at] =
                if is_one_node { after_left & before_right } else { before_right };
            // Once the two sides have met, the left one has nothing to add.
            let have_met = (self.outside[0][at] ^ self.outside[1][at]) >> lowest_shift == 0;
            self.nodes[0][at] = if have_met { decoys + at as u32 % DECOYS } else { left / lanes };
            self.nodes[1][at] = right / lanes;
            self.children[0][at] = 3 << (left % lanes * 2);
            self.children[1][at] = 3 << (right % lanes * 2);
        }
    }
}

/// Each node is two vectors, with a lane for each child: how many ranges cover the child but not
/// the node, and the parities of the child's columns that nothing within it covers.
#[derive(Debug)]
pub struct SegmentTree<'a, S> {
    simd: S,
    words: &'a mut [u32],
    /// Where each level starts in `words`, from the leaves' parents up to the root and past it.
    levels: [usize; MOST_LEVELS],
    root_level: usize,
    /// The parities of all columns.
    whole: u32,
}

impl<'a, S: Simd> SegmentTree<'a, S> {
    const LANES: usize = S::u32s::LEN;
    const NODE: usize = 2 * Self::LANES;

    /// A tree with nothing covered. Strip `i` is the columns `borders[i] + 1..=borders[i + 1]`.
    #[inline(always)]
    pub fn new(simd: S, borders: &[u32], space: &'a mut Space<u64>) -> Result<Self, OutOfMemory> {
        let (mut levels, mut root_level) = ([0; MOST_LEVELS], 0);
        let mut nodes = (borders.len() + 1).div_ceil(Self::LANES);
        while nodes > ROOT_NODES || root_level == 0 {
            levels[root_level + 1] = levels[root_level] + (nodes + DECOYS as usize) * Self::NODE;
            (nodes, root_level) = (nodes.div_ceil(Self::LANES), root_level + 1);
        }
        levels[root_level + 1] = levels[root_level] + ROOT_NODES * Self::NODE;
        let pairs = space.any((levels[root_level + 1] + MOST_LANES) / 2)?;
        let words: &mut [u32] = bytemuck::cast_slice_mut(pairs);
        let unaligned = words.as_ptr().align_offset(size_of::<[u32; MOST_LANES]>()).min(MOST_LANES);
        let words = &mut words[unaligned..];

        // The parities of a child are the xor of the borders at its two ends.
        let border = |leaf: usize| borders[leaf.saturating_sub(1).min(borders.len() - 1)];
        for level in 0..=root_level {
            let nodes = words[levels[level]..levels[level + 1]].chunks_exact_mut(Self::NODE);
            let (mut leaf, leaves_under) = (0_usize, Self::LANES.pow(level as u32));
            for node in nodes {
                let (covers, parities) = node.split_at_mut(Self::LANES);
                covers.fill(0);
                match borders.get(leaf.wrapping_sub(1)..leaf + Self::LANES) {
                    Some(ends) if level == 0 => {
                        let lefts = S::u32s::from_slice(simd, &ends[..Self::LANES]);
                        (lefts ^ S::u32s::from_slice(simd, &ends[1..])).store_slice(parities);
                    }
                    _ => {
                        for (child, parities) in parities.iter_mut().enumerate() {
                            let first = leaf + child * leaves_under;
                            *parities = border(first) ^ border(first + leaves_under);
                        }
                    }
                }
                leaf += Self::LANES * leaves_under;
            }
        }
        Ok(Self { simd, words, levels, root_level, whole: border(0) ^ border(borders.len()) })
    }

    /// Applies the first `len` updates of a run. Returns the xor, over them, of their `rows` ANDed
    /// with the parities of the columns that are then covered.
    #[inline(always)]
    pub fn apply(&mut self, run: &mut Run, len: usize) -> u32 {
        let padded = len.next_multiple_of(Self::LANES / 2);
        for at in len..padded {
            run.set(at, 0..0, 0, 0);
        }
        for level in 0..self.root_level {
            let nodes = &mut self.words[self.levels[level]..self.levels[level + 1]];
            let decoys = (nodes.len() / Self::NODE) as u32 - DECOYS;
            run.locate(len.next_multiple_of(MOST_LANES), level as u32, Self::LANES as u32, decoys);
            if level == 0 {
                Level::<S, true> { simd: self.simd, nodes, run }.apply_all(padded);
            } else {
                Level::<S, false> { simd: self.simd, nodes, run }.apply_all(padded);
            }
        }
        self.apply_to_root(run, padded)
    }

    /// The root stays in registers, and its lanes are summed only once.
    #[inline(always)]
    fn apply_to_root(&mut self, run: &mut Run, len: usize) -> u32 {
        let (simd, len) = (self.simd, len.min(RUN));
        let (shift, mut all_rows) = (self.root_level as u32 * Self::LANES.ilog2(), 0);
        for at in 0..len {
            run.children[0][at] = run.outside[0][at] >> shift;
            run.children[1][at] = run.outside[1][at] >> shift;
            all_rows ^= run.rows[at];
        }
        let mut black = S::u32s::splat(simd, 0);
        let stored = &mut self.words[self.levels[self.root_level]..][..ROOT_NODES * Self::NODE];
        let mut root = [black; 2 * ROOT_NODES];
        for (vector, stored) in root.iter_mut().zip(stored.chunks_exact(Self::LANES)) {
            *vector = S::u32s::from_slice(simd, stored);
        }
        for at in 0..len {
            let (left, right) = (run.children[0][at] as i32, run.children[1][at] as i32);
            let [on_left, on_right] = run.changed[at];
            for node in 0..ROOT_NODES {
                let children = S::i32s::from_fn(simd, |lane| (node * Self::LANES + lane) as i32);
                let [covers, parities] = &mut root.as_chunks_mut().0[node];
                let is_between = children.simd_gt(left) & children.simd_lt(right);
                *covers = is_between.select(*covers + run.steps[at] as u32, *covers);
                *parities = children.simd_eq(left).select(S::u32s::splat(simd, on_left), *parities);
                *parities =
                    children.simd_eq(right).select(S::u32s::splat(simd, on_right), *parities);
                black ^= uncovered::<S>(*covers, *parities) & run.rows[at];
            }
        }
        for (vector, stored) in root.iter().zip(stored.chunks_exact_mut(Self::LANES)) {
            vector.store_slice(stored);
        }
        black.as_slice().iter().fold(all_rows & self.whole, |white, lane| white ^ lane)
    }
}

/// One level of the tree below the root, with a run that has been located on it.
struct Level<'a, S, const IS_LOWEST: bool> {
    simd: S,
    nodes: &'a mut [u32],
    run: &'a mut Run,
}

impl<S: Simd, const IS_LOWEST: bool> Level<'_, S, IS_LOWEST> {
    /// Applies the first `len` updates, in groups whose new parities fill one vector.
    #[inline(always)]
    fn apply_all(mut self, len: usize) {
        let group = S::u32s::LEN / 2;
        for index in 0..len.min(RUN) / group {
            let first = index * group;
            let mut parities = self.apply_two(first);
            if group >= 4 {
                parities = xor_pairs::<S>(parities, self.apply_two(first + 2));
            }
            if group >= 8 {
                let rest = xor_pairs::<S>(self.apply_two(first + 4), self.apply_two(first + 6));
                parities = xor_pairs::<S>(parities, rest);
            }
            parities.store_slice(self.run.changed[first..][..group].as_flattened_mut());
        }
    }

    /// Applies two updates. Each quarter of the result xors to the new parities of one node.
    #[inline(always)]
    fn apply_two(&mut self, at: usize) -> S::u32s {
        let first = xor_pairs::<S>(self.apply(at, 0), self.apply(at, 1));
        xor_pairs::<S>(first, xor_pairs::<S>(self.apply(at + 1, 0), self.apply(at + 1, 1)))
    }

    /// Applies one side of an update, and gives the uncovered parities of its node's children.
    #[inline(always)]
    fn apply(&mut self, at: usize, side: usize) -> S::u32s {
        let (simd, run, lanes) = (self.simd, &*self.run, S::u32s::LEN);
        let start = run.nodes[side][at] as usize * 2 * lanes;
        let (stored_covers, stored_parities) =
            self.nodes[start..start + 2 * lanes].split_at_mut(lanes);
        let covers =
            S::u32s::from_slice(simd, stored_covers) + spread(simd, run.additions[side][at]);
        covers.store_slice(stored_covers);
        let mut parities = S::u32s::from_slice(simd, stored_parities);
        if !IS_LOWEST {
            // A select would compile to a masked store, which the next load would have to wait for.
            parities ^= (parities ^ run.changed[at][side]) & spread(simd, run.children[side][at]);
            parities.store_slice(stored_parities);
        }
        uncovered::<S>(covers, parities)
    }
}

/// Spreads the pairs of bits of a word over the lanes, as signed numbers.
#[inline(always)]
fn spread<S: Simd>(simd: S, pairs: u32) -> S::u32s {
    let to_top = S::i32s::from_fn(simd, |lane| 30 - 2 * lane as i32);
    (S::i32s::splat(simd, pairs as i32) << to_top >> 30).cast_unsigned()
}

#[inline(always)]
fn uncovered<S: Simd>(covers: S::u32s, parities: S::u32s) -> S::u32s {
    covers.simd_eq(0).select(parities, S::u32s::splat(covers.token(), 0))
}

/// Xors neighbouring lanes: those of `first` fill the low half, and those of `second` the high.
#[inline(always)]
fn xor_pairs<S: Simd>(first: S::u32s, second: S::u32s) -> S::u32s {
    let (even, odd) = first.deinterleave(second);
    even ^ odd
}
