//! The parts of a path, and the names that are known to be no test's.
//!
//! Names are bytes in no certain encoding, and their letter case does not matter.

use std::borrow::Cow;

use super::pattern::{PatternTable, matches};

/// Files and folders that systems and editors leave behind.
#[rustfmt::skip]
static JUNK: PatternTable = PatternTable::new(&[
    "__macosx", "._*", ".ds_store", "$recycle.bin", "system volume information", "thumbs.db",
    "desktop.ini", ".*.swp", ".*.swo", ".*.swx", ".git", ".hg", ".svn", ".grundy-*", "#*#", ".#*",
]);
/// Folders of copies of the samples, of a package's validators, and of files that those must refuse.
#[rustfmt::skip]
static SIDE_FOLDERS: PatternTable = PatternTable::new(&[
    "statements", "statement-sections", "validator-tests", "checker-tests", "problem_statement",
    "invalid_input", "invalid_inputs", "invalid_answer", "invalid_answers", "invalid_output",
    "invalid_outputs", "valid_output", "valid_outputs", "*.files", "input_validators",
    "input_format_validators", "output_validator", "output_validators",
]);
/// The sources of programs, and the settings of packages.
#[rustfmt::skip]
static SOURCES_AND_SETTINGS: PatternTable = PatternTable::new(&[
    "*.cc", "*.cpp", "*.cxx", "*.c++", "*.hpp", "*.java", "*.kt", "*.py", "*.rs", "*.sh", "*.go",
    "*.js", "*.mjs", "*.cjs", "*.pas", "*.ctd", "*.tex", "makefile", "*.yaml", "*.yml", "*.toml",
    "*.xml", "*.conf", "domjudge-problem.ini", ".timelimit",
]);
/// Other files that are never tests, nor opened as archives.
#[rustfmt::skip]
static SIDE_FILES: PatternTable = PatternTable::new(&[
    "readme", "readme.txt", ".gitignore", ".gitkeep", "*.desc", "*.hint", "*.statement",
    "*.download", "*.interaction", "*.json", "*.md", "*.html", "*.pdf", "*.png", "*.jpg", "*.svg",
    "*.docx", "*.xlsx", "*.pptx", "*.odt", "*.jar",
]);
/// Names that build tools and C programs have, but that a test may have too, as in `1.a.in` to
/// `1.i.in`. Such a file is a side file unless its content or its neighbours make it a test.
#[rustfmt::skip]
static AMBIGUOUS_FILES: PatternTable = PatternTable::new(&[
    "makefile.in", "manifest.in", "requirements.in", "*.h.in", "*.pc.in", "*.cmake.in", "*.c", "*.h",
]);
const COMPRESSED_ENDINGS: &[&str] = &["gz", "zst", "xz", "bz2"];
/// The endings of archives, and of compression that we cannot undo.
#[rustfmt::skip]
const ARCHIVE_ENDINGS: &[&str] = &[
    "zip", "zipx", "7z", "rar", "tar", "tgz", "tbz", "tbz2", "txz", "tzst", "lz", "lz4", "lzma",
];

/// A path, as `{above}{folder}/{file}`, without the endings of compression.
pub struct Parts<'a> {
    pub above: &'a [u8],
    pub folder: &'a [u8],
    pub file: &'a [u8],
    /// All three together.
    without_compression: &'a [u8],
}

impl<'a> Parts<'a> {
    pub fn of(name: &'a [u8]) -> Self {
        let name = without_compression(name);
        let split_last = |path: &'a [u8]| {
            path.split_at(path.iter().rposition(is_separator).map_or(0, |at| at + 1))
        };
        let (parent, file) = split_last(name);
        let (above, folder) = split_last(&parent[..parent.len().saturating_sub(1)]);
        Self { above, folder, file, without_compression: name }
    }

    /// All that comes before the file's own name.
    pub fn parent(&self) -> &'a [u8] {
        &self.without_compression[..self.without_compression.len() - self.file.len()]
    }
}

/// A name without the endings of compression.
pub fn without_compression<'a>(mut name: &'a [u8]) -> &'a [u8] {
    // Comparing at fixed lengths is far quicker than looking for the dot, and every name comes here.
    let stem = |name: &'a [u8], ending: &str| {
        let (start, end) = name.split_at(name.len().checked_sub(ending.len())?);
        start.strip_suffix(b".").filter(|_| end.eq_ignore_ascii_case(ending.as_bytes()))
    };
    while let Some(stem) = COMPRESSED_ENDINGS.iter().find_map(|ending| stem(name, ending)) {
        name = stem;
    }
    name
}

/// Whether its last ending but those of compression is one of `endings`.
pub fn has_ending(endings: &[&str], name: &[u8]) -> bool {
    split_ending(without_compression(name)).is_some_and(|(_, ending)| is_among(endings, ending))
}

/// Divides a name at the last dot of its last part.
pub fn split_ending(name: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = name.iter().rposition(|byte| *byte == b'.' || is_separator(byte))?;
    (name[at] == b'.').then(|| (&name[..at], &name[at + 1..]))
}

#[inline]
pub fn is_among(words: &[&str], word: &[u8]) -> bool {
    words.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

pub fn components(name: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    name.split(is_separator)
}

fn is_separator(byte: &u8) -> bool {
    *byte == b'/' || (cfg!(windows) && *byte == b'\\')
}

/// Each byte of a name that stands for itself, with its index.
///
/// In GBK, Big5 and Shift JIS, the second byte of a character may look like `\` or `~`. So in a
/// name that is not UTF-8, a high byte is taken together with the byte after it.
fn single_bytes(name: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let is_double_byte = str::from_utf8(name).is_err();
    let mut is_second = false;
    name.iter().copied().enumerate().filter(move |&(_, byte)| {
        let is_first = is_double_byte && !is_second && byte > 0x80;
        !std::mem::replace(&mut is_second, is_first) && !is_first
    })
}

/// The path of an archive's member, with `/` for each `\` that Windows put between its folders.
pub fn with_forward_slashes(path: &[u8]) -> Cow<'_, [u8]> {
    let mut forward = Cow::Borrowed(path);
    if path.contains(&b'\\') {
        let backslashes = single_bytes(path).filter(|&(_, byte)| byte == b'\\');
        backslashes.for_each(|(at, _)| forward.to_mut()[at] = b'/');
    }
    forward
}

pub fn is_junk(component: &[u8]) -> bool {
    let is_backup = component.ends_with(b"~")
        && single_bytes(component).last() == Some((component.len() - 1, b'~'));
    is_backup || JUNK.has(component)
}

pub fn is_side_folder(folder: &[u8]) -> bool {
    SIDE_FOLDERS.has(folder)
}

pub fn is_side_file(file: &[u8]) -> bool {
    SIDE_FILES.has(file) || SOURCES_AND_SETTINGS.has(file)
}

/// Whether a path is named like a program's source or a package's settings.
pub fn is_named_like_source_or_settings(name: &[u8]) -> bool {
    let file = Parts::of(name).file;
    SOURCES_AND_SETTINGS.has(file) || is_ambiguous(file)
}

pub fn is_ambiguous(file: &[u8]) -> bool {
    let is_numbered_input = matches("*.in", file) && file.iter().any(u8::is_ascii_digit);
    !is_numbered_input && AMBIGUOUS_FILES.has(file)
}

/// Whether it is named like an archive, compressed or not, or like one part of one.
pub fn is_named_like_archive(name: &[u8]) -> bool {
    has_ending(ARCHIVE_ENDINGS, name) || is_named_like_part(name)
}

/// Whether it is named like an archive or a compressed file.
pub fn is_named_like_container(name: &[u8]) -> bool {
    without_compression(name).len() < name.len() || is_named_like_archive(name)
}

/// Whether it is named like one part of a split archive: `x.z01`, `x.7z.002` or `x.tar.gz.aa`.
pub fn is_named_like_part(name: &[u8]) -> bool {
    let Some((stem, ending)) = split_ending(name) else { return false };
    let is_counter = ending.iter().all(u8::is_ascii_digit) || matches!(ending, [b'a', b'a'..=b'z']);
    let is_container = |(_, it)| is_among(ARCHIVE_ENDINGS, it) || is_among(COMPRESSED_ENDINGS, it);
    matches!(ending, [b'z' | b'Z', b'0'..=b'9', b'0'..=b'9'])
        || (is_counter && split_ending(stem).is_some_and(is_container))
}
