//! Turns inputs into jobs: a block of a large input each, or many small inputs together.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::{fmt, io};

use super::Engine;
use super::deliver::{Outcome, Return, Returns, Ticket};
use super::digest::Digest;
use super::job::{Job, Results};
use crate::error::InputError;
use crate::input::{Bytes, Packed, Source};
use crate::workers::Window;

/// What an input weighs towards a job, beyond its bytes.
const INPUT_OVERHEAD_BYTES: usize = 1 << 10;
/// The most blocks of an input in memory that one worker takes alone. That is a full-size test, on
/// which a second thread would spend more on fresh pages than it saves.
const MOST_BLOCKS_ALONE: usize = 10;
/// The largest packed input that one worker takes alone. A larger one is unpacked on the caller's
/// thread, and solved on all the others.
const MOST_PACKED_BYTES: u64 = 32 << 20;
/// A worker gives a packed input back once its output holds this much.
const MOST_HELD_BYTES: usize = 8 << 20;

/// An input that one worker solves alone.
pub enum Whole<'env> {
    Bytes(Bytes<'env>),
    Packed(Packed),
    Failed(InputError),
}

/// Takes the inputs of [`Engine::run`], in the order in which their results are to come.
pub struct Feed<'a, 'w, 'env, D: Digest, E> {
    pub(super) engine: &'env Engine,
    pub(super) digest: &'env D,
    pub(super) window: &'a mut Window<'w, 'env, Returns<D>, E>,
    /// Small inputs that will share the next job.
    pub(super) gathered: Vec<(Arc<Ticket<D::Input>>, Whole<'env>)>,
    pub(super) gathered_bytes: usize,
}

impl<'env, D: Digest, E> Feed<'_, '_, 'env, D, E> {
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
        let ticket = Ticket::new(input);
        match source {
            Err(error) => self.gather(ticket, Whole::Failed(error.into()), 0),
            Ok(Source::Bytes(bytes))
                if bytes.len() / MOST_BLOCKS_ALONE <= self.engine.options.block_bytes.get() =>
            {
                let len = bytes.len();
                self.gather(ticket, Whole::Bytes(bytes), len)
            }
            Ok(Source::Packed(packed)) if packed.len_hint() <= MOST_PACKED_BYTES => {
                let len = packed.len_hint() as usize;
                self.gather(ticket, Whole::Packed(packed), len)
            }
            Ok(source) => self.push_blocks(ticket, source, 0..u64::MAX),
        }
    }

    /// Solves only the cases that end in the blocks that start in `part`, and just counts those
    /// before. Ranges that follow one another, from 0 to `u64::MAX`, solve each case once.
    ///
    /// # Errors
    ///
    /// The sink's error.
    pub fn push_part(
        &mut self,
        input: D::Input,
        bytes: Bytes<'env>,
        part: Range<u64>,
    ) -> Result<(), E> {
        self.push_blocks(Ticket::new(input), Source::Bytes(bytes), part)
    }

    /// Delivers the results of every input so far.
    ///
    /// # Errors
    ///
    /// The sink's error.
    pub fn settle(&mut self) -> Result<(), E> {
        let job = self.take_gathered();
        self.window.finish_with(job)
    }

    fn gather(
        &mut self,
        ticket: Arc<Ticket<D::Input>>,
        whole: Whole<'env>,
        len: usize,
    ) -> Result<(), E> {
        if self.gathered_bytes >= self.engine.options.block_bytes.get() {
            self.submit_gathered()?;
        }
        self.gathered_bytes += INPUT_OVERHEAD_BYTES + len;
        self.gathered.push((ticket, whole));
        Ok(())
    }

    fn submit_gathered(&mut self) -> Result<(), E> {
        if self.gathered.is_empty() {
            return Ok(());
        }
        let job = self.take_gathered();
        self.window.submit(job)
    }

    fn take_gathered(&mut self) -> Box<dyn FnOnce() -> Returns<D> + Send + 'env> {
        let (engine, digest) = (self.engine, self.digest);
        let gathered = std::mem::take(&mut self.gathered);
        self.gathered_bytes = 0;
        Box::new(move || {
            let mut held = 0;
            let solve = |(ticket, whole): (Arc<Ticket<D::Input>>, _)| {
                let outcome = solve_whole(engine, digest, &ticket.input, whole, held);
                let one = Return(ticket, outcome);
                held += one.weight();
                one
            };
            gathered.into_iter().map(solve).collect()
        })
    }

    fn push_blocks<'read>(
        &mut self,
        ticket: Arc<Ticket<D::Input>>,
        source: Source<'env, 'read>,
        part: Range<u64>,
    ) -> Result<(), E>
    where
        'env: 'read,
    {
        let (engine, digest) = (self.engine, self.digest);
        match &source {
            Source::Stream(stream) if stream.is_dry() => self.settle()?,
            _ => self.submit_gathered()?,
        }
        let (game, splitter, mut blocks) = match engine.open(digest, &ticket.input, source) {
            Ok(opened) => opened,
            Err(error) => return self.gather(ticket, Whole::Failed(error), 0),
        };
        let outcome = if blocks.has_checksum() { Outcome::Unchecked } else { Outcome::Results };
        // The splitter goes from each block's job to the next one's.
        let (first_sender, mut receiver) = crossbeam_channel::bounded(1);
        first_sender.send(splitter).expect("the receiver is at hand");
        let mut offset = 0;
        while !ticket.has_ended() {
            let block = blocks.next();
            let (is_first, only_counts) = (offset == 0, !part.contains(&offset));
            offset += block.len() as u64;
            let is_last = block.end.is_some() || offset >= part.end;
            let (sender, next_receiver) = crossbeam_channel::bounded(1);
            let receiver = std::mem::replace(&mut receiver, next_receiver);
            let ticket = ticket.clone();
            let job = move || {
                let mut results = Results::default();
                let (take, pass) =
                    (|| receiver.recv().ok(), |splitter| drop(sender.send(splitter)));
                let job = Job { only_counts, ..engine.job(game, digest, &ticket.input) };
                job.run(block, receiver.try_recv().ok(), take, pass, &mut results);
                results.end = results.end.or(is_last.then_some(Ok(game)));
                vec![Return(ticket, outcome(results))]
            };
            if blocks.is_dry() || (is_first && is_last) {
                self.window.finish_with(job)?;
            } else {
                self.window.submit_light(job)?;
            }
            if is_last {
                break;
            }
        }
        if !blocks.has_checksum() {
            return Ok(());
        }
        let verdict = Outcome::Verdict(blocks.damage());
        self.window.submit(move || vec![Return(ticket, verdict)])
    }
}

/// Solves an input of a job that already holds `held` bytes of output.
fn solve_whole<D: Digest>(
    engine: &Engine,
    digest: &D,
    input: &D::Input,
    whole: Whole<'_>,
    held: usize,
) -> Outcome<D::Output> {
    let (source, packed) = match whole {
        Whole::Failed(error) => return Outcome::Results(Results::failure(error)),
        Whole::Bytes(bytes) => (Source::Bytes(bytes), None),
        Whole::Packed(packed) if held > MOST_HELD_BYTES => return Outcome::Oversized(packed),
        Whole::Packed(packed) => (Source::Packed(packed.clone()), Some(packed)),
    };
    let check_size = |results: &mut Results<D::Output>| match &packed {
        Some(packed) if held + D::weigh(&results.output) > MOST_HELD_BYTES => {
            ControlFlow::Break(Outcome::Oversized(packed.clone()))
        }
        _ => ControlFlow::Continue(()),
    };
    match engine.solve_alone(digest, input, source, check_size) {
        ControlFlow::Continue(results) => Outcome::Results(results),
        ControlFlow::Break(oversized) => oversized,
    }
}

impl<D: Digest, E> fmt::Debug for Feed<'_, '_, '_, D, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Feed").field("window", &self.window).finish_non_exhaustive()
    }
}
