//! A game's suite of tests, which may be divided into subtasks.

use std::collections::HashSet;
use std::io;
use std::num::NonZeroU32;
use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_128;

use super::container::{Content, Destination, MadeTest, SuiteOutput};
use crate::error::InputError;
use crate::game::text::{answers_text, file_text};
use crate::game::{ConstraintError, Constraints, Game, SuiteTest, UpperBounds};
use crate::games::recipe::{RecipeError, require_lost_case, value_of};
use crate::input::Name;
use crate::output::{self, Kind, Outputs};
use crate::support::memory::OutOfMemory;
use crate::support::rng::Rng;
use crate::support::workers::Workers;
use crate::testset::{FlatWriter, SetWriter};

/// Why a suite was not written.
#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    /// Its path is named like an archive of another format than zip.
    #[error("a suite is written as a folder, a .zip or a .jsonl")]
    Format(#[source] output::Error),
    /// Its limits do not suit its game.
    #[error(transparent)]
    Limits(#[from] ConstraintError),
    /// Its limits allow no lost case.
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    /// Its layout or its container has no place for something that it needs.
    #[error("{0}")]
    Unsuited(String),
    /// Its folder holds a file that is named like its own, and is not among them.
    #[error(
        "{0} is not of this suite, and would be taken for part of it; remove the old files first"
    )]
    Leftover(Name),
    /// A program could not be built, or the work was interrupted.
    #[cfg(unix)]
    #[error(transparent)]
    Process(#[from] crate::process::Error),
    /// A generator's test is illegal, or some program has failed on it.
    #[error("test {number}, from `{command}`")]
    Test {
        /// Its number, from 1.
        number: u64,
        /// The command that prints its input.
        command: String,
        /// What is wrong.
        source: Box<InputError>,
    },
    /// A file could not be opened or put in place, or must not be.
    #[error(transparent)]
    Output(#[from] output::Error),
    /// A write failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Memory ran out.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// A subtask as the user writes it: `30:n=2000`, or `70`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subtask {
    /// What passing all its tests earns.
    pub points: NonZeroU32,
    /// Its own limits.
    pub bounds: UpperBounds,
}

impl FromStr for Subtask {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (points, bounds) = match text.split_once(':') {
            Some((points, bounds)) => (points, bounds.parse()?),
            None => (text, UpperBounds::default()),
        };
        let points = points.trim().parse();
        let points =
            points.map_err(|_| "it starts with whole points from 1 up, as in 30:n=2000")?;
        Ok(Self { points, bounds })
    }
}

/// The tests of a game's suite, before they are generated.
#[derive(Debug)]
pub struct GameSuite {
    pub(super) game: &'static dyn Game,
    pub(super) seed: u64,
    /// The limits of the whole problem.
    pub(super) limits: Constraints,
    /// There is one even if it has no subtasks.
    pub(super) groups: Vec<Group>,
    /// The index of the group whose limits the samples keep.
    pub(super) sample_group: usize,
    samples: Vec<SuiteTest>,
}

#[derive(Debug)]
pub(super) struct Group {
    /// `None` if the suite has no subtasks.
    pub points: Option<NonZeroU32>,
    pub limits: Constraints,
    tests: Vec<SuiteTest>,
}

impl GameSuite {
    /// The suite within `bounds`. Each subtask has a whole suite for its own limits.
    ///
    /// # Errors
    ///
    /// If some limits do not suit the game, or allow no lost case.
    pub fn new(
        game: &'static dyn Game,
        seed: u64,
        bounds: &UpperBounds,
        subtasks: &[Subtask],
    ) -> Result<Self, SuiteError> {
        let group = |points, bounds: &UpperBounds| {
            let limits = Constraints::new(game, bounds)?;
            require_lost_case(game, &limits)?;
            Ok::<_, SuiteError>(Group { points, limits, tests: game.suite(&limits) })
        };
        let of_subtask = |it: &Subtask| {
            // Joining the bounds would hide one that is above the statement's.
            Constraints::new(game, &it.bounds)?;
            group(Some(it.points), &[bounds, &it.bounds].into_iter().collect())
        };
        let limits = Constraints::new(game, bounds)?;
        let groups = match subtasks {
            [] => vec![group(None, bounds)?],
            _ => subtasks.iter().map(of_subtask).collect::<Result<_, _>>()?,
        };
        let widest = subtasks.iter().position(|it| it.bounds.is_empty());
        let sample_group = widest.unwrap_or(groups.len() - 1);
        let samples = game.samples(&groups[sample_group].limits);
        Ok(Self { game, seed, limits, groups, sample_group, samples })
    }

    /// Writes it as `01.in`, `01.ans` and so on, with nothing about its subtasks. It gives what the
    /// user must know of the result, in words.
    ///
    /// # Errors
    ///
    /// If a file cannot be written, or must not be. None has been replaced then.
    pub fn write_plain(
        &self,
        destination: Destination<'_>,
        workers: &Workers,
    ) -> Result<Vec<String>, SuiteError> {
        self.write(Box::new(FlatWriter::plain(self.max_tests())), destination, workers)
    }

    /// How many tests it has besides the samples, unless some turn out the same.
    pub(super) fn max_tests(&self) -> u64 {
        self.groups.iter().map(|group| group.tests.len() as u64).sum()
    }

    pub(super) fn write(
        &self,
        layout: Box<dyn SetWriter>,
        destination: Destination<'_>,
        workers: &Workers,
    ) -> Result<Vec<String>, SuiteError> {
        let mut output = SuiteOutput::open(destination, Outputs::default(), layout, Kind::Answers)?;
        // Low limits leave so few cases that some tests of a group come out the same.
        let mut seen = HashSet::new();
        let add = |made: Result<MadeTest, SuiteError>| {
            let test = made?;
            let may_repeat = test.group.is_none_or(|at| self.groups[at].limits.is_lowered());
            let is_repeat = may_repeat && !seen.insert((test.group, xxh3_128(&test.input.text)));
            if is_repeat { Ok(()) } else { output.add(test) }
        };
        let is_for_zip = destination.is_zip();
        workers.in_order(MadeTest::bytes_held, add, |window| {
            for group in [None].into_iter().chain((0..self.groups.len()).map(Some)) {
                for index in 0..self.tests(group).len() {
                    window.submit(move || self.make(group, index, is_for_zip))?;
                }
            }
            Ok(())
        })?;
        let mut notes = Vec::new();
        output.finish(&mut notes)?;
        Ok(notes)
    }

    /// The tests of the group with this index, or the samples.
    pub(super) fn tests(&self, group: Option<usize>) -> &[SuiteTest] {
        group.map_or(&self.samples, |at| &self.groups[at].tests)
    }

    /// The numbers of a test's cases, back to back.
    pub(super) fn cases(
        &self,
        group: Option<usize>,
        index: usize,
    ) -> Result<Vec<u32>, OutOfMemory> {
        let series = group.map_or(u32::MAX.into(), |at| at as u64);
        let rng = &mut Rng::new(self.seed, (series << u32::BITS) + index as u64 + 1);
        let mut cases = Vec::new();
        (self.tests(group)[index].build)(rng, &mut cases)?;
        Ok(cases)
    }

    fn make(
        &self,
        group: Option<usize>,
        index: usize,
        is_for_zip: bool,
    ) -> Result<MadeTest, SuiteError> {
        let (spec, cases) = (self.game.spec(), self.cases(group, index)?);
        let values = spec.cases(&cases).map(|case| value_of(self.game, case));
        let answers = answers_text(spec, &values.collect::<Result<Vec<_>, _>>()?);
        Ok(MadeTest {
            group,
            about: self.tests(group)[index].about.clone(),
            input: Content::prepare(file_text(spec, &cases)?.into(), is_for_zip)?,
            answer: Content::prepare(answers.into(), is_for_zip)?,
        })
    }
}
