//! Hands the jobs' results to the caller's sink, and gives each input one end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::collector::{Collector, Delivery};
use super::job::Results;
use crate::error::InputError;

/// An input on its way through the engine, shared by its jobs and the caller's thread.
pub struct InputState<I> {
    /// What the caller has attached to it.
    pub input: I,
    has_ended: AtomicBool,
}

impl<I> InputState<I> {
    pub fn new(input: I) -> Arc<Self> {
        Arc::new(Self { input, has_ended: AtomicBool::new(false) })
    }

    /// Whether its end or its first error has been delivered. No more of it need then be read.
    pub fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::Relaxed)
    }
}

/// What one job hands back.
pub type InputEvents<D> = Vec<InputEvent<D>>;

/// News of one input.
pub enum InputEvent<D: Collector> {
    /// It could not be opened.
    Failed(Arc<InputState<D::Input>>, InputError),
    /// The results of some of its blocks. If they end in an error, a `Closed` follows.
    Results(Arc<InputState<D::Input>>, Results<D::Output>),
    /// Reading it has ended, and this is the damage that its checksum found, if any.
    Closed(Arc<InputState<D::Input>>, Option<InputError>),
}

impl<D: Collector> InputEvent<D> {
    pub fn bytes_held(&self) -> usize {
        match self {
            Self::Results(_, results) => size_of::<Self>() + D::bytes_held(&results.output),
            Self::Failed(..) | Self::Closed(..) => size_of::<Self>(),
        }
    }
}

/// Takes the events in order.
///
/// Damage to compressed data garbles the text long before the checksum at its end reveals it. So an
/// error in the text is held back until the input is closed, and any damage is reported instead.
pub struct Deliverer<D: Collector> {
    /// The results that end in the error.
    held: Option<Results<D::Output>>,
}

impl<D: Collector> Deliverer<D> {
    pub fn new() -> Self {
        Self { held: None }
    }

    pub fn deliver<E>(
        &mut self,
        event: InputEvent<D>,
        sink: &mut impl FnMut(Delivery<'_, D>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (state, Results { output, work, end }) = match event {
            InputEvent::Failed(state, error) => (state, Results::failure(error)),
            // These blocks were already under way when an earlier one failed.
            InputEvent::Results(state, _) if state.has_ended() => return Ok(()),
            InputEvent::Results(state, results) => {
                state.has_ended.store(results.end.is_some(), Ordering::Relaxed);
                if matches!(results.end, Some(Err(_))) {
                    self.held = Some(results);
                    return Ok(());
                }
                (state, results)
            }
            InputEvent::Closed(state, damage) => {
                let Some(results) = self.held.take() else { return Ok(()) };
                (state, Results { end: damage.map(Err).or(results.end), ..results })
            }
        };
        sink(Delivery { input: &state.input, output, work, end })
    }
}
