//! Compares an answer file with our winners.

use super::answer_file::AnswerFile;
use super::confirm::{self, Confirmed};
use super::solved::Solved;
use super::{Problem, WrongCase};
use crate::error::InputError;
use crate::input::Name;

/// The most wrong cases that are listed for one answer file.
const MAX_LISTED: usize = 10;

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
    pub fn of(solved: &Solved, answer: &Name, file: &AnswerFile) -> Option<Self> {
        let (ours, theirs) = (&solved.winners, &file.winners);
        let word = |index| match file.spec {
            Some(spec) if index < theirs.len() => Some(spec.players[theirs.get(index)].to_owned()),
            _ => file.odd_word.clone(),
        };
        // Another game's players are no answers at all.
        let is_same_game = file.spec.is_some_and(|spec| spec.name == solved.game.spec().name);
        let answered = if is_same_game { theirs.len() } else { 0 };
        let differences = ours.differences(theirs).take_while(|_| is_same_game);
        let mut wrong = differences.chain((answered < ours.len()).then_some(answered));
        let listed: Vec<_> = wrong.by_ref().take(MAX_LISTED).map(|at| (at + 1, word(at))).collect();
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

    /// The problems, given the confirmed value of each of [`cases`](Self::cases).
    pub fn problems(
        self,
        solved: &Solved,
        value_of: impl Fn(u64) -> Option<Confirmed>,
    ) -> Result<Vec<Problem>, InputError> {
        let Self { answer, listed, unlisted, extra } = self;
        let (spec, mut problems) = (solved.game.spec(), Vec::new());
        for (case, found) in listed {
            let winner = spec.players[solved.winners.get(case - 1)];
            let confirmed = value_of(case).filter(|it| spec.winner(it.value) == winner);
            let Confirmed { value, is_confirmed } = confirmed.ok_or_else(confirm::changed)?;
            let answer = answer.clone();
            problems.push(Problem::WrongCase(WrongCase {
                answer,
                case,
                found,
                winner,
                value,
                is_confirmed,
            }));
        }
        problems.extend((unlisted > 0).then(|| Problem::MoreWrongCases(answer.clone(), unlisted)));
        problems.extend(extra.map(|word| Problem::ExtraAnswer(answer, word)));
        Ok(problems)
    }
}
