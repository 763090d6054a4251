//! Sets of numbers as binary tries that can be merged, and xored with a number lazily.
//!
//! All the nodes live in one arena. A node's *tag* is a number still to be xored into every member
//! below it. Tags are never pushed down: a walk from the root xors together the tags that it
//! passes, and swaps a node's two sides if the result has that node's bit set.
//!
//! Two things keep the tries small. A leaf is a 64-bit set, which stands for the last six levels,
//! and a trie is only as tall as its members need. Most sets in the game are thus a single node.

use bytemuck::{Pod, Zeroable};

use crate::support::memory::OutOfMemory;

/// How many low bits of a member are told by its position in a leaf's bit set.
const LEAF_BITS: u32 = 6;
/// Marks a missing node. The arena keeps an empty node at this index, so it is safe to read.
const NONE: u32 = 0;

/// A set in an [`Arena`]. The default is the empty set.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Set {
    root: u32,
    /// Levels above the leaves: every member is below `2^(height + LEAF_BITS)`.
    height: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// In a leaf, a bit for each member. Otherwise the indices of the two children, with the child
    /// for a 0 bit in the low half.
    content: u64,
    /// To be xored into every member below.
    tag: u32,
    /// How many members there are below.
    members: u32,
}

impl Node {
    /// The child whose members have `side` as their next bit, once they are xored with `tag`.
    #[inline]
    fn child(self, side: u32, tag: u32, height: u32) -> u32 {
        (self.content >> child_shift(side, tag, height)) as u32
    }
}

/// The bit offset of [`Node::child`] in a node's content: 0 or 32.
#[inline]
fn child_shift(side: u32, tag: u32, height: u32) -> u32 {
    let is_swapped = tag >> (height - 1 + LEAF_BITS);
    u32::BITS * ((side ^ is_swapped) & 1)
}

/// The nodes of any number of sets, whose members are below 2^31.
#[derive(Debug, Default)]
pub struct Arena {
    nodes: Vec<Node>,
    /// Nodes that unions have freed.
    free: Vec<u32>,
    /// The nodes that an insertion has passed, by height, so that it can update their counts.
    path: [u32; u32::BITS as usize],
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
        let (mut at, mut tag) = (set.root, 0);
        for height in (1..=set.height).rev() {
            self.path[height as usize] = at;
            let node = self.nodes[at as usize];
            tag ^= node.tag;
            let mut low = node.child(0, tag, height);
            if low == NONE {
                low = self.allocate(Node::default())?;
                self.nodes[at as usize].content |= u64::from(low) << child_shift(0, tag, height);
            }
            at = low;
        }
        let leaf = &mut self.nodes[at as usize];
        // The number 0 is stored at the position that the tags turn into 0.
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
        self.grow_to(set, bits.saturating_sub(LEAF_BITS))?;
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
    pub fn union(&mut self, set: &mut Set, mut other: Set) -> Result<(), OutOfMemory> {
        self.grow_to(set, other.height)?;
        self.grow_to(&mut other, set.height)?;
        set.root = self.merge(set.root, other.root, set.height);
        Ok(())
    }

    /// Merges the subtrie `freed` into `kept`, and returns the root of the result. The recursion is
    /// only as deep as the trie, so it cannot overflow the stack.
    fn merge(&mut self, kept: u32, freed: u32, height: u32) -> u32 {
        if kept == NONE || freed == NONE {
            return kept | freed;
        }
        let (a, b) = (self.nodes[kept as usize], self.nodes[freed as usize]);
        self.free.push(freed);
        // The merged node keeps the tag of `a`. To mean the same under that tag, the members of `b`
        // must be xored with the difference of the two.
        let difference = a.tag ^ b.tag;
        let (content, members) = if height == 0 {
            let word = a.content | xor_positions(b.content, difference);
            (word, word.count_ones())
        } else {
            let (mut content, mut members) = (0, 0);
            for side in 0..2 {
                let other = b.child(side, difference, height);
                self.nodes[other as usize].tag ^= difference;
                let child = self.merge(a.child(side, 0, height), other, height - 1);
                content |= u64::from(child) << child_shift(side, 0, height);
                members += self.nodes[child as usize].members;
            }
            (content, members)
        };
        self.nodes[kept as usize] = Node { content, tag: a.tag, members };
        kept
    }

    /// Puts new roots above a set until it is at least this tall.
    #[inline]
    fn grow_to(&mut self, set: &mut Set, height: u32) -> Result<(), OutOfMemory> {
        while set.height < height {
            if set.root != NONE {
                let members = self.nodes[set.root as usize].members;
                set.root = self.allocate(Node { content: set.root.into(), tag: 0, members })?;
            }
            set.height += 1;
        }
        Ok(())
    }

    /// Whether a subtrie holds every number that it could.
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
        // Reserve room for every node to be freed, so that `merge` never has to allocate.
        self.free.try_reserve(self.nodes.capacity())?;
        self.nodes.push(node);
        Ok(self.nodes.len() as u32 - 1)
    }
}

/// Moves each bit of a word from position `p` to `p ^ tag`, by the low six bits of `tag`.
#[inline]
fn xor_positions(mut word: u64, tag: u32) -> u64 {
    // Flipping bit `j` of every position swaps neighbouring groups of `2^j` bits. Entry `j` selects
    // the lower group of each such pair.
    const LOW_HALVES: [u64; LEAF_BITS as usize] = [
        0x5555_5555_5555_5555,
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
        0x0000_0000_ffff_ffff,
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
        UnionWith(usize),
    }

    fn step() -> impl Strategy<Value = Step> {
        let number = || {
            (any::<u32>(), 2..32_u32).prop_map(|(bits, shift)| bits >> shift.max(20 * (bits & 1)))
        };
        prop_oneof![
            (number(), 1..150_u32).prop_map(|(first, count)| Step::Insert { first, count }),
            (1..300_u32).prop_map(|count| Step::Insert { first: 0, count }),
            number().prop_map(Step::Xor),
            (0..3_usize).prop_map(Step::UnionWith),
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        // The game's own sets are so regular that a broken trie can pass on them.
        #[test]
        fn arbitrary_sets_behave_as_a_btree_set_does(
            steps in prop::collection::vec((0..3_usize, step()), 1..40),
        ) {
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
                    Step::UnionWith(other) => {
                        let (other, other_model) = std::mem::take(&mut sets[other]);
                        arena.union(&mut set, other).unwrap();
                        model.extend(other_model);
                    }
                }
                prop_assert_eq!(arena.nodes[set.root as usize].members as usize, model.len());
                // Xoring with a member moves it to 0, so the mex then probes the numbers near it.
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
