//! The one pipeline: scan in parallel, split in series, solve in parallel, collect in order.
//!
//! Results and errors depend on an input's bytes alone: not on the threads, on the size of the
//! blocks, or on whether it is mapped or streamed.

mod alone;
mod blocks;
mod deliver;
mod digest;
mod feed;
mod job;
mod numbers;
mod preamble;
mod split;
mod trail;

use std::num::NonZeroUsize;

pub use digest::{Batch, Digest, Part, Text, Work};
pub use feed::Feed;
pub(crate) use preamble::starts_like_a_case;

use crate::game::{Game, Method};
use crate::memory::Recycler;
use crate::scratch;
use crate::workers::Workers;
use deliver::{Return, Returns};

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
///
/// ```
/// use grundy::engine::{Engine, Options};
/// use grundy::input::{Name, Source};
/// use grundy::records::{Format, Records};
/// use grundy::{registry::GAMES, workers::Workers};
///
/// let engine = Engine::new(Options::new(GAMES), Workers::all_cores());
/// let mut text = Vec::new();
/// engine.run(
///     &Records::new(Format::Plain, GAMES),
///     |part| {
///         text.extend(part.output);
///         part.end.transpose().map(drop)
///     },
///     |feed| feed.push(Name::stdin(), Ok(Source::Bytes(b"2 1 1\n1 1 2 2\n"[..].into()))),
/// )?;
/// assert_eq!(text, b"Malek\n");
/// # Ok::<(), grundy::InputError>(())
/// ```
#[derive(Debug)]
pub struct Engine {
    options: Options,
    workers: Workers,
    text_buffers: Recycler<u8>,
    number_buffers: numbers::Buffers,
}

impl Engine {
    /// An engine that has allocated nothing and started no thread yet.
    pub fn new(options: Options, workers: Workers) -> Self {
        let (text_buffers, number_buffers) = Default::default();
        Self { options, workers, text_buffers, number_buffers }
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
    pub fn run<'env, D: Digest, E>(
        &'env self,
        digest: &'env D,
        mut sink: impl FnMut(Part<'_, D>) -> Result<(), E>,
        inputs: impl FnOnce(&mut Feed<'_, '_, 'env, D, E>) -> Result<(), E>,
    ) -> Result<(), E> {
        let weigh = |returns: &Returns<D>| returns.iter().map(Return::weight).sum();
        let deliver = |returns: Returns<D>| {
            returns.into_iter().try_for_each(|one| one.deliver(self, digest, &mut sink))
        };
        let end = self.workers.in_order(weigh, deliver, |window| {
            let mut feed =
                Feed { engine: self, digest, window, gathered: Vec::new(), gathered_bytes: 0 };
            inputs(&mut feed)?;
            feed.settle()
        });
        if self.number_buffers.has_held_giant() {
            self.number_buffers.clear();
            self.text_buffers.clear();
            self.workers.on_each_thread(scratch::drop_solvers);
        }
        end
    }
}
