//! Polygon's packages, which `problem.xml` describes.

mod element;
mod testset;

use std::path::{Path, PathBuf};

use roxmltree::Document;

use super::expectation::FAILURES;
use super::features::{INCLUDED_CODE, INTERACTIVE, MULTI_PASS};
use super::folder::Folder;
use super::{Expectation, Package, PackageError, Submission, standard_checkers};
use crate::input::Name;
use crate::problem::CheckerSpec;
use crate::process::FileIo;
use crate::process::Verdict::{MemoryLimit, RuntimeError, TimeLimit, WrongAnswer};
use element::Element;

const SETTINGS: &str = "problem.xml";
pub const MARKERS: &[&str] = &[SETTINGS];

pub fn read(folder: &Folder) -> Result<Option<Package>, PackageError> {
    let text = folder.text(SETTINGS)?;
    // Other tools have a file of this name too.
    if !["short-name", "<judging", "<testset"].iter().any(|it| text.contains(it)) {
        return Ok(None);
    }
    let document = Document::parse(&text).map_err(|error| {
        // An element that is left open is found only at the end, and comes with no place.
        let has_place = error.to_string().contains(&error.pos().to_string());
        let line = if has_place { error.pos().row.into() } else { text.lines().count() as u64 };
        folder.error(SETTINGS, error).at_line(line)
    })?;
    let problem = Element::root(&document, folder);
    let testsets = problem.all("judging/testset");
    let main = testsets.iter().position(|it| it.get("name") == Some("tests")).unwrap_or(0);
    let Some(&testset) = testsets.get(main) else { return Ok(None) };

    let mut package = Package { unsupported: unsupported(problem), ..folder.package() };
    for (_, other) in testsets.iter().enumerate().filter(|&(at, _)| at != main) {
        package.skipped.push(format!("the testset {:?}", other.get("name").unwrap_or_default()));
    }
    package.file_io = file_io(problem.child("judging")?)?;
    if folder.has_folder("files") {
        package.include_folders.push(folder.path("files")?);
    }
    let checker = checker(problem, &mut package)?;
    let mut validators = Vec::new();
    // Older packages have one validator, outside any list.
    for validator in
        [problem.all("assets/validators/validator"), problem.all("assets/validator")].concat()
    {
        validators.extend(program(validator, &mut package.skipped)?);
    }
    testset::read(testset, &checker, &validators, &mut package)?;
    for solution in problem.all("assets/solutions/solution") {
        add_solution(solution, &mut package)?;
    }
    Ok(Some(package))
}

fn unsupported(problem: Element<'_>) -> Vec<String> {
    let has = |path| problem.first(path).is_some();
    let runs = problem.first("judging").and_then(|it| it.get("run-count"));
    let users = problem.all("files/resources/file/assets/asset");
    let features = [
        (has("assets/interactor"), INTERACTIVE),
        (runs.is_some_and(|it| it != "1"), MULTI_PASS),
        (users.iter().any(|it| it.get("name") == Some("solution")), INCLUDED_CODE),
        (has("assets/scorer"), "it has a custom scorer"),
    ];
    features.into_iter().filter(|it| it.0).map(|it| it.1.into()).collect()
}

fn file_io(judging: Element<'_>) -> Result<Option<FileIo>, PackageError> {
    let file = |key, stream| match judging.get(key).filter(|&name| name != stream) {
        Some(name) if Path::new(name).file_name() != Some(name.as_ref()) => {
            Err(judging.error(format!("its {key} must be a name without a folder")))
        }
        name => Ok(name.map(String::from)),
    };
    let (input, output) = (file("input-file", "stdin")?, file("output-file", "stdout")?);
    Ok((input.is_some() || output.is_some()).then_some(FileIo { input, output }))
}

/// Where the source of a checker, a validator or a solution is. If it cannot be built, `faults` is
/// told why.
fn program(asset: Element<'_>, faults: &mut Vec<String>) -> Result<Option<PathBuf>, PackageError> {
    let source = asset.child("source")?;
    let file = Path::new(source.require("path")?);
    if matches!(source.get("type"), Some("python.2" | "python.pypy2")) {
        faults.push(format!("{}: it is in Python 2", Name::from(file)));
        return Ok(None);
    }
    asset.folder.program(file, faults).map_err(source.blame())
}

fn checker(problem: Element<'_>, package: &mut Package) -> Result<CheckerSpec, PackageError> {
    let Some(checker) = problem.first("assets/checker") else { return Ok(CheckerSpec::default()) };
    if let Some(kind) = checker.get("type").filter(|&it| it != "testlib") {
        package.unsupported_checker.push(format!("its checker is of the type {kind:?}"));
    }
    // Ours saves building testlib, and starting a process for each output.
    let standard =
        checker.get("name").and_then(|it| it.strip_prefix("std::")?.strip_suffix(".cpp"));
    if let Some(ours) = standard.and_then(standard_checkers::equivalent) {
        return Ok(ours);
    }
    let program = program(checker, &mut package.unsupported_checker)?;
    Ok(program.map(|path| CheckerSpec::Testlib(vec![path.into()])).unwrap_or_default())
}

fn add_solution(solution: Element<'_>, package: &mut Package) -> Result<(), PackageError> {
    let name = Name::from(Path::new(solution.child("source")?.require("path")?));
    let tag = solution.require("tag")?;
    let expectation = match tag {
        "main" | "accepted" => Expectation::pass(),
        "rejected" => Expectation::failing(FAILURES, &[]),
        "wrong-answer" | "presentation-error" => Expectation::failing(&[WrongAnswer], &[]),
        "time-limit-exceeded" => Expectation::failing(&[TimeLimit], &[]),
        "time-limit-exceeded-or-accepted" => Expectation::failing(&[], &[TimeLimit]),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            Expectation::failing(&[TimeLimit, MemoryLimit], &[])
        }
        "memory-limit-exceeded" => Expectation::failing(&[MemoryLimit], &[]),
        "runtime-error" => Expectation::failing(&[RuntimeError], &[]),
        _ => {
            package.skipped.push(format!("{name}: it is tagged {tag:?}"));
            return Ok(());
        }
    };
    if let Some(path) = program(solution, &mut package.skipped)? {
        if tag == "main" {
            package.reference = Some(vec![path.clone().into()]);
        }
        package.submissions.push(Submission { name, path, expectation });
    }
    Ok(())
}
