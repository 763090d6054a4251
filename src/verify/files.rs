//! The first pass: solves every input of a suite, and reads every answer file.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;

use super::answer_file::AnswerFile;
use super::solved::{Solved, Survey, Tally};
use super::{Problem, Report, Test};
use crate::engine::{Engine, Part, Work};
use crate::error::{Fault, InputError};
use crate::input::Name;
use crate::suite::{Found, Member, Suite};

/// A suite after the first pass. Each file has its place in the order of the walk.
#[derive(Default)]
pub struct Files {
    pub inputs: Vec<Input>,
    pub answers: Vec<Answer>,
    /// Files that are at fault by themselves.
    pub strays: Vec<(usize, Test)>,
    pub report: Report,
}

pub struct Input {
    pub place: usize,
    pub test: Test,
    pub solved: Option<Solved>,
    /// Why the test could not be checked, if the machine is at fault. It then gets no status.
    pub failure: Option<InputError>,
    is_archived: bool,
}

pub struct Answer {
    pub place: usize,
    pub member: Member,
    pub file: io::Result<AnswerFile>,
}

impl Input {
    /// Takes an error in the input for a problem of the test, unless it is the machine's.
    pub fn fail(&mut self, error: InputError) {
        match error.fault {
            Fault::Test(_) => self.test.problems.push(Problem::Input(error)),
            Fault::Machine(_) => self.failure = Some(error),
        }
    }
}

impl Files {
    pub fn read(
        engine: &Engine,
        suite: &Suite,
        survey: &Survey,
        progress: &mut dyn FnMut(Work),
    ) -> Self {
        let (mut files, mut tally) = (Self::default(), Tally::default());
        let collect = |part: Part<'_, Survey>| {
            progress(part.work);
            let (place, member) = (part.input.place, &part.input.member);
            let Some(outcome) = tally.add(survey, part) else { return Ok(()) };
            let test = Test { name: member.name.clone(), solved: None, problems: Vec::new() };
            let is_archived = member.is_archived;
            let mut input = Input { place, test, solved: None, failure: None, is_archived };
            match outcome {
                Ok((solved, problems)) => {
                    input.test.solved = Some((solved.game, solved.winners.len()));
                    (input.solved, input.test.problems) = (Some(solved), problems);
                }
                Err(error) => input.fail(error),
            }
            files.inputs.push(input);
            Ok::<_, Infallible>(())
        };
        let (games, mut place) = (&engine.options().games, 0);
        let Ok(()) = engine.run(survey, collect, |feed| {
            suite.walk(|found| {
                place += 1;
                match found {
                    Found::Input(member, source) => {
                        feed.push(survey.input(place, member), source)?;
                    }
                    Found::Answer(member, source) if survey.checks_answers => {
                        let file = source.and_then(|source| AnswerFile::read(source, games));
                        files.answers.push(Answer { place, member, file });
                    }
                    Found::SideFile(name) | Found::Stranger(name) => files.report.others.push(name),
                    Found::Unreadable(name, error) => {
                        files.report.unreadable.push((name, error.into()));
                    }
                    Found::Answer(..) | Found::Pause => {}
                }
                Ok(())
            })
        });
        files.drop_repeats();
        files
    }

    /// Keeps the first file of each name. On disk the others are the same file, which two paths
    /// lead to. In an archive they are a problem unless they say the same.
    fn drop_repeats(&mut self) {
        let hash = |input: &Input| input.solved.as_ref().map(|solved| solved.hash);
        let repeats = split_off_repeats(&mut self.inputs, |input| &input.test.name);
        for (first, repeat) in repeats {
            let is_copy = hash(&self.inputs[first]) == hash(&repeat)
                && self.inputs[first].test.problems.len() == repeat.test.problems.len();
            if let Some(error) = repeat.failure {
                self.report.unreadable.push((repeat.test.name, error));
            } else if repeat.is_archived && !is_copy {
                self.add_stray(repeat.place, repeat.test.name, Problem::RepeatedName);
            }
        }
        for (first, repeat) in split_off_repeats(&mut self.answers, |answer| &answer.member.name) {
            let is_copy = match (&self.answers[first].file, &repeat.file) {
                (Ok(first), Ok(repeat)) => first.agrees_with(repeat),
                _ => false,
            };
            if repeat.member.is_archived && !is_copy {
                self.add_stray(repeat.place, repeat.member.name, Problem::RepeatedName);
            }
        }
    }

    pub fn add_stray(&mut self, place: usize, name: Name, problem: Problem) {
        self.strays.push((place, Test { name, solved: None, problems: vec![problem] }));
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
