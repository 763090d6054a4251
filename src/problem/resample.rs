//! Looks for a smaller failure among the generator's own inputs, which need no validator.

use std::ops::ControlFlow;

use super::{Counterexample, Error, Shrinker, Test, Trials, count_words};
use crate::support::workers::IsUnwanted;

/// After this many inputs in a row that are no smaller or that pass, none is likely to come.
const PATIENCE: u64 = 10_000;

/// The shrinker of a problem that has no validator.
#[derive(Clone, Copy, Debug)]
pub struct Resampler;

impl Shrinker for Resampler {
    fn shrink(
        &self,
        best: &mut Counterexample,
        trials: &Trials<'_>,
        progress: &mut dyn FnMut(&Test),
    ) -> Result<(), Error> {
        resample(best, trials, PATIENCE, progress)
    }
}

/// Takes each smaller input that fails in the same way, until `patience` in a row are of no use.
pub(super) fn resample(
    best: &mut Counterexample,
    trials: &Trials<'_>,
    patience: u64,
    progress: &mut dyn FnMut(&Test),
) -> Result<(), Error> {
    let Some(generator) = trials.problem.generator() else { return Ok(()) };
    let size_of = |text: &[u8]| (count_words(text), text.len());
    loop {
        let (to_beat, first) =
            (size_of(&best.test.input), best.generated_at.map_or(0, |it| it + 1));
        let attempt = |index, is_unwanted: IsUnwanted<'_>| {
            let generated =
                generator.generate(index, &|| is_unwanted() || trials.check_time().is_err());
            trials.check_time()?;
            let found = match generated {
                Ok((input, _)) if size_of(&input) < to_beat => trials.run(input, is_unwanted)?,
                // A generator that fails now must not cost the failure that has been found.
                _ => None,
            };
            let found = found.map(|it| Counterexample { generated_at: Some(index), ..it });
            Ok::<_, Error>(found.map_or(ControlFlow::Continue(()), ControlFlow::Break))
        };
        match trials
            .workers
            .find_first(first..first + patience, attempt, |()| progress(&best.test))?
        {
            Some(found) => *best = found,
            None => return Ok(()),
        }
    }
}
