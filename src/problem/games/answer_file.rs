//! Reads a game's answer file, in any form of text and any letter case.

use std::io::{self, Read};

use super::strict::Flaw;
use crate::game::Game;
use crate::input::Source;
use crate::problem::winners::Winners;
use crate::scan::{self, Padding, Token, Tokens};

/// How much of an answer file is read at a time.
const PIECE_LEN: u64 = 64 << 10;
/// How many characters of a stray word are kept.
const EXCERPT_LEN: usize = 32;

/// An answer file, up to its first word that is no player's name.
#[derive(Debug, Default)]
pub struct AnswerFile {
    /// The players are those of the game that its first word belongs to.
    pub winners: Winners,
    padding: Padding,
    has_other_letter_case: bool,
    has_wide_space: bool,
}

impl AnswerFile {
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
        // It reads on past a stray word, because a checksum at the end may show that to be damage.
        while (&mut stream).take(PIECE_LEN).read_to_end(&mut text)? > 0 {
            let whole_words = scan::last_safe_cut(&text);
            file.take(&text[..whole_words], games);
            text.drain(..whole_words);
        }
        file.take(&text, games);
        Ok(file)
    }

    /// What a judge would not take for the players' names between ordinary blanks. It would fail
    /// right programs for these.
    pub fn flaws(&self) -> impl Iterator<Item = Flaw> {
        [
            (self.has_other_letter_case, Flaw::LetterCase),
            (self.has_wide_space && self.winners.stray_word.is_none(), Flaw::WideSpace),
            (self.padding.is_present(), Flaw::Padding),
        ]
        .into_iter()
        .filter_map(|(is_present, flaw)| is_present.then_some(flaw))
    }

    fn take(&mut self, text: &[u8], games: &[&'static dyn Game]) {
        // The players' names are ASCII, so any other byte is a blank unless it is in a stray word.
        self.has_wide_space |= !text.is_ascii();
        for token in Tokens::new(text) {
            match token {
                _ if self.winners.stray_word.is_some() => return,
                Token::LineEnd => {}
                Token::Padding(byte) => self.padding.note(0, byte),
                Token::Word(word) => match self.padding.allow_word() {
                    Ok(()) => self.take_word(word, games),
                    Err(padding) => self.winners.stray_word = Some(char::from(padding.byte).into()),
                },
            }
        }
    }

    fn take_word(&mut self, word: &[u8], games: &[&'static dyn Game]) {
        let find = |players: [&str; 2]| {
            players.iter().position(|name| word.eq_ignore_ascii_case(name.as_bytes()))
        };
        if self.winners.count() == 0 {
            let mut pairs = games.iter().map(|game| game.spec().players);
            self.winners.players =
                pairs.find(|&players| find(players).is_some()).unwrap_or_default();
        }
        match find(self.winners.players) {
            Some(player) => {
                self.has_other_letter_case |= word != self.winners.players[player].as_bytes();
                self.winners.push(player);
            }
            None => {
                let excerpt = String::from_utf8_lossy(word).chars().take(EXCERPT_LEN).collect();
                self.winners.stray_word = Some(excerpt);
            }
        }
    }
}
