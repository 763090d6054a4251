//! The ways to make a forest simpler, which the shrinker tries on a failing case.

use std::ops::Range;

use super::{Analysis, Forest, ForestGame};
use crate::game::{Cut, Neighbours, Shrink, shrinking_ranges, shrinking_steps};

impl Shrink for ForestGame {
    fn cuts(&self) -> &'static [Cut] {
        &[
            drop_all_edges,
            drop_preorder_ranges,
            drop_isolated_vertices,
            keep_subtree,
            drop_subtree,
            drop_edges,
            relabel,
            sort_edges,
        ]
    }
}

/// A forest whose vertices have positions in preorder, so that each subtree is a range of them.
struct RootedForest<'a> {
    forest: Forest<'a>,
    /// For each label, its parent, or 0 if it is a root.
    parent: Vec<u32>,
    /// For each label, the size of its subtree.
    size: Vec<usize>,
    /// For each label, its position in preorder, from 0.
    position: Vec<usize>,
    /// The labels, each after its parent's.
    top_down: Vec<u32>,
    /// How many vertices have an edge. In both orders, the isolated ones come after these.
    with_edges: usize,
}

impl<'a> RootedForest<'a> {
    fn new(case: &'a [u32]) -> Option<Self> {
        let forest = Forest::from_case(case);
        let mut analysis = Analysis::default();
        analysis.analyse(forest).ok()?;
        let vertices = analysis.vertices();
        let top_down: Vec<_> =
            vertices.iter().map(|vertex| vertex.label).chain(analysis.isolated()).collect();
        let slots = top_down.len() + 1;
        let mut parent = vec![0; slots];
        let mut size = vec![1; slots];
        for vertex in vertices.iter().rev() {
            let above = vertex.parent.map_or(0, |at| vertices[at as usize].label);
            parent[vertex.label as usize] = above;
            size[above as usize] += size[vertex.label as usize];
        }
        let mut position = vec![0; slots];
        // For each label, the position at which the subtree of its next child starts.
        let mut next_free = vec![0; slots];
        for label in top_down.iter().map(|&label| label as usize) {
            position[label] = next_free[parent[label] as usize];
            next_free[parent[label] as usize] += size[label];
            next_free[label] = position[label] + 1;
        }
        Some(Self { forest, parent, size, position, top_down, with_edges: vertices.len() })
    }

    /// The positions of each subtree, the largest first. Isolated vertices are left out.
    fn subtrees(&self) -> Vec<Range<usize>> {
        let range = |label| self.position[label]..self.position[label] + self.size[label];
        let with_edges = self.top_down[..self.with_edges].iter().map(|&label| label as usize);
        let mut subtrees: Vec<_> = with_edges.map(range).collect();
        subtrees.sort_by_key(|subtree| std::cmp::Reverse(subtree.len()));
        subtrees
    }

    /// The case with only the vertices whose positions `keep` accepts. A vertex whose parent is
    /// dropped hangs from its nearest remaining ancestor.
    ///
    /// Labels and edges keep their order, and edges their direction, as the bug may depend on them.
    fn restricted_to(&self, keep: impl Fn(usize) -> bool) -> Vec<u32> {
        let mut renamed = vec![0; self.position.len()];
        let mut vertices = 0;
        for label in (1..self.position.len()).filter(|&label| keep(self.position[label])) {
            vertices += 1;
            renamed[label] = vertices;
        }
        // A dropped vertex is merged into its parent. That turns the edge between them into
        // a loop, and the edges of a dropped root into edges to 0. Both kinds are then left out.
        for label in self.top_down.iter().map(|&label| label as usize) {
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
    cut: impl FnMut(RootedForest<'a>) -> I + 'a,
) -> Neighbours<'a> {
    Box::new(RootedForest::new(case).into_iter().flat_map(cut))
}

/// If the bug needs only a large `n`, this finds a case of two numbers in one step.
fn drop_all_edges(case: &[u32]) -> Neighbours<'_> {
    Box::new([vec![case[0], 0]].into_iter())
}

/// Drops a range of the preorder. That removes the subtrees that lie within it, and shortens the
/// paths that pass through it.
fn drop_preorder_ranges(case: &[u32]) -> Neighbours<'_> {
    rooted(case, |forest| {
        shrinking_ranges(forest.with_edges)
            .map(move |dropped| forest.restricted_to(|at| !dropped.contains(&at)))
    })
}

fn keep_subtree(case: &[u32]) -> Neighbours<'_> {
    rooted(case, |forest| {
        forest.subtrees().into_iter().map(move |kept| forest.restricted_to(|at| kept.contains(&at)))
    })
}

fn drop_subtree(case: &[u32]) -> Neighbours<'_> {
    rooted(case, |forest| {
        forest
            .subtrees()
            .into_iter()
            .map(move |dropped| forest.restricted_to(|at| !dropped.contains(&at)))
    })
}

fn drop_isolated_vertices(case: &[u32]) -> Neighbours<'_> {
    rooted(case, |forest| {
        let all = forest.forest.vertices;
        let isolated = all - forest.with_edges as u32;
        shrinking_steps(isolated)
            .map(move |dropped| forest.restricted_to(|at| at < (all - dropped) as usize))
    })
}

fn drop_edges(case: &[u32]) -> Neighbours<'_> {
    let forest = Forest::from_case(case);
    Box::new(shrinking_ranges(forest.edges.len()).map(move |dropped| {
        let kept = [&forest.edges[..dropped.start], &forest.edges[dropped.end..]].concat();
        Forest { edges: &kept, ..forest }.to_case()
    }))
}

/// Numbers the vertices in preorder, or else swaps two consecutive labels.
fn relabel(case: &[u32]) -> Neighbours<'_> {
    let forest = Forest::from_case(case);
    let in_preorder = RootedForest::new(case)
        .map(|rooted| map_labels(forest, |label| rooted.position[label as usize] as u32 + 1));
    let labels = forest.edges.as_flattened().iter().copied();
    let swaps = labels.filter(|&high| high > 1).map(move |high| {
        let low = high - 1;
        map_labels(forest, |label| match label {
            _ if label == low => high,
            _ if label == high => low,
            _ => label,
        })
    });
    Box::new(in_preorder.into_iter().chain(swaps))
}

fn map_labels(forest: Forest<'_>, map: impl Fn(u32) -> u32) -> Vec<u32> {
    let edges: Vec<_> = forest.edges.iter().map(|edge| edge.map(&map)).collect();
    Forest { edges: &edges, ..forest }.to_case()
}

/// Sorts the edges, first with the smaller label of each in front, and then with their own
/// directions.
fn sort_edges(case: &[u32]) -> Neighbours<'_> {
    let forest = Forest::from_case(case);
    let orientations: [fn([u32; 2]) -> [u32; 2]; 2] = [|[a, b]| [a.min(b), a.max(b)], |edge| edge];
    Box::new(orientations.into_iter().map(move |orient| {
        let mut edges: Vec<_> = forest.edges.iter().copied().map(orient).collect();
        edges.sort_unstable();
        Forest { edges: &edges, ..forest }.to_case()
    }))
}
