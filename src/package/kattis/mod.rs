//! The Kattis problem package format, in its legacy version and in those from 2023-07 on.

mod adapters;
mod data;
mod points;
mod submissions;
mod validators;
pub mod write;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;

use super::features::{INCLUDED_CODE, INTERACTIVE, MULTI_PASS, OUTPUT_ONLY};
use super::folder::Folder;
use super::values::{Amount, Limit, Points, Words};
use super::{Package, PackageError, TimeRule};
use crate::input::Name;
use validators::Validators;

const SETTINGS: &str = "problem.yaml";
const DOMJUDGE_SETTINGS: &str = "domjudge-problem.ini";
const TIME_LIMIT: &str = ".timelimit";
pub const MARKERS: &[&str] = &[SETTINGS, DOMJUDGE_SETTINGS];

/// The memory limit that the format calls typical, for a package that states none.
const DEFAULT_MEMORY: Limit = Amount(2048.0);

/// The words for a kind of problem or of validation, each with why we do not support it.
const KINDS: &[(&str, Option<&str>)] = &[
    ("pass-fail", None),
    ("scoring", None),
    ("default", None),
    ("custom", None),
    ("interactive", Some(INTERACTIVE)),
    ("multi-pass", Some(MULTI_PASS)),
    ("submit-answer", Some(OUTPUT_ONLY)),
    ("score", Some(SCORING_VALIDATOR)),
];
const SCORING_VALIDATOR: &str = "its output validator gives the scores";

/// What `problem.yaml` says about judging.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Problem {
    problem_format_version: Option<String>,
    r#type: Option<Spanned<Words>>,
    validation: Option<Spanned<Words>>,
    validator_flags: Words,
    limits: Option<Limits>,
    #[serde(alias = "scoring")]
    grading: Option<Grading>,
    constants: Option<BTreeMap<String, IgnoredAny>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Limits {
    time_limit: Option<Limit>,
    time_multiplier: Option<Limit>,
    time_multipliers: Option<TimeMultipliers>,
    time_resolution: Option<Limit>,
    memory: Option<Limit>,
    output: Option<Limit>,
}

#[derive(Clone, Copy, Deserialize)]
struct TimeMultipliers {
    ac_to_time_limit: Option<Limit>,
}

#[derive(Deserialize)]
struct Grading {
    objective: Option<String>,
    accept_score: Option<Points>,
}

impl Problem {
    fn is_legacy(&self) -> bool {
        self.problem_format_version.as_ref().is_none_or(|it| it.starts_with("legacy"))
    }

    fn kinds(&self) -> impl Iterator<Item = &Spanned<Words>> {
        self.r#type.iter().chain(&self.validation)
    }

    fn is(&self, kind: &str) -> bool {
        self.kinds().any(|words| words.value.has(kind))
    }
}

pub fn read(folder: &Folder) -> Result<Option<Package>, PackageError> {
    if !["data/sample", "data/secret", "submissions"].iter().any(|it| folder.has(it)) {
        return Ok(None);
    }
    let problem: Problem = folder.yaml(SETTINGS)?;
    let limits = problem.limits.unwrap_or_default();
    let mut package = Package {
        time_limit: time_rule(folder, &problem)?,
        memory_limit: Some(limits.memory.unwrap_or(DEFAULT_MEMORY).mebibytes()),
        output_limit: limits.output.map(Limit::mebibytes),
        unsupported: unsupported(folder, &problem)?,
        ..folder.package()
    };
    if let Some(file) = find_constant(folder, &problem) {
        // Until its constants are filled in, a file of settings need not even be YAML.
        package.unsupported.push(format!("{} needs constants filled in", Name::from(&*file)));
        return Ok(Some(package));
    }
    let validators = Validators::read(folder, &problem, &mut package)?;
    let data = data::read(folder, &problem, &validators, &mut package)?;
    points::add_groups(folder, &problem, &data, &mut package)?;
    submissions::add(folder, &problem, &mut package)?;
    Ok(Some(package))
}

fn unsupported(folder: &Folder, problem: &Problem) -> Result<Vec<String>, PackageError> {
    let mut features = Vec::new();
    let versions = ["legacy", "legacy-icpc", "2023-07", "2025-09", "draft"];
    if let Some(version) = &problem.problem_format_version
        && !versions.contains(&version.trim_end_matches("-draft"))
    {
        features.push(format!("its format has the unknown version {version:?}"));
    }
    for Spanned { value, referenced, .. } in problem.kinds() {
        for word in &value.common {
            let Some((_, feature)) = KINDS.iter().find(|(kind, _)| kind == word) else {
                let reason = format!("{word:?} is no kind of problem or of validation");
                return Err(folder.error(SETTINGS, reason).at_line(referenced.line()));
            };
            features.extend(feature.map(String::from));
        }
    }
    for (part, feature) in
        [("include", INCLUDED_CODE), ("static_validator", "it has a static validator")]
    {
        features.extend((!folder.list(part)?.is_empty()).then(|| feature.into()));
    }
    for key in ["special_run", "special_compare"] {
        let program = domjudge_setting(folder, key)?;
        features
            .extend(program.map(|(_, name)| format!("it needs the judge's own program {name:?}")));
    }
    Ok(features)
}

fn time_rule(folder: &Folder, problem: &Problem) -> Result<TimeRule, PackageError> {
    let limits = problem.limits.unwrap_or_default();
    let parse = |file, (line, text): (u64, String)| {
        text.trim().parse::<Limit>().map_err(|reason| folder.error(file, reason).at_line(line))
    };
    let fixed = match limits.time_limit {
        Some(limit) => Some(limit),
        None if folder.has(TIME_LIMIT) => Some(parse(TIME_LIMIT, (1, folder.text(TIME_LIMIT)?))?),
        None => domjudge_setting(folder, "timelimit")?
            .map(|it| parse(DOMJUDGE_SETTINGS, it))
            .transpose()?,
    };
    if let Some(limit) = fixed {
        return Ok(TimeRule::Fixed(limit.seconds()));
    }
    let stated =
        limits.time_multipliers.and_then(|it| it.ac_to_time_limit).or(limits.time_multiplier);
    Ok(TimeRule::FromAccepted {
        multiplier: stated.map_or(if problem.is_legacy() { 5.0 } else { 2.0 }, |it| it.0),
        resolution: limits.time_resolution.map_or(Duration::from_secs(1), Limit::seconds),
    })
}

/// The line and the value of a key in DOMjudge's file, unless the value is empty.
fn domjudge_setting(folder: &Folder, key: &str) -> Result<Option<(u64, String)>, PackageError> {
    Ok((1..).zip(folder.text(DOMJUDGE_SETTINGS)?.lines()).find_map(|(number, line)| {
        let (name, value) = line.split(';').next()?.split_once('=')?;
        let value = value.trim().trim_matches(['"', '\'']);
        (name.trim() == key && !value.is_empty()).then(|| (number, value.into()))
    }))
}

/// A program or a file of settings that refers to one of the problem's constants.
fn find_constant(folder: &Folder, problem: &Problem) -> Option<PathBuf> {
    let names = problem.constants.as_ref()?.keys();
    let uses: Vec<_> =
        names.flat_map(|name| ["}}", "."].map(|end| ["{{", name, end].concat())).collect();
    let programs =
        ["input_validators", "output_validator", "submissions"].map(|it| folder.all_files(it));
    let settings =
        folder.all_files("data").into_iter().filter(|it| it.extension() == Some("yaml".as_ref()));
    let mut files = programs.into_iter().flatten().chain(settings);
    files.find(|file| folder.text(file).is_ok_and(|text| uses.iter().any(|it| text.contains(it))))
}
