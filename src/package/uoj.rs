//! UOJ's packages, which `problem.conf` describes with a key and a value on each line.

pub mod write;

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use super::features::{INCLUDED_CODE, INTERACTIVE, OUTPUT_ONLY};
use super::folder::Folder;
use super::groups::{Subtask, add_subtasks};
use super::values::{Amount, Limit, Points};
use super::{
    Expectation, Package, PackageError, PackageTest, Scoring, TimeRule, standard_checkers,
};
use crate::problem::{CheckerSpec, ValidatorSpec};

const SETTINGS: &str = "problem.conf";
pub const MARKERS: &[&str] = &[SETTINGS];

/// A file with fewer than two of these keys is a stub, or another tool's.
const TYPICAL_KEYS: &[&str] =
    &["use_builtin_judger", "use_builtin_checker", "n_tests", "input_pre", "time_limit"];
const FULL_SCORE: f64 = 100.0;

/// Each key's value and line.
struct Settings<'a> {
    folder: &'a Folder,
    entries: HashMap<&'a str, (&'a str, u64)>,
}

impl<'a> Settings<'a> {
    fn parse(folder: &'a Folder, text: &'a str) -> Result<Self, PackageError> {
        let mut entries = HashMap::new();
        for (number, line) in (1..).zip(text.lines()) {
            match line.split_whitespace().take_while(|it| !it.starts_with('#')).collect::<Vec<_>>()
                [..]
            {
                [] => {}
                [key, value] => _ = entries.insert(key, (value, number)),
                _ => {
                    return Err(folder
                        .error(SETTINGS, "expected a key and one value")
                        .at_line(number));
                }
            }
        }
        Ok(Self { folder, entries })
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        self.entries.get(key).map(|&(value, _)| value)
    }

    /// The line of a key, or the first if it is not there.
    fn line(&self, key: &str) -> u64 {
        self.entries.get(key).map_or(1, |&(_, line)| line)
    }

    fn error(&self, key: &str, reason: impl ToString) -> PackageError {
        self.folder
            .error(SETTINGS, format!("{key}: {}", reason.to_string()))
            .at_line(self.line(key))
    }

    fn get<T: FromStr<Err: ToString>>(&self, key: &str) -> Result<Option<T>, PackageError> {
        self.text(key)
            .map(|text| text.parse().map_err(|reason| self.error(key, reason)))
            .transpose()
    }

    /// The points of one of `count` tests or subtasks, which share alike unless `key` says otherwise.
    fn points(&self, key: &str, number: usize, count: usize) -> Result<f64, PackageError> {
        let stated: Option<Points> = self.get(&format!("{key}_{number}"))?.or(self.get(key)?);
        Ok(stated.map_or(FULL_SCORE / count as f64, |it| it.0))
    }
}

pub fn read(folder: &Folder) -> Result<Option<Package>, PackageError> {
    let text = folder.text(SETTINGS)?;
    if TYPICAL_KEYS.iter().filter(|&&key| text.split_whitespace().any(|it| it == key)).count() < 2 {
        return Ok(None);
    }
    let settings = Settings::parse(folder, &text)?;
    let limit =
        |key, default| Ok::<Limit, PackageError>(settings.get(key)?.unwrap_or(Amount(default)));
    let mut package = Package {
        time_limit: TimeRule::Fixed(limit("time_limit", 1.0)?.seconds()),
        memory_limit: Some(limit("memory_limit", 256.0)?.mebibytes()),
        output_limit: Some(limit("output_limit", 64.0)?.mebibytes()),
        unsupported: unsupported(&settings)?,
        ..folder.package()
    };
    // Such a problem may name its files in any way, or have none.
    if !package.unsupported.is_empty() {
        return Ok(Some(package));
    }
    if folder.has_folder("require") {
        package.include_folders.push(folder.path("require")?);
    }
    if let Some(file) = find_program(folder, "std")? {
        folder.add_submission(&mut package, file, Expectation::pass())?;
        package.reference = package.submissions.first().map(|it| vec![it.path.clone().into()]);
    }
    let mut template =
        PackageTest { checker: checker(&settings, &mut package)?, ..PackageTest::default() };
    if let Some(file) = find_program(folder, "val")? {
        let program = folder.program(file, &mut package.skipped)?;
        template.validators.extend(program.map(|path| ValidatorSpec::Program(vec![path.into()])));
    }

    let count = add_tests(&settings, false, &template, &mut package)?.len();
    let mut groups = subtasks(&settings, count)?;
    // The samples are the first of the extra tests.
    let extra = add_tests(&settings, true, &template, &mut package)?;
    let samples = extra.len().min(settings.get("n_sample_tests")?.unwrap_or(0));
    for (name, tests) in [("sample", count..count + samples), ("extra", count + samples..extra.end)]
    {
        groups.extend((!tests.is_empty()).then(|| whole(name.into(), tests, Scoring::Unscored)));
    }
    add_subtasks(folder, SETTINGS, &mut package, groups)?;
    Ok(Some(package))
}

fn unsupported(settings: &Settings<'_>) -> Result<Vec<String>, PackageError> {
    let flags = [
        ("interaction_mode", INTERACTIVE),
        ("submit_answer", OUTPUT_ONLY),
        ("with_implementer", INCLUDED_CODE),
    ];
    let mut features: Vec<_> =
        flags.iter().filter(|it| settings.text(it.0) == Some("on")).map(|it| it.1.into()).collect();
    let has_own_judger = match settings.text("use_builtin_judger") {
        Some(value) => value != "on",
        None => find_program(settings.folder, "judger")?.is_some(),
    };
    features.extend(has_own_judger.then(|| "it has a custom judger".into()));
    Ok(features)
}

/// The source that is named after a program. A number after the name chooses a compiler.
fn find_program(folder: &Folder, name: &str) -> Result<Option<PathBuf>, PackageError> {
    Ok(folder.list("")?.into_iter().find(|file| {
        let (stem, ending) = file.to_str().and_then(|it| it.split_once('.')).unwrap_or_default();
        stem.trim_end_matches(|it: char| it.is_ascii_digit()) == name
            && ["cpp", "cc", "c", "pas", "py", "java"].contains(&ending)
    }))
}

fn checker(settings: &Settings<'_>, package: &mut Package) -> Result<CheckerSpec, PackageError> {
    if let Some(name) = settings.text("use_builtin_checker") {
        return Ok(standard_checkers::required(name, &mut package.unsupported_checker));
    }
    let Some(file) = find_program(settings.folder, "chk")? else {
        package.skipped.push("its checker: there is no chk.cpp, so words are compared".into());
        return Ok(CheckerSpec::Tokens);
    };
    let program = settings.folder.program(file, &mut package.unsupported_checker)?;
    Ok(program.map(|path| CheckerSpec::Testlib(vec![path.into()])).unwrap_or_default())
}

/// Adds the main or the extra tests, and gives their indices.
fn add_tests(
    settings: &Settings<'_>,
    are_extra: bool,
    template: &PackageTest,
    package: &mut Package,
) -> Result<Range<usize>, PackageError> {
    // Within a key, an extra test has a negative number.
    let (key, default, prefix, sign) =
        if are_extra { ("n_ex_tests", 0, "ex_", "-") } else { ("n_tests", 10, "", "") };
    let first = package.tests.len();
    for number in 1..=settings.get::<usize>(key)?.unwrap_or(default) {
        let file = |kind: &str| {
            let stem = settings.text(&format!("{kind}_pre")).unwrap_or(kind);
            let ending = settings.text(&format!("{kind}_suf")).unwrap_or("txt");
            format!("{prefix}{stem}{number}.{ending}")
        };
        let limit = |kind| settings.get::<Limit>(&format!("{kind}_limit_{sign}{number}"));
        let test = settings.folder.test(file("input"), file("output"));
        package.tests.push(PackageTest {
            time_limit: limit("time")?.map(Limit::seconds),
            memory_limit: limit("memory")?.map(Limit::mebibytes),
            checker: template.checker.clone(),
            validators: template.validators.clone(),
            ..test.map_err(settings.folder.blame(SETTINGS, settings.line(key)))?
        });
    }
    Ok(first..package.tests.len())
}

/// A group whose tests have no points of their own.
fn whole(name: String, tests: Range<usize>, scoring: Scoring) -> Subtask {
    Subtask { name, scoring, tests: tests.map(|test| (test, 0.0)).collect(), needs: Vec::new() }
}

/// The groups of the main tests.
fn subtasks(settings: &Settings<'_>, test_count: usize) -> Result<Vec<Subtask>, PackageError> {
    let count = settings.get("n_subtasks")?.unwrap_or(0);
    if count == 0 {
        let points = |test| Ok((test, settings.points("point_score", test + 1, test_count)?));
        let tests = (0..test_count).map(points).collect::<Result<_, _>>()?;
        return Ok(vec![Subtask {
            name: "tests".into(),
            scoring: Scoring::Sum,
            tests,
            needs: Vec::new(),
        }]);
    }
    let (mut subtasks, mut start) = (Vec::new(), 0);
    for number in 1..=count {
        let key = format!("subtask_end_{number}");
        let end = match settings.get(&key)? {
            _ if number == count => test_count,
            Some(end) if (start..=test_count).contains(&end) => end,
            Some(_) => {
                return Err(settings.error(&key, format!("expected {start} to {test_count}")));
            }
            None => return Err(settings.error("n_subtasks", format!("there is no {key}"))),
        };
        let scoring = Scoring::AllOrNothing(settings.points("subtask_score", number, count)?);
        subtasks.push(Subtask {
            needs: dependencies(settings, number),
            ..whole(number.to_string(), start..end, scoring)
        });
        start = end;
    }
    Ok(subtasks)
}

fn dependencies(settings: &Settings<'_>, number: usize) -> Vec<(String, u64)> {
    let key = format!("subtask_dependence_{number}");
    let need = |key: String| {
        let name = settings.text(&key).filter(|it| !["0", "none"].contains(it))?;
        Some((name.into(), settings.line(&key)))
    };
    match settings.text(&key) {
        Some("many") => (1..).map_while(|at| need(format!("{key}_{at}"))).collect(),
        _ => need(key).into_iter().collect(),
    }
}
