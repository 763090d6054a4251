//! What a file's name says about it, before it is opened.

use super::names::{self, Parts, is_among, split_ending};
use super::pattern::matches;
use super::words::{Meaning, Role, Word, role_words};

/// Endings that do not tell one test from another.
const PLAIN_ENDINGS: &[&str] = &["txt", "dat", "data"];
/// Folders whose every file is taken for an input, or for an answer.
const INPUT_FOLDERS: &[&str] = &["in", "input", "inputs"];
const ANSWER_FOLDERS: &[&str] = &["out", "output", "outputs"];

/// What a name says about its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    /// The file's role.
    pub role: Role,
    /// How far the name settles that.
    pub certainty: Certainty,
}

/// How far a name settles a file's role. Of two, the greater is the surer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The content decides, as for `big.txt` or `1.sol`.
    Possible,
    /// It has the role unless its content is plainly of the other one, as `time_out_1.txt` may be.
    Likely,
    /// The name decides, as `1.in` does.
    Sure,
}

impl Claim {
    pub(super) const INPUT: Self = Self { role: Role::Input, certainty: Certainty::Sure };
    pub(super) const ANSWER: Self = Self { role: Role::Answer, certainty: Certainty::Sure };
    pub(super) const SIDE_FILE: Self = Self { role: Role::Other, certainty: Certainty::Sure };
    pub(super) const UNKNOWN: Self = Self { role: Role::Other, certainty: Certainty::Possible };

    /// The claim of a file in the set of tests at `name[..root_len]`, by the general rule.
    pub(super) fn of(name: &[u8], root_len: usize) -> Self {
        let Parts { folder, file, .. } = Parts::of(name);
        let folders = || names::components(&name[root_len..]).rev().skip(1);
        if names::is_side_file(file) || folders().any(names::is_side_folder) {
            return Self::SIDE_FILE;
        }
        if names::is_ambiguous(file) {
            return Self::UNKNOWN;
        }
        let own = Self::of_file(file);
        match (own, folder_role(folder)) {
            // Some answers keep their inputs' names, and some inputs lie in a folder named `out`.
            (Self::INPUT, Role::Answer) => Self { certainty: Certainty::Likely, ..own },
            _ if own.certainty > Certainty::Possible => own,
            // Polygon's inputs are bare numbers.
            _ if matches("*tests", folder) && is_number(file) => Self::INPUT,
            (_, role @ (Role::Input | Role::Answer)) => Self { role, certainty: Certainty::Likely },
            (Self::UNKNOWN, Role::Other) => {
                let mut folders = [folder].into_iter().chain(folders());
                let nearest = folders.find_map(|folder| role_words(folder).last());
                nearest.map_or(own, |word| Self { role: word.meaning.role, ..own })
            }
            _ => own,
        }
    }

    /// The claim of a file's own name, whatever folder it is in.
    pub(super) fn of_file(file: &[u8]) -> Self {
        let file = FileName::of(file);
        let by_word = || file.deciding_word().map(|(_, claim)| claim);
        file.by_ending.or_else(by_word).unwrap_or(Self::UNKNOWN)
    }
}

/// The role of the files in a folder of this name, where the name alone settles it.
pub fn folder_role(folder: &[u8]) -> Role {
    if is_among(INPUT_FOLDERS, folder) {
        Role::Input
    } else if is_among(ANSWER_FOLDERS, folder) {
        Role::Answer
    } else {
        Role::Other
    }
}

pub fn is_number(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

/// A file's own name, divided into its stem and its endings, such as `.in` or `.out.txt`.
pub struct FileName<'a> {
    /// What is left without the endings that name a role or say nothing.
    pub stem: &'a [u8],
    pub endings: &'a [u8],
    /// How many of the endings name a role.
    pub role_endings: usize,
    /// What the last of those says.
    pub by_ending: Option<Claim>,
}

impl<'a> FileName<'a> {
    pub fn of(file: &'a [u8]) -> Self {
        let mut name = Self { stem: file, endings: &[], role_endings: 0, by_ending: None };
        while let Some((stem, ending)) = split_ending(name.stem) {
            let claim = match Meaning::of(ending) {
                Some(Meaning { role, is_vague: false }) => {
                    Some(Claim { role, certainty: Certainty::Sure })
                }
                Some(Meaning { role, .. }) => Some(Claim { role, certainty: Certainty::Possible }),
                // Polygon's ending counts only last: `1.a.in` and `1.b.in` are two tests.
                None if name.endings.is_empty() && ending.eq_ignore_ascii_case(b"a") => {
                    Some(Claim { role: Role::Answer, certainty: Certainty::Likely })
                }
                None if is_among(PLAIN_ENDINGS, ending) => None,
                None => break,
            };
            name.by_ending = name.by_ending.or(claim);
            name.role_endings += usize::from(claim.is_some());
            (name.stem, name.endings) = (stem, &file[stem.len()..]);
        }
        name
    }

    /// The word in the stem that says the most about the file's role, and what it says.
    pub fn deciding_word(&self) -> Option<(Word, Claim)> {
        let with_claim = |word: Word| {
            let claim = Claim { role: word.meaning.role, certainty: self.certainty_of(&word) };
            (word, claim)
        };
        role_words(self.stem).map(with_claim).max_by_key(|(_, claim)| claim.certainty)
    }

    fn certainty_of(&self, word: &Word) -> Certainty {
        let (before, after) = (&self.stem[..word.range.start], &self.stem[word.range.end..]);
        let has_other_ending = split_ending(after)
            .is_some_and(|(_, ending)| ending.first().is_some_and(u8::is_ascii_alphabetic));
        if word.meaning.is_vague || has_other_ending || names::is_named_like_archive(self.stem) {
            return Certainty::Possible;
        }
        let is_after_dot = before.ends_with(b".");
        if is_after_dot && is_number(after) {
            return Certainty::Sure;
        }
        let neighbours = [
            before.iter().rev().find(|byte| byte.is_ascii_alphanumeric()),
            after.iter().find(|byte| byte.is_ascii_alphanumeric()),
        ];
        let is_numbered = neighbours.into_iter().flatten().any(u8::is_ascii_digit);
        // Short words such as `in` and `out` turn up in all kinds of names.
        let is_spelled_out = is_among(&["input", "output"], &self.stem[word.range.clone()]);
        let has_ending = !self.endings.is_empty();
        let is_telling = match is_numbered {
            true => has_ending || is_spelled_out || is_after_dot,
            false => has_ending && is_spelled_out && (before.is_empty() || after.is_empty()),
        };
        let is_only_word = !before.iter().chain(after).any(u8::is_ascii_alphabetic);
        match (is_telling, is_only_word) {
            (true, true) => Certainty::Sure,
            (true, false) => Certainty::Likely,
            (false, _) => Certainty::Possible,
        }
    }
}
