//! Which shape and which value each case gets.

use thiserror::Error;

use crate::game::{Game, MOST_ITEMS, Shape};
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;
use crate::rng::Rng;
use crate::scratch::with_solver;

/// The shape that stands for all of a game's own, one for each case.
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

/// Why no such cases can be made.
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
    #[error("the size must be from 1 to {MOST_ITEMS}, not {0}")]
    Size(u32),
    /// No case of this size has the value.
    #[error("a case of size {size} cannot be worth {value}: it reaches {least} to {most}")]
    Unreachable {
        /// The size asked for.
        size: u32,
        /// The value asked for.
        value: Nimber,
        /// The least value at that size.
        least: u32,
        /// The largest value at that size.
        most: u32,
    },
}

/// An endless series of cases for each seed, of which any one can be made by itself.
///
/// The cases are within the statement's limits on a case, unless the size or an exact value rules
/// that out.
#[derive(Clone, Debug)]
pub struct Recipe {
    game: &'static dyn Game,
    /// With the value that each reaches, the highest first.
    shapes: Vec<(&'static dyn Shape, u32)>,
    size: u32,
    outcome: Outcome,
    sharp_values: Vec<Nimber>,
}

impl Recipe {
    /// Cases of about `size` vertices or rectangles, never more, in one of [`shape_names`].
    ///
    /// # Errors
    ///
    /// If there is no such shape, size or case.
    pub fn new(
        game: &'static dyn Game,
        shape: &str,
        size: u32,
        outcome: Outcome,
    ) -> Result<Self, RecipeError> {
        if !(1..=MOST_ITEMS).contains(&size) {
            return Err(RecipeError::Size(size));
        }
        let is_asked = |name: &str| name.eq_ignore_ascii_case(shape);
        let asked = game.shapes().into_iter().filter(|it| is_asked(MIXED) || is_asked(it.name()));
        let mut shapes: Vec<_> = asked.map(|shape| (shape, shape.reach(size))).collect();
        shapes.sort_by_key(|&(_, reach)| std::cmp::Reverse(reach));
        let Some(&(_, reach)) = shapes.first() else {
            let known = shape_names(game).map(|(name, _)| name).collect::<Vec<_>>().join(", ");
            return Err(RecipeError::UnknownShape { name: shape.into(), known });
        };
        let (least, most) = game.values(size).into_inner();
        let outcome = match outcome {
            Outcome::Second => Outcome::Exact(Nimber::ZERO),
            Outcome::Balanced if least > 0 => Outcome::First,
            other => other,
        };
        if let Outcome::Exact(value) = outcome
            && !(least..=most).contains(&value.0)
        {
            return Err(RecipeError::Unreachable { size, value, least, most });
        }
        let levels = (0..=reach.max(1).ilog2()).flat_map(|level| game.sharp_values(level));
        let sharp_values = levels.filter(|value| value.0 <= reach.max(1)).collect();
        Ok(Self { game, shapes, size, outcome, sharp_values })
    }

    /// The game of its cases.
    pub fn game(&self) -> &'static dyn Game {
        self.game
    }

    /// The size of its cases.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// The sharp values other than 0 that its shape reaches at its size, from the least up.
    pub fn sharp_values(&self) -> &[Nimber] {
        &self.sharp_values
    }

    /// Appends case number `index` of a seed's series, and returns its value.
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
        // Which of two cases is lost, and where the sharp values start, follow from another seed.
        let shared = |number| Rng::hash(!seed, number);
        let turn = match self.outcome {
            Outcome::Natural => return self.build(None, rng, numbers),
            Outcome::Exact(value) => return self.build(Some(value), rng, numbers),
            Outcome::First => index,
            Outcome::Balanced if (index ^ shared(index / 2)) & 1 == 1 => index / 2,
            Outcome::Balanced | Outcome::Second => {
                return self.build(Some(Nimber::ZERO), rng, numbers);
            }
        };
        // Three won cases in four go round the sharp values, so that few cases meet them all.
        let turn = turn.wrapping_add(shared(u64::MAX) >> 32);
        if turn % 4 == 3 {
            let start = numbers.len();
            let value = self.build(None, rng, numbers)?;
            if value.is_win() {
                return Ok(value);
            }
            numbers.truncate(start);
        }
        let sharp = (turn - turn / 4) % self.sharp_values.len() as u64;
        self.build(Some(self.sharp_values[sharp as usize]), rng, numbers)
    }

    fn build(
        &self,
        wanted: Option<Nimber>,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<Nimber, OutOfMemory> {
        let needed = wanted.map_or(0, |value| value.0).min(self.shapes[0].1);
        let able = self.shapes.partition_point(|&(_, reach)| reach >= needed);
        let (shape, _) = rng.pick(&self.shapes[..able]);
        let start = numbers.len();
        shape.build(self.size, wanted, rng, numbers)?;
        wanted.map_or_else(|| value_of(self.game, &numbers[start..]), Ok)
    }
}

/// The value of a generated case. That is legal, so only memory can be lacking.
pub(super) fn value_of(game: &dyn Game, case: &[u32]) -> Result<Nimber, OutOfMemory> {
    with_solver(game, |solver| solver.fast(case)).map_err(|_| OutOfMemory)
}
