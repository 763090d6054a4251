//! The tests of a judge-ready suite.

use super::nursery::{NextTree, Nursery};
use super::shapes::{ALL, ASSORTED, ForestShape, PATH, RANDOM};
use super::tree::{Habit, Species};
use crate::game::{Shape, Statement, SuiteTest};
use crate::games::forest::ForestGame;
use crate::games::forest::statement::LARGEST_TREE;
use crate::nimber::Nimber;

const TOP_LEVEL: u32 = LARGEST_TREE.ilog2();

/// One case: its size, its value, the trees that it starts with, and what fills the rest.
struct Plan(u32, Option<u32>, Vec<(Species, u32)>, NextTree);

pub fn tests() -> Vec<SuiteTest> {
    let full = ForestGame.limits().most_size as u32;
    let mut tests = vec![
        alternating(&RANDOM, &[4, 6, 7]),
        fixed(&[1, 0]),
        alternating(&ASSORTED, &[2, 2, 3, 3, 4, 4, 5, 5, 6, 6]),
        alternating(&ASSORTED, &[16, 15, 14, 13, 12, 11, 10, 9, 8, 7]),
        alternating(&RANDOM, &[20; 10]),
        alternating(&ASSORTED, &[300, 40, 1000, 100, 30, 600, 2000, 70, 200, 50]),
        fixed(&[full, 0, full - 1, 0]),
    ];
    // Every level, from a tree that is just large enough, and a 0 in which that level cancels.
    for lowest in 0..4 {
        let levels = (lowest..=TOP_LEVEL).step_by(4).map(|level| 1 << level);
        let pair = |value: u32| {
            let size = 2 * value + value / 4 + 6;
            [(value, &ASSORTED), (0, &PATH)]
                .map(|(value, shape)| Plan(size, Some(value), vec![], shape.next_tree))
        };
        tests.push(planned(levels.flat_map(pair).collect()));
    }
    // Large cases come before small ones and after them, for state that is left in between.
    let sizes = [10, 900, full, 70, 20, 3000, 60_000, 20_000, 10_000, 6000];
    tests.extend(ALL.iter().map(|shape| alternating(shape, &sizes)));
    tests.push(planned(vec![Plan(LARGEST_TREE, None, vec![], PATH.next_tree)]));
    // The largest trees: alone at the top level, cancelled, and as many as a file holds.
    for species in [Species::Path, Species::Binomial, Species::Caterpillar, Species::Star] {
        let one = |value| Plan(full, Some(value), vec![(species, LARGEST_TREE)], PATH.next_tree);
        // Only a tree that is worth its size is sure to hold the top bit.
        let top = if matches!(species.habit(), Habit::Tight) { 1 << TOP_LEVEL } else { 1 };
        tests.push(planned(vec![one(0), one(top)]));
    }
    for species in [Species::Path, Species::Broom, Species::Deep] {
        let trees = |less| vec![(species, LARGEST_TREE), (species, LARGEST_TREE - less)];
        let pair = [1, 2].map(|less| Plan(full, None, trees(less), PATH.next_tree));
        tests.push(planned(pair.into()));
    }
    tests
}

fn fixed(cases: &[u32]) -> SuiteTest {
    let cases = cases.to_vec();
    Box::new(move |_, numbers| {
        numbers.extend(&cases);
        Ok(())
    })
}

/// Cases of which every other one is worth 0, and the rest a power of two.
fn alternating(shape: &'static ForestShape, sizes: &[u32]) -> SuiteTest {
    let sizes = sizes.to_vec();
    Box::new(move |rng, numbers| {
        let mut is_won = false;
        sizes.iter().enumerate().try_for_each(|(index, &size)| {
            is_won = if index % 2 == 0 { rng.one_in(2) } else { !is_won };
            let value = u32::from(is_won) << rng.between(0, shape.reach(size).ilog2());
            shape.build(size, Some(Nimber(value)), rng, numbers)
        })
    })
}

fn planned(plans: Vec<Plan>) -> SuiteTest {
    Box::new(move |rng, numbers| {
        plans.iter().try_for_each(|Plan(size, value, trees, next_tree)| {
            let mut nursery = Nursery::new(*size, value.map(Nimber), rng)?;
            trees.iter().try_for_each(|&(species, size)| nursery.plant(species, size))?;
            nursery.finish(*next_tree, numbers)
        })
    })
}
