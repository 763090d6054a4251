//! Finds a winning move for each forest in a group of [tiny](super::tiny) ones.
//!
//! A case must get the same move whatever cases stand beside it, so this picks the one that an
//! [`Analysis`](crate::games::forest::Analysis) lists first. That is the smallest root with an edge
//! if any wins, or else the vertex that a queue of leaves peels last, or else the smallest isolated
//! vertex. A queue takes vertices by their height, and those of one height by the largest label
//! among their deepest leaves.

use std::hint::select_unpredictable;

use super::node::Node;
use super::tiny::{MAX_NODES, PeeledGroup};
use crate::game::Move;

// A move's *rank* says how early it is listed. From the least significant, it has a field for the
// index of its node, one for that of its deepest leaf, and one for its height.
const INDEX: u32 = MAX_NODES as u32 - 1;
const LEAF_SHIFT: u32 = MAX_NODES.ilog2();
const UNIT_HEIGHT: u32 = 1 << (2 * LEAF_SHIFT);
/// Roots with an edge rank as if they had this height, which no vertex has.
const ROOT_HEIGHT: u32 = 128 * UNIT_HEIGHT;

/// Appends a winning move for each forest, or `None` if it has none.
#[inline(always)]
pub fn append_moves(group: &PeeledGroup<'_>, moves: &mut Vec<Option<Move>>) {
    // The remainder changes nothing, but spares the compiler its range checks.
    let index = |node: &u32| *node as usize % MAX_NODES;
    let edges = || group.order.iter().map(index).zip(group.parents.iter().map(index));

    // Picking a vertex leaves what picking its parent does, except that its own subtree is replaced
    // by those of its children. Above the roots, that starts from the forest's value.
    let mut values_after = [0; MAX_NODES];
    for (after, node) in values_after.iter_mut().zip(group.nodes) {
        *after = (node.value() ^ node.child_xor()).0 as u8;
    }
    for (start, value) in group.starts.iter().zip(group.values()) {
        values_after[index(start)] = value.0 as u8;
    }
    for (vertex, parent) in edges().rev() {
        values_after[vertex] ^= values_after[parent];
    }

    // Each vertex's place in the queue, and the best rank of a winning move in its subtree.
    let mut places: [u32; MAX_NODES] =
        std::array::from_fn(|at| UNIT_HEIGHT | (at as u32) << LEAF_SHIFT);
    for (vertex, parent) in edges() {
        places[parent] = places[parent].max(places[vertex] + UNIT_HEIGHT);
    }
    let mut ranks = places;
    for (at, rank) in ranks.iter_mut().enumerate() {
        let node = group.nodes[at];
        let smallest_first = (INDEX - at as u32) << LEAF_SHIFT;
        let as_root = if node.masks() == 0 { smallest_first } else { ROOT_HEIGHT | smallest_first };
        let own = select_unpredictable(node.is_root(), as_root, *rank) | at as u32;
        *rank = select_unpredictable(values_after[at] == 0, own, 0);
    }
    for start in group.starts {
        ranks[index(start)] = 0;
    }
    for (vertex, parent) in edges() {
        ranks[parent] = ranks[parent].max(ranks[vertex]);
    }
    moves.extend(group.starts.iter().map(|start| {
        let best = ranks[index(start)];
        (best != 0).then(|| Move([(best & INDEX) - start, 0, 0]))
    }));
}
