//! One input of many cases, made in parallel and delivered in order.

use std::ops::{ControlFlow, Range};

use crate::game::text::{buffer_len, text_len, write_cases};
use crate::games::recipe::Recipe;
use crate::support::memory::{BufferPool, OutOfMemory, PooledBuf};
use crate::support::nimber::Nimber;
use crate::support::workers::Workers;

/// Cases are grouped into jobs of about this many vertices or rectangles.
const JOB_SIZE: u32 = 1 << 15;
/// For cases above this size, the workers' own limit on jobs would allow too much memory.
const HUGE_CASE_SIZE: u32 = 1 << 20;
/// Such cases are in memory only up to about this total size at a time.
const MAX_SIZE_IN_FLIGHT: u32 = 1 << 25;
/// The average length of a case is estimated from at least this many cases.
const MIN_SAMPLE_CASES: u64 = 256;
/// Those cases must also have at least this many bytes.
const MIN_SAMPLE_BYTES: u64 = 1 << 20;

/// An input file that holds the first cases of a recipe's series for a seed. Its text is the same
/// on any number of threads.
#[derive(Clone, Debug)]
pub struct InputFile {
    /// What the cases are like.
    pub recipe: Recipe,
    /// Which series they are from.
    pub seed: u64,
    /// How many there are.
    pub cases: u32,
}

/// The text and the values of some consecutive cases of a [`InputFile`].
#[derive(Debug)]
pub struct Chunk {
    buffer: PooledBuf<u8>,
    /// Where the text is in the buffer.
    text: Range<usize>,
    /// The value of each case in it.
    pub values: Vec<Nimber>,
}

impl Chunk {
    /// Its text.
    pub fn text(&self) -> &[u8] {
        &self.buffer.data[self.text.clone()]
    }
}

impl InputFile {
    /// A batch of about this many bytes, and at least one case.
    ///
    /// A file may have to start with its count of cases, so that must be known before any are
    /// written. It is estimated from the lengths of the first few.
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
            let (numbers, _) = endless.generate(indices)?;
            Ok(spec.cases(&numbers).map(text_len).collect::<Vec<_>>())
        };
        let mut sample = Sample::default();
        let add_to_sample = |lengths: Result<Vec<u64>, OutOfMemory>| match lengths {
            Ok(lengths) => sample.extend(&lengths, bytes).map_break(Ok),
            Err(error) => ControlFlow::Break(Err(error)),
        };
        if let ControlFlow::Break(result) = endless.run_jobs(workers, measure, |_| 0, add_to_sample)
        {
            result?;
        }
        Ok(Self { cases: sample.cases_for(bytes), ..endless })
    }

    /// Generates the input in parallel, and hands it to `sink` chunk by chunk, in order and on this
    /// thread. The memory that it takes does not grow with the number of cases.
    ///
    /// # Errors
    ///
    /// The first error of `sink`, or that memory ran out.
    pub fn write<E: From<OutOfMemory>>(
        &self,
        workers: &Workers,
        mut sink: impl FnMut(Chunk) -> Result<(), E>,
    ) -> Result<(), E> {
        let spec = self.recipe.game().spec();
        let buffers = BufferPool::default();
        let make_chunk = |indices: Range<u32>| {
            let count = (indices.start == 0).then_some(self.cases);
            let (numbers, values) = self.generate(indices)?;
            let end = buffer_len(&numbers);
            let mut buffer = buffers.take(end)?;
            let start = write_cases(spec, count, &numbers, &mut buffer.data[..end]);
            Ok(Chunk { buffer, text: start..end, values })
        };
        let bytes_held =
            |chunk: &Result<Chunk, OutOfMemory>| chunk.as_ref().map_or(0, |chunk| chunk.text.end);
        let deliver = |chunk: Result<Chunk, OutOfMemory>| {
            let delivered = chunk.map_err(E::from).and_then(&mut sink);
            delivered.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        };
        match self.run_jobs(workers, make_chunk, bytes_held, deliver) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(error) => Err(error),
        }
    }

    /// Runs `job` in parallel on consecutive ranges of the cases' indices, and hands the results to
    /// `sink` in order, until it breaks. `bytes_held` tells how much memory a result holds.
    fn run_jobs<T: Send, B>(
        &self,
        workers: &Workers,
        job: impl Fn(Range<u32>) -> T + Sync,
        bytes_held: fn(&T) -> usize,
        mut sink: impl FnMut(T) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let job = &job;
        let size = self.recipe.size();
        let cases_per_job = JOB_SIZE.div_ceil(size + 1);
        // The workers stop at an error, so a break passes through them as one.
        let sink = |result| sink(result).break_value().map_or(Ok(()), Err);
        let finished = workers.in_order(bytes_held, sink, |window| {
            for first in (0..self.cases).step_by(cases_per_job as usize) {
                let end = self.cases.min(first.saturating_add(cases_per_job));
                let work = move || job(first..end);
                let is_memory_full =
                    size > HUGE_CASE_SIZE && end % MAX_SIZE_IN_FLIGHT.div_ceil(size) == 0;
                if end == self.cases || is_memory_full {
                    window.run_and_deliver(move |_| work())?;
                } else {
                    window.submit(work)?;
                }
            }
            Ok(())
        });
        finished.map_or_else(ControlFlow::Break, ControlFlow::Continue)
    }

    /// The numbers of the cases with these indices, back to back, and their values.
    fn generate(&self, indices: Range<u32>) -> Result<(Vec<u32>, Vec<Nimber>), OutOfMemory> {
        let mut numbers = Vec::new();
        let values = indices.map(|index| self.recipe.case(self.seed, index.into(), &mut numbers));
        let values = values.collect::<Result<_, _>>()?;
        Ok((numbers, values))
    }
}

/// The count and the total length of the first cases of a series.
#[derive(Default)]
struct Sample {
    cases: u64,
    bytes: u64,
}

impl Sample {
    /// Adds cases of these lengths, and breaks once the sample is large enough for an estimate, or
    /// has `target_bytes` by itself.
    fn extend(&mut self, lengths: &[u64], target_bytes: u64) -> ControlFlow<()> {
        for length in lengths {
            self.cases += 1;
            self.bytes += length;
            let is_large_enough = self.cases >= MIN_SAMPLE_CASES && self.bytes >= MIN_SAMPLE_BYTES;
            if is_large_enough || self.bytes >= target_bytes {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    /// How many cases like these take `target_bytes`. It is never fewer than the sample has.
    fn cases_for(&self, target_bytes: u64) -> u32 {
        let target_bytes = u128::from(target_bytes.max(self.bytes));
        let cases = target_bytes * u128::from(self.cases) / u128::from(self.bytes);
        cases.try_into().unwrap_or(u32::MAX)
    }
}
