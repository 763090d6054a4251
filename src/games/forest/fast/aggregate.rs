//! One step of the [peeling](super::peel), and what it passes from a leaf to its neighbour.

use std::ops::Range;

use fearless_simd::Simd;

use super::node::{Node, Summary};

/// The maximum number of leaves in a batch.
pub const MAX_BATCH: usize = 256;

/// Something that is computed over a tree by passing it from each leaf to its neighbour.
pub trait Aggregate {
    /// What is subtracted from the neighbour's node when the vertex `leaf`, whose node is `node`, is
    /// peeled. It removes their edge, and may add to a field that is a sum at no further cost.
    #[inline(always)]
    fn to_subtract<N: Node>(leaf: u32, _node: N) -> N {
        N::edge_to(leaf)
    }

    /// What else that leaf passes on.
    fn summarise<N: Node>(leaf: u32, node: N) -> Summary<N>;

    /// The neighbour's node, after it has received a leaf's summary.
    fn combine<N: Node>(neighbour: N, summary: Summary<N>) -> N;

    /// Is shown the leaves, a few at a time, once they have been peeled. That is not so for the
    /// last path of a forest that is one tree.
    #[inline(always)]
    fn record<S: Simd>(&mut self, _: S, _: PeeledLeaves<'_>) {}
}

/// Some consecutive leaves of the queue, which have just been peeled.
pub struct PeeledLeaves<'a> {
    /// Their positions in the queue.
    pub positions: Range<usize>,
    /// The vertex that each was peeled into. The entries after those are of no meaning.
    pub neighbours: &'a [u32; MAX_BATCH],
    /// The degree that each left its neighbour with.
    pub degrees: &'a [u32; MAX_BATCH],
}

/// Peels the vertex `leaf`, whose node is `node`, and returns its neighbour's new node.
#[inline(always)]
pub fn peel_leaf<N: Node, A: Aggregate>(leaf: u32, node: N, neighbour: &mut N) -> N {
    let without_edge = neighbour.wrapping_sub(A::to_subtract(leaf, node));
    *neighbour = A::combine(without_edge, A::summarise(leaf, node));
    *neighbour
}
