//! Grundy values from their definition: a memoised search of a game's raw rules.

use std::collections::HashMap;

use crate::game::{Move, RawGame, RawMove};
use crate::support::nimber::Nimber;

/// The memory is wiped when it holds more positions than this.
const MAX_REMEMBERED: usize = 1 << 21;

/// A search that remembers the positions of every set of rules that it has met.
#[derive(Debug, Default)]
pub struct RawSearch {
    known: HashMap<Vec<RawMove>, HashMap<u64, Nimber>>,
    remembered: usize,
}

impl RawSearch {
    /// The value of the game's first position.
    pub fn value(&mut self, game: &RawGame) -> Nimber {
        self.search(&game.moves, game.start)
    }

    /// The value that `name` leaves, or `None` if it is not a legal first move.
    pub fn value_after(&mut self, game: &RawGame, name: Move) -> Option<Nimber> {
        let position = game.moves.iter().find(|raw| raw.name == name)?.play(game.start)?;
        Some(self.search(&game.moves, position))
    }

    fn search(&mut self, moves: &[RawMove], start: u64) -> Nimber {
        if self.remembered > MAX_REMEMBERED {
            *self = Self::default();
        }
        let known = self.known.entry(moves.to_vec()).or_default();
        let (mut stack, mut reached) = (vec![start], Vec::new());
        while let Some(&position) = stack.last() {
            if known.contains_key(&position) {
                stack.pop();
                continue;
            }
            reached.clear();
            for next in moves.iter().filter_map(|raw| raw.play(position)) {
                match known.get(&next) {
                    Some(&value) => reached.push(value),
                    None => stack.push(next),
                }
            }
            if stack.last() == Some(&position) {
                let mex = (0..).map(Nimber).find(|value| !reached.contains(value));
                known.insert(position, mex.expect("finitely many values were reached"));
                self.remembered += 1;
            }
        }
        self.remembered += moves.len();
        known[&start]
    }
}
