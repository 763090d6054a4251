//! Verifies a whole set of the games' tests in one pass of the engine.
//!
//! In a compressed archive an answer may come long before its input or long after it. So all the
//! files are read first, and paired afterwards. Of each, only a bit a case is kept.

#[cfg(unix)]
use std::cell::LazyCell;
use std::collections::HashMap;

use super::audit::Audits;
use super::files::{AnswerFile, Files, Input};
use super::{Finding, Verification};
use crate::engine::WorkStats;
use crate::error::InputError;
use crate::input::Name;
use crate::problem::games::GameParts;
use crate::problem::{CaseValues, Checker, Comparison, WordChecker, unreadable_answer};
use crate::testset::{Found, Pairing, Start, TestSet};

/// Verifies the tests of the built-in games.
#[derive(Clone, Copy, Debug)]
pub struct GameVerifier<'a> {
    /// The games.
    pub games: &'a GameParts,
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

impl GameVerifier<'_> {
    /// Verifies a set, adds its tests to `audits`, and tells `progress` of the work as it is done.
    pub fn run(
        self,
        tests: &TestSet,
        audits: &mut Audits,
        progress: &mut dyn FnMut(WorkStats),
    ) -> Verification {
        let tests = &self.to_walk(tests);
        let files = Files::read(self.games, tests, self.checks_answers, &mut |_| false, progress);
        let pairing = files.pair(tests);
        self.finish(files, pairing, tests, audits, progress)
    }

    /// Like [`run`](Self::run), but it gives up if the set can be read again and holds a package,
    /// JSON Lines or, unless the game is named, a test of another problem.
    #[cfg(unix)]
    pub fn run_if_games_only(
        self,
        tests: &TestSet,
        is_game_named: bool,
        is_package_marker: fn(&Name) -> bool,
        audits: &mut Audits,
        progress: &mut dyn FnMut(WorkStats),
    ) -> Option<Verification> {
        let tests = &self.to_walk(tests).deferring_json_lines();
        let (detects, mut has_other_tests) = (self.checks_answers && !is_game_named, false);
        // All shards must agree on whether there is a package, whichever of them it lies in.
        let has_package = LazyCell::new(|| !tests.side_files(is_package_marker).is_empty());
        let mut gives_up = |found: &Found<'_>| {
            let is_other = match found {
                Found::JsonLines(_) => true,
                Found::SideFile(name) | Found::SideFileElsewhere(name) => is_package_marker(name),
                Found::ArchiveElsewhere => tests.can_be_walked_again() && *has_package,
                Found::Answer(file, _) => detects && matches!(file.start, Start::Other),
                _ => false,
            };
            has_other_tests |= is_other;
            is_other && tests.can_be_walked_again()
        };
        let files = Files::read(self.games, tests, self.checks_answers, &mut gives_up, progress);
        let pairing = files.pair(tests);
        let has_other_tests =
            has_other_tests || (detects && files.has_other_tests(tests, &pairing));
        let gives_up = has_other_tests && tests.can_be_walked_again();
        (!gives_up).then(|| self.finish(files, pairing, tests, audits, progress))
    }

    fn to_walk(self, tests: &TestSet) -> TestSet {
        if self.checks_answers { tests.clone().with_answers() } else { tests.clone() }
    }

    fn finish(
        self,
        mut files: Files,
        pairing: Pairing,
        tests: &TestSet,
        audits: &mut Audits,
        progress: &mut dyn FnMut(WorkStats),
    ) -> Verification {
        if self.checks_answers {
            let disputes = check_answers(&mut files, pairing, tests.game_list().len() > 1);
            confirm(self.games, tests, &mut files.inputs, disputes, progress);
        }
        files.into_verification(audits)
    }
}

/// Holds each answer file to its input's answer. `detects` says that no game has been named.
fn check_answers(files: &mut Files, pairing: Pairing, detects: bool) -> Vec<Dispute> {
    let (answers, mut disputes) = (std::mem::take(&mut files.answers), Vec::new());
    for (index, (input, own)) in files.inputs.iter_mut().zip(pairing.answers_of).enumerate() {
        if own.is_empty() {
            input.note_missing_answer(detects);
        }
        for answer in own.into_iter().map(|at| &answers[at]) {
            match check_answer(input, answer) {
                Ok(comparison) if comparison.mismatches.is_empty() => {}
                Ok(comparison) => {
                    disputes.push(Dispute {
                        input: index,
                        answer: answer.file.name.clone(),
                        comparison,
                    });
                }
                Err(error) => input.fail(error),
            }
        }
    }
    for AnswerFile { place, file, .. } in pairing.orphans.into_iter().map(|at| &answers[at]) {
        files.add_stray(*place, file.name.clone(), Finding::NoInput);
    }
    files.others.extend(pairing.unrelated.into_iter().map(|at| answers[at].file.name.clone()));
    disputes
}

fn check_answer(input: &mut Input, answer: &AnswerFile) -> Result<Comparison, InputError> {
    let name = &answer.file.name;
    let (content, flaws) =
        answer.content.as_ref().map_err(|error| unreadable_answer(name, error))?;
    let objection = |flaw| Finding::Objection(format!("{name} has {flaw}"));
    input.test.findings.extend(flaws.iter().map(objection));
    match &input.summary {
        Some(summary) => WordChecker.check(&b""[..].into(), &summary.answer, content),
        None => Ok(Comparison::default()),
    }
}

/// Turns each dispute into findings, once the reference's own answer has been confirmed.
fn confirm(
    games: &GameParts,
    tests: &TestSet,
    inputs: &mut [Input],
    disputes: Vec<Dispute>,
    progress: &mut dyn FnMut(WorkStats),
) {
    let mut wanted = HashMap::<_, Vec<_>>::new();
    for dispute in &disputes {
        let input = &inputs[dispute.input];
        if !input.file.is_piped {
            let wrong = dispute.comparison.mismatches.iter().filter(|it| it.expected.is_some());
            wrong.for_each(|it| wanted.entry(&input.test.name).or_default().push(it.case));
        }
    }
    let mut reread = HashMap::<Name, CaseValues>::new();
    if !wanted.is_empty() {
        let mut outcomes = games.confirm(tests, &wanted, progress);
        for input in inputs.iter_mut() {
            match outcomes.remove_entry(&input.test.name) {
                Some((name, Ok(values))) => drop(reread.insert(name, values)),
                Some((_, Err(error))) => input.failure = Some(Box::new(error)),
                None => {}
            }
        }
    }
    for Dispute { input, answer, comparison } in disputes {
        let Input { test, summary, .. } = &mut inputs[input];
        let value_of = |case: u64| {
            let in_passing = &summary.as_ref()?.confirmed;
            match in_passing.binary_search_by_key(&case, |&(number, _)| number) {
                Ok(at) => Some(in_passing[at].1),
                Err(_) => reread.get(&test.name)?.get(&case).copied(),
            }
        };
        let findings = Finding::from_comparison(&answer, comparison, value_of);
        test.findings.extend(findings);
    }
}
