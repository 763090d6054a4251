//! One random tree without labels, and the size and value of each of its subtrees.

use std::hint::select_unpredictable;

use crate::games::forest::recurrence::mask_and_value;
use crate::support::memory::{OutOfMemory, ScratchBuf};
use crate::support::rng::Rng;

/// In a [`TreeKind::Deep`] tree, a vertex's parent is one of this many vertices just before it.
const DEEP_WINDOW: u32 = 8;
const MIN_SPIDER_LEGS: u32 = 3;

/// A family of trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeKind {
    /// Each vertex hangs from any earlier one.
    Random,
    /// Every labelled tree is equally likely.
    Uniform,
    /// A path, rooted at one end.
    Path,
    /// A star, rooted at its hub or at a leaf.
    Star,
    /// A complete binary tree.
    Binary,
    /// A path with leaves along it.
    Caterpillar,
    /// A path that ends in a star.
    Broom,
    /// Several paths from one root.
    Spider,
    /// Each vertex hangs from one of the last few.
    Deep,
    /// The sizes of the subtrees of a vertex's children have no bit in common. That makes the tree
    /// worth its size, as a path is, although it is shallow.
    Binomial,
}

impl TreeKind {
    pub const ALL: [Self; 10] = {
        use TreeKind::*;
        [Random, Uniform, Path, Star, Binary, Caterpillar, Broom, Spider, Deep, Binomial]
    };

    pub fn typical_value(self) -> TypicalValue {
        use TreeKind::*;
        match self {
            Path | Binomial => TypicalValue::Equal,
            Caterpillar | Broom | Deep => TypicalValue::AboutHalf,
            Random | Uniform | Star | Binary | Spider => TypicalValue::FarBelow,
        }
    }
}

/// How the value of a kind of tree compares with its size.
#[derive(PartialEq, Eq)]
pub enum TypicalValue {
    /// They are always equal.
    Equal,
    /// The value is about half the size, or more.
    AboutHalf,
    /// The value stays far below the size.
    FarBelow,
}

/// A vertex, and the subtree below it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Subtree {
    /// The index of the vertex's parent, which is lower than its own. The root is its own parent.
    parent: u32,
    descendants: u32,
    /// The OR of the children's masks.
    child_masks: u32,
    /// The xor of the children's values.
    child_xor: u32,
}

impl Subtree {
    fn leaf_below(parent: u32) -> Self {
        Self { parent, ..Self::default() }
    }

    pub fn size(self) -> u32 {
        self.descendants + 1
    }

    pub fn value(self) -> u32 {
        let (_, value) = self.mask_and_value();
        value
    }

    /// This takes a reference on purpose. With a copy, the compiler reads both fields in one wide
    /// load, which on a path has to wait for the two narrow stores just before it.
    fn mask_and_value(&self) -> (u32, u32) {
        mask_and_value(self.child_masks, self.child_xor, 1)
    }
}

/// A rooted tree, in buffers that the next tree reuses.
#[derive(Default)]
pub struct Tree {
    subtrees: Vec<Subtree>,
    scratch: ScratchBuf<u32>,
}

impl Tree {
    /// The index of the root.
    pub const ROOT: usize = 0;

    /// The subtree of each vertex, parents first.
    pub fn subtrees(&self) -> &[Subtree] {
        &self.subtrees
    }

    /// Replaces this tree by a random one of `size` vertices. The size must be at least 1.
    pub fn generate(
        &mut self,
        kind: TreeKind,
        size: u32,
        rng: &mut Rng,
    ) -> Result<(), OutOfMemory> {
        self.subtrees.clear();
        self.subtrees.try_reserve(size as usize)?;
        self.subtrees.push(Subtree::default());
        match kind {
            TreeKind::Random => self.add_vertices(size, |vertex| rng.below(vertex)),
            TreeKind::Uniform => self.add_uniform(size, rng)?,
            TreeKind::Path => self.add_vertices(size, |vertex| vertex - 1),
            TreeKind::Star => {
                let hub = rng.below(2);
                self.add_vertices(size, |vertex| hub.min(vertex - 1));
            }
            TreeKind::Binary => self.add_vertices(size, |vertex| (vertex - 1) / 2),
            TreeKind::Caterpillar => {
                // Each vertex hangs from the end of the spine, and half of them extend the spine.
                let mut spine_end = 0;
                self.add_vertices(size, |vertex| {
                    let parent = spine_end;
                    spine_end = select_unpredictable(rng.one_in(2), vertex, spine_end);
                    parent
                });
            }
            TreeKind::Broom => {
                let handle_end = rng.between(size / 2, size - size / 4);
                self.add_vertices(size, |vertex| handle_end.min(vertex - 1));
            }
            TreeKind::Spider => {
                let legs = rng.magnitude(MIN_SPIDER_LEGS, MIN_SPIDER_LEGS + size.isqrt());
                let mut leg_ends = vec![0; legs as usize];
                self.add_vertices(size, |vertex| {
                    std::mem::replace(&mut leg_ends[rng.below(legs) as usize], vertex)
                });
            }
            TreeKind::Deep => {
                self.add_vertices(size, |vertex| vertex - 1 - rng.below(vertex.min(DEEP_WINDOW)));
            }
            TreeKind::Binomial => self.add_binomial(size, rng),
        }
        self.compute_sizes_and_values();
        Ok(())
    }

    /// Adds every vertex but the root, in order.
    fn add_vertices(&mut self, size: u32, parent_of: impl FnMut(u32) -> u32) {
        self.subtrees.extend((1..size).map(parent_of).map(Subtree::leaf_below));
    }

    /// Adds the vertices of a uniformly random tree, by decoding a random Prüfer sequence.
    ///
    /// Decoding removes one leaf at a time, and the sequence names each leaf's parent. The vertices
    /// are then renumbered in the reverse order of their removal, so that parents come first.
    fn add_uniform(&mut self, size: u32, rng: &mut Rng) -> Result<(), OutOfMemory> {
        let len = size as usize;
        let (sequence, rest) = self.scratch.zeroed(3 * len)?.split_at_mut(len);
        // A vertex's slot counts its children until it is removed, and then holds its new number.
        let (slots, leaves) = rest.split_at_mut(len);
        // The usual n - 2 entries are followed by a 0, which joins the last vertex to the root.
        let sequence = &mut sequence[..len - 1];
        sequence[..len.saturating_sub(2)].fill_with(|| rng.below(size));
        for &parent in sequence.iter() {
            slots[parent as usize] += 1;
        }
        // The textbook takes the smallest leaf next, but any fixed rule gives each tree once. A
        // queue needs no branch: each vertex is written to it, and counted only if it is a leaf.
        let mut queued = 0;
        for vertex in 1..size {
            leaves[queued] = vertex;
            queued += usize::from(slots[vertex as usize] == 0);
        }
        for (removed, &parent) in sequence.iter().enumerate() {
            slots[leaves[removed] as usize] = size - 1 - removed as u32;
            slots[parent as usize] -= 1;
            leaves[queued] = parent;
            queued += usize::from(slots[parent as usize] == 0);
        }
        let parents = sequence.iter().rev().map(|&parent| slots[parent as usize]);
        self.subtrees.extend(parents.map(Subtree::leaf_below));
        Ok(())
    }

    /// Adds the vertices of a binomial tree. Each vertex deals out the bits of its count of
    /// descendants to its children, as the sizes of their subtrees.
    fn add_binomial(&mut self, size: u32, rng: &mut Rng) {
        // Until a vertex has had its turn, `descendants` holds how many it is going to have.
        self.subtrees[Self::ROOT].descendants = size - 1;
        for parent in 0..size {
            let mut rest = std::mem::take(&mut self.subtrees[parent as usize].descendants);
            while rest != 0 {
                let lowest_bit = rest & rest.wrapping_neg();
                let one_bit_in_four = (rng.word() & rng.word()) as u32;
                let child_size = lowest_bit | (rest & one_bit_in_four);
                let descendants = child_size - 1;
                self.subtrees.push(Subtree { descendants, ..Subtree::leaf_below(parent) });
                rest -= child_size;
            }
        }
    }

    fn compute_sizes_and_values(&mut self) {
        for vertex in (1..self.subtrees.len()).rev() {
            let child = self.subtrees[vertex];
            let (mask, value) = child.mask_and_value();
            let parent = &mut self.subtrees[child.parent as usize];
            parent.descendants += child.size();
            parent.child_masks |= mask;
            parent.child_xor ^= value;
        }
    }

    /// Appends the parent of each vertex in the subtree of `top`, as an index into `parents`. The
    /// vertex `top` comes first, and is its own parent.
    pub fn copy_subtree(&mut self, top: usize, parents: &mut Vec<u32>) -> Result<(), OutOfMemory> {
        const OUTSIDE: u32 = u32::MAX;
        let new_root = parents.len() as u32;
        if top == Self::ROOT {
            parents.extend(self.subtrees.iter().map(|subtree| new_root + subtree.parent));
            return Ok(());
        }
        let new_indices = self.scratch.dirty(self.subtrees.len())?;
        new_indices.fill(OUTSIDE);
        new_indices[top] = new_root;
        parents.push(new_root);
        for (vertex, subtree) in self.subtrees.iter().enumerate().skip(top + 1) {
            let parent = new_indices[subtree.parent as usize];
            if parent != OUTSIDE {
                new_indices[vertex] = parents.len() as u32;
                parents.push(parent);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_binomial_trees_are_worth_their_size() {
        let (mut tree, mut rng) = (Tree::default(), Rng::new(0, 0));
        for size in 1..300 {
            for kind in [TreeKind::Path, TreeKind::Binomial] {
                tree.generate(kind, size, &mut rng).unwrap();
                assert_eq!((tree.subtrees[0].size(), tree.subtrees[0].value()), (size, size));
            }
        }
    }

    #[test]
    fn uniform_trees_come_as_often_as_they_have_labellings() {
        // Of the 16 trees on 4 labels, rooted at the first: a star from its hub, a star from a
        // leaf, a path from inside, and a path from its end.
        let (mut tree, mut rng) = (Tree::default(), Rng::new(0, 0));
        let mut counts = [0_u32; 4];
        for _ in 0..16_000 {
            tree.generate(TreeKind::Uniform, 4, &mut rng).unwrap();
            let leaves = tree.subtrees.iter().filter(|node| node.size() == 1).count();
            let below_root = tree.subtrees[1..].iter().filter(|node| node.parent == 0).count();
            let outlines = [(3, 3), (2, 1), (2, 2), (1, 1)];
            let found = outlines.iter().position(|&outline| outline == (leaves, below_root));
            counts[found.unwrap()] += 1;
        }
        assert_eq!(counts.map(|count| (count + 500) / 1000), [1, 3, 6, 6]);
    }
}
