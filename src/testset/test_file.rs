//! A file of a test.

use std::ops::Range;

use super::Start;
use crate::input::{Bytes, Name};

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
    /// Whether it starts like a game's file. Only a walk that wants answers looks at this.
    pub start: Start,
    /// Whether it is a line of JSON Lines.
    pub is_json_line: bool,
    /// Whether its set has another input of this name. Only an index knows this.
    pub is_repeated: bool,
    /// The answer that a line of JSON Lines brings along.
    pub(crate) answer: Option<Box<(Start, Bytes<'static>)>>,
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
            start: Start::Other,
            is_json_line: false,
            is_repeated: false,
            answer: None,
            root_len: 0,
            part: None,
        }
    }
}
