//! One input of many cases, made in parallel and delivered in order.

use std::ops::Range;

use super::Recipe;
use super::text::{length_of, room_for, write_cases};
use crate::memory::{OutOfMemory, Recycled, Recycler};
use crate::nimber::Nimber;
use crate::workers::Workers;

/// About how many vertices or rectangles make one job.
const JOB_SIZE: u32 = 1 << 15;
/// Cases larger than this are few enough in flight to stay within about `MOST_IN_FLIGHT` items.
const HUGE_SIZE: u32 = 1 << 20;
const MOST_IN_FLIGHT: u32 = 1 << 25;
/// How many cases, and how many bytes, are measured before the length of the rest is estimated.
const SAMPLE: (u64, u64) = (256, 1 << 20);

/// The first cases of a recipe's series for a seed. Their text does not depend on the threads.
///
/// ```
/// use grundy::generate::{Batch, MIXED, Outcome, Recipe};
/// use grundy::{games::sharti::ShartiGame, memory::OutOfMemory, workers::Workers};
///
/// let recipe = Recipe::new(&ShartiGame, MIXED, 20, Outcome::Balanced)?;
/// let (mut text, mut values) = (Vec::new(), Vec::new());
/// Batch { recipe, seed: 7, cases: 100 }.write(&Workers::all_cores(), |chunk| {
///     text.extend(chunk.text());
///     values.extend(chunk.values);
///     Ok::<_, OutOfMemory>(())
/// })?;
/// assert_eq!(grundy::solve_bytes(&text)?.values, values);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    /// What the cases are like.
    pub recipe: Recipe,
    /// Which series they are from.
    pub seed: u64,
    /// How many there are.
    pub cases: u32,
}

/// The next part of a batch.
#[derive(Debug)]
pub struct Chunk {
    buffer: Recycled<u8>,
    text: Range<usize>,
    /// The value of each case in it.
    pub values: Vec<Nimber>,
}

impl Chunk {
    /// Its text.
    pub fn text(&self) -> &[u8] {
        &self.buffer.space[self.text.clone()]
    }
}

impl Batch {
    /// A batch of about this many bytes, and at least one case. A file may have to start with its
    /// count of cases, so the count comes from measuring the first of them.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    pub fn of_bytes(
        recipe: Recipe,
        seed: u64,
        bytes: u64,
        workers: &Workers,
    ) -> Result<Self, OutOfMemory> {
        let endless = Self { recipe, seed, cases: u32::MAX };
        let spec = endless.recipe.game().spec();
        let measure = |indices| {
            let (numbers, _) = endless.make(indices)?;
            Ok(spec.cases(&numbers).map(length_of).collect::<Vec<_>>())
        };
        let (mut cases, mut measured) = (0, 0);
        // The error is `None` once enough is known.
        let add = |lengths: Result<Vec<u64>, OutOfMemory>| {
            lengths?.into_iter().try_for_each(|length| {
                (cases, measured) = (cases + 1, measured + length);
                let is_enough = measured >= bytes || cases >= SAMPLE.0 && measured >= SAMPLE.1;
                if is_enough { Err(None) } else { Ok(()) }
            })
        };
        if let Err(Some(error)) = endless.each_job(workers, measure, |_| 0, add) {
            return Err(error);
        }
        let in_all = u128::from(bytes.max(measured)) * u128::from(cases) / u128::from(measured);
        Ok(Self { cases: in_all.try_into().unwrap_or(u32::MAX), ..endless })
    }

    /// Hands the text of the input to `sink`: in order, on this thread, in bounded memory.
    ///
    /// # Errors
    ///
    /// The first error of `sink`, or that memory ran out.
    pub fn write<E: From<OutOfMemory>>(
        &self,
        workers: &Workers,
        mut sink: impl FnMut(Chunk) -> Result<(), E>,
    ) -> Result<(), E> {
        let (spec, buffers) = (self.recipe.game().spec(), Recycler::default());
        let write = |indices: Range<u32>| {
            let count = (indices.start == 0).then_some(self.cases);
            let (numbers, values) = self.make(indices)?;
            let end = room_for(&numbers);
            let mut buffer = buffers.take(end)?;
            let start = write_cases(spec, count, &numbers, &mut buffer.space[..end]);
            Ok(Chunk { buffer, text: start..end, values })
        };
        let weigh = |chunk: &Result<Chunk, OutOfMemory>| chunk.as_ref().map_or(0, |it| it.text.end);
        self.each_job(workers, write, weigh, |chunk| sink(chunk?))
    }

    fn each_job<T: Send, E>(
        &self,
        workers: &Workers,
        job: impl Fn(Range<u32>) -> T + Sync,
        weigh: fn(&T) -> usize,
        sink: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let (job, size) = (&job, self.recipe.size());
        let step = JOB_SIZE.div_ceil(size + 1);
        workers.in_order(weigh, sink, |window| {
            (0..self.cases).step_by(step as usize).try_for_each(|first| {
                let end = self.cases.min(first.saturating_add(step));
                let must_wait = size > HUGE_SIZE && end % MOST_IN_FLIGHT.div_ceil(size) == 0;
                let work = move || job(first..end);
                if end == self.cases || must_wait {
                    window.finish_with(work)
                } else {
                    window.submit(work)
                }
            })
        })
    }

    fn make(&self, indices: Range<u32>) -> Result<(Vec<u32>, Vec<Nimber>), OutOfMemory> {
        let mut numbers = Vec::new();
        let values = indices.map(|index| self.recipe.case(self.seed, index.into(), &mut numbers));
        let values = values.collect::<Result<_, _>>()?;
        Ok((numbers, values))
    }
}
