//! Tries things in parallel, and finds what trying them one by one would have found.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::judge::Error;
use crate::process;
use crate::workers::Workers;

/// Tells an attempt that an earlier one has ended the race.
pub type IsBeaten<'a> = &'a dyn Fn() -> bool;

/// The first attempt, in the order of `entries`, that breaks or fails. `passed` sees those before
/// it, in order.
pub fn first<E: Send, F: Send, P: Send>(
    workers: &Workers,
    entries: impl Iterator<Item = E>,
    attempt: impl Fn(E, IsBeaten<'_>) -> Result<ControlFlow<F, P>, Error> + Sync,
    mut passed: impl FnMut(P),
) -> Result<Option<F>, Error> {
    let leader = AtomicUsize::new(usize::MAX);
    let job = |place, entry| {
        let is_beaten = || leader.load(Relaxed) < place;
        if is_beaten() || process::is_interrupted() {
            return Err(process::Error::Stopped.into());
        }
        let outcome = attempt(entry, &is_beaten);
        if !matches!(outcome, Ok(ControlFlow::Continue(_))) {
            leader.fetch_min(place, Relaxed);
        }
        outcome
    };
    let sink = |outcome| match outcome {
        Ok(ControlFlow::Continue(pass)) => {
            passed(pass);
            Ok(())
        }
        Ok(ControlFlow::Break(found)) => Err(Ok(found)),
        Err(error) => Err(Err(error)),
    };
    let job = &job;
    let end = workers.in_order(
        |_| 0,
        sink,
        |window| {
            let mut open =
                entries.enumerate().take_while(|&(place, _)| place <= leader.load(Relaxed));
            open.try_for_each(|(place, entry)| window.submit(move || job(place, entry)))
        },
    );
    end.err().transpose()
}
