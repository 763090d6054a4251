//! Why a forest has its value: what each tree is worth, and every winning move.

mod picture;

use std::cmp::Reverse;

use super::{Analysis, Forest, ForestGame};
use crate::error::Counted;
use crate::game::{Explain, Explanation};
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;

/// The most trees, and the most moves, that are listed.
const MOST_LISTED: usize = 20;
const MOST_SKETCHED: u32 = 40;
const MOST_DRAWN: u32 = 120;

impl Explain for ForestGame {
    fn explain(&self, case: &[u32], value: Nimber) -> Result<Explanation, OutOfMemory> {
        let forest = Forest::from_case(case);
        let mut analysis = Analysis::default();
        analysis.analyse(forest)?;
        let is_small = (1..=MOST_DRAWN).contains(&forest.vertices);
        let outline = is_small.then(|| picture::Outline::new(&analysis));
        let sketched = outline.as_ref().filter(|_| forest.vertices <= MOST_SKETCHED);
        Ok(Explanation {
            rule: "Each tree hangs from its smallest label. The value is the xor of the trees' values."
                .into(),
            parts: parts(&analysis, forest.vertices)?,
            moves: value.is_win().then(|| moves(&analysis)),
            sketch: sketched.map(picture::Outline::sketch),
            drawing: outline.as_ref().map(picture::Outline::draw),
        })
    }
}

struct Tree {
    root: u32,
    size: u32,
    value: Nimber,
}

/// The trees that have an edge, the largest first.
fn trees(analysis: &Analysis) -> Result<Vec<Tree>, OutOfMemory> {
    let (mut trees, mut tree_of) = (Vec::new(), Vec::new());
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

fn parts(analysis: &Analysis, vertices: u32) -> Result<Vec<Vec<String>>, OutOfMemory> {
    let trees = trees(analysis)?;
    let (listed, rest) = trees.split_at(trees.len().min(MOST_LISTED));
    let part = |tree: &Tree| (format!("root {}", tree.root), tree.size, tree.value);
    let mut parts: Vec<_> = listed.iter().map(part).collect();
    if !rest.is_empty() {
        let value = rest.iter().fold(Nimber::ZERO, |sum, tree| sum ^ tree.value);
        parts.push((format!("{} more", rest.len()), rest.iter().map(|it| it.size).sum(), value));
    }
    if let isolated @ 1.. = analysis.isolated_count() {
        parts.push(("isolated".into(), isolated, Nimber(isolated % 2)));
    }
    let bits = parts.iter().fold(1, |bits, (.., value)| bits | value.0).ilog2() as usize + 1;
    parts.push(("all".into(), vertices, analysis.value()));
    let row = |(name, size, Nimber(value)): (String, u32, _)| {
        vec![name, size.to_string(), value.to_string(), format!("{value:0bits$b}")]
    };
    let headings = ["tree", "vertices", "value", "binary"].map(String::from).into();
    Ok([headings].into_iter().chain(parts.into_iter().map(row)).collect())
}

fn moves(analysis: &Analysis) -> String {
    // Isolated vertices may be billions, so they are counted and not visited.
    let linked = analysis.vertices().iter().filter(|vertex| !vertex.leaves.is_win()).count();
    let isolated = if analysis.value() == Nimber(1) { analysis.isolated_count() } else { 0 };
    let count = linked as u64 + u64::from(isolated);
    let mut labels: Vec<_> = analysis.winning_moves().take(linked + MOST_LISTED).collect();
    labels.sort_unstable();
    let mut words: Vec<_> = labels.iter().take(MOST_LISTED).map(u32::to_string).collect();
    if let more @ 1.. = count - words.len() as u64 {
        words.push(format!("one of {more} more"));
    }
    let last = words.pop().unwrap_or_default();
    let choices = if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) };
    let count = Counted(count, "winning move");
    format!("{count}: pick vertex {choices}, which deletes it and its ancestors.")
}
