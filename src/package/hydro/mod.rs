//! Hydro's folders of test data, which `config.yaml` describes.

mod settings;
mod subtasks;
pub mod write;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::de::IgnoredAny;
use serde_saphyr::Spanned;

use super::features::{INCLUDED_CODE, INTERACTIVE, MULTI_PASS, OUTPUT_ONLY};
use super::folder::Folder;
use super::{Package, PackageError, PackageTest, TimeRule, standard_checkers};
use crate::problem::{CheckerSpec, CommandLine, ValidatorSpec};
use settings::{Program, Settings};

pub const MARKERS: &[&str] = &["config.yaml", "config.yml"];

/// The kinds of problem besides `default`, each with why we do not support it.
const TYPES: &[(&str, &str)] = &[
    ("interactive", INTERACTIVE),
    ("communication", INTERACTIVE),
    ("submit_answer", OUTPUT_ONLY),
    ("objective", "it is a quiz"),
    ("remote_judge", "another site judges it"),
];

pub fn read(folder: &Folder) -> Result<Option<Package>, PackageError> {
    let file = MARKERS[usize::from(!folder.has(MARKERS[0]))];
    let found = subtasks::find_cases(folder)?;
    if !is_meant_for_hydro(folder, file, !found.is_empty()) {
        return Ok(None);
    }
    let settings: Settings = folder.yaml(file)?;
    let mut package = Package {
        time_limit: TimeRule::Fixed(settings.time.map_or(Duration::from_secs(1), |it| it.0)),
        memory_limit: Some(settings.memory.map_or(256 << 20, |it| it.0)),
        include_folders: vec![folder.path("")?],
        unsupported: unsupported(&settings),
        ..folder.package()
    };
    if !package.unsupported.is_empty() {
        return Ok(Some(package));
    }
    if let Some(name) = settings.filename.as_ref().filter(|it| !it.value.is_empty()) {
        if name.value.contains('/') {
            let reason = "filename must be a name without a folder";
            return Err(folder.error(file, reason).at_line(name.referenced.line()));
        }
        package.file_io = Some(name.value.as_str().into());
    }
    if settings.time_limit_rate.iter().chain(&settings.memory_limit_rate).any(|it| !it.is_empty()) {
        package.skipped.push("its limits for single languages".into());
    }
    let mut template = PackageTest {
        checker: checker(folder, file, &settings, &mut package)?,
        ..PackageTest::default()
    };
    if let Some(validator) = named(&settings.validator) {
        let command = command(folder, file, validator, &mut package.skipped)?;
        template.validators.extend(command.map(ValidatorSpec::Program));
    }
    subtasks::add(folder, file, settings, found, &template, &mut package)?;
    Ok(Some(package))
}

/// Many tools have a `config.yaml`, so this one's keys must show it to be Hydro's. The commoner
/// keys do so only beside tests.
fn is_meant_for_hydro(folder: &Folder, file: &str, has_tests: bool) -> bool {
    let text = folder.text(file).unwrap_or_default();
    let keys: BTreeMap<String, IgnoredAny> = folder.yaml(file).unwrap_or_default();
    // A file that is no YAML still shows its keys, and is then reported.
    let has = |key: &&str| {
        keys.contains_key(*key) || text.lines().any(|it| it.split(':').next() == Some(key))
    };
    let has_any = |keys: &[&str]| keys.iter().any(has);
    let has_type =
        |types: &[(&str, &str)]| has(&"type") && types.iter().any(|it| text.contains(it.0));
    has_any(&["checker_type", "interactor"])
        || has_type(&TYPES[2..])
        || (has_any(&["cases", "subtasks"]) && text.contains("input") && text.contains("output"))
        || (has_tests
            && (has_type(TYPES) || has_any(&["time", "memory", "subtasks", "checker", "filename"])))
}

fn unsupported(settings: &Settings) -> Vec<String> {
    let mut features = Vec::new();
    if let Some(kind) = settings.r#type.as_ref().filter(|it| *it != "default") {
        let known = TYPES.iter().find(|it| it.0 == kind);
        features
            .push(known.map_or_else(|| format!("it is of the type {kind:?}"), |it| it.1.into()));
    }
    if settings.multi_pass.is_some_and(|passes| passes > 1) {
        features.push(MULTI_PASS.into());
    }
    if settings.user_extra_files.as_ref().is_some_and(|files| !files.is_empty()) {
        features.push(INCLUDED_CODE.into());
    }
    features
}

/// A program, unless its name is left empty.
fn named(program: &Option<Spanned<Program>>) -> Option<&Spanned<Program>> {
    program.as_ref().filter(|it| !it.value.file().is_empty())
}

fn command(
    folder: &Folder,
    file: &str,
    program: &Spanned<Program>,
    faults: &mut Vec<String>,
) -> Result<Option<CommandLine>, PackageError> {
    let path = folder.program(program.value.file(), faults);
    Ok(path.map_err(folder.blame(file, program.referenced.line()))?.map(|path| vec![path.into()]))
}

fn checker(
    folder: &Folder,
    file: &str,
    settings: &Settings,
    package: &mut Package,
) -> Result<CheckerSpec, PackageError> {
    let program = named(&settings.checker);
    let Some(kind) = settings.checker_type.as_ref().filter(|it| it.value != "default") else {
        let unused = |it: &Spanned<Program>| {
            format!("the checker {:?}: no checker_type selects it", it.value.file())
        };
        package.skipped.extend(program.map(unused));
        return Ok(CheckerSpec::Lines);
    };
    let spec: fn(CommandLine) -> CheckerSpec = match &*kind.value {
        "testlib" => CheckerSpec::Testlib,
        "kattis" => |command| CheckerSpec::Kattis(command, Vec::new()),
        other => {
            package.unsupported_checker.push(format!("its checker is of the type {other:?}"));
            return Ok(CheckerSpec::default());
        }
    };
    let Some(program) = program else {
        return Err(folder
            .error(file, "this checker_type needs a checker")
            .at_line(kind.referenced.line()));
    };
    match program.value.file() {
        name if !name.contains('.') && !folder.has(name) => {
            Ok(standard_checkers::required(name, &mut package.unsupported_checker))
        }
        _ => Ok(command(folder, file, program, &mut package.unsupported_checker)?
            .map(spec)
            .unwrap_or_default()),
    }
}
