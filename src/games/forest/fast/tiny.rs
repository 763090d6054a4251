//! Solves many tiny forests at once, a step of each in turn.
//!
//! Always peeling the largest leaf (Prüfer order) leaves each tree's smallest label for last, so
//! roots need no search. Each step waits for the one before it, but other forests fill the time.

use fearless_simd::prelude::*;

use super::node::{Node, add_edges};
use crate::game::Cases;
use crate::games::forest::Forest;
use crate::nimber::Nimber;

/// A forest's leaves are the bits of one word, and bit 0 is no vertex.
const MOST_VERTICES: u32 = u64::BITS - 1;
/// The nodes of all forests in a group. It keeps them in the first-level cache.
const NODES: usize = 4096;
/// The most forests in a group.
const FORESTS: usize = 512;

/// The memory of one group of forests.
#[derive(Debug)]
pub struct TinyForests {
    nodes: [u32; NODES],
    /// The place of each forest's node 0, and of the node after its last.
    starts: [u32; FORESTS + 1],
    /// With the largest forest first: its start, and the vertices that it could peel next.
    sorted_starts: [u32; FORESTS],
    leaves: [u64; FORESTS],
    /// For the step at hand: the vertex peeled, and its node.
    peeled: [[u32; FORESTS]; 2],
}

impl Default for TinyForests {
    fn default() -> Self {
        Self {
            nodes: [0; _],
            starts: [0; _],
            sorted_starts: [0; _],
            leaves: [0; _],
            peeled: [[0; _]; _],
        }
    }
}

impl TinyForests {
    /// Whether a case is small enough.
    #[inline(always)]
    pub fn takes(case: &[u32]) -> bool {
        let forest = Forest::from_case(case);
        forest.vertices <= MOST_VERTICES && forest.edges.len() < forest.vertices as usize
    }

    /// Solves a group of the next cases, and moves past them. Gives `None` if one is illegal.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        cases: &mut Cases<'_>,
        values: &mut Vec<Nimber>,
    ) -> Option<()> {
        let (mut forests, mut end, mut sizes) = (0, 0, [0; u64::BITS as usize]);
        self.nodes.fill(0);
        while forests < FORESTS
            && end + (MOST_VERTICES as usize) < NODES
            && let Some(case) = cases.next_if(Self::takes)
        {
            let forest = Forest::from_case(case);
            let nodes = &mut self.nodes[end..][..=forest.vertices as usize];
            add_edges(nodes, forest.edges)?;
            // Each root takes 1 from this degree, which must not make node 0 a leaf.
            nodes[0] = MOST_VERTICES + 2;
            sizes[forest.vertices as usize] += 1;
            (forests, end) = (forests + 1, end + nodes.len());
            self.starts[forests] = end as u32;
        }
        // A forest takes a step for each vertex, so in this order the unfinished ones come first.
        let mut larger = 0;
        for size in sizes.iter_mut().rev() {
            larger += std::mem::replace(size, larger);
        }
        self.find_leaves(simd, forests, sizes);
        for unfinished in sizes.into_iter().take_while(|&larger| larger > 0) {
            self.step(unfinished)?;
        }
        let starts = &self.starts[..forests];
        values.extend(starts.iter().map(|&start| self.nodes[start as usize].children()));
        Some(())
    }

    /// Sorts the forests, given how many are larger than each size, and finds their vertices of
    /// degree 0 or 1.
    #[inline(always)]
    fn find_leaves<S: Simd>(
        &mut self,
        simd: S,
        forests: usize,
        mut places: [usize; u64::BITS as usize],
    ) {
        let mut is_leaf = [0_u64; NODES / 64 + 1];
        let words = (self.starts[forests] as usize).div_ceil(64);
        for (word, nodes) in is_leaf.iter_mut().zip(&self.nodes.as_chunks::<64>().0[..words]) {
            for at in (0..64).step_by(S::u32s::LEN) {
                let nodes = S::u32s::from_slice(simd, &nodes[at..][..S::u32s::LEN]);
                *word |= (nodes & (u32::MAX.degree() - 1)).simd_eq(0).to_bitmask() << at;
            }
        }
        for range in self.starts[..=forests].windows(2) {
            let (start, len) = (range[0] as usize, range[1] - range[0]);
            let around =
                u128::from(is_leaf[start / 64 + 1]) << 64 | u128::from(is_leaf[start / 64]);
            let place = &mut places[len as usize - 1];
            self.leaves[*place] = (around >> (start % 64)) as u64 & u64::MAX >> (64 - len);
            self.sorted_starts[*place] = range[0];
            *place += 1;
        }
    }

    /// Peels the largest leaf of each of the first forests; a root goes into its node 0. Gives
    /// `None` if one has no leaf, as only cycles are left of it.
    #[inline(always)]
    fn step(&mut self, forests: usize) -> Option<()> {
        let Self { nodes, sorted_starts: starts, leaves, peeled: [vertices, peeled], .. } = self;
        let forests = 0..forests.min(FORESTS);
        for at in forests.clone() {
            vertices[at] = leaves[at].checked_ilog2()?;
            peeled[at] = nodes[(starts[at] + vertices[at]) as usize % NODES];
        }
        for at in forests {
            let (leaf, node) = (vertices[at], peeled[at]);
            let parent = &mut nodes[(starts[at] + node.link()) as usize % NODES];
            let detached = parent.minus(u32::edge_to(leaf));
            *parent = detached.absorb(node.as_child());
            leaves[at] ^= 1 << leaf | u64::from(detached.degree() == 1) << (node.link() % 64);
        }
        Some(())
    }
}
