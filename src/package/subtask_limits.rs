//! The file that gives each subtask's limits, for the formats that have no place for them.

use std::collections::BTreeMap;

use serde_saphyr::Spanned;

use super::description::NewSubtask;
use super::folder::Folder;
use super::{Package, PackageError};
use crate::game::UpperBounds;
use crate::testset::{SUBTASK_LIMITS as FILE, SideFile};

/// Gives each test the limits of the groups that it is in.
pub fn read(folder: &Folder, package: &mut Package) -> Result<(), PackageError> {
    for (name, text) in folder.yaml::<BTreeMap<String, Spanned<String>>>(FILE)? {
        let error = |reason| folder.error(FILE, reason).at_line(text.referenced.line());
        let group = package.groups.iter().position(|it| it.name == name);
        let group = group.ok_or_else(|| error(format!("the group {name:?} does not exist")))?;
        let bounds: UpperBounds = text.value.parse().map_err(error)?;
        for test in package.tests.iter_mut().filter(|it| it.groups.iter().any(|it| it.0 == group)) {
            test.bounds = [&test.bounds, &bounds].into_iter().collect();
        }
    }
    Ok(())
}

/// The file for subtasks that are numbered from 1, unless none has limits of its own.
pub fn write(subtasks: &[NewSubtask]) -> Option<SideFile> {
    const HEADING: &str =
        "# `grundy verify --strict` holds each subtask's tests to these limits.\n";
    let limited = (1..).zip(subtasks).filter(|(_, it)| !it.bounds.is_empty());
    let lines: String = limited.map(|(number, it)| format!("{number}: {}\n", it.bounds)).collect();
    (!lines.is_empty()).then(|| SideFile::new(FILE, HEADING.to_owned() + &lines))
}
