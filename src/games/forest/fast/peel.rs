//! Solves a forest by *peeling* it: removing leaves until only the roots are left.
//!
//! A vertex's value depends on its children, so children must be visited first. A depth-first
//! search would do that, but it needs adjacency lists, and building and following those is most of
//! the cost. Peeling needs only two numbers for each vertex: its degree, and the sum of its
//! neighbours' labels. When the degree is 1, the vertex is a leaf and the sum *is* its one
//! neighbour. To peel the leaf, subtract it from that neighbour's degree and sum. If roots are
//! never peeled, the neighbour is always the parent, so the leaf also hands it its mask and its
//! value (see [`recurrence`](crate::games::forest::recurrence)).
//!
//! # An example
//!
//! ```text
//! 1 ── 2 ─┬─ 3
//!         └─ 4
//! ```
//!
//! Vertex 2 starts with degree 3 and the sum 1 + 3 + 4 = 8. Each row peels one leaf, and its last
//! four columns show the parent afterwards.
//!
//! | Leaf | Its mask | Its value | Parent | Degree | Sum | OR of masks | Xor of values |
//! | --- | --- | --- | --- | --- | --- | --- | --- |
//! | 3 | 1 | 1 | 2 | 2 | 5 | 1 | 1 |
//! | 4 | 1 | 1 | 2 | 1 | 1 | 1 | 0 |
//! | 2 | 2 | 2 | 1 | 0 | 0 | 2 | 2 |
//!
//! The second row makes vertex 2 a leaf, and its sum then names its parent. In the end the root has
//! the mask 2 + 1 = 3. Its value is 2 AND 3 with the mask's lowest bit set, which is 3.
//!
//! # Finding the roots
//!
//! A root is protected by adding to its degree, so that it never looks like a leaf. With n − 1
//! edges there is one tree, and its root is vertex 1. Otherwise the roots are not known, and a copy
//! of the forest is peeled first with nothing protected. This time each leaf hands on the smallest
//! label that it has seen, so the last vertex of each tree learns the tree's root.
//!
//! # Cycles
//!
//! A vertex on a cycle never becomes a leaf. So the input is a forest if each edge got peeled, and
//! validation costs nothing more.

use fearless_simd::{Simd, dispatch};

use super::node::{Node, Summary, add_edges};
use super::queue::{Aggregate, BATCH_MULTIPLE, LeafBatch, LeafQueue, ROOT_EXTRA_DEGREE};
use crate::game::Refusal;
use crate::games::forest::Forest;
use crate::support::memory::ScratchBuf;
use crate::support::nimber::Nimber;
use crate::support::simd::SimdLevel;

/// The buffers that peeling reuses.
#[derive(Debug, Default)]
pub struct Peeler<N> {
    nodes: ScratchBuf<N>,
    /// A copy of `nodes`, for the peeling that finds the roots.
    copy: ScratchBuf<N>,
    queue: ScratchBuf<u32>,
    /// One element, which is too large to set up on the stack for each case.
    batch: ScratchBuf<LeafBatch<N>>,
}

/// A forest in which every vertex but the roots has been peeled into its parent.
#[derive(Debug)]
pub struct PeeledForest<'a, N> {
    /// The node of each label. Node 0 is not a vertex.
    pub nodes: &'a [N],
    /// The vertices in the order of their peeling, so each is before its parent. Roots are left
    /// out.
    pub order: &'a [u32],
    /// The value of the whole forest.
    pub value: Nimber,
}

impl<N: Node> Peeler<N> {
    /// Peels a forest that has fewer edges than vertices, and whose labels fit in `N`.
    #[inline(never)]
    pub fn peel(&mut self, forest: Forest<'_>) -> Result<PeeledForest<'_, N>, Refusal> {
        dispatch!(SimdLevel::in_use().level, simd => self.peel_with(simd, forest))
    }

    #[inline(always)]
    fn peel_with<S: Simd>(
        &mut self,
        simd: S,
        forest: Forest<'_>,
    ) -> Result<PeeledForest<'_, N>, Refusal> {
        let len = forest.vertices as usize + 1;
        let nodes = self.nodes.zeroed(len)?;
        let vertices = self.queue.dirty(len + BATCH_MULTIPLE)?;
        let mut queue = LeafQueue::new(simd, &mut self.batch.dirty(1)?[0], vertices);
        add_edges(nodes, forest.edges).ok_or(Refusal::Illegal)?;

        let is_one_tree = forest.edges.len() + 1 == forest.vertices as usize;
        if is_one_tree {
            protect_root(&mut nodes[1]);
        } else {
            find_and_protect_roots(nodes, self.copy.dirty(len)?, &mut queue);
        }
        queue.peel_all::<SubtreeValue>(nodes, is_one_tree.then_some(1));

        // In a forest, one vertex is peeled for each edge, and a cycle makes the count fall short.
        // One illegal graph still gets the count right: n - 1 edges, of which one is a loop at
        // vertex 1. It has a second tree, whose unprotected root is peeled too.
        let order = queue.into_vertices();
        let has_loop_at_root = is_one_tree && nodes[1].degree() != ROOT_EXTRA_DEGREE;
        if order.len() != forest.edges.len() || has_loop_at_root {
            return Err(Refusal::Illegal);
        }
        let possible_roots = if is_one_tree { &nodes[1..2] } else { &nodes[1..] };
        let mut value = 0;
        for node in possible_roots {
            value ^= node.value_if_root();
        }
        Ok(PeeledForest { nodes, order, value: Nimber(value) })
    }
}

/// Keeps a vertex from ever being peeled. Doing so twice does no harm.
#[inline(always)]
fn protect_root<N: Node>(root: &mut N) {
    *root = root.wrapping_add(ROOT_EXTRA_DEGREE.into());
}

/// Protects the smallest label of each tree in `nodes`. They are found by peeling a `copy`.
#[inline(always)]
fn find_and_protect_roots<S: Simd, N: Node>(
    nodes: &mut [N],
    copy: &mut [N],
    queue: &mut LeafQueue<'_, S, N>,
) {
    copy.copy_from_slice(nodes);
    queue.peel_all::<SmallestLabel>(copy, None);
    // The last vertices of the trees are those left with degree 0. Node 0 must not pass for one.
    copy[0] = ROOT_EXTRA_DEGREE.into();
    queue.restart_with_degree(copy, 0);
    for &last in queue.vertices() {
        let root = SmallestLabel::of_tree(last, copy[last as usize]);
        protect_root(&mut nodes[root as usize]);
    }
}

/// Gathers the masks and the values of a vertex's children.
struct SubtreeValue;

impl Aggregate for SubtreeValue {
    #[inline(always)]
    fn summarise<N: Node>(_: u32, node: N) -> Summary<N> {
        node.summary()
    }

    #[inline(always)]
    fn combine<N: Node>(neighbour: N, child: Summary<N>) -> N {
        neighbour.add_child(child)
    }
}

/// Gathers the smallest label that was peeled into a vertex, directly or not.
///
/// The label is kept in the `masks` field with its bits inverted. The field starts at 0, which then
/// stands for the largest label, and the minimum of labels becomes a maximum of fields.
struct SmallestLabel;

impl SmallestLabel {
    /// The smallest label of a tree, given the last vertex that peeling left of it.
    #[inline(always)]
    fn of_tree<N: Node>(last: u32, node: N) -> u32 {
        let inverted = (node.masks() >> N::MASKS_SHIFT).low_bits();
        last.min(N::MAX_VERTICES - inverted)
    }
}

impl Aggregate for SmallestLabel {
    #[inline(always)]
    fn summarise<N: Node>(leaf: u32, node: N) -> Summary<N> {
        let own_label = (!N::from(leaf) << N::MASKS_SHIFT).masks();
        [node.masks().max(own_label), N::zeroed()]
    }

    #[inline(always)]
    fn combine<N: Node>(neighbour: N, [smallest, _]: Summary<N>) -> N {
        // The two nodes differ only in `masks`, so comparing them whole compares that field.
        let with_field_replaced = (neighbour ^ neighbour.masks()) | smallest;
        neighbour.max(with_field_replaced)
    }
}

#[cfg(test)]
mod tests {
    use super::super::queue::peel_leaf;
    use super::*;

    #[test]
    fn the_example_in_the_module_comment_is_right() {
        let forest = Forest { vertices: 4, edges: &[[1, 2], [2, 3], [2, 4]] };
        let mut nodes = [0_u64; 5];
        add_edges(&mut nodes, forest.edges).unwrap();
        assert_eq!((nodes[2].degree(), nodes[2].neighbour_sum()), (3, 8));

        let masks = |node: u64| (node.masks() >> u64::MASKS_SHIFT).low_bits();
        let table = [[3, 1, 1, 2, 2, 5, 1, 1], [4, 1, 1, 2, 1, 1, 1, 0], [2, 2, 2, 1, 0, 0, 2, 2]];
        for [leaf, row @ ..] in table {
            let node = nodes[leaf as usize];
            let parent = node.neighbour_sum();
            let after = peel_leaf::<_, SubtreeValue>(leaf, node, &mut nodes[parent as usize]);
            assert_eq!(row[..3], [masks(node.summary()[0]), node.value().0, parent]);
            assert_eq!(
                row[3..],
                [after.degree(), after.neighbour_sum(), masks(after), after.child_xor().0]
            );
        }
        assert_eq!(masks(nodes[1].summary()[0]), 3);

        let mut peeler = Peeler::<u64>::default();
        let peeled = peeler.peel(forest).unwrap();
        assert_eq!((peeled.order, peeled.value), (&[3, 4, 2][..], Nimber(3)));
    }
}
