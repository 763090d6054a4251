//! Matches the files that a walk has found into tests, and tells which tests are a built-in game's.
//!
//! A test is a game's if it has no answer file, or if its input starts like a case and its answer
//! file names that game's players. Two kinds of test are in doubt, and the others in their folder
//! decide: an unreadable input with a game's answer, and a game's input with a blank answer.

use std::collections::HashSet;
use std::convert::Infallible;

use super::entry::Entry;
use super::names::{self, Parts};
use super::selection::Selection;
use super::{Found, Neighbours, Role, Start, TestFile, TestSet, nearby};
use crate::input::Name;

/// How some inputs and answer files, known by their indices, make up tests.
#[derive(Debug)]
pub struct Pairing {
    /// For each input, its answer files.
    pub answers_of: Vec<Vec<usize>>,
    /// The answer files that lack an input.
    pub orphans: Vec<usize>,
    /// The other answer files without an input, whose names may mean something else.
    pub unrelated: Vec<usize>,
}

/// Files that the walk took for something else, as it knows the content of a game's files only.
#[derive(Debug, Default)]
pub struct Overlooked {
    pub inputs: HashSet<Name>,
    pub answers: HashSet<Name>,
}

impl Overlooked {
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.answers.is_empty()
    }
}

/// What the other tests of a folder say about one that is in doubt.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings {
    has_game_inputs: bool,
    has_other_answers: bool,
}

/// Whether a test whose files start like this is a built-in game's.
pub(super) fn is_of_game(input: Start, answers: &[Start], around: Surroundings) -> bool {
    let is_games_answer = |answer: &Start| match (input, answer) {
        (Start::Game(_), Start::Blank) => !around.has_other_answers,
        (Start::Game(_), _) => input.is_same_game(*answer),
        (_, Start::Game(_)) => around.has_game_inputs,
        _ => false,
    };
    answers.is_empty() || answers.iter().any(is_games_answer)
}

impl TestSet {
    pub(crate) fn pair(&self, inputs: &[&TestFile], answers: &[&TestFile]) -> Pairing {
        let mut answers_of = vec![Vec::new(); inputs.len()];
        let (mut has_input, mut neighbours) = (vec![false; answers.len()], Neighbours::default());
        for (input, answer) in self.layout.pair(&names_of(inputs), &names_of(answers)) {
            answers_of[input].push(answer);
            has_input[answer] = true;
            if !answers[answer].must_pair {
                neighbours.add(answers[answer].name.as_bytes());
            }
        }
        let (orphans, unrelated) =
            (0..answers.len()).filter(|&at| !has_input[at]).partition(|&at| {
                answers[at].must_pair
                    || neighbours.differ_only_in_numbers(answers[at].name.as_bytes())
            });
        Pairing { answers_of, orphans, unrelated }
    }

    /// For each input, whether its test is a built-in game's.
    pub(crate) fn which_are_of_games(
        &self,
        inputs: &[&TestFile],
        answers: &[&TestFile],
        pairing: &Pairing,
    ) -> Vec<bool> {
        let starts = |input: usize| pairing.answers_of[input].iter().map(|&at| answers[at].start);
        let (mut with_games, mut with_others) = (HashSet::new(), HashSet::new());
        let mut has_unreadable_input = false;
        for (index, input) in inputs.iter().enumerate() {
            match input.start {
                Start::Game(_) => drop(with_games.insert(folder_of(&input.name).to_vec())),
                _ => has_unreadable_input |= starts(index).any(|it| it.game().is_some()),
            }
            if starts(index).any(|start| matches!(start, Start::Other)) {
                with_others.insert(folder_of(&input.name));
            }
        }
        if has_unreadable_input && self.is_sharded() {
            with_games = self.folders_with_game_inputs();
        }
        let decide = |(index, input): (usize, &&TestFile)| {
            let folder = folder_of(&input.name);
            let around = Surroundings {
                has_game_inputs: with_games.contains(folder),
                has_other_answers: with_others.contains(folder),
            };
            is_of_game(input.start, &starts(index).collect::<Vec<_>>(), around)
        };
        inputs.iter().enumerate().map(decide).collect()
    }

    /// The folders that hold an input which starts like a case, in any shard.
    fn folders_with_game_inputs(&self) -> HashSet<Vec<u8>> {
        let mut folders = HashSet::new();
        let whole = self.narrowed(Selection::All).with_answers().deferring_json_lines();
        let Ok(()) = whole.walk_for_verify(|found| {
            if let Found::Input(TestFile { name, start: Start::Game(_), .. }, _) = found {
                folders.insert(folder_of(&name).to_vec());
            }
            Ok::<_, Infallible>(())
        });
        folders
    }

    /// Finds the files that are in no test yet, but whose names pair them into one, as `1.txt` and
    /// `1.sol` do.
    pub(crate) fn overlooked(
        &self,
        (inputs, answers): (&[&TestFile], &[&TestFile]),
        pairing: &Pairing,
        unrecognised: &[Name],
    ) -> Overlooked {
        let lone_inputs = inputs.iter().zip(&pairing.answers_of).filter(|(_, its)| its.is_empty());
        let lone_answers = pairing.orphans.iter().chain(&pairing.unrelated).map(|&at| answers[at]);
        let loose = (lone_inputs.map(|(file, _)| (&file.name, Role::Input, file.start)))
            .chain(lone_answers.map(|file| (&file.name, Role::Answer, file.start)))
            .chain(unrecognised.iter().map(|name| (name, Role::Other, Start::Other)));
        let (as_answers, as_inputs): (Vec<_>, Vec<_>) = loose.partition(|(name, role, _)| {
            let entry = Entry::outside_folder(&self.layout, (*name).clone(), 0);
            nearby::may_be_answer(&entry)
                || (*role == Role::Answer && entry.claim.role != Role::Input)
        });
        let [input_names, answer_names] = [&as_inputs, &as_answers]
            .map(|files| files.iter().map(|(name, ..)| name.as_bytes()).collect::<Vec<_>>());
        let pairs = self.layout.pair(&input_names, &answer_names);

        // Beside a game's input, a text such as `1.sol` is likelier to be an editorial.
        let is_in_doubt = |&(input, answer): &(usize, usize)| {
            as_inputs[input].2.game().is_some() && as_answers[answer].1 == Role::Other
        };
        let mut overlooked = Overlooked::default();
        if pairs.iter().all(is_in_doubt) {
            return overlooked;
        }
        for (input, answer) in pairs {
            let ((input, input_role, _), (answer, answer_role, _)) =
                (as_inputs[input], as_answers[answer]);
            overlooked.inputs.extend((input_role != Role::Input).then(|| input.clone()));
            overlooked.answers.extend((answer_role != Role::Answer).then(|| answer.clone()));
        }
        overlooked
    }

    /// Whether an unrecognised file is named as inputs often are, such as `7.txt` or `case07`.
    pub(super) fn is_named_like_numbered_input(&self, name: &Name) -> bool {
        let file = super::claim::FileName::of(Parts::of(name.as_bytes()).file);
        self.layout.claim(name.as_bytes()).role != Role::Answer
            && file.stem.iter().any(u8::is_ascii_digit)
            && names::split_ending(file.stem).is_none_or(|(_, it)| super::claim::is_number(it))
    }
}

fn names_of<'a>(files: &[&'a TestFile]) -> Vec<&'a [u8]> {
    files.iter().map(|file| file.name.as_bytes()).collect()
}

fn folder_of(name: &Name) -> &[u8] {
    Parts::of(name.as_bytes()).parent()
}
