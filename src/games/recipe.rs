//! Chooses the shape and the value of each case, and has the game build it.
//!
//! A judge sees only the winner, so a test is *sharp* if one wrong bit in a program's value changes
//! the winner. The value 0 is sharp, and so are the values with a single bit.

use thiserror::Error;

use crate::game::{Constraints, Game, MAX_ITEMS, Shape, UpperBounds};
use crate::games::with_solver;
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;
use crate::support::rng::Rng;

/// The name of the shape that picks one of a game's own shapes for each case.
pub const MIXED: &str = "mixed";

/// The name of each shape of a game, with what it looks like. [`MIXED`] comes first.
pub fn shape_names(game: &dyn Game) -> impl Iterator<Item = (&'static str, &'static str)> {
    let own = game.shapes().into_iter().map(|shape| (shape.name(), shape.about()));
    [(MIXED, "one of the others for each case")].into_iter().chain(own)
}

/// Who is to win the cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Outcome {
    /// Half the cases as for `first`, and half as for `second`.
    #[default]
    Balanced,
    /// The first player, mostly by a value that one wrong bit turns into 0.
    First,
    /// The second player: the value is 0.
    Second,
    /// Whoever happens to, which is nearly always the first player.
    Natural,
    /// Every case has this value.
    #[cfg_attr(feature = "cli", value(skip))]
    Exact(Nimber),
}

/// Why a [`Recipe`] cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum RecipeError {
    /// The game has no shape of this name.
    #[error("there is no shape {name:?}; the shapes are {known}")]
    UnknownShape {
        /// What was asked for.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// The size is 0, or more than the engine solves.
    #[error("the size must be from 1 to {MAX_ITEMS}, not {0}")]
    Size(u32),
    /// The size is above a limit that has been lowered.
    #[error("the size is {size}, but the limits allow at most {max}")]
    AboveLimits {
        /// The size asked for.
        size: u32,
        /// The largest size within the limits.
        max: u64,
    },
    /// The first player wins every case within these limits.
    #[error("the limits {0} allow no lost case, so a program that prints one name would pass")]
    NoLostCase(UpperBounds),
    /// No case of this size has the value.
    #[error("a case of size {size} cannot be worth {value}: it reaches {min} to {max}")]
    Unreachable {
        /// The size asked for.
        size: u32,
        /// The value asked for.
        value: Nimber,
        /// The smallest value at that size.
        min: u32,
        /// The largest value at that size.
        max: u32,
    },
}

/// A description of cases: their game, shape, size and outcome.
///
/// Each seed gives an endless series of such cases, and any one of them can be made without those
/// before it. They are within the statement's limits on a case, unless the size or an exact value
/// rules that out.
#[derive(Clone, Debug)]
pub struct Recipe {
    game: &'static dyn Game,
    /// The shapes to pick from, each with the largest value that it reaches, in descending order.
    shapes: Vec<(&'static dyn Shape, u32)>,
    limits: Constraints,
    size: u32,
    outcome: Outcome,
    sharp_values: Vec<Nimber>,
}

impl Recipe {
    /// Cases of about `size` vertices or rectangles, never more, in one of the game's shapes or in
    /// `mixed`.
    ///
    /// # Errors
    ///
    /// If the shape is unknown, the size is out of range, or no case of that size has the outcome.
    pub fn new(
        game: &'static dyn Game,
        shape: &str,
        size: u32,
        outcome: Outcome,
    ) -> Result<Self, RecipeError> {
        Self::within(game, Constraints::of(game), shape, size, outcome)
    }

    /// Like [`new`](Self::new), for cases within some limits of that game.
    ///
    /// # Errors
    ///
    /// Those of `new`. Also if the limits are lowered and the size is above them, or if the outcome
    /// needs a lost case and they allow none.
    pub fn within(
        game: &'static dyn Game,
        limits: Constraints,
        shape: &str,
        size: u32,
        outcome: Outcome,
    ) -> Result<Self, RecipeError> {
        if limits.is_lowered() && u64::from(size) > limits.max_size() {
            return Err(RecipeError::AboveLimits { size, max: limits.max_size() });
        }
        if matches!(outcome, Outcome::Balanced | Outcome::Second) {
            require_lost_case(game, &limits)?;
        }
        if !(1..=MAX_ITEMS).contains(&size) {
            return Err(RecipeError::Size(size));
        }
        let is_asked = |name: &str| name.eq_ignore_ascii_case(shape);
        let asked = game.shapes().into_iter().filter(|own| is_asked(MIXED) || is_asked(own.name()));
        let mut shapes: Vec<_> = asked.map(|shape| (shape, shape.reach(size, &limits))).collect();
        shapes.sort_by_key(|&(_, reach)| std::cmp::Reverse(reach));
        let Some(&(_, reach)) = shapes.first() else {
            let known = shape_names(game).map(|(name, _)| name).collect::<Vec<_>>().join(", ");
            return Err(RecipeError::UnknownShape { name: shape.into(), known });
        };
        let (min, max) = game.values(size, &limits).into_inner();
        let outcome = match outcome {
            Outcome::Second => Outcome::Exact(Nimber::ZERO),
            // No case of this size is lost, so all of them have to be won.
            Outcome::Balanced if min > 0 => Outcome::First,
            other => other,
        };
        if let Outcome::Exact(value) = outcome
            && !(min..=max).contains(&value.0)
        {
            return Err(RecipeError::Unreachable { size, value, min, max });
        }
        let levels = (0..=reach.max(1).ilog2()).flat_map(|level| game.sharp_values(level));
        let sharp_values = levels.filter(|value| value.0 <= reach.max(1)).collect();
        Ok(Self { game, shapes, limits, size, outcome, sharp_values })
    }

    /// The game of its cases.
    pub fn game(&self) -> &'static dyn Game {
        self.game
    }

    /// The size of its cases.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// The values, in ascending order, that one wrong bit in a program turns into 0, and that its
    /// shape reaches at its size.
    pub fn sharp_values(&self) -> &[Nimber] {
        &self.sharp_values
    }

    /// Appends case number `index` of a seed's series to `numbers`, and returns its value.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    pub fn case(
        &self,
        seed: u64,
        index: u64,
        numbers: &mut Vec<u32>,
    ) -> Result<Nimber, OutOfMemory> {
        let rng = &mut Rng::new(seed, index);
        match self.outcome {
            Outcome::Natural => self.build(None, rng, numbers),
            Outcome::Exact(value) => self.build(Some(value), rng, numbers),
            Outcome::First => self.build_won(seed, index, rng, numbers),
            Outcome::Balanced if is_won_in_its_pair(seed, index) => {
                self.build_won(seed, index / 2, rng, numbers)
            }
            Outcome::Balanced | Outcome::Second => self.build(Some(Nimber::ZERO), rng, numbers),
        }
    }

    /// Appends a won case. `won_index` counts only the won cases of the series.
    ///
    /// Three in four of them take the sharp values in turn, so that a short series has them all.
    /// The fourth keeps whatever value its shape gives it, unless that is 0.
    fn build_won(
        &self,
        seed: u64,
        won_index: u64,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<Nimber, OutOfMemory> {
        const CYCLE: u64 = 4;
        // Each series starts at a random point of the rotation.
        let turn = won_index.wrapping_add(series_random(seed, u64::MAX) >> u32::BITS);
        if turn % CYCLE == CYCLE - 1 {
            let start = numbers.len();
            let value = self.build(None, rng, numbers)?;
            if value.is_win() {
                return Ok(value);
            }
            numbers.truncate(start);
        }
        let sharp_turn = turn - turn / CYCLE;
        let value = self.sharp_values[(sharp_turn % self.sharp_values.len() as u64) as usize];
        self.build(Some(value), rng, numbers)
    }

    /// Appends a case in a random one of the shapes that reach `wanted`. If none does, it is in one
    /// of those that come closest.
    fn build(
        &self,
        wanted: Option<Nimber>,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<Nimber, OutOfMemory> {
        let (_, max_reach) = self.shapes[0];
        let needed = wanted.map_or(0, |value| value.0).min(max_reach);
        let suitable = self.shapes.partition_point(|&(_, reach)| reach >= needed);
        let (shape, _) = rng.pick(&self.shapes[..suitable]);
        let start = numbers.len();
        shape.build(self.size, wanted, &self.limits, rng, numbers)?;
        wanted.map_or_else(|| value_of(self.game, &numbers[start..]), Ok)
    }
}

/// Checks that the second player wins some case within the limits.
pub fn require_lost_case(game: &dyn Game, limits: &Constraints) -> Result<(), RecipeError> {
    let largest = u32::try_from(limits.max_size()).unwrap_or(MAX_ITEMS);
    match limits.is_lowered() && !game.values(largest, limits).contains(&0) {
        true => Err(RecipeError::NoLostCase(limits.to_bounds())),
        false => Ok(()),
    }
}

/// A random number that several cases of a series must agree on. Inverting the seed keeps it
/// independent of the cases' own random streams.
fn series_random(seed: u64, key: u64) -> u64 {
    Rng::hash(!seed, key)
}

/// Whether a case of a balanced series is won. Of the cases `2i` and `2i + 1`, a random one is.
fn is_won_in_its_pair(seed: u64, index: u64) -> bool {
    (index ^ series_random(seed, index / 2)) & 1 == 1
}

/// The value of a generated case. Such a case is legal, so this fails only for lack of memory.
pub fn value_of(game: &'static dyn Game, case: &[u32]) -> Result<Nimber, OutOfMemory> {
    with_solver(game, |solver| solver.fast(case)).map_err(|_| OutOfMemory)
}
