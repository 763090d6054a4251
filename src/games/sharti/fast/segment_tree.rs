//! A segment tree that knows the [parities](crate::games::sharti::parities) of the covered columns.
//!
//! The rectangles' sides cut the columns into *strips*, which are the tree's leaves. An update
//! covers a range of strips once more, or takes such a cover away. As in the usual tree for the
//! area of a union of rectangles, the range is split into whole subtrees, each of which counts the
//! covers that it got, and counts are never pushed down.
//!
//! The tree is wide: a node has as many children as a vector has lanes, from 4 to 16. It is two
//! vectors, with a lane for each child:
//!
//! - `covers`: how many ranges cover the whole child, but not the whole node.
//! - `parities`: the parities of the child's columns that no count within the child covers.
//!
//! So a node's own uncovered parities are the xor of `parities` over the lanes where `covers` is 0.
//! Tracking the uncovered columns saves a third vector, for the parities of the whole child.
//!
//! An update starts from the two leaves just *outside* its range, and walks up from both. On each
//! level it changes `covers` for the children to the right of the left path and to the left of the
//! right path. It then writes the two nodes' uncovered parities into their parents.
//!
//! # An example
//!
//! Take four lanes, and strips that end after the columns 2, 3, 4, 6, 7 and 8. An empty leaf goes
//! at each end, so that every range has two leaves outside it. After covering the columns 3 to 6,
//! whose outside leaves are marked `^`, the lowest level is:
//!
//! ```text
//!                  first node        second node
//! columns       -  1-2   3   4     5-6   7   8   -
//! parities      0    2   1   7       2   1  15   0
//! covers        0    0   1   1       1   0   0   0
//!                    ^                   ^
//! uncovered         0 ^ 2 = 2       1 ^ 15 ^ 0 = 14
//! ```
//!
//! The root gets 2 and 14 as its `parities`, so the uncovered columns have 2 ^ 14 = 12. All the
//! columns have 0 ^ 8 = 8, which leaves 8 ^ 12 = 4 for the covered ones. Indeed, 3 to 6 are four
//! columns, of which two are multiples of 2 and one is a multiple of 4: only the last count is odd.
//!
//! # Batches
//!
//! Within one update, each level has to wait for the one below. So a whole batch of updates is
//! applied to the lowest level, then to the next, and so on. Each node still sees the updates in
//! their order, so the results are the same, but the processor can work on many updates at once.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use crate::support::memory::{OutOfMemory, ScratchBuf};

/// The maximum number of updates in a batch. It is a whole number of vectors of any width.
pub const MAX_UPDATES: usize = 256;
/// The lanes of the widest vector.
const MAX_LANES: usize = 16;
/// This many levels are enough for any case, even with four children to a node.
const MAX_LEVELS: usize = 16;
/// The root is this many nodes side by side. As a level of their own in memory, so few nodes would
/// be slow: each update would have to wait for the stores of the one before.
const ROOT_NODES: usize = 2;
/// Each level below the root ends with this many dummy nodes. Once the two paths of an update have
/// merged, the left one is sent to a dummy. Skipping it would take an unpredictable branch, and
/// visiting the same node twice would make the second visit wait for the first.
const DUMMY_NODES: u32 = 4;

// The two paths of an update, as indices.
const LEFT: usize = 0;
const RIGHT: usize = 1;

/// A batch of updates, and what is worked out about them on their way up the tree.
///
/// A vector whose lanes are all -1, 0 or 1 is *packed* here into one word, with two bits for each
/// lane. That lets [`locate`](Self::locate) prepare many updates in one vector operation.
#[derive(Debug, Clone, Copy, Zeroable)]
#[repr(align(64))]
pub struct UpdateBatch {
    /// The leaves just left and right of each range. Strip `i` is leaf `i + 1`.
    outside_leaves: [[u32; MAX_UPDATES]; 2],
    /// 1 to add a cover, or -1 to take one away.
    deltas: [i32; MAX_UPDATES],
    /// The parities of the rows from each update until the next.
    row_parities: [u32; MAX_UPDATES],
    /// For each path, the index of its node on the current level.
    nodes: [[u32; MAX_UPDATES]; 2],
    /// For each path, the child of that node which it comes from. This is a packed vector with -1
    /// in that child's lane, except at the root, where it is the child's index.
    children: [[u32; MAX_UPDATES]; 2],
    /// For each path, the packed vector to add to that node's covers.
    cover_changes: [[u32; MAX_UPDATES]; 2],
    /// The new uncovered parities of the two nodes that each update changed on the level below.
    parities_below: [[u32; 2]; MAX_UPDATES],
}

impl UpdateBatch {
    /// Makes update number `at` add `delta` to the covers of these strips.
    #[inline(always)]
    pub fn set(&mut self, at: usize, strips: Range<u32>, delta: i32, row_parities: u32) {
        self.outside_leaves[LEFT][at] = strips.start;
        self.outside_leaves[RIGHT][at] = strips.end + 1;
        self.deltas[at] = delta;
        self.row_parities[at] = row_parities;
    }

    /// Fills in `nodes`, `children` and `cover_changes` for the first `len` updates, on one level.
    #[inline(always)]
    fn locate(&mut self, len: usize, level: u32, lanes: u32, first_dummy: u32) {
        const PACKED_LANE: u32 = 0b11;
        const PACKED_ONES: u32 = 0x5555_5555;
        let child_shift = level * lanes.ilog2();
        // The paths have merged if they come from the same child. On the lowest level, where no
        // parities are written, it is enough that they are in the same node.
        let merge_shift = level.max(1) * lanes.ilog2();
        for at in 0..len.min(MAX_UPDATES) {
            let left_leaf = self.outside_leaves[LEFT][at];
            let right_leaf = self.outside_leaves[RIGHT][at];
            let (left, right) = (left_leaf >> child_shift, right_leaf >> child_shift);
            let (left_node, right_node) = (left / lanes, right / lanes);
            let (left_bit, right_bit) = (left % lanes * 2, right % lanes * 2);

            let in_all_lanes = PACKED_ONES * (self.deltas[at] as u32 & PACKED_LANE);
            let after_left = in_all_lanes << 2 << left_bit;
            let before_right = in_all_lanes & !(u32::MAX << right_bit);
            let is_one_node = left_node == right_node;
            self.cover_changes[LEFT][at] = if is_one_node { 0 } else { after_left };
            self.cover_changes[RIGHT][at] =
                if is_one_node { after_left & before_right } else { before_right };

            let have_merged = (left_leaf ^ right_leaf) >> merge_shift == 0;
            let dummy = first_dummy + at as u32 % DUMMY_NODES;
            self.nodes[LEFT][at] = if have_merged { dummy } else { left_node };
            self.nodes[RIGHT][at] = right_node;
            self.children[LEFT][at] = PACKED_LANE << left_bit;
            self.children[RIGHT][at] = PACKED_LANE << right_bit;
        }
    }
}

/// The tree, in borrowed memory.
#[derive(Debug)]
pub struct SegmentTree<'a, S> {
    simd: S,
    /// The nodes, level by level from the lowest. Each is its `covers` and then its `parities`.
    words: &'a mut [u32],
    /// Level `i` is `words[level_starts[i]..level_starts[i + 1]]`.
    level_starts: [usize; MAX_LEVELS],
    root_level: usize,
    /// The parities of all the columns, covered or not.
    all_columns: u32,
}

impl<'a, S: Simd> SegmentTree<'a, S> {
    const LANES: usize = S::u32s::LEN;
    const NODE_WORDS: usize = 2 * Self::LANES;

    /// A tree with nothing covered. Strip `i` is the columns `borders[i] + 1..=borders[i + 1]`.
    #[inline(always)]
    pub fn new(
        simd: S,
        borders: &[u32],
        space: &'a mut ScratchBuf<u64>,
    ) -> Result<Self, OutOfMemory> {
        let leaves = borders.len() + 1;
        let mut level_starts = [0; MAX_LEVELS];
        let mut root_level = 0;
        let mut nodes = leaves.div_ceil(Self::LANES);
        while nodes > ROOT_NODES || root_level == 0 {
            let level_words = (nodes + DUMMY_NODES as usize) * Self::NODE_WORDS;
            level_starts[root_level + 1] = level_starts[root_level] + level_words;
            nodes = nodes.div_ceil(Self::LANES);
            root_level += 1;
        }
        let total_words = level_starts[root_level] + ROOT_NODES * Self::NODE_WORDS;
        level_starts[root_level + 1] = total_words;

        let words = aligned_words(space, total_words)?;
        for level in 0..=root_level {
            let nodes = &mut words[level_starts[level]..level_starts[level + 1]];
            Self::init_level(simd, borders, level, nodes);
        }
        let all_columns = borders[0] ^ borders[borders.len() - 1];
        Ok(Self { simd, words, level_starts, root_level, all_columns })
    }

    /// Sets the nodes of one level to have nothing covered. The parities of a child are then the
    /// xor of the borders at its two ends.
    #[inline(always)]
    fn init_level(simd: S, borders: &[u32], level: usize, nodes: &mut [u32]) {
        // Clamping makes leaf 0, and every leaf past the last strip, empty.
        let left_border = |leaf: usize| borders[leaf.saturating_sub(1).min(borders.len() - 1)];
        let leaves_per_child = Self::LANES.pow(level as u32);
        let mut first_leaf = 0_usize;
        for node in nodes.chunks_exact_mut(Self::NODE_WORDS) {
            let (covers, parities) = node.split_at_mut(Self::LANES);
            covers.fill(0);
            match borders.get(first_leaf.wrapping_sub(1)..first_leaf + Self::LANES) {
                // Most nodes are on the lowest level and need no clamping, so they get a fast path.
                Some(ends) if level == 0 => {
                    let lefts = S::u32s::from_slice(simd, &ends[..Self::LANES]);
                    let rights = S::u32s::from_slice(simd, &ends[1..]);
                    (lefts ^ rights).store_slice(parities);
                }
                _ => {
                    for (child, parities) in parities.iter_mut().enumerate() {
                        let leaf = first_leaf + child * leaves_per_child;
                        *parities = left_border(leaf) ^ left_border(leaf + leaves_per_child);
                    }
                }
            }
            first_leaf += Self::LANES * leaves_per_child;
        }
    }

    /// Applies the first `len` updates of a batch, and returns the parities of the white cells in
    /// their rows. That is the xor, over the updates, of each one's row parities ANDed with the
    /// parities of the columns that are covered just after it.
    #[inline(always)]
    pub fn apply(&mut self, batch: &mut UpdateBatch, len: usize) -> u32 {
        // A level takes updates in groups, so the last group is filled with some that do nothing.
        let padded = len.next_multiple_of(Self::LANES / 2);
        for at in len..padded {
            batch.set(at, 0..0, 0, 0);
        }
        let simd = self.simd;
        for level in 0..self.root_level {
            let nodes = &mut self.words[self.level_starts[level]..self.level_starts[level + 1]];
            let first_dummy = (nodes.len() / Self::NODE_WORDS) as u32 - DUMMY_NODES;
            let whole_vectors = len.next_multiple_of(MAX_LANES);
            batch.locate(whole_vectors, level as u32, Self::LANES as u32, first_dummy);
            if level == 0 {
                LevelPass::<S, true> { simd, nodes, batch }.apply_all(padded);
            } else {
                LevelPass::<S, false> { simd, nodes, batch }.apply_all(padded);
            }
        }
        self.apply_to_root(batch, padded)
    }

    /// Applies the updates to the root, and returns the result of [`apply`](Self::apply).
    ///
    /// Every update changes the root, so it is kept in registers. AND distributes over xor, so its
    /// lanes need not be xored together after each update, but only once at the end.
    #[inline(always)]
    fn apply_to_root(&mut self, batch: &mut UpdateBatch, len: usize) -> u32 {
        let simd = self.simd;
        let len = len.min(MAX_UPDATES);
        let child_shift = self.root_level as u32 * Self::LANES.ilog2();
        let mut all_rows = 0;
        for at in 0..len {
            batch.children[LEFT][at] = batch.outside_leaves[LEFT][at] >> child_shift;
            batch.children[RIGHT][at] = batch.outside_leaves[RIGHT][at] >> child_shift;
            all_rows ^= batch.row_parities[at];
        }

        let zero = S::u32s::splat(simd, 0);
        let stored = &mut self.words[self.level_starts[self.root_level]..];
        let stored = &mut stored[..ROOT_NODES * Self::NODE_WORDS];
        let mut root = [zero; 2 * ROOT_NODES];
        for (vector, stored) in root.iter_mut().zip(stored.chunks_exact(Self::LANES)) {
            *vector = S::u32s::from_slice(simd, stored);
        }
        let mut black_cells = zero;
        for at in 0..len {
            let left = batch.children[LEFT][at] as i32;
            let right = batch.children[RIGHT][at] as i32;
            let [below_left, below_right] = batch.parities_below[at];
            for node in 0..ROOT_NODES {
                let children = S::i32s::from_fn(simd, |lane| (node * Self::LANES + lane) as i32);
                let [covers, parities] = &mut root.as_chunks_mut().0[node];
                let is_between = children.simd_gt(left) & children.simd_lt(right);
                *covers = is_between.select(*covers + batch.deltas[at] as u32, *covers);
                // The right path goes second: if the two have merged, only its parities are valid.
                *parities =
                    children.simd_eq(left).select(S::u32s::splat(simd, below_left), *parities);
                *parities =
                    children.simd_eq(right).select(S::u32s::splat(simd, below_right), *parities);
                black_cells ^= uncovered::<S>(*covers, *parities) & batch.row_parities[at];
            }
        }
        for (vector, stored) in root.iter().zip(stored.chunks_exact_mut(Self::LANES)) {
            vector.store_slice(stored);
        }
        let all_cells = all_rows & self.all_columns;
        black_cells.as_slice().iter().fold(all_cells, |white_cells, lane| white_cells ^ lane)
    }
}

/// At least `len` words that start on a vector boundary, so that no load straddles two cache lines.
#[inline(always)]
fn aligned_words(space: &mut ScratchBuf<u64>, len: usize) -> Result<&mut [u32], OutOfMemory> {
    let words: &mut [u32] = bytemuck::cast_slice_mut(space.dirty((len + MAX_LANES) / 2)?);
    let skipped = words.as_ptr().align_offset(size_of::<[u32; MAX_LANES]>()).min(MAX_LANES);
    Ok(&mut words[skipped..])
}

/// The application of a [located](UpdateBatch::locate) batch to one level below the root.
///
/// Each update yields two vectors, each of which must be xored down to one number. That is slow for
/// a single vector, so a group of them is reduced together, into one vector of results.
struct LevelPass<'a, S, const IS_LOWEST: bool> {
    simd: S,
    nodes: &'a mut [u32],
    batch: &'a mut UpdateBatch,
}

impl<S: Simd, const IS_LOWEST: bool> LevelPass<'_, S, IS_LOWEST> {
    /// Applies the first `len` updates, and leaves their `parities_below` for the next level.
    #[inline(always)]
    fn apply_all(mut self, len: usize) {
        let group = S::u32s::LEN / 2;
        for index in 0..len.min(MAX_UPDATES) / group {
            let first = index * group;
            let mut parities = self.apply_two(first);
            if group >= 4 {
                parities = xor_pairs::<S>(parities, self.apply_two(first + 2));
            }
            if group >= 8 {
                let rest = xor_pairs::<S>(self.apply_two(first + 4), self.apply_two(first + 6));
                parities = xor_pairs::<S>(parities, rest);
            }
            parities.store_slice(self.batch.parities_below[first..][..group].as_flattened_mut());
        }
    }

    /// Applies the updates `at` and `at + 1`, which change four nodes. The xor of each quarter of
    /// the result is the new uncovered parities of one of those nodes.
    #[inline(always)]
    fn apply_two(&mut self, at: usize) -> S::u32s {
        let first = xor_pairs::<S>(self.apply_path(at, LEFT), self.apply_path(at, RIGHT));
        let second = xor_pairs::<S>(self.apply_path(at + 1, LEFT), self.apply_path(at + 1, RIGHT));
        xor_pairs::<S>(first, second)
    }

    /// Updates the node on one path of an update, and returns the uncovered parities of its
    /// children.
    #[inline(always)]
    fn apply_path(&mut self, at: usize, path: usize) -> S::u32s {
        let (simd, batch) = (self.simd, &*self.batch);
        let lanes = S::u32s::LEN;
        let start = batch.nodes[path][at] as usize * 2 * lanes;
        let (stored_covers, stored_parities) =
            self.nodes[start..start + 2 * lanes].split_at_mut(lanes);
        let covers =
            S::u32s::from_slice(simd, stored_covers) + unpack(simd, batch.cover_changes[path][at]);
        covers.store_slice(stored_covers);
        let mut parities = S::u32s::from_slice(simd, stored_parities);
        // The parities of a leaf never change, so only the higher levels have a lane to replace.
        if !IS_LOWEST {
            // A `select` would compile to a masked store, which the next load would have to wait
            // for.
            let child = unpack(simd, batch.children[path][at]);
            parities ^= (parities ^ batch.parities_below[at][path]) & child;
            parities.store_slice(stored_parities);
        }
        uncovered::<S>(covers, parities)
    }
}

/// Expands a packed vector: lane `i` gets the bits `2i` and `2i + 1`, as a signed number.
#[inline(always)]
fn unpack<S: Simd>(simd: S, packed: u32) -> S::u32s {
    // Shift each lane's pair to the top, and then back down with its sign.
    const TOP_PAIR: u32 = u32::BITS - 2;
    let to_top = S::i32s::from_fn(simd, |lane| TOP_PAIR as i32 - 2 * lane as i32);
    (S::i32s::splat(simd, packed as i32) << to_top >> TOP_PAIR).cast_unsigned()
}

/// The parities of the children that have no cover, and 0 for the others.
#[inline(always)]
fn uncovered<S: Simd>(covers: S::u32s, parities: S::u32s) -> S::u32s {
    covers.simd_eq(0).select(parities, S::u32s::splat(covers.token(), 0))
}

/// Xors neighbouring lanes. The results for `first` fill the low half, and those for `second` the
/// high half.
#[inline(always)]
fn xor_pairs<S: Simd>(first: S::u32s, second: S::u32s) -> S::u32s {
    let (even, odd) = first.deinterleave(second);
    even ^ odd
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::support::simd::SimdLevel;

    #[inline(always)]
    fn check_example<S: Simd>(simd: S) {
        let mut space = ScratchBuf::default();
        let mut tree = SegmentTree::new(simd, &[0, 2, 3, 4, 6, 7, 8], &mut space).unwrap();
        let mut batch = UpdateBatch::zeroed();
        batch.set(0, 1..4, 1, u32::MAX);
        assert_eq!(tree.apply(&mut batch, 1), 4);
        assert_eq!(tree.all_columns, 8);
        if S::u32s::LEN == 4 {
            let lowest = tree.words.as_chunks::<4>().0;
            assert_eq!(lowest[..4], [[0, 0, 1, 1], [0, 2, 1, 7], [1, 0, 0, 0], [2, 1, 15, 0]]);
            let root = tree.words[tree.level_starts[1]..].as_chunks::<4>().0;
            assert_eq!(root[..2], [[0; 4], [2, 14, 0, 0]]);
        }
    }

    #[test]
    fn the_example_in_the_module_comment_is_right() {
        for level in SimdLevel::available() {
            dispatch!(level.level, simd => check_example(simd));
        }
    }
}
