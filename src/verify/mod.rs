//! Checks that every input of a set is valid and every answer right, and audits the tests.

pub(crate) mod audit;
mod files;
mod report;

use std::collections::HashMap;

use audit::Audit;
pub use report::{Finding, Status, Verification, VerifiedTest, WrongCase};

use crate::engine::{Options, WorkStats};
use crate::error::{InputError, copy_io_error};
use crate::input::Name;
use crate::problem::games::GameParts;
pub use crate::problem::games::Standard;
use crate::problem::{CaseValues, Comparison, Problem, SetSolver};
use crate::support::workers::Workers;
use crate::testset::{Neighbours, TestSet};
use files::{AnswerFile, Files, Input};

/// Verifies a set of tests of the built-in games, on all cores.
///
/// ```
/// use grundy::TestSet;
/// use grundy::verify::{Standard, Status, verify};
///
/// let verification = verify(&TestSet::new(["datasets/forest"]), Standard::Statement);
/// assert_eq!(verification.tests[0].status(), Status::Ok);
/// assert!(verification.is_ok());
/// ```
pub fn verify(tests: &TestSet, standard: Standard) -> Verification {
    let mut games = GameParts::new(Options::new(tests.game_list()), Workers::core_count());
    games.standard = standard;
    Verifier { problem: &games.into_problem(), checks_answers: true }.run(tests, &mut |_| {})
}

/// Verifies the tests of any problem.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Verifier<'a> {
    /// The problem.
    pub problem: &'a Problem,
    /// If not, answer files are neither needed nor read.
    pub checks_answers: bool,
}

/// An answer file that the checker objects to.
struct Dispute {
    /// The index of its input.
    input: usize,
    answer: Name,
    comparison: Comparison,
}

impl Verifier<'_> {
    /// Verifies a set, and tells `progress` of the work as it is done.
    ///
    /// In a compressed archive an answer may come long before its input or long after it. So all
    /// the files are read first, and paired afterwards.
    pub fn run(self, tests: &TestSet, progress: &mut dyn FnMut(WorkStats)) -> Verification {
        let solver = self.problem.set_solver(Workers::all_cores);
        let tests = &if self.checks_answers { tests.clone().with_answers() } else { tests.clone() };
        let mut files = Files::read(&*solver, tests, self.checks_answers, progress);
        if self.checks_answers {
            let disputes = self.check_answers(&mut files, tests);
            confirm(&*solver, tests, &mut files.inputs, disputes, progress);
        }
        files.into_verification(tests)
    }

    /// Pairs the files, and holds each answer file to its input's answer.
    fn check_answers(self, files: &mut Files, tests: &TestSet) -> Vec<Dispute> {
        let answers = std::mem::take(&mut files.answers);
        let input_names: Vec<_> = files.inputs.iter().map(|it| it.test.name.as_bytes()).collect();
        let answer_names: Vec<_> = answers.iter().map(|it| it.file.name.as_bytes()).collect();
        let pairs = tests.layout().pair(&input_names, &answer_names);

        let mut has_answer = vec![false; files.inputs.len()];
        let mut has_input = vec![false; answers.len()];
        let (mut disputes, mut neighbours) = (Vec::new(), Neighbours::default());
        for (input, index) in pairs {
            (has_answer[input], has_input[index]) = (true, true);
            let answer = &answers[index];
            match self.check_answer(&mut files.inputs[input], answer) {
                Ok(comparison) if comparison.mismatches.is_empty() => {}
                Ok(comparison) => {
                    disputes.push(Dispute { input, answer: answer.file.name.clone(), comparison });
                }
                Err(error) => files.inputs[input].fail(error),
            }
            if !answer.file.must_pair {
                neighbours.add(answer_names[index]);
            }
        }
        for (input, _) in files.inputs.iter_mut().zip(has_answer).filter(|(_, has)| !has) {
            input.test.findings.push(Finding::NoAnswer);
        }
        for (AnswerFile { place, file, .. }, _) in
            answers.into_iter().zip(has_input).filter(|(_, has)| !has)
        {
            if file.must_pair || neighbours.differ_only_in_numbers(file.name.as_bytes()) {
                files.add_stray(place, file.name, Finding::NoInput);
            } else {
                files.others.push(file.name);
            }
        }
        disputes
    }

    fn check_answer(
        self,
        input: &mut Input,
        answer: &AnswerFile,
    ) -> Result<Comparison, InputError> {
        let name = &answer.file.name;
        let (content, flaws) = answer.content.as_ref().map_err(|error| {
            let message = format!("cannot read {name}: {error}");
            match InputError::from(copy_io_error(error)).is_test_fault() {
                true => InputError::invalid(message),
                false => std::io::Error::other(message).into(),
            }
        })?;
        let objection = |flaw| Finding::Objection(format!("{name} has {flaw}"));
        input.test.findings.extend(flaws.iter().map(objection));
        match &input.summary {
            Some(summary) => self.problem.checker().check(&summary.input, &summary.answer, content),
            None => Ok(Comparison::default()),
        }
    }
}

/// Turns each dispute into findings, once the reference's own answer has been confirmed.
fn confirm(
    solver: &dyn SetSolver,
    tests: &TestSet,
    inputs: &mut [Input],
    disputes: Vec<Dispute>,
    progress: &mut dyn FnMut(WorkStats),
) {
    let mut wanted = HashMap::<_, Vec<_>>::new();
    for dispute in &disputes {
        let input = &inputs[dispute.input];
        if input.summary.as_ref().is_some_and(|summary| summary.values.is_none()) {
            let wrong = dispute.comparison.mismatches.iter().filter(|it| it.expected.is_some());
            wrong.for_each(|it| wanted.entry(&input.test.name).or_default().push(it.case));
        }
    }
    let mut reread = HashMap::<Name, CaseValues>::new();
    if !wanted.is_empty() {
        let mut outcomes = solver.confirm(tests, &wanted, progress);
        for input in inputs.iter_mut() {
            match outcomes.remove_entry(&input.test.name) {
                Some((name, Ok(values))) => drop(reread.insert(name, values)),
                Some((_, Err(error))) => input.failure = Some(error),
                None => {}
            }
        }
    }
    for Dispute { input, answer, comparison } in disputes {
        let Input { test, summary, .. } = &mut inputs[input];
        let value_of = |case: u64| match summary.as_ref()?.values.as_ref() {
            Some(all) => all.get(case as usize - 1).copied(),
            None => reread.get(&test.name)?.get(&case).copied(),
        };
        let findings = Finding::from_comparison(&answer, comparison, value_of);
        test.findings.extend(findings);
    }
}
