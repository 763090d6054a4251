//! One test, and what a program makes of it.

use crate::error::CaseError;
use crate::game::{Cases, Game, Method, Move};
use crate::generate::{answers_text, file_text};
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;
use crate::process::{self, Run, Verdict};
use crate::scratch::with_solver;

/// How much of a wrong word is kept.
const LONGEST_WORD: usize = 40;

/// Why a test has no verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program could not be run.
    #[error(transparent)]
    Process(#[from] process::Error),
    /// The test could not be solved.
    #[error(transparent)]
    Case(#[from] CaseError),
}

impl From<OutOfMemory> for Error {
    fn from(error: OutOfMemory) -> Self {
        Self::Case(error.into())
    }
}

impl Error {
    /// Whether the run was only interrupted or called off.
    pub fn is_stop(&self) -> bool {
        matches!(self, Self::Process(process::Error::Stopped))
    }
}

/// The cases of one input file, with their values.
#[derive(Clone, Debug)]
pub struct Test {
    pub(super) game: &'static dyn Game,
    pub(super) numbers: Vec<u32>,
    pub(super) values: Vec<Nimber>,
}

/// A verdict, with its evidence.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The first verdict that applies.
    pub verdict: Verdict,
    /// The run, without its standard output.
    pub run: Run,
    /// What makes it a wrong answer, if it is one.
    pub mismatch: Option<Mismatch>,
}

/// The first place where a program's output is not the answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The case, from 1. It is one past the last if the program printed too much.
    pub case: usize,
    /// The right answer, or `None` past the last case.
    pub expected: Option<Answer>,
    /// The start of the program's word, or `None` if its output had ended.
    pub found: Option<Vec<u8>>,
}

/// The right answer to a case, on which both methods agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The word to print.
    pub winner: &'static str,
    /// The case's value.
    pub value: Nimber,
    /// A move that wins, unless the value is 0.
    pub winning_move: Option<Move>,
}

impl Test {
    /// Solves cases that lie back to back.
    ///
    /// # Errors
    ///
    /// If one of them has no value.
    pub fn solve(game: &'static dyn Game, numbers: Vec<u32>) -> Result<Self, CaseError> {
        let (cases, mut values) = (game.spec().cases(&numbers), Vec::new());
        with_solver(game, |solver| solver.solve_all(cases, Method::Fast, &mut values))?;
        Ok(Self { game, numbers, values })
    }

    /// Its game.
    pub fn game(&self) -> &'static dyn Game {
        self.game
    }

    /// The numbers of all its cases, back to back.
    pub fn numbers(&self) -> &[u32] {
        &self.numbers
    }

    /// Its cases.
    pub fn cases(&self) -> Cases<'_> {
        self.game.spec().cases(&self.numbers)
    }

    /// The value of each case.
    pub fn values(&self) -> &[Nimber] {
        &self.values
    }

    /// Its input file, in the statement's layout.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    pub fn input(&self) -> Result<Vec<u8>, OutOfMemory> {
        file_text(self.game.spec(), &self.numbers)
    }

    /// Its answer file.
    pub fn answers(&self) -> String {
        answers_text(self.game.spec(), &self.values)
    }

    /// Judges a run on this test. As on the games' own judges, any blanks may part the words, and
    /// each word must be exact.
    ///
    /// # Errors
    ///
    /// If the editorial method does not confirm an answer that the program is said to have missed.
    pub fn judge(&self, mut run: Run) -> Result<Judgement, CaseError> {
        let output = std::mem::take(&mut run.stdout);
        if let Some(verdict) = run.failure {
            return Ok(Judgement { verdict, run, mismatch: None });
        }
        let mut words = output.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let winners = self.values.iter().map(|&value| Some(self.game.spec().winner(value)));
        for (index, winner) in winners.chain([None]).enumerate() {
            let word = words.next();
            if word != winner.map(str::as_bytes) {
                let found = word.map(|word| word[..word.len().min(LONGEST_WORD)].to_vec());
                let mismatch = Mismatch { case: index + 1, expected: self.answer(index)?, found };
                return Ok(Judgement {
                    verdict: Verdict::WrongAnswer,
                    run,
                    mismatch: Some(mismatch),
                });
            }
        }
        Ok(Judgement { verdict: Verdict::Accepted, run, mismatch: None })
    }

    /// The answer to a case, from 0, if there is such a case.
    ///
    /// # Errors
    ///
    /// If the methods disagree, or memory runs out.
    pub fn answer(&self, index: usize) -> Result<Option<Answer>, CaseError> {
        let Some(case) = self.cases().nth(index) else { return Ok(None) };
        with_solver(self.game, |solver| {
            let value = match solver.solve(case, Method::Both) {
                Err(CaseError::PastMethodLimit(_)) => self.values[index],
                value => value?,
            };
            let winning_move = solver.winning_move(case, value)?;
            Ok(Some(Answer { winner: self.game.spec().winner(value), value, winning_move }))
        })
    }
}
