//! Solves a forest whose roots are not known.
//!
//! Such a forest is peeled with nothing protected, so each tree shrinks to its *centre*. Each leaf
//! hands on the smallest label that it has seen, and so the centre learns the tree's root. This
//! peeling also lists the edges as it removes them, each directed towards the centre.
//!
//! That direction is right for all the edges but those between the root and the centre. So the
//! values take no second peeling. They are passed along the listed edges in order, except on that
//! path, whose edges are put off until the end and then taken backwards.
//!
//! ```text
//! 1 ─▶ 5 ─▶ 2 ◀─ 4 ◀─ 3
//!      ▲
//!      6
//! ```
//!
//! Here the centre is 2, and the edges are listed as 1 → 5, 3 → 4, 6 → 5, 4 → 2 and 5 → 2. The
//! values go along 3 → 4, 6 → 5 and 4 → 2, and then along 2 → 5 and 5 → 1.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::aggregate::{Aggregate, PeeledLeaves};
use super::node::{Node, PREFETCH_STEPS, Summary, prefetch_if_wide};
use super::queue::{LeafOrder, LeafQueue};

/// The degree that marks a vertex which has lost its last edge. Any other ends with less.
const CENTRE_DEGREE: u32 = 2;
/// While values are passed, degrees are of no use. This one marks the paths from the roots.
const ON_PATH: u32 = 1;
/// Where the average tree is smaller than this, those paths have too many of the edges for a branch
/// to predict.
const MIN_PREDICTABLE_TREE: usize = 64;

/// The trees that have an edge.
pub struct Trees<'a> {
    pub roots: &'a [u32],
    /// How many vertices the largest has, or 1 if there is none.
    pub largest: u32,
}

/// Peels `nodes` towards the centres, and finds the trees. For each
/// position in the queue, `neighbours` gets the vertex that it was peeled into, or 0 for a centre.
/// Both lists must be as long as the queue's.
#[inline(always)]
pub fn find_roots<'a, S: Simd, N: Node>(
    nodes: &mut [N],
    queue: &mut LeafQueue<'_, '_, S, N>,
    neighbours: &mut [u32],
    roots: &'a mut [u32],
) -> Trees<'a> {
    let mut finder = RootFinder { neighbours, last_edges: roots, last_edge_count: 0 };
    queue.peel_all(nodes, &mut finder, LeafOrder::AsNeeded, None);
    // Each root takes the place of its tree's last edge.
    let (leaves, mut count, mut largest) = (queue.vertices(), 0, 1);
    for index in 0..finder.last_edge_count {
        let at = roots[index] as usize;
        let (leaf, centre) = (leaves[at] as usize, neighbours[at] as usize);
        // The two ends of that edge may each have been peeled into the other. The second of them
        // has then been made the centre already, and its tree is not new.
        let is_new = nodes[leaf].degree() != CENTRE_DEGREE;
        neighbours[at] = select_unpredictable(is_new, centre as u32, 0);
        nodes[centre] = nodes[centre] | CENTRE_DEGREE.into();
        let inverted = (nodes[centre].masks() >> N::MASKS_SHIFT).low_bits();
        roots[count] = (centre as u32).min(N::MAX_VERTICES - inverted);
        count += usize::from(is_new);
        largest = largest.max(nodes[centre].child_xor().0 + 1);
    }
    Trees { roots: &roots[..count], largest }
}

/// Gathers the smallest label that was peeled into each vertex, and how many were.
///
/// The label is kept in the `masks` field with its bits inverted. The field starts at 0, which then
/// stands for the largest label, and the minimum of labels becomes a maximum of fields. The
/// count is kept in the `child_xor` field.
struct RootFinder<'a> {
    neighbours: &'a mut [u32],
    /// The position in the queue of each leaf that left its neighbour without edges.
    last_edges: &'a mut [u32],
    last_edge_count: usize,
}

impl Aggregate for RootFinder<'_> {
    #[inline(always)]
    fn to_subtract<N: Node>(leaf: u32, node: N) -> N {
        let size = N::from(node.child_xor().0 + 1) << N::CHILD_XOR_SHIFT;
        N::edge_to(leaf).wrapping_sub(size)
    }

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

    #[inline(always)]
    fn record<S: Simd>(&mut self, simd: S, peeled: PeeledLeaves<'_>) {
        let PeeledLeaves { positions, neighbours, degrees } = peeled;
        let lanes = S::u32s::LEN;
        let mut count = self.last_edge_count;
        let vectors = neighbours.chunks_exact(lanes).zip(degrees.chunks_exact(lanes));
        for (first, (neighbours, degrees)) in positions.clone().step_by(lanes).zip(vectors) {
            self.neighbours[first..][..lanes].copy_from_slice(neighbours);
            let own_positions = S::i32s::from_fn(simd, |lane| lane as i32) + first as i32;
            let is_last = S::u32s::from_slice(simd, degrees).simd_eq(0)
                & own_positions.simd_lt(positions.end as i32);
            own_positions
                .cast_unsigned()
                .compress(is_last)
                .store_slice(&mut self.last_edges[count..][..lanes]);
            count += is_last.to_bitmask().count_ones() as usize;
        }
        self.last_edge_count = count;
    }
}

/// Gives each vertex's node the masks and the values of its children, by way of the edges from
/// `leaves` to `neighbours` that [`find_roots`] listed. The lists are overwritten.
#[inline(always)]
pub fn pass_values<S: Simd, N: Node>(
    simd: S,
    nodes: &mut [N],
    roots: &[u32],
    leaves: &mut [u32],
    neighbours: &mut [u32],
) {
    bytemuck::fill_zeroes(nodes);
    for &root in roots {
        nodes[root as usize] = ON_PATH.into();
    }
    let neighbours = &mut neighbours[..leaves.len()];
    let put_off = match roots.len() * MIN_PREDICTABLE_TREE < leaves.len() {
        true => pass_off_paths::<S, N, true>(simd, nodes, leaves, neighbours),
        false => pass_off_paths::<S, N, false>(simd, nodes, leaves, neighbours),
    };
    for at in (0..put_off).rev() {
        prefetch_if_wide(simd, nodes, leaves.get(at.wrapping_sub(PREFETCH_STEPS)));
        let (parent, child) = (leaves[at] as usize, neighbours[at] as usize);
        // A centre's edge leads to node 0, which is no child.
        let with_child = nodes[parent].add_child(nodes[child].summary());
        nodes[parent] = select_unpredictable(child == 0, nodes[parent], with_child);
    }
}

/// Passes values along the edges that are on no path from a root. The others move to the front of
/// the lists, and their count is returned.
#[inline(always)]
fn pass_off_paths<S: Simd, N: Node, const IS_PREDICTABLE: bool>(
    simd: S,
    nodes: &mut [N],
    leaves: &mut [u32],
    neighbours: &mut [u32],
) -> usize {
    let mut put_off = 0;
    for at in 0..leaves.len() {
        prefetch_if_wide(simd, nodes, leaves.get(at + PREFETCH_STEPS));
        prefetch_if_wide(simd, nodes, neighbours.get(at + PREFETCH_STEPS));
        let (leaf, neighbour) = (leaves[at], neighbours[at]);
        let node = nodes[leaf as usize];
        let target = &mut nodes[neighbour as usize];
        let (is_on_path, with_child) =
            (node.low_bits() & ON_PATH != 0, target.add_child(node.summary()));
        if IS_PREDICTABLE && !is_on_path {
            *target = with_child;
            continue;
        }
        *target = select_unpredictable(is_on_path, *target | ON_PATH.into(), with_child);
        (leaves[put_off], neighbours[put_off]) = (leaf, neighbour);
        put_off += usize::from(is_on_path);
    }
    put_off
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;
    use fearless_simd::{Level, dispatch};

    use super::super::edges::add_edges;
    use super::super::queue::LeafBatch;
    use super::*;
    use crate::games::forest::Forest;

    #[test]
    fn the_example_in_the_module_comment_is_right() {
        let edges = [[1, 5], [5, 2], [2, 4], [4, 3], [6, 5]];
        let (mut nodes, mut batch) = ([0_u64; 7], LeafBatch::zeroed());
        let [mut queue, mut neighbours, mut roots] = [[0; 32]; 3];
        dispatch!(Level::new(), simd => {
            add_edges(&mut nodes, &edges).unwrap();
            let mut queue = LeafQueue::new(simd, &mut batch, &edges, &mut queue);
            let Trees { roots, largest } = find_roots(&mut nodes, &mut queue, &mut neighbours, &mut roots);
            let leaves = queue.into_vertices();
            assert_eq!((roots, &*leaves), (&[1][..], &[1, 3, 6, 4, 5, 2][..]));
            assert_eq!(largest, 6);
            assert_eq!(neighbours[..6], [5, 4, 5, 2, 2, 0]);
            pass_values(simd, &mut nodes, roots, leaves, &mut neighbours);
        });
        let editorial = Forest { vertices: 6, edges: &edges }.grundy(crate::Method::Editorial);
        assert_eq!(Ok(nodes[1].value()), editorial);
    }
}
