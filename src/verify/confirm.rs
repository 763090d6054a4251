//! Has the editorial method confirm our values, before any answer is called wrong.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;

use crate::engine::{Batch, Digest, Engine, Part, Work};
use crate::error::{CaseError, InputError};
use crate::game::Game;
use crate::input::Name;
use crate::nimber::Nimber;
use crate::scratch::with_solver;
use crate::suite::Suite;

/// A value that the editorial method does not contradict.
#[derive(Clone, Copy, Debug)]
pub struct Confirmed {
    pub value: Nimber,
    /// It is `false` if the case is too large for that method.
    pub is_confirmed: bool,
}

impl Confirmed {
    pub fn of(game: &dyn Game, case: &[u32], value: Nimber) -> Result<Self, CaseError> {
        let is_confirmed = with_solver(game, |solver| solver.confirm(case, value))?;
        Ok(Self { value, is_confirmed })
    }
}

/// The values of some cases of one input, by their numbers.
pub type Values = HashMap<u64, Confirmed>;

/// Reads just the inputs in `wanted` again, and confirms the values of those cases.
pub fn reread(
    engine: &Engine,
    suite: &Suite,
    wanted: &HashMap<&Name, Vec<u64>>,
    progress: &mut dyn FnMut(Work),
) -> HashMap<Name, Result<Values, InputError>> {
    let (mut outcomes, mut picked) = (HashMap::new(), Vec::new());
    if wanted.is_empty() {
        return outcomes;
    }
    let collect = |Part { input, output, work, end }: Part<'_, Pick<'_>>| {
        progress(work);
        picked.extend(output);
        if let Some(end) = end {
            let values: Result<Values, CaseError> = picked.drain(..).collect();
            // Of two members of one name, the first is the test.
            outcomes.entry(input.clone()).or_insert(end.and_then(|_| Ok(values?)));
        }
        Ok::<_, Infallible>(())
    };
    let suite = suite.only(wanted.keys().copied());
    let Ok(()) = engine.run(&Pick(wanted), collect, |feed| feed.push_all(suite, |member| member.name));
    outcomes
}

/// The error for an input that the second reading found missing, or different.
pub fn changed() -> InputError {
    io::Error::other("the input changed while it was being read").into()
}

struct Pick<'a>(&'a HashMap<&'a Name, Vec<u64>>);

impl Digest for Pick<'_> {
    type Input = Name;
    type Output = Vec<Result<(u64, Confirmed), CaseError>>;

    fn absorb(&self, name: &Name, batch: &Batch<'_>, output: &mut Self::Output) {
        let Some(wanted) = self.0.get(name) else { return };
        let cases = (batch.first_case..).zip(batch.cases.clone().zip(batch.values));
        for (number, (case, &value)) in cases.filter(|(number, _)| wanted.contains(number)) {
            output.push(Confirmed::of(batch.game, case, value).map(|value| (number, value)));
        }
    }

    fn weigh(output: &Self::Output) -> usize {
        size_of_val(&output[..])
    }
}
