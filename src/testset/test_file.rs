//! A file of a test.

use std::ops::Range;

use crate::input::Name;

/// An input or an answer file.
#[derive(Clone, Debug)]
pub struct TestFile {
    /// Its path, which goes on into archives: `tests.zip/1.in`.
    pub name: Name,
    /// Whether the set is just this one file, and no folder or archive.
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
    pub(crate) part: Option<Range<u64>>,
}

impl TestFile {
    pub(crate) fn named(name: Name) -> Self {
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
}
