//! Sets of numbers as mergeable binary tries with a lazy xor, all in one arena.
//!
//! The last six levels of a trie are the bits of one word, and a trie is only as tall as its
//! members need. Most sets in the game are therefore a single node.

use bytemuck::Zeroable;

use crate::memory::OutOfMemory;

/// How many levels a leaf's word stands for.
const LEAF_BITS: u32 = 6;
/// The index of no node. Its slot is a sentinel that always holds no members.
const NONE: u32 = 0;

/// A set in an [`Arena`]. The default is the empty set.
#[derive(Clone, Copy, Debug, Default, Zeroable)]
pub struct Set {
    root: u32,
    /// Levels above the leaves: every member is below `2^(height + LEAF_BITS)`.
    height: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// Two child indices, low side first, or in a leaf a bit for each member.
    content: u64,
    /// To be xored into every member below.
    tag: u32,
    members: u32,
}

impl Node {
    /// The child on one side, after the members below are xored with `tag`.
    #[inline]
    fn child(self, side: u32, tag: u32, height: u32) -> u32 {
        (self.content >> child_at(side, tag, height)) as u32
    }
}

/// Where in a node's content [`Node::child`] lies.
#[inline]
fn child_at(side: u32, tag: u32, height: u32) -> u32 {
    32 * ((side ^ tag >> (height - 1 + LEAF_BITS)) & 1)
}

/// The nodes of any number of sets, whose members are below 2^31.
#[derive(Debug, Default)]
pub struct Arena {
    nodes: Vec<Node>,
    /// Nodes that unions have freed.
    free: Vec<u32>,
    /// The nodes that an insertion has passed, by their height.
    path: [u32; 32],
}

impl Arena {
    /// Forgets every set, and keeps the memory. It must be called before the first use.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.nodes.push(Node::default());
        self.free.clear();
    }

    /// Adds 0 to a set.
    #[inline]
    pub fn insert_zero(&mut self, set: &mut Set) -> Result<(), OutOfMemory> {
        if set.root == NONE {
            set.root = self.allocate(Node::default())?;
        }
        // Tags are gathered on the way down, which is cheaper than pushing them.
        let (mut at, mut tag) = (set.root, 0);
        for height in (1..=set.height).rev() {
            self.path[height as usize] = at;
            let node = self.nodes[at as usize];
            tag ^= node.tag;
            let mut low = node.child(0, tag, height);
            if low == NONE {
                low = self.allocate(Node::default())?;
                self.nodes[at as usize].content |= u64::from(low) << child_at(0, tag, height);
            }
            at = low;
        }
        let leaf = &mut self.nodes[at as usize];
        let zero = 1 << ((tag ^ leaf.tag) % u64::BITS);
        let added = u32::from(leaf.content & zero == 0);
        leaf.content |= zero;
        leaf.members += added;
        for &node in &self.path[1..=set.height as usize] {
            self.nodes[node as usize].members += added;
        }
        Ok(())
    }

    /// Xors every member of a set with `value`.
    #[inline]
    pub fn xor(&mut self, set: &mut Set, value: u32) -> Result<(), OutOfMemory> {
        let bits = u32::BITS - value.leading_zeros();
        self.raise(set, bits.saturating_sub(LEAF_BITS))?;
        self.nodes[set.root as usize].tag ^= value;
        Ok(())
    }

    /// The least number that is not in a set.
    #[inline]
    pub fn mex(&self, set: Set) -> u32 {
        if self.is_full(set.root, set.height) {
            return 1 << (set.height + LEAF_BITS);
        }
        let (mut node, mut tag, mut mex) = (self.nodes[set.root as usize], 0, 0);
        for height in (1..=set.height).rev() {
            tag ^= node.tag;
            let mut next = node.child(0, tag, height);
            if self.is_full(next, height - 1) {
                mex |= 1 << (height - 1 + LEAF_BITS);
                next = node.child(1, tag, height);
            }
            node = self.nodes[next as usize];
        }
        mex | xor_positions(node.content, tag ^ node.tag).trailing_ones()
    }

    /// Moves the members of `other` into `set`. The handle `other` must not be used again.
    #[inline]
    pub fn unite(&mut self, set: &mut Set, mut other: Set) -> Result<(), OutOfMemory> {
        self.raise(set, other.height)?;
        self.raise(&mut other, set.height)?;
        set.root = self.merge(set.root, other.root, set.height);
        Ok(())
    }

    /// Recurses once for each bit of a member, however deep the forest is.
    fn merge(&mut self, kept: u32, freed: u32, height: u32) -> u32 {
        if kept == NONE || freed == NONE {
            return kept | freed;
        }
        let (a, b) = (self.nodes[kept as usize], self.nodes[freed as usize]);
        self.free.push(freed);
        // The kept node keeps its tag, so the other's members are brought under that.
        let difference = a.tag ^ b.tag;
        let (content, members) = if height == 0 {
            let word = a.content | xor_positions(b.content, difference);
            (word, word.count_ones())
        } else {
            let mut merged = (0, 0);
            for side in 0..2 {
                let other = b.child(side, difference, height);
                self.nodes[other as usize].tag ^= difference;
                let child = self.merge(a.child(side, 0, height), other, height - 1);
                merged.0 |= u64::from(child) << child_at(side, 0, height);
                merged.1 += self.nodes[child as usize].members;
            }
            merged
        };
        self.nodes[kept as usize] = Node { content, tag: a.tag, members };
        kept
    }

    /// Puts new roots above a set until it is at least this tall.
    #[inline]
    fn raise(&mut self, set: &mut Set, height: u32) -> Result<(), OutOfMemory> {
        while set.height < height {
            if set.root != NONE {
                let members = self.nodes[set.root as usize].members;
                set.root = self.allocate(Node { content: set.root.into(), tag: 0, members })?;
            }
            set.height += 1;
        }
        Ok(())
    }

    fn is_full(&self, at: u32, height: u32) -> bool {
        self.nodes[at as usize].members >> (height + LEAF_BITS) != 0
    }

    #[inline]
    fn allocate(&mut self, node: Node) -> Result<u32, OutOfMemory> {
        if let Some(at) = self.free.pop() {
            self.nodes[at as usize] = node;
            return Ok(at);
        }
        self.nodes.try_reserve(1)?;
        // Any node may come to be free, and `merge` must not fail halfway.
        self.free.try_reserve(self.nodes.capacity())?;
        self.nodes.push(node);
        Ok(self.nodes.len() as u32 - 1)
    }
}

/// Moves each bit of a word from position `p` to `p ^ tag`, by the low six bits of `tag`.
#[inline]
fn xor_positions(mut word: u64, tag: u32) -> u64 {
    const LOW_HALVES: [u64; LEAF_BITS as usize] = [
        u64::MAX / 0x3,
        u64::MAX / 0x5,
        u64::MAX / 0x11,
        u64::MAX / 0x101,
        u64::MAX / 0x1_0001,
        u32::MAX as u64,
    ];
    for (level, low_halves) in LOW_HALVES.into_iter().enumerate() {
        let shift = tag & 1 << level;
        word = (word & low_halves) << shift | (word & !low_halves) >> shift;
    }
    word
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    #[derive(Clone, Debug)]
    enum Step {
        Insert { first: u32, count: u32 },
        Xor(u32),
        UniteWith(usize),
    }

    fn step() -> impl Strategy<Value = Step> {
        let number = || {
            (any::<u32>(), 2..32_u32).prop_map(|(bits, shift)| bits >> shift.max(20 * (bits & 1)))
        };
        prop_oneof![
            (number(), 1..150_u32).prop_map(|(first, count)| Step::Insert { first, count }),
            (1..300_u32).prop_map(|count| Step::Insert { first: 0, count }),
            number().prop_map(Step::Xor),
            (0..3_usize).prop_map(Step::UniteWith),
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        // The game's own sets are so regular that a broken trie can pass on them.
        #[test]
        fn arbitrary_sets_behave_as_a_btree_set_does(steps in prop::collection::vec((0..3_usize, step()), 1..40)) {
            let mut arena = Arena::default();
            arena.clear();
            let mut sets: [(Set, BTreeSet<u32>); 3] = Default::default();
            for (index, step) in steps {
                let (mut set, mut model) = std::mem::take(&mut sets[index]);
                match step {
                    Step::Insert { first, count } => {
                        for member in first..first + count {
                            arena.xor(&mut set, member).unwrap();
                            arena.insert_zero(&mut set).unwrap();
                            arena.xor(&mut set, member).unwrap();
                            model.insert(member);
                        }
                    }
                    Step::Xor(value) => {
                        arena.xor(&mut set, value).unwrap();
                        model = model.iter().map(|member| member ^ value).collect();
                    }
                    Step::UniteWith(other) => {
                        let (other, other_model) = std::mem::take(&mut sets[other]);
                        arena.unite(&mut set, other).unwrap();
                        model.extend(other_model);
                    }
                }
                prop_assert_eq!(arena.nodes[set.root as usize].members as usize, model.len());
                // Seen from a member, the mex tells of the members around it.
                for &origin in model.iter().step_by(17).chain(&[0]) {
                    arena.xor(&mut set, origin).unwrap();
                    prop_assert_eq!(Some(arena.mex(set)), (0..).find(|at| !model.contains(&(at ^ origin))));
                    arena.xor(&mut set, origin).unwrap();
                }
                sets[index] = (set, model);
            }
        }
    }
}
