//! Drops the isolated vertices of a forest that has far more vertices than edges.
//!
//! Peeling takes a node for each vertex, but a case of two lines may have billions of vertices.
//! After renumbering, time and memory depend on the edges alone.

use fearless_simd::dispatch;

use crate::game::Refusal;
use crate::games::forest::Forest;
use crate::games::sort::{Entry, Sorter};
use crate::support::memory::ScratchBuf;
use crate::support::simd::SimdLevel;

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
    /// The sorted ends of the edges, and as many entries of scratch.
    entries: ScratchBuf<Entry>,
    new_ends: ScratchBuf<u32>,
    old_labels: ScratchBuf<u32>,
}

impl Renumberer {
    /// Returns the forest without its isolated vertices, and the old label for each new one. The
    /// labels keep their order, so each tree keeps its root.
    pub fn renumber(&mut self, forest: Forest<'_>) -> Result<(Forest<'_>, &[u32]), Refusal> {
        let ends = 2 * forest.edges.len();
        let (sorted, scratch) = self.entries.dirty(2 * ends)?.split_at_mut(ends);
        dispatch!(SimdLevel::in_use().level, simd => {
            self.sorter.sort(simd, forest.edges, |&edge| edge, sorted, scratch);
        });
        let new_ends = self.new_ends.dirty(sorted.len())?;
        let old_labels = self.old_labels.dirty(sorted.len() + 1)?;
        // Rank 0 is reserved for the illegal label 0, so that peeling still refuses it.
        let (mut vertices, mut previous) = (0, 0);
        old_labels[0] = 0;
        for end in sorted {
            vertices += usize::from(end.key() != previous);
            previous = end.key();
            old_labels[vertices] = end.key();
            new_ends[end.index()] = vertices as u32;
        }
        if old_labels[vertices] > forest.vertices {
            return Err(Refusal::Illegal);
        }
        Ok((Forest { vertices: vertices as u32, edges: new_ends.as_chunks().0 }, old_labels))
    }
}
