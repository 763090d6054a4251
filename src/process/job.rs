//! A run whose input and output may be of any length, and whose program may be handed files.

use std::ffi::OsString;

use super::scratch::RunFolder;
use super::{Limits, Run};
use crate::input::Bytes;

/// An argument that a runner adds to its program's own.
#[derive(Clone, Debug)]
pub enum Argument {
    /// This word.
    Word(OsString),
    /// The path of a private file of this name, which each [`Job`] fills anew.
    File(&'static str),
    /// The path of the scratch folder, with a slash at its end. Of these files in it, the first
    /// that is not empty after a run is its [feedback](Captured::feedback).
    Feedback(&'static [&'static str]),
}

impl Argument {
    /// What the program gets when it runs in `folder`.
    pub(super) fn resolve(&self, folder: &RunFolder) -> OsString {
        match self {
            Self::Word(word) => word.clone(),
            Self::File(name) => folder.path().join(name).into(),
            Self::Feedback(_) => folder.scratch().join("").into(),
        }
    }
}

/// What one run is given.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    pub limits: Limits,
    /// The program's input.
    pub stdin: &'a Bytes<'a>,
    /// The content of each [`Argument::File`], in order.
    pub files: &'a [&'a Bytes<'a>],
    /// The number that takes the place of each [`SEED_MARK`](super::seed::SEED_MARK) in the arguments.
    pub seed: Option<u32>,
}

impl<'a> Job<'a> {
    /// A run that gets nothing but its input.
    pub fn new(limits: Limits, stdin: &'a Bytes<'a>) -> Self {
        Self { limits, stdin, files: &[], seed: None }
    }
}

/// A finished run, whose output is mapped if it is long.
#[derive(Debug)]
pub struct Captured {
    /// The run, without its standard output.
    pub run: Run,
    /// Its standard output, or its output file if it was to write one.
    pub stdout: Bytes<'static>,
    /// The start of what it wrote to its [feedback files](Argument::Feedback).
    pub feedback: Vec<u8>,
}
