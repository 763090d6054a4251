//! The winners of a test's cases, as we find them and as an answer file gives them.

use std::io::{self, Read};

use super::Flaw;
use crate::game::{Game, Spec};
use crate::input::Source;
use crate::scan::{self, Token, Tokens};

/// How much of an answer file is read at a time.
const PIECE_LEN: u64 = 64 << 10;
/// How many characters of a word that is no answer are kept.
const EXCERPT: usize = 32;

/// Which player wins each case, at a bit a case.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Winners {
    /// A set bit is a win of the second player.
    bits: Vec<u64>,
    len: u64,
}

impl Winners {
    pub fn len(&self) -> u64 {
        self.len
    }

    #[inline]
    pub fn push(&mut self, player: usize) {
        if self.len.is_multiple_of(64) {
            self.bits.push(0);
        }
        self.bits[(self.len / 64) as usize] |= (player as u64) << (self.len % 64);
        self.len += 1;
    }

    /// The winner of the case at `index`: 0 for the first player, and 1 for the second.
    pub fn get(&self, index: u64) -> usize {
        (self.bits[(index / 64) as usize] >> (index % 64) & 1) as usize
    }

    /// How many cases each player wins.
    pub fn wins(&self) -> [u64; 2] {
        let second = self.bits.iter().map(|word| u64::from(word.count_ones())).sum();
        [self.len - second, second]
    }

    /// The indices at which both have a winner, but not the same.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = u64> {
        let words = (0..).zip(self.bits.iter().zip(&other.bits)).filter(|(_, (a, b))| a != b);
        let indices = words.flat_map(|(at, (a, b))| {
            (0..64).filter(move |bit| (a ^ b) >> bit & 1 == 1).map(move |bit| 64 * at + bit)
        });
        indices.take_while(|&index| index < self.len.min(other.len))
    }
}

/// An answer file, up to its first word that is no answer.
#[derive(Debug, Default)]
pub struct AnswerFile {
    /// The game whose player its first word names.
    pub spec: Option<&'static Spec>,
    pub winners: Winners,
    /// The start of the word after the winners, if there is one.
    pub odd_word: Option<String>,
    /// A NUL or Ctrl-Z, after which only blanks may come.
    padding: Option<u8>,
    has_other_letter_case: bool,
    has_wide_space: bool,
}

impl AnswerFile {
    /// What a judge would not take for the players' names between ordinary blanks. It would fail
    /// right programs for these.
    pub fn flaws(&self) -> impl Iterator<Item = Flaw> {
        [
            (self.has_other_letter_case, Flaw::LetterCase),
            (self.has_wide_space && self.odd_word.is_none(), Flaw::WideSpace),
            (self.padding.is_some(), Flaw::Padding),
        ]
        .into_iter()
        .filter_map(|(is_present, flaw)| is_present.then_some(flaw))
    }

    /// Whether both say the same.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let game = |file: &Self| file.spec.map(|spec| spec.name);
        game(self) == game(other)
            && self.winners == other.winners
            && self.odd_word == other.odd_word
    }

    pub fn read(source: Source<'_, '_>, games: &[&'static dyn Game]) -> io::Result<Self> {
        let mut file = Self::default();
        let mut stream = match source.decoded() {
            Source::Bytes(text) if text.len() as u64 <= PIECE_LEN => {
                file.take(&text, games);
                return Ok(file);
            }
            source => source.into_stream(),
        };
        let mut text = Vec::new();
        // It reads on past an odd word, which a checksum may yet explain.
        while (&mut stream).take(PIECE_LEN).read_to_end(&mut text)? > 0 {
            let settled = scan::settled_len(&text);
            file.take(&text[..settled], games);
            text.drain(..settled);
        }
        file.take(&text, games);
        Ok(file)
    }

    fn take(&mut self, text: &[u8], games: &[&'static dyn Game]) {
        // The players' names are ASCII, so any other byte is a blank unless it is in an odd word.
        self.has_wide_space |= !text.is_ascii();
        for token in Tokens::new(text) {
            match (token, self.padding) {
                _ if self.odd_word.is_some() => return,
                (Token::LineEnd, _) => {}
                (Token::Padding(byte), _) => self.padding = Some(byte),
                (Token::Word(_), Some(byte)) => self.odd_word = Some(char::from(byte).into()),
                (Token::Word(word), None) => self.take_word(word, games),
            }
        }
    }

    fn take_word(&mut self, word: &[u8], games: &[&'static dyn Game]) {
        let player = |spec: &Spec| {
            spec.players.iter().position(|name| word.eq_ignore_ascii_case(name.as_bytes()))
        };
        self.spec = self
            .spec
            .or_else(|| games.iter().map(|game| game.spec()).find(|spec| player(spec).is_some()));
        match self.spec.and_then(|spec| Some((spec, player(spec)?))) {
            Some((spec, player)) => {
                self.has_other_letter_case |= word != spec.players[player].as_bytes();
                self.winners.push(player);
            }
            None => {
                self.odd_word = Some(String::from_utf8_lossy(word).chars().take(EXCERPT).collect());
            }
        }
    }
}
