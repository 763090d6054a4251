//! The loops that do the [peeling](super::peel): a queue of leaves, emptied in batches.
//!
//! Whether peeling a leaf makes a new one is unpredictable, and each leaf touches random memory. So
//! a batch goes through separate loops that load, compute and store, none of which branches on the
//! shape of the forest. The processor can then work on many leaves at once. Nodes that are too many
//! for the cache take a single loop instead.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::aggregate::{Aggregate, MAX_BATCH, PeeledLeaves, peel_leaf};
use super::degree_overflow::DegreeOverflow;
use super::node::{Node, PREFETCH_STEPS, prefetch_node};
use super::paths::PathIndex;

/// The length of a batch is a multiple of this, and so a whole number of vectors of any width. As
/// vectors are stored whole, the queue needs this many spare slots past its end.
pub const BATCH_MULTIPLE: usize = 16;

/// What is added to the degree of a root, so that it never falls to 1.
pub const ROOT_EXTRA_DEGREE: u32 = 2;
/// A degree so high that one batch cannot bring it down to 1.
const SAFE_DEGREE: u32 = 2 * MAX_BATCH as u32;

/// With less than this share of a wide forest left, its paths are not worth a [`PathIndex`].
const MIN_INDEXED_SHARE: usize = 32;

/// When the vertices that are leaves from the start join the queue.
#[derive(Clone, Copy)]
pub enum LeafOrder {
    /// All of them come first, by their labels.
    ByLabel,
    /// They join only when the queue runs short. A new leaf is then peeled soon after its last
    /// child, while its node is still in the cache.
    AsNeeded,
}

/// What the loops over one batch pass to each other, with an entry for each leaf.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(64))]
pub struct LeafBatch<N> {
    /// The vertices that may join the queue: the neighbours of the leaves.
    candidates: [u32; MAX_BATCH],
    /// The degree of each candidate, just after its leaf was peeled.
    degrees: [u32; MAX_BATCH],
    /// At first the leaf's node, and then what is subtracted from the neighbour's node.
    words: [N; MAX_BATCH],
    /// The two words of each leaf's summary.
    summaries: [[N; MAX_BATCH]; 2],
}

/// The vertices, in the order in which they become leaves. Peeled ones stay in the queue.
pub struct LeafQueue<'a, 'edges, S, N> {
    simd: S,
    batch: &'a mut LeafBatch<N>,
    edges: &'edges [[u32; 2]],
    vertices: &'a mut [u32],
    len: usize,
}

impl<'a, 'edges, S: Simd, N: Node> LeafQueue<'a, 'edges, S, N> {
    /// An empty queue. `vertices` needs a slot for each node, and [`BATCH_MULTIPLE`] more.
    #[inline(always)]
    pub fn new(
        simd: S,
        batch: &'a mut LeafBatch<N>,
        edges: &'edges [[u32; 2]],
        vertices: &'a mut [u32],
    ) -> Self {
        Self { simd, batch, edges, vertices, len: 0 }
    }

    /// Every vertex that the last peeling queued.
    #[inline(always)]
    pub fn vertices(&self) -> &[u32] {
        &self.vertices[..self.len]
    }

    /// Like [`vertices`](Self::vertices), for a result that outlives the queue.
    #[inline(always)]
    pub fn into_vertices(self) -> &'a mut [u32] {
        &mut self.vertices[..self.len]
    }

    /// Queues the leaves among the next few vertices from `first` on, and returns the vertex after
    /// those. A leaf that has lost a child is in the queue already.
    #[inline(always)]
    fn push_first_leaves(&mut self, nodes: &[N], first: usize) -> usize {
        let nodes = &nodes[first..nodes.len().min(first + MAX_BATCH)];
        let padded = nodes.len().next_multiple_of(BATCH_MULTIPLE);
        for (at, vertex) in self.batch.candidates[..padded].iter_mut().enumerate() {
            *vertex = (first + at) as u32;
        }
        for (degree, &node) in self.batch.degrees.iter_mut().zip(nodes) {
            *degree = node.degree_if_untouched();
        }
        self.batch.degrees[nodes.len()..padded].fill(u32::MAX);
        self.push_candidates(padded);
        first + nodes.len()
    }

    /// Peels leaves until there are none. If the forest is one tree, pass its root as `only_root`.
    ///
    /// A tree without a protected root shrinks to two leaves. If they are in one batch of
    /// narrow nodes, each is peeled into the other. Otherwise the second has no neighbour left by its
    /// turn, and is peeled into node 0. Either way, a vertex whose degree falls to 0 has the
    /// aggregate of its whole tree.
    #[inline(never)]
    pub fn peel_all<A: Aggregate>(
        &mut self,
        nodes: &mut [N],
        aggregate: &mut A,
        order: LeafOrder,
        only_root: Option<u32>,
    ) {
        // Inlined in its callers, this would leave too few registers for its loops.
        self.simd.vectorize(
            #[inline(always)]
            || self.peel_rounds(nodes, aggregate, order, only_root),
        );
    }

    #[inline(always)]
    fn peel_rounds<A: Aggregate>(
        &mut self,
        nodes: &mut [N],
        aggregate: &mut A,
        order: LeafOrder,
        mut only_root: Option<u32>,
    ) {
        let mut overflow = DegreeOverflow::extract(nodes, self.edges.len(), SAFE_DEGREE);
        let min_waiting = match order {
            LeafOrder::ByLabel => usize::MAX,
            LeafOrder::AsNeeded if N::IS_WIDE => MAX_BATCH + PREFETCH_STEPS,
            LeafOrder::AsNeeded => MAX_BATCH,
        };
        // The position in the queue of the next leaf to peel, and the first vertex not looked at.
        let (mut next, mut unseen) = (0, 0);
        let mut paths = None;
        self.len = 0;
        loop {
            while self.len - next < min_waiting && unseen < nodes.len() {
                unseen = self.push_first_leaves(nodes, unseen);
            }
            if next == self.len {
                return;
            }
            // Neither node 0 nor a vertex whose degree overflowed may be taken for a leaf in this
            // round, which peels at most one batch into them.
            nodes[0] = SAFE_DEGREE.into();
            overflow.refill(nodes);
            let (first, waiting) = (next, self.len - next);
            let batch_len = waiting.min(MAX_BATCH) / BATCH_MULTIPLE * BATCH_MULTIPLE;
            if batch_len > 0 {
                match N::IS_WIDE {
                    true => self.peel_wide_batch::<A>(nodes, next, batch_len),
                    false => self.peel_batch::<A>(nodes, next, batch_len),
                }
                next += batch_len;
            } else if let Some(root) = only_root.take_if(|_| waiting == 1 && !N::IS_WIDE) {
                next = self.peel_path::<A>(nodes, next, root);
                continue;
            } else {
                let left = nodes.len() - next;
                if N::IS_WIDE && paths.is_none() && left > nodes.len() / MIN_INDEXED_SHARE {
                    // Without the memory for it, the peeling is only slower.
                    paths = Some(PathIndex::new(nodes, self.edges, left).unwrap_or_default());
                }
                next = self.peel_one_by_one::<A>(nodes, next, paths.as_ref());
            }
            let LeafBatch { candidates: neighbours, degrees, .. } = &*self.batch;
            aggregate
                .record(self.simd, PeeledLeaves { positions: first..next, neighbours, degrees });
        }
    }

    /// Peels the `count` leaves from position `first` on, and queues the leaves that this makes.
    #[inline(always)]
    fn peel_batch<A: Aggregate>(&mut self, nodes: &mut [N], first: usize, count: usize) {
        let LeafBatch { candidates: neighbours, degrees, words, summaries } = &mut *self.batch;
        // The `min` changes nothing, but lets the compiler drop the bounds checks on the batch.
        let leaves = &self.vertices[first..][..count.min(MAX_BATCH)];
        for at in 0..leaves.len() {
            words[at] = nodes[leaves[at] as usize];
            prefetch_node(self.simd, nodes, words[at].neighbour_sum());
        }
        // This loop does no random access, so it is vectorised.
        for at in 0..leaves.len() {
            let node = words[at];
            words[at] = A::to_subtract(leaves[at], node);
            neighbours[at] = node.neighbour_sum();
            [summaries[0][at], summaries[1][at]] = A::summarise(leaves[at], node);
        }
        for at in 0..leaves.len() {
            let neighbour = &mut nodes[neighbours[at] as usize];
            let without_edge = neighbour.wrapping_sub(words[at]);
            *neighbour = A::combine(without_edge, [summaries[0][at], summaries[1][at]]);
            degrees[at] = without_edge.degree();
        }
        self.push_candidates(count);
    }

    /// [`peel_batch`](Self::peel_batch) for wide nodes. These wait for memory, and with a single
    /// loop there are always some requests under way.
    #[inline(always)]
    fn peel_wide_batch<A: Aggregate>(&mut self, nodes: &mut [N], first: usize, count: usize) {
        let LeafBatch { candidates: neighbours, degrees, .. } = &mut *self.batch;
        let waiting = &self.vertices[first..self.len];
        for (at, &leaf) in waiting[..count.min(MAX_BATCH)].iter().enumerate() {
            if let Some(&far) = waiting.get(at + PREFETCH_STEPS) {
                prefetch_node(self.simd, nodes, far);
                let near = nodes[waiting[at + PREFETCH_STEPS / 2] as usize];
                prefetch_node(self.simd, nodes, near.neighbour_sum());
            }
            let node = nodes[leaf as usize];
            let neighbour = node.neighbour_sum();
            let after = peel_leaf::<N, A>(leaf, node, &mut nodes[neighbour as usize]);
            (neighbours[at], degrees[at]) = (neighbour, after.degree());
        }
        self.push_candidates(count);
    }

    /// Peels up to [`MAX_BATCH`] leaves from position `next` on, and returns the position after
    /// them.
    ///
    /// This is for a queue too short to fill a batch. What is left of the forest is then mostly
    /// long paths, so nearly every leaf makes a new one, and the branch on that is predictable.
    #[inline(always)]
    fn peel_one_by_one<A: Aggregate>(
        &mut self,
        nodes: &mut [N],
        mut next: usize,
        paths: Option<&PathIndex>,
    ) -> usize {
        let LeafBatch { candidates: neighbours, degrees, .. } = &mut *self.batch;
        let (queue, mut len) = (&mut *self.vertices, self.len);
        for at in 0..MAX_BATCH {
            if next == len {
                break;
            }
            let leaf = queue[next];
            let node = nodes[leaf as usize];
            let neighbour = node.neighbour_sum();
            // A walk along a path waits for each load. This starts the next one without waiting for
            // the aggregate, or for the neighbour's way through the queue.
            let beyond = nodes[neighbour as usize].other_neighbour(leaf);
            prefetch_node(self.simd, nodes, beyond);
            let after = peel_leaf::<N, A>(leaf, node, &mut nodes[neighbour as usize]);
            (neighbours[at], degrees[at]) = (neighbour, after.degree());
            if after.degree() == 1 {
                if let Some(paths) = paths {
                    paths.prefetch(self.simd, nodes, [leaf, neighbour, beyond]);
                }
                queue[len] = neighbour;
                len += 1;
            }
            next += 1;
        }
        self.len = len;
        next
    }

    /// Peels a tree whose only leaf is at position `next`, and returns the position of the next
    /// leaf.
    ///
    /// Such a tree is a path from that leaf to the root. Walking a path is slow, as each load gives
    /// the address of the next. So while the lower half is peeled, a second walk goes down from the
    /// root and writes the upper half to the end of the queue. The two walks overlap in time, and
    /// the addresses for the upper half are then known in advance.
    ///
    /// If the graph has a cycle and the walk leaves the path, this stops early.
    #[inline(always)]
    fn peel_path<A: Aggregate>(&mut self, nodes: &mut [N], mut next: usize, root: u32) -> usize {
        if nodes[root as usize].degree() != ROOT_EXTRA_DEGREE + 1 {
            return next;
        }
        // The queue ends up with every node but node 0 and the root.
        let final_len = nodes.len() - 2;
        let queue = &mut *self.vertices;
        let mut leaf = queue[next];
        let mut node = nodes[leaf as usize];
        // This is always the node's sum, but the next load can have it before the aggregate is done.
        let mut beyond = node.neighbour_sum();
        // The walk from the root is at `upper`, came from `above`, and has filled `listed_from..`.
        let mut upper = root;
        let mut above = 0;
        let mut listed_from = final_len;
        while next + 1 < final_len {
            let mut neighbour = queue[next + 1];
            let walks_have_met = next + 1 >= listed_from;
            if !walks_have_met {
                neighbour = beyond;
                let below = nodes[upper as usize].other_neighbour(above);
                if !is_inside_path(nodes, below) {
                    break;
                }
                above = upper;
                upper = below;
                listed_from -= 1;
                queue[listed_from] = below;
            }
            if !is_inside_path(nodes, neighbour) {
                break;
            }
            beyond = nodes[neighbour as usize].other_neighbour(leaf);
            node = peel_leaf::<N, A>(leaf, node, &mut nodes[neighbour as usize]);
            leaf = neighbour;
            next += 1;
            queue[next] = leaf;
        }
        self.len = next + 1;
        next
    }

    /// Queues those of the batch's first `count` candidates that are leaves, without a branch.
    #[inline(always)]
    fn push_candidates(&mut self, count: usize) {
        let lanes = S::u32s::LEN;
        let LeafBatch { candidates, degrees, .. } = &*self.batch;
        let (queue, mut len) = (&mut *self.vertices, self.len);
        for at in (0..count.min(MAX_BATCH) / lanes).map(|index| index * lanes) {
            let wanted = S::u32s::from_slice(self.simd, &degrees[at..][..lanes]).simd_eq(1);
            let vertices = S::u32s::from_slice(self.simd, &candidates[at..][..lanes]);
            vertices.compress(wanted).store_slice(&mut queue[len..][..lanes]);
            len += wanted.to_bitmask().count_ones() as usize;
        }
        self.len = len;
    }
}

/// Whether a vertex exists and has exactly two neighbours.
#[inline(always)]
fn is_inside_path<N: Node>(nodes: &[N], vertex: u32) -> bool {
    nodes.get(vertex as usize).is_some_and(|node| node.is_inside_path())
}
