//! The test files that `gen --suite` writes for the forest game.

use super::builder::{ForestBuilder, NextTree};
use super::shapes::{ALL, ASSORTED, ForestShape, PATH, RANDOM};
use super::tree::{TreeKind, TypicalValue};
use crate::game::{Shape, Statement, SuiteTest};
use crate::games::forest::ForestGame;
use crate::games::forest::statement::LARGEST_TREE;
use crate::support::nimber::Nimber;

/// The highest bit that the value of a forest within the statement can have.
const TOP_LEVEL: u32 = LARGEST_TREE.ilog2();
/// The bits of the value are spread over this many files, as one file holds too few cases for all.
const LEVEL_FILES: u32 = 4;

/// How to build one case.
struct CaseSpec {
    size: u32,
    /// The value, or `None` if any will do.
    value: Option<Nimber>,
    /// The kind and size of the trees that the forest starts with.
    first_trees: Vec<(TreeKind, u32)>,
    /// What fills the rest of it.
    next_tree: NextTree,
}

impl CaseSpec {
    fn new(shape: &ForestShape, size: u32, value: Option<u32>) -> Self {
        Self { size, value: value.map(Nimber), first_trees: Vec::new(), next_tree: shape.next_tree }
    }
}

pub fn tests() -> Vec<SuiteTest> {
    let max_size = ForestGame.limits().max_size as u32;
    let mut tests = vec![
        half_won(&RANDOM, &[4, 6, 7]),
        without_edges(vec![1]),
        half_won(&ASSORTED, &[2, 2, 3, 3, 4, 4, 5, 5, 6, 6]),
        half_won(&ASSORTED, &[16, 15, 14, 13, 12, 11, 10, 9, 8, 7]),
        half_won(&RANDOM, &[20; 10]),
        half_won(&ASSORTED, &[300, 40, 1000, 100, 30, 600, 2000, 70, 200, 50]),
        without_edges(vec![max_size, max_size - 1]),
    ];
    // For each bit, a case that is worth just that bit, and a case of 0 in which that bit cancels.
    for lowest_level in 0..LEVEL_FILES {
        let mut cases = Vec::new();
        for level in (lowest_level..=TOP_LEVEL).step_by(LEVEL_FILES as usize) {
            let value = 1 << level;
            // This is a little more than two trees with that bit need.
            let size = 2 * value + value / 4 + 6;
            cases.push(CaseSpec::new(&ASSORTED, size, Some(value)));
            cases.push(CaseSpec::new(&PATH, size, Some(0)));
        }
        tests.push(from_specs(cases));
    }
    // Sizes go both up and down, to catch programs that do not reset their state between cases.
    let sizes = [10, 900, max_size, 70, 20, 3000, 60_000, 20_000, 10_000, 6000];
    tests.extend(ALL.iter().map(|shape| half_won(shape, &sizes)));
    tests.push(from_specs(vec![CaseSpec::new(&PATH, LARGEST_TREE, None)]));
    // A tree of the maximum size, in a lost case and in a won one.
    for kind in [TreeKind::Path, TreeKind::Binomial, TreeKind::Caterpillar, TreeKind::Star] {
        let case = |value| CaseSpec {
            first_trees: vec![(kind, LARGEST_TREE)],
            ..CaseSpec::new(&PATH, max_size, Some(value))
        };
        // Only a tree that is worth its size is sure to have the top bit.
        let has_top_bit = kind.typical_value() == TypicalValue::Equal;
        tests.push(from_specs(vec![case(0), case(if has_top_bit { 1 << TOP_LEVEL } else { 1 })]));
    }
    // As many large trees as a file can hold. Their sizes differ, so that they are not copies.
    for kind in [TreeKind::Path, TreeKind::Broom, TreeKind::Deep] {
        let case = |difference| CaseSpec {
            first_trees: vec![(kind, LARGEST_TREE), (kind, LARGEST_TREE - difference)],
            ..CaseSpec::new(&PATH, max_size, None)
        };
        tests.push(from_specs(vec![case(1), case(2)]));
    }
    tests
}

/// A file of cases of these sizes that have no edges.
fn without_edges(sizes: Vec<u32>) -> SuiteTest {
    Box::new(move |_, numbers| {
        numbers.extend(sizes.iter().flat_map(|&size| [size, 0]));
        Ok(())
    })
}

/// A file of cases of these sizes. Of each two, one is worth 0 and the other a power of two.
fn half_won(shape: &'static ForestShape, sizes: &[u32]) -> SuiteTest {
    let sizes = sizes.to_vec();
    Box::new(move |rng, numbers| {
        let mut is_won = false;
        for (index, &size) in sizes.iter().enumerate() {
            is_won = if index % 2 == 0 { rng.one_in(2) } else { !is_won };
            let level = rng.between(0, shape.reach(size).ilog2());
            let value = if is_won { 1 << level } else { 0 };
            shape.build(size, Some(Nimber(value)), rng, numbers)?;
        }
        Ok(())
    })
}

fn from_specs(cases: Vec<CaseSpec>) -> SuiteTest {
    Box::new(move |rng, numbers| {
        for case in &cases {
            let mut builder = ForestBuilder::new(case.size, case.value, rng)?;
            for &(kind, size) in &case.first_trees {
                builder.add_tree(kind, size)?;
            }
            builder.finish(case.next_tree, numbers)?;
        }
        Ok(())
    })
}
