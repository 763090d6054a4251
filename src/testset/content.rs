//! Tells what a file holds from its first bytes, without using them up.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::game::{Game, game_of_start};
use crate::games::GAMES;
use crate::input::{Archive, Bytes, Container, Source, Stream};
use crate::scan::{Token, Tokens};

/// Enough for a tar header, or for a few titles and a header.
pub const HEAD_LEN: usize = 1 << 10;
/// The most layers of compression around one file.
const MAX_LAYERS: usize = 3;
/// How ELF, Windows and Mach-O programs start, and scripts.
const EXECUTABLES: &[&[u8]] =
    &[b"\x7fELF", b"MZ\x90\0", b"MZP\0", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"#!"];

/// A file out of its compression, with its first bytes.
pub struct Opened<'r> {
    pub head: Bytes<'static>,
    pub source: Source<'static, 'r>,
    pub was_compressed: bool,
}

/// What a file starts like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// A case of some game.
    Case,
    /// The name of a player.
    Answer,
    /// A number that starts no case, or nothing at all.
    Numbers,
    /// Any other text.
    Text,
    Archive(Archive),
    Executable,
    Binary,
}

impl<'r> Opened<'r> {
    pub fn new(mut source: Source<'static, 'r>) -> io::Result<Self> {
        for layers in 0..=MAX_LAYERS {
            let (head, whole) = peek(source)?;
            match Container::of(&head) {
                Some(Container::Compressed(codec)) => source = codec.unpack(whole),
                _ => return Ok(Self { head, source: whole, was_compressed: layers > 0 }),
            }
        }
        Err(io::Error::other(format!("it is compressed more than {MAX_LAYERS} times over")))
    }

    /// The encoding that its byte-order mark names, if it has one.
    pub fn mark(&self) -> Option<&'static Encoding> {
        Encoding::for_bom(&self.head).map(|(encoding, _)| encoding)
    }

    /// The UTF-16 that it is in, if it starts with ASCII in that form, and with no mark. This serves
    /// only to name the cause: such a file is never read as a test.
    pub fn unmarked_utf16(&self) -> Option<&'static Encoding> {
        let units = self.head.as_chunks::<2>().0;
        let has_ascii_at = |at: usize| {
            let is_ascii = |unit: &[u8; 2]| matches!((unit[at], unit[1 - at]), (b'\t'..=b'~', 0));
            units.len() >= 2 && units.iter().take(8).all(is_ascii)
        };
        [UTF_16LE, UTF_16BE]
            .into_iter()
            .enumerate()
            .find(|&(at, _)| has_ascii_at(at))
            .map(|it| it.1)
    }

    /// Its first bytes as UTF-8, if they are in another encoding.
    pub fn decoded_head(&self) -> Cow<'_, [u8]> {
        match self.mark().or_else(|| self.unmarked_utf16()) {
            Some(encoding) => encoding.decode(&self.head).0.into_owned().into_bytes().into(),
            None => Cow::Borrowed(&self.head),
        }
    }

    pub fn content(&self, games: &[&'static dyn Game]) -> Content {
        if let Some(Container::Archive(kind)) = Container::of(&self.head) {
            return Content::Archive(kind);
        }
        let text = &*self.decoded_head();
        if game_of_start(text, games).is_some() {
            return Content::Case;
        }
        let is_player = |word: &[u8]| {
            let mut players = games.iter().flat_map(|game| game.spec().players);
            players.any(|player| word.eq_ignore_ascii_case(player.as_bytes()))
        };
        let mut tokens = Tokens::new(text).skip_while(|&token| token == Token::LineEnd);
        match (tokens.next(), tokens.next()) {
            // "Alice and Bob play" is prose.
            (Some(Token::Word(a)), Some(Token::Word(b))) if is_player(a) && !is_player(b) => {
                Content::Text
            }
            (Some(Token::Word(first)), _) if is_player(first) => Content::Answer,
            _ if EXECUTABLES.iter().any(|start| text.starts_with(start)) => Content::Executable,
            _ if is_binary(text) => Content::Binary,
            (None | Some(Token::Word([b'0'..=b'9', ..])), _) => Content::Numbers,
            _ => Content::Text,
        }
    }
}

impl Content {
    /// What the regular file at `path` holds, out of any compression.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        Ok(Opened::new(Source::open(path)?)?.content(GAMES))
    }
}

/// Whether the regular file at `path` starts like a compiled program or a script.
pub fn starts_like_a_program(path: &Path) -> bool {
    Content::of_file(path).is_ok_and(|content| content == Content::Executable)
}

/// Whether it holds control bytes that no text does, but for the NULs that pad the end of some.
fn is_binary(head: &[u8]) -> bool {
    let text = &head[..head.iter().rposition(|&byte| byte != 0).map_or(head.len(), |at| at + 1)];
    text.iter().any(|&byte| byte < 7) || head.starts_with(b"!<arch>")
}

/// The first bytes of a source, and the same source with none of them used up.
fn peek<'r>(source: Source<'static, 'r>) -> io::Result<(Bytes<'static>, Source<'static, 'r>)> {
    let (head, is_whole, source) = match source {
        Source::Bytes(bytes) => {
            return Ok((bytes.slice(0..bytes.len().min(HEAD_LEN)), Source::Bytes(bytes)));
        }
        Source::Compressed(mut compressed) => {
            let head = Bytes::from(compressed.peek(HEAD_LEN)?);
            let is_whole = head.len() < HEAD_LEN;
            (head, is_whole, Source::Compressed(compressed))
        }
        Source::Stream(mut stream) => {
            let (head, is_whole) = read_head(&mut stream)?;
            let again = Cursor::new(head.clone());
            (head, is_whole, Source::Stream(stream.map(|rest| again.chain(rest))))
        }
    };
    Ok((head.clone(), if is_whole { Source::Bytes(head) } else { source }))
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
        if len == HEAD_LEN || (is_telling(&head[..len]) && stream.would_block()) {
            break false;
        }
    };
    head.truncate(len);
    Ok((head.into(), is_whole))
}

/// Whether `head` is enough to tell text from a container, whatever bytes follow.
fn is_telling(head: &[u8]) -> bool {
    let is_text = head.contains(&b'\n') || head.contains(&b'\r') || head.trim_ascii_end() != head;
    is_text || Container::of(head).is_some()
}
