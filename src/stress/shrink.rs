//! Cuts a failing test down, for as long as it fails in the same way.
//!
//! Only winners are printed, so most cuts hide a wrong answer by making the value one that no
//! small error can flip. Each cut is therefore also tried with *ballast* that puts the value back.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use super::race::{self, IsBeaten};
use super::{Find, Hunt};
use crate::game::{Cut, ever_finer};
use crate::judge::{Error, Test};
use crate::nimber::Nimber;
use crate::process::{self, Limits, Verdict};

/// How many changes in a row may fail to help before the next pass gets its turn. Each stage starts
/// with the first, and takes the next whenever no pass helps.
const PATIENCES: [usize; 4] = [8, 32, 256, 2048];
/// So many cases are each tried alone.
const FEW_CASES: usize = 16;
/// With more numbers than this, even the boldest cuts could take all the time.
const DEAR_TO_CUT: usize = 20_000;
/// With more than this after those cuts, finer ones are unlikely to leave something readable.
const STILL_LARGE: usize = 100;
/// How many of the search's inputs are considered for a fresh start.
const FRESH_INPUTS: u64 = 256;

/// The outcome of [`Hunt::shrink`].
#[derive(Clone, Debug)]
pub struct Shrunk {
    /// The simplest failing test that was met.
    pub find: Find,
    /// Whether the cuts ran out before the time did. If so, the result is the same on every run.
    pub is_finished: bool,
}

pub(super) fn shrink(
    hunt: &Hunt<'_>,
    find: Find,
    time: Duration,
    progress: &mut dyn FnMut(&Test),
) -> Result<Shrunk, Error> {
    let (start, passed) = (Instant::now(), Mutex::default());
    let (aim, at) = (Aim::Whole, Step::from(find.clone()));
    let mut shrinker = Shrinker { hunt, start, time, passed, aim, at, best: find };
    match shrinker.run(progress) {
        Err(error) if !error.is_stop() => Err(error),
        end => Ok(Shrunk { find: shrinker.best, is_finished: end.is_ok() }),
    }
}

/// What a step must make simpler.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// The test, ballast and all.
    Whole,
    /// The test without its ballast, which is made anew each time. This gets past a test in which
    /// every cut needs more ballast than it saves.
    Core,
}

/// A failing test, and the numbers that are cut next.
struct Step {
    core: Vec<u32>,
    find: Find,
}

impl From<Find> for Step {
    fn from(find: Find) -> Self {
        Self { core: find.test.numbers().to_vec(), find }
    }
}

/// A kind of change.
#[derive(Clone, Copy)]
enum Pass {
    DropCases,
    /// A cut of the case with this index.
    Cut(usize, Cut),
    /// Gives the wrongly answered case a lower sharp value.
    LowerValue,
    /// Takes a far smaller input of the search, for a failure that hangs on every part of its own.
    StartAfresh,
}

/// New cases, and the values to try for the wrongly answered one. `None` leaves it as it is.
struct Change {
    core: Vec<u32>,
    values: Vec<Option<Nimber>>,
}

struct Shrinker<'a> {
    hunt: &'a Hunt<'a>,
    start: Instant,
    time: Duration,
    /// The hashes of the inputs that have been tried in vain.
    passed: Mutex<HashSet<u64>>,
    aim: Aim,
    at: Step,
    best: Find,
}

impl Shrinker<'_> {
    fn run(&mut self, progress: &mut dyn FnMut(&Test)) -> Result<(), Error> {
        self.exhaust(Pass::DropCases, usize::MAX, progress)?;
        self.start_afresh_above(DEAR_TO_CUT, progress)?;
        self.descend(Aim::Whole, &PATIENCES[..1], progress)?;
        self.start_afresh_above(STILL_LARGE, progress)?;
        if self.best.failure.wrong_case().is_some() {
            self.descend(Aim::Core, &PATIENCES[..3], progress)?;
        }
        self.descend(Aim::Whole, &PATIENCES, progress)
    }

    fn start_afresh_above(
        &mut self,
        len: usize,
        progress: &mut dyn FnMut(&Test),
    ) -> Result<(), Error> {
        if self.at.core.len() > len {
            self.exhaust(Pass::StartAfresh, usize::MAX, progress)
        } else {
            Ok(())
        }
    }

    /// Steps down from the best test until no pass helps at any of the patiences.
    fn descend(
        &mut self,
        aim: Aim,
        patiences: &[usize],
        progress: &mut dyn FnMut(&Test),
    ) -> Result<(), Error> {
        (self.aim, self.at) = (aim, self.best.clone().into());
        for &patience in patiences {
            let mut before = None;
            while before.is_none_or(|before| bulk(&self.at.core) < before) {
                before = Some(bulk(&self.at.core));
                // Each case that is left multiplies the work, and there are few values to try.
                let first = if aim == Aim::Whole { Pass::DropCases } else { Pass::LowerValue };
                self.exhaust(first, usize::MAX, progress)?;
                for &cut in self.best.test.game().cuts() {
                    for case in 0..self.at.find.test.values().len() {
                        self.exhaust(Pass::Cut(case, cut), patience, progress)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes each change of a pass that keeps the failure.
    fn exhaust(
        &mut self,
        pass: Pass,
        patience: usize,
        progress: &mut dyn FnMut(&Test),
    ) -> Result<(), Error> {
        // What came before a success is likely to be in vain again, so it waits for the next round.
        let mut resume_at = 0;
        loop {
            let changes = self.changes(pass).enumerate().skip(resume_at);
            let attempt = |(place, change), is_beaten: IsBeaten<'_>| {
                Ok(self.attempt(change, is_beaten)?.map_break(|step| (place, step)))
            };
            let passed = |()| progress(&self.best.test);
            let found = race::first(&self.hunt.workers, changes.take(patience), attempt, passed)?;
            let Some((place, step)) = found else { return Ok(()) };
            if complexity(step.find.test.numbers()) < complexity(self.best.test.numbers()) {
                self.best = step.find.clone();
            }
            resume_at = place + usize::from(bulk(&step.core) >= bulk(&self.at.core));
            self.at = step;
            progress(&self.best.test);
        }
    }

    fn changes(&self, pass: Pass) -> Box<dyn Iterator<Item = Change> + '_> {
        let (game, value) = (self.best.test.game(), self.wrong_value());
        let cases: Vec<&[u32]> = game.spec().cases(&self.at.core).collect();
        match pass {
            Pass::DropCases => {
                // A try that hangs is dear, so one of a few cases is singled out in one step.
                let alone: Vec<_> =
                    cases.iter().take(FEW_CASES).map(|case| case.to_vec()).collect();
                let without = ever_finer(cases.len()).map(move |Range { start, end }| {
                    [&cases[..start], &cases[end..]].concat().concat()
                });
                Box::new(
                    alone
                        .into_iter()
                        .chain(without)
                        .map(|core| Change { core, values: vec![None] }),
                )
            }
            Pass::Cut(index, cut) => {
                // With the old value the old error shows, if it remains. With 0 any error does.
                let mut values = vec![None, value, value.map(|_| Nimber::ZERO)];
                values.dedup();
                Box::new(cut(cases[index]).map(move |case| {
                    let core =
                        [&cases[..index], &[&case[..]], &cases[index + 1..]].concat().concat();
                    Change { core, values: values.clone() }
                }))
            }
            Pass::StartAfresh => {
                let inputs = (0..FRESH_INPUTS).map(|launch| self.hunt.schedule.input(launch));
                // Each keeps its place, even if it is of no use, so that the pass can resume.
                Box::new(inputs.map(|input| {
                    let core = input.unwrap_or_default();
                    let is_far_smaller = core.len() < self.at.core.len() / 4;
                    Change { core, values: if is_far_smaller { vec![None] } else { vec![] } }
                }))
            }
            Pass::LowerValue => {
                let levels = 0..value.and_then(|value| value.0.checked_ilog2()).unwrap_or(0);
                let lower = levels.flat_map(|level| game.sharp_values(level));
                Box::new(
                    lower.map(|value| Change {
                        core: self.at.core.clone(),
                        values: vec![Some(value)],
                    }),
                )
            }
        }
    }

    /// The value of the wrongly answered case, if there is one.
    fn wrong_value(&self) -> Option<Nimber> {
        let Find { test, failure } = &self.at.find;
        failure.wrong_case().map(|index| test.values()[index])
    }

    fn attempt(&self, change: Change, is_beaten: IsBeaten<'_>) -> Result<ControlFlow<Step>, Error> {
        let must_stop = || is_beaten() || self.start.elapsed() >= self.time;
        for value in change.values {
            if must_stop() {
                return Err(process::Error::Stopped.into());
            }
            let Some(numbers) = self.with_ballast(&change.core, value) else { continue };
            let is_simpler = match self.aim {
                Aim::Whole => complexity(&numbers) < complexity(&self.at.core),
                // Of two equal cores the one with the lower value is simpler.
                Aim::Core => {
                    (complexity(&change.core), value.or(self.wrong_value()))
                        < (complexity(&self.at.core), self.wrong_value())
                }
            };
            // Ballast can mend an illegal core, which could then not be cut.
            let is_legal = || Test::solve(self.best.test.game(), change.core.clone()).is_ok();
            if is_simpler
                && (self.aim == Aim::Whole || is_legal())
                && let Some(find) = self.launch(numbers, &must_stop)?
            {
                return Ok(ControlFlow::Break(match self.aim {
                    Aim::Whole => find.into(),
                    Aim::Core => Step { core: change.core, find },
                }));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn with_ballast(&self, core: &[u32], value: Option<Nimber>) -> Option<Vec<u32>> {
        let Some(value) = value else { return Some(core.to_vec()) };
        let (game, index) = (self.best.test.game(), self.at.find.failure.wrong_case()?);
        let mut cases: Vec<_> = game.spec().cases(core).collect();
        let balanced = game.rebalance(cases[index], value)?;
        cases[index] = &balanced;
        Some(cases.concat())
    }

    /// A find, if these numbers are a test within the limits that gets the same verdict.
    fn launch(&self, numbers: Vec<u32>, must_stop: IsBeaten<'_>) -> Result<Option<Find>, Error> {
        let (hash, verdict) =
            (xxh3_64(bytemuck::cast_slice(&numbers)), self.best.failure.verdict());
        if self.passed().contains(&hash) {
            return Ok(None);
        }
        let test = Test::solve(self.best.test.game(), numbers).ok();
        let limits = |usual| with_margin(usual, verdict);
        if let Some(test) = test.filter(|test| self.allows(test))
            && let ControlFlow::Break(failure) =
                self.hunt.subject.attempt(&test, limits, must_stop)?
            && failure.verdict() == verdict
        {
            return Ok(Some(Find { test, failure }));
        }
        self.passed().insert(hash);
        Ok(None)
    }

    fn allows(&self, test: &Test) -> bool {
        let limits = test.game().limits();
        match self.hunt.schedule.plan.pack {
            Some(_) => !test.values().is_empty() && test.cases().all(|case| limits.allow([case])),
            None => limits.allow(test.cases()),
        }
    }

    fn passed(&self) -> MutexGuard<'_, HashSet<u64>> {
        self.passed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It falls with each step, so shrinking ends.
fn complexity(numbers: &[u32]) -> (usize, u64, &[u32]) {
    (numbers.len(), numbers.iter().copied().map(u64::from).sum(), numbers)
}

/// The numbers, and their binary digits. Only what lowers this is done again, or a large number
/// could be worn down a unit at a time.
fn bulk(numbers: &[u32]) -> (usize, u64) {
    let digits = numbers.iter().map(|number| u64::from(u32::BITS - number.leading_zeros()));
    (numbers.len(), digits.sum())
}

/// Time and memory vary between runs, so a test that only just passed their limit would not replay.
fn with_margin(limits: Limits, verdict: Verdict) -> Limits {
    let Limits { cpu, memory, .. } = limits;
    match verdict {
        Verdict::TimeLimit => Limits { cpu: cpu.saturating_add(cpu / 4), ..limits },
        Verdict::MemoryLimit => Limits { memory: memory.saturating_add(memory / 16), ..limits },
        _ => limits,
    }
}
