//! The layouts of test archives: what a file's name says about it, and which files belong together.
//!
//! Everything here is a pure function of names, which are bytes in any letter case.

use std::collections::HashMap;

use super::pattern::Pattern;

/// Each input's name, with the names of its answer. The first of them is the one that we write.
const RULES: &[(&str, &[&str])] = &[
    ("ex_*.in", &["ex_*.out", "ex_*.ans", "ex_*.a"]),
    ("*.in", &["*.ans", "*.out", "*.a"]),
    ("*.in.txt", &["*.out.txt", "*.ans.txt"]),
    ("*.in#", &["*.out#", "*.ou#", "*.ans#"]),
    ("*_input.txt", &["*_output.txt"]),
    ("input*.txt", &["output*.txt"]),
    ("input#", &["output#"]),
    ("in#.txt", &["out#.txt"]),
];
/// Each folder of inputs, with the folder of their answers.
const FOLDERS: &[(&str, &str)] = &[("in", "out"), ("input", "output"), ("inputs", "outputs")];
/// Endings that do not tell one test from another.
const IDLE_ENDINGS: &[&str] = &[".in", ".txt", ".inp", ".input", ".dat", ".data"];
const COMPRESSED_ENDINGS: &[&str] = &[".gz", ".zst", ".xz", ".bz2"];

/// Files and folders that systems and editors leave behind.
#[rustfmt::skip]
const JUNK: &[&str] = &[
    "__macosx", "._*", ".ds_store", "$recycle.bin", "system volume information", "thumbs.db",
    "desktop.ini", "*~", ".*.swp", ".*.swo", ".*.swx", ".git", ".hg", ".svn", ".grundy-*",
];
/// Folders of copies of the samples, and of inputs that are meant to be refused.
#[rustfmt::skip]
const SIDE_FOLDERS: &[&str] = &[
    "statements", "statement-sections", "validator-tests", "checker-tests", "invalid_input",
    "invalid_inputs", "invalid_output",
];
/// Files that are never tests, nor opened as archives.
#[rustfmt::skip]
const SIDE_FILES: &[&str] = &[
    "readme", "readme.txt", "makefile", "makefile.in", "*.h.in", ".gitignore", ".gitkeep", "*.desc",
    "*.hint", "*.yaml", "*.yml", "*.toml", "*.json", "*.xml", "*.conf", "*.md", "*.tex", "*.html",
    "*.pdf", "*.png", "*.jpg", "*.svg", "*.docx", "*.xlsx", "*.pptx", "*.odt", "*.jar", "*.exe",
    "*.c", "*.cpp", "*.h", "*.java", "*.py", "*.rs", "*.sh",
];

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

/// What a name says about its file.
///
/// ```
/// use grundy::suite::{Claim, Role};
///
/// assert_eq!(Claim::of(b"data/01.IN.gz").role, Role::Input);
/// assert_eq!(Claim::of(b"out/in04").role, Role::Answer);
/// assert!(!Claim::of(b"big.txt").is_sure);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    /// Its role.
    pub role: Role,
    /// If not, a file that starts like a case is an input, and one that starts like an answer is one.
    pub is_sure: bool,
}

impl Claim {
    pub(super) const INPUT: Self = Self { role: Role::Input, is_sure: true };
    pub(super) const OTHER: Self = Self { role: Role::Other, is_sure: true };

    /// The claim of a path whose parts are divided by `/` or `\`.
    pub fn of(name: &[u8]) -> Self {
        Self::within(name, 0)
    }

    /// The claim of a file in the set of tests at `name[..root_len]`.
    pub(super) fn within(name: &[u8], root_len: usize) -> Self {
        let Parts { folder, file, .. } = Parts::of(name);
        let mut folders = components(&name[root_len..]).rev().skip(1);
        if is_any(SIDE_FILES, file) || folders.any(|folder| is_any(SIDE_FOLDERS, folder)) {
            return Self::OTHER;
        }
        let (role, is_sure) = match (read_rules(file), folder_role(folder)) {
            (Some(Reading::Answer(_)), _) => (Role::Answer, true),
            // Some answers keep their inputs' names, and some inputs lie in a folder named `out`.
            (Some(Reading::Input(_)), folder_role) => (Role::Input, folder_role != Role::Answer),
            // Polygon's, which would otherwise be passed over once it is broken.
            (None, _) if Pattern("*tests").matches(folder) && Pattern("#").matches(file) => {
                (Role::Input, true)
            }
            (None, folder_role) => (folder_role, false),
        };
        Self { role, is_sure }
    }
}

/// Pairs inputs with answers, and gives the indices of each pair in the order of the answers.
///
/// An input may have several answers. Of several inputs that fit an answer, it goes to those in its
/// own folder, then to those in its own letter case, then to those that a rule names.
///
/// ```
/// let pairs = grundy::suite::pair(&["a/1.in", "in/x", "lone.in"], &["OUT/x", "a/1.ans", "b/1.ans"]);
/// assert_eq!(pairs, [(1, 0), (0, 1)]);
/// ```
pub fn pair(inputs: &[impl AsRef<[u8]>], answers: &[impl AsRef<[u8]>]) -> Vec<(usize, usize)> {
    let mut groups = HashMap::<_, Vec<_>>::with_capacity(inputs.len());
    for (index, input) in inputs.iter().enumerate() {
        groups.entry(group(input.as_ref())).or_default().push(index);
    }
    let mut pairs = Vec::with_capacity(answers.len());
    for (index, answer) in answers.iter().map(AsRef::as_ref).enumerate() {
        let fits = groups.get(&group(answer)).map_or(&[][..], Vec::as_slice);
        let nearness = |&input: &usize| {
            let input = inputs[input].as_ref();
            (fits.len() > 1).then(|| {
                let shares_folder = Parts::of(input).folder == Parts::of(answer).folder;
                (shares_folder, key(input) == key(answer), Claim::of(input).is_sure)
            })
        };
        let best = fits.iter().map(nearness).max();
        let nearest = fits.iter().filter(|input| Some(nearness(input)) == best);
        pairs.extend(nearest.map(|&input| (input, index)));
    }
    pairs
}

/// The name that an input's answer gets in its layout, or else with `.ans`.
///
/// ```
/// use grundy::suite::answer_name;
///
/// assert_eq!(answer_name(b"set/input/input7.txt"), b"set/output/output7.txt");
/// assert_eq!(answer_name(b"big.txt.zst"), b"big.ans");
/// ```
pub fn answer_name(input: &[u8]) -> Vec<u8> {
    let Parts { above, folder, file } = Parts::of(input);
    let answer_folder = answer_folder(folder);
    let file = match (read_rules(file), answer_folder) {
        (Some(Reading::Input(answer)), None) => answer,
        (Some(Reading::Input(answer)), Some(_)) => {
            Pattern("*.ans").rename(&answer, Pattern("*.out")).unwrap_or(answer)
        }
        (None, Some(_)) => file.to_vec(),
        _ if Pattern("#").matches(file) => [file, b".a"].concat(),
        _ => [stem(file), b".ans"].concat(),
    };
    let folder = answer_folder.map_or(folder, str::as_bytes);
    [above, folder, if above.len() + folder.len() > 0 { b"/" } else { b"" }, &file].concat()
}

/// What the files of one test have in common.
pub(super) fn group(name: &[u8]) -> Vec<u8> {
    let mut key = key(name);
    key.make_ascii_lowercase();
    key
}

/// The same, in its own letter case.
pub(super) fn key(name: &[u8]) -> Vec<u8> {
    let Parts { above, folder, file } = Parts::of(name);
    let folder = if folder_role(folder) == Role::Other { folder } else { b"\0" };
    match read_rules(file) {
        Some(Reading::Answer(input)) => [above, folder, b"/", stem(&input)].concat(),
        _ => [above, folder, b"/", stem(file)].concat(),
    }
}

pub(super) fn is_junk(component: &[u8]) -> bool {
    is_any(JUNK, component) || matches!(component, [b'#', .., b'#'] | [b'.', b'#', ..])
}

/// The folder that holds the answers to the inputs in `folder`, if the layouts have one.
pub(super) fn answer_folder(folder: &[u8]) -> Option<&'static str> {
    FOLDERS
        .iter()
        .find(|(inputs, _)| folder.eq_ignore_ascii_case(inputs.as_bytes()))
        .map(|row| row.1)
}

pub(super) fn folder_role(folder: &[u8]) -> Role {
    match answer_folder(folder) {
        Some(_) => Role::Input,
        None if FOLDERS.iter().any(|row| folder.eq_ignore_ascii_case(row.1.as_bytes())) => {
            Role::Answer
        }
        None => Role::Other,
    }
}

pub(super) fn components(name: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    name.split(is_separator)
}

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b'/' | b'\\')
}

/// A path, as `{above}{folder}/{file}`, without the ending of a compressed file.
pub(super) struct Parts<'a> {
    pub above: &'a [u8],
    pub folder: &'a [u8],
    pub file: &'a [u8],
}

impl<'a> Parts<'a> {
    pub fn of(name: &'a [u8]) -> Self {
        let last = |path: &'a [u8]| {
            path.split_at(path.iter().rposition(is_separator).map_or(0, |at| at + 1))
        };
        let (parent, file) = last(name);
        let (above, folder) = last(&parent[..parent.len().saturating_sub(1)]);
        Self { above, folder, file: strip_all(file, COMPRESSED_ENDINGS) }
    }
}

/// A file that a rule names, with the name of its other half.
enum Reading {
    Input(Vec<u8>),
    Answer(Vec<u8>),
}

fn read_rules(file: &[u8]) -> Option<Reading> {
    RULES.iter().find_map(|&(input, answers)| {
        let as_answer =
            || answers.iter().find_map(|answer| Pattern(answer).rename(file, Pattern(input)));
        let as_input = Pattern(input).rename(file, Pattern(answers[0]));
        as_input.map(Reading::Input).or_else(|| as_answer().map(Reading::Answer))
    })
}

fn stem(file: &[u8]) -> &[u8] {
    strip_all(file, IDLE_ENDINGS)
}

fn strip_all<'a>(mut file: &'a [u8], endings: &[&str]) -> &'a [u8] {
    let strip = |file: &'a [u8], ending: &str| {
        let (stem, end) = file.split_at(file.len().checked_sub(ending.len())?);
        end.eq_ignore_ascii_case(ending.as_bytes()).then_some(stem)
    };
    while let Some(shorter) = endings.iter().find_map(|ending| strip(file, ending)) {
        file = shorter;
    }
    file
}

fn is_any(patterns: &[&str], name: &[u8]) -> bool {
    patterns.iter().any(|pattern| Pattern(pattern).matches(name))
}
