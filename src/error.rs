//! What can be wrong with a word, a case or an input.

use std::{fmt, io};

use thiserror::Error;

use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;

/// Why an input has no more answers, and where.
#[derive(Debug, Error)]
pub struct InputError {
    /// The line at fault, from 1.
    pub line: Option<u64>,
    /// The case at fault, from 1.
    pub case: Option<u64>,
    pub(crate) fault: Fault,
    /// A line that may be the real cause, by shifting every number after it.
    pub(crate) odd_line: Option<OddLine>,
    /// What may help, if the test has been taken for something that it is not.
    #[doc(hidden)]
    pub remedy: Option<Box<Remedy>>,
}

/// What the user can say about a test that has no answer as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Whether it is in this game, which it starts like.
    NameGame(&'static str),
    /// Which program solves it.
    GiveReference,
}

impl InputError {
    /// An error in the test itself, for a reason in words.
    pub fn invalid(reason: impl Into<String>) -> Self {
        TestFault::BadFile(reason.into()).into()
    }

    /// The error of a path or an archive that cannot be read. Any number of tests may be lost in
    /// it, so it is never the fault of one test.
    #[doc(hidden)]
    pub fn unreadable(error: &io::Error) -> Self {
        as_unreadable(error).into()
    }

    pub(crate) fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: self.is_test_fault().then(|| Box::new(remedy)), ..self }
    }

    /// Whether the test is bad. If not, the machine could not read or solve it, and it may be fine.
    pub fn is_test_fault(&self) -> bool {
        matches!(self.fault, Fault::Test(_))
    }

    /// Whether its first lines fit no game, so that it would help to name one.
    pub fn is_unclear_game(&self) -> bool {
        matches!(self.fault, Fault::Test(TestFault::UnclearGame(_)))
    }

    /// Whether the fast method and the editorial one have given different values.
    pub fn is_disagreement(&self) -> bool {
        matches!(self.fault, Fault::Machine(MachineFault::Unsolved(CaseError::Disagreement { .. })))
    }
}

impl<F: Into<Fault>> From<F> for InputError {
    fn from(fault: F) -> Self {
        Self { line: None, case: None, fault: fault.into(), odd_line: None, remedy: None }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.case) {
            (Some(line), Some(case)) => write!(f, "line {line}, case {case}: ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            (None, Some(case)) => write!(f, "case {case}: ")?,
            (None, None) => {}
        }
        self.fault.fmt(f)?;
        self.odd_line.map_or(Ok(()), |odd_line| write!(f, " ({odd_line})"))
    }
}

/// Why an input has no more answers: the test is bad, or this machine could not tell.
///
/// A job that checks tests may call a test invalid only for a [`TestFault`].
#[derive(Debug, Error)]
pub enum Fault {
    /// The test is bad, and would be on any machine.
    #[error(transparent)]
    Test(#[from] TestFault),
    /// The work could not be done, which says nothing about the test.
    #[error(transparent)]
    Machine(#[from] MachineFault),
}

/// What is wrong with a test.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum TestFault {
    /// Its file is damaged, is a link to nothing, or is bad in some other way that this says.
    #[error("{0}")]
    BadFile(String),
    /// It is empty, or holds only blanks and titles.
    #[error("there is no case in it")]
    NoCase,
    /// Titles and blanks go on past the limit.
    #[error("no case starts within the first {0} MB, which is the limit for titles and blanks")]
    LongPreamble(usize),
    /// Its first lines fit no game.
    #[error("cannot tell the game: {0}")]
    UnclearGame(String),
    /// It holds something other than a number.
    #[error(transparent)]
    Word(#[from] BadWord),
    /// It ends before its last case does.
    #[error("the input is cut short: expected {expected}, found {found}")]
    CutShort {
        /// What should have come next.
        expected: String,
        /// What came instead.
        found: String,
    },
    /// It goes on after its last case.
    #[error("the input declares {}, but extra data starts here", Counted(*.declared, "case"))]
    ExtraData {
        /// The count on its first line.
        declared: u64,
    },
    /// A header declares more items than a case may have.
    #[error("m = {found} is past the limit of {limit} {noun}s a case")]
    PastLimit {
        /// How many it declares.
        found: u32,
        /// How many it may have.
        limit: u32,
        /// What an item is called.
        noun: &'static str,
    },
    /// A case breaks a rule of its game.
    #[error(transparent)]
    Illegal(Violation),
}

/// Why the work on a test could not be done.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum MachineFault {
    /// The system refused to read it, or it lies in a container that cannot be read.
    #[error(transparent)]
    Io(io::Error),
    /// A case got no value, although it breaks no rule.
    #[error(transparent)]
    Unsolved(CaseError),
}

impl From<BadWord> for Fault {
    fn from(word: BadWord) -> Self {
        Self::Test(word.into())
    }
}

impl From<CaseError> for Fault {
    fn from(error: CaseError) -> Self {
        match error {
            CaseError::Illegal(violation) => TestFault::Illegal(violation).into(),
            error => MachineFault::Unsolved(error).into(),
        }
    }
}

impl From<OutOfMemory> for Fault {
    fn from(error: OutOfMemory) -> Self {
        CaseError::from(error).into()
    }
}

/// An I/O error is the machine's unless a reader has marked it as the file's.
impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match ReadError::inside(&error) {
            Some(ReadError::BadFile(reason)) => TestFault::BadFile(reason.clone()).into(),
            _ => MachineFault::Io(error).into(),
        }
    }
}

/// A reader's own error, already worded for the user. It travels inside an [`io::Error`], through
/// any decompressors and archive readers above it.
#[derive(Clone, Debug, Error)]
pub(crate) enum ReadError {
    /// The file is at fault.
    #[error("{0}")]
    BadFile(String),
    /// The file may be fine, but it needs something that this crate does not have.
    #[error("{0}")]
    Unsupported(String),
}

impl ReadError {
    pub fn inside(error: &io::Error) -> Option<&Self> {
        error.get_ref()?.downcast_ref()
    }
}

impl From<ReadError> for io::Error {
    fn from(error: ReadError) -> Self {
        Self::new(io::ErrorKind::InvalidData, error)
    }
}

/// A copy of an I/O error that keeps its message and whose fault it is.
pub(crate) fn copy_io_error(error: &io::Error) -> io::Error {
    match (ReadError::inside(error), error.raw_os_error()) {
        (Some(inner), _) => inner.clone().into(),
        (None, Some(code)) => io::Error::from_raw_os_error(code),
        (None, None) => io::Error::new(error.kind(), error.to_string()),
    }
}

/// A copy of `error` that is never taken for the fault of one test: see [`InputError::unreadable`].
pub(crate) fn as_unreadable(error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), error.to_string())
}

/// Text that stands where a number should. Each variant holds the start of that text.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum BadWord {
    /// Digits that do not fit in 32 bits.
    #[error("{0} is too large: the limit is {max}", max = u32::MAX)]
    TooLarge(String),
    /// Digits around a comma.
    #[error("found {0:?}, which could be one number or two: drop the comma, or use a space")]
    Comma(String),
    /// The dots with which judges shorten a long test.
    #[error("the input is cut short: found {0:?}, as where a judge shows only the start of a test")]
    Ellipsis(String),
    /// Bytes that are not text.
    #[error("expected a number, found binary data (byte {0:#04x})")]
    Binary(u8),
    /// Anything else.
    #[error("expected a whole number from 0 up, in plain digits, found {0:?}")]
    Other(String),
}

/// Why one case has no value.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum CaseError {
    /// It breaks a rule of its game.
    #[error(transparent)]
    Illegal(#[from] Violation),
    /// It has more edges or rectangles than the chosen method takes.
    #[error("m is past this method's limit of {0}; the fast method takes more")]
    PastMethodLimit(u32),
    /// It needs more memory than there is.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    /// The two methods differ, which is a bug in this crate.
    #[error("the methods disagree: fast gives {fast}, editorial gives {editorial}")]
    Disagreement {
        /// The fast method's value.
        fast: Nimber,
        /// The editorial method's value.
        editorial: Nimber,
    },
}

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{reason}")]
pub struct Violation {
    /// The edge or rectangle at fault, from 0, or `None` for the header.
    pub item: Option<usize>,
    /// The rule, and the numbers that break it.
    pub reason: String,
}

/// A line with an unexpected count of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OddLine {
    /// Its number, from 1.
    pub line: u64,
    /// How many numbers it holds.
    pub found: u64,
    /// How many the format puts there.
    pub expected: u64,
}

impl fmt::Display for OddLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, found, expected } = *self;
        let found = Counted(found, "number");
        write!(f, "line {line} holds {found} instead of {expected}, which shifts all later ones")
    }
}

/// A count with its noun, which takes an `s` unless the count is 1.
#[derive(Clone, Copy, Debug)]
pub struct Counted<'a>(pub u64, pub &'a str);

impl fmt::Display for Counted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(count, noun) = *self;
        write!(f, "{count} {noun}{}", if count == 1 { "" } else { "s" })
    }
}
