//! The fast method, in O(n).
//!
//! A subtree's value follows from two integers that sum up its children (see
//! [`recurrence`](super::recurrence)). What remains is to visit children before their parents, as
//! cheaply as possible. Start with [`peel`], which explains how. This file only picks the route:
//!
//! | Input | Route |
//! | --- | --- |
//! | Many consecutive cases of up to 63 vertices | [`tiny`] solves them in lockstep. |
//! | Consecutive cases of up to 1,024 vertices | [`joined`] makes one forest of them. |
//! | A case with far more vertices than edges | [`sparse`] drops the isolated ones first. |
//! | Any other case | It is peeled as it is, and [`roots`] helps if it has several trees. |

mod aggregate;
mod degree_overflow;
mod edges;
mod joined;
mod node;
mod paths;
mod peel;
mod queue;
mod roots;
mod sparse;
mod tiny;
mod tiny_moves;

use fearless_simd::dispatch;

use self::joined::JoinedForests;
pub use self::node::Node;
pub use self::peel::PeeledForest;
use self::peel::Peeler;
use self::sparse::{Renumberer, is_sparse};
use self::tiny::TinyForests;
use self::tiny_moves::append_moves;
use super::Forest;
use crate::game::{Cases, Move, Refusal};
use crate::support::nimber::Nimber;
use crate::support::simd::SimdLevel;

// Solving cases together has a fixed cost, which a few small cases between large ones would not
// repay. These are how many must come in a row.
const MIN_TINY_CASES: usize = 16;
const MIN_JOINED_CASES: usize = 2;

/// The fast method, with the buffers that it reuses from case to case.
#[derive(Debug, Default)]
pub struct FastMethod {
    /// For forests whose labels fit the fields of a 64-bit node, as all within the statement do.
    narrow: Peeler<u64>,
    /// For all larger forests.
    wide: Peeler<u128>,
    tiny: Option<Box<TinyForests>>,
    joined: JoinedForests,
    renumberer: Renumberer,
}

/// A callback that is shown a peeled forest. It is a trait because the type of the nodes depends on
/// the forest's size, and a closure cannot be generic.
pub trait Visitor {
    /// If the forest was renumbered, `labels` holds the original label of each node. The `value`
    /// includes the vertices that this dropped.
    fn visit<N: Node>(self, peeled: &PeeledForest<'_, N>, value: Nimber, labels: Option<&[u32]>);
}

impl FastMethod {
    /// The value of a forest, and how many vertices its largest tree has.
    #[inline]
    pub fn solve(&mut self, forest: Forest<'_>) -> Result<(Nimber, u32), Refusal> {
        if forest.edges.is_empty() {
            return Ok((isolated_value(forest.vertices), 1));
        }
        let (dense, _) = make_dense(forest, &mut self.renumberer)?;
        let edges = dense.edges.len();
        let (value, largest_tree) = match is_narrow(dense) {
            true => self.narrow.solve(dense).map(|it| (it.value(edges), it.largest_tree))?,
            false => self.wide.solve(dense).map(|it| (it.value(edges), it.largest_tree))?,
        };
        Ok((value ^ isolated_value(forest.vertices - dense.vertices), largest_tree))
    }

    /// The value of a forest. If it has an edge, `visitor` is shown the peeled forest.
    pub fn grundy_and_visit(
        &mut self,
        forest: Forest<'_>,
        visitor: impl Visitor,
    ) -> Result<Nimber, Refusal> {
        if forest.edges.is_empty() {
            return Ok(isolated_value(forest.vertices));
        }
        let (dense, labels) = make_dense(forest, &mut self.renumberer)?;
        let dropped = isolated_value(forest.vertices - dense.vertices);
        Ok(match is_narrow(dense) {
            true => finish(self.narrow.peel(dense)?, labels, dropped, visitor),
            false => finish(self.wide.peel(dense)?, labels, dropped, visitor),
        })
    }

    /// The maximum number of nodes that a [`Visitor`] is shown for this forest, node 0 included.
    pub fn max_nodes(forest: Forest<'_>) -> usize {
        1 + if is_sparse(forest) { 2 * forest.edges.len() } else { forest.vertices as usize }
    }

    /// Appends the values of the next cases and moves past them, for as long as they are small.
    ///
    /// If a group of cases holds an illegal one, this stops before the group. The caller then
    /// solves the next case by itself, and so in time finds the one at fault.
    pub fn solve_small_cases(&mut self, cases: &mut Cases<'_>, values: &mut Vec<Nimber>) {
        loop {
            let mut rest = cases.clone();
            let solved = if next_cases_all(cases, MIN_TINY_CASES, TinyForests::accepts) {
                let tiny = self.tiny.get_or_insert_with(bytemuck::zeroed_box);
                dispatch!(SimdLevel::in_use().level, simd => {
                    tiny.peel(simd, &mut rest).map(|group| values.extend(group.values()))
                })
            } else if next_cases_all(cases, MIN_JOINED_CASES, JoinedForests::accepts) {
                self.solve_joined(&mut rest, values)
            } else {
                None
            };
            match solved {
                Some(()) => *cases = rest,
                None => return,
            }
        }
    }

    /// Appends the winning moves of the next cases and moves past them, for as long as they are
    /// tiny. They must be legal.
    pub fn find_tiny_moves(&mut self, cases: &mut Cases<'_>, moves: &mut Vec<Option<Move>>) {
        while next_cases_all(cases, MIN_TINY_CASES, TinyForests::accepts) {
            let tiny = self.tiny.get_or_insert_with(bytemuck::zeroed_box);
            dispatch!(SimdLevel::in_use().level, simd => {
                append_moves(&tiny.peel(simd, cases).expect("the cases are legal"), moves);
            });
        }
    }

    fn solve_joined(&mut self, cases: &mut Cases<'_>, values: &mut Vec<Nimber>) -> Option<()> {
        let level = SimdLevel::in_use().level;
        let joined = &mut self.joined;
        let forest = dispatch!(level, _ => joined.join(cases))?;
        let solved = self.narrow.solve(forest).ok()?;
        joined.append_values(&solved, values);
        Some(())
    }
}

/// The forest to peel. If it had to be renumbered, it comes with the original label of each vertex.
#[inline]
fn make_dense<'a>(
    forest: Forest<'a>,
    renumberer: &'a mut Renumberer,
) -> Result<(Forest<'a>, Option<&'a [u32]>), Refusal> {
    let (dense, labels) = match is_sparse(forest) {
        true => renumberer.renumber(forest).map(|(dense, labels)| (dense, Some(labels)))?,
        false => (forest, None),
    };
    if dense.edges.len() >= dense.vertices as usize {
        return Err(Refusal::Illegal);
    }
    Ok((dense, labels))
}

/// Whether a forest's labels fit a 64-bit node. [`roots`] needs the largest number for "no label".
fn is_narrow(forest: Forest<'_>) -> bool {
    forest.vertices < <u64 as Node>::MAX_VERTICES
}

/// The value of `count` vertices without edges, each of which is worth 1.
fn isolated_value(count: u32) -> Nimber {
    Nimber(count % 2)
}

/// Whether at least `count` cases are left, and `accepts` holds for the next `count` of them.
#[inline]
fn next_cases_all(cases: &Cases<'_>, count: usize, accepts: impl Fn(&[u32]) -> bool) -> bool {
    cases.clone().take(count).filter(|case| accepts(case)).count() == count
}

/// Adds back the value of the vertices that renumbering `dropped`, and calls the visitor.
fn finish<N: Node>(
    peeled: PeeledForest<'_, N>,
    labels: Option<&[u32]>,
    dropped: Nimber,
    visitor: impl Visitor,
) -> Nimber {
    let value = peeled.solved.value(peeled.order.len()) ^ dropped;
    visitor.visit(&peeled, value, labels);
    value
}
