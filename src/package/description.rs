//! What a new package is to say, in the same terms for every format.

use std::time::Duration;

use super::source_code::SourceCode;
use crate::game::UpperBounds;
use crate::problem::CheckerSpec;

/// The points of a whole problem, on the judges that fix them.
pub(super) const FULL_POINTS: u32 = 100;

/// All of a package but its tests. Each format takes what it has a place for.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// The problem's name.
    pub title: String,
    /// Its statement in LaTeX, without the title.
    pub statement: Option<String>,
    /// A number that tells it from other problems.
    pub id: u128,
    /// The CPU time of a run.
    pub time_limit: Duration,
    /// The bytes of memory of a run.
    pub memory_limit: u64,
    /// It has no more tests than this.
    pub max_tests: u64,
    /// A game's limits on every test, where they are below the statement's.
    pub bounds: UpperBounds,
    /// Its subtasks. With none, a solution must pass every test.
    pub subtasks: Vec<NewSubtask>,
    /// The subtask that the samples join in a format that has no other place for them.
    pub sample_subtask: Option<usize>,
    /// How outputs are checked.
    pub checker: CheckerSpec,
    /// How inputs are checked.
    pub validators: Vec<SourceCode>,
    /// Whether the validators exit with 42, and take bounds such as `n=2000` as arguments.
    pub is_validator_for_kattis: bool,
    /// A right solution.
    pub solution: Option<SourceCode>,
    /// Solutions that fail some test.
    pub wrong_solutions: Vec<WrongSolution>,
    /// The programs that made the tests.
    pub generators: Vec<SourceCode>,
}

/// Some tests that score all or nothing.
#[derive(Clone, Debug)]
pub struct NewSubtask {
    /// What passing them all earns.
    pub points: u32,
    /// A game's limits on them, where they are below the statement's.
    pub bounds: UpperBounds,
}

/// A solution that gives a wrong answer.
#[derive(Clone, Debug)]
pub struct WrongSolution {
    /// Its source.
    pub code: SourceCode,
    /// Whether it still passes some subtask.
    pub earns_points: bool,
}

impl Description {
    /// Its subtasks, or else one of all its tests. A judge that gave points for each test would
    /// give many to a constant output.
    pub(super) fn subtasks_or_whole(&self) -> Vec<NewSubtask> {
        match &self.subtasks[..] {
            [] => vec![NewSubtask { points: FULL_POINTS, bounds: self.bounds.clone() }],
            subtasks => subtasks.into(),
        }
    }

    pub(super) fn total_points(&self) -> u64 {
        self.subtasks_or_whole().iter().map(|it| u64::from(it.points)).sum()
    }

    pub(super) fn memory_mebibytes(&self) -> u64 {
        self.memory_limit.div_ceil(1 << 20).max(1)
    }

    pub(super) fn time_milliseconds(&self) -> u128 {
        self.time_limit.as_micros().div_ceil(1000).max(1)
    }
}

/// The mebibytes of output to allow, if answers of this many bytes need more than the judge's
/// default.
pub(super) fn output_mebibytes(longest_answer: u64, default: u64) -> Option<u64> {
    Some((2 * longest_answer).div_ceil(1 << 20)).filter(|&needed| needed > default)
}
