//! Whether a file starts like one of a built-in game's.

use crate::game::{Game, GameId, game_of_start};
use crate::scan::{Token, Tokens};

/// What the first bytes of an input or an answer file say about its problem.
#[derive(Clone, Copy, Debug, Default)]
pub enum Start {
    /// An input that starts like a case of this game, or an answer that names one of its players.
    Game(&'static dyn Game),
    /// An answer without a word, or an input whose count of cases is 0.
    Blank,
    /// Anything else.
    #[default]
    Other,
}

impl Start {
    /// The start of an input whose first bytes, decoded, are `head`.
    pub(super) fn of_input(head: &[u8], games: &[&'static dyn Game]) -> Self {
        let otherwise =
            if head.trim_ascii() == b"0" && !games.is_empty() { Self::Blank } else { Self::Other };
        game_of_start(head, games).map_or(otherwise, Self::Game)
    }

    /// The start of an answer file whose first bytes, decoded, are `head`.
    pub(super) fn of_answer(head: &[u8], games: &[&'static dyn Game]) -> Self {
        let mut start = Self::Blank;
        for token in Tokens::new(head) {
            let Token::Word(word) = token else { continue };
            let is_word = |player: &&str| word.eq_ignore_ascii_case(player.as_bytes());
            match games.iter().find(|game| game.spec().players.iter().any(is_word)) {
                Some(&game) => return Self::Game(game),
                None => start = Self::Other,
            }
        }
        start
    }

    /// The game that it points to.
    pub fn game(self) -> Option<&'static dyn Game> {
        match self {
            Self::Game(game) => Some(game),
            Self::Blank | Self::Other => None,
        }
    }

    /// Whether both point to one game.
    pub(super) fn is_same_game(self, other: Self) -> bool {
        self.game().zip(other.game()).is_some_and(|(a, b)| GameId::of(a) == GameId::of(b))
    }
}
