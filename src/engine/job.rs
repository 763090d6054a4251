//! What a worker does with a block: scan it, wait its turn to split it, and solve its cases.
//!
//! One thread takes a block through all three, so a case that lies within one block stays in that
//! core's cache.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::blocks::Block;
use super::collector::{Collector, SolvedCases, Text, WorkStats};
use super::numbers::{Buffers, Numbers};
use super::split::{BlockCases, Boundary, Scanned, Splitter};
use crate::error::{CaseError, InputError, Violation};
use crate::game::{Game, Measured, Method, Move, Solver};
use crate::games::with_solver;
use crate::scan;
use crate::support::memory::GIANT_CASE_LEN;
use crate::support::nimber::Nimber;

thread_local! {
    /// Kept from block to block, to spare the allocations.
    static SOLVE_BUFFERS: Cell<SolveBuffers> = Cell::default();
}

#[derive(Default)]
struct SolveBuffers {
    values: Vec<Nimber>,
    moves: Vec<Option<Move>>,
    measured: Option<Measured>,
}

/// The results of some consecutive blocks of one input.
#[derive(Default)]
pub struct Results<O> {
    pub output: O,
    pub work: WorkStats,
    /// How the input ended, if it did so in these blocks.
    pub end: Option<Result<&'static dyn Game, InputError>>,
}

impl<O: Default> Results<O> {
    pub fn failure(error: InputError) -> Self {
        Self { end: Some(Err(error)), ..Self::default() }
    }
}

/// What is needed to work on a block of an input.
pub struct BlockJob<'a, D: Collector> {
    pub game: &'static dyn Game,
    pub method: Method,
    pub collector: &'a D,
    pub input: &'a D::Input,
    pub number_buffers: &'a Buffers,
    /// Whether the block's cases are only counted, as another shard solves them.
    pub only_counts: bool,
}

impl<D: Collector> BlockJob<'_, D> {
    /// Scans, splits and solves a block, and adds what comes of it to `results`.
    ///
    /// If the previous block has been split already, `splitter` is at hand, and a long case is then
    /// scanned straight into its buffer. Otherwise `await_splitter` waits for it after the scan, and
    /// gives `None` if an earlier block has failed. `pass_splitter` hands it to the next block's
    /// job before any case is solved here, so that job waits as little as it can.
    pub fn run<'env>(
        &self,
        block: Block<'env>,
        mut splitter: Option<Splitter<'env>>,
        await_splitter: impl FnOnce() -> Option<Splitter<'env>>,
        pass_splitter: impl FnOnce(Splitter<'env>),
        results: &mut Results<D::Output>,
    ) {
        results.work.bytes += block.len() as u64;
        let scanned = timed(&mut results.work.scan, || self.scan(block, splitter.as_mut()));
        let Some(splitter) = splitter.or_else(await_splitter) else { return };
        let scanned = match scanned {
            Ok(scanned) => scanned,
            Err(error) => return results.end = Some(Err(error)),
        };
        self.collector.watch(self.input, Text::Block(&scanned.text));
        let (mut cases, end) = timed(&mut results.work.split, || match splitter.split(scanned) {
            (cases, ControlFlow::Break(end)) => (cases, Some(end)),
            (cases, ControlFlow::Continue(mut splitter)) => {
                splitter.gather_giant_case(self.number_buffers);
                pass_splitter(splitter);
                (cases, None)
            }
        });
        let mut buffers = SOLVE_BUFFERS.take();
        let solved = match self.only_counts {
            true => Ok(()),
            false => with_solver(self.game, |solver| {
                self.solve(&mut cases, solver, &mut buffers, results)
            }),
        };
        SOLVE_BUFFERS.set(buffers);
        // Dropping the block may release mapped pages, which is part of the cost of reading them.
        timed(&mut results.work.scan, || drop(cases));
        // A bad case comes before whatever the splitter found at the block's end.
        let end = if solved.is_err() { Some(solved) } else { end };
        results.end = end.map(|end| end.map(|()| self.game));
    }

    fn scan<'env>(
        &self,
        block: Block<'env>,
        splitter: Option<&mut Splitter<'env>>,
    ) -> Result<Scanned<'env>, InputError> {
        let (text, end) = block.into_trimmed();
        let (room, mut scan) = (scan::capacity(text.len()), scan::Scan::default());
        let write = |room: &mut [u32]| {
            scan = scan::scan(&text, room);
            scan.numbers
        };
        let numbers =
            match splitter.and_then(|splitter| splitter.long_case(room, self.number_buffers)) {
                Some(case) => case.write_after(write),
                None => Numbers::with_room(room, self.number_buffers)?.write_after(write),
            };
        // If a mapped file has been truncated, the rest of its last page reads as padding.
        if scan.padding.is_present() {
            text.check_length()?;
        }
        Ok(Scanned { text, numbers, scan, end })
    }

    /// Solves the cases that end in a block, and hands them to the collector.
    fn solve(
        &self,
        cases: &mut BlockCases<'_>,
        solver: &mut dyn Solver,
        buffers: &mut SolveBuffers,
        results: &mut Results<D::Output>,
    ) -> Result<(), InputError> {
        let &mut BlockCases { start, ref mut straddling, ref inner, ref recent_text } = cases;
        let spec = self.game.spec();
        let fail = |boundary: Boundary, error: CaseError| {
            let offsets = match error {
                CaseError::Illegal(Violation { item: Some(item), .. }) => {
                    spec.case_len(item as u32)..spec.case_len(item as u32 + 1)
                }
                _ => 0..spec.header.len(),
            };
            recent_text.error(spec, boundary.site(offsets), error)
        };
        let joined = timed(&mut results.work.solve, || straddling.as_slice(self.number_buffers))
            .map_err(|error| fail(start, error.into()))?;
        if joined.len() > GIANT_CASE_LEN {
            timed(&mut results.work.scan, || recent_text.release());
        }
        let inner = inner.as_ref().map_or(&[][..], Numbers::as_slice);
        let after_joined = if joined.is_empty() { start } else { start.after(joined.len()) };

        for (start, numbers) in [(start, joined), (after_joined, inner)] {
            let solved =
                timed(&mut results.work.solve, || self.solve_cases(numbers, solver, buffers));
            let SolveBuffers { ref values, ref moves, measured } = *buffers;
            let good_cases = || spec.cases(numbers).take(values.len()).map(<[u32]>::len);
            let good_len = if solved.is_ok() { numbers.len() } else { good_cases().sum() };
            if !values.is_empty() {
                let cases = spec.cases(&numbers[..good_len]);
                let first_case = start.cases + 1;
                let batch =
                    SolvedCases { game: self.game, first_case, cases, values, moves, measured };
                let absorb = || self.collector.add(self.input, &batch, &mut results.output);
                timed(&mut results.work.collector, absorb);
                results.work.cases += values.len() as u64;
            }
            solved.map_err(|error| fail(good_cases().fold(start, Boundary::after), error))?;
        }
        Ok(())
    }

    /// Leaves the results of the cases before the first error in the buffers.
    fn solve_cases(
        &self,
        numbers: &[u32],
        solver: &mut dyn Solver,
        SolveBuffers { values, moves, measured }: &mut SolveBuffers,
    ) -> Result<(), CaseError> {
        values.clear();
        moves.clear();
        *measured = None;
        let cases = self.game.spec().cases(numbers);
        // A case that is costly to measure is longer than a block, and so comes alone.
        let is_alone = cases.clone().next().is_some_and(|case| case.len() == numbers.len());
        let solved = if is_alone
            && self.method == Method::Fast
            && let Ok((value, in_passing)) = solver.fast_and_measure(numbers)
        {
            values.push(value);
            *measured = in_passing;
            Ok(())
        } else {
            solver.solve_all(cases.clone(), self.method, values)
        };
        if self.collector.wants_moves() {
            let legal_len = match solved {
                Ok(()) => numbers.len(),
                Err(_) => cases.take(values.len()).map(<[u32]>::len).sum(),
            };
            let legal = self.game.spec().cases(&numbers[..legal_len]);
            let found = solver.all_winning_moves(legal, values, moves);
            values.truncate(moves.len());
            found?;
        }
        solved
    }
}

pub fn timed<T>(total: &mut Duration, stage: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = stage();
    *total += start.elapsed();
    result
}
