//! Has the editorial method confirm our values, before any answer file is called wrong.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;

use crate::engine::{Case, Engine, MapCases, WorkStats};
use crate::engine::{Delivery, Mapped};
use crate::error::{CaseError, InputError};
use crate::game::Game;
use crate::games::with_solver;
use crate::input::Name;
use crate::problem::{CaseValue, CaseValues};
use crate::support::nimber::Nimber;
use crate::testset::TestSet;

pub fn confirm_case(
    game: &'static dyn Game,
    case: &[u32],
    value: Nimber,
) -> Result<CaseValue, CaseError> {
    let is_confirmed = with_solver(game, |solver| solver.confirm(case, value))?;
    Ok(CaseValue { value, is_confirmed })
}

/// Reads just the inputs in `wanted` again, and confirms the values of those cases.
pub fn confirm_wanted(
    engine: &Engine,
    tests: &TestSet,
    wanted: &HashMap<&Name, Vec<u64>>,
    progress: &mut dyn FnMut(WorkStats),
) -> HashMap<Name, Result<CaseValues, InputError>> {
    let confirm = MapCases::new(|case: Case<'_>| {
        let is_wanted = wanted.get(case.input)?.contains(&case.number);
        is_wanted.then(|| Ok((case.number, confirm_case(case.game, case.numbers, case.value)?)))
    });
    let (mut outcomes, mut confirmed) = (HashMap::new(), Vec::new());
    let sink = |delivery: Delivery<'_, _>| {
        progress(delivery.work);
        let Mapped { input, items, end, .. } = delivery.into();
        confirmed.extend(items);
        if let Some(end) = end {
            let values: Result<CaseValues, CaseError> = confirmed.drain(..).collect();
            // Of two members of one name, the first is the test.
            outcomes.entry(input.clone()).or_insert(end.and_then(|_| Ok(values?)));
        }
        Ok::<_, Infallible>(())
    };
    let tests = tests.only(wanted.keys().copied());
    let Ok(()) = engine.run(&confirm, sink, |feed| feed.push_all(&tests, |file| file.name));

    for (&name, cases) in wanted {
        let outcome = outcomes.entry(name.clone()).or_insert(Ok(CaseValues::new()));
        if outcome.as_ref().is_ok_and(|values| !cases.iter().all(|case| values.contains_key(case)))
        {
            *outcome = Err(io::Error::other("the input changed while it was being read").into());
        }
    }
    outcomes
}
