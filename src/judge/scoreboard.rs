//! The table of programs against groups of tests.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

pub use super::audit::{Catcher, Catches};
use super::entrants::Entrant;
use super::runs::{RunResult, TestResults};
use crate::input::Name;
use crate::package::{Expectation, Package, Scoring};
use crate::problem::Judgement;
use crate::process::Verdict;

/// Outside a package each folder is a group, up to this many.
const MAX_FOLDERS: usize = 1000;

/// The results of some programs on one batch of tests. Its size does not grow with the tests.
#[derive(Debug)]
pub struct Scoreboard {
    /// A row for each program.
    pub rows: Vec<Row>,
    /// A package's groups, or else the folders of the tests.
    pub columns: Vec<Column>,
    /// How many tests there have been.
    pub tests: u64,
    /// How many of them are invalid.
    pub invalid: u64,
    /// Which tests catch which programs.
    pub catches: Catches,
    /// Outside a package: the column of each folder.
    folders: Option<HashMap<Vec<u8>, usize>>,
}

/// A group of tests.
#[derive(Debug)]
pub struct Column {
    /// Its name.
    pub name: String,
    /// How many tests it has.
    pub tests: u64,
    scoring: Scoring,
    depends_on: Vec<usize>,
    /// What a program that passes every test has.
    best: Cell,
}

/// One program's results.
#[derive(Debug)]
pub struct Row {
    /// The program.
    pub name: Name,
    /// What it is meant to get.
    pub expectation: Expectation,
    /// Whether it could be run.
    pub state: State,
    /// How many tests got each verdict.
    pub verdicts: BTreeMap<Verdict, u64>,
    /// Its first failing test.
    pub first_failure: Option<(Name, Verdict)>,
    /// Its longest CPU time, with that run's limit.
    pub slowest: Option<((Duration, Duration), Name)>,
    /// Its most bytes of memory.
    pub peak_memory: Option<(u64, Name)>,
    cells: Vec<Cell>,
}

/// Whether a program could be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It could.
    Ran,
    /// It does not compile.
    CompileError,
    /// It could not be run on some test, through no known fault of its own.
    Unjudged,
}

/// One program's results in one group.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    /// How many tests it has passed.
    pub passed: u64,
    /// The verdict of the first that it has failed.
    pub first_failure: Option<Verdict>,
    sum_of_points: f64,
    max_points: f64,
}

impl Cell {
    fn add(&mut self, verdict: Verdict, points: f64) {
        if verdict == Verdict::Accepted {
            self.passed += 1;
            self.sum_of_points += points;
            self.max_points = self.max_points.max(points);
        } else {
            self.first_failure.get_or_insert(verdict);
        }
    }
}

impl Column {
    fn new(name: String, scoring: Scoring, depends_on: Vec<usize>) -> Self {
        Self { name, tests: 0, scoring, depends_on, best: Cell::default() }
    }

    fn points(&self, cell: Cell) -> Option<f64> {
        match self.scoring {
            Scoring::Unscored => None,
            Scoring::AllOrNothing(points) => {
                Some(if cell.passed == self.tests { points } else { 0.0 })
            }
            Scoring::Sum => Some(cell.sum_of_points),
            Scoring::Max => Some(cell.max_points),
        }
    }
}

impl Row {
    /// A program that has had no test yet.
    pub fn new(entrant: &Entrant, state: State) -> Self {
        Self {
            name: entrant.name.clone(),
            expectation: entrant.expectation.clone(),
            state,
            verdicts: BTreeMap::new(),
            first_failure: None,
            slowest: None,
            peak_memory: None,
            cells: Vec::new(),
        }
    }

    /// Its results in the group of this index.
    pub fn cell(&self, column: usize) -> Cell {
        self.cells.get(column).copied().unwrap_or_default()
    }

    /// How many tests it has passed.
    pub fn passed(&self) -> u64 {
        self.verdicts.get(&Verdict::Accepted).copied().unwrap_or(0)
    }

    /// Whether it has done as it is meant to. On a part of the tests, it need not have failed yet.
    pub fn is_as_expected(&self, has_all_tests: bool) -> bool {
        let mut verdicts = self.verdicts.keys().copied();
        self.state == State::Ran
            && match has_all_tests {
                true => self.expectation.is_met_by(verdicts),
                false => verdicts.all(|verdict| self.expectation.permitted.contains(&verdict)),
            }
    }

    /// Whether it is meant to fail, and has passed every test.
    pub fn is_survivor(&self) -> bool {
        self.state == State::Ran
            && self.first_failure.is_none()
            && !self.expectation.is_met_by([Verdict::Accepted])
    }

    fn add(&mut self, test: &Name, groups: &[(usize, f64)], judgement: &Judgement) {
        let (verdict, usage) = (judgement.verdict, judgement.run.usage);
        *self.verdicts.entry(verdict).or_default() += 1;
        if verdict != Verdict::Accepted && self.first_failure.is_none() {
            self.first_failure = Some((test.clone(), verdict));
        }
        keep_greater(&mut self.slowest, (usage.cpu, judgement.run.limits.cpu), test);
        keep_greater(&mut self.peak_memory, usage.memory, test);
        for &(column, points) in groups {
            self.cells.resize(self.cells.len().max(column + 1), Cell::default());
            self.cells[column].add(verdict, points);
        }
    }
}

fn keep_greater<T: Ord>(record: &mut Option<(T, Name)>, amount: T, name: &Name) {
    if record.as_ref().is_none_or(|(max, _)| amount > *max) {
        *record = Some((amount, name.clone()));
    }
}

impl Scoreboard {
    /// An empty table for the tests of a package, or for those outside any.
    pub fn new(rows: Vec<Row>, package: Option<&Package>) -> Self {
        let groups = package.iter().flat_map(|package| &package.groups);
        let mut columns: Vec<_> = groups
            .map(|it| Column::new(it.name.clone(), it.scoring, it.depends_on.clone()))
            .collect();
        for &(column, points) in package.iter().flat_map(|it| &it.tests).flat_map(|it| &it.groups) {
            columns[column].tests += 1;
            columns[column].best.add(Verdict::Accepted, points);
        }
        let folders = package.is_none().then(HashMap::new);
        Self { rows, columns, tests: 0, invalid: 0, catches: Catches::default(), folders }
    }

    /// Adds a test. `row_of` holds the row of each of its runs.
    pub fn add(&mut self, test: &TestResults, row_of: &[usize]) {
        let folder = self.count_in_folder(&test.name);
        let groups = if self.folders.is_some() { folder.as_slice() } else { &test.groups };
        let runs = match &test.runs {
            Ok(runs) => runs,
            Err(error) => {
                self.tests += u64::from(error.is_test_fault());
                self.invalid += u64::from(error.is_test_fault());
                return;
            }
        };
        let (mut caught, mut has_verdict) = (Vec::new(), false);
        for (run, &row) in runs.iter().zip(row_of) {
            match run {
                RunResult::Judged(judgement) => {
                    has_verdict = true;
                    self.rows[row].add(&test.name, groups, judgement);
                    caught.extend((judgement.verdict != Verdict::Accepted).then_some(row));
                }
                RunResult::Failed(_) => self.rows[row].state = State::Unjudged,
                RunResult::Skipped => {}
            }
        }
        self.tests += u64::from(has_verdict);
        self.catches.add(&test.name, caught);
    }

    /// Outside a package, counts a test in its folder's column, and gives that as its group.
    fn count_in_folder(&mut self, test: &Name) -> Option<(usize, f64)> {
        let (folders, name) = (self.folders.as_mut()?, test.as_bytes());
        let folder = &name[..name.iter().rposition(|&byte| byte == b'/').unwrap_or(0)];
        if !folders.contains_key(folder) && folders.len() < MAX_FOLDERS {
            folders.insert(folder.to_vec(), self.columns.len());
            let name = if folder.is_empty() {
                ".".into()
            } else {
                Name::from(folder.to_vec()).to_string()
            };
            self.columns.push(Column::new(name, Scoring::Unscored, Vec::new()));
        }
        let column = *folders.get(folder)?;
        self.columns[column].tests += 1;
        Some((column, 0.0))
    }

    /// A program's points in each group that has any.
    pub fn points_by_group(&self, row: &Row) -> Vec<Option<f64>> {
        let mut is_passed = Vec::<bool>::new();
        let points = |(index, column): (usize, &Column)| {
            let is_open = column.depends_on.iter().all(|&earlier| is_passed[earlier]);
            is_passed.push(is_open && row.cell(index).passed == column.tests);
            let counts = is_open && row.state != State::CompileError;
            column.points(row.cell(index)).map(|points| if counts { points } else { 0.0 })
        };
        self.columns.iter().enumerate().map(points).collect()
    }

    /// A program's points, and the most that there are to get, if the tests have points.
    pub fn points(&self, row: &Row) -> Option<(f64, f64)> {
        let most = self.columns.iter().filter_map(|it| it.points(it.best)).reduce(|a, b| a + b)?;
        Some((self.points_by_group(row).into_iter().flatten().fold(0.0, |a, b| a + b), most))
    }
}
