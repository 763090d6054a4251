//! Drops the isolated vertices of a forest that has far more vertices than edges.
//!
//! Peeling takes a node for each vertex, but a case of two lines may have billions of vertices.
//! After renumbering, time and memory depend on the edges alone.

use crate::game::Refusal;
use crate::games::forest::Forest;
use crate::games::sort::{Sorter, compress};
use crate::support::memory::ScratchBuf;

/// A forest is renumbered if it has more vertices than this for each edge.
const VERTICES_PER_EDGE: usize = 4;
/// A sort has a fixed cost, so the forest counts as having this many more edges.
const SORT_OVERHEAD: usize = 64;

/// Whether a node for each vertex would cost far more than the edges do.
pub fn is_sparse(forest: Forest<'_>) -> bool {
    forest.vertices as usize / VERTICES_PER_EDGE > forest.edges.len() + SORT_OVERHEAD
}

/// The buffers that renumbering reuses.
#[derive(Debug, Default)]
pub struct Renumberer {
    sorter: Sorter,
    sort_scratch: ScratchBuf<u64>,
    new_ends: ScratchBuf<u32>,
    old_labels: ScratchBuf<u32>,
}

impl Renumberer {
    /// Returns the forest without its isolated vertices, and the old label for each new one. The
    /// labels keep their order, so each tree keeps its root.
    pub fn renumber(&mut self, forest: Forest<'_>) -> Result<(Forest<'_>, &[u32]), Refusal> {
        let sorted = self.sorter.sort(forest.edges, |&edge| edge, &mut self.sort_scratch)?;
        let new_ends = self.new_ends.dirty(sorted.len())?;
        let old_labels = self.old_labels.dirty(sorted.len() + 1)?;
        // Rank 0 is reserved for the illegal label 0, so that peeling still refuses it.
        let vertices = compress(sorted, 0, old_labels, new_ends);
        if old_labels[vertices] > forest.vertices {
            return Err(Refusal::Illegal);
        }
        Ok((Forest { vertices: vertices as u32, edges: new_ends.as_chunks().0 }, old_labels))
    }
}
