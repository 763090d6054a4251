//! Solves a group of tiny forests in lockstep, peeling one vertex of each in turn.
//!
//! A tiny forest needs no queue, as its leaves fit in a 64-bit set. It needs no search for roots
//! either: always peeling the largest leaf (Prüfer order) leaves each tree's smallest label for
//! last. That root is peeled into the forest's node 0, which so gathers the xor of the trees'
//! values.
//!
//! Within one forest, each step has to wait for the one before. Taking the forests in turn gives
//! the processor independent work to do in the meantime.

use fearless_simd::prelude::*;

use super::node::{Node, add_edges};
use crate::game::Cases;
use crate::games::forest::Forest;
use crate::support::nimber::Nimber;

/// The size of a bit set, and so the maximum number of nodes in one forest.
const SET_BITS: usize = u64::BITS as usize;
/// Node 0 takes one of those bits.
const MAX_VERTICES: u32 = SET_BITS as u32 - 1;
/// The maximum number of nodes in a group, at which they still fit in the L1 cache.
const MAX_NODES: usize = 4096;
/// The maximum number of forests in a group.
const MAX_FORESTS: usize = 512;

/// A number of forests for each possible number of vertices.
type CountBySize = [usize; MAX_VERTICES as usize + 1];

/// The buffers for one group of forests.
#[derive(Debug)]
pub struct TinyForests {
    /// The nodes of all the forests, back to back.
    nodes: [u32; MAX_NODES],
    /// In the order of the input: forest `i` has the nodes `starts[i]..starts[i + 1]`.
    starts: [u32; MAX_FORESTS + 1],
    /// The same starts, with the largest forest first. The fields below are in this order too.
    sorted_starts: [u32; MAX_FORESTS],
    /// The set of vertices that each forest could peel next: those of degree 0 or 1.
    leaves: [u64; MAX_FORESTS],
    /// The vertex that each forest peels in the current step.
    step_leaves: [u32; MAX_FORESTS],
    /// The node of that vertex.
    step_nodes: [u32; MAX_FORESTS],
}

impl Default for TinyForests {
    fn default() -> Self {
        Self {
            nodes: [0; _],
            starts: [0; _],
            sorted_starts: [0; _],
            leaves: [0; _],
            step_leaves: [0; _],
            step_nodes: [0; _],
        }
    }
}

impl TinyForests {
    /// Whether a case is small enough.
    #[inline(always)]
    pub fn accepts(case: &[u32]) -> bool {
        let forest = Forest::from_case(case);
        forest.vertices <= MAX_VERTICES && forest.edges.len() < forest.vertices as usize
    }

    /// Appends the values of as many of the next cases as fit in a group, and moves past them.
    /// Returns `None`, and appends nothing, if one of them is illegal.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        cases: &mut Cases<'_>,
        values: &mut Vec<Nimber>,
    ) -> Option<()> {
        let mut forests = 0;
        let mut end = 0;
        let mut count_by_size: CountBySize = [0; _];
        self.nodes.fill(0);
        while forests < MAX_FORESTS
            && end + SET_BITS <= MAX_NODES
            && let Some(case) = cases.next_if(Self::accepts)
        {
            let forest = Forest::from_case(case);
            let nodes = &mut self.nodes[end..][..=forest.vertices as usize];
            add_edges(nodes, forest.edges)?;
            // Each root takes 1 from the degree of node 0, which must never fall to that of a leaf.
            nodes[0] = MAX_VERTICES + 2;
            count_by_size[forest.vertices as usize] += 1;
            forests += 1;
            end += nodes.len();
            self.starts[forests] = end as u32;
        }

        // A forest takes one step for each vertex. With the largest first, the forests that still
        // have work after `s` steps are a prefix, whose length is the count of those larger than
        // `s`.
        let larger_than = count_larger(count_by_size);
        self.sort_and_find_leaves(simd, forests, larger_than);
        for unfinished in larger_than.into_iter().take_while(|&count| count > 0) {
            self.step(unfinished)?;
        }
        let starts = &self.starts[..forests];
        values.extend(starts.iter().map(|&start| self.nodes[start as usize].child_xor()));
        Some(())
    }

    /// Fills `sorted_starts` and `leaves` by a counting sort. `positions` holds the position of the
    /// first forest of each size.
    #[inline(always)]
    fn sort_and_find_leaves<S: Simd>(
        &mut self,
        simd: S,
        forests: usize,
        mut positions: CountBySize,
    ) {
        // First find the leaves of the whole group, as one long bit set.
        const DEGREE_ABOVE_ONE: u32 = u32::MAX_DEGREE & !1;
        let mut is_leaf = [0_u64; MAX_NODES / SET_BITS + 1];
        let words = (self.starts[forests] as usize).div_ceil(SET_BITS);
        for (word, nodes) in is_leaf.iter_mut().zip(&self.nodes.as_chunks::<SET_BITS>().0[..words])
        {
            for at in (0..SET_BITS).step_by(S::u32s::LEN) {
                let nodes = S::u32s::from_slice(simd, &nodes[at..][..S::u32s::LEN]);
                *word |= (nodes & DEGREE_ABOVE_ONE).simd_eq(0).to_bitmask() << at;
            }
        }
        // Then cut out each forest's bits, which may straddle two words.
        for range in self.starts[..=forests].windows(2) {
            let start = range[0] as usize;
            let node_count = (range[1] - range[0]) as usize;
            let word = start / SET_BITS;
            let two_words = (u128::from(is_leaf[word + 1]) << SET_BITS) | u128::from(is_leaf[word]);
            let from_start = (two_words >> (start % SET_BITS)) as u64;
            let position = &mut positions[node_count - 1];
            self.leaves[*position] = from_start & (u64::MAX >> (SET_BITS - node_count));
            self.sorted_starts[*position] = range[0];
            *position += 1;
        }
    }

    /// Peels the largest leaf of each of the first `forests`. Returns `None` if one of them has
    /// vertices left but no leaf, which means that it has a cycle.
    #[inline(always)]
    fn step(&mut self, forests: usize) -> Option<()> {
        let Self { nodes, sorted_starts: starts, leaves, step_leaves, step_nodes, .. } = self;
        // The `min` and the remainders change nothing, but spare the compiler its range checks.
        let forests = 0..forests.min(MAX_FORESTS);
        for at in forests.clone() {
            step_leaves[at] = leaves[at].checked_ilog2()?;
            step_nodes[at] = nodes[(starts[at] + step_leaves[at]) as usize % MAX_NODES];
        }
        for at in forests {
            let (leaf, node) = (step_leaves[at], step_nodes[at]);
            let parent = node.neighbour_sum();
            let parent_node = &mut nodes[(starts[at] + parent) as usize % MAX_NODES];
            let without_edge = parent_node.wrapping_sub(u32::edge_to(leaf));
            *parent_node = without_edge.add_child(node.summary());
            // Take the leaf out of the set, and put the parent in if it has just become a leaf.
            let new_leaf = u64::from(without_edge.degree() == 1) << (parent % u64::BITS);
            leaves[at] ^= (1 << leaf) | new_leaf;
        }
        Some(())
    }
}

/// Turns the number of forests of each size into the number that are larger than each size.
#[inline(always)]
fn count_larger(mut counts: CountBySize) -> CountBySize {
    let mut larger = 0;
    for count in counts.iter_mut().rev() {
        let of_this_size = *count;
        *count = larger;
        larger += of_this_size;
    }
    counts
}
