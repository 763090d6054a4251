//! The editorial method: the values one move away from each subtree, as merged tries.
//!
//! It is the second opinion, so it numbers, checks and roots the forest by itself.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;

use super::Forest;
use super::trie::{Arena, Set};
use crate::game::Refusal;
use crate::memory::{OutOfMemory, Space};
use crate::nimber::Nimber;

const NO_ARC: u32 = u32::MAX;

/// The method's reusable memory.
#[derive(Debug, Default)]
pub struct Editorial {
    arena: Arena,
    /// Arc `i` leaves end `i` of the edges for end `i ^ 1`. This is one that leaves each vertex, ...
    first_arc: Space<u32>,
    /// ... and this the next that leaves the same vertex, in a ring.
    next_arc: Space<u32>,
    /// Each vertex's place in `visits`, or 0 until it has one.
    places: Space<u32>,
    /// The vertices, each after its parent.
    visits: Space<Visit>,
}

#[derive(Clone, Copy, Debug, Default, Zeroable)]
struct Visit {
    /// The parent's place in the order. Place 0 stands above all the roots.
    parent: u32,
    /// The xor of the children's values.
    children: u32,
    /// The union over the children of their options, each xored with the child's own value.
    options: Set,
}

impl Editorial {
    pub fn grundy(&mut self, forest: Forest<'_>) -> Result<Nimber, Refusal> {
        let ends = forest.edges.as_flattened();
        if !ends.iter().all(|end| (1..=forest.vertices).contains(end)) {
            return Err(Refusal::Illegal);
        }
        if forest.vertices as usize <= 2 * ends.len() + 16 {
            return self.solve(forest);
        }
        // Most vertices have no edge and are worth 1 each. Number the others afresh, in order.
        let mut labels = copy(ends)?;
        labels.sort_unstable();
        labels.dedup();
        let mut ends = copy(ends)?;
        for end in &mut ends {
            *end = labels.partition_point(|label| label <= end) as u32;
        }
        let vertices = labels.len() as u32;
        let value = self.solve(Forest { vertices, edges: ends.as_chunks().0 })?;
        Ok(value ^ Nimber((forest.vertices - vertices) % 2))
    }

    fn solve(&mut self, forest: Forest<'_>) -> Result<Nimber, Refusal> {
        self.link_arcs(forest)?;
        let trees = self.visit_trees(forest)?;
        if trees + forest.edges.len() != forest.vertices as usize {
            return Err(Refusal::Illegal);
        }
        self.arena.clear();
        for place in (1..=forest.vertices as usize).rev() {
            let Visit { parent, children, mut options } = self.visits[place];
            // Picking the vertex itself leaves just its children's subtrees.
            self.arena.insert_zero(&mut options)?;
            self.arena.xor(&mut options, children)?;
            let value = self.arena.mex(options);
            let above = &mut self.visits[parent as usize];
            above.children ^= value;
            if parent != 0 {
                self.arena.xor(&mut options, value)?;
                self.arena.unite(&mut above.options, options)?;
            }
        }
        Ok(Nimber(self.visits[0].children))
    }

    fn link_arcs(&mut self, forest: Forest<'_>) -> Result<(), OutOfMemory> {
        let ends = forest.edges.as_flattened();
        let first_arc = self.first_arc.any(forest.vertices as usize + 1)?;
        let next_arc = self.next_arc.any(ends.len())?;
        first_arc.fill(NO_ARC);
        for ((arc, &end), next) in (0..).zip(ends).zip(next_arc.iter_mut()) {
            *next = std::mem::replace(&mut first_arc[end as usize], arc);
        }
        for (&end, next) in ends.iter().zip(next_arc) {
            // Lists run downwards, so this changes only the last of each, and closes the ring.
            *next = first_arc[end as usize].min(*next);
        }
        Ok(())
    }

    /// Walks once around each tree, from its smallest label, and counts the walks. Only a forest
    /// takes as few as `n - m`.
    fn visit_trees(&mut self, forest: Forest<'_>) -> Result<usize, OutOfMemory> {
        let ends = forest.edges.as_flattened();
        let places = self.places.zeroed(forest.vertices as usize + 1)?;
        let visits = self.visits.any(forest.vertices as usize + 2)?;
        visits[0] = Visit::default();
        let (mut len, mut walks) = (1, 0);
        for root in 1..=forest.vertices as usize {
            if places[root] != 0 {
                continue;
            }
            (places[root], visits[len as usize]) = (len, Visit::default());
            let (mut arc, mut here) = (self.first_arc[root], len);
            (len, walks) = (len + 1, walks + 1);
            while arc != NO_ARC {
                // Written regardless, and kept only if new: a branch here is unpredictable.
                visits[len as usize] = Visit { parent: here, ..Visit::default() };
                let place = &mut places[ends[arc as usize ^ 1] as usize];
                let is_new = *place == 0;
                *place = select_unpredictable(is_new, len, *place);
                (here, len) = (*place, len + u32::from(is_new));
                arc = self.next_arc[arc as usize ^ 1];
                if arc == self.first_arc[root] {
                    break;
                }
            }
        }
        Ok(walks)
    }
}

fn copy(numbers: &[u32]) -> Result<Vec<u32>, OutOfMemory> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(numbers.len())?;
    copy.extend_from_slice(numbers);
    Ok(copy)
}
