//! Turns inputs into jobs: a block of a large input each, or many small inputs together.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, io};

use super::Engine;
use super::blocks::Blocks;
use super::digest::Digest;
use super::job::{Job, Results};
use super::split::Splitter;
use crate::error::InputError;
use crate::game::Game;
use crate::input::{Bytes, Source};
use crate::workers::Window;

/// What an input weighs towards a job, beyond its bytes.
const INPUT_OVERHEAD_BYTES: usize = 1 << 10;

/// An input on its way through the engine.
pub struct Ticket<I> {
    pub input: I,
    /// Set once its end is delivered. After an error, later blocks are neither cut nor shown.
    pub has_ended: AtomicBool,
}

/// What one job hands back.
pub type Returns<D> = Vec<(Arc<Ticket<<D as Digest>::Input>>, Results<<D as Digest>::Output>)>;

/// A small input, or the reason that it could not be opened.
type Whole<'env, I> = (Arc<Ticket<I>>, Result<Bytes<'env>, InputError>);

/// Takes the inputs of [`Engine::run`], in the order in which their results are to come.
pub struct Feed<'a, 'w, 'env, D: Digest, E> {
    pub(super) engine: &'env Engine,
    pub(super) digest: &'env D,
    pub(super) window: &'a mut Window<'w, 'env, Returns<D>, E>,
    /// Small inputs that will share the next job.
    pub(super) gathered: Vec<Whole<'env, D::Input>>,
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
        let ticket = Arc::new(Ticket { input, has_ended: AtomicBool::new(false) });
        match source {
            Err(error) => self.gather(ticket, Err(error.into())),
            Ok(Source::Bytes(bytes)) if bytes.len() <= self.engine.options.block_bytes.get() => {
                self.gather(ticket, Ok(bytes))
            }
            Ok(source) => self.push_blocks(ticket, source),
        }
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
        bytes: Result<Bytes<'env>, InputError>,
    ) -> Result<(), E> {
        if self.gathered_bytes >= self.engine.options.block_bytes.get() {
            self.submit_gathered()?;
        }
        self.gathered_bytes += INPUT_OVERHEAD_BYTES + bytes.as_ref().map_or(0, |bytes| bytes.len());
        self.gathered.push((ticket, bytes));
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
            let solve = |(ticket, bytes): Whole<'env, D::Input>| {
                let mut results = Results::default();
                let solved = bytes.and_then(|bytes| {
                    engine.solve_alone(digest, &ticket.input, Source::Bytes(bytes), &mut results)
                });
                results.end = solved.err().map(Err).or(results.end);
                (ticket, results)
            };
            gathered.into_iter().map(solve).collect()
        })
    }

    fn push_blocks<'read>(
        &mut self,
        ticket: Arc<Ticket<D::Input>>,
        source: Source<'env, 'read>,
    ) -> Result<(), E>
    where
        'env: 'read,
    {
        let (engine, digest) = (self.engine, self.digest);
        match &source {
            Source::Stream(stream) if stream.is_dry() => self.settle()?,
            _ => self.submit_gathered()?,
        }
        let (game, splitter, mut blocks) = match engine.open(source) {
            Ok(opened) => opened,
            Err(error) => return self.gather(ticket, Err(error)),
        };
        // The splitter goes from each block's job to the next one's.
        let (first_sender, mut receiver) = crossbeam_channel::bounded(1);
        first_sender.send(splitter).expect("the receiver is at hand");
        let mut is_first = true;
        while !ticket.has_ended.load(Ordering::Relaxed) {
            let block = blocks.next();
            let is_last = block.end.is_some();
            let (sender, next_receiver) = crossbeam_channel::bounded(1);
            let receiver = std::mem::replace(&mut receiver, next_receiver);
            let ticket = ticket.clone();
            let job = move || {
                let mut results = Results::default();
                let (take, pass) =
                    (|| receiver.recv().ok(), |splitter| drop(sender.send(splitter)));
                engine.job(game, digest, &ticket.input).run(block, take, pass, &mut results);
                vec![(ticket, results)]
            };
            if blocks.is_dry() || (std::mem::take(&mut is_first) && is_last) {
                self.window.finish_with(job)?;
            } else {
                self.window.submit(job)?;
            }
            if is_last {
                break;
            }
        }
        Ok(())
    }
}

impl<D: Digest, E> fmt::Debug for Feed<'_, '_, '_, D, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Feed").field("window", &self.window).finish_non_exhaustive()
    }
}

impl Engine {
    fn open<'env: 'read, 'read>(
        &self,
        source: Source<'env, 'read>,
    ) -> Result<(&'static dyn Game, Splitter<'env>, Blocks<'env, 'read>), InputError> {
        let options = &self.options;
        let (preamble, blocks) =
            Blocks::open(source, &options.games, options.block_bytes.get(), &self.text_buffers)?;
        Ok((preamble.game, Splitter::new(&preamble), blocks))
    }

    fn job<'a, D: Digest>(
        &'a self,
        game: &'static dyn Game,
        digest: &'a D,
        input: &'a D::Input,
    ) -> Job<'a, D> {
        let number_buffers = &self.number_buffers;
        Job { game, method: self.options.method, digest, input, number_buffers }
    }

    /// Takes a whole input through the pipeline on this thread.
    fn solve_alone<'env: 'read, 'read, D: Digest>(
        &self,
        digest: &D,
        input: &D::Input,
        source: Source<'env, 'read>,
        results: &mut Results<D::Output>,
    ) -> Result<(), InputError> {
        let (game, splitter, mut blocks) = self.open(source)?;
        let job = self.job(game, digest, input);
        let mut next = Some(splitter);
        while let (Some(splitter), None) = (next.take(), &results.end) {
            job.run(blocks.next(), || Some(splitter), |splitter| next = Some(splitter), results);
        }
        Ok(())
    }
}
