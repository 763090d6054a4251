//! The test files that `gen --suite` writes for the forest game.
//!
//! They are planned for the statement's limits. Within lower ones each case is cut down to fit, and
//! cases that no longer fit into one file go into several.

use std::iter;

use super::builder::ForestBuilder;
use super::exhaustive::{all_forests, tree_sizes};
use super::shapes::{ALL, ASSORTED, ForestShape, PATH, RANDOM};
use super::tree::{TreeKind, TypicalValue};
use super::unlabelled::UnlabelledForest;
use crate::game::{Constraints, Generate, Shape, SuiteTest};
use crate::games::bits::top_bit;
use crate::games::forest::ForestGame;
use crate::games::forest::statement::Maxima;
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;
use crate::support::rng::Rng;

/// The bits of the value are spread over this many files, as one file holds too few cases for all.
const LEVEL_FILES: u32 = 4;
/// A forest up to this size hides most mistakes, so limits that allow no other need many more.
const TINY: u32 = 12;
/// Limits that allow little beyond this size get every forest up to it.
const EXHAUSTIVE: u32 = 7;

/// What a case is to be worth, where the limits allow that.
#[derive(Clone, Copy)]
enum Value {
    Any,
    Exact(u32),
    /// Of each two such cases in a file, one is worth 0 and the other a power of two.
    HalfWon,
}

/// How to build one case.
#[derive(Clone)]
struct CaseSpec {
    shape: &'static ForestShape,
    size: u32,
    value: Value,
    /// The kind and size of the trees that the forest starts with. The shape fills the rest of it.
    first_trees: Vec<(TreeKind, u32)>,
    /// The depths of its vertices in preorder, if only its labels are left to chance.
    depths: Option<Vec<u32>>,
}

impl CaseSpec {
    fn new(shape: &'static ForestShape, size: u32, value: Value) -> Self {
        Self { shape, size, value, first_trees: Vec::new(), depths: None }
    }
}

/// The tests so far.
struct Plan {
    limits: Constraints,
    max: Maxima,
    tests: Vec<SuiteTest>,
}

pub fn samples(limits: &Constraints) -> Vec<SuiteTest> {
    let mut plan = Plan::new(limits);
    let case = |(size, value)| CaseSpec::new(&RANDOM, size, Value::Exact(value));
    plan.add("A sample", [(3, 2), (5, 0), (8, 1)].map(case));
    plan.tests
}

pub fn tests(limits: &Constraints) -> Vec<SuiteTest> {
    let mut plan = Plan::new(limits);
    let largest = plan.max.vertices;
    plan.add("Tiny forests", half_won(&RANDOM, &[4, 6, 7]));
    plan.add_without_edges("A single vertex", &[1]);
    plan.add("Tiny forests that grow", half_won(&ASSORTED, &[2, 2, 3, 3, 4, 4, 5, 5, 6, 6]));
    let falling = [16, 15, 14, 13, 12, 11, 10, 9, 8, 7];
    plan.add("Small forests that shrink", half_won(&ASSORTED, &falling));
    plan.add("Small forests of one size", half_won(&RANDOM, &[20; 10]));
    let medium = [300, 40, 1000, 100, 30, 600, 2000, 70, 200, 50];
    plan.add("Forests of mixed sizes", half_won(&ASSORTED, &medium));
    plan.add_without_edges("The most vertices, and no edge", &[largest, largest - 1]);
    if limits.is_lowered() {
        plan.add_tiny_forests();
        plan.add_every_forest();
    }
    plan.add_levels();
    plan.add_shapes();
    plan.add_largest_trees();
    if limits.is_lowered() {
        plan.add_bounds();
    }
    plan.tests
}

fn half_won(shape: &'static ForestShape, sizes: &[u32]) -> Vec<CaseSpec> {
    sizes.iter().map(|&size| CaseSpec::new(shape, size, Value::HalfWon)).collect()
}

impl Plan {
    fn new(limits: &Constraints) -> Self {
        Self { limits: *limits, max: Maxima::of(limits), tests: Vec::new() }
    }

    /// Files full of tiny forests, which take the place of the variety that larger ones have.
    fn add_tiny_forests(&mut self) {
        let Maxima { vertices, edges, cases, total_vertices, tree } = self.max;
        let is_narrow = vertices.min(edges).min(tree) <= TINY;
        for file in 0..if is_narrow { 24 } else { 4 } {
            // What one case leaves behind shows only in a later one, so some files hold many.
            let largest = (total_vertices / [1, 2, 3][file % 3]).clamp(2, vertices.min(TINY));
            let case = |index: usize| {
                let value =
                    if (file + index).is_multiple_of(3) { Value::Any } else { Value::Exact(0) };
                let size = largest - (index as u32 % 4).min(largest - 2);
                CaseSpec::new([&RANDOM, &PATH, &ASSORTED][(file / 3 + index) % 3], size, value)
            };
            let files = self.fit((0..cases as usize).map(case));
            files.into_iter().take(1).for_each(|file| self.add("Tiny forests, mostly lost", file));
        }
    }

    /// Within very low limits, a mistake may show on only one forest.
    fn add_every_forest(&mut self) {
        let Maxima { vertices, edges, tree, .. } = self.max;
        if vertices > EXHAUSTIVE + 2 && edges >= EXHAUSTIVE {
            return;
        }
        let is_wanted = |depths: &Vec<u32>| {
            let sizes = tree_sizes(depths);
            // Two vertices without edges only cancel.
            sizes.clone().filter(|&size| size == 1).count() <= 1
                && sizes.clone().all(|size| size <= tree)
                && sizes.map(|size| size - 1).sum::<u32>() <= edges
        };
        let forests = (1..=vertices.min(EXHAUSTIVE)).rev().flat_map(all_forests).filter(is_wanted);
        let case = |depths: Vec<u32>| CaseSpec {
            size: depths.len() as u32,
            depths: Some(depths),
            ..CaseSpec::new(&PATH, 0, Value::Any)
        };
        // Where there are few, each comes several times, since a mistake may also need certain labels.
        let copies = if vertices <= 5 || edges <= 3 { 4 } else { 1 };
        let cases = forests.flat_map(|depths| iter::repeat_n(depths, copies)).map(case);
        self.add("Every tiny forest in turn", cases);
    }

    /// For each bit, a case that is worth just that bit, and a case of 0 in which that bit cancels.
    fn add_levels(&mut self) {
        for lowest in 0..LEVEL_FILES {
            let levels = (lowest..=self.max.tree.ilog2()).step_by(LEVEL_FILES as usize);
            let cases = levels.map(|level| 1 << level).flat_map(|value| {
                // This is a little more than two trees with that bit need.
                let size = 2 * value + value / 4 + 6;
                [(&ASSORTED, value), (&PATH, 0)]
                    .map(|(shape, value)| CaseSpec::new(shape, size, Value::Exact(value)))
            });
            self.add("Values of one bit, and zeros in which that bit cancels", cases);
        }
    }

    fn add_shapes(&mut self) {
        let largest = self.max.vertices;
        // Sizes go both up and down, to catch programs that do not reset their state between cases.
        let sizes = [10, 900, largest, 70, 20, 3000, 60_000, 20_000, 10_000, 6000];
        for &shape in ALL {
            let mut cases = half_won(shape, &sizes);
            if self.fit(cases.clone()).len() > 1 {
                let values = [0, top_bit(shape.reach(largest, &self.limits))];
                cases = values.map(|it| CaseSpec::new(shape, largest, Value::Exact(it))).into();
            }
            self.add(&format!("The shape {}: {}", shape.name(), shape.about()), cases);
        }
    }

    fn add_largest_trees(&mut self) {
        let Maxima { vertices, tree, .. } = self.max;
        self.add("The longest path, alone", [CaseSpec::new(&PATH, tree, Value::Any)]);
        for kind in [TreeKind::Path, TreeKind::Binomial, TreeKind::Caterpillar, TreeKind::Star] {
            let case = |value| CaseSpec {
                first_trees: vec![(kind, tree)],
                ..CaseSpec::new(&PATH, vertices, Value::Exact(value))
            };
            // Only a tree that is worth its size is sure to have the top bit.
            let has_top_bit = kind.typical_value() == TypicalValue::Equal;
            let won = if has_top_bit { top_bit(tree) } else { 1 };
            self.add(&format!("The largest tree, of the kind {kind:?}"), [case(0), case(won)]);
        }
        // Their sizes differ, so that they are not copies.
        for kind in [TreeKind::Path, TreeKind::Broom, TreeKind::Deep] {
            let case = |difference| CaseSpec {
                first_trees: vec![(kind, tree), (kind, tree.saturating_sub(difference))],
                ..CaseSpec::new(&PATH, vertices, Value::Any)
            };
            self.add(&format!("Large trees of the kind {kind:?}"), [case(1), case(2)]);
        }
    }

    /// The bounds that the other tests are sure to reach only within the statement's own limits.
    fn add_bounds(&mut self) {
        let Maxima { vertices, cases, total_vertices, tree, .. } = self.max;
        let first_trees = vec![(TreeKind::Deep, tree); vertices.div_ceil(tree) as usize];
        let densest = CaseSpec { first_trees, ..CaseSpec::new(&PATH, vertices, Value::Any) };
        self.add("The most edges", [densest]);
        let share = |index| CaseSpec::new(&ASSORTED, (total_vertices + index) / cases, Value::Any);
        self.add("The most cases, with the most vertices in all", (0..cases).map(share));
    }

    /// Adds files of cases of these sizes that have no edges.
    fn add_without_edges(&mut self, about: &str, sizes: &[u32]) {
        for file in self.fit(half_won(&PATH, sizes)) {
            self.tests.push(SuiteTest::new(about, move |_, numbers| {
                numbers.extend(file.iter().flat_map(|case| [case.size, 0]));
                Ok(())
            }));
        }
    }

    fn add(&mut self, about: &str, cases: impl IntoIterator<Item = CaseSpec>) {
        for file in self.fit(cases) {
            let limits = self.limits;
            let build = move |rng: &mut _, numbers: &mut _| build(&file, &limits, rng, numbers);
            self.tests.push(SuiteTest::new(about, build));
        }
    }

    /// Cuts the cases down to the limits, and divides them among as many files as they then need.
    fn fit(&self, cases: impl IntoIterator<Item = CaseSpec>) -> Vec<Vec<CaseSpec>> {
        let mut files: Vec<Vec<CaseSpec>> = Vec::new();
        for mut case in cases {
            case.size = case.size.min(self.max.vertices);
            let has_room = |file: &&mut Vec<CaseSpec>| {
                let total = file.iter().map(|it| it.size).sum::<u32>() + case.size;
                file.len() < self.max.cases as usize && total <= self.max.total_vertices
            };
            match files.last_mut().filter(has_room) {
                Some(file) => file.push(case),
                None => files.push(vec![case]),
            }
        }
        files
    }
}

fn build(
    cases: &[CaseSpec],
    limits: &Constraints,
    rng: &mut Rng,
    numbers: &mut Vec<u32>,
) -> Result<(), OutOfMemory> {
    let mut is_won = false;
    for (index, &CaseSpec { shape, size, value, ref first_trees, ref depths }) in
        cases.iter().enumerate()
    {
        if let Some(depths) = depths {
            UnlabelledForest::from_depths(depths).write_shuffled(rng, numbers)?;
            continue;
        }
        let wanted = match value {
            Value::Any => None,
            Value::Exact(value) => Some(value),
            Value::HalfWon => {
                is_won = if index % 2 == 0 { rng.one_in(2) } else { !is_won };
                let level = rng.between(0, shape.reach(size, limits).ilog2());
                Some(u32::from(is_won) << level)
            }
        };
        let wanted = wanted.filter(|it| ForestGame.values(size, limits).contains(it)).map(Nimber);
        if first_trees.is_empty() {
            shape.build(size, wanted, limits, rng, numbers)?;
            continue;
        }
        let mut builder = ForestBuilder::new(size, wanted, limits, rng)?;
        first_trees.iter().try_for_each(|&(kind, size)| builder.force_tree(kind, size))?;
        builder.finish(shape.next_tree, numbers)?;
    }
    Ok(())
}
