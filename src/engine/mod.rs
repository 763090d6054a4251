//! The pipeline that solves inputs of any size: scan in parallel, split in series, solve in
//! parallel, and collect in order.
//!
//! Results and errors depend on an input's bytes alone: not on the threads, on the size of the
//! blocks, or on whether it is mapped or streamed.
//!
//! [`Engine::for_each_case`] is the way in.

// An input passes through these in order: `feed` cuts it with `blocks` and submits a `job` for each
// block, or a `sequential` job for several small inputs. A job scans its block into `numbers`, has
// `split` find the cases, solves them and calls the `collector`. `deliver` hands the outputs on.
mod blocks;
pub(crate) mod collector;
mod deliver;
pub(crate) mod each_case;
pub(crate) mod feed;
mod job;
mod numbers;
mod recent_text;
mod sequential;
mod split;

use std::num::NonZeroUsize;

pub(crate) use collector::{Collector, Delivery, SolvedCases, Text, WorkStats};
pub(crate) use each_case::MapCases;
pub use each_case::{Case, Mapped};
pub(crate) use feed::Feed;

use crate::error::InputError;
use crate::game::{Game, Method};
use crate::games::GAMES;
use crate::games::solvers;
use crate::input::Source;
use crate::support::memory::BufferPool;
use crate::support::workers::Workers;
use blocks::Blocks;
use deliver::{Deliverer, InputEvent, InputEvents};
use job::BlockJob;
use split::Splitter;

/// How the engine reads and solves.
#[derive(Clone, Debug)]
pub struct Options {
    /// The games that an input may be in. With several, its first lines tell which.
    pub games: Vec<&'static dyn Game>,
    /// How values are computed.
    pub method: Method,
    /// About how much text makes one job.
    pub block_bytes: NonZeroUsize,
}

impl Options {
    /// The fastest settings for inputs in any of `games`.
    pub fn new(games: &[&'static dyn Game]) -> Self {
        let block_bytes = const { NonZeroUsize::new(256 << 10).unwrap() };
        Self { games: games.to_vec(), method: Method::Fast, block_bytes }
    }
}

/// Solves any number of inputs of any size, in bounded memory. Its threads and buffers stay warm
/// from one run to the next, but the memory of a giant case is given back when its run ends.
#[derive(Debug)]
pub struct Engine {
    options: Options,
    workers: Workers,
    text_buffers: BufferPool<u8>,
    number_buffers: numbers::Buffers,
}

/// An engine for the built-in games, with the fast method and a thread for each core.
impl Default for Engine {
    fn default() -> Self {
        Self::new(Options::new(GAMES), Workers::core_count())
    }
}

impl Engine {
    /// An engine that has allocated nothing and started no thread yet.
    pub fn new(options: Options, threads: NonZeroUsize) -> Self {
        let (text_buffers, number_buffers) = Default::default();
        Self { options, workers: Workers::new(threads), text_buffers, number_buffers }
    }

    /// How it reads and solves.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Solves the inputs that `inputs` pushes, and hands their results to `sink`: in order, on
    /// this thread, as they are ready. A bad case ends its input, after the results before it, and
    /// the other inputs still run.
    ///
    /// # Errors
    ///
    /// The first error of `sink` or `inputs`, which ends the run.
    #[doc(hidden)]
    pub fn run<'env, D: Collector, E>(
        &'env self,
        collector: &'env D,
        mut sink: impl FnMut(Delivery<'_, D>) -> Result<(), E>,
        inputs: impl FnOnce(&mut Feed<'_, '_, 'env, D, E>) -> Result<(), E>,
    ) -> Result<(), E> {
        let bytes_held = |events: &InputEvents<D>| events.iter().map(InputEvent::bytes_held).sum();
        let mut deliverer = Deliverer::new();
        let deliver = |events: InputEvents<D>| {
            events.into_iter().try_for_each(|event| deliverer.deliver(event, &mut sink))
        };
        let end = self.workers.in_order(bytes_held, deliver, |window| {
            let mut feed = Feed::new(self, collector, window);
            inputs(&mut feed)?;
            feed.deliver_all()
        });
        if self.number_buffers.has_held_giant() {
            self.number_buffers.clear();
            self.text_buffers.clear();
            self.workers.on_each_thread(solvers::drop_solvers);
        }
        end
    }

    /// Reads the start of an input, which tells its game.
    fn open<'env: 'read, 'read, D: Collector>(
        &self,
        collector: &D,
        input: &D::Input,
        source: Source<'env, 'read>,
    ) -> Result<(&'static dyn Game, Splitter<'env>, Blocks<'env, 'read>), InputError> {
        let (games, block_bytes) = (&self.options.games, self.options.block_bytes.get());
        let watch = |text: Text<'_>| collector.watch(input, text);
        let (preamble, blocks) =
            Blocks::open(source, games, block_bytes, &self.text_buffers, watch)?;
        Ok((preamble.game, Splitter::new(&preamble), blocks))
    }

    fn job<'a, D: Collector>(
        &'a self,
        game: &'static dyn Game,
        collector: &'a D,
        input: &'a D::Input,
    ) -> BlockJob<'a, D> {
        let (method, number_buffers) = (self.options.method, &self.number_buffers);
        BlockJob { game, method, collector, input, number_buffers, only_counts: false }
    }
}
