//! The fast method: each trie collapses to one word, and the forest is solved in linear time.

mod node;
mod peel;
mod tiny;

use fearless_simd::{Simd, dispatch};

pub use peel::Finished;

use super::Forest;
use crate::game::{Cases, Refusal};
use crate::games::sort::Sorter;
use crate::memory::Space;
use crate::nimber::Nimber;
use crate::simd::SimdLevel;
use peel::Peeler;
use tiny::TinyForests;

/// The method's reusable memory.
#[derive(Debug, Default)]
pub struct Fast {
    peeler: Peeler,
    tiny: Option<Box<TinyForests>>,
    renumbering: Renumbering,
}

impl Fast {
    pub fn grundy(&mut self, forest: Forest<'_>) -> Result<Nimber, Refusal> {
        self.walk(forest, |_| {})
    }

    /// Appends the values of the next cases, as long as they are tiny and legal.
    pub fn grundy_of_tiny(&mut self, cases: &mut Cases<'_>, values: &mut Vec<Nimber>) {
        // A group has a fixed cost, which a tiny case between large ones would not repay.
        while cases.clone().take(4).filter(|case| TinyForests::takes(case)).count() == 4 {
            let tiny = self.tiny.get_or_insert_default();
            if dispatch!(SimdLevel::in_use().level, simd => tiny.solve(simd, cases, values))
                .is_none()
            {
                return;
            }
        }
    }

    /// The value of a forest. Each vertex that has an edge goes to `finish`, by a number of at most
    /// [`Fast::most_number`], from which [`Fast::label`] gives its label.
    pub fn walk(
        &mut self,
        forest: Forest<'_>,
        finish: impl FnMut(Finished),
    ) -> Result<Nimber, Refusal> {
        if forest.edges.is_empty() {
            return Ok(Nimber(forest.vertices % 2));
        }
        let dense = if is_sparse(forest) { self.renumbering.apply(forest)? } else { forest };
        if dense.edges.len() >= dense.vertices as usize {
            return Err(Refusal::Illegal);
        }
        let peeler = &mut self.peeler;
        let value =
            dispatch!(SimdLevel::in_use().level, simd => peel(simd, peeler, dense, finish))?;
        Ok(value ^ Nimber((forest.vertices - dense.vertices) % 2))
    }

    /// The largest number by which [`Fast::walk`] may call a vertex.
    pub fn most_number(forest: Forest<'_>) -> usize {
        if is_sparse(forest) { 2 * forest.edges.len() } else { forest.vertices as usize }
    }

    /// The label of a vertex of the forest that was last walked.
    #[inline]
    pub fn label(&self, forest: Forest<'_>, number: u32) -> u32 {
        if is_sparse(forest) { self.renumbering.labels[number as usize] } else { number }
    }
}

/// Peels with the narrowest nodes that hold the forest.
#[inline(always)]
fn peel<S: Simd>(
    _: S,
    peeler: &mut Peeler,
    forest: Forest<'_>,
    mut finish: impl FnMut(Finished),
) -> Result<Nimber, Refusal> {
    match peeler.solve::<u64>(forest, &mut finish)? {
        Some(value) => Ok(value),
        None => Ok(peeler.solve::<u128>(forest, finish)?.expect("every field has 32 bits")),
    }
}

/// Whether a node for each vertex would cost far more than the edges do.
fn is_sparse(forest: Forest<'_>) -> bool {
    forest.vertices as usize / 4 > forest.edges.len() + 64
}

/// Drops the vertices that have no edge, and numbers the others in the order of their labels.
#[derive(Debug, Default)]
struct Renumbering {
    sorter: Sorter,
    ends: Space<u32>,
    labels: Space<u32>,
}

impl Renumbering {
    fn apply(&mut self, forest: Forest<'_>) -> Result<Forest<'_>, Refusal> {
        let count = 2 * forest.edges.len();
        let sorted = self.sorter.sort(forest.edges, |&edge| edge)?;
        let (ends, labels) = (self.ends.any(count)?, self.labels.any(count + 1)?);
        let mut vertices = 0;
        labels[0] = 0;
        for entry in sorted {
            vertices += usize::from(entry.key() != labels[vertices]);
            labels[vertices] = entry.key();
            ends[entry.index()] = vertices as u32;
        }
        // Label 0 keeps the number 0, which peeling refuses.
        if labels[vertices] > forest.vertices {
            return Err(Refusal::Illegal);
        }
        Ok(Forest { vertices: vertices as u32, edges: ends.as_chunks().0 })
    }
}
