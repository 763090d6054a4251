//! Solves every input of a set, and reads every answer file.

use std::io;

use foldhash::{HashMap, HashMapExt};

use super::backlog::{Backlog, Push};
use super::{Audits, Finding, Verification, VerifiedTest};
use crate::engine::WorkStats;
use crate::error::{Fault, InputError, Remedy, TestFault};
use crate::input::{Name, Source};
use crate::problem::games::GameParts;
use crate::problem::{Answer, Queued, Summary};
use crate::support::workers::SeenEnough;
use crate::testset::{Found, Pairing, TestFile, TestSet};

/// The files of a set, once they have been read. Each has its place in the order of the walk.
#[derive(Default)]
pub struct Files {
    pub inputs: Vec<Input>,
    pub answers: Vec<AnswerFile>,
    pub others: Vec<Name>,
    /// Those of the others that are of no known kind.
    unrecognised: Vec<Name>,
    /// Files that are at fault by themselves.
    strays: Vec<(usize, VerifiedTest)>,
    unreadable: Vec<(Name, InputError)>,
}

pub struct Input {
    place: usize,
    pub file: TestFile,
    pub test: VerifiedTest,
    pub summary: Option<Summary>,
    /// Why the test could not be checked, if the machine is at fault. It then gets no status.
    pub failure: Option<Box<InputError>>,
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
        let mut input =
            Self { place: *place, file: file.clone(), test, summary: None, failure: None };
        match solved {
            Ok(mut summary) => {
                input.test.solved = Some((summary.facts.game, summary.facts.cases()));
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
            false => self.failure = Some(Box::new(error)),
        }
    }

    /// Notes that it has no answer file. If no game was named, it may then be of another problem.
    pub fn note_missing_answer(&mut self, detects: bool) {
        if let Some(Finding::Invalid(error)) = self.test.findings.first_mut()
            && detects
            && self.file.start.game().is_none()
            && !matches!(error.fault, Fault::Test(TestFault::BadFile(_)))
        {
            error.remedy = Some(Box::new(Remedy::GiveReference));
        }
        self.test.findings.push(Finding::NoAnswer);
    }

    fn says_the_same_as(&self, other: &Self) -> bool {
        let content = |summary: &Summary| summary.facts.hash;
        self.summary.as_ref().map(content) == other.summary.as_ref().map(content)
            && self.test.findings.len() == other.test.findings.len()
    }
}

impl Files {
    /// Reads a set, up to the first file at which `gives_up` holds.
    pub fn read(
        games: &GameParts,
        tests: &TestSet,
        checks_answers: bool,
        gives_up: &mut dyn FnMut(&Found<'_>) -> bool,
        progress: &mut dyn FnMut(WorkStats),
    ) -> Self {
        let (mut files, mut place) = (Self::default(), 0);
        let mut walk = |push: Push<'_>| {
            let mut backlog = Backlog::new(tests.layout());
            let (Ok(()) | Err(SeenEnough)) = tests.walk_for_verify(|found| {
                place += 1;
                let mut read_answer = |file, source: io::Result<Source<'static, '_>>| {
                    let content = source.and_then(|source| games.read_answer(&file, source));
                    if let (true, Ok((Answer::Winners(winners), _))) = (file.is_piped, &content) {
                        backlog.add_answer(&file.name, winners.clone(), push);
                    }
                    files.answers.push(AnswerFile { place, file, content });
                };
                match found {
                    _ if gives_up(&found) => return Err(SeenEnough),
                    Found::Input(mut file, source) => {
                        if let Some(answer) = file.answer.take().filter(|_| checks_answers) {
                            read_answer(file.clone(), Ok(Source::Bytes(answer.1)));
                        }
                        let is_read_once = checks_answers && file.is_piped;
                        let queued = Queued { place, file, claims: None };
                        match source {
                            Ok(source) if is_read_once => backlog.add_input(queued, source, push),
                            source => push(queued, source),
                        }
                    }
                    Found::Answer(file, source) if checks_answers => read_answer(file, source),
                    Found::SideFile(name) => files.others.push(name),
                    Found::Unrecognised(name) => {
                        files.others.push(name.clone());
                        files.unrecognised.push(name);
                    }
                    Found::JsonLines(name) => {
                        let reason = "a long pipe must hold JSON Lines alone and uncompressed";
                        files.unreadable.push((name, io::Error::other(reason).into()));
                    }
                    Found::Unreadable(name, error) => files.unreadable.push((name, error.into())),
                    Found::Answer(..)
                    | Found::SideFileElsewhere(_)
                    | Found::ArchiveElsewhere
                    | Found::Pause => {}
                }
                Ok(())
            });
            backlog.finish(push);
        };
        let mut keep = |queued: &Queued, solved| files.inputs.push(Input::new(queued, solved));
        games.survey_all(&mut walk, &mut keep, progress);
        // The backlog hands some inputs on late.
        files.inputs.sort_unstable_by_key(|input| input.place);
        files.drop_repeats();
        files
    }

    fn test_files(&self) -> (Vec<&TestFile>, Vec<&TestFile>) {
        (
            self.inputs.iter().map(|it| &it.file).collect(),
            self.answers.iter().map(|it| &it.file).collect(),
        )
    }

    pub fn pair(&self, tests: &TestSet) -> Pairing {
        let (inputs, answers) = self.test_files();
        tests.pair(&inputs, &answers)
    }

    /// Whether some of them make up a test of no game.
    #[cfg(unix)]
    pub fn has_other_tests(&self, tests: &TestSet, pairing: &Pairing) -> bool {
        let (inputs, answers) = self.test_files();
        tests.which_are_of_games(&inputs, &answers, pairing).contains(&false)
            || !tests.overlooked((&inputs, &answers), pairing, &self.unrecognised).is_empty()
    }

    /// Keeps the first file of each name. On disk the others are the same file, which two paths
    /// lead to. In an archive they are a finding unless they say the same.
    fn drop_repeats(&mut self) {
        for (first, repeat) in split_off_repeats(&mut self.inputs, |input| &input.test.name) {
            let is_copy = self.inputs[first].says_the_same_as(&repeat);
            if let Some(error) = repeat.failure {
                self.unreadable.push((repeat.test.name, *error));
            } else if repeat.file.is_archived && !is_copy {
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

    pub fn into_verification(self, audits: &mut Audits) -> Verification {
        let Self { inputs, others, strays: mut tests, mut unreadable, .. } = self;
        tests.reserve(inputs.len());
        for Input { place, test, summary, failure, .. } in inputs {
            summary.inspect(|summary| audits.add(&test.name, summary.facts, false));
            match failure {
                Some(error) => unreadable.push((test.name, *error)),
                None => tests.push((place, test)),
            }
        }
        tests.sort_by_key(|&(place, _)| place);
        let tests = tests.into_iter().map(|(_, test)| test).collect();
        Verification { tests, others, unreadable, audits: Vec::new() }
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
    let (mut indices, mut kept, mut firsts) = (indices.into_iter(), 0, Vec::new());
    let is_repeat = |_: &mut T| {
        let first = indices.next().filter(|&index| index < kept);
        kept += usize::from(first.is_none());
        firsts.extend(first);
        first.is_some()
    };
    let repeats: Vec<_> = files.extract_if(.., is_repeat).collect();
    firsts.into_iter().zip(repeats).collect()
}
