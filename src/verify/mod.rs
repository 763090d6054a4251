//! Checks that every input of a suite is valid and every answer right, and audits the tests.

mod answer_file;
mod audit;
mod compare;
mod confirm;
mod files;
mod report;
mod solved;
mod strict;

use std::collections::HashMap;

pub use audit::Audit;
pub use report::{Problem, Report, Status, Test, WrongCase};
pub use strict::Flaw;

use crate::engine::{Engine, Work};
use crate::error::{Fault, InputError, copy_io_error};
use crate::suite::{Neighbours, Suite};
use compare::Differences;
use files::{Answer, Files, Input};
use solved::Survey;

/// What tests are held to.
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
    let suite = &suite.clone().with_answers();
    let survey = Survey::new(&engine.options().games, standard == Standard::Statement, true);
    let mut files = Files::read(engine, suite, &survey, &mut progress);
    let disputes = check_answers(&mut files, suite, standard);
    settle(engine, suite, &mut files.inputs, disputes, &mut progress);
    into_report(engine, files)
}

/// Like [`verify`], but answers are neither needed nor read.
pub fn verify_inputs(
    engine: &Engine,
    suite: &Suite,
    standard: Standard,
    mut progress: impl FnMut(Work),
) -> Report {
    let survey = Survey::new(&engine.options().games, standard == Standard::Statement, false);
    into_report(engine, Files::read(engine, suite, &survey, &mut progress))
}

/// Pairs the files, and gives the differences of each answer from the input at an index.
fn check_answers(
    files: &mut Files,
    suite: &Suite,
    standard: Standard,
) -> Vec<(usize, Differences)> {
    let answers = std::mem::take(&mut files.answers);
    let input_names: Vec<_> = files.inputs.iter().map(|input| input.test.name.as_bytes()).collect();
    let answer_names: Vec<_> = answers.iter().map(|answer| answer.member.name.as_bytes()).collect();
    let pairs = suite.layout().pair(&input_names, &answer_names);

    let (mut is_answered, mut is_paired) =
        (vec![false; input_names.len()], vec![false; answers.len()]);
    let (mut disputes, mut neighbours) = (Vec::new(), Neighbours::default());
    for (input, answer) in pairs {
        (is_answered[input], is_paired[answer]) = (true, true);
        let differences = check_answer(&mut files.inputs[input], &answers[answer], standard);
        disputes.extend(differences.map(|differences| (input, differences)));
        if !answers[answer].member.must_pair {
            neighbours.add(answer_names[answer]);
        }
    }
    for (input, _) in files.inputs.iter_mut().zip(is_answered).filter(|(_, has_one)| !has_one) {
        input.test.problems.push(Problem::NoAnswer);
    }
    let orphans = answers.into_iter().zip(is_paired).filter(|(_, is_paired)| !is_paired);
    for (Answer { place, member, .. }, _) in orphans {
        if member.must_pair || neighbours.differ_only_in_numbers(member.name.as_bytes()) {
            files.add_stray(place, member.name, Problem::NoInput);
        } else {
            files.report.others.push(member.name);
        }
    }
    disputes
}

fn check_answer(input: &mut Input, answer: &Answer, standard: Standard) -> Option<Differences> {
    let name = &answer.member.name;
    let file = match &answer.file {
        Ok(file) => file,
        Err(error) => {
            match copy_io_error(error).into() {
                Fault::Test(fault) => {
                    input
                        .test
                        .problems
                        .push(Problem::UnreadableAnswer(name.clone(), fault.to_string()));
                }
                Fault::Machine(fault) => {
                    input
                        .fail(std::io::Error::other(format!("cannot read {name}: {fault}")).into());
                }
            }
            return None;
        }
    };
    if standard == Standard::Statement {
        let flaws = answer.member.mark.map(Flaw::Mark).into_iter().chain(file.flaws());
        input.test.problems.extend(flaws.map(|flaw| Problem::AnswerFlaw(name.clone(), flaw)));
    }
    Differences::of(input.solved.as_ref()?, name, file)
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
    let mut reread = confirm::reread(engine, suite, &wanted, progress);
    for (index, differences) in disputes {
        let input = &mut inputs[index];
        let Some(solved) = input.solved.as_ref().filter(|_| input.failure.is_none()) else {
            continue;
        };
        let problems: Result<_, InputError> =
            match (&solved.values, reread.remove(&input.test.name)) {
                (Some(all), _) => {
                    differences.problems(solved, |case| all.get(case as usize - 1).copied())
                }
                (None, Some(Err(error))) => Err(error),
                (None, values) => {
                    let values = values.and_then(Result::ok).unwrap_or_default();
                    let problems = differences.problems(solved, |case| values.get(&case).copied());
                    // The input may have another answer file.
                    reread.insert(input.test.name.clone(), Ok(values));
                    problems
                }
            };
        match problems {
            Ok(problems) => input.test.problems.extend(problems),
            Err(error) => input.fail(error),
        }
    }
}

fn into_report(engine: &Engine, files: Files) -> Report {
    let Files { inputs, strays: mut tests, mut report, .. } = files;
    let valid =
        || inputs.iter().filter_map(|input| Some((&input.test.name, input.solved.as_ref()?)));
    report.audits =
        engine.options().games.iter().filter_map(|&game| Audit::of(game, valid())).collect();
    for Input { place, test, failure, .. } in inputs {
        match failure {
            Some(error) => report.unreadable.push((test.name, error)),
            None => tests.push((place, test)),
        }
    }
    tests.sort_by_key(|&(place, _)| place);
    Report { tests: tests.into_iter().map(|(_, test)| test).collect(), ..report }
}
