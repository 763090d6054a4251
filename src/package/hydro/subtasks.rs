//! Hydro's tests and their points, as `config.yaml` lists them or as their names imply.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_saphyr::{Location, Spanned};

use super::settings::{Case, Kind, Settings, Subtask};
use crate::package::folder::Folder;
use crate::package::groups::{self, add_subtasks};
use crate::package::values::Points;
use crate::package::{Package, PackageError, PackageTest, Scoring};
use crate::support::natural::NaturalKey;
use crate::testset::{Layout, Role};

const FULL_SCORE: f64 = 100.0;

/// The tests that lie in the folder, in natural order. They count only if none are listed.
pub fn find_cases(folder: &Folder) -> Result<Vec<Case>, PackageError> {
    let folders = ["", "input", "output"].into_iter().filter(|it| folder.has_folder(it));
    let files = folders.map(|it| folder.list(it)).collect::<Result<Vec<_>, _>>()?.concat();
    let files = files.into_iter().filter(|it| !folder.has_folder(it));
    let mut names: Vec<_> =
        files.map(PathBuf::into_os_string).flat_map(|it| it.into_string()).collect();
    names.sort_by_cached_key(|name| NaturalKey::of(name.as_bytes()));

    let layout = Layout::default();
    let role = |name: &String| layout.suggested_role(name.as_bytes());
    let (answers, mut inputs): (Vec<_>, Vec<_>) =
        names.into_iter().partition(|it| role(it) == Role::Answer);
    // A name such as `1.txt` is an input's if an answer goes with it.
    inputs.retain(|it| role(it) == Role::Input || it.to_lowercase().ends_with(".txt"));
    let answer_of: HashMap<_, _> = layout.pair(&inputs, &answers).into_iter().collect();
    let case = |(at, input): (usize, String)| {
        let output = answer_of.get(&at).map(|&answer| answers[answer].clone());
        let is_test = output.is_some() || layout.names_an_input(input.as_bytes());
        let input = Spanned::new(input, Location::UNKNOWN, Location::UNKNOWN);
        is_test.then_some(Case { input, output, score: None, time: None, memory: None })
    };
    Ok(inputs.into_iter().enumerate().filter_map(case).collect())
}

/// The number of the subtask in a name such as `a2-7.in`.
fn subtask_in_name(input: &str) -> Option<u64> {
    let is_digit = |it: char| it.is_ascii_digit();
    let stem = input.split('.').rfind(|part| part.ends_with(is_digit))?;
    let before = stem.trim_end_matches(is_digit).strip_suffix(['-', '_'])?;
    before[before.trim_end_matches(is_digit).len()..].parse().ok()
}

/// The subtasks in the order of their numbers, each with its cases.
fn arrange(settings: Settings, found: Vec<Case>) -> Vec<Subtask> {
    if let Some(cases) = settings.cases.filter(|it| !it.is_empty()) {
        return vec![Subtask { r#type: Some(Kind::Sum), cases, ..Subtask::default() }];
    }
    let mut subtasks = settings.subtasks.unwrap_or_default();
    if subtasks.iter().all(|it| it.cases.is_empty()) {
        subtasks.retain(|it| it.id.is_some());
        for case in found {
            let named = subtask_in_name(&case.input.value);
            let id = named.or(Some(1));
            match subtasks.iter_mut().find(|it| it.id == id) {
                Some(subtask) => subtask.cases.push(case),
                None => {
                    let kind = if named.is_some() { Kind::Min } else { Kind::Sum };
                    subtasks.push(Subtask {
                        id,
                        r#type: Some(kind),
                        cases: vec![case],
                        ..Subtask::default()
                    });
                }
            }
        }
    }
    if subtasks.iter().all(|it| it.id.is_some()) {
        subtasks.sort_by_key(|it| it.id);
    }
    subtasks
}

/// Shares what the stated scores leave of `total` among the others, in whole points, of which the
/// last get one more. A score of 0 counts as not stated.
fn share(total: f64, stated: impl Iterator<Item = Option<Points>>) -> Vec<f64> {
    let mut scores: Vec<_> = stated.map(|it| it.map_or(0.0, |it| it.0)).collect();
    let mut left = (total - scores.iter().sum::<f64>()).max(0.0);
    let mut open = scores.iter().filter(|&&it| it == 0.0).count() as f64;
    for score in scores.iter_mut().filter(|it| **it == 0.0) {
        *score = (left / open).floor();
        (left, open) = (left - *score, open - 1.0);
    }
    scores
}

pub fn add(
    folder: &Folder,
    file: &str,
    settings: Settings,
    found: Vec<Case>,
    template: &PackageTest,
    package: &mut Package,
) -> Result<(), PackageError> {
    let subtasks = arrange(settings, found);
    let scores = share(FULL_SCORE, subtasks.iter().map(|it| it.score));
    let (mut groups, mut index_of) = (Vec::new(), HashMap::new());
    for ((number, subtask), score) in (1..).zip(&subtasks).zip(scores) {
        let stated = subtask.cases.iter().map(|it| it.score);
        let own_scores =
            || stated.clone().map(|it| it.map(|it| it.0).filter(|&it| it > 0.0).unwrap_or(score));
        let (scoring, points) = match subtask.r#type.unwrap_or(Kind::Min) {
            Kind::Sum => (Scoring::Sum, share(score, stated.clone())),
            Kind::Max => (Scoring::Max, own_scores().collect()),
            Kind::Min => (
                Scoring::AllOrNothing(own_scores().fold(score, f64::min)),
                vec![0.0; subtask.cases.len()],
            ),
        };
        let mut tests = Vec::new();
        for (case, points) in subtask.cases.iter().zip(points) {
            let time_limit = case.time.or(subtask.time).map(|it| it.0);
            let memory_limit = case.memory.or(subtask.memory).map(|it| it.0);
            // A case that several subtasks have is run once.
            let key = (&case.input.value, &case.output, time_limit, memory_limit);
            let index = *index_of.entry(key).or_insert(package.tests.len());
            if index == package.tests.len() {
                let (checker, validators) = (template.checker.clone(), template.validators.clone());
                package.tests.push(PackageTest {
                    time_limit,
                    memory_limit,
                    checker,
                    validators,
                    ..files(folder, file, case)?
                });
            }
            tests.push((index, points));
        }
        let needs =
            subtask.r#if.iter().flatten().map(|it| (it.value.to_string(), it.referenced.line()));
        let name = subtask.id.unwrap_or(number).to_string();
        groups.push(groups::Subtask { name, scoring, tests, needs: needs.collect() });
    }
    add_subtasks(folder, file, package, groups)
}

/// A test with a case's files. An answer that is named must be there.
fn files(folder: &Folder, file: &str, case: &Case) -> Result<PackageTest, PackageError> {
    let test = || {
        let output = case.output.as_ref().filter(|it| !["", "/dev/null"].contains(&it.as_str()));
        let answer = output.map(|it| folder.named_path(it)).transpose()?;
        let (name, input) = folder.named_path(&case.input.value)?;
        Ok(PackageTest { name, input, answer, ..PackageTest::default() })
    };
    match case.input.referenced {
        Location::UNKNOWN => test(),
        place => test().map_err(folder.blame(file, place.line())),
    }
}
