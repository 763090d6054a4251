//! The fast method: each trie collapses to one word, and the forest is solved in linear time.

mod group;
mod node;
mod peel;
mod queue;
mod tiny;

use fearless_simd::dispatch;

use super::Forest;
use crate::game::{Cases, Refusal};
use crate::games::sort::Sorter;
use crate::memory::Space;
use crate::nimber::Nimber;
use crate::simd::SimdLevel;
use group::Group;
pub use node::Node;
pub use peel::Peeled;
use peel::Peeler;
use tiny::TinyForests;

/// The method's reusable memory.
#[derive(Debug, Default)]
pub struct Fast {
    narrow: Peeler<u64>,
    wide: Peeler<u128>,
    tiny: Option<Box<TinyForests>>,
    group: Group,
    renumbering: Renumbering,
}

/// Looks at a peeled forest, whatever the width of its nodes.
pub trait Reader {
    /// `labels` gives the label of each node, unless that is its index.
    fn read<N: Node>(self, peeled: &Peeled<'_, N>, labels: Option<&[u32]>);
}

impl Reader for () {
    fn read<N: Node>(self, _: &Peeled<'_, N>, _: Option<&[u32]>) {}
}

impl Fast {
    /// The value of a forest. If it has an edge, `reader` sees it peeled.
    pub fn grundy(&mut self, forest: Forest<'_>, reader: impl Reader) -> Result<Nimber, Refusal> {
        if forest.edges.is_empty() {
            return Ok(Nimber(forest.vertices % 2));
        }
        let (dense, labels) =
            if is_sparse(forest) { self.renumbering.apply(forest)? } else { (forest, None) };
        if dense.edges.len() >= dense.vertices as usize {
            return Err(Refusal::Illegal);
        }
        let dropped = Nimber((forest.vertices - dense.vertices) % 2);
        Ok(if dense.vertices <= u64::MOST_VERTICES {
            finish(self.narrow.peel(dense)?, labels, dropped, reader)
        } else {
            finish(self.wide.peel(dense)?, labels, dropped, reader)
        })
    }

    /// The most nodes that a reader may see.
    pub fn most_nodes(forest: Forest<'_>) -> usize {
        1 + if is_sparse(forest) { 2 * forest.edges.len() } else { forest.vertices as usize }
    }

    /// Appends the values of the next cases, as long as they are small and legal.
    pub fn grundy_of_small(&mut self, cases: &mut Cases<'_>, values: &mut Vec<Nimber>) {
        // Solving together has a fixed cost, which a small case between large ones would not repay.
        let next_are = |cases: &Cases<'_>, count, small: fn(&[u32]) -> bool| {
            cases.clone().take(count).filter(|case| small(case)).count() == count
        };
        loop {
            let mut rest = cases.clone();
            let solved = if next_are(cases, 16, TinyForests::takes) {
                let tiny = self.tiny.get_or_insert_default();
                dispatch!(SimdLevel::in_use().level, simd => tiny.solve(simd, &mut rest, values))
            } else if next_are(cases, 2, Group::takes) {
                self.solve_group(&mut rest, values)
            } else {
                None
            };
            match solved {
                Some(()) => *cases = rest,
                None => return,
            }
        }
    }

    fn solve_group(&mut self, cases: &mut Cases<'_>, values: &mut Vec<Nimber>) -> Option<()> {
        let (group, level) = (&mut self.group, SimdLevel::in_use().level);
        let joined = dispatch!(level, _ => group.join(cases))?;
        let peeled = self.narrow.peel(joined).ok()?;
        dispatch!(level, _ => group.values(&peeled, values));
        Some(())
    }
}

fn finish<N: Node>(
    mut peeled: Peeled<'_, N>,
    labels: Option<&[u32]>,
    dropped: Nimber,
    reader: impl Reader,
) -> Nimber {
    peeled.value ^= dropped;
    reader.read(&peeled, labels);
    peeled.value
}

/// Whether a node for each vertex would cost far more than the edges do.
fn is_sparse(forest: Forest<'_>) -> bool {
    forest.vertices as usize / 4 > forest.edges.len() + 64
}

/// Drops the vertices that have no edge, and numbers the others in the order of their labels.
#[derive(Debug, Default)]
struct Renumbering {
    sorter: Sorter,
    spare: Space<u64>,
    ends: Space<u32>,
    labels: Space<u32>,
}

impl Renumbering {
    fn apply(&mut self, forest: Forest<'_>) -> Result<(Forest<'_>, Option<&[u32]>), Refusal> {
        let count = 2 * forest.edges.len();
        let sorted = self.sorter.sort(forest.edges, |&edge| edge, &mut self.spare)?;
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
        Ok((Forest { vertices: vertices as u32, edges: ends.as_chunks().0 }, Some(labels)))
    }
}
