//! Cuts a game's failing test down, for as long as it fails in the same way.
//!
//! Only winners are printed, so a wrong value shows only if it is 0 where the right one is not, or
//! the other way round. Most cuts change the value to one where the error no longer shows. So each
//! cut is also tried *rebalanced*: with a path or a strip added that puts the value back.
//!
//! The test without that addition is its *core*. The search first makes the whole test simpler. It
//! then works on the core alone, rebalancing it anew at each step, which gets past a test where
//! every cut needs a larger addition than it saves.

use std::ops::{ControlFlow, Range};

use crate::error::InputError;
use crate::game::text::{file_text, parse_cases};
use crate::game::{Cut, Game, Method, shrinking_ranges};
use crate::games::with_solver;
use crate::problem::{Counterexample, Error, Shrinker, Test, Trials};
use crate::support::nimber::Nimber;
use crate::support::workers::IsUnwanted;

/// How many changes in a row may fail to help before a pass gives way to the next. A stage starts
/// with the first of these, and takes the next whenever no pass helps.
const PATIENCES: [usize; 4] = [8, 32, 256, 2048];
/// Up to this many cases are each tried alone.
const FEW_CASES: usize = 16;
/// With more numbers than this, even the boldest cuts could take all the time.
const SLOW_TO_CUT: usize = 20_000;
/// With more than this after those cuts, finer ones are unlikely to leave something readable.
const STILL_LARGE: usize = 100;
/// How many of the generator's inputs are considered for a fresh start.
const FRESH_INPUTS: u64 = 256;

/// The shrinker of the built-in games, which uses each game's own cuts.
#[derive(Clone, Copy, Debug)]
pub struct CaseShrinker {
    /// The game of tests that name none, because another reference has solved them.
    pub game: Option<&'static dyn Game>,
}

impl Shrinker for CaseShrinker {
    fn shrink(
        &self,
        best: &mut Counterexample,
        trials: &Trials<'_>,
        progress: &mut dyn FnMut(&Test),
    ) -> Result<(), Error> {
        let Some(game) = best.test.game.or(self.game) else { return Ok(()) };
        let numbers = parse_cases(game, &best.test.input).map_err(InputError::from)?;
        let start = Step { core: numbers.clone(), numbers, found: best.clone() };
        let mut search =
            Search { game, trials, goal: Goal::Whole, current: start.clone(), best: start };
        let end = search.run(progress);
        *best = search.best.found;
        end
    }
}

/// What a step must make simpler.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Whole,
    Core,
}

/// A failing test that the search has reached.
#[derive(Clone)]
struct Step {
    /// The numbers that are cut next. While the goal is the whole test, they are all of it.
    core: Vec<u32>,
    /// The numbers of the test.
    numbers: Vec<u32>,
    found: Counterexample,
}

impl Step {
    /// The index and the value of the case that was answered wrongly, if one was.
    fn wrong_case(&self) -> Option<(usize, Nimber)> {
        let judgement = self.found.failure.judgement()?;
        Some((judgement.mismatch.as_ref()?.case as usize - 1, judgement.evidence?.value))
    }

    fn wrong_value(&self) -> Option<Nimber> {
        self.wrong_case().map(|(_, value)| value)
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
    /// Takes a far smaller input of the generator's, for a failure that no cut keeps.
    StartAfresh,
}

/// A new core, and the values to rebalance its wrongly answered case to, in the order in which they
/// are tried. `None` leaves the case as it is.
struct Change {
    core: Vec<u32>,
    values: Vec<Option<Nimber>>,
}

struct Search<'a> {
    game: &'static dyn Game,
    trials: &'a Trials<'a>,
    goal: Goal,
    current: Step,
    /// The simplest test so far. While the goal is the core, the current one may be larger.
    best: Step,
}

type Progress<'a> = &'a mut dyn FnMut(&Test);

impl Search<'_> {
    fn run(&mut self, progress: Progress<'_>) -> Result<(), Error> {
        self.repeat(Pass::DropCases, usize::MAX, progress)?;
        self.start_afresh_above(SLOW_TO_CUT, progress)?;
        self.stage(Goal::Whole, &PATIENCES[..1], progress)?;
        self.start_afresh_above(STILL_LARGE, progress)?;
        if self.best.wrong_case().is_some() {
            self.stage(Goal::Core, &PATIENCES[..3], progress)?;
        }
        self.stage(Goal::Whole, &PATIENCES, progress)
    }

    fn start_afresh_above(&mut self, len: usize, progress: Progress<'_>) -> Result<(), Error> {
        if self.current.core.len() <= len {
            return Ok(());
        }
        self.repeat(Pass::StartAfresh, usize::MAX, progress)
    }

    /// Steps down from the best test until no pass helps at any of the patiences.
    fn stage(
        &mut self,
        goal: Goal,
        patiences: &[usize],
        progress: Progress<'_>,
    ) -> Result<(), Error> {
        self.goal = goal;
        self.current = Step { core: self.best.numbers.clone(), ..self.best.clone() };
        for &patience in patiences {
            let mut before = None;
            while before.is_none_or(|before| bit_size(&self.current.core) < before) {
                before = Some(bit_size(&self.current.core));
                // These go first and without a limit: each case that is left multiplies the work,
                // and there are few values to try.
                let first = if goal == Goal::Whole { Pass::DropCases } else { Pass::LowerValue };
                self.repeat(first, usize::MAX, progress)?;
                for &cut in self.game.cuts() {
                    for case in 0..self.game.spec().cases(&self.current.numbers).count() {
                        self.repeat(Pass::Cut(case, cut), patience, progress)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes each change of a pass that keeps the failure, until `patience` in a row do not.
    fn repeat(&mut self, pass: Pass, patience: usize, progress: Progress<'_>) -> Result<(), Error> {
        // The changes before a successful one are likely to be in vain again, so after a success
        // the pass resumes where it was.
        let mut resume_at = 0;
        loop {
            let changes = self.changes(pass).enumerate().skip(resume_at).take(patience);
            let attempt = |(index, change), is_unwanted: IsUnwanted<'_>| {
                Ok::<_, Error>(self.attempt(change, is_unwanted)?.map_break(|step| (index, step)))
            };
            let passed = |()| progress(&self.best.found.test);
            let found = self.trials.workers.find_first(changes, attempt, passed)?;
            let Some((index, step)) = found else { return Ok(()) };
            if complexity(&step.numbers) < complexity(&self.best.numbers) {
                self.best = step.clone();
            }
            let has_shrunk = bit_size(&step.core) < bit_size(&self.current.core);
            resume_at = if has_shrunk { index } else { index + 1 };
            self.current = step;
            progress(&self.best.found.test);
        }
    }

    fn changes(&self, pass: Pass) -> Box<dyn Iterator<Item = Change> + '_> {
        let (game, value) = (self.game, self.current.wrong_value());
        let cases: Vec<&[u32]> = game.spec().cases(&self.current.core).collect();
        match pass {
            Pass::DropCases => {
                // A run that hangs takes long, so a single case is tried before any halving.
                let late = self
                    .current
                    .wrong_case()
                    .and_then(|(it, _)| cases.get(it).filter(|_| it >= FEW_CASES));
                let singles = late.into_iter().chain(cases.iter().take(FEW_CASES));
                let singles: Vec<_> = singles.map(|case| case.to_vec()).collect();
                let without = shrinking_ranges(cases.len()).map(move |Range { start, end }| {
                    [&cases[..start], &cases[end..]].concat().concat()
                });
                let cores = singles.into_iter().chain(without);
                Box::new(cores.map(|core| Change { core, values: vec![None] }))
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
            Pass::StartAfresh => Box::new((0..FRESH_INPUTS).map(|index| {
                let core = self.generated(index).unwrap_or_default();
                let is_far_smaller = !core.is_empty() && core.len() < self.current.core.len() / 4;
                // One that is of no use has nothing to try, but keeps its index for `resume_at`.
                Change { core, values: if is_far_smaller { vec![None] } else { vec![] } }
            })),
            Pass::LowerValue => {
                let levels = 0..value.and_then(|value| value.0.checked_ilog2()).unwrap_or(0);
                let lower = levels.flat_map(|level| game.sharp_values(level));
                Box::new(lower.map(|value| Change {
                    core: self.current.core.clone(),
                    values: vec![Some(value)],
                }))
            }
        }
    }

    /// The numbers of one of the generator's inputs.
    fn generated(&self, index: u64) -> Option<Vec<u32>> {
        let (input, _) = self.trials.problem.generator()?.generate(index, &|| false).ok()?;
        parse_cases(self.game, &input).ok()
    }

    /// Breaks with the first form of a change that is simpler and still fails.
    fn attempt(
        &self,
        change: Change,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<ControlFlow<Step>, Error> {
        let (current, wrong_value) = (&self.current.core, self.current.wrong_value());
        for value in change.values {
            self.trials.check_time()?;
            let Some(numbers) = self.rebalanced(&change.core, value) else { continue };
            let is_simpler = match self.goal {
                Goal::Whole => complexity(&numbers) < complexity(current),
                // Of two equal cores the one with the lower value is simpler. Rebalancing can mend
                // an illegal core, but that could not be cut any further.
                Goal::Core => {
                    (complexity(&change.core), value.or(wrong_value))
                        < (complexity(current), wrong_value)
                        && self.is_legal(&change.core)
                }
            };
            if !is_simpler {
                continue;
            }
            let input = file_text(self.game.spec(), &numbers).map_err(InputError::from)?;
            if let Some(found) = self.trials.run(input.into(), is_unwanted)? {
                let core = if self.goal == Goal::Whole { numbers.clone() } else { change.core };
                return Ok(ControlFlow::Break(Step { core, numbers, found }));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The numbers of `core`, with its wrongly answered case brought to `value` if that is given.
    fn rebalanced(&self, core: &[u32], value: Option<Nimber>) -> Option<Vec<u32>> {
        let Some(value) = value else { return Some(core.to_vec()) };
        let (index, _) = self.current.wrong_case()?;
        let mut cases: Vec<_> = self.game.spec().cases(core).collect();
        let balanced = self.game.rebalance(cases[index], value)?;
        cases[index] = &balanced;
        Some(cases.concat())
    }

    fn is_legal(&self, numbers: &[u32]) -> bool {
        let cases = self.game.spec().cases(numbers);
        with_solver(self.game, |solver| solver.solve_all(cases, Method::Fast, &mut Vec::new()))
            .is_ok()
    }
}

/// Orders tests from simple to complex. It falls with each step, so shrinking ends.
fn complexity(numbers: &[u32]) -> (usize, u64, &[u32]) {
    (numbers.len(), numbers.iter().copied().map(u64::from).sum(), numbers)
}

/// How many numbers there are, and how many binary digits they have. A change is tried again only
/// if it has lowered this; otherwise a large number could be worn down one unit at a time.
fn bit_size(numbers: &[u32]) -> (usize, u64) {
    let digits = numbers.iter().map(|number| u64::from(u32::BITS - number.leading_zeros()));
    (numbers.len(), digits.sum())
}
