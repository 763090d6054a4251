//! The example submissions, and what their folders and `submissions.yaml` expect of them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::Problem;
use super::validators::is_accessory;
use crate::input::Name;
use crate::package::expectation::{CRASHES, FAILURES};
use crate::package::folder::Folder;
use crate::package::{Expectation, Package, PackageError};
use crate::process::Verdict::{self, Accepted, MemoryLimit, RuntimeError, TimeLimit, WrongAnswer};

const RULES: &str = "submissions/submissions.yaml";
/// The keys of a rule that have no bearing on whether a submission did as expected.
const REMARKS: &[&str] = &["authors", "model_solution", "use_for_time_limit"];

/// What is asked of the submissions that match a pattern.
#[derive(Default, Deserialize)]
struct Rule {
    permitted: Option<Vec<Outcome>>,
    required: Option<Vec<Outcome>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Outcome {
    Ac,
    Wa,
    Tle,
    Rte,
}

fn verdicts(outcomes: &[Outcome]) -> Vec<Verdict> {
    let verdicts = outcomes.iter().flat_map(|outcome| match outcome {
        Outcome::Ac => &[Accepted],
        Outcome::Wa => &[WrongAnswer],
        Outcome::Tle => &[TimeLimit],
        Outcome::Rte => CRASHES,
    });
    verdicts.copied().collect()
}

pub fn add(folder: &Folder, problem: &Problem, package: &mut Package) -> Result<(), PackageError> {
    let rules: BTreeMap<String, Option<Rule>> = folder.yaml(RULES)?;
    let keys: BTreeMap<String, Option<BTreeMap<String, serde::de::IgnoredAny>>> =
        folder.yaml(RULES)?;
    for (pattern, keys) in &keys {
        let is_known =
            |key: &&String| REMARKS.contains(&&***key) || *key == "permitted" || *key == "required";
        let others = keys.iter().flat_map(BTreeMap::keys).filter(|key| !is_known(key));
        package
            .skipped
            .extend(others.map(|key| format!("{RULES}: {key:?} of {pattern:?} is not applied")));
    }
    for kind in folder.list("submissions")?.iter().filter(|it| folder.has_folder(it)) {
        for file in folder.list(kind)?.iter().filter(|it| !is_accessory(it)) {
            match expectation(file.strip_prefix("submissions").unwrap_or(file), problem, &rules) {
                Some(expectation) => folder.add_submission(package, file, expectation)?,
                None => package
                    .skipped
                    .push(format!("{}: its folder has no known meaning", Name::from(&**file))),
            }
        }
    }
    Ok(())
}

/// What is expected of the submission at `path` below `submissions`, if anything says.
fn expectation(
    path: &Path,
    problem: &Problem,
    rules: &BTreeMap<String, Option<Rule>>,
) -> Option<Expectation> {
    let kind = path.parent()?.to_str()?;
    let mut expectation = of_folder(kind, problem.is_legacy());
    let matches = |pattern: &str| {
        [kind.as_bytes(), path.as_os_str().as_encoded_bytes()]
            .iter()
            .any(|it| fast_glob::glob_match(pattern, it))
    };
    let mut rules: Vec<_> = rules.iter().filter(|(pattern, _)| matches(pattern)).collect();
    // A rule with the folder's own name replaces its meaning, and the others then add to it.
    rules.sort_by_key(|(pattern, _)| *pattern != kind);
    for (pattern, rule) in rules {
        let expectation = expectation.get_or_insert_with(|| Expectation::failing(&[], FAILURES));
        let Some(rule) = rule else { continue };
        if let Some(permitted) = rule.permitted.as_deref().map(verdicts) {
            match pattern == kind {
                true => expectation.permitted = permitted,
                false => expectation.permitted.retain(|it| permitted.contains(it)),
            }
        }
        // There is room for one list of required verdicts, so the narrower one stands.
        if let Some(required) = rule.required.as_deref().map(verdicts)
            && (pattern == kind
                || expectation.required.is_empty()
                || required.len() < expectation.required.len())
        {
            expectation.required = required;
        }
    }
    expectation
}

fn of_folder(kind: &str, is_legacy: bool) -> Option<Expectation> {
    let required: &[Verdict] = match kind {
        "rejected" | "partially_accepted" => FAILURES,
        "brute_force" => &[TimeLimit, RuntimeError, MemoryLimit],
        _ if is_legacy => return Expectation::of_folder(kind),
        // The later versions tolerate no failure but the one that the folder names.
        _ => &Expectation::of_folder(kind)?.required,
    };
    Some(Expectation::failing(required, &[]))
}
