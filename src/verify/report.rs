//! What verification finds.

use std::fmt;

use super::Audit;
use crate::error::{Counted, InputError};
use crate::game::Game;
use crate::input::Name;
use crate::problem::{CaseValue, Comparison, Mismatch};
use crate::support::nimber::Nimber;

/// Everything that was found in a set of tests.
#[derive(Debug, Default)]
pub struct Verification {
    /// Each input, and each answer without one, in order.
    pub tests: Vec<VerifiedTest>,
    /// The files that are neither tests nor junk.
    pub others: Vec<Name>,
    /// The paths, archives and tests that could not be checked, through no known fault of a test.
    pub unreadable: Vec<(Name, InputError)>,
    /// How strong the valid tests of each game are.
    #[doc(hidden)]
    pub audits: Vec<Audit>,
}

impl Verification {
    /// Whether there are tests, all of them could be checked, and all are [`Status::Ok`].
    pub fn is_ok(&self) -> bool {
        !self.tests.is_empty()
            && self.unreadable.is_empty()
            && self.tests.iter().all(|test| test.status() == Status::Ok)
    }
}

/// An input with its answers, or an answer with no input.
#[derive(Debug)]
pub struct VerifiedTest {
    /// The input's name, or else the answer's.
    pub name: Name,
    /// Its game and its count of cases, if it is in a game and could be solved.
    pub solved: Option<(&'static dyn Game, u64)>,
    /// Everything that is wrong with it.
    pub findings: Vec<Finding>,
}

impl VerifiedTest {
    /// The status of its worst finding.
    pub fn status(&self) -> Status {
        self.findings.iter().map(Finding::status).max().unwrap_or(Status::Ok)
    }
}

/// How a test stands. Of two, the greater is the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// The input is valid, and the answer right.
    Ok,
    /// It is an answer with no input.
    NoInput,
    /// It is an input with no answer.
    NoAnswer,
    /// It is damaged, breaks a rule of its game or, if held to it, the statement.
    Invalid,
    /// Its answer is wrong.
    WrongAnswer,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ok => "ok",
            Self::NoInput => "no-input",
            Self::NoAnswer => "no-answer",
            Self::Invalid => "invalid",
            Self::WrongAnswer => "wrong-answer",
        })
    }
}

/// One thing that is wrong with a test.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Finding {
    /// The input has no answer, or one of the test's files is damaged.
    #[error(transparent)]
    Invalid(InputError),
    /// The validator objects to the input, or to the form of an answer file.
    #[error("{0}")]
    Objection(String),
    /// An earlier member of its archive has the same name, and other content.
    #[error("the archive has two members of this name, and unpacking keeps only one")]
    RepeatedName,
    /// The answer to one case is wrong.
    #[error(transparent)]
    WrongCase(WrongCase),
    /// This answer file is wrong in so many cases beyond those listed.
    #[error("{} is also wrong in {}", .0, Counted(*.1, "more case"))]
    MoreWrongCases(Name, u64),
    /// This answer file goes on after the last case, with this word.
    #[error("{0} goes on after the last case, with {1:?}")]
    ExtraAnswer(Name, String),
    /// The checker does not accept this answer file, for this reason.
    #[error("{0}: {1}")]
    Refused(Name, String),
    /// The input has no answer file.
    #[error("no answer file goes with this input")]
    NoAnswer,
    /// The answer file has no input.
    #[error("no input goes with this answer file")]
    NoInput,
}

impl Finding {
    /// The status of a test that has only this finding.
    pub fn status(&self) -> Status {
        match self {
            Self::WrongCase(_)
            | Self::MoreWrongCases(..)
            | Self::ExtraAnswer(..)
            | Self::Refused(..) => Status::WrongAnswer,
            Self::NoAnswer => Status::NoAnswer,
            Self::NoInput => Status::NoInput,
            Self::Invalid(_) | Self::Objection(_) | Self::RepeatedName => Status::Invalid,
        }
    }

    /// The findings for an answer file that the checker objects to.
    pub(super) fn from_comparison(
        answer: &Name,
        comparison: Comparison,
        value_of: impl Fn(u64) -> Option<CaseValue>,
    ) -> Vec<Self> {
        let text = |word: Vec<u8>| String::from_utf8_lossy(&word).into_owned();
        let (mut findings, mut extra) = (Vec::new(), None);
        for Mismatch { case, expected, found, message, .. } in comparison.mismatches {
            if let Some(message) = message {
                findings.push(Self::Refused(answer.clone(), message));
                continue;
            }
            let Some(expected) = expected else {
                extra = found.map(text);
                continue;
            };
            let value = value_of(case);
            findings.push(Self::WrongCase(WrongCase {
                answer: answer.clone(),
                case,
                found: found.map(text),
                expected: text(expected),
                value: value.map(|it| it.value),
                is_confirmed: value.is_some_and(|it| it.is_confirmed),
            }));
        }
        if comparison.unlisted > 0 {
            findings.push(Self::MoreWrongCases(answer.clone(), comparison.unlisted));
        }
        findings.extend(extra.map(|word| Self::ExtraAnswer(answer.clone(), word)));
        findings
    }
}

/// A case whose answer is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct WrongCase {
    /// The answer file.
    pub answer: Name,
    /// The case, from 1.
    pub case: u64,
    /// What the file says, unless it has ended.
    pub found: Option<String>,
    /// What the reference says. In a game, that is who wins.
    pub expected: String,
    /// The case's value, if it is in a game.
    pub value: Option<Nimber>,
    /// Whether the editorial method gives that value too. If not, the case is too large for it.
    pub is_confirmed: bool,
}

impl fmt::Display for WrongCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { answer, case, found, expected, value, is_confirmed } = self;
        match found {
            Some(word) => write!(f, "case {case}: {answer} says {word:?}")?,
            None => write!(f, "case {case}: {answer} ends before it")?,
        }
        let Some(value) = value else { return write!(f, ", but the reference says {expected:?}") };
        let check = if *is_confirmed { "confirmed by" } else { "in a case too large for" };
        write!(f, ", but {expected} wins (value {value}, {check} the editorial method)")
    }
}
