//! The smaller neighbours of a forest.

use std::ops::Range;

use super::{Analysis, Forest, ForestGame};
use crate::game::{Cut, Neighbours, Shrink, ever_finer, ever_less};

impl Shrink for ForestGame {
    fn cuts(&self) -> &'static [Cut] {
        &[
            drop_all_edges,
            contract_stretches,
            drop_lone_vertices,
            keep_subtree,
            drop_subtree,
            drop_edges,
            relabel,
            tidy,
        ]
    }
}

/// A forest with its vertices in preorder, where each subtree is one stretch.
struct Rooted<'a> {
    forest: Forest<'a>,
    /// By label, as the next two are. A root's is 0.
    parent: Vec<u32>,
    size: Vec<usize>,
    place: Vec<usize>,
    /// The labels, each after its parent's.
    downwards: Vec<u32>,
    /// How many vertices have an edge. The others come after them.
    linked: usize,
}

impl<'a> Rooted<'a> {
    fn new(case: &'a [u32]) -> Option<Self> {
        let forest = Forest::from_case(case);
        let mut analysis = Analysis::default();
        analysis.analyse(forest).ok()?;
        let linked = analysis.vertices();
        let downwards: Vec<_> =
            linked.iter().map(|vertex| vertex.label).chain(analysis.isolated()).collect();
        let slots = downwards.len() + 1;
        let (mut parent, mut size) = (vec![0; slots], vec![1; slots]);
        for vertex in linked.iter().rev() {
            let above = vertex.parent.map_or(0, |at| linked[at as usize].label);
            parent[vertex.label as usize] = above;
            size[above as usize] += size[vertex.label as usize];
        }
        let (mut place, mut next_free) = (vec![0; slots], vec![0; slots]);
        for label in downwards.iter().map(|&label| label as usize) {
            place[label] = next_free[parent[label] as usize];
            next_free[parent[label] as usize] += size[label];
            next_free[label] = place[label] + 1;
        }
        Some(Self { forest, parent, size, place, downwards, linked: linked.len() })
    }

    /// The stretch of each subtree, the largest first.
    fn subtrees(&self) -> Vec<Range<usize>> {
        let stretch = |label| self.place[label]..self.place[label] + self.size[label];
        let linked = self.downwards[..self.linked].iter().map(|&label| label as usize);
        let mut subtrees: Vec<_> = linked.map(stretch).collect();
        subtrees.sort_by_key(|subtree| std::cmp::Reverse(subtree.len()));
        subtrees
    }

    /// The forest on the places that `keep` accepts, where an orphan hangs from its nearest kept
    /// ancestor. Labels and edges keep their order, and edges their direction, as bugs may need.
    fn keeping(&self, keep: impl Fn(usize) -> bool) -> Vec<u32> {
        let (mut renamed, mut vertices) = (vec![0; self.place.len()], 0);
        for label in (1..self.place.len()).filter(|&label| keep(self.place[label])) {
            vertices += 1;
            renamed[label] = vertices;
        }
        for label in self.downwards.iter().map(|&label| label as usize) {
            if renamed[label] == 0 {
                renamed[label] = renamed[self.parent[label] as usize];
            }
        }
        let edges = self.forest.edges.iter().map(|edge| edge.map(|end| renamed[end as usize]));
        let edges: Vec<_> = edges.filter(|&[a, b]| a != b && a.min(b) != 0).collect();
        Forest { vertices, edges: &edges }.to_case()
    }
}

/// The neighbours that `cut` makes of the rooted forest, or none if memory has run out.
fn rooted<'a, I: Iterator<Item = Vec<u32>> + 'a>(
    case: &'a [u32],
    cut: impl FnMut(Rooted<'a>) -> I + 'a,
) -> Neighbours<'a> {
    Box::new(Rooted::new(case).into_iter().flat_map(cut))
}

/// A bug that needs only many vertices shows in two numbers.
fn drop_all_edges(case: &[u32]) -> Neighbours<'_> {
    Box::new([vec![case[0], 0]].into_iter())
}

/// Drops whole trees and subtrees where a stretch holds them, and shortens paths where it does not.
fn contract_stretches(case: &[u32]) -> Neighbours<'_> {
    rooted(case, |forest| {
        ever_finer(forest.linked).map(move |gone| forest.keeping(|at| !gone.contains(&at)))
    })
}

fn keep_subtree(case: &[u32]) -> Neighbours<'_> {
    rooted(case, |forest| {
        forest.subtrees().into_iter().map(move |kept| forest.keeping(|at| kept.contains(&at)))
    })
}

fn drop_subtree(case: &[u32]) -> Neighbours<'_> {
    rooted(case, |forest| {
        forest.subtrees().into_iter().map(move |gone| forest.keeping(|at| !gone.contains(&at)))
    })
}

fn drop_lone_vertices(case: &[u32]) -> Neighbours<'_> {
    rooted(case, |forest| {
        let (all, linked) = (case[0], forest.linked as u32);
        ever_less(all - linked).map(move |gone| forest.keeping(|at| at < (all - gone) as usize))
    })
}

fn drop_edges(case: &[u32]) -> Neighbours<'_> {
    let forest = Forest::from_case(case);
    Box::new(ever_finer(forest.edges.len()).map(move |gone| {
        let kept = [&forest.edges[..gone.start], &forest.edges[gone.end..]].concat();
        Forest { edges: &kept, ..forest }.to_case()
    }))
}

/// Numbers the vertices in preorder, or else swaps two labels that are next to each other.
fn relabel(case: &[u32]) -> Neighbours<'_> {
    fn renamed(case: &[u32], rename: impl Fn(u32) -> u32) -> Vec<u32> {
        case[..2].iter().copied().chain(case[2..].iter().map(|&label| rename(label))).collect()
    }
    let in_preorder =
        Rooted::new(case).map(|it| renamed(case, |label| it.place[label as usize] as u32 + 1));
    let swaps = case[2..].iter().filter(|&&high| high > 1).map(|high| high - 1).map(move |low| {
        let is_swapped = |label| label == low || label == low + 1;
        renamed(case, |label| if is_swapped(label) { 2 * low + 1 - label } else { label })
    });
    Box::new(in_preorder.into_iter().chain(swaps))
}

/// Sorts the edges, with the smaller label of each first or as they are.
fn tidy(case: &[u32]) -> Neighbours<'_> {
    let forest = Forest::from_case(case);
    let turns: [fn([u32; 2]) -> [u32; 2]; 2] = [|[a, b]| [a.min(b), a.max(b)], |edge| edge];
    Box::new(turns.into_iter().map(move |turn| {
        let mut edges: Vec<_> = forest.edges.iter().copied().map(turn).collect();
        edges.sort_unstable();
        Forest { edges: &edges, ..forest }.to_case()
    }))
}
