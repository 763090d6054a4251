//! Joins consecutive small cases into one forest, by shifting their labels.
//!
//! Peeling is fast when it has whole batches of leaves to work on. A small tree soon runs out of
//! them, but many small trees together do not.

use super::node::Node;
use super::peel::SolvedForest;
use crate::game::Cases;
use crate::games::forest::Forest;
use crate::support::memory::ScratchBuf;
use crate::support::nimber::Nimber;

/// The maximum size of the joined forest, at which its nodes still fit in the L1 cache.
const MAX_VERTICES: u32 = 4096;
/// The maximum size of one case, so that at least four are joined.
const MAX_CASE_VERTICES: u32 = MAX_VERTICES / 4;
// A case of mostly isolated vertices is quicker to solve alone. So a case may have only this many
// vertices for each edge, and this many more.
const MAX_VERTICES_PER_EDGE: usize = 4;
const MAX_EXTRA_VERTICES: usize = 32;
/// How many labels are given their case at a time.
const FILL_LEN: usize = 128;

/// The buffers for one joined forest.
#[derive(Debug, Default)]
pub struct JoinedForests {
    edges: ScratchBuf<[u32; 2]>,
    /// For each label of the joined forest, the index of its case.
    case_indices: ScratchBuf<u16>,
    /// For each case, the value that it would have if each of its trees were worth 1.
    tree_parities: Vec<Nimber>,
}

impl JoinedForests {
    /// Whether a case is worth joining to others.
    #[inline(always)]
    pub fn accepts(case: &[u32]) -> bool {
        let Forest { vertices, edges } = Forest::from_case(case);
        vertices <= MAX_CASE_VERTICES
            && edges.len() < vertices as usize
            && vertices as usize <= MAX_VERTICES_PER_EDGE * edges.len() + MAX_EXTRA_VERTICES
    }

    /// Joins as many of the next cases as fit, and moves past them. Returns `None` if a label is
    /// out of range, or memory runs out.
    #[inline(always)]
    pub fn join(&mut self, cases: &mut Cases<'_>) -> Option<Forest<'_>> {
        let edges = self.edges.dirty(MAX_VERTICES as usize).ok()?;
        let case_indices = self.case_indices.dirty(MAX_VERTICES as usize + FILL_LEN).ok()?;
        self.tree_parities.clear();
        let mut vertices = 0;
        let mut edge_count = 0;
        let mut is_in_range = true;
        while let Some(case) = cases.next_if(|case| {
            Self::accepts(case) && vertices + Forest::from_case(case).vertices <= MAX_VERTICES
        }) {
            let forest = Forest::from_case(case);
            let shifted = edges[edge_count..][..forest.edges.len()].as_flattened_mut();
            for (shifted, &label) in shifted.iter_mut().zip(forest.edges.as_flattened()) {
                // Once shifted, a bad label would pass for a vertex of the neighbouring case.
                is_in_range &= label.wrapping_sub(1) < forest.vertices;
                *shifted = label.wrapping_add(vertices);
            }
            // Filling whole vectors is quicker, and the next case overwrites the excess.
            let own_labels = case_indices[vertices as usize + 1..].as_chunks_mut().0;
            own_labels[..(forest.vertices as usize).div_ceil(FILL_LEN)]
                .fill([self.tree_parities.len() as u16; FILL_LEN]);
            self.tree_parities.push(Nimber((forest.vertices - forest.edges.len() as u32) % 2));
            vertices += forest.vertices;
            edge_count += forest.edges.len();
        }
        is_in_range.then_some(Forest { vertices, edges: &edges[..edge_count] })
    }

    /// Appends the value of each case, once the joined forest is solved.
    pub fn append_values(&self, solved: &SolvedForest<'_, u64>, values: &mut Vec<Nimber>) {
        let first = values.len();
        values.extend_from_slice(&self.tree_parities);
        // That is right for the isolated vertices. The other trees make up the difference.
        let (values, case_indices) = (&mut values[first..], &*self.case_indices);
        for &root in solved.roots {
            let difference = solved.nodes[root as usize].value() ^ Nimber(1);
            values[usize::from(case_indices[root as usize])] ^= difference;
        }
    }
}
