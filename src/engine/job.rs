//! What a worker does with a block: scan it, wait its turn to split it, and solve its cases.
//!
//! One thread takes a block through all three, so its numbers never leave that core's cache.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::blocks::Block;
use super::digest::{Batch, Digest, Text, Work};
use super::split::{Boundary, Numbers, Scanned, Sequel, Split, Splitter};
use crate::error::{CaseError, InputError, Violation};
use crate::game::{Game, Method, Move, Solver};
use crate::memory::{OutOfMemory, Recycler, Space};
use crate::nimber::Nimber;
use crate::scan;
use crate::scratch::with_solver;

thread_local! {
    static BUFFERS: Cell<Buffers> = Cell::default();
}

#[derive(Default)]
struct Buffers {
    /// A case that spans blocks, in one piece.
    joined: Space<u32>,
    values: Vec<Nimber>,
    moves: Vec<Option<Move>>,
}

/// The results of some consecutive blocks of one input.
#[derive(Default)]
pub struct Results<O> {
    pub output: O,
    pub work: Work,
    pub end: Option<Result<&'static dyn Game, InputError>>,
}

impl<O: Default> Results<O> {
    pub fn failure(error: InputError) -> Self {
        Self { end: Some(Err(error)), ..Self::default() }
    }
}

/// What is needed to work on a block of an input.
pub struct Job<'a, D: Digest> {
    pub game: &'static dyn Game,
    pub method: Method,
    pub digest: &'a D,
    pub input: &'a D::Input,
    pub number_buffers: &'a Recycler<u32>,
    /// Whether the block's cases are only counted, as another shard solves them.
    pub only_counts: bool,
}

impl<D: Digest> Job<'_, D> {
    /// Adds a block to `results`. `take_splitter` gives `None` if an earlier block has failed;
    /// `pass_splitter` is called as early as possible, and only if the input goes on.
    pub fn run<'env>(
        &self,
        block: Block<'env>,
        take_splitter: impl FnOnce() -> Option<Splitter<'env>>,
        pass_splitter: impl FnOnce(Splitter<'env>),
        results: &mut Results<D::Output>,
    ) {
        results.work.bytes += block.text.len() as u64;
        let scanned = timed(&mut results.work.scan, || self.scan(block));
        let Some(splitter) = take_splitter() else { return };
        let scanned = match scanned {
            Ok(scanned) => scanned,
            Err(error) => return results.end = Some(Err(error)),
        };
        self.digest.watch(self.input, Text::Block(&scanned.text));
        let (split, end) = timed(&mut results.work.split, || match splitter.split(scanned) {
            (split, Sequel::End(end)) => (split, Some(end)),
            (split, Sequel::More(splitter)) => {
                pass_splitter(splitter);
                (split, None)
            }
        });
        let mut buffers = BUFFERS.take();
        let solved = match self.only_counts {
            true => Ok(()),
            false => {
                with_solver(self.game, |solver| self.solve(split, solver, &mut buffers, results))
            }
        };
        BUFFERS.set(buffers);
        results.end = solved.err().map(Err).or(end).map(|end| end.map(|()| self.game));
    }

    fn scan<'env>(&self, Block { text, end }: Block<'env>) -> Result<Scanned<'env>, InputError> {
        let mut buffer = self.number_buffers.take(scan::capacity(text.len()))?;
        let scan = scan::scan(&text, &mut buffer.space);
        if scan.padding.is_some() || end.is_some() {
            text.check_length()?;
        }
        let numbers = Numbers { buffer: Arc::new(buffer), range: 0..scan.numbers };
        Ok(Scanned { text, numbers, scan, end })
    }

    fn solve(
        &self,
        Split { start, straddling, inner, trail }: Split<'_>,
        solver: &mut dyn Solver,
        Buffers { joined, values, moves }: &mut Buffers,
        results: &mut Results<D::Output>,
    ) -> Result<(), InputError> {
        let spec = self.game.spec();
        let fail = |boundary: Boundary, error: CaseError| {
            let offsets = match error {
                CaseError::Illegal(Violation { item: Some(item), .. }) => {
                    spec.case_len(item as u32)..spec.case_len(item as u32 + 1)
                }
                _ => 0..spec.header.len(),
            };
            trail.error(spec, boundary.place(offsets), error.into())
        };
        let joined = timed(&mut results.work.solve, || join(straddling, joined))
            .map_err(|error| fail(start, error.into()))?;
        let inner = inner.as_ref().map_or(&[][..], Numbers::as_slice);
        let after_joined = if joined.is_empty() { start } else { start.after(joined.len()) };

        for (start, numbers) in [(start, joined), (after_joined, inner)] {
            let solved =
                timed(&mut results.work.solve, || self.solve_cases(numbers, solver, values, moves));
            let good_cases = || spec.cases(numbers).take(values.len()).map(<[u32]>::len);
            let good_len = if solved.is_ok() { numbers.len() } else { good_cases().sum() };
            if !values.is_empty() {
                let cases = spec.cases(&numbers[..good_len]);
                let first_case = start.cases + 1;
                let batch = Batch { game: self.game, first_case, cases, values, moves };
                let absorb = || self.digest.absorb(self.input, &batch, &mut results.output);
                timed(&mut results.work.digest, absorb);
                results.work.cases += values.len() as u64;
            }
            solved.map_err(|error| fail(good_cases().fold(start, Boundary::after), error))?;
        }
        Ok(())
    }

    /// Leaves the results of the cases before the first error in `values` and `moves`.
    fn solve_cases(
        &self,
        numbers: &[u32],
        solver: &mut dyn Solver,
        values: &mut Vec<Nimber>,
        moves: &mut Vec<Option<Move>>,
    ) -> Result<(), CaseError> {
        values.clear();
        moves.clear();
        let mut cases = self.game.spec().cases(numbers);
        if !self.digest.wants_moves() {
            return solver.solve_all(cases, self.method, values);
        }
        cases.try_for_each(|case| {
            let value = solver.solve(case, self.method)?;
            moves.push(solver.winning_move(case, value)?);
            values.push(value);
            Ok(())
        })
    }
}

fn join(pieces: Vec<Numbers>, space: &mut Space<u32>) -> Result<&[u32], OutOfMemory> {
    let joined = space.any(pieces.iter().map(|piece| piece.range.len()).sum())?;
    let mut at = 0;
    for piece in pieces {
        joined[at..][..piece.range.len()].copy_from_slice(piece.as_slice());
        at += piece.range.len();
    }
    Ok(joined)
}

pub fn timed<T>(total: &mut Duration, stage: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = stage();
    *total += start.elapsed();
    result
}
