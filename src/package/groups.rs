//! Adds groups to a package, each after those that it depends on.

use super::folder::Folder;
use super::{Group, Package, PackageError, Scoring};

/// A group as a file of settings describes it.
pub struct Subtask {
    pub name: String,
    pub scoring: Scoring,
    /// The index of each of its tests, with the test's points.
    pub tests: Vec<(usize, f64)>,
    /// The name of each group that it depends on, with the line that says so.
    pub needs: Vec<(String, u64)>,
}

/// Adds a group, which then also depends on all that its dependencies do.
pub fn add_group(
    package: &mut Package,
    mut group: Group,
    tests: impl IntoIterator<Item = (usize, f64)>,
) {
    let indirect = group.depends_on.iter().flat_map(|&it| package.groups[it].depends_on.clone());
    group.depends_on.extend(indirect.collect::<Vec<_>>());
    group.depends_on.sort();
    group.depends_on.dedup();
    let index = package.groups.len();
    for (test, points) in tests {
        match package.tests[test].groups.last_mut() {
            // A test that is listed twice is run once, and earns both shares.
            Some((last, earlier)) if *last == index => match group.scoring {
                Scoring::Sum => *earlier += points,
                _ => *earlier = earlier.max(points),
            },
            _ => package.tests[test].groups.push((index, points)),
        }
    }
    package.groups.push(group);
}

/// Adds the groups that `settings` describes, as nearly in their order as their dependencies allow.
pub fn add_subtasks(
    folder: &Folder,
    settings: &str,
    package: &mut Package,
    mut waiting: Vec<Subtask>,
) -> Result<(), PackageError> {
    let error = |(name, line): &(String, u64), fault| {
        folder.error(settings, format!("the group {name:?} {fault}")).at_line(*line)
    };
    let mut needs = waiting.iter().flat_map(|it| &it.needs);
    if let Some(unknown) = needs.find(|(name, _)| waiting.iter().all(|it| it.name != *name)) {
        return Err(error(unknown, "does not exist"));
    }
    while let Some(first) = waiting.first() {
        let index =
            |(name, _): &(String, u64)| package.groups.iter().position(|it| it.name == *name);
        let ready = |(at, it): (_, &Subtask)| {
            Some((at, it.needs.iter().map(index).collect::<Option<_>>()?))
        };
        let Some((at, depends_on)) = waiting.iter().enumerate().find_map(ready) else {
            let unmet = first.needs.iter().find(|it| index(it).is_none());
            return Err(error(
                unmet.expect("the group is not ready"),
                "leads to a circle of dependencies",
            ));
        };
        let Subtask { name, scoring, tests, .. } = waiting.remove(at);
        add_group(package, Group { name, scoring, depends_on }, tests);
    }
    Ok(())
}
