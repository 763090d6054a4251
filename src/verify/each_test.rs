//! Verifies one test at a time, with any problem's parts, in memory that does not grow with the set.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use super::audit::Audits;
use super::{Finding, VerifiedTest};
use crate::batch::{Task, Tasks};
use crate::engine::WorkStats;
use crate::error::{InputError, Remedy};
use crate::game::UpperBounds;
use crate::input::{Bytes, Name, Source};
use crate::problem::{Answer, AnswerSource, CaseValue, GameFacts, Problem, Test};
use crate::process;
use crate::support::workers::Workers;
use crate::testset::{PairedTest, TestFile, Unread};

/// Verifies the tests of any problem.
#[derive(Clone, Copy, Debug)]
pub struct TestVerifier<'a> {
    /// If not, answer files are neither needed nor read.
    pub checks_answers: bool,
    /// Whether the form of the text counts too, and validators get the files as they are.
    pub is_strict: bool,
    /// Whether a test of no game fails, because there are limits that it cannot be held to.
    pub needs_game: bool,
    /// The threads that the tests share.
    pub workers: &'a Workers,
}

/// What came of one test.
#[derive(Debug)]
pub struct Checked {
    /// The test, with all that was found before any failure.
    pub test: VerifiedTest,
    /// Why it could not be checked, through no known fault of its own. It then has no status.
    pub failure: Option<InputError>,
    /// Whether nothing but its answer file says what its answer is.
    pub is_answer_trusted: bool,
    /// How many bytes its input has.
    pub bytes: u64,
    facts: Option<GameFacts>,
    /// The hash of an input whose name its archive has several times.
    repeat: Option<u64>,
    is_json_line: bool,
}

impl TestVerifier<'_> {
    /// Hands what came of each test to `sink`, in order, and adds those of games to `audits`.
    ///
    /// # Errors
    ///
    /// The sink's error, or an interruption.
    pub fn run<E: From<process::Error>>(
        self,
        tasks: &Tasks<'_>,
        audits: &mut Audits,
        mut sink: impl FnMut(Checked) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut repeats = HashMap::<Name, u64>::new();
        let deliver = |mut checked: Checked| {
            if process::is_interrupted() {
                return Err(process::Error::Stopped.into());
            }
            let name = &checked.test.name;
            match checked.repeat.and_then(|hash| Some(repeats.insert(name.clone(), hash)? == hash))
            {
                Some(true) => return Ok(()),
                Some(false) => checked.test.findings = vec![Finding::RepeatedName],
                None => {
                    checked.facts.iter().for_each(|&it| audits.add(name, it, checked.is_json_line));
                }
            }
            sink(checked)
        };
        self.workers.in_order(
            |_| 0,
            deliver,
            |window| {
                tasks.for_each(|task| {
                    window.submit_as(task.test.input.1.is_light(), move || self.verify(task))
                })
            },
        )
    }

    fn verify(self, task: Task) -> Checked {
        let (problem, source) = task.setup.choose(&task.test);
        let file = &task.test.input.0;
        let mut checked = Checked {
            test: VerifiedTest { name: file.name.clone(), solved: None, findings: Vec::new() },
            failure: None,
            is_answer_trusted: false,
            bytes: 0,
            facts: None,
            repeat: None,
            is_json_line: file.is_json_line,
        };
        // An answer file is held to a reference wherever there is one.
        let has_reference = source != AnswerSource::File || task.setup.has_reference();
        match self.check(task.test, problem, &task.bounds, has_reference, &mut checked) {
            Ok(()) => {}
            Err(error) if error.is_test_fault() => {
                checked.test.findings.push(Finding::Invalid(error));
            }
            Err(error) => checked.failure = Some(error),
        }
        checked
    }

    fn check(
        self,
        PairedTest { input: (file, content), answers, .. }: PairedTest,
        problem: &Problem,
        bounds: &UpperBounds,
        has_reference: bool,
        checked: &mut Checked,
    ) -> Result<(), InputError> {
        let raw = content.open()?.spooled()?;
        let input = Source::Bytes(raw.clone()).into_plain_text()?;
        checked.bytes = raw.len() as u64;
        checked.repeat = file.is_repeated.then(|| xxh3_64(&input));
        let findings = &mut checked.test.findings;
        let to_validate = if self.is_strict { &raw } else { &input };
        if let Some(validator) = problem.own_validator() {
            findings.extend(validator.validate(to_validate)?.into_iter().map(Finding::Objection));
            // No reference is bound to survive an illegal input.
            if !findings.is_empty() {
                return Ok(());
            }
        }

        let mut answers = answers.into_iter();
        let test = match problem.games() {
            Some(games) => {
                let is_guess = file.start.game().is_none() && answers.len() == 0;
                let summary =
                    games.survey(&file, to_validate, bounds).map_err(|error| match is_guess {
                        true => error.with_remedy(Remedy::GiveReference),
                        false => error,
                    })?;
                findings.extend(summary.objections.into_iter().map(Finding::Objection));
                checked.test.solved = Some((summary.facts.game, summary.facts.cases()));
                checked.facts = Some(summary.facts);
                Test { input, answer: summary.answer, game: Some(summary.facts.game) }
            }
            None => {
                if self.needs_game {
                    let reason = "it is of no built-in game, so it cannot be held to the limits";
                    findings.push(Finding::Objection(reason.into()));
                }
                if self.is_strict && raw.len() != input.len() {
                    let flaw =
                        file.mark.map_or("CRLF line ends instead of LF", |_| "a byte-order mark");
                    findings.push(Finding::Objection(format!("it has {flaw}")));
                }
                if !self.checks_answers {
                    return Ok(());
                }
                if has_reference {
                    problem.reference().solve(Source::Bytes(input))?
                } else {
                    checked.is_answer_trusted = true;
                    trust_first(problem, input, &mut answers, findings)?
                }
            }
        };
        if self.checks_answers && has_reference && answers.len() == 0 {
            checked.test.findings.push(Finding::NoAnswer);
        }
        for (file, content) in answers.filter(|_| self.checks_answers) {
            let (answer, flaws) = problem.read_answer(&file, content)?;
            let objection = |flaw| Finding::Objection(format!("{} has {flaw}", file.name));
            checked.test.findings.extend(flaws.iter().map(objection));
            checked.test.findings.extend(compare(problem, &test, &file.name, &answer)?);
        }
        Ok(())
    }
}

/// The test whose answer is its first answer file. Even that must satisfy the checker.
fn trust_first(
    problem: &Problem,
    input: Bytes<'static>,
    answers: &mut impl Iterator<Item = (TestFile, Unread)>,
    findings: &mut Vec<Finding>,
) -> Result<Test, InputError> {
    let (file, content) = answers.next().expect("it has an answer file");
    let test = Test { input, answer: problem.read_answer(&file, content)?.0, game: None };
    findings.extend(compare(problem, &test, &file.name, &test.answer)?);
    Ok(test)
}

/// What the checker finds wrong with an answer file, once the reference's own has been confirmed.
fn compare(
    problem: &Problem,
    test: &Test,
    name: &Name,
    answer: &Answer,
) -> Result<Vec<Finding>, InputError> {
    let comparison = problem.checker().check(&test.input, &test.answer, answer)?;
    let mut values = HashMap::new();
    for mismatch in &comparison.mismatches {
        let evidence = problem.reference().confirm_answer(test, mismatch.case)?;
        values.extend(evidence.map(|it| {
            (mismatch.case, CaseValue { value: it.value, is_confirmed: it.is_confirmed })
        }));
    }
    Ok(Finding::from_comparison(name, comparison, |case| values.get(&case).copied()))
}

impl Checked {
    /// The work that it stands for.
    pub fn work(&self) -> WorkStats {
        WorkStats {
            bytes: self.bytes,
            cases: self.facts.map_or(1, |it| it.cases()),
            ..WorkStats::default()
        }
    }
}
