//! Lays small forests side by side as one, in which peeling never runs short of leaves.

use super::node::Node;
use super::peel::Peeled;
use crate::game::Cases;
use crate::games::forest::Forest;
use crate::memory::Space;
use crate::nimber::Nimber;

/// The most vertices in a group. Their nodes stay in the first-level cache.
const VERTICES: u32 = 4096;

/// The memory of one group.
#[derive(Debug, Default)]
pub struct Group {
    edges: Space<[u32; 2]>,
    /// The last label of each forest.
    ends: Vec<u32>,
    /// For each label, the xor of the values of the roots up to it.
    sums: Space<u32>,
}

impl Group {
    /// Whether a case is small enough.
    #[inline(always)]
    pub fn takes(case: &[u32]) -> bool {
        let Forest { vertices, edges } = Forest::from_case(case);
        vertices <= VERTICES / 4
            && edges.len() < vertices as usize
            && vertices as usize <= 4 * edges.len() + 32
    }

    /// Joins the next cases, and moves past them. Gives `None` if a label is out of range, or
    /// memory runs out.
    #[inline(always)]
    pub fn join(&mut self, cases: &mut Cases<'_>) -> Option<Forest<'_>> {
        let (mut vertices, mut len, mut is_in_range) = (0, 0, true);
        let edges = self.edges.any(VERTICES as usize).ok()?;
        self.sums.any(VERTICES as usize + 1).ok()?;
        self.ends.clear();
        while let Some(case) =
            cases.next_if(|case| Self::takes(case) && vertices + case[0] <= VERTICES)
        {
            let forest = Forest::from_case(case);
            let joined = edges[len..][..forest.edges.len()].as_flattened_mut();
            for (joined, &label) in joined.iter_mut().zip(forest.edges.as_flattened()) {
                is_in_range &= label.wrapping_sub(1) < forest.vertices;
                *joined = label.wrapping_add(vertices);
            }
            (vertices, len) = (vertices + forest.vertices, len + forest.edges.len());
            self.ends.push(vertices);
        }
        is_in_range.then_some(Forest { vertices, edges: &edges[..len] })
    }

    /// Appends the value of each forest, once the joined one is peeled.
    #[inline(always)]
    pub fn values(&mut self, peeled: &Peeled<'_, u64>, values: &mut Vec<Nimber>) {
        let sums = &mut self.sums[..peeled.nodes.len()];
        for (sum, node) in sums.iter_mut().zip(peeled.nodes) {
            *sum = node.value_if_root();
        }
        let mut running = 0;
        for sum in sums.iter_mut() {
            running ^= *sum;
            *sum = running;
        }
        let mut before = sums[0];
        let value =
            |&end: &u32| Nimber(std::mem::replace(&mut before, sums[end as usize]) ^ before);
        values.extend(self.ends.iter().map(value));
    }
}
