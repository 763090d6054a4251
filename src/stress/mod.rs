//! Hunts for an input that breaks a program, or the engine itself, and shrinks it.
//!
//! ```
//! use grundy::stress::{Budget, Hunt, Plan, Schedule, Subject};
//! use grundy::{games::forest::ForestGame, workers::Workers};
//!
//! let schedule = Schedule::new(&ForestGame, Plan::new(7))?;
//! let hunt = Hunt { schedule, subject: Subject::Engine, workers: Workers::all_cores() };
//! let (tally, find) = hunt.search(Budget { launches: Some(20), time: None }, |_| {})?;
//! assert!(find.is_none() && tally.launches == 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod race;
mod schedule;
mod self_check;
mod shrink;
mod subject;

use std::convert::identity;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

pub use schedule::{Plan, Schedule};
pub use self_check::Contradiction;
pub use shrink::Shrunk;
pub use subject::{Failure, Subject};

use crate::game::{Measures, Reached};
use crate::judge::{Error, Test};
use crate::process;
use crate::workers::Workers;

/// A failure is taken to repeat if it does so this often, or for [`REPEAT_TIME`].
const REPEATS: u32 = 8;
const REPEAT_TIME: Duration = Duration::from_millis(500);

/// A subject, and the inputs to try it on.
#[derive(Debug)]
pub struct Hunt<'a> {
    /// The inputs.
    pub schedule: Schedule,
    /// What gets them.
    pub subject: Subject<'a>,
    /// How many launches run at once, which changes no result.
    pub workers: Workers,
}

/// When a search that finds nothing ends: at the first of these, or with neither never.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// After this many launches.
    pub launches: Option<u64>,
    /// No launch but the first starts later than this.
    pub time: Option<Duration>,
}

/// What a search has tried, up to and with its failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Inputs.
    pub launches: u64,
    /// The cases in them.
    pub cases: u64,
    /// Of those, the ones for which the engine's self-check searched the raw rules.
    pub searched: u64,
    /// The size of the largest.
    pub largest: u64,
    /// The statement's bounds that they reached.
    pub reached: Reached,
}

/// A test that the subject fails.
#[derive(Clone, Debug)]
pub struct Find {
    /// The input, with its values.
    pub test: Test,
    /// What went wrong.
    pub failure: Failure,
}

impl Hunt<'_> {
    /// Tries inputs until the first failure, the end of the budget or an
    /// [`interrupt`](process::interrupt). `progress` sees the tally after each launch.
    ///
    /// # Errors
    ///
    /// If the program cannot be run, or the engine cannot vouch for an answer.
    pub fn search(
        &self,
        budget: Budget,
        mut progress: impl FnMut(&Tally),
    ) -> Result<(Tally, Option<Find>), Error> {
        let start = Instant::now();
        let attempt = |launch, is_beaten: race::IsBeaten<'_>| {
            if launch > 0 && budget.time.is_some_and(|time| start.elapsed() >= time) {
                return Err(process::Error::Stopped.into());
            }
            let test = Test::solve(self.schedule.game, self.schedule.input(launch)?)?;
            Ok(match self.subject.attempt(&test, identity, is_beaten)? {
                ControlFlow::Continue(searched) => {
                    ControlFlow::Continue(Tally { searched, ..Tally::of(&test) })
                }
                ControlFlow::Break(failure) => ControlFlow::Break(Find { test, failure }),
            })
        };
        let (launches, mut tally) = (0..budget.launches.unwrap_or(u64::MAX), Tally::default());
        let find = race::first(&self.workers, launches, attempt, |launch| {
            tally.add(launch);
            progress(&tally);
        });
        let find = find.or_else(|error| if error.is_stop() { Ok(None) } else { Err(error) })?;
        find.iter().for_each(|find| tally.add(Tally::of(&find.test)));
        Ok((tally, find))
    }

    /// Whether a failure comes again with the same verdict, each of several times.
    ///
    /// # Errors
    ///
    /// Those of [`search`](Self::search), and an interrupt.
    pub fn repeats(&self, find: &Find) -> Result<bool, Error> {
        let start = Instant::now();
        for _ in (0..REPEATS).take_while(|&done| done == 0 || start.elapsed() < REPEAT_TIME) {
            let failure = self.subject.attempt(&find.test, identity, &|| false)?.break_value();
            if failure.is_none_or(|failure| failure.verdict() != find.failure.verdict()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Cuts a find down for at most `time`, or until an interrupt. Every step keeps the verdict and
    /// the statement's limits. `progress` sees the smallest test so far after each try.
    ///
    /// # Errors
    ///
    /// Those of [`search`](Self::search).
    pub fn shrink(
        &self,
        find: Find,
        time: Duration,
        mut progress: impl FnMut(&Test),
    ) -> Result<Shrunk, Error> {
        shrink::shrink(self, find, time, &mut progress)
    }
}

impl Tally {
    fn of(test: &Test) -> Self {
        let limits = test.game().limits();
        Self {
            launches: 1,
            cases: test.values().len() as u64,
            searched: 0,
            largest: test.cases().map(limits.size.of).max().unwrap_or(0),
            reached: Measures::of(limits, test.cases()).reached(),
        }
    }

    fn add(&mut self, other: Self) {
        self.launches += other.launches;
        self.cases += other.cases;
        self.searched += other.searched;
        self.largest = self.largest.max(other.largest);
        self.reached = self.reached | other.reached;
    }
}
