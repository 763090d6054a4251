//! How much a set of tests would catch.

use foldhash::HashMap;

use crate::game::statement::Reached;
use crate::game::{Constraints, Game, GameId};
use crate::input::Name;
use crate::problem::GameFacts;

/// JSON Lines may be endless, so duplicates are sought only among this many of their tests.
const MAX_COMPARED_LINES: u64 = 50_000;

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
    /// The limits of the problem.
    pub limits: Constraints,
    /// The bounds of those limits that no test reaches, such as `k = n`.
    pub unreached: Vec<String>,
}

/// The audits of the tests so far.
#[derive(Debug, Default)]
pub struct Audits(Vec<Tally>);

#[derive(Debug)]
struct Tally {
    audit: Audit,
    reached: Reached,
    /// For each hash: the place of the first test that has it, and the names of all that do.
    alike: HashMap<u128, (u64, Vec<Name>)>,
}

impl Audits {
    /// Adds a valid test.
    pub fn add(&mut self, name: &Name, test: GameFacts, is_json_line: bool) {
        let Tally { audit, reached, alike } = self.tally_of(&test);
        for (player, won) in test.wins.into_iter().enumerate() {
            audit.wins[player] += won;
            audit.constant_passes[player] += u64::from(test.wins[1 - player] == 0);
        }
        *reached = *reached | test.reached;
        if !is_json_line || audit.tests < MAX_COMPARED_LINES {
            alike.entry(test.hash).or_insert((audit.tests, Vec::new())).1.push(name.clone());
        }
        audit.tests += 1;
    }

    fn tally_of(&mut self, &GameFacts { game, limits, .. }: &GameFacts) -> &mut Tally {
        let known = self.0.iter().position(|it| GameId::of(it.audit.game) == GameId::of(game));
        let index = known.unwrap_or_else(|| {
            let (wins, constant_passes, duplicates, unreached) = Default::default();
            let audit =
                Audit { game, tests: 0, wins, constant_passes, duplicates, limits, unreached };
            self.0.push(Tally { audit, reached: Reached::default(), alike: HashMap::default() });
            self.0.len() - 1
        });
        &mut self.0[index]
    }

    /// The audit of each game that has had a test, in the order of `games`.
    pub fn finish(mut self, games: &[&'static dyn Game]) -> Vec<Audit> {
        self.0.sort_by_key(|it| {
            games.iter().position(|&game| GameId::of(game) == GameId::of(it.audit.game))
        });
        let finish = |Tally { audit, reached, alike }| {
            let mut sets: Vec<_> = alike.into_values().filter(|(_, set)| set.len() > 1).collect();
            sets.sort_unstable_by_key(|&(first, _)| first);
            let duplicates = sets.into_iter().map(|(_, set)| set).collect();
            Audit { duplicates, unreached: audit.limits.unreached(reached), ..audit }
        };
        self.0.into_iter().map(finish).collect()
    }
}
