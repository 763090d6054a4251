//! One test, and what a program makes of it.

use crate::error::CaseError;
use crate::game::{Cases, Game, Method, Move};
use crate::generate::{answers_text, file_text};
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;
use crate::process::{self, Hint, Input, Limits, Run, Runner, Verdict};
use crate::scratch::with_solver;

/// How much of a wrong word is kept, and how much of its line.
const MAX_WORD_LEN: usize = 40;
const MAX_LINE_LEN: usize = 200;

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
    /// The case that failed, from 1, if the test had a launch for each case.
    pub launched_case: Option<usize>,
    /// A likely cause of the failure, other than a wrong algorithm.
    pub hint: Option<Hint>,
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
    /// The start of the whole line that holds the word, if the word is no player's name.
    pub stray_line: Option<Vec<u8>>,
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

    /// Runs a program on `input`, which is the text of this test, and judges the run.
    pub(crate) fn run(
        &self,
        runner: &Runner,
        limits: Limits,
        input: &[u8],
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Judgement, Error> {
        let run = runner.run_within(limits, Input::Bytes(input), is_unwanted)?;
        Ok(self.judge_with_hint(run, |run| runner.program().hint(run))?)
    }

    /// Judges a run on this test. As on the games' own judges, any blanks may part the words, and
    /// each word must be exact.
    ///
    /// # Errors
    ///
    /// If the editorial method does not confirm an answer that the program is said to have missed.
    pub fn judge(&self, run: Run) -> Result<Judgement, CaseError> {
        self.judge_with_hint(run, |_| None)
    }

    fn judge_with_hint(
        &self,
        run: Run,
        find_hint: impl FnOnce(&Run) -> Option<Hint>,
    ) -> Result<Judgement, CaseError> {
        let mismatch = if run.failure.is_none() { self.mismatch(&run.stdout)? } else { None };
        let failure = run.failure.or(mismatch.as_ref().map(|_| Verdict::WrongAnswer));
        Ok(Judgement {
            verdict: failure.unwrap_or(Verdict::Accepted),
            hint: failure.and_then(|_| find_hint(&run)),
            run: Run { stdout: Vec::new(), ..run },
            mismatch,
            launched_case: None,
        })
    }

    fn mismatch(&self, output: &[u8]) -> Result<Option<Mismatch>, CaseError> {
        let spec = self.game.spec();
        let mut words = output.split(|&byte| byte == b'\n').flat_map(|line| {
            let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            words.map(move |word| (word, line))
        });
        let winners = self.values.iter().map(|&value| Some(spec.winner(value).as_bytes()));
        for (index, winner) in winners.chain([None]).enumerate() {
            let (word, line) = words.next().unzip();
            if word != winner {
                let is_player = spec.players.iter().any(|name| word == Some(name.as_bytes()));
                let start = |text: &[u8], len: usize| text[..text.len().min(len)].to_vec();
                let stray_line = line.filter(|_| !is_player).map(<[u8]>::trim_ascii);
                return Ok(Some(Mismatch {
                    case: index + 1,
                    expected: self.answer(index)?,
                    found: word.map(|word| start(word, MAX_WORD_LEN)),
                    stray_line: stray_line.map(|line| start(line, MAX_LINE_LEN)),
                }));
            }
        }
        Ok(None)
    }

    /// A test for each of its cases.
    pub(super) fn each_case(&self) -> impl Iterator<Item = Self> {
        let cases = self.cases().zip(&self.values);
        cases.map(|(case, &value)| Self {
            game: self.game,
            numbers: case.into(),
            values: vec![value],
        })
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
