//! An answer or an output, as a checker sees it.

use super::winners::Winners;
use crate::input::Bytes;

/// The text of a reference's answer, of an answer file or of a program's output.
#[derive(Clone, Debug)]
pub enum Answer {
    /// Any bytes.
    Text(Bytes<'static>),
    /// The winners of a game's cases. They take a bit each, so those of a whole archive fit in memory.
    Winners(Winners),
}

/// A word of an answer, with the line that it is on.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a [u8],
    pub line: &'a [u8],
}

impl Answer {
    /// Its text, as a program would print it.
    pub fn to_text(&self) -> Bytes<'static> {
        match self {
            Self::Text(text) => text.clone(),
            Self::Winners(winners) => winners
                .words()
                .flat_map(|word| [word, "\n"])
                .collect::<String>()
                .into_bytes()
                .into(),
        }
    }

    /// Whether both are plainly the same, which is far quicker to tell than comparing their words.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a[..] == b[..],
            (Self::Winners(a), Self::Winners(b)) => a == b,
            _ => false,
        }
    }

    /// Its words, which ASCII blanks separate.
    pub(super) fn words(&self) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
        match self {
            Self::Text(text) => Box::new(text.split(|&byte| byte == b'\n').flat_map(|line| {
                let words = line.split(u8::is_ascii_whitespace).filter(|text| !text.is_empty());
                words.map(move |text| Word { text, line })
            })),
            Self::Winners(winners) => {
                Box::new(winners.words().map(str::as_bytes).map(|text| Word { text, line: text }))
            }
        }
    }

    /// Whether `word` could stand in some answer of this kind. In a game's, only a player's name can.
    pub(super) fn could_hold(&self, word: &[u8]) -> bool {
        match self {
            Self::Text(_) => true,
            Self::Winners(winners) => winners.players.iter().any(|name| name.as_bytes() == word),
        }
    }
}

impl From<Vec<u8>> for Answer {
    fn from(text: Vec<u8>) -> Self {
        Self::Text(text.into())
    }
}
