//! The jobs need nothing of a problem but its parts: here are those of one that is no game.
//!
//! Its input is a line of numbers below 100, and its answer is their sum.

#![cfg(unix)]

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use grundy::internal::Workers;
use grundy::internal::batch::Tasks;
use grundy::internal::engine::{Bytes, Source};
use grundy::internal::judge::{Judge, LimitRules, RunResult};
use grundy::internal::problem::Setup;
use grundy::internal::problem::{
    Answer, Checker, Comparison, Counterexample, Coverage, Error, Generator, Problem, Reference,
    Shrinker, Subject, Test, Trials, Validator, WordChecker,
};
use grundy::internal::stress::{Budget, Ending, StressTest};
use grundy::internal::verify::{Audits, TestVerifier};
use grundy::internal::{Index, Needs};
use grundy::process::{self, Limits, Options, Program, Runner};
use grundy::{InputError, TestSet};
use tempfile::TempDir;

struct Sum;

fn numbers(input: &[u8]) -> Result<Vec<u32>, InputError> {
    let text = String::from_utf8_lossy(input);
    let numbers: Result<_, _> = text.split_whitespace().map(str::parse).collect();
    numbers.map_err(|_| InputError::invalid("it holds a word that is no number"))
}

fn text(numbers: &[u32]) -> Vec<u8> {
    (numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(" ") + "\n").into()
}

impl Validator for Sum {
    fn validate(&self, input: &Bytes<'static>) -> Result<Vec<String>, InputError> {
        let numbers = numbers(input)?;
        let too_large =
            numbers.iter().filter(|&&it| it >= 100).map(|it| format!("{it} is too large"));
        Ok(too_large.chain((numbers.len() < 2).then(|| "too few numbers".into())).collect())
    }
}

impl Reference for Sum {
    fn solve(&self, input: Source<'static, '_>) -> Result<Test, InputError> {
        let input = input.into_bytes(u64::MAX)?;
        let answer = text(&[numbers(&input)?.iter().sum()]).into();
        Ok(Test { input, answer, game: None })
    }
}

impl Generator for Sum {
    fn generate(
        &self,
        index: u64,
        _: &dyn Fn() -> bool,
    ) -> Result<(Bytes<'static>, Coverage), InputError> {
        Ok((text(&Vec::from_iter(1..10 + 5 * index as u32)).into(), Coverage::default()))
    }
}

/// It drops one number at a time.
impl Shrinker for Sum {
    fn shrink(
        &self,
        best: &mut Counterexample,
        trials: &Trials<'_>,
        _: &mut dyn FnMut(&Test),
    ) -> Result<(), Error> {
        for at in (0..best.test.size()).rev() {
            let mut fewer = numbers(&best.test.input)?;
            fewer.remove(at);
            if let Some(found) = trials.run(text(&fewer).into(), &|| false)? {
                *best = found;
            }
        }
        Ok(())
    }
}

/// It takes any output that is not empty.
struct Lenient;

impl Checker for Lenient {
    fn check(
        &self,
        input: &Bytes<'static>,
        answer: &Answer,
        output: &Answer,
    ) -> Result<Comparison, InputError> {
        WordChecker.check(input, answer, if output.to_text().is_empty() { output } else { answer })
    }
}

fn problem() -> Problem {
    let sum = Arc::new(Sum);
    Problem::new(sum.clone())
        .with_validator(sum.clone())
        .with_generator(sum.clone())
        .with_shrinker(sum)
}

/// A solution that takes 17 for 0.
fn runner() -> Runner {
    process::use_launcher(env!("CARGO_BIN_EXE_grundy"));
    let script =
        "read line; sum=0; for n in $line; do [ $n = 17 ] || sum=$((sum + n)); done; echo $sum";
    let words = ["sh", "-c", script].map(Into::into);
    Runner::new(Program::prepare_with(&words, Options::new(None)).unwrap(), Limits::default())
        .unwrap()
}

fn tests() -> (TempDir, Index) {
    let folder = TempDir::new().unwrap();
    for (name, input, answer) in
        [(1, "1 2\n", "3"), (2, "17 1\n", "1"), (3, "100 1\n", "101"), (4, "x\n", "0")]
    {
        fs::write(folder.path().join(format!("{name}.in")), input).unwrap();
        fs::write(folder.path().join(format!("{name}.ans")), answer).unwrap();
    }
    let tests = TestSet::new([folder.path()]);
    (folder, Index::whole(&tests, Needs { answers: true, any_input: true }))
}

#[test]
fn verify_uses_the_validator_the_reference_and_the_checker() {
    let (_folder, index) = tests();
    let statuses = |problem: &Problem| {
        let workers = &Workers::all_cores();
        let verifier =
            TestVerifier { checks_answers: true, is_strict: false, needs_game: false, workers };
        let tasks = Tasks::loose(&index, Setup::Reference(Arc::new(problem.clone())));
        let mut statuses = Vec::new();
        let end = verifier.run(&tasks, &mut Audits::default(), |checked| {
            statuses.push(checked.test.status().to_string());
            Ok::<_, process::Error>(())
        });
        end.map(|()| statuses).unwrap()
    };
    assert_eq!(statuses(&problem()), ["ok", "wrong-answer", "invalid", "invalid"]);
    assert_eq!(
        statuses(&problem().with_checker(Arc::new(Lenient))),
        ["ok", "ok", "invalid", "invalid"]
    );
}

#[test]
fn judge_uses_the_reference_and_the_checker() {
    let ((_folder, index), runner) = (tests(), runner());
    let (limits, workers) = (LimitRules::default(), &Workers::all_cores());
    let judge = Judge { runners: &[&runner], limits, fails_fast: false, workers };
    let mut verdicts = Vec::new();
    let end = judge.run(&Tasks::loose(&index, Setup::Reference(Arc::new(problem()))), |test| {
        verdicts.push(match test.runs.as_deref() {
            Ok([RunResult::Judged(judgement)]) => judgement.verdict.to_string(),
            Ok(runs) => panic!("{runs:?}"),
            Err(_) => "invalid".into(),
        });
        Ok::<_, process::Error>(())
    });
    end.unwrap();
    assert_eq!(verdicts, ["AC", "WA", "AC", "invalid"]);
}

#[test]
fn stress_uses_the_generator_and_shrinks_within_the_validator() {
    let (folder, runner) = (TempDir::new().unwrap(), runner());
    let (subject, workers) = (Subject::Program(&runner, &Limits::default()), &Workers::all_cores());
    let stress = StressTest { problem: &problem(), validates: true, workers };
    let (mut findings, _) =
        stress.search(&[subject], Budget { launches: Some(9), time: None }, |_| {});
    assert_eq!(findings[0].tally.launches, 3);
    let found = findings.remove(0).counterexample.unwrap();
    let reduced = stress.reduce(subject, found, folder.path(), Duration::MAX, |_| {}).unwrap();
    assert_eq!(reduced.ending, Ending::Finished);
    let saved = reduced.saved.unwrap();
    assert_eq!(
        [saved.input, saved.answers.unwrap()].map(|it| fs::read_to_string(it).unwrap()),
        ["1 17\n", "18\n"]
    );
}
