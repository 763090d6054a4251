//! Takes a whole input through the pipeline on one thread.

use std::ops::ControlFlow;

use super::Engine;
use super::blocks::Blocks;
use super::digest::Digest;
use super::job::{Job, Results, timed};
use super::split::Splitter;
use crate::error::InputError;
use crate::game::Game;
use crate::input::Source;

impl Engine {
    /// The results of an input, less what `between_blocks` has taken from them.
    pub(super) fn solve_alone<'env: 'read, 'read, D: Digest, B>(
        &self,
        digest: &D,
        input: &D::Input,
        source: Source<'env, 'read>,
        mut between_blocks: impl FnMut(&mut Results<D::Output>) -> ControlFlow<B>,
    ) -> ControlFlow<B, Results<D::Output>> {
        let mut results = Results::default();
        let opened = timed(&mut results.work.unpack, || self.open(digest, input, source));
        let (game, splitter, mut blocks) = match opened {
            Ok(opened) => opened,
            Err(error) => return ControlFlow::Continue(Results::failure(error)),
        };
        let job = self.job(game, digest, input);
        let mut next = Some(splitter);
        loop {
            let splitter = next.take();
            let block = timed(&mut results.work.unpack, || blocks.next());
            job.run(block, splitter, || None, |splitter| next = Some(splitter), &mut results);
            match &mut results.end {
                None => between_blocks(&mut results)?,
                Some(Ok(_)) => return ControlFlow::Continue(results),
                Some(Err(error)) => {
                    if let Some(damage) = blocks.damage() {
                        *error = damage;
                    }
                    return ControlFlow::Continue(results);
                }
            }
        }
    }

    pub(super) fn open<'env: 'read, 'read, D: Digest>(
        &self,
        digest: &D,
        input: &D::Input,
        source: Source<'env, 'read>,
    ) -> Result<(&'static dyn Game, Splitter<'env>, Blocks<'env, 'read>), InputError> {
        let (games, block_bytes) = (&self.options.games, self.options.block_bytes.get());
        let watch = |text: super::Text<'_>| digest.watch(input, text);
        let (preamble, blocks) =
            Blocks::open(source, games, block_bytes, &self.text_buffers, watch)?;
        Ok((preamble.game, Splitter::new(&preamble), blocks))
    }

    pub(super) fn job<'a, D: Digest>(
        &'a self,
        game: &'static dyn Game,
        digest: &'a D,
        input: &'a D::Input,
    ) -> Job<'a, D> {
        Job {
            game,
            method: self.options.method,
            digest,
            input,
            number_buffers: &self.number_buffers,
            only_counts: false,
        }
    }
}
