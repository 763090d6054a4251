//! Solves a forest by peeling it towards its roots, after a first peeling that finds them.

use fearless_simd::{Simd, dispatch};

use super::node::{Node, add_edges};
use super::queue::{Batch, Cargo, Queue, SPARED, STEP};
use crate::game::Refusal;
use crate::games::forest::Forest;
use crate::memory::Space;
use crate::nimber::Nimber;
use crate::simd::SimdLevel;

/// The memory that peeling reuses.
#[derive(Debug, Default)]
pub struct Peeler<N> {
    nodes: Space<N>,
    /// For the first peeling.
    copy: Space<N>,
    queue: Space<u32>,
    batch: Space<Batch<N>>,
}

/// A forest in which each vertex has taken in all of its children.
#[derive(Debug)]
pub struct Peeled<'a, N> {
    /// By label. The link is the parent, or 0 in a root.
    pub nodes: &'a [N],
    /// All vertices but the roots, each before its parent.
    pub order: &'a [u32],
    pub value: Nimber,
}

impl<N: Node> Peeler<N> {
    /// Peels a forest that has fewer edges than vertices, and whose labels fit in `N`.
    #[inline(never)]
    pub fn peel(&mut self, forest: Forest<'_>) -> Result<Peeled<'_, N>, Refusal> {
        dispatch!(SimdLevel::in_use().level, simd => self.peel_with(simd, forest))
    }

    #[inline(always)]
    fn peel_with<S: Simd>(
        &mut self,
        simd: S,
        forest: Forest<'_>,
    ) -> Result<Peeled<'_, N>, Refusal> {
        let len = forest.vertices as usize + 1;
        let (nodes, vertices) = (self.nodes.zeroed(len)?, self.queue.any(len + STEP)?);
        let mut queue = Queue { simd, batch: &mut self.batch.any(1)?[0], vertices, len: 0 };
        add_edges(nodes, forest.edges).ok_or(Refusal::Illegal)?;

        let is_one_tree = forest.edges.len() + 2 == len;
        if is_one_tree {
            nodes[1] = nodes[1].plus(SPARED.into());
        } else {
            let copy = self.copy.any(len)?;
            copy.copy_from_slice(nodes);
            queue.peel_all::<Smallest>(copy, None);
            copy[0] = SPARED.into();
            queue.fill(copy, 0);
            for &centre in &queue.vertices[..queue.len] {
                let root = &mut nodes[Smallest::label(centre, copy[centre as usize]) as usize];
                *root = root.plus(SPARED.into());
            }
        }
        queue.peel_all::<Value>(nodes, is_one_tree.then_some(1));
        // The edges of a cycle are never peeled. Where one tree is expected, the others have no
        // root, and their extra last step could make up for a loop at vertex 1.
        if queue.len != forest.edges.len() || (is_one_tree && nodes[1].degree() != SPARED) {
            return Err(Refusal::Illegal);
        }
        let mut value = 0;
        for node in if is_one_tree { &nodes[1..2] } else { &nodes[1..] } {
            value ^= node.value_if_root();
        }
        Ok(Peeled { nodes, order: &queue.vertices[..queue.len], value: Nimber(value) })
    }
}

/// The mask and the value of a subtree.
struct Value;

impl Cargo for Value {
    #[inline(always)]
    fn pack<N: Node>(_: u32, node: N) -> [N; 2] {
        node.as_child()
    }

    #[inline(always)]
    fn unpack<N: Node>(neighbour: N, child: [N; 2]) -> N {
        neighbour.absorb(child)
    }
}

/// The smallest label peeled so far. It is kept in `blocks`, inverted so that 0 stands for none.
struct Smallest;

impl Smallest {
    #[inline(always)]
    fn label<N: Node>(vertex: u32, node: N) -> u32 {
        vertex.min(N::MOST_VERTICES - (node.blocks() >> N::BLOCKS_AT).low_bits())
    }
}

impl Cargo for Smallest {
    #[inline(always)]
    fn pack<N: Node>(leaf: u32, node: N) -> [N; 2] {
        [node.blocks().max((!N::from(leaf) << N::BLOCKS_AT).blocks()), N::zeroed()]
    }

    #[inline(always)]
    fn unpack<N: Node>(neighbour: N, [smallest, _]: [N; 2]) -> N {
        // With the other fields equal, whole words compare as this field does.
        neighbour.max(neighbour ^ neighbour.blocks() | smallest)
    }
}
