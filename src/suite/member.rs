//! A file of a test, and where its answer goes.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use super::layout::{self, Parts, Role};
use crate::input::Name;

/// An input or an answer file.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its path, which goes on into archives: `tests.zip/1.in`.
    pub name: Name,
    /// Whether the suite is just this one file, and no folder or archive.
    pub is_alone: bool,
    /// Whether it lies in an archive.
    pub is_archived: bool,
    /// Whether it comes through a pipe, and cannot be read again.
    pub is_piped: bool,
    /// The encoding that its byte-order mark names, if it has one.
    pub mark: Option<&'static str>,
    /// For an answer: whether it is a fault if no input goes with it.
    pub must_pair: bool,
    /// How much of the name is the path that it was found through.
    pub(super) root_len: usize,
    /// The bytes that are this shard's, if others take the rest.
    pub(super) part: Option<Range<u64>>,
}

impl Member {
    pub(super) fn named(name: Name) -> Self {
        Self {
            name,
            is_alone: false,
            is_archived: false,
            is_piped: false,
            mark: None,
            must_pair: true,
            root_len: 0,
            part: None,
        }
    }

    /// Where this input's answer goes in a tree under `folder` that mirrors the inputs'. No name
    /// leads out of `folder`.
    pub fn answer_path(&self, folder: &Path) -> PathBuf {
        let name = if self.name == Name::stdin() { b"stdin" } else { self.name.as_bytes() };
        let own = &name[self.root_len..];
        let last = folder.file_name().unwrap_or_default().as_encoded_bytes();
        // From `in` to `out`, both given as they are, the names are those of that layout.
        let goes_across = !own.contains(&b'/') && layout::folder_role(last) == Role::Answer;
        let answer = match goes_across {
            true => Parts::of(&layout::answer_name(name)).file.to_vec(),
            false => layout::answer_name(own),
        };
        let parts: Vec<_> = layout::components(&answer).map(to_path).collect();
        let parts = parts.iter().flat_map(|part| part.components());
        folder.join(parts.filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>())
    }
}

#[cfg(unix)]
fn to_path(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn to_path(bytes: &[u8]) -> PathBuf {
    Name::from(bytes.to_vec()).to_text().replace(['\\', ':'], "_").into()
}
