//! Which input each launch gets: a function of the seed and the launch's number alone.
//!
//! | Launches | Inputs |
//! | --- | --- |
//! | The opening | Tiny cases, whose failures are the easiest to read |
//! | Then, while the game's suite lasts | Its tests, in turn with small cases |
//! | Then, in rounds | One launch at the largest size, a few of any size, and many small ones |
//!
//! The suite comes early because it reaches every bound and sharp value in few launches, which is
//! all that a slow program has time for.

use std::fmt;
use std::num::NonZeroU32;

use crate::game::{Game, MOST_ITEMS, SuiteTest};
use crate::generate::{MIXED, Outcome, Recipe, RecipeError};
use crate::memory::OutOfMemory;
use crate::rng::Rng;
use crate::shard::Shard;

const OPENING: u64 = 32;
/// How many cases are drawn in search of a tiny one.
const TINY_TRIES: u32 = 64;
/// Up to this size, a case costs far less than a launch.
const SMALL: u32 = 64;
/// A full-size launch costs about as much as this many small ones, so each kind gets a like share.
const ROUND: u64 = 32;

/// What a search is asked to try.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Fixes every input.
    pub seed: u64,
    /// One of the game's shapes, or [`MIXED`].
    pub shape: String,
    /// The size to dwell on and never pass. The statement's largest is never passed either.
    pub size: Option<NonZeroU32>,
    /// The cases in each launch, whatever the statement allows.
    pub pack: Option<NonZeroU32>,
}

impl Plan {
    /// All shapes and sizes.
    pub fn new(seed: u64) -> Self {
        Self { seed, shape: MIXED.into(), size: None, pack: None }
    }

    /// The same plan with a seed that no other of as many shards gets, even from another seed below
    /// 2^32. Each shard follows the whole schedule.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        let seed = self.seed.wrapping_mul(shard.count().into()).wrapping_add(shard.index().into());
        Self { seed, ..self }
    }
}

/// The inputs of a search.
pub struct Schedule {
    pub(super) game: &'static dyn Game,
    pub(super) plan: Plan,
    largest: u32,
    /// Empty if the plan rules out some of its tests.
    suite: Vec<SuiteTest>,
}

impl Schedule {
    /// The schedule of a plan.
    ///
    /// # Errors
    ///
    /// If the game has no such shape.
    pub fn new(game: &'static dyn Game, plan: Plan) -> Result<Self, RecipeError> {
        let max_size = u32::try_from(game.limits().most_size).unwrap_or(MOST_ITEMS);
        let largest = plan.size.map_or(max_size, |size| size.get().min(max_size));
        Recipe::new(game, &plan.shape, largest, Outcome::Natural)?;
        let is_free = plan.shape.eq_ignore_ascii_case(MIXED) && plan.pack.is_none();
        let suite = if is_free && largest == max_size { game.suite() } else { Vec::new() };
        Ok(Self { game, plan, largest, suite })
    }

    /// The largest size of a case.
    pub fn largest(&self) -> u32 {
        self.largest
    }

    /// The cases of a launch, from 0, back to back.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    pub fn input(&self, launch: u64) -> Result<Vec<u32>, OutOfMemory> {
        let (rng, mut numbers) = (&mut Rng::new(self.plan.seed, launch), Vec::new());
        let (size, tries) = match self.turn(launch, rng) {
            Turn::Suite(index) => return self.suite[index](rng, &mut numbers).map(|()| numbers),
            Turn::Tiny(size) => (size, TINY_TRIES),
            Turn::Size(size) => (size, 1),
        };
        for size in self.sizes(size.min(self.largest), rng) {
            let start = numbers.len();
            for tries_left in (0..tries).rev() {
                numbers.truncate(start);
                self.recipe(size, rng).case(rng.word(), 0, &mut numbers)?;
                if tries_left > 0 && self.game.raw_game(&numbers[start..]).is_some() {
                    break;
                }
            }
        }
        Ok(numbers)
    }

    fn turn(&self, launch: u64, rng: &mut Rng) -> Turn {
        let (largest, tests) = (self.largest, self.suite.len() as u64);
        let Some(turn) = launch.checked_sub(OPENING) else {
            let kind = if launch < OPENING * 3 / 4 { Turn::Tiny } else { Turn::Size };
            return kind(2 + launch as u32 / 4);
        };
        let Some(turn) = turn.checked_sub(2 * tests) else {
            // One test in four comes from the large end, which a slow program would never get to.
            return match (turn % 2, turn / 2) {
                (0, _) => Turn::small(rng),
                (_, test) if test % 4 == 3 => Turn::Suite((tests - 1 - test / 4) as usize),
                (_, test) => Turn::Suite((test - test / 4) as usize),
            };
        };
        let round = turn / ROUND;
        match turn % ROUND {
            8 if tests > 0 && round.is_multiple_of(2) => Turn::Suite((round / 2 % tests) as usize),
            0 | 8 | 16 => Turn::Size(rng.magnitude(SMALL.min(largest), largest)),
            24 if rng.one_in(4) => Turn::Size(rng.between(largest.div_ceil(2), largest)),
            24 => Turn::Size(largest),
            step if step % 4 == 3 && self.plan.size.is_some() => Turn::Size(largest),
            _ => Turn::small(rng),
        }
    }

    /// The sizes of a launch's cases, of which one is `size`. They differ, in no order, because
    /// leftover state shows when a smaller case follows a larger one.
    fn sizes(&self, size: u32, rng: &mut Rng) -> Vec<u32> {
        let limits = self.game.limits();
        let max_cases = u32::try_from(limits.most_cases).unwrap_or(u32::MAX).min(1000);
        let (cases, total) = match self.plan.pack {
            Some(pack) => {
                let each = if self.plan.size.is_some() { size } else { SMALL };
                let total = (u64::from(pack.get()) * u64::from(each)).min(MOST_ITEMS.into());
                (pack.get(), total.max(limits.most_total_size))
            }
            None if rng.one_in(8) => (rng.between(1, max_cases), limits.most_total_size),
            None => (max_cases, limits.most_total_size),
        };
        // Each case has a size of 1 set aside for it.
        let mut spare = total.saturating_sub(cases.into());
        let mut sizes: Vec<_> = (0..cases)
            .map(|index| {
                let wanted = match rng.below(4) {
                    _ if index == 0 => size,
                    0 => size,
                    1 => rng.between(size.div_ceil(2), size),
                    2 => rng.between(1, size),
                    _ => rng.magnitude(1, size),
                };
                let extra = spare.min(u64::from(wanted) - 1);
                spare -= extra;
                1 + extra as u32
            })
            .collect();
        rng.shuffle(&mut sizes);
        sizes
    }

    fn recipe(&self, size: u32, rng: &mut Rng) -> Recipe {
        let recipe = |outcome| Recipe::new(self.game, &self.plan.shape, size, outcome);
        let balanced = recipe(Outcome::Balanced).expect("the shape and the size were checked");
        // Only the top level makes full use of a size, so it gets more than its share.
        match balanced.sharp_values().last() {
            Some(&top) if rng.one_in(8) => recipe(Outcome::Exact(top)).unwrap_or(balanced),
            _ => balanced,
        }
    }
}

/// What a launch gets.
enum Turn {
    /// This test of the suite.
    Suite(usize),
    /// Cases up to this size.
    Size(u32),
    /// The same, but small in every other way too if they can be: within reach of the raw rules.
    Tiny(u32),
}

impl Turn {
    fn small(rng: &mut Rng) -> Self {
        match rng.below(16) {
            0 => Self::Size(1),
            1..4 => Self::Tiny(rng.between(1, 8)),
            _ => Self::Size(rng.magnitude(2, SMALL)),
        }
    }
}

impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, plan, .. } = self;
        f.debug_struct("Schedule").field("game", game).field("plan", plan).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::{Measures, Reached};
    use crate::judge::Test;
    use crate::registry::GAMES;
    use crate::shard::Shard;

    fn tests(game: &'static dyn Game, plan: Plan, count: u64) -> impl Iterator<Item = Test> {
        let schedule = Schedule::new(game, plan).unwrap();
        (0..count).map(move |launch| Test::solve(game, schedule.input(launch).unwrap()).unwrap())
    }

    #[test]
    fn few_launches_reach_every_bound_sharp_value_and_magnitude_and_most_are_cheap() {
        for &game in GAMES {
            let limits = game.limits();
            let (mut reached, mut cheap) = (Reached::default(), 0);
            let (mut values, mut magnitudes) = (HashSet::new(), HashSet::new());
            for (launch, test) in tests(game, Plan::new(1), 800).enumerate() {
                assert!(limits.allow(test.cases()), "{game:?}, launch {launch}");
                assert!(launch >= OPENING as usize || test.numbers().len() < 200);
                if launch < 256 {
                    reached = reached | Measures::of(limits, test.cases()).reached();
                    values.extend(test.values().iter().copied());
                }
                magnitudes.extend(test.cases().map(|case| (limits.size.of)(case).ilog2()));
                cheap += usize::from(test.numbers().len() < 2000);
            }
            assert_eq!(limits.unreached(reached), [""; 0]);
            let largest =
                Recipe::new(game, MIXED, limits.most_size as u32, Outcome::First).unwrap();
            assert!(largest.sharp_values().iter().all(|value| values.contains(value)), "{game:?}");
            assert_eq!(magnitudes.len() as u32, limits.most_size.ilog2() + 1, "{game:?}");
            assert!(cheap > 600, "{game:?}: {cheap}");
        }
    }

    #[test]
    fn a_size_is_reached_and_never_passed_and_a_pack_is_exact() {
        for (&game, size) in GAMES.iter().flat_map(|game| [(game, 1), (game, 20)]) {
            let pack = NonZeroU32::new(37);
            let plan = Plan { size: NonZeroU32::new(size), pack, ..Plan::new(2) };
            let largest = tests(game, plan, 100).map(|test| {
                assert_eq!(test.values().len(), 37);
                test.cases().map(game.limits().size.of).max()
            });
            assert_eq!(largest.max().flatten(), Some(size.into()));
        }
    }

    #[test]
    fn shards_draw_disjoint_seeds() {
        let shards = ["1/3", "2/3", "3/3"].map(|text| text.parse::<Shard>().unwrap());
        let seeds = (0..5).flat_map(|seed| shards.map(|shard| Plan::new(seed).shard(shard).seed));
        assert_eq!(seeds.collect::<HashSet<_>>().len(), 15);
        assert_eq!(Plan::new(7).shard(Shard::WHOLE).seed, 7);
    }
}
