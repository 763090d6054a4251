//! The tests of a batch, each with the parts and the limits that apply to it.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::parts::{Builder, HelperOptions};
use super::{Batch, Overrides, ProcessOptions, Purpose};
use crate::game::{Game, UpperBounds};
use crate::package::{Package, PackageTest, TimeRule};
use crate::problem::{CheckerSpec, Setup};
use crate::process;
use crate::testset::{Index, PairedTest, Shard};

/// One test, ready for a job.
#[derive(Debug)]
pub struct Task {
    /// Its files.
    pub test: PairedTest,
    /// Its parts.
    pub setup: Arc<Setup>,
    /// The limits that its package sets.
    pub limits: TestLimits,
    /// The index of each of its package's groups that it is in, with its points there.
    pub groups: Vec<(usize, f64)>,
    /// The limits of those groups, if it is a game's test.
    pub bounds: UpperBounds,
}

/// The limits of a run, where they are stated.
#[derive(Clone, Copy, Debug, Default)]
pub struct TestLimits {
    /// Its CPU time.
    pub time: Option<Duration>,
    /// Its bytes of memory.
    pub memory: Option<u64>,
    /// Its bytes of output.
    pub output: Option<u64>,
}

/// A batch whose parts have been built.
#[derive(Clone, Debug)]
pub struct Tasks<'a> {
    source: Source<'a>,
    /// The time limit of a package's tests that have none of their own.
    pub time_limit: Option<Duration>,
    /// What has been left out, in words.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
enum Source<'a> {
    Loose(&'a Index, Arc<Setup>),
    Package {
        package: &'a Package,
        /// The setup of each test.
        setups: Vec<Arc<Setup>>,
        games: Vec<&'static dyn Game>,
        /// Whether most of its tests look like a built-in game's.
        is_of_game: bool,
        /// The tests that are this shard's.
        own: Range<usize>,
    },
}

impl<'a> Tasks<'a> {
    /// The tests of an index, all with the same parts.
    pub fn loose(index: &'a Index, setup: Setup) -> Self {
        Self { source: Source::Loose(index, Arc::new(setup)), time_limit: None, notes: Vec::new() }
    }

    /// Builds the parts of a batch.
    ///
    /// # Errors
    ///
    /// If one that is needed cannot be built.
    pub fn build(
        batch: &'a Batch,
        overrides: &Overrides,
        purpose: Purpose,
        options: ProcessOptions<'_>,
    ) -> Result<Self, process::Error> {
        let known = OnceCell::new();
        let options = &|| match known.get() {
            Some(known) => Ok(process::Options::clone(known)),
            None => {
                options(batch).map(|it| known.get_or_init(|| batch.program_options(it)).clone())
            }
        };
        let own_parts =
            || Builder::new(overrides, None, purpose, options)?.setup(&CheckerSpec::default(), &[]);
        let package = match batch {
            Batch::Loose(index) => return Ok(Self::loose(index, own_parts()?)),
            Batch::Package(package) => package,
        };
        let games = overrides.games.clone();
        let is_of_game = is_of_game(package, &games);
        let (setups, mut notes) = match package_setups(package, overrides, purpose, options) {
            Ok(built) => built,
            // A game has all the parts, so its package can do without its own.
            Err(error) if !matches!(error, process::Error::Stopped) && is_of_game => {
                let message = error.to_string();
                let cause = message.lines().next().unwrap_or_default().trim_end_matches(':');
                let note =
                    format!("the game's own parts are used in place of the package's: {cause}");
                let setup = Arc::new(own_parts()?);
                (vec![setup; package.tests.len()], vec![note])
            }
            Err(error) => return Err(error),
        };
        notes.extend(package.skipped.iter().cloned());
        let time_limit = match package.time_limit {
            TimeRule::Fixed(limit) => Some(limit),
            TimeRule::Unstated | TimeRule::FromAccepted { .. } => None,
        };
        let own = 0..package.tests.len();
        Ok(Self {
            source: Source::Package { package, setups, games, is_of_game, own },
            time_limit,
            notes,
        })
    }

    /// Only this shard's tests of a package. The tests of an index are one shard's already.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Self {
        if let Source::Package { package, own, .. } = &mut self.source {
            let length = |test: &PackageTest| test.input.metadata().map_or(0, |file| file.len());
            *own = shard.part_of(package.tests.iter().map(length));
        }
        self
    }

    /// How many there are, if that is known.
    pub fn count(&self) -> Option<u64> {
        match &self.source {
            Source::Loose(index, _) => index.count(),
            Source::Package { own, .. } => Some(own.len() as u64),
        }
    }

    /// Visits each in order.
    ///
    /// # Errors
    ///
    /// The visitor's error.
    pub fn for_each<E>(&self, mut visit: impl FnMut(Task) -> Result<(), E>) -> Result<(), E> {
        match &self.source {
            Source::Loose(index, setup) => index.for_each(|test| {
                let (setup, limits) = (setup.clone(), TestLimits::default());
                visit(Task {
                    test,
                    setup,
                    limits,
                    groups: Vec::new(),
                    bounds: UpperBounds::default(),
                })
            }),
            Source::Package { package, setups, games, is_of_game, own } => {
                own.clone().try_for_each(|index| {
                    let test = &package.tests[index];
                    let limits = TestLimits {
                        time: test.time_limit.or(self.time_limit),
                        memory: test.memory_limit.or(package.memory_limit),
                        output: package.output_limit,
                    };
                    let (setup, groups) = (setups[index].clone(), test.groups.clone());
                    visit(Task {
                        test: PairedTest { is_of_game: *is_of_game, ..open(test, games) },
                        setup,
                        limits,
                        groups,
                        bounds: test.bounds.clone(),
                    })
                })
            }
        }
    }
}

/// Whether at least half of a package's tests look like those of `games`. All its tests are of one
/// problem, so the odd one out is a broken test.
pub fn is_of_game(package: &Package, games: &[&'static dyn Game]) -> bool {
    if games.is_empty() {
        return false;
    }
    let looks_so = |test: &PackageTest| {
        let paired = open(test, games);
        paired.is_of_game && paired.input.0.start.game().is_some()
    };
    // Opening files takes time, so the count ends as soon as the rest cannot change it.
    let count = package.tests.len();
    let (mut votes_for, mut votes_against) = (0, 0);
    for test in &package.tests {
        *(if looks_so(test) { &mut votes_for } else { &mut votes_against }) += 1;
        if 2 * votes_for >= count || 2 * votes_against > count {
            break;
        }
    }
    2 * votes_for >= count.max(1)
}

/// The setup of each test of a package, and notes on what has been left out.
fn package_setups(
    package: &Package,
    overrides: &Overrides,
    purpose: Purpose,
    options: HelperOptions<'_>,
) -> Result<(Vec<Arc<Setup>>, Vec<String>), process::Error> {
    let mut builder = Builder::new(overrides, Some(package), purpose, options)?;
    let setups = package.tests.iter().map(|test| builder.setup(&test.checker, &test.validators));
    let setups = setups.map(|setup| setup.map(Arc::new)).collect::<Result<_, _>>()?;
    Ok((setups, builder.notes))
}

fn open(test: &PackageTest, games: &[&'static dyn Game]) -> PairedTest {
    let answer = test.answer.as_ref().map(|(name, path)| (name, &**path));
    PairedTest::on_disk((&test.name, &test.input), answer, games)
}
