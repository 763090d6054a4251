//! Solves a group of tiny forests in lockstep, peeling one vertex of each in turn.
//!
//! A tiny forest needs no queue, as its leaves fit in a 64-bit set. It needs no search for roots
//! either: always peeling the largest leaf (Prüfer order) leaves each tree's smallest label for
//! last. That root is peeled into the forest's node 0, which so gathers the xor of the trees'
//! values.
//!
//! Within one forest, each step has to wait for the one before. Taking the forests in turn gives
//! the processor independent work to do in the meantime.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::edges::add_edges;
use super::node::Node;
use crate::game::Cases;
use crate::games::forest::Forest;
use crate::support::nimber::Nimber;

/// The size of a bit set, and so the maximum number of nodes in one forest.
const SET_BITS: usize = u64::BITS as usize;
/// Node 0 takes one of those bits.
const MAX_VERTICES: u32 = SET_BITS as u32 - 1;
/// The maximum number of nodes in a group, at which they still fit in the L1 cache.
pub const MAX_NODES: usize = 4096;
/// The maximum number of forests in a group.
const MAX_FORESTS: usize = 512;

/// A number of forests for each possible number of vertices.
type CountBySize = [usize; MAX_VERTICES as usize + 1];

/// The buffers for one group of forests.
#[derive(Debug, Zeroable)]
pub struct TinyForests {
    /// The nodes of all the forests, back to back.
    nodes: [u32; MAX_NODES],
    /// In the order of the input: forest `i` has the nodes `starts[i]..starts[i + 1]`.
    starts: [u32; MAX_FORESTS + 1],
    /// The same starts, with the largest forest first. The fields below are in this order too.
    sorted_starts: [u32; MAX_FORESTS],
    /// The set of vertices that each forest could peel next: those of degree 0 or 1.
    leaves: [u64; MAX_FORESTS],
    /// The index in `nodes` of each vertex, in the order of their peeling.
    order: [u32; MAX_NODES + MAX_FORESTS],
    /// For each of those, the index of its parent's node.
    parents: [u32; MAX_NODES + MAX_FORESTS],
    /// For each forest, the node of the vertex that it peels in the current step. Once that is done,
    /// the node of its parent.
    step_nodes: [u32; MAX_FORESTS],
    /// The [summary](Node::summary) of that vertex.
    step_summaries: [[u32; MAX_FORESTS]; 2],
}

/// A group in which every vertex has been peeled into its parent, and each root into node 0.
pub struct PeeledGroup<'a> {
    pub nodes: &'a [u32; MAX_NODES],
    /// The index of each forest's node 0.
    pub starts: &'a [u32],
    /// The index of each vertex's node, children before their parents.
    pub order: &'a [u32],
    /// For each of those, the index of its parent's node.
    pub parents: &'a [u32],
}

impl PeeledGroup<'_> {
    /// The value of each forest.
    #[inline(always)]
    pub fn values(&self) -> impl Iterator<Item = Nimber> {
        self.starts.iter().map(|&start| self.nodes[start as usize].child_xor())
    }
}

impl TinyForests {
    /// Whether a case is small enough.
    #[inline(always)]
    pub fn accepts(case: &[u32]) -> bool {
        let forest = Forest::from_case(case);
        forest.vertices <= MAX_VERTICES && forest.edges.len() < forest.vertices as usize
    }

    /// Peels as many of the next cases as fit in a group, and moves past them. Returns `None` if one
    /// of them is illegal.
    #[inline(always)]
    pub fn peel<S: Simd>(&mut self, simd: S, cases: &mut Cases<'_>) -> Option<PeeledGroup<'_>> {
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
        let mut peeled = 0;
        for unfinished in larger_than.into_iter().take_while(|&count| count > 0) {
            self.step(peeled, unfinished)?;
            peeled += unfinished;
        }
        let (order, parents) = (&self.order[..peeled], &self.parents[..peeled]);
        Some(PeeledGroup { nodes: &self.nodes, starts: &self.starts[..forests], order, parents })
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

    /// Peels the largest leaf of each of the first `forests`, after `peeled` earlier ones. Returns
    /// `None` if one of them has vertices left but no leaf, which means that it has a cycle.
    #[inline(always)]
    fn step(&mut self, peeled: usize, forests: usize) -> Option<()> {
        let Self { nodes, sorted_starts: starts, leaves, step_nodes, step_summaries, .. } = self;
        // The `min` and the remainders change nothing, but spare the compiler its range checks.
        let forests = 0..forests.min(MAX_FORESTS);
        let order = &mut self.order[peeled..][..MAX_FORESTS];
        let parents = &mut self.parents[peeled..][..MAX_FORESTS];
        for at in forests.clone() {
            order[at] = starts[at] + leaves[at].checked_ilog2()?;
            step_nodes[at] = nodes[order[at] as usize % MAX_NODES];
        }
        // This loop and the last do no random access, so they are vectorised.
        for at in forests.clone() {
            let node = step_nodes[at];
            parents[at] = starts[at] + node.neighbour_sum();
            [step_summaries[0][at], step_summaries[1][at]] = node.summary();
            step_nodes[at] = u32::edge_to(order[at] - starts[at]);
        }
        for at in forests.clone() {
            let parent = &mut nodes[parents[at] as usize % MAX_NODES];
            let summary = [step_summaries[0][at], step_summaries[1][at]];
            *parent = parent.wrapping_sub(step_nodes[at]).add_child(summary);
            step_nodes[at] = *parent;
        }
        for at in forests {
            // Take the leaf out of the set, and put the parent in if it has just become a leaf.
            let [leaf, parent] =
                [order[at], parents[at]].map(|node| (node - starts[at]) % u64::BITS);
            leaves[at] ^= (1 << leaf) | u64::from(step_nodes[at].degree() == 1) << parent;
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
