//! Which problem a test belongs to, and where its answer comes from.

use std::io;
use std::sync::Arc;

use super::{Answer, Problem, Reference, Test};
use crate::error::{InputError, Remedy};
use crate::input::{Name, Source};
use crate::testset::{PairedTest, TestFile, Unread};

/// The parts for the tests of one run.
#[derive(Clone, Debug)]
pub enum Setup {
    /// Every answer is this problem's reference's.
    Reference(Arc<Problem>),
    /// Answers come from answer files, but for the tests that seem to be a built-in game's.
    Files {
        /// The problem of the tests of games, unless there are to be none.
        games: Option<Arc<Problem>>,
        /// The problem of the other tests.
        other: Arc<Problem>,
        /// Whether that has a reference, for the tests that lack an answer file.
        has_reference: bool,
    },
}

/// Where one test's answer comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerSource {
    /// The reference, which the user has named.
    Reference,
    /// The engine, since the test looks like a game's. An answer file that differs shows it is not.
    Guess,
    /// Its answer file.
    File,
}

/// The reference of a problem that has none.
#[derive(Clone, Copy, Debug)]
pub struct NoReference;

impl Reference for NoReference {
    fn solve(&self, _: Source<'static, '_>) -> Result<Test, InputError> {
        Err(InputError::invalid("it has no answer file").with_remedy(Remedy::GiveReference))
    }
}

impl Setup {
    /// The problem of a test, and the source of its answer.
    pub fn choose(&self, test: &PairedTest) -> (&Arc<Problem>, AnswerSource) {
        match self {
            Self::Reference(problem) => (problem, AnswerSource::Reference),
            Self::Files { other, has_reference: true, .. } if test.answers.is_empty() => {
                (other, AnswerSource::Reference)
            }
            Self::Files { games: Some(games), .. } if test.is_of_game => {
                (games, AnswerSource::Guess)
            }
            Self::Files { other, .. } if test.answers.is_empty() => {
                (other, AnswerSource::Reference)
            }
            Self::Files { other, .. } => (other, AnswerSource::File),
        }
    }

    /// Whether even a test that has an answer file can be solved by a reference.
    pub fn has_reference(&self) -> bool {
        matches!(self, Self::Reference(_) | Self::Files { has_reference: true, .. })
    }

    /// Reads a test and finds its answer, so that programs can be judged on it.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or has no answer that can be trusted.
    pub fn load(&self, paired: PairedTest) -> Result<(Arc<Problem>, Test), InputError> {
        let (problem, source) = self.choose(&paired);
        let PairedTest { input: (file, input), answers, .. } = paired;
        let input = input.open()?.into_plain_text()?;
        let mut answers = answers.into_iter();
        let test = match source {
            AnswerSource::Reference => problem.reference.solve(Source::Bytes(input))?,
            AnswerSource::Guess => {
                let solved = problem.reference.solve(Source::Bytes(input));
                let checked = solved.and_then(|test| problem.check_files(test, answers));
                let game = file.start.game().map(|game| game.spec().name);
                let remedy = game.map_or(Remedy::GiveReference, Remedy::NameGame);
                checked.map_err(|error| error.with_remedy(remedy))?
            }
            AnswerSource::File => {
                let (file, content) = answers.next().expect("it has an answer file");
                let (answer, _) = problem.read_answer(&file, content)?;
                problem.check_files(Test { input, answer, game: None }, answers)?
            }
        };
        Ok((problem.clone(), test))
    }
}

impl Problem {
    /// Reads an answer file. With it comes each flaw that a judge would trip over, in words.
    pub(crate) fn read_answer(
        &self,
        file: &TestFile,
        content: Unread,
    ) -> Result<(Answer, Vec<String>), InputError> {
        let read = |source: Source<'static, '_>| match self.games() {
            Some(games) => games.read_answer(file, source),
            // Each checker has its own rule for the line ends of an answer.
            None => Ok((Answer::Text(source.decoded().spooled()?), Vec::new())),
        };
        content.open().and_then(read).map_err(|error| unreadable_answer(&file.name, &error))
    }

    /// Gives the test back if each of these answer files would be accepted as an output.
    fn check_files(
        &self,
        test: Test,
        files: impl Iterator<Item = (TestFile, Unread)>,
    ) -> Result<Test, InputError> {
        for (file, content) in files {
            let (answer, _) = self.read_answer(&file, content)?;
            let comparison = self.checker.check(&test.input, &test.answer, &answer)?;
            let Some(mismatch) = comparison.mismatches.first() else { continue };
            self.reference.confirm_answer(&test, mismatch.case)?;
            let name = file.name;
            return Err(InputError::invalid(match (test.game, mismatch.case) {
                (Some(_), 0) => format!("the checker refuses its answer file {name}"),
                (Some(_), case) => {
                    format!("its answer file {name} disagrees with the engine in case {case}")
                }
                (None, _) => format!("its answer files disagree: the checker refuses {name}"),
            }));
        }
        Ok(test)
    }
}

/// The error of a test whose answer file cannot be read.
pub(crate) fn unreadable_answer(name: &Name, error: &io::Error) -> InputError {
    let message = format!("cannot read {name}: {error}");
    match InputError::from(crate::error::copy_io_error(error)).is_test_fault() {
        true => InputError::invalid(message),
        false => io::Error::other(message).into(),
    }
}
