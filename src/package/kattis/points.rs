//! Turns the tree of a package's folders into a flat list of groups, with their points.
//!
//! Kattis combines scores at every level of the tree, and our groups only add up. So the points of
//! a package that combines them in another way are left out, and its verdicts still stand.

use serde_saphyr::Spanned;

use super::Problem;
use super::data::Node;
use crate::input::Name;
use crate::package::folder::Folder;
use crate::package::groups::add_group;
use crate::package::values::Points;
use crate::package::{Group, Package, PackageError, Scoring};

/// A group, its tests, and the points of each of them.
struct Entry {
    group: Group,
    tests: Vec<usize>,
    points: f64,
}

/// Why there are no points.
enum Fault {
    /// They cannot be put in our terms, for this reason.
    Inexpressible(String),
    Malformed(PackageError),
}

pub fn add_groups(
    folder: &Folder,
    problem: &Problem,
    data: &Node,
    package: &mut Package,
) -> Result<(), PackageError> {
    let mut groups = Groups { folder, entries: Vec::new() };
    let objective = problem.grading.as_ref().and_then(|it| it.objective.as_deref());
    let scored = if !problem.is("scoring") {
        Ok(())
    } else if objective == Some("min") {
        Err(Fault::Inexpressible("the lowest score is the best".into()))
    } else if problem.is_legacy() || has_grader_settings(data) {
        groups.add_graded(data, Vec::new())
    } else {
        data.children.iter().try_for_each(|child| groups.add_aggregated(child))
    };
    match scored {
        Ok(()) => {}
        Err(Fault::Malformed(error)) => return Err(error),
        Err(Fault::Inexpressible(reason)) => {
            package.skipped.push(format!("its points: {}", Name::from(reason.into_bytes())));
            groups.entries.clear();
        }
    }
    if groups.entries.is_empty() {
        groups.add_unscored(data);
    }
    for Entry { group, tests, points } in groups.entries {
        add_group(package, group, tests.into_iter().map(|test| (test, points)));
    }
    Ok(())
}

/// Whether it is scored in the legacy way, as problemtools also scores the drafts.
fn has_grader_settings(node: &Node) -> bool {
    node.settings.grader_flags.is_some()
        || node.settings.accept_score.is_some()
        || node.children.iter().any(has_grader_settings)
}

struct Groups<'a> {
    folder: &'a Folder,
    entries: Vec<Entry>,
}

impl Groups<'_> {
    fn add(
        &mut self,
        node: &Node,
        tests: Vec<usize>,
        (scoring, points): (Scoring, f64),
        depends_on: Vec<usize>,
    ) {
        if !tests.is_empty() {
            self.entries.push(Entry {
                group: Group { name: node.name.clone(), scoring, depends_on },
                tests,
                points,
            });
        }
    }

    fn add_unscored(&mut self, node: &Node) {
        self.add(node, node.own_tests.clone(), (Scoring::Unscored, 0.0), Vec::new());
        node.children.iter().for_each(|child| self.add_unscored(child));
    }

    /// Follows the default grader of the legacy format.
    fn add_graded(&mut self, node: &Node, mut depends_on: Vec<usize>) -> Result<(), Fault> {
        let settings = &node.settings;
        let flags = settings.grader_flags.clone().unwrap_or_default();
        let mut modes = flags
            .common
            .iter()
            .map(String::as_str)
            .filter(|it| ["sum", "avg", "min", "max"].contains(it));
        let mode = modes.next_back().unwrap_or("sum");
        let stops = settings.on_reject.as_deref() != Some("continue");
        let points = settings.accept_score.map_or(1.0, |it| it.0);
        let inexpressible = |what| Err(Fault::Inexpressible(format!("data/{} {what}", node.name)));

        if settings.reject_score.is_some_and(|score| score != 0.0) {
            return inexpressible("has a score for a failed test");
        }
        let count = node.own_tests.len();
        let scoring = match mode {
            _ if points == 0.0 || count == 0 => (Scoring::Unscored, 0.0),
            _ if mode == "min" || count == 1 => (Scoring::AllOrNothing(points), 0.0),
            _ if stops => return inexpressible("counts its tests up to the first failure"),
            "max" => (Scoring::Max, points),
            "avg" => (Scoring::Sum, points / count as f64),
            _ => (Scoring::Sum, points),
        };
        let mut first = self.entries.len();
        self.add(node, node.own_tests.clone(), scoring, depends_on.clone());

        let is_ignored = |child: &Node| child.name == "sample" && flags.has("ignore_sample");
        let parts = node.children.iter().filter(|child| !is_ignored(child)).count() + count.min(1);
        if parts > 1 && mode != "sum" {
            return inexpressible("does not add up its groups");
        }
        for child in &node.children {
            if stops {
                depends_on.extend(first..self.entries.len());
            }
            first = self.entries.len();
            match is_ignored(child) {
                true => self.add_unscored(child),
                false => self.add_graded(child, depends_on.clone())?,
            }
        }
        Ok(())
    }

    /// Follows the later formats, in which `secret` is one group or has a level of groups in it.
    fn add_aggregated(&mut self, node: &Node) -> Result<(), Fault> {
        if node.name == "sample" {
            self.add_unscored(node);
            return Ok(());
        }
        let (is_sum, required) = (self.is_sum(node, true)?, self.required(node)?);
        let has_scored_groups = node.children.iter().any(|it| it.settings.max_score.is_some());
        let is_minimum =
            node.settings.score_aggregation.as_ref().is_some_and(|it| it.value == "min");
        if has_scored_groups && (is_minimum || !node.own_tests.is_empty()) {
            return Err(Fault::Inexpressible("data/secret does not add up its groups".into()));
        }
        if !(has_scored_groups && is_sum) {
            return self.add_whole(node, is_sum, Some(100.0), required);
        }
        node.children.iter().try_for_each(|child| {
            let required = [required.clone(), self.required(child)?].concat();
            self.add_whole(child, self.is_sum(child, false)?, None, required)
        })
    }

    /// Adds all the tests below a folder as one group.
    fn add_whole(
        &mut self,
        node: &Node,
        is_sum: bool,
        default: Option<f64>,
        depends_on: Vec<usize>,
    ) -> Result<(), Fault> {
        let points = match &node.settings.max_score {
            None => default,
            Some(text) if text.value == "unbounded" => None,
            Some(text) => {
                Some(text.value.parse::<Points>().map_err(|it| self.malformed(node, text, it))?.0)
            }
        };
        let points = points
            .ok_or_else(|| Fault::Inexpressible(format!("data/{} has no max_score", node.name)))?;
        let scoring = match is_sum {
            true => (Scoring::Sum, points / node.tests.len() as f64),
            false => (Scoring::AllOrNothing(points), 0.0),
        };
        self.add(node, node.tests.clone().collect(), scoring, depends_on);
        Ok(())
    }

    fn is_sum(&self, node: &Node, default: bool) -> Result<bool, Fault> {
        let Some(mode) = &node.settings.score_aggregation else { return Ok(default) };
        match &*mode.value {
            "sum" => Ok(true),
            "min" | "pass-fail" => Ok(false),
            other => Err(self.malformed(
                node,
                mode,
                format!("expected pass-fail, sum or min, but found {other:?}"),
            )),
        }
    }

    /// The indices of the groups that a folder's `require_pass` names.
    fn required(&self, node: &Node) -> Result<Vec<usize>, Fault> {
        let Some(names) = &node.settings.require_pass else { return Ok(Vec::new()) };
        let mut indices = Vec::new();
        for name in &names.value.common {
            match self.entries.iter().position(|it| it.group.name == *name) {
                Some(index) => indices.push(index),
                // A problem need not have samples.
                None if name == "sample" => {}
                None => {
                    return Err(self.malformed(
                        node,
                        names,
                        format!("{name:?} is no earlier group"),
                    ));
                }
            }
        }
        Ok(indices)
    }

    fn malformed<T>(&self, node: &Node, value: &Spanned<T>, reason: String) -> Fault {
        Fault::Malformed(
            self.folder.error(&node.settings_file, reason).at_line(value.referenced.line()),
        )
    }
}
