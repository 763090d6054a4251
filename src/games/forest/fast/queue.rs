//! Peels leaves into their one neighbour until none is left, with no adjacency lists.
//!
//! No loop here branches on the shape of the forest. Leaves go in batches through stages that
//! either load, or compute on vectors, or store, so the processor overlaps many of them.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::node::Node;

/// The most leaves in a batch.
const BATCH: usize = 256;
/// Batches are multiples of this, which is a multiple of every vector's lanes. The queue needs as
/// much room past its end.
pub const STEP: usize = 16;

/// A root gets this much more degree, and so never becomes a leaf.
pub const SPARED: u32 = 2;
/// No batch takes a vertex of this degree down to 1.
const AMPLE_DEGREE: u32 = 2 * BATCH as u32;

/// What a leaf tells its neighbour.
pub trait Cargo {
    /// Sums up a leaf.
    fn pack<N: Node>(leaf: u32, node: N) -> [N; 2];

    /// Adds that to its neighbour.
    fn unpack<N: Node>(neighbour: N, cargo: [N; 2]) -> N;
}

/// One batch on its way through the stages.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(64))]
pub struct Batch<N> {
    vertices: [u32; BATCH],
    degrees: [u32; BATCH],
    edges: [N; BATCH],
    cargo: [[N; BATCH]; 2],
}

/// Vertices, in the order in which they become leaves.
pub struct Queue<'a, S, N> {
    pub simd: S,
    pub batch: &'a mut Batch<N>,
    pub vertices: &'a mut [u32],
    pub len: usize,
}

impl<S: Simd, N: Node> Queue<'_, S, N> {
    /// Starts again with the vertices of this degree, and returns the OR of all nodes.
    #[inline(always)]
    pub fn fill(&mut self, nodes: &[N], degree: u32) -> N {
        let mut all = N::zeroed();
        self.len = 0;
        for (index, nodes) in nodes.chunks(BATCH).enumerate() {
            let padded = nodes.len().next_multiple_of(STEP);
            for (at, vertex) in self.batch.vertices[..padded].iter_mut().enumerate() {
                *vertex = (index * BATCH + at) as u32;
            }
            for (degree, &node) in self.batch.degrees.iter_mut().zip(nodes) {
                (*degree, all) = (node.degree(), all | node);
            }
            self.batch.degrees[nodes.len()..padded].fill(u32::MAX);
            self.append(padded, degree);
        }
        all
    }

    /// Peels all leaves, and those that this makes. `only_root` is given if there is one tree.
    ///
    /// The last vertex of a tree is peeled into node 0, unless the last two meet in one batch and
    /// are peeled into each other. Either way they end with degree 0, and hold all the cargo.
    #[inline(always)]
    pub fn peel_all<C: Cargo>(&mut self, nodes: &mut [N], mut only_root: Option<u32>) {
        let mut hubs = Hubs::default();
        if self.fill(nodes, 1).blocks() != N::zeroed() {
            hubs = Hubs::find(nodes);
            self.fill(nodes, 1);
        }
        let mut next = 0;
        while next < self.len {
            // Either way, no degree falls by more than a batch before the next round.
            nodes[0] = AMPLE_DEGREE.into();
            hubs.top_up(nodes);
            let count = (self.len - next).min(BATCH) / STEP * STEP;
            if count > 0 {
                self.peel_batch::<C>(nodes, next, count);
                next += count;
            } else if let Some(root) = only_root.take_if(|_| next + 1 == self.len) {
                next = self.peel_path::<C>(nodes, next, root);
            } else {
                next = self.peel_few::<C>(nodes, next);
            }
        }
    }

    /// Peels up to a batch of leaves one by one, and returns the place of the next. So few leaves
    /// are the ends of long paths, where this branch is predictable and only latency counts.
    #[inline(always)]
    fn peel_few<C: Cargo>(&mut self, nodes: &mut [N], mut next: usize) -> usize {
        let (end, mut len) = (next + BATCH, self.len);
        while next < len.min(end) {
            let leaf = self.vertices[next];
            let node = nodes[leaf as usize];
            if peel_one::<N, C>(leaf, node, &mut nodes[node.link() as usize]).degree() == 1 {
                self.vertices[len] = node.link();
                len += 1;
            }
            next += 1;
        }
        self.len = len;
        next
    }

    /// A tree with one leaf left is a path, on which each load waits for the one before. While the
    /// lower half is peeled, a second chain of loads lists the upper half, which then need not wait.
    /// Returns the place of the next leaf.
    #[inline(always)]
    fn peel_path<C: Cargo>(&mut self, nodes: &mut [N], mut next: usize, root: u32) -> usize {
        if nodes[root as usize].degree() != SPARED + 1 {
            return next;
        }
        let mut leaf = self.vertices[next];
        let mut node = nodes[leaf as usize];
        // The root's child is the last of all vertices to be peeled.
        let (mut listed, mut upper, mut above) = (nodes.len() - 2, root, 0);
        while next + 3 < nodes.len() {
            let mut neighbour = self.vertices[next + 1];
            if next + 1 < listed {
                neighbour = node.link();
                let child = nodes[upper as usize].minus(N::edge_to(above)).link();
                if !is_on_path(nodes, child) {
                    break;
                }
                (listed, upper, above) = (listed - 1, child, upper);
                self.vertices[listed] = child;
            }
            if !is_on_path(nodes, neighbour) {
                break;
            }
            (leaf, node) =
                (neighbour, peel_one::<N, C>(leaf, node, &mut nodes[neighbour as usize]));
            next += 1;
            self.vertices[next] = leaf;
        }
        self.len = next + 1;
        next
    }

    #[inline(always)]
    fn peel_batch<C: Cargo>(&mut self, nodes: &mut [N], first: usize, count: usize) {
        let Batch { vertices: neighbours, degrees, edges, cargo } = &mut *self.batch;
        let leaves = &self.vertices[first..][..count.min(BATCH)];
        for at in 0..leaves.len() {
            edges[at] = nodes[leaves[at] as usize];
        }
        for at in 0..leaves.len() {
            let node = std::mem::replace(&mut edges[at], N::edge_to(leaves[at]));
            neighbours[at] = node.link();
            [cargo[0][at], cargo[1][at]] = C::pack(leaves[at], node);
        }
        for at in 0..leaves.len() {
            let neighbour = &mut nodes[neighbours[at] as usize];
            let detached = neighbour.minus(edges[at]);
            *neighbour = C::unpack(detached, [cargo[0][at], cargo[1][at]]);
            degrees[at] = detached.degree();
        }
        self.append(count, 1);
    }

    /// Appends those of the batch's first `count` vertices that have this degree.
    #[inline(always)]
    fn append(&mut self, count: usize, degree: u32) {
        let (simd, lanes, mut len) = (self.simd, S::u32s::LEN, self.len);
        for at in (0..count.min(BATCH) / lanes).map(|index| index * lanes) {
            let wanted =
                S::u32s::from_slice(simd, &self.batch.degrees[at..][..lanes]).simd_eq(degree);
            let vertices = S::u32s::from_slice(simd, &self.batch.vertices[at..][..lanes]);
            vertices.compress(wanted).store_slice(&mut self.vertices[len..][..lanes]);
            len += wanted.to_bitmask().count_ones() as usize;
        }
        self.len = len;
    }
}

/// Peels a leaf into its neighbour, and returns the neighbour's new node.
#[inline(always)]
fn peel_one<N: Node, C: Cargo>(leaf: u32, node: N, neighbour: &mut N) -> N {
    *neighbour = C::unpack(neighbour.minus(N::edge_to(leaf)), C::pack(leaf, node));
    *neighbour
}

/// Only a cycle somewhere can make this false.
#[inline(always)]
fn is_on_path<N: Node>(nodes: &[N], vertex: u32) -> bool {
    nodes.get(vertex as usize).is_some_and(|node| node.degree() == 2)
}

/// The few vertices whose degree is too large for its field, each with the part that is held back.
#[derive(Default)]
struct Hubs(Vec<(usize, u32)>);

impl Hubs {
    /// Takes the carries out of `blocks`, in nodes that have no cargo yet.
    #[cold]
    fn find<N: Node>(nodes: &mut [N]) -> Self {
        let hubs = nodes.iter_mut().enumerate().filter(|(_, node)| node.blocks() != N::zeroed());
        let hold_back = |(vertex, node): (usize, &mut N)| {
            let excess = node.blocks().low_bits() + node.degree() - AMPLE_DEGREE;
            *node = node.minus(excess.into());
            (vertex, excess)
        };
        Self(hubs.map(hold_back).collect())
    }

    #[inline(always)]
    fn top_up<N: Node>(&mut self, nodes: &mut [N]) {
        for (vertex, excess) in &mut self.0 {
            let given = (AMPLE_DEGREE - nodes[*vertex].degree()).min(*excess);
            nodes[*vertex] = nodes[*vertex].plus(given.into());
            *excess -= given;
        }
    }
}
