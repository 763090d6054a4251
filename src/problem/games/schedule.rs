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

use crate::error::InputError;
use crate::game::statement::Measures;
use crate::game::text::file_text;
use crate::game::{Constraints, Game, MAX_ITEMS, SuiteTest};
use crate::games::recipe::{MIXED, Outcome, Recipe, RecipeError, require_lost_case};
use crate::input::Bytes;
use crate::problem::{Coverage, Generator};
use crate::support::memory::OutOfMemory;
use crate::support::rng::Rng;
use crate::support::workers::IsUnwanted;
use crate::testset::Shard;

const OPENING: u64 = 32;
/// How many cases are drawn in search of a tiny one.
const TINY_TRIES: u32 = 64;
/// Up to this size, a case costs far less than a launch.
const SMALL: u32 = 64;
/// A full-size launch costs about as much as this many small ones, so each kind gets a like share.
const ROUND: u64 = 32;

/// What a search is asked to try.
#[derive(Clone, Debug)]
pub struct SearchSpace {
    /// Fixes every input.
    pub seed: u64,
    /// One of the game's shapes, or [`MIXED`].
    pub shape: String,
    /// The largest size of a case, which a quarter of the launches then have. It is capped at the
    /// largest that the limits allow.
    pub size: Option<NonZeroU32>,
    /// The cases in each launch, whatever the statement allows.
    pub pack: Option<NonZeroU32>,
}

impl SearchSpace {
    /// All shapes and sizes.
    pub fn new(seed: u64) -> Self {
        Self { seed, shape: MIXED.into(), size: None, pack: None }
    }

    /// The same space with this shard's own seed. Each shard follows the whole schedule, and no two
    /// get the same seed, even if they start from different ones below 2^32.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        let seed = self.seed.wrapping_mul(shard.count().into()).wrapping_add(shard.index().into());
        Self { seed, ..self }
    }
}

/// The inputs of a search.
pub struct Schedule {
    game: &'static dyn Game,
    limits: Constraints,
    space: SearchSpace,
    largest: u32,
    /// Empty if the search space rules out some of its tests.
    suite: Vec<SuiteTest>,
}

impl Schedule {
    /// The schedule of the inputs in `space`.
    ///
    /// # Errors
    ///
    /// If the game has no such shape.
    pub fn new(game: &'static dyn Game, space: SearchSpace) -> Result<Self, RecipeError> {
        Self::within(game, Constraints::of(game), space)
    }

    /// Like [`new`](Self::new), for inputs within some limits of that game.
    ///
    /// # Errors
    ///
    /// If the game has no such shape, or the limits allow no lost case.
    pub fn within(
        game: &'static dyn Game,
        limits: Constraints,
        space: SearchSpace,
    ) -> Result<Self, RecipeError> {
        require_lost_case(game, &limits)?;
        let max_size = u32::try_from(limits.max_size()).unwrap_or(MAX_ITEMS);
        let largest = space.size.map_or(max_size, |size| size.get().min(max_size));
        Recipe::within(game, limits, &space.shape, largest, Outcome::Natural)?;
        let is_free = space.shape.eq_ignore_ascii_case(MIXED) && space.pack.is_none();
        let suite = if is_free && largest == max_size { game.suite(&limits) } else { Vec::new() };
        Ok(Self { game, limits, space, largest, suite })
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
        let (rng, mut numbers) = (&mut Rng::new(self.space.seed, launch), Vec::new());
        let (size, tries) = match self.kind(launch, rng) {
            InputKind::Suite(index) => {
                return (self.suite[index].build)(rng, &mut numbers).map(|()| numbers);
            }
            InputKind::Tiny(size) => (size, TINY_TRIES),
            InputKind::Size(size) => (size, 1),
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

    fn kind(&self, launch: u64, rng: &mut Rng) -> InputKind {
        let (largest, tests) = (self.largest, self.suite.len() as u64);
        let Some(turn) = launch.checked_sub(OPENING) else {
            let kind = if launch < OPENING * 3 / 4 { InputKind::Tiny } else { InputKind::Size };
            return kind(2 + launch as u32 / 4);
        };
        let Some(turn) = turn.checked_sub(2 * tests) else {
            // The suite goes from small tests to large ones. Every fourth is taken from its end, so
            // that a slow program meets some large ones before the time is up.
            return match (turn % 2, turn / 2) {
                (0, _) => InputKind::small(rng),
                (_, test) if test % 4 == 3 => InputKind::Suite((tests - 1 - test / 4) as usize),
                (_, test) => InputKind::Suite((test - test / 4) as usize),
            };
        };
        let round = turn / ROUND;
        // The places in a round that get a costly input are spread evenly through it.
        match turn % ROUND {
            8 if tests > 0 && round.is_multiple_of(2) => {
                InputKind::Suite((round / 2 % tests) as usize)
            }
            0 | 8 | 16 => InputKind::Size(rng.magnitude(SMALL.min(largest), largest)),
            24 if rng.one_in(4) => InputKind::Size(rng.between(largest.div_ceil(2), largest)),
            24 => InputKind::Size(largest),
            step if step % 4 == 3 && self.space.size.is_some() => InputKind::Size(largest),
            _ => InputKind::small(rng),
        }
    }

    /// The sizes of a launch's cases, of which one is `size`. They differ, in no order, because
    /// leftover state shows when a smaller case follows a larger one.
    fn sizes(&self, size: u32, rng: &mut Rng) -> Vec<u32> {
        let limits = self.limits;
        let max_cases = u32::try_from(limits.max_cases()).unwrap_or(u32::MAX).min(1000);
        let (cases, total) = match self.space.pack {
            Some(pack) => {
                let each = if self.space.size.is_some() { size } else { SMALL };
                let total = (u64::from(pack.get()) * u64::from(each)).min(MAX_ITEMS.into());
                (pack.get(), total.max(limits.max_total_size()))
            }
            None if rng.one_in(8) => (rng.between(1, max_cases), limits.max_total_size()),
            // With a low total, the most cases would each be too small to be lost.
            None if limits.lowered_file_bounds()[1].is_some() => {
                let fitting = limits.max_total_size().div_ceil(size.into());
                (fitting.min(max_cases.into()) as u32, limits.max_total_size())
            }
            None => (max_cases, limits.max_total_size()),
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
        let recipe =
            |outcome| Recipe::within(self.game, self.limits, &self.space.shape, size, outcome);
        let balanced = recipe(Outcome::Balanced).expect("the shape and the size were checked");
        // Only the highest sharp value needs all of a case's size, so it is asked for more often.
        match balanced.sharp_values().last() {
            Some(&top) if rng.one_in(8) => recipe(Outcome::Exact(top)).unwrap_or(balanced),
            _ => balanced,
        }
    }
}

impl Generator for Schedule {
    fn generate(
        &self,
        launch: u64,
        _: IsUnwanted<'_>,
    ) -> Result<(Bytes<'static>, Coverage), InputError> {
        let (numbers, spec, limits) = (self.input(launch)?, self.game.spec(), self.game.limits());
        let coverage = Coverage {
            cases: spec.cases(&numbers).count() as u64,
            largest: spec.cases(&numbers).map(limits.size.of).max().unwrap_or(0),
            reached: Measures::of(self.limits, spec.cases(&numbers)).reached(),
        };
        Ok((file_text(spec, &numbers)?.into(), coverage))
    }
}

/// What kind of input a launch gets.
enum InputKind {
    /// This test of the suite.
    Suite(usize),
    /// Cases up to this size.
    Size(u32),
    /// The same, but small in every other way too if they can be: within reach of the raw rules.
    Tiny(u32),
}

impl InputKind {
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
        let Self { game, space, .. } = self;
        f.debug_struct("Schedule").field("game", game).field("space", space).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::statement::Reached;
    use crate::game::{Cases, Method};
    use crate::games::{GAMES, with_solver};
    use crate::support::nimber::Nimber;

    /// A launch's input, with its values.
    struct Solved(&'static dyn Game, Vec<u32>, Vec<Nimber>);

    impl Solved {
        fn cases(&self) -> Cases<'_> {
            self.0.spec().cases(&self.1)
        }

        fn numbers(&self) -> &[u32] {
            &self.1
        }

        fn values(&self) -> &[Nimber] {
            &self.2
        }
    }

    fn tests(
        game: &'static dyn Game,
        space: SearchSpace,
        count: u64,
    ) -> impl Iterator<Item = Solved> {
        let schedule = Schedule::new(game, space).unwrap();
        (0..count).map(move |launch| {
            let (numbers, mut values) = (schedule.input(launch).unwrap(), Vec::new());
            let cases = game.spec().cases(&numbers);
            with_solver(game, |solver| solver.solve_all(cases, Method::Fast, &mut values)).unwrap();
            Solved(game, numbers, values)
        })
    }

    #[test]
    fn few_launches_reach_every_bound_sharp_value_and_magnitude_and_most_are_cheap() {
        for &game in GAMES {
            let limits = game.limits();
            let (mut reached, mut cheap) = (Reached::default(), 0);
            let (mut values, mut magnitudes) = (HashSet::new(), HashSet::new());
            for (launch, test) in tests(game, SearchSpace::new(1), 800).enumerate() {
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
            let largest = Recipe::new(game, MIXED, limits.max_size as u32, Outcome::First).unwrap();
            assert!(largest.sharp_values().iter().all(|value| values.contains(value)), "{game:?}");
            assert_eq!(magnitudes.len() as u32, limits.max_size.ilog2() + 1, "{game:?}");
            assert!(cheap > 600, "{game:?}: {cheap}");
        }
    }

    #[test]
    fn a_size_is_reached_and_never_passed_and_a_pack_is_exact() {
        for (&game, size) in GAMES.iter().flat_map(|game| [(game, 1), (game, 20)]) {
            let pack = NonZeroU32::new(37);
            let space = SearchSpace { size: NonZeroU32::new(size), pack, ..SearchSpace::new(2) };
            let largest = tests(game, space, 100).map(|test| {
                assert_eq!(test.values().len(), 37);
                test.cases().map(game.limits().size.of).max()
            });
            assert_eq!(largest.max().flatten(), Some(size.into()));
        }
    }

    #[test]
    fn shards_draw_disjoint_seeds() {
        let shards = ["1/3", "2/3", "3/3"].map(|text| text.parse::<Shard>().unwrap());
        let seeds =
            (0..5).flat_map(|seed| shards.map(|shard| SearchSpace::new(seed).shard(shard).seed));
        assert_eq!(seeds.collect::<HashSet<_>>().len(), 15);
        assert_eq!(SearchSpace::new(7).shard(Shard::WHOLE).seed, 7);
    }
}
