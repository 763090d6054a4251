//! A testset: its limits, its tests and their groups.

use std::ffi::OsString;
use std::path::PathBuf;

use super::SETTINGS;
use super::element::Element;
use crate::package::folder::{in_brief, is_plain};
use crate::package::groups::{Subtask, add_subtasks};
use crate::package::values::{Limit, Points};
use crate::package::{Package, PackageError, PackageTest, Scoring, TimeRule};
use crate::problem::{CheckerSpec, ValidatorSpec};

/// Keeps a damaged count from filling the memory with the names of missing tests.
const MAX_TESTS: usize = 1_000_000;

pub fn read(
    testset: Element<'_>,
    checker: &CheckerSpec,
    validators: &[PathBuf],
    package: &mut Package,
) -> Result<(), PackageError> {
    let limit = |name| testset.first(name).map(|it| it.parse::<Limit>(it.text())).transpose();
    if let Some(milliseconds) = limit("time-limit")? {
        package.time_limit = TimeRule::Fixed(milliseconds.seconds() / 1000);
    }
    package.memory_limit = limit("memory-limit")?.map(|bytes| bytes.0 as u64);

    let (folder, described) = (testset.folder, testset.all("tests/test"));
    let (inputs, answers) =
        (testset.child("input-path-pattern")?, testset.first("answer-path-pattern"));
    let testset_name = testset.get("name").unwrap_or("tests");
    let (mut groups, mut missing) = (Vec::<Subtask>::new(), Vec::new());
    for number in 1..=count(testset, described.len())? {
        let description = described.get(number - 1);
        let group = description.and_then(|it| it.get("group"));
        let input = fill(inputs, number)?;
        let answer = answers.map_or(Ok(input.with_added_extension("a")), |it| fill(it, number))?;
        let group_name = group.unwrap_or(testset_name);
        let at = groups.iter().position(|it| it.name == group_name).unwrap_or_else(|| {
            groups.push(Subtask {
                name: group_name.into(),
                scoring: Scoring::Unscored,
                tests: Vec::new(),
                needs: Vec::new(),
            });
            groups.len() - 1
        });
        if !folder.has(&input) {
            missing.push(input);
            continue;
        }
        groups[at].tests.push((
            package.tests.len(),
            description.map_or(Ok(None), |&it| points(it))?.unwrap_or(0.0),
        ));

        let flags = ["--testset", testset_name]
            .into_iter()
            .chain(group.into_iter().flat_map(|it| ["--group", it]));
        let validator = |path: &PathBuf| {
            ValidatorSpec::Program(
                [path.into()].into_iter().chain(flags.clone().map(OsString::from)).collect(),
            )
        };
        let validators = validators.iter().map(validator).collect();
        package.tests.push(PackageTest {
            checker: checker.clone(),
            validators,
            ..folder.test(input, answer)?
        });
    }
    package.unsupported.extend(in_brief(&missing).map(|files| {
        format!("{files}: not generated; take the full package, or run its doall.sh")
    }));
    score(testset, &mut groups)?;
    add_subtasks(folder, SETTINGS, package, groups)
}

/// How many tests there are, given how many are described one by one.
fn count(testset: Element<'_>, described: usize) -> Result<usize, PackageError> {
    let Some(count) = testset.first("test-count") else { return Ok(described) };
    match count.parse(count.text())? {
        stated if stated > MAX_TESTS => Err(count.error(format!("it is more than {MAX_TESTS}"))),
        stated if described > 0 && stated != described => {
            Err(count.error(format!("it is {stated}, but <tests> lists {described}")))
        }
        stated => Ok(stated),
    }
}

/// The path that a pattern such as `tests/%02d` gives to a test.
fn fill(pattern: Element<'_>, number: usize) -> Result<PathBuf, PackageError> {
    let parts = pattern.text().split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        Some((before, if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() }, after))
    });
    match parts
        .map(|(before, width, after)| PathBuf::from(format!("{before}{number:0width$}{after}")))
    {
        Some(path) if is_plain(&path) => Ok(path),
        Some(_) => Err(pattern.error("it leads outside the package".into())),
        None => Err(pattern.error("expected a path with %d or %02d in it".into())),
    }
}

fn points(element: Element<'_>) -> Result<Option<f64>, PackageError> {
    element.get("points").map(|text| Ok(element.parse::<Points>(text)?.0)).transpose()
}

/// Gives the groups their points and dependencies.
fn score(testset: Element<'_>, groups: &mut [Subtask]) -> Result<(), PackageError> {
    let total = |group: &Subtask| group.tests.iter().map(|(_, points)| points).sum::<f64>();
    groups.iter_mut().filter(|it| total(it) > 0.0).for_each(|it| it.scoring = Scoring::Sum);
    let mut described = testset.all("groups/group");
    let is_empty = |name: Option<&str>| groups.iter().all(|it| Some(&*it.name) != name);
    // A group with no tests has no column, and every program passes it.
    let empty: Vec<_> = described.extract_if(.., |it| is_empty(it.get("name"))).collect();
    for element in described {
        let name = element.require("name")?;
        let Some(group) = groups.iter_mut().find(|it| it.name == name) else { continue };
        match (element.get("points-policy"), points(element)?.unwrap_or(total(group))) {
            (Some("complete-group"), points) if points > 0.0 => {
                group.scoring = Scoring::AllOrNothing(points);
            }
            (Some("complete-group" | "each-test") | None, _) => {}
            (Some(other), _) => return Err(element.error(format!("{other:?} is no points policy"))),
        }
        for dependency in element.all("dependencies/dependency") {
            let name = dependency.require("group")?;
            if empty.iter().all(|it| it.get("name") != Some(name)) {
                group.needs.push((name.into(), dependency.line()));
            }
        }
    }
    Ok(())
}
