//! Turns inputs into jobs: one for each block of a large input, or one for many small inputs.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, io};

use super::Engine;
use super::collector::Collector;
use super::deliver::{InputEvent, InputEvents, InputState};
use super::job::{BlockJob, Results};
use super::sequential::{SequentialJob, SmallInput};
use crate::input::Source;
use crate::support::workers::{Flush, OrderedJobs};
use crate::testset::{Found, TestFile, TestSet};

/// Each input counts towards a job's size as this many bytes more than it has.
const INPUT_OVERHEAD_BYTES: usize = 1 << 10;
/// The same for a compressed one, which holds a decoder while it waits.
const COMPRESSED_OVERHEAD_BYTES: usize = 16 << 10;
/// An input in memory of up to this many blocks is small. That is a full-size test, on which a
/// second thread would spend more on fresh pages than it saves.
const MAX_SMALL_BLOCKS: usize = 10;
/// A compressed input that unpacks to at most about this many bytes is small, so several are unpacked
/// side by side. A larger one is unpacked on the caller's thread, and solved on all the others. So is
/// a set's only file, which arrives here as a stream.
const MAX_SMALL_COMPRESSED_BYTES: u64 = 32 << 20;
/// The `part` of an input that is not divided among shards.
const WHOLE: Range<u64> = 0..u64::MAX;

/// Takes the inputs of [`Engine::run`], in the order in which their results are to come.
pub struct Feed<'a, 'w, 'env, D: Collector, E> {
    engine: &'env Engine,
    collector: &'env D,
    window: &'a mut OrderedJobs<'w, 'env, InputEvents<D>, E>,
    /// Small inputs that will share the next job, and their bytes.
    small: Vec<(Arc<InputState<D::Input>>, SmallInput<'env>)>,
    small_bytes: usize,
}

impl<'a, 'w, 'env, D: Collector, E> Feed<'a, 'w, 'env, D, E> {
    pub(super) fn new(
        engine: &'env Engine,
        collector: &'env D,
        window: &'a mut OrderedJobs<'w, 'env, InputEvents<D>, E>,
    ) -> Self {
        Self { engine, collector, window, small: Vec::new(), small_bytes: 0 }
    }

    /// Solves an input. One that could not be opened gets its error in its turn.
    ///
    /// # Errors
    ///
    /// The sink's error.
    pub fn push<'read>(
        &mut self,
        input: D::Input,
        source: io::Result<Source<'env, 'read>>,
    ) -> Result<(), E>
    where
        'env: 'read,
    {
        let (state, block_bytes) = (InputState::new(input), self.engine.options.block_bytes.get());
        match source {
            Err(error) => self.push_small(state, SmallInput::Failed(error.into())),
            Ok(Source::Bytes(bytes)) if bytes.len() / MAX_SMALL_BLOCKS <= block_bytes => {
                self.push_small(state, SmallInput::Bytes(bytes))
            }
            Ok(Source::Compressed(compressed))
                if compressed.len_hint() <= MAX_SMALL_COMPRESSED_BYTES =>
            {
                self.push_small(state, SmallInput::Compressed(compressed))
            }
            Ok(source) => self.push_blocks(state, source, WHOLE),
        }
    }

    /// Solves every input of a set of tests. `label` makes what is attached to each.
    ///
    /// # Errors
    ///
    /// The sink's error.
    pub fn push_all(
        &mut self,
        tests: &TestSet,
        mut label: impl FnMut(TestFile) -> D::Input,
    ) -> Result<(), E> {
        tests.walk_inputs(|found| match found {
            Found::Pause => self.deliver_all(),
            found => match found.into_input() {
                Some((ref file @ TestFile { part: Some(ref part), .. }, Ok(source))) => {
                    self.push_blocks(InputState::new(label(file.clone())), source, part.clone())
                }
                Some((file, source)) => self.push(label(file), source),
                None => Ok(()),
            },
        })
    }

    /// Solves the inputs so far, and delivers their results.
    ///
    /// # Errors
    ///
    /// The sink's error.
    pub fn deliver_all(&mut self) -> Result<(), E> {
        let job = self.take_small_job();
        self.window.run_and_deliver(job)
    }

    fn push_small(
        &mut self,
        state: Arc<InputState<D::Input>>,
        input: SmallInput<'env>,
    ) -> Result<(), E> {
        if self.small_bytes >= self.engine.options.block_bytes.get() {
            self.submit_small()?;
        }
        self.small_bytes += match &input {
            SmallInput::Bytes(bytes) => INPUT_OVERHEAD_BYTES + bytes.len(),
            SmallInput::Compressed(compressed) => {
                COMPRESSED_OVERHEAD_BYTES + compressed.len_hint() as usize
            }
            SmallInput::Failed(_) => INPUT_OVERHEAD_BYTES,
        };
        self.small.push((state, input));
        Ok(())
    }

    fn submit_small(&mut self) -> Result<(), E> {
        if self.small.is_empty() {
            return Ok(());
        }
        let job = self.take_small_job();
        self.window.submit_flushing(job)
    }

    fn take_small_job(
        &mut self,
    ) -> impl FnOnce(Flush<'_, InputEvents<D>>) -> InputEvents<D> + Send + use<'env, 'a, 'w, D, E> + 'env
    {
        let (engine, collector, inputs) =
            (self.engine, self.collector, std::mem::take(&mut self.small));
        self.small_bytes = 0;
        move |flush| SequentialJob::run(engine, collector, inputs, flush)
    }

    /// Submits a job for each block of an input. Only the blocks that start in `part` have their
    /// cases solved. Those before it are split too, as that is how the part's first case is found.
    fn push_blocks<'read>(
        &mut self,
        state: Arc<InputState<D::Input>>,
        source: Source<'env, 'read>,
        part: Range<u64>,
    ) -> Result<(), E>
    where
        'env: 'read,
    {
        let (engine, collector) = (self.engine, self.collector);
        match &source {
            // Whoever writes this input may be waiting for the answers to the earlier ones.
            Source::Stream(stream) if stream.would_block() => self.deliver_all()?,
            _ => self.submit_small()?,
        }
        let (game, splitter, mut blocks) = match engine.open(collector, &state.input, source) {
            Ok(opened) => opened,
            Err(error) => return self.push_small(state, SmallInput::Failed(error)),
        };
        // A channel between each two jobs carries the splitter from the earlier to the later.
        let (to_first, mut from_previous) = crossbeam_channel::bounded(1);
        to_first.send(splitter).expect("the receiver is at hand");
        let (mut offset, mut is_last) = (0, false);
        while !is_last && !state.has_ended() {
            let block = blocks.next();
            let (is_first, only_counts) = (offset == 0, !part.contains(&offset));
            offset += block.len() as u64;
            is_last = block.end.is_some() || offset >= part.end;
            let (to_next, from_this) = crossbeam_channel::bounded(1);
            let (from_previous, state) =
                (std::mem::replace(&mut from_previous, from_this), state.clone());
            let job = move || {
                let mut results = Results::default();
                let job = BlockJob { only_counts, ..engine.job(game, collector, &state.input) };
                let await_splitter = || from_previous.recv().ok();
                let pass_splitter = |splitter| drop(to_next.send(splitter));
                job.run(
                    block,
                    from_previous.try_recv().ok(),
                    await_splitter,
                    pass_splitter,
                    &mut results,
                );
                results.end = results.end.or(is_last.then_some(Ok(game)));
                vec![InputEvent::Results(state, results)]
            };
            if blocks.would_block() || (is_first && is_last) {
                self.window.run_and_deliver(|_| job())?;
            } else {
                self.window.submit_light(job)?;
            }
        }
        self.window.submit_result(vec![InputEvent::Closed(state, blocks.drain_and_check())])
    }
}

impl<D: Collector, E> fmt::Debug for Feed<'_, '_, '_, D, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Feed").field("window", &self.window).finish_non_exhaustive()
    }
}
