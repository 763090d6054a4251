//! The editorial method: the values one move away from each subtree, as merged tries.
//!
//! It is the second opinion, so it numbers, checks and roots the forest by itself.

use bytemuck::Zeroable;

use super::Forest;
use super::trie::{Arena, Set};
use crate::game::Refusal;
use crate::memory::{OutOfMemory, Space};
use crate::nimber::Nimber;

/// The method's reusable memory.
#[derive(Debug, Default)]
pub struct Editorial {
    arena: Arena,
    /// Where the neighbours of each vertex start in `neighbours`.
    first_neighbour: Space<u32>,
    neighbours: Space<u32>,
    seen: Space<bool>,
    /// The vertices in breadth-first order.
    visits: Space<Visit>,
}

#[derive(Clone, Copy, Debug, Default, Zeroable)]
struct Visit {
    vertex: u32,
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
        self.list_neighbours(forest)?;
        let trees = self.visit_trees(forest.vertices)?;
        if trees + forest.edges.len() != forest.vertices as usize {
            return Err(Refusal::Illegal);
        }
        self.arena.clear();
        for place in (1..=forest.vertices as usize).rev() {
            let Visit { parent, children, mut options, .. } = self.visits[place];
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

    fn list_neighbours(&mut self, forest: Forest<'_>) -> Result<(), OutOfMemory> {
        let first = self.first_neighbour.zeroed(forest.vertices as usize + 2)?;
        let neighbours = self.neighbours.any(2 * forest.edges.len())?;
        for &end in forest.edges.as_flattened() {
            first[end as usize] += 1;
        }
        let mut total = 0;
        for count in first.iter_mut() {
            total += *count;
            *count = total;
        }
        for &[a, b] in forest.edges {
            for (from, to) in [(a, b), (b, a)] {
                first[from as usize] -= 1;
                neighbours[first[from as usize] as usize] = to;
            }
        }
        Ok(())
    }

    /// Searches each component from its smallest label, and counts the components.
    fn visit_trees(&mut self, vertices: u32) -> Result<usize, OutOfMemory> {
        let seen = self.seen.zeroed(vertices as usize + 1)?;
        let visits = self.visits.any(vertices as usize + 2)?;
        visits[0] = Visit::default();
        let (mut next, mut end, mut trees) = (1, 1, 0);
        for root in 1..=vertices {
            if std::mem::replace(&mut seen[root as usize], true) {
                continue;
            }
            trees += 1;
            visits[end] = Visit { vertex: root, ..Visit::default() };
            end += 1;
            while next < end {
                let at = visits[next].vertex as usize;
                let range =
                    self.first_neighbour[at] as usize..self.first_neighbour[at + 1] as usize;
                for &vertex in &self.neighbours[range] {
                    // Written regardless, and kept only if new: a branch here is unpredictable.
                    visits[end] = Visit { vertex, parent: next as u32, ..Visit::default() };
                    end += usize::from(!std::mem::replace(&mut seen[vertex as usize], true));
                }
                next += 1;
            }
        }
        Ok(trees)
    }
}

fn copy(numbers: &[u32]) -> Result<Vec<u32>, OutOfMemory> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(numbers.len())?;
    copy.extend_from_slice(numbers);
    Ok(copy)
}
