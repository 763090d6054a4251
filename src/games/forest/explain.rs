//! Why a forest has its value: what each tree is worth, and every winning move.

mod picture;

use std::cmp::Reverse;

use self::picture::Diagram;
use super::{Analysis, Forest, ForestGame};
use crate::error::Counted;
use crate::game::{Explain, Explanation};
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;

/// The maximum number of trees, and of winning moves, that are listed one by one.
const MAX_LISTED: usize = 20;
/// The maximum number of vertices for a picture in a terminal.
const MAX_TEXT_VERTICES: u32 = 40;
/// The maximum number of vertices for a picture in SVG.
const MAX_SVG_VERTICES: u32 = 120;

impl Explain for ForestGame {
    fn explain(&self, case: &[u32], value: Nimber) -> Result<Explanation, OutOfMemory> {
        let forest = Forest::from_case(case);
        let mut analysis = Analysis::default();
        analysis.analyse(forest)?;
        let is_small = (1..=MAX_SVG_VERTICES).contains(&forest.vertices);
        let diagram = is_small.then(|| Diagram::new(&analysis));
        let for_text = diagram.as_ref().filter(|_| forest.vertices <= MAX_TEXT_VERTICES);
        Ok(Explanation {
            rule: "Each tree hangs from its smallest label. The value is the xor of the trees' \
                   values."
                .into(),
            parts: table(&analysis, forest.vertices)?,
            moves: value.is_win().then(|| describe_moves(&analysis)),
            sketch: for_text.map(Diagram::to_text),
            drawing: diagram.as_ref().map(Diagram::to_svg),
        })
    }

    fn describe(&self, case: &[u32]) -> Result<Option<String>, OutOfMemory> {
        let (mut analysis, mut depths) = (Analysis::default(), Vec::<u32>::new());
        analysis.analyse(Forest::from_case(case))?;
        depths.try_reserve(analysis.vertices().len())?;
        for vertex in analysis.vertices() {
            depths.push(vertex.parent.map_or(0, |parent| depths[parent as usize] + 1));
        }
        Ok(Some(format!("depth {}", depths.into_iter().max().unwrap_or(0))))
    }
}

struct Tree {
    root: u32,
    size: u32,
    value: Nimber,
}

/// The trees that have an edge, the largest first.
fn trees(analysis: &Analysis) -> Result<Vec<Tree>, OutOfMemory> {
    let mut trees = Vec::new();
    // For each vertex so far, the index of its tree.
    let mut tree_of = Vec::new();
    tree_of.try_reserve(analysis.vertices().len())?;
    for vertex in analysis.vertices() {
        let tree = vertex.parent.map_or(trees.len() as u32, |parent| tree_of[parent as usize]);
        if vertex.parent.is_none() {
            trees.try_reserve(1)?;
            trees.push(Tree { root: vertex.label, size: 0, value: vertex.value });
        }
        trees[tree as usize].size += 1;
        tree_of.push(tree);
    }
    trees.sort_unstable_by_key(|tree| (Reverse(tree.size), tree.root));
    Ok(trees)
}

/// A row for each of the largest trees, one for the other trees, one for the isolated vertices and
/// one for the total. The values are also in binary, so that the xor can be checked by eye.
fn table(analysis: &Analysis, vertices: u32) -> Result<Vec<Vec<String>>, OutOfMemory> {
    let trees = trees(analysis)?;
    let (listed, rest) = trees.split_at(trees.len().min(MAX_LISTED));
    let mut rows = Vec::new();
    for tree in listed {
        rows.push((format!("root {}", tree.root), tree.size, tree.value));
    }
    if !rest.is_empty() {
        let size = rest.iter().map(|tree| tree.size).sum();
        let value = rest.iter().fold(Nimber::ZERO, |sum, tree| sum ^ tree.value);
        rows.push((format!("{} more", rest.len()), size, value));
    }
    let isolated = analysis.isolated_count();
    if isolated > 0 {
        rows.push(("isolated".into(), isolated, Nimber(isolated % 2)));
    }
    rows.push(("all".into(), vertices, analysis.value()));

    let max_value = rows.iter().map(|(.., value)| value.0).fold(1, u32::max);
    let bits = max_value.ilog2() as usize + 1;
    let mut table = vec![["tree", "vertices", "value", "binary"].map(String::from).into()];
    for (name, size, Nimber(value)) in rows {
        table.push(vec![name, size.to_string(), value.to_string(), format!("{value:0bits$b}")]);
    }
    Ok(table)
}

/// A sentence that counts the winning moves, and names those with the smallest labels.
fn describe_moves(analysis: &Analysis) -> String {
    // There may be billions of isolated vertices, so they are counted, and only a few are listed.
    let with_edges =
        analysis.vertices().iter().filter(|vertex| !vertex.value_after.is_win()).count();
    let isolated = if analysis.isolated_vertices_win() { analysis.isolated_count() } else { 0 };
    let count = with_edges as u64 + u64::from(isolated);
    let mut labels: Vec<_> = analysis.winning_moves().take(with_edges + MAX_LISTED).collect();
    labels.sort_unstable();
    let mut words: Vec<_> = labels.iter().take(MAX_LISTED).map(u32::to_string).collect();
    let more = count - words.len() as u64;
    if more > 0 {
        words.push(format!("one of {more} more"));
    }
    let last = words.pop().unwrap_or_default();
    let choices = if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) };
    let count = Counted(count, "winning move");
    format!("{count}: pick vertex {choices}, which deletes it and its ancestors.")
}
