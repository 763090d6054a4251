//! Joins consecutive small cases into one forest, by shifting their labels.
//!
//! Peeling is fast when it has whole batches of leaves to work on. A small tree soon runs out of
//! them, but many small trees together do not.

use super::node::Node;
use super::peel::PeeledForest;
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

/// The buffers for one joined forest.
#[derive(Debug, Default)]
pub struct JoinedForests {
    edges: ScratchBuf<[u32; 2]>,
    /// The last label of each case, in the joined forest.
    last_labels: Vec<u32>,
    /// For each label, the xor of the values of the roots up to it.
    prefix_xors: ScratchBuf<u32>,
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
        // Allocate this now, so that `append_values` cannot fail.
        self.prefix_xors.dirty(MAX_VERTICES as usize + 1).ok()?;
        self.last_labels.clear();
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
            vertices += forest.vertices;
            edge_count += forest.edges.len();
            self.last_labels.push(vertices);
        }
        is_in_range.then_some(Forest { vertices, edges: &edges[..edge_count] })
    }

    /// Appends the value of each case, once the joined forest is peeled.
    #[inline(always)]
    pub fn append_values(&mut self, peeled: &PeeledForest<'_, u64>, values: &mut Vec<Nimber>) {
        // These are two loops so that the first can be vectorised.
        let prefix_xors = &mut self.prefix_xors[..peeled.nodes.len()];
        for (entry, node) in prefix_xors.iter_mut().zip(peeled.nodes) {
            *entry = node.value_if_root();
        }
        let mut running = 0;
        for entry in prefix_xors.iter_mut() {
            running ^= *entry;
            *entry = running;
        }
        let mut before_case = prefix_xors[0];
        values.extend(self.last_labels.iter().map(|&last| {
            let after_case = prefix_xors[last as usize];
            let value = before_case ^ after_case;
            before_case = after_case;
            Nimber(value)
        }));
    }
}
