//! Checks that every input of a suite is valid and every answer right, and audits the tests.

mod audit;
mod compare;
mod report;
mod sheet;
mod solved;
mod strict;

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::io;

pub use audit::Audit;
pub use report::{Problem, Report, Status, Test, WrongCase};
pub use strict::Flaw;

use crate::engine::{Engine, Part, Work};
use crate::input::Name;
use crate::suite::{self, Found, Member, Suite};
use compare::Differences;
use sheet::Sheet;
use solved::{Solved, Survey, Tally};

/// What inputs are held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    /// The rules of their game, in any ordinary form of text.
    Game,
    /// Also the statement's limits and its exact layout.
    Statement,
}

/// Verifies a suite, and tells `progress` of the work as it is done.
///
/// ```
/// use grundy::engine::{Engine, Options};
/// use grundy::verify::{Standard, Status, verify};
/// use grundy::{registry::GAMES, suite::Suite, workers::Workers};
///
/// let engine = Engine::new(Options::new(GAMES), Workers::all_cores());
/// let suite = Suite::new(["datasets/forest/small.in"], GAMES);
/// let report = verify(&engine, &suite, Standard::Game, |_| {});
/// assert_eq!(report.tests[0].status(), Status::Ok);
/// ```
pub fn verify(
    engine: &Engine,
    suite: &Suite,
    standard: Standard,
    mut progress: impl FnMut(Work),
) -> Report {
    let Files { mut inputs, answers, mut strays, mut report } =
        Files::read(engine, suite, standard, &mut progress);
    let input_names: Vec<_> = inputs.iter().map(|input| input.test.name.as_bytes()).collect();
    let answer_names: Vec<_> = answers.iter().map(|answer| answer.member.name.as_bytes()).collect();
    let pairs = suite::pair(&input_names, &answer_names);

    let (mut is_answered, mut is_paired) = (vec![false; inputs.len()], vec![false; answers.len()]);
    let mut disputes = Vec::new();
    for (index, answer) in pairs {
        (is_answered[index], is_paired[answer]) = (true, true);
        let (input, Answer { member: Member { name, .. }, sheet, .. }) =
            (&mut inputs[index], &answers[answer]);
        match (sheet, &input.solved) {
            (Err(error), _) => {
                let error = io::Error::new(error.kind(), error.to_string());
                input.test.problems.push(Problem::UnreadableAnswer(name.clone(), error));
            }
            (Ok(sheet), Some(solved)) => {
                disputes.extend(Differences::of(solved, name, sheet).map(|found| (index, found)));
            }
            (Ok(_), None) => {}
        }
    }
    settle(engine, suite, &mut inputs, disputes, &mut progress);
    for (input, _) in inputs.iter_mut().zip(is_answered).filter(|(_, is_answered)| !is_answered) {
        input.test.problems.push(Problem::NoAnswer);
    }
    for (Answer { place, member, .. }, _) in
        answers.into_iter().zip(is_paired).filter(|(_, is_paired)| !is_paired)
    {
        match member.must_pair {
            true => strays.push((place, stray(member.name, Problem::NoInput))),
            false => report.others.push(member.name),
        }
    }

    let valid =
        || inputs.iter().filter_map(|input| Some((&input.test.name, input.solved.as_ref()?)));
    report.audits =
        engine.options().games.iter().filter_map(|&game| Audit::of(game, valid())).collect();
    let mut tests: Vec<_> =
        inputs.into_iter().map(|input| (input.place, input.test)).chain(strays).collect();
    tests.sort_by_key(|&(place, _)| place);
    Report { tests: tests.into_iter().map(|(_, test)| test).collect(), ..report }
}

/// Turns each difference from the input at an index into problems, once it is confirmed.
fn settle(
    engine: &Engine,
    suite: &Suite,
    inputs: &mut [Input],
    disputes: Vec<(usize, Differences)>,
    progress: &mut dyn FnMut(Work),
) {
    let mut wanted = HashMap::<_, Vec<_>>::new();
    for (index, differences) in &disputes {
        let Input { test, solved, .. } = &inputs[*index];
        if solved.as_ref().is_some_and(|solved| solved.values.is_none()) {
            differences.cases().for_each(|case| wanted.entry(&test.name).or_default().push(case));
        }
    }
    let opinions = compare::second_opinions(engine, suite, &wanted, progress);
    for (index, differences) in disputes {
        if let Input { test, solved: Some(solved), .. } = &mut inputs[index] {
            test.problems.extend(differences.problems(solved, opinions.get(&test.name)));
        }
    }
}

/// A suite after the first pass. Each file has its place in the order of the walk.
#[derive(Default)]
struct Files {
    inputs: Vec<Input>,
    answers: Vec<Answer>,
    /// Files that are at fault by themselves.
    strays: Vec<(usize, Test)>,
    report: Report,
}

struct Input {
    place: usize,
    test: Test,
    solved: Option<Solved>,
}

struct Answer {
    place: usize,
    member: Member,
    sheet: io::Result<Sheet>,
}

impl Files {
    fn read(
        engine: &Engine,
        suite: &Suite,
        standard: Standard,
        progress: &mut dyn FnMut(Work),
    ) -> Self {
        let games = &engine.options().games;
        let survey = Survey::new(games, standard == Standard::Statement);
        let (mut files, mut tally) = (Self::default(), Tally::default());
        let collect = |part: Part<'_, Survey>| {
            progress(part.work);
            let input = part.input;
            if let Some((solved, problems)) = tally.add(&survey, part) {
                let summary = solved.as_ref().map(|solved| (solved.game, solved.winners.len()));
                let test = Test { name: input.member.name.clone(), solved: summary, problems };
                files.inputs.push(Input { place: input.place, test, solved });
            }
            Ok::<_, Infallible>(())
        };
        let (mut seen, mut place) = (HashSet::new(), 0);
        let Ok(()) = engine.run(&survey, collect, |feed| {
            suite.walk(|found| {
                place += 1;
                match found {
                    Found::Input(member, _) | Found::Answer(member, _)
                        if !seen.insert(member.name.clone()) =>
                    {
                        // On disk it is one file, which two of the paths lead to.
                        let repeat =
                            member.is_archived.then(|| stray(member.name, Problem::RepeatedName));
                        files.strays.extend(repeat.map(|test| (place, test)));
                    }
                    Found::Input(member, source) => {
                        feed.push(survey.input(place, member), source)?;
                    }
                    Found::Answer(member, source) => {
                        let sheet = source.and_then(|source| Sheet::read(source, games));
                        files.answers.push(Answer { place, member, sheet });
                    }
                    Found::Other(name) => files.report.others.push(name),
                    Found::Unreadable(name, error) => files.report.unreadable.push((name, error)),
                    Found::Pause => {}
                }
                Ok(())
            })
        });
        files
    }
}

fn stray(name: Name, problem: Problem) -> Test {
    Test { name, solved: None, problems: vec![problem] }
}
