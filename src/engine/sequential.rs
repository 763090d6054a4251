//! Takes small inputs through the pipeline whole, one after another, in one job.
//!
//! Cutting such an input into blocks for several threads would cost more than it saves.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Engine;
use super::collector::Collector;
use super::deliver::{InputEvent, InputEvents, InputState};
use super::job::{Results, timed};
use crate::error::InputError;
use crate::input::{Bytes, Compressed, Source};
use crate::support::workers::Flush;

/// A job hands its results over early once they hold this much. A small compressed input can
/// unpack to any length.
const MAX_HELD_BYTES: usize = 8 << 20;

/// An input that one worker solves whole. Unlike a stream, it can move to that worker.
pub enum SmallInput<'env> {
    Bytes(Bytes<'env>),
    Compressed(Compressed),
    /// It could not be opened, and only waits for its turn to say so.
    Failed(InputError),
}

/// The job that solves some small inputs.
pub struct SequentialJob<'a, D: Collector> {
    engine: &'a Engine,
    collector: &'a D,
    flush: Flush<'a, InputEvents<D>>,
    /// What has not been handed over yet, and the bytes that it holds.
    events: InputEvents<D>,
    held_bytes: usize,
}

impl<'a, D: Collector> SequentialJob<'a, D> {
    pub fn run(
        engine: &'a Engine,
        collector: &'a D,
        inputs: Vec<(Arc<InputState<D::Input>>, SmallInput<'_>)>,
        flush: Flush<'a, InputEvents<D>>,
    ) -> InputEvents<D> {
        let events = Vec::with_capacity(inputs.len());
        let mut job = Self { engine, collector, flush, events, held_bytes: 0 };
        // After a break nobody takes the results, so it does not matter which they are.
        _ = inputs.into_iter().try_for_each(|(state, input)| job.solve(state, input));
        job.events
    }

    fn solve(
        &mut self,
        state: Arc<InputState<D::Input>>,
        input: SmallInput<'_>,
    ) -> ControlFlow<()> {
        let (engine, collector) = (self.engine, self.collector);
        let mut results = Results::default();
        let mut open = |source| {
            timed(&mut results.work.unpack, || engine.open(collector, &state.input, source))
        };
        let opened = match input {
            SmallInput::Bytes(bytes) => open(Source::Bytes(bytes)),
            SmallInput::Compressed(compressed) => open(Source::Compressed(compressed)),
            SmallInput::Failed(error) => Err(error),
        };
        let (game, splitter, mut blocks) = match opened {
            Ok(opened) => opened,
            Err(error) => return self.add(InputEvent::Failed(state, error)),
        };
        let (job, mut next) = (engine.job(game, collector, &state.input), Some(splitter));
        while results.end.is_none() {
            if self.held_bytes + D::bytes_held(&results.output) > MAX_HELD_BYTES {
                self.add(InputEvent::Results(state.clone(), std::mem::take(&mut results)))?;
            }
            let block = timed(&mut results.work.unpack, || blocks.next());
            job.run(block, next.take(), || None, |splitter| next = Some(splitter), &mut results);
        }
        let has_failed = matches!(results.end, Some(Err(_)));
        self.add(InputEvent::Results(state.clone(), results))?;
        match has_failed {
            true => self.add(InputEvent::Closed(state, blocks.drain_and_check())),
            false => ControlFlow::Continue(()),
        }
    }

    fn add(&mut self, event: InputEvent<D>) -> ControlFlow<()> {
        self.held_bytes += event.bytes_held();
        self.events.push(event);
        if self.held_bytes <= MAX_HELD_BYTES {
            return ControlFlow::Continue(());
        }
        self.held_bytes = 0;
        (self.flush)(std::mem::take(&mut self.events))
    }
}
