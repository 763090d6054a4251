//! The editorial method, in O(n log n).
//!
//! The *options* of a subtree are the values of the positions one move away from it, and its own
//! value is their mex. Each set of options is a binary trie, and a vertex gets its set by merging
//! those of its children. `docs/games.md` has the formula.
//!
//! This method is the second opinion on the fast one, so it deliberately shares no code with it. It
//! renumbers, validates and roots the forest in ways of its own.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};

use super::Forest;
use super::labels::distinct_labels;
use super::trie::{Arena, Set};
use crate::game::Refusal;
use crate::support::memory::{OutOfMemory, ScratchBuf};
use crate::support::nimber::Nimber;

const NO_ARC: u32 = u32::MAX;
/// A forest is renumbered only if it has this many vertices more than twice its edges' ends. Below
/// that, a slot for each vertex costs less than sorting the labels.
const RENUMBERING_SLACK: usize = 16;

/// The editorial method, with the buffers that it reuses from case to case.
///
/// An *arc* is one direction of an edge. With the edges flattened to a list of their ends, arc `i`
/// goes from `ends[i]` to `ends[i ^ 1]`, so arc `i ^ 1` is its reverse.
#[derive(Debug, Default)]
pub struct EditorialMethod {
    arena: Arena,
    /// For each vertex, one of the arcs that leave it.
    first_arc: ScratchBuf<u32>,
    /// For each arc, the next one that leaves the same vertex. These lists are circular.
    next_arc: ScratchBuf<u32>,
    /// For each vertex, its index in `preorder`, or 0 if it has not been reached yet.
    preorder_index: ScratchBuf<u32>,
    /// The subtree of each vertex, parents first. Entry 0 is a dummy parent of all the roots.
    preorder: ScratchBuf<Subtree>,
}

/// What a vertex has gathered from its children so far.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Subtree {
    /// The parent's index in the preorder.
    parent: u32,
    /// The xor of the children's values.
    child_xor: u32,
    /// The union over the children of their options, each xored with the child's own value.
    options: Set,
}

impl EditorialMethod {
    pub fn grundy(&mut self, forest: Forest<'_>) -> Result<Nimber, Refusal> {
        let ends = forest.edges.as_flattened();
        if !ends.iter().all(|end| (1..=forest.vertices).contains(end)) {
            return Err(Refusal::Illegal);
        }
        if forest.vertices as usize <= 2 * ends.len() + RENUMBERING_SLACK {
            return self.solve(forest);
        }
        // Most vertices have no edge, and are worth 1 each. The others get new labels from 1, in
        // the same order, so that each tree keeps its root.
        let labels = distinct_labels(forest.edges)?;
        let new_label = |old: u32| labels.partition_point(|&label| label <= old) as u32;
        let mut edges = Vec::new();
        edges.try_reserve_exact(forest.edges.len()).map_err(OutOfMemory::from)?;
        edges.extend(forest.edges.iter().map(|edge| edge.map(new_label)));
        let vertices = labels.len() as u32;
        let value = self.solve(Forest { vertices, edges: &edges })?;
        Ok(value ^ Nimber((forest.vertices - vertices) % 2))
    }

    fn solve(&mut self, forest: Forest<'_>) -> Result<Nimber, Refusal> {
        self.link_arcs(forest)?;
        let tours = self.list_in_preorder(forest)?;
        // A forest has n - m trees, and takes one tour for each. A graph with a cycle has more
        // components than n - m, and so takes more tours.
        if tours + forest.edges.len() != forest.vertices as usize {
            return Err(Refusal::Illegal);
        }
        self.arena.clear();
        let preorder = &mut *self.preorder;
        for index in (1..=forest.vertices as usize).rev() {
            let Subtree { parent, child_xor, mut options } = preorder[index];
            // Picking the vertex itself leaves just its children's subtrees.
            self.arena.insert_zero(&mut options)?;
            self.arena.xor(&mut options, child_xor)?;
            let value = self.arena.mex(options);
            let above = &mut preorder[parent as usize];
            above.child_xor ^= value;
            if parent != 0 {
                self.arena.xor(&mut options, value)?;
                self.arena.union(&mut above.options, options)?;
            }
        }
        Ok(Nimber(preorder[0].child_xor))
    }

    /// Builds the circular list of the arcs that leave each vertex.
    fn link_arcs(&mut self, forest: Forest<'_>) -> Result<(), OutOfMemory> {
        let ends = forest.edges.as_flattened();
        let first_arc = self.first_arc.dirty(forest.vertices as usize + 1)?;
        let next_arc = self.next_arc.dirty(ends.len())?;
        first_arc.fill(NO_ARC);
        for ((arc, &end), next) in (0..).zip(ends).zip(next_arc.iter_mut()) {
            *next = std::mem::replace(&mut first_arc[end as usize], arc);
        }
        for (&end, next) in ends.iter().zip(next_arc) {
            // No arc in a list is above its first, except the `NO_ARC` at its end. So the minimum
            // changes only that one, and points it back to the first without a branch.
            *next = first_arc[end as usize].min(*next);
        }
        Ok(())
    }

    /// Fills `preorder` by an Euler tour of each tree from its smallest label, and returns the
    /// number of tours.
    ///
    /// A tour needs no stack. On arriving at a vertex, it leaves by the arc that follows the way
    /// back in that vertex's circular list.
    fn list_in_preorder(&mut self, forest: Forest<'_>) -> Result<usize, OutOfMemory> {
        let ends = forest.edges.as_flattened();
        let indices = self.preorder_index.zeroed(forest.vertices as usize + 1)?;
        let preorder = self.preorder.dirty(forest.vertices as usize + 2)?;
        let (first_arc, next_arc) = (&*self.first_arc, &*self.next_arc);
        preorder[0] = Subtree::default();
        let mut len = 1;
        let mut tours = 0;
        for root in 1..=forest.vertices as usize {
            if indices[root] != 0 {
                continue;
            }
            tours += 1;
            let mut current = len;
            indices[root] = current;
            preorder[current as usize] = Subtree::default();
            len += 1;
            let mut arc = first_arc[root];
            while arc != NO_ARC {
                let reverse = arc as usize ^ 1;
                // Whether the next vertex is new cannot be predicted. To avoid a branch, an entry
                // is always written, and `len` moves past it only for a new vertex.
                preorder[len as usize] = Subtree { parent: current, ..Subtree::default() };
                let index = &mut indices[ends[reverse] as usize];
                let is_new = *index == 0;
                *index = select_unpredictable(is_new, len, *index);
                current = *index;
                len += u32::from(is_new);
                arc = next_arc[reverse];
                if arc == first_arc[root] {
                    break;
                }
            }
        }
        Ok(tours)
    }
}
