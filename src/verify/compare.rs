//! Compares answer files with our winners, and has the editorial method confirm each difference.

use std::collections::HashMap;
use std::convert::Infallible;

use super::sheet::Sheet;
use super::solved::Solved;
use super::{Problem, WrongCase};
use crate::engine::{Batch, Digest, Engine, Part};
use crate::game::Method;
use crate::input::Name;
use crate::nimber::Nimber;
use crate::suite::Suite;

/// The most wrong cases that are listed for one answer file.
const MOST_LISTED: usize = 10;

/// Where an answer file departs from our winners.
#[derive(Debug)]
pub struct Differences {
    answer: Name,
    /// The first wrong cases, from 1, with what the file says of each.
    listed: Vec<(u64, Option<String>)>,
    unlisted: u64,
    /// The word after the last case.
    extra: Option<String>,
}

impl Differences {
    /// `None` if the file is right.
    pub fn of(solved: &Solved, answer: &Name, sheet: &Sheet) -> Option<Self> {
        let (ours, theirs) = (&solved.winners, &sheet.winners);
        let word = |index| match sheet.spec {
            Some(spec) if index < theirs.len() => Some(spec.players[theirs.get(index)].to_owned()),
            _ => sheet.odd_word.clone(),
        };
        // Another game's players are no answers at all.
        let is_same_game = sheet.spec.is_some_and(|spec| spec.name == solved.game.spec().name);
        let answered = if is_same_game { theirs.len() } else { 0 };
        let differences = ours.differences(theirs).take_while(|_| is_same_game);
        let mut wrong = differences.chain((answered < ours.len()).then_some(answered));
        let listed: Vec<_> =
            wrong.by_ref().take(MOST_LISTED).map(|at| (at + 1, word(at))).collect();
        let extra = (answered >= ours.len()).then(|| word(ours.len())).flatten();
        (!listed.is_empty() || extra.is_some()).then(|| Self {
            answer: answer.clone(),
            listed,
            unlisted: wrong.count() as u64,
            extra,
        })
    }

    /// The cases whose values [`problems`](Self::problems) will ask for.
    pub fn cases(&self) -> impl Iterator<Item = u64> {
        self.listed.iter().map(|&(case, _)| case)
    }

    pub fn problems(self, solved: &Solved, second_opinion: Option<&Opinion>) -> Vec<Problem> {
        let Self { answer, listed, unlisted, extra } = self;
        let wrong_case = |(case, found): (u64, Option<String>)| {
            let value = match (&solved.values, second_opinion) {
                (Some(values), _) => values.get(case as usize - 1),
                (None, Some(Ok(values))) => values.get(&case),
                (None, Some(Err(reason))) => return Err(reason.clone()),
                (None, None) => None,
            };
            let spec = solved.game.spec();
            let winner = spec.players[solved.winners.get(case - 1)];
            let value = value.filter(|&&value| spec.winner(value) == winner);
            let value = *value.ok_or("the input changed while it was being read")?;
            Ok(Problem::WrongCase(WrongCase { answer: answer.clone(), case, found, winner, value }))
        };
        let wrong_cases = listed.into_iter().map(wrong_case).collect::<Result<Vec<_>, _>>();
        let mut problems = match wrong_cases {
            Ok(problems) => problems,
            Err(reason) => return vec![Problem::Unconfirmed(answer, reason)],
        };
        problems.extend((unlisted > 0).then(|| Problem::MoreWrongCases(answer.clone(), unlisted)));
        problems.extend(extra.map(|word| Problem::ExtraAnswer(answer, word)));
        problems
    }
}

/// The values that both methods give some cases of an input, or why there are none.
pub type Opinion = Result<HashMap<u64, Nimber>, String>;

/// Reads just the inputs in `wanted` again, and solves them by both methods for those cases.
pub fn second_opinions(
    engine: &Engine,
    suite: &Suite,
    wanted: &HashMap<&Name, Vec<u64>>,
    progress: &mut dyn FnMut(crate::engine::Work),
) -> HashMap<Name, Opinion> {
    let (mut opinions, mut values) = (HashMap::new(), HashMap::new());
    if wanted.is_empty() {
        return opinions;
    }
    let collect = |Part { input, output, work, end }: Part<'_, Pick<'_>>| {
        progress(work);
        values.extend(output);
        if let Some(end) = end {
            let values = std::mem::take(&mut values);
            // Of two members of one name, the first is the test.
            (opinions.entry(input.clone()))
                .or_insert(end.map(|_| values).map_err(|error| error.to_string()));
        }
        Ok::<_, Infallible>(())
    };
    let suite = suite.only(wanted.keys().copied());
    let Ok(()) = engine.run(&Pick(wanted), collect, |feed| suite.feed(feed, |member| member.name));
    opinions
}

struct Pick<'a>(&'a HashMap<&'a Name, Vec<u64>>);

impl Digest for Pick<'_> {
    type Input = Name;
    type Output = Vec<(u64, Nimber)>;

    fn absorb(&self, name: &Name, batch: &Batch<'_>, output: &mut Self::Output) {
        let pick = |&case: &u64| {
            Some((case, *batch.values.get(case.checked_sub(batch.first_case)? as usize)?))
        };
        output.extend(self.0.get(name).into_iter().flatten().filter_map(pick));
    }

    fn weigh(output: &Self::Output) -> usize {
        size_of_val(&output[..])
    }

    fn method(&self, _: &Name, _: Method) -> Method {
        Method::Both
    }
}
