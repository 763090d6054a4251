//! What a package says, in the same terms for every format.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use crate::game::UpperBounds;
use crate::input::Name;
use crate::problem::{CheckerSpec, CommandLine, ValidatorSpec};
use crate::process::{FileIo, Verdict};

/// A problem with its tests, limits and programs. All its paths are on disk.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// Its folder as the user knows it, which may go on into an archive: `all.zip/a`.
    pub name: Name,
    /// Its tests, in the order in which a judge runs them.
    pub tests: Vec<PackageTest>,
    /// Its groups. One may depend only on those before it.
    pub groups: Vec<Group>,
    /// Where its time limit comes from.
    pub time_limit: TimeRule,
    /// The bytes of memory of each run.
    pub memory_limit: Option<u64>,
    /// The bytes of output of each run.
    pub output_limit: Option<u64>,
    /// The files that programs use in place of the standard streams.
    pub file_io: Option<FileIo>,
    /// The solution that gives the answers which have no files.
    pub reference: Option<CommandLine>,
    /// The folders in which its C and C++ sources find headers.
    pub include_folders: Vec<PathBuf>,
    /// Its own solutions, right and wrong.
    pub submissions: Vec<Submission>,
    /// Each feature that we do not support and without which no verdict can be trusted, in words
    /// such as "it is interactive".
    pub unsupported: Vec<String>,
    /// The same for its checker, which the user can replace.
    pub unsupported_checker: Vec<String>,
    /// Each thing that is passed over although the package has it, in words.
    pub skipped: Vec<String>,
    /// Its files that are in none of its tests.
    pub others: Vec<Name>,
    /// Where it has been unpacked to, if it came in an archive.
    pub unpacked: Option<Arc<TempDir>>,
}

impl Package {
    /// A program that can solve new inputs: its reference, or else an accepted submission.
    pub fn solution(&self) -> Option<CommandLine> {
        let accepted = self.submissions.iter().find(|it| it.expectation == Expectation::pass());
        self.reference.clone().or_else(|| Some(vec![accepted?.path.clone().into()]))
    }
}

/// One test of a package.
#[derive(Clone, Debug, Default)]
pub struct PackageTest {
    /// Its input's name as the user knows it.
    pub name: Name,
    /// Its input.
    pub input: PathBuf,
    /// Its answer's name and file, if it has one.
    pub answer: Option<(Name, PathBuf)>,
    /// The index of each group that it is in, with the points that it has there.
    pub groups: Vec<(usize, f64)>,
    /// Its own time limit, in place of the package's.
    pub time_limit: Option<Duration>,
    /// Its own memory limit, in place of the package's.
    pub memory_limit: Option<u64>,
    /// How its outputs are checked.
    pub checker: CheckerSpec,
    /// How its input is checked, each with its flags for this test.
    pub validators: Vec<ValidatorSpec>,
    /// The limits of its groups, if it is a game's test.
    pub bounds: UpperBounds,
}

/// Some tests that are scored together.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// What heads its column.
    pub name: String,
    /// How its points are earned.
    pub scoring: Scoring,
    /// The indices of the groups that a program must pass to earn any points here. It
    /// includes those that they depend on.
    pub depends_on: Vec<usize>,
}

/// How a group's points are earned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scoring {
    /// It has no points.
    Unscored,
    /// These points, by passing every test.
    AllOrNothing(f64),
    /// Each passed test gives its own points.
    Sum,
    /// The most points of any passed test.
    Max,
}

/// Where a package's time limit comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TimeRule {
    /// It does not say.
    #[default]
    Unstated,
    /// It is this.
    Fixed(Duration),
    /// It is a multiple of the longest run of the submissions that are to be accepted.
    FromAccepted {
        /// The multiple.
        multiplier: f64,
        /// The limit is rounded up to a multiple of this, and is no less.
        resolution: Duration,
    },
}

/// A solution that a package brings.
#[derive(Clone, Debug)]
pub struct Submission {
    /// Its path within the package.
    pub name: Name,
    /// Its source file, or its folder of sources.
    pub path: PathBuf,
    /// What it is meant to get.
    pub expectation: Expectation,
}

/// The verdicts that a program is meant to get.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    /// Every test must get one of these.
    pub permitted: Vec<Verdict>,
    /// Some test must get one of these, unless there are none.
    pub required: Vec<Verdict>,
}
