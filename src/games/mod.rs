//! The built-in games, one folder each.

mod bits;
pub(crate) mod cross_check;
pub mod forest;
pub(crate) mod raw_search;
pub(crate) mod recipe;
pub mod sharti;
pub(crate) mod solvers;
mod sort;

pub(crate) use raw_search::RawSearch;
pub(crate) use solvers::with_solver;

use crate::game::Game;

/// Every built-in game.
pub static GAMES: &[&dyn Game] = &[&forest::ForestGame, &sharti::ShartiGame];

/// The game with this name or alias, in any letter case.
pub fn find(name: &str) -> Option<&'static dyn Game> {
    GAMES.iter().copied().find(|game| {
        let spec = game.spec();
        spec.aliases.iter().chain([&spec.name]).any(|known| known.eq_ignore_ascii_case(name))
    })
}
