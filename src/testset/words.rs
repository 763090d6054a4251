//! The words for "input" and for "answer" in a name.

use std::ops::Range;

/// What a file is to a set of tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It holds cases.
    Input,
    /// It holds their winners.
    Answer,
    /// It is no part of a test.
    Other,
}

/// The longest word that names a role.
const MAX_WORD_LEN: usize = 9;

/// A word that names a role, and where it stands in a name.
#[derive(Clone, Debug)]
pub struct Word {
    pub range: Range<usize>,
    pub meaning: Meaning,
}

/// What a word says.
#[derive(Clone, Copy, Debug)]
pub struct Meaning {
    pub role: Role,
    /// Whether files of other kinds, such as editorials and logs, are often named with it too.
    pub is_vague: bool,
}

impl Meaning {
    pub fn of(word: &[u8]) -> Option<Self> {
        let mut buffer = [0; MAX_WORD_LEN];
        let lower = buffer.get_mut(..word.len())?;
        lower.copy_from_slice(word);
        lower.make_ascii_lowercase();
        let (role, is_vague) = match &*lower {
            b"in" | b"inp" | b"input" | b"inputs" => (Role::Input, false),
            b"out" | b"ou" | b"output" | b"outputs" | b"ans" | b"answer" | b"answers" => {
                (Role::Answer, false)
            }
            b"sol" | b"solution" | b"solutions" | b"res" | b"result" | b"results" | b"exp"
            | b"expected" | b"ok" | b"ref" | b"correct" => (Role::Answer, true),
            _ => return None,
        };
        Some(Self { role, is_vague })
    }
}

/// The words of `name` that name a role.
///
/// A word is a run of letters, which a capital after a small letter ends, as in `testInput`.
/// `input` and `output` also count at the start of a longer run, as in `inputfile`.
pub fn role_words(name: &[u8]) -> impl Iterator<Item = Word> {
    let is_one_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let mut next = 0;
    name.chunk_by(is_one_word).filter_map(move |run| {
        let start = next;
        next += run.len();
        if run.len() < 2 {
            return None;
        }
        let prefix = |word: &str| {
            run.get(..word.len()).filter(|prefix| prefix.eq_ignore_ascii_case(word.as_bytes()))
        };
        [Some(run), prefix("input"), prefix("output")].into_iter().flatten().find_map(|word| {
            Some(Word { range: start..start + word.len(), meaning: Meaning::of(word)? })
        })
    })
}

/// The word for "answer" that goes with a word for "input", in the same letter case.
pub fn answer_word(input_word: &[u8]) -> Vec<u8> {
    let mut word = match input_word.len() {
        ..=3 => b"out".to_vec(),
        len => b"outputs"[..len + 1].to_vec(),
    };
    if input_word.iter().all(u8::is_ascii_uppercase) {
        word.make_ascii_uppercase();
    } else if input_word[0].is_ascii_uppercase() {
        word[0].make_ascii_uppercase();
    }
    word
}
