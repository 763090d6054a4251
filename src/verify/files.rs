//! Solves every input of a set, and reads every answer file.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;

use super::{Audit, Finding, Verification, VerifiedTest};
use crate::engine::WorkStats;
use crate::error::InputError;
use crate::input::{Name, Source};
use crate::problem::{Answer, Queued, SetSolver, Summary};
use crate::testset::{Found, TestFile, TestSet};

/// The files of a set, once they have been read. Each has its place in the order of the walk.
#[derive(Default)]
pub struct Files {
    pub inputs: Vec<Input>,
    pub answers: Vec<AnswerFile>,
    pub others: Vec<Name>,
    /// Files that are at fault by themselves.
    strays: Vec<(usize, VerifiedTest)>,
    unreadable: Vec<(Name, InputError)>,
}

pub struct Input {
    place: usize,
    is_archived: bool,
    pub test: VerifiedTest,
    pub summary: Option<Summary>,
    /// Why the test could not be checked, if the machine is at fault. It then gets no status.
    pub failure: Option<InputError>,
}

pub struct AnswerFile {
    pub place: usize,
    pub file: TestFile,
    /// What it says, and the flaws in its form.
    pub content: io::Result<(Answer, Vec<String>)>,
}

impl Input {
    fn new(Queued { place, file, .. }: &Queued, solved: Result<Summary, InputError>) -> Self {
        let test = VerifiedTest { name: file.name.clone(), solved: None, findings: Vec::new() };
        let is_archived = file.is_archived;
        let mut input = Self { place: *place, is_archived, test, summary: None, failure: None };
        match solved {
            Ok(mut summary) => {
                input.test.solved = summary.facts.map(|it| (it.game, it.wins[0] + it.wins[1]));
                input.test.findings.extend(summary.objections.drain(..).map(Finding::Objection));
                input.summary = Some(summary);
            }
            Err(error) => input.fail(error),
        }
        input
    }

    /// Takes an error for a finding about the test, unless it is the machine's.
    pub fn fail(&mut self, error: InputError) {
        match error.is_test_fault() {
            true => self.test.findings.push(Finding::Invalid(error)),
            false => self.failure = Some(error),
        }
    }

    fn says_the_same_as(&self, other: &Self) -> bool {
        let content = |summary: &Summary| (summary.facts.map(|it| it.hash), summary.input.to_vec());
        self.summary.as_ref().map(content) == other.summary.as_ref().map(content)
            && self.test.findings.len() == other.test.findings.len()
    }
}

impl Files {
    pub fn read(
        solver: &dyn SetSolver,
        tests: &TestSet,
        checks_answers: bool,
        progress: &mut dyn FnMut(WorkStats),
    ) -> Self {
        let (mut files, mut place) = (Self::default(), 0);
        let mut walk = |push: &mut dyn FnMut(Queued, io::Result<Source<'static, '_>>)| {
            let Ok(()) = tests.walk_for_verify(|found| {
                place += 1;
                match found {
                    Found::Input(file, source) => {
                        let confirms_all = checks_answers && file.is_piped;
                        push(Queued { place, file, confirms_all }, source);
                    }
                    Found::Answer(file, source) if checks_answers => {
                        let content = source.and_then(|source| solver.read_answer(&file, source));
                        files.answers.push(AnswerFile { place, file, content });
                    }
                    Found::SideFile(name) | Found::Unrecognised(name) => files.others.push(name),
                    Found::Unreadable(name, error) => files.unreadable.push((name, error.into())),
                    Found::Answer(..) | Found::Pause => {}
                }
                Ok::<_, Infallible>(())
            });
        };
        let mut keep = |queued: &Queued, solved| files.inputs.push(Input::new(queued, solved));
        solver.solve_all(&mut walk, &mut keep, progress);
        files.drop_repeats();
        files
    }

    /// Keeps the first file of each name. On disk the others are the same file, which two paths
    /// lead to. In an archive they are a finding unless they say the same.
    fn drop_repeats(&mut self) {
        for (first, repeat) in split_off_repeats(&mut self.inputs, |input| &input.test.name) {
            let is_copy = self.inputs[first].says_the_same_as(&repeat);
            if let Some(error) = repeat.failure {
                self.unreadable.push((repeat.test.name, error));
            } else if repeat.is_archived && !is_copy {
                self.add_stray(repeat.place, repeat.test.name, Finding::RepeatedName);
            }
        }
        for (first, repeat) in split_off_repeats(&mut self.answers, |answer| &answer.file.name) {
            let is_copy = match (&self.answers[first].content, &repeat.content) {
                (Ok((first, _)), Ok((repeat, _))) => first.is_same_as(repeat),
                _ => false,
            };
            if repeat.file.is_archived && !is_copy {
                self.add_stray(repeat.place, repeat.file.name, Finding::RepeatedName);
            }
        }
    }

    pub fn add_stray(&mut self, place: usize, name: Name, finding: Finding) {
        self.strays.push((place, VerifiedTest { name, solved: None, findings: vec![finding] }));
    }

    pub fn into_verification(self, set: &TestSet) -> Verification {
        let Self { inputs, others, strays: mut tests, mut unreadable, .. } = self;
        let facts =
            || inputs.iter().filter_map(|it| Some((&it.test.name, it.summary.as_ref()?.facts?)));
        let audits = set.game_list().iter().filter_map(|&game| Audit::of(game, facts())).collect();
        for Input { place, test, failure, .. } in inputs {
            match failure {
                Some(error) => unreadable.push((test.name, error)),
                None => tests.push((place, test)),
            }
        }
        tests.sort_by_key(|&(place, _)| place);
        let tests = tests.into_iter().map(|(_, test)| test).collect();
        Verification { tests, others, unreadable, audits }
    }
}

/// Removes each file whose name an earlier one has, and gives it with the new index of that one.
fn split_off_repeats<T>(files: &mut Vec<T>, name: impl Fn(&T) -> &Name) -> Vec<(usize, T)> {
    let mut index_of = HashMap::with_capacity(files.len());
    let index_among_firsts = |file| {
        let next = index_of.len();
        *index_of.entry(name(file)).or_insert(next)
    };
    let indices: Vec<_> = files.iter().map(index_among_firsts).collect();
    let mut repeats = Vec::new();
    for (index, file) in indices.into_iter().zip(std::mem::take(files)) {
        if index == files.len() { files.push(file) } else { repeats.push((index, file)) }
    }
    repeats
}
