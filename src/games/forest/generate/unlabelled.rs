//! A forest whose vertices have no labels yet, and the shuffle that turns it into a case.

use std::hint::select_unpredictable;

use super::tree::Tree;
use crate::games::forest::Forest;
use crate::support::memory::OutOfMemory;
use crate::support::rng::Rng;

/// Rooted trees whose vertices are numbered from 0, one tree after another.
#[derive(Default)]
pub struct UnlabelledForest {
    /// The parent of each vertex. Each tree starts with its root, which is its own parent.
    parents: Vec<u32>,
    /// The first vertex of each tree.
    roots: Vec<u32>,
    /// How many more vertices there are, which have no edges and are not stored.
    isolated: u32,
    /// The label of each vertex, once they are shuffled.
    labels: Vec<u32>,
}

impl UnlabelledForest {
    /// The forest whose vertices have these depths, in preorder.
    pub fn from_depths(depths: &[u32]) -> Self {
        let parent = |at: usize| depths[..at].iter().rposition(|&it| it < depths[at]).unwrap_or(at);
        let parents: Vec<_> = (0..depths.len()).map(|at| parent(at) as u32).collect();
        let roots = (0..).zip(depths).filter(|(_, depth)| **depth == 0).map(|it| it.0).collect();
        Self { parents, roots, ..Self::default() }
    }

    /// Empties the forest, and makes room for `size` vertices.
    pub fn reset(&mut self, size: u32) -> Result<(), OutOfMemory> {
        self.parents.clear();
        self.roots.clear();
        self.isolated = 0;
        Ok(self.parents.try_reserve(size as usize)?)
    }

    pub fn add_isolated(&mut self, count: u32) {
        self.isolated += count;
    }

    /// Adds a copy of the subtree below the vertex `top` of `tree`, as a tree of its own.
    pub fn add_subtree(&mut self, tree: &mut Tree, top: usize) -> Result<(), OutOfMemory> {
        self.roots.push(self.parents.len() as u32);
        tree.copy_subtree(top, &mut self.parents)
    }

    /// Gives the last vertex, which is a leaf and must not be a root, a sibling that is a leaf too.
    ///
    /// This changes no value. A leaf flips only bit 0 of its parent's xor of children, and the
    /// value of a vertex that already has a leaf does not depend on that bit.
    pub fn duplicate_last_leaf(&mut self) {
        self.parents.extend_from_within(self.parents.len() - 1..);
    }

    /// Appends the forest to `numbers` as a case, with its labels, the order of its edges and their
    /// directions all random. Each root gets the smallest label of its tree, and so stays the root.
    pub fn write_shuffled(
        &mut self,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory> {
        let vertices = self.parents.len() as u32 + self.isolated;
        let edge_count = self.parents.len() - self.roots.len();
        numbers.try_reserve(Forest::HEADER_LEN + 2 * edge_count)?;
        numbers.extend([vertices, edge_count as u32]);
        if edge_count == 0 {
            return Ok(());
        }
        self.draw_labels(vertices, rng)?;

        let start = numbers.len();
        numbers.resize(start + 2 * edge_count, 0);
        let edges = numbers[start..].as_chunks_mut().0;
        let labels = &mut self.labels[..];
        let mut written = 0;
        for (tree, &root) in self.roots.iter().enumerate() {
            let root = root as usize;
            let end = self.roots.get(tree + 1).map_or(self.parents.len(), |&next| next as usize);
            swap_min_to_front(&mut labels[root..end]);
            for (&label, &parent) in labels[root + 1..end].iter().zip(&self.parents[root + 1..]) {
                // This is the inside-out Fisher-Yates shuffle. One random number gives the edge
                // both its position and, in the lowest bit, its direction.
                let random = rng.below(2 * (written as u32 + 1)) as usize;
                let position = random / 2;
                let above = labels[parent as usize];
                edges[written] = edges[position];
                edges[position] =
                    select_unpredictable(random & 1 == 0, [label, above], [above, label]);
                written += 1;
            }
        }
        Ok(())
    }

    /// Gives each stored vertex a distinct random label from `1..=vertices`.
    fn draw_labels(&mut self, vertices: u32, rng: &mut Rng) -> Result<(), OutOfMemory> {
        self.labels.clear();
        self.labels.try_reserve(vertices as usize)?;
        self.labels.extend(1..=vertices);
        // The labels of the isolated vertices appear in no edge, so their order does not matter.
        for vertex in 0..self.parents.len() {
            self.labels.swap(vertex, rng.between(vertex as u32, vertices - 1) as usize);
        }
        Ok(())
    }
}

fn swap_min_to_front(labels: &mut [u32]) {
    // A plain `min` can be vectorised, which a search that also tracks the position cannot.
    let min = labels.iter().copied().min();
    let position = labels.iter().position(|&label| Some(label) == min);
    labels.swap(0, position.unwrap_or(0));
}
