//! Hands what the jobs return to the caller's sink.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::Engine;
use super::digest::{Digest, Part};
use super::job::Results;
use crate::error::InputError;
use crate::input::{Packed, Source};

/// An input on its way through the engine.
pub struct Ticket<I> {
    pub input: I,
    /// Set once its last results are delivered. Later blocks are neither cut nor shown.
    has_ended: AtomicBool,
    /// An error that waits for the verdict of a checksum.
    suspect: Mutex<Option<InputError>>,
}

impl<I> Ticket<I> {
    pub fn new(input: I) -> Arc<Self> {
        Arc::new(Self { input, has_ended: AtomicBool::new(false), suspect: Mutex::new(None) })
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::Relaxed)
    }

    fn swap_suspect(&self, error: Option<InputError>) -> Option<InputError> {
        std::mem::replace(&mut self.suspect.lock().unwrap_or_else(PoisonError::into_inner), error)
    }
}

/// What one job hands back.
pub type Returns<D> = Vec<Return<D>>;

/// What a job hands back for one input.
pub struct Return<D: Digest>(pub Arc<Ticket<D::Input>>, pub Outcome<D::Output>);

pub enum Outcome<O> {
    Results(Results<O>),
    /// Results whose error, if they have one, waits for the [`Verdict`](Self::Verdict).
    Unchecked(Results<O>),
    /// The damage that a checksum found, which replaces any other error.
    Verdict(Option<InputError>),
    /// The input proved too large for one job, and is still to be solved.
    Oversized(Packed),
}

impl<D: Digest> Return<D> {
    pub fn weight(&self) -> usize {
        match &self.1 {
            Outcome::Results(results) | Outcome::Unchecked(results) => {
                size_of::<Self>() + D::weigh(&results.output)
            }
            Outcome::Verdict(_) | Outcome::Oversized(_) => size_of::<Self>(),
        }
    }

    pub fn deliver<E>(
        self,
        engine: &Engine,
        digest: &D,
        sink: &mut impl FnMut(Part<'_, D>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self(ticket, outcome) = self;
        let input = &ticket.input;
        let mut show = |Results { output, work, end }| sink(Part { input, output, work, end });
        let is_stale = |results: &Results<_>| {
            ticket.has_ended.fetch_or(results.end.is_some(), Ordering::Relaxed)
        };
        match outcome {
            Outcome::Results(results) | Outcome::Unchecked(results) if is_stale(&results) => Ok(()),
            Outcome::Results(results) => show(results),
            Outcome::Unchecked(mut results) => {
                ticket.swap_suspect(results.end.take_if(|end| end.is_err()).and_then(Result::err));
                show(results)
            }
            Outcome::Verdict(damage) => ticket
                .swap_suspect(None)
                .map_or(Ok(()), |error| show(Results::failure(damage.unwrap_or(error)))),
            Outcome::Oversized(packed) => {
                let flush = |results: &mut _| {
                    show(std::mem::take(results))
                        .map_or_else(ControlFlow::Break, ControlFlow::Continue)
                };
                match engine.solve_alone(digest, input, Source::Packed(packed), flush) {
                    ControlFlow::Continue(last) => show(last),
                    ControlFlow::Break(error) => Err(error),
                }
            }
        }
    }
}
