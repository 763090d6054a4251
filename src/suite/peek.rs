//! Looks at the start of a file without using it up.

use std::io::{self, Cursor, Read};

use encoding_rs::Encoding;

use crate::engine::starts_like_a_case;
use crate::game::Game;
use crate::input::{Bytes, Container, Source, Stream};
use crate::scan::{Token, Tokens};

/// Enough for a tar header, or for a few titles and a header.
const HEAD_LEN: usize = 1 << 10;
/// The most layers of compression around one file.
const MOST_LAYERS: usize = 3;

/// A file out of its compression, with its first bytes.
pub struct Peeked<'r> {
    pub head: Bytes<'static>,
    pub source: Source<'static, 'r>,
}

/// What a file starts like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Looks {
    Case,
    Answer,
    Binary,
    Text,
}

impl<'r> Peeked<'r> {
    pub fn open(mut source: Source<'static, 'r>) -> io::Result<Self> {
        for _ in 0..=MOST_LAYERS {
            let (head, whole) = peek(source)?;
            match Container::of(&head) {
                Some(Container::Compressed(codec)) => source = codec.unpack(whole),
                _ => return Ok(Self { head, source: whole }),
            }
        }
        Err(io::Error::other(format!("it is compressed more than {MOST_LAYERS} times over")))
    }

    pub fn looks(&self, games: &[&'static dyn Game]) -> Looks {
        let decoded = Encoding::for_bom(&self.head).map(|(mark, _)| mark.decode(&self.head).0);
        let text = decoded.as_deref().map_or(&*self.head, str::as_bytes);
        let mut tokens = Tokens::new(text).skip_while(|&token| token == Token::LineEnd);
        let is_player = |word: &[u8]| {
            let mut players = games.iter().flat_map(|game| game.spec().players);
            players.any(|player| word.eq_ignore_ascii_case(player.as_bytes()))
        };
        match (tokens.next(), tokens.next()) {
            _ if starts_like_a_case(text, games) => Looks::Case,
            (Some(Token::Word(first)), Some(Token::Word(second))) if is_player(first) => {
                if is_player(second) {
                    Looks::Answer
                } else {
                    Looks::Text
                }
            }
            (Some(Token::Word(first)), _) if is_player(first) => Looks::Answer,
            _ if text.contains(&0) || text.starts_with(b"!<arch>") => Looks::Binary,
            _ => Looks::Text,
        }
    }
}

fn peek<'r>(source: Source<'static, 'r>) -> io::Result<(Bytes<'static>, Source<'static, 'r>)> {
    let (head, rest) = match source {
        Source::Bytes(bytes) => {
            return Ok((bytes.slice(0..bytes.len().min(HEAD_LEN)), Source::Bytes(bytes)));
        }
        Source::Packed(packed) => (read_head(&mut packed.open())?, Source::Packed(packed)),
        Source::Stream(mut stream) => {
            let head = read_head(&mut stream)?;
            let again = Cursor::new(head.0.clone());
            (head, Source::Stream(stream.map(|rest| again.chain(rest))))
        }
    };
    let (head, is_whole) = head;
    Ok((head.clone(), if is_whole { Source::Bytes(head) } else { rest }))
}

/// The first bytes of a stream, and whether they are all of it.
fn read_head(stream: &mut Stream<'_>) -> io::Result<(Bytes<'static>, bool)> {
    let (mut head, mut len) = (vec![0; HEAD_LEN], 0);
    let is_whole = loop {
        match stream.read(&mut head[len..]) {
            Ok(0) => break true,
            Ok(more) => len += more,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        }
        // A writer may be waiting for the answer to a case of a few bytes.
        if len == HEAD_LEN || (is_telling(&head[..len]) && stream.is_dry()) {
            break false;
        }
    };
    head.truncate(len);
    Ok((head.into(), is_whole))
}

/// Whether more bytes could not make `head` the start of another kind of file.
fn is_telling(head: &[u8]) -> bool {
    let is_text = head.contains(&b'\n') || head.contains(&b'\r') || head.trim_ascii_end() != head;
    is_text || Container::of(head).is_some()
}
