//! What verification finds.

use std::fmt;

use super::{Audit, Flaw};
use crate::error::{Counted, InputError};
use crate::game::{Breach, Game};
use crate::input::Name;
use crate::nimber::Nimber;

/// Everything that was found in a suite.
#[derive(Debug, Default)]
pub struct Report {
    /// Each input and each orphan answer, in order.
    pub tests: Vec<Test>,
    /// The files that are neither tests nor junk.
    pub others: Vec<Name>,
    /// The paths, archives and tests that could not be checked, through no known fault of a test.
    pub unreadable: Vec<(Name, InputError)>,
    /// How strong the valid tests of each game are.
    pub audits: Vec<Audit>,
}

/// An input with its answers, or an answer with no input.
#[derive(Debug)]
pub struct Test {
    /// The input's name, or else the answer's.
    pub name: Name,
    /// Its game and its count of cases, if it could be solved.
    pub solved: Option<(&'static dyn Game, u64)>,
    /// Everything that is wrong with it.
    pub problems: Vec<Problem>,
}

impl Test {
    /// The status of its gravest problem.
    pub fn status(&self) -> Status {
        self.problems.iter().map(Problem::status).max().unwrap_or(Status::Ok)
    }
}

/// How a test stands. Of two, the greater is the graver.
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
pub enum Problem {
    /// The input has no value.
    #[error(transparent)]
    Input(InputError),
    /// The input is past a limit of the statement.
    #[error("{}{}", .0.case.map(|case| format!("case {case}: ")).unwrap_or_default(), .0.reason)]
    Breach(Breach),
    /// The input departs from the statement's layout, first on this line.
    #[error("line {0}: {1}")]
    Flaw(u64, Flaw),
    /// An earlier member of its archive has the same name.
    #[error("the archive has two members of this name, and unpacking keeps only one")]
    RepeatedName,
    /// This answer file is damaged.
    #[error("cannot read {0}: {1}")]
    UnreadableAnswer(Name, String),
    /// A judge would fail right programs on this answer file.
    #[error("{0} has {1}")]
    AnswerFlaw(Name, Flaw),
    /// The answer to one case is wrong.
    #[error(transparent)]
    WrongCase(WrongCase),
    /// This answer file is wrong in so many cases beyond those listed.
    #[error("{} is also wrong in {}", .0, Counted(*.1, "more case"))]
    MoreWrongCases(Name, u64),
    /// This answer file goes on after the last case, with this word.
    #[error("{0} goes on after the last case, with {1:?}")]
    ExtraAnswer(Name, String),
    /// The input has no answer file.
    #[error("no answer file goes with this input")]
    NoAnswer,
    /// The answer file has no input.
    #[error("no input goes with this answer file")]
    NoInput,
}

impl Problem {
    /// The status of a test that has only this problem.
    pub fn status(&self) -> Status {
        match self {
            Self::WrongCase(_) | Self::MoreWrongCases(..) | Self::ExtraAnswer(..) => {
                Status::WrongAnswer
            }
            Self::NoAnswer => Status::NoAnswer,
            Self::NoInput => Status::NoInput,
            _ => Status::Invalid,
        }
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
    /// Who wins.
    pub winner: &'static str,
    /// The case's value.
    pub value: Nimber,
    /// Whether the editorial method gives that value too. If not, the case is too large for it.
    pub is_confirmed: bool,
}

impl fmt::Display for WrongCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { answer, case, found, winner, value, is_confirmed } = self;
        match found {
            Some(word) => write!(f, "case {case}: {answer} says {word:?}")?,
            None => write!(f, "case {case}: {answer} ends before it")?,
        }
        let check = if *is_confirmed { "confirmed by" } else { "in a case too large for" };
        write!(f, ", but {winner} wins (value {value}, {check} the editorial method)")
    }
}
