//! How much a set of tests would catch.

use std::collections::HashMap;

use crate::game::statement::Reached;
use crate::game::{Game, GameId};
use crate::input::Name;
use crate::problem::GameFacts;

/// How strong the valid tests of one game are.
#[derive(Clone, Debug)]
pub struct Audit {
    /// The game.
    pub game: &'static dyn Game,
    /// How many tests there are.
    pub tests: u64,
    /// How many cases each player wins.
    pub wins: [u64; 2],
    /// How many tests a program passes that always prints the first player, or the second.
    pub constant_passes: [u64; 2],
    /// Each set of tests that hold the same numbers.
    pub duplicates: Vec<Vec<Name>>,
    /// The statement's bounds that no test reaches, such as `k = n`.
    pub unreached: Vec<String>,
}

impl Audit {
    /// The audit of those of `tests` that are in `game`, if any are.
    pub(super) fn of<'a>(
        game: &'static dyn Game,
        tests: impl Iterator<Item = (&'a Name, GameFacts)>,
    ) -> Option<Self> {
        let (mut wins, mut constant_passes, mut reached) = ([0; 2], [0; 2], Reached::default());
        let mut alike = HashMap::<_, Vec<_>>::new();
        let mut count = 0;
        for (name, test) in tests.filter(|(_, test)| GameId::of(test.game) == GameId::of(game)) {
            for (player, won) in test.wins.into_iter().enumerate() {
                wins[player] += won;
                constant_passes[player] += u64::from(test.wins[1 - player] == 0);
            }
            reached = reached | test.reached;
            alike.entry(test.hash).or_default().push((count, name));
            count += 1;
        }
        let mut duplicates: Vec<_> = alike.into_values().filter(|set| set.len() > 1).collect();
        duplicates.sort_unstable_by_key(|set| set[0].0);
        let names =
            |set: Vec<(u64, &Name)>| set.into_iter().map(|(_, name)| name.clone()).collect();
        (count > 0).then(|| Self {
            game,
            tests: count,
            wins,
            constant_passes,
            duplicates: duplicates.into_iter().map(names).collect(),
            unreached: game.limits().unreached(reached),
        })
    }
}
