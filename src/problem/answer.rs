//! An answer or an output, as a checker sees it.

use std::io;

use super::checkers::Text;
use super::winners::Winners;
use crate::input::{Bytes, Spool};

/// The text of a reference's answer, of an answer file or of a program's output.
#[derive(Clone, Debug)]
pub enum Answer {
    /// Any bytes.
    Text(Bytes<'static>),
    /// The winners of a game's cases. They take a bit each, so those of a whole archive fit in memory.
    Winners(Winners),
}

impl Answer {
    /// Its text, as a program would print it.
    pub fn to_text(&self) -> Bytes<'static> {
        match self {
            Self::Text(text) => text.clone(),
            Self::Winners(winners) => {
                let mut text = Vec::new();
                winners.write_to(&mut text).expect("a vector takes any bytes");
                text.into()
            }
        }
    }

    /// How many bytes its text has, or for winners at most.
    pub fn text_len(&self) -> u64 {
        match self {
            Self::Text(text) => text.len() as u64,
            Self::Winners(winners) => {
                let longest = winners.players.iter().map(|name| name.len()).max().unwrap_or(0);
                winners.count() * (longest as u64 + 1)
            }
        }
    }

    /// Whether both are plainly the same, which is far quicker to tell than comparing their words.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => Text::new(a).is_same_as(Text::new(b)),
            (Self::Winners(a), Self::Winners(b)) => a == b,
            _ => false,
        }
    }

    /// Like [`to_text`](Self::to_text), in little memory however many winners there are.
    pub(super) fn spooled(&self) -> io::Result<Bytes<'static>> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Winners(winners) => {
                let mut spool = Spool::default();
                winners.write_to(&mut spool)?;
                spool.finish()
            }
        }
    }
}

impl From<Vec<u8>> for Answer {
    fn from(text: Vec<u8>) -> Self {
        Self::Text(text.into())
    }
}
