//! The simplest failing input so far, and the trials that replace it.

use std::ops::ControlFlow;

use super::document::Document;
use crate::problem::{Counterexample, Error, Test, Trials, count_words};
use crate::support::workers::IsUnwanted;

pub struct Search<'a> {
    pub trials: &'a Trials<'a>,
    pub best: &'a mut Counterexample,
    pub progress: &'a mut dyn FnMut(&Test),
}

impl Search<'_> {
    /// The best input, divided into lines and words.
    pub fn document(&self) -> Document {
        Document::new(self.best.test.input.clone())
    }

    /// Tries the text of each change on all the cores. The first that is simpler than the best input
    /// and still fails becomes the best, and its change is given back.
    pub fn take_first<C: Send>(
        &mut self,
        changes: impl Iterator<Item = C>,
        text_of: impl Fn(&C) -> Option<Vec<u8>> + Sync,
    ) -> Result<Option<C>, Error> {
        let (trials, to_beat) = (self.trials, complexity(&self.best.test.input));
        let attempt = |change, is_unwanted: IsUnwanted<'_>| {
            trials.check_time()?;
            let found = match text_of(&change).filter(|text| complexity(text) < to_beat) {
                Some(text) => trials.run(text.into(), is_unwanted)?,
                None => None,
            };
            Ok::<_, Error>(
                found.map_or(ControlFlow::Continue(()), |it| ControlFlow::Break((change, it))),
            )
        };
        let found =
            trials.workers.find_first(changes, attempt, |()| (self.progress)(&self.best.test))?;
        Ok(found.map(|(change, found)| {
            *self.best = found;
            (self.progress)(&self.best.test);
            change
        }))
    }
}

/// Orders inputs from simple to complex: by their words, their bytes, and then as in a dictionary.
/// It falls with each step, so shrinking ends.
fn complexity(text: &[u8]) -> (usize, usize, &[u8]) {
    (count_words(text), text.len(), text)
}
