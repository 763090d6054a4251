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
/// The nodes of all forests in a group. It keeps them, and the queue, in the first-level cache.
const NODES: usize = 2048;
/// The most forests in a group.
const FORESTS: usize = 256;

/// The memory of one group of forests.
#[derive(Debug)]
pub struct TinyForests {
    nodes: [u32; NODES],
    /// The place of each forest's node 0, and of the node after its last.
    starts: [u16; FORESTS + 1],
    /// A ring of the forests that are not finished: the leaves of each, and its start.
    turns: [(u64, usize); FORESTS],
}

impl Default for TinyForests {
    fn default() -> Self {
        Self { nodes: [0; NODES], starts: [0; FORESTS + 1], turns: [(0, 0); FORESTS] }
    }
}

impl TinyForests {
    /// Whether a case is small enough.
    #[inline(always)]
    pub fn takes(case: &[u32]) -> bool {
        let forest = Forest::from_case(case);
        forest.vertices <= MOST_VERTICES && forest.edges.len() < forest.vertices as usize
    }

    /// Solves a group of the next cases, and moves past them. If one of them is illegal, it
    /// changes neither `cases` nor `values`, and gives `None`.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        cases: &mut Cases<'_>,
        values: &mut Vec<Nimber>,
    ) -> Option<()> {
        let (mut rest, mut forests, mut end) = (cases.clone(), 0, 0);
        self.nodes.fill(0);
        while forests < FORESTS - 1
            && end + (MOST_VERTICES as usize) < NODES
            && let Some(case) = rest.next_if(Self::takes)
        {
            let forest = Forest::from_case(case);
            let nodes = &mut self.nodes[end..][..=forest.vertices as usize];
            add_edges(nodes, forest.edges)?;
            // Each root takes 1 from this degree, which must not make node 0 a leaf.
            nodes[0] = MOST_VERTICES + 2;
            end += nodes.len();
            forests += 1;
            self.starts[forests] = end as u16;
        }
        self.find_leaves(simd, forests);
        // The vertices of a cycle are never peeled.
        if self.peel(forests) != end - forests {
            return None;
        }
        let starts = &self.starts[..forests];
        values.extend(starts.iter().map(|&start| self.nodes[usize::from(start)].children()));
        *cases = rest;
        Some(())
    }

    /// Gives each forest a turn, with its vertices of degree 0 or 1.
    #[inline(always)]
    fn find_leaves<S: Simd>(&mut self, simd: S, forests: usize) {
        let mut is_leaf = [0_u64; NODES / 64 + 1];
        let words = usize::from(self.starts[forests]).div_ceil(64);
        for (word, nodes) in is_leaf.iter_mut().zip(&self.nodes.as_chunks::<64>().0[..words]) {
            for at in (0..64).step_by(S::u32s::LEN) {
                let nodes = S::u32s::from_slice(simd, &nodes[at..][..S::u32s::LEN]);
                *word |= (nodes & (u32::MAX.degree() - 1)).simd_eq(0).to_bitmask() << at;
            }
        }
        for (turn, range) in self.turns.iter_mut().zip(self.starts[..=forests].windows(2)) {
            let (start, len) = (usize::from(range[0]), range[1] - range[0]);
            let around =
                u128::from(is_leaf[start / 64 + 1]) << 64 | u128::from(is_leaf[start / 64]);
            *turn = ((around >> (start % 64)) as u64 & u64::MAX >> (64 - len), start);
        }
    }

    /// Peels every forest into its node 0, and counts the vertices peeled.
    #[inline(always)]
    fn peel(&mut self, forests: usize) -> usize {
        let (mut next, mut len, mut stuck) = (0, forests, 0);
        while next < len {
            let (leaves, start) = self.turns[next % FORESTS];
            next += 1;
            let Some(leaf) = leaves.checked_ilog2() else {
                stuck += 1;
                continue;
            };
            let node = self.nodes[(start + leaf as usize) % NODES];
            let parent = &mut self.nodes[(start + node.link() as usize) % NODES];
            let detached = parent.minus(u32::edge_to(leaf));
            *parent = detached.absorb(node);
            let leaves =
                leaves ^ 1 << leaf | u64::from(detached.degree() == 1) << (node.link() % 64);
            self.turns[len % FORESTS] = (leaves, start);
            len += usize::from(leaves != 0);
        }
        len - stuck
    }
}
