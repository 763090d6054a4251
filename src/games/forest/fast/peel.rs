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
//! edges there is one tree, and its root is vertex 1. Otherwise the roots are not known, and
//! [`roots`](super::roots) explains what is done.
//!
//! # Cycles
//!
//! A vertex on a cycle never becomes a leaf. So the input is a forest if each edge got peeled, and
//! validation costs nothing more.

use fearless_simd::dispatch;

use super::aggregate::Aggregate;
use super::edges::fill_nodes;
use super::node::{Node, Summary};
use super::queue::{BATCH_MULTIPLE, LeafBatch, LeafOrder, LeafQueue, ROOT_EXTRA_DEGREE};
use super::roots::{Trees, find_roots, pass_values};
use crate::game::Refusal;
use crate::games::forest::Forest;
use crate::support::memory::{OutOfMemory, ScratchBuf};
use crate::support::nimber::Nimber;
use crate::support::simd::SimdLevel;

/// Where the average tree is smaller than this, so many edges lie between a root and its centre that
/// a second peeling is quicker than telling those from the others.
const MIN_LARGE_TREE: usize = 16;

/// The buffers that peeling reuses.
#[derive(Debug, Default)]
pub struct Peeler<N> {
    /// The arrays of a forest are cut from this, so that they can share huge pages.
    space: ScratchBuf<N>,
    batch: Option<Box<LeafBatch<N>>>,
}

/// A forest in which each vertex's node has the masks and the values of all its children.
#[derive(Debug)]
pub struct SolvedForest<'a, N> {
    /// The node of each label. Node 0 is not a vertex.
    pub nodes: &'a [N],
    /// The roots, in any order. Those without edges may be left out.
    pub roots: &'a [u32],
    /// How many vertices the largest tree has.
    pub largest_tree: u32,
}

/// A forest in which every vertex but the roots has been peeled into its parent.
#[derive(Debug)]
pub struct PeeledForest<'a, N> {
    pub solved: SolvedForest<'a, N>,
    /// The vertices in the order of their peeling, so each is before its parent. Roots are left
    /// out.
    pub order: &'a [u32],
}

impl<N: Node> SolvedForest<'_, N> {
    /// The value of the whole forest, which has this many edges.
    pub fn value(&self, edges: usize) -> Nimber {
        let isolated = self.nodes.len() - 1 - edges - self.roots.len();
        let trees = self.roots.iter().map(|&root| self.nodes[root as usize].value());
        trees.fold(Nimber(isolated as u32 % 2), |sum, tree| sum ^ tree)
    }
}

impl<N: Node> Peeler<N> {
    /// Solves a forest that has fewer edges than vertices, and whose labels fit in `N`.
    #[inline(never)]
    pub fn solve(&mut self, forest: Forest<'_>) -> Result<SolvedForest<'_, N>, Refusal> {
        let trees = forest.vertices as usize - forest.edges.len();
        if trees == 1 || trees * MIN_LARGE_TREE > forest.vertices as usize {
            return Ok(self.peel_to_roots(forest, LeafOrder::AsNeeded)?.solved);
        }
        let Arrays { nodes, queue, neighbours, roots, batch, .. } = self.arrays(forest, false)?;
        dispatch!(SimdLevel::in_use().level, simd => {
            fill_nodes(simd, nodes, forest.edges).ok_or(Refusal::Illegal)?;
            let mut queue = LeafQueue::new(simd, batch, forest.edges, queue);
            let Trees { roots, largest } = find_roots(nodes, &mut queue, neighbours, roots);
            let leaves = queue.into_vertices();
            let peeled_edges = neighbours[..leaves.len()].iter().filter(|&&it| it != 0).count();
            if peeled_edges != forest.edges.len() {
                return Err(Refusal::Illegal);
            }
            pass_values(simd, nodes, roots, leaves, neighbours);
            Ok(SolvedForest { nodes, roots, largest_tree: largest })
        })
    }

    /// Like [`solve`](Self::solve), but peels each vertex into its parent. The order is that of a
    /// queue that starts with the leaves by their labels, whatever the vector instructions.
    pub fn peel(&mut self, forest: Forest<'_>) -> Result<PeeledForest<'_, N>, Refusal> {
        self.peel_to_roots(forest, LeafOrder::ByLabel)
    }

    #[inline(never)]
    fn peel_to_roots(
        &mut self,
        forest: Forest<'_>,
        order: LeafOrder,
    ) -> Result<PeeledForest<'_, N>, Refusal> {
        let is_one_tree = forest.edges.len() + 1 == forest.vertices as usize;
        let Arrays { nodes, copy, queue, neighbours, roots, batch } =
            self.arrays(forest, !is_one_tree)?;
        dispatch!(SimdLevel::in_use().level, simd => {
            fill_nodes(simd, nodes, forest.edges).ok_or(Refusal::Illegal)?;
            let mut queue = LeafQueue::new(simd, batch, forest.edges, queue);
            let Trees { roots, largest } = if is_one_tree {
                Trees { roots: &[1], largest: forest.vertices }
            } else {
                copy.copy_from_slice(nodes);
                find_roots(copy, &mut queue, neighbours, roots)
            };
            for &root in roots {
                nodes[root as usize] = nodes[root as usize].wrapping_add(ROOT_EXTRA_DEGREE.into());
            }
            queue.peel_all(nodes, &mut SubtreeValue, order, is_one_tree.then_some(1));

            // In a forest, one vertex is peeled for each edge, and a cycle makes the count fall
            // short. One illegal graph still gets the count right: n - 1 edges, of which one is a
            // loop at vertex 1. It has a second tree, whose unprotected root is peeled too.
            let order = queue.into_vertices();
            let has_loop_at_root = is_one_tree && nodes[1].degree() != ROOT_EXTRA_DEGREE;
            if order.len() != forest.edges.len() || has_loop_at_root {
                return Err(Refusal::Illegal);
            }
            Ok(PeeledForest { solved: SolvedForest { nodes, roots, largest_tree: largest }, order })
        })
    }

    fn arrays(&mut self, forest: Forest<'_>, has_copy: bool) -> Result<Arrays<'_, N>, OutOfMemory> {
        let len = forest.vertices as usize + 1;
        let copy_len = if has_copy { len } else { 0 };
        let list_len = len + BATCH_MULTIPLE;
        let list_words = (3 * list_len).div_ceil(size_of::<N>() / size_of::<u32>());
        let space = self.space.dirty(len + copy_len + list_words)?;
        let (nodes, space) = space.split_at_mut(len);
        let (copy, lists) = space.split_at_mut(copy_len);
        let (queue, lists) = bytemuck::cast_slice_mut(lists).split_at_mut(list_len);
        let (neighbours, roots) = lists.split_at_mut(list_len);
        let batch = self.batch.get_or_insert_with(bytemuck::zeroed_box);
        Ok(Arrays { nodes, copy, queue, neighbours, roots, batch })
    }
}

/// The memory for one forest, with unspecified values in it.
struct Arrays<'a, N> {
    nodes: &'a mut [N],
    /// Room for a copy of the nodes, if it was asked for.
    copy: &'a mut [N],
    queue: &'a mut [u32],
    neighbours: &'a mut [u32],
    roots: &'a mut [u32],
    batch: &'a mut LeafBatch<N>,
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

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::super::aggregate::peel_leaf;
    use super::*;

    #[test]
    fn the_example_in_the_module_comment_is_right() {
        let forest = Forest { vertices: 4, edges: &[[1, 2], [2, 3], [2, 4]] };
        let mut nodes = [0_u64; 5];
        dispatch!(Level::new(), simd => fill_nodes(simd, &mut nodes, forest.edges)).unwrap();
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
        assert_eq!((peeled.order, peeled.solved.value(3)), (&[3, 4, 2][..], Nimber(3)));
    }
}
