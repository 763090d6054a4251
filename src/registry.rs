//! The only list of games.

use crate::game::Game;
use crate::games::{forest::ForestGame, sharti::ShartiGame};

/// Every game that this crate knows.
pub static GAMES: &[&dyn Game] = &[&ForestGame, &ShartiGame];

/// The game with this name or alias, in any letter case.
pub fn find(name: &str) -> Option<&'static dyn Game> {
    GAMES.iter().copied().find(|game| {
        let spec = game.spec();
        spec.aliases.iter().chain([&spec.name]).any(|known| known.eq_ignore_ascii_case(name))
    })
}
