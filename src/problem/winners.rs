//! The winners of a game's cases, at a bit a case.

use std::io::{self, Write};

use crate::support::nimber::Nimber;

/// Which player wins each of some cases.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Winners {
    /// The names of the first player and of the second.
    pub players: [&'static str; 2],
    /// A set bit is a win of the second player.
    bits: Vec<u64>,
    len: u64,
    /// In an answer file: the start of the first word that is no player's name. Reading ends there.
    pub stray_word: Option<String>,
}

impl Winners {
    /// How many cases it has.
    pub fn count(&self) -> u64 {
        self.len
    }

    /// Appends a win of the first player, for 0, or of the second, for 1.
    #[inline]
    pub fn push(&mut self, player: usize) {
        if self.len.is_multiple_of(64) {
            self.bits.push(0);
        }
        self.bits[(self.len / 64) as usize] |= (player as u64) << (self.len % 64);
        self.len += 1;
    }

    /// Appends the winners of cases of these values.
    pub fn push_values(&mut self, values: &[Nimber]) {
        values.iter().for_each(|value| self.push(usize::from(!value.is_win())));
    }

    /// How many cases each player wins.
    pub fn wins(&self) -> [u64; 2] {
        let second = self.bits.iter().map(|word| u64::from(word.count_ones())).sum();
        [self.len - second, second]
    }

    /// The name of the winner of a case, counted from 0.
    #[inline]
    pub fn get(&self, index: u64) -> Option<&'static str> {
        let player = || (self.bits[(index / 64) as usize] >> (index % 64) & 1) as usize;
        (index < self.len).then(|| self.players[player()])
    }

    /// Each winner's name, and then the stray word if there is one.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        (0..)
            .map_while(|index| -> Option<&str> { self.get(index) })
            .chain(self.stray_word.as_deref())
    }

    /// Writes each of those words on a line of its own.
    pub(super) fn write_to(&self, text: &mut impl Write) -> io::Result<()> {
        self.words().flat_map(|word| [word, "\n"]).try_for_each(|it| text.write_all(it.as_bytes()))
    }
}
