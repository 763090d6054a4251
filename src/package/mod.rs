//! Problem packages: tests together with their limits, checker, validators and solutions.
//!
//! A package is found by its *marker*, the file that holds its settings. Each format's reader turns
//! a folder on disk into a [`Package`], so one in an archive is unpacked first. Beside a reader is
//! the format's writer, which names the files for a [`Description`] and its tests.

mod description;
mod error;
mod expectation;
mod features;
mod folder;
mod groups;
mod hydro;
mod kattis;
mod model;
mod polygon;
mod source_code;
mod standard_checkers;
mod subtask_limits;
mod unpack;
mod uoj;
mod values;

use std::collections::HashSet;
use std::path::Path;

pub use description::{Description, NewSubtask, WrongSolution};
pub use error::PackageError;
pub(crate) use hydro::write::{flat_writer, hydro_writer};
pub(crate) use kattis::write::kattis_writer;
pub use model::{Expectation, Group, Package, PackageTest, Scoring, Submission, TimeRule};
pub use source_code::SourceCode;
pub(crate) use uoj::write::uoj_writer;

use crate::input::Name;
use crate::testset::TestSet;
use folder::{Folder, in_brief};
use unpack::Unpacked;

/// Reads a folder in one format, or gives `None` if it holds too little to be such a package.
type Reader = fn(&Folder) -> Result<Option<Package>, PackageError>;

/// Each format's markers and reader. A folder that is in several formats is read in the first.
const FORMATS: &[(&[&str], Reader)] = &[
    (kattis::MARKERS, kattis::read),
    (polygon::MARKERS, polygon::read),
    (uoj::MARKERS, uoj::read),
    (hydro::MARKERS, hydro::read),
];

/// Whether a file is named like a package's main file. The name may go on into archives.
pub fn is_marker(name: &Name) -> bool {
    let file = split_marker(name).1;
    FORMATS.iter().flat_map(|(markers, _)| *markers).any(|marker| marker.as_bytes() == file)
}

/// The markers in the folders on disk that `path` lies in.
pub fn markers_above(path: &Path) -> Vec<Name> {
    let markers = || FORMATS.iter().flat_map(|(markers, _)| *markers);
    let paths = path.ancestors().skip(1).flat_map(|folder| markers().map(|it| folder.join(it)));
    paths.filter(|path| path.is_file()).map(|path| Name::from(&*path)).collect()
}

/// Reads the packages that these markers of `tests` belong to, one at a time. A marker that is no
/// package's gives nothing, and neither does one inside another package.
///
/// # Errors
///
/// The visitor's error.
pub fn for_each<E>(
    tests: &TestSet,
    markers: &[Name],
    mut visit: impl FnMut(Result<Package, PackageError>) -> Result<(), E>,
) -> Result<(), E> {
    let folders = marked_folders(markers);
    let mut found = HashSet::new();
    for neighbours in folders.chunk_by(|a, b| archive_of(a) == archive_of(b)) {
        let unpacked = archive_of(&neighbours[0]).map(|_| Unpacked::new(tests, neighbours));
        for name in neighbours {
            if name.as_path().ancestors().any(|above| found.contains(above)) {
                continue;
            }
            let folder = match &unpacked {
                Some(unpacked) => unpacked.folder(name),
                None => Folder::new(name, name.as_path().into(), None),
            };
            if let Some(package) = folder.and_then(|folder| read(&folder, tests)).transpose() {
                found.insert(name.as_path());
                visit(package)?;
            }
        }
    }
    Ok(())
}

/// A marker's folder, and its own name.
fn split_marker(name: &Name) -> (&[u8], &[u8]) {
    let name = name.as_bytes();
    let slash = name.iter().rposition(|&byte| byte == b'/');
    slash.map_or((&[], name), |at| (&name[..at], &name[at + 1..]))
}

/// The markers' folders in their order, each once, but each after any that it lies in.
fn marked_folders(markers: &[Name]) -> Vec<Name> {
    let folders: Vec<Name> = markers.iter().map(|it| split_marker(it).0.to_vec().into()).collect();
    let mut waiting: HashSet<_> = folders.iter().map(Name::as_path).collect();
    let mut ordered = Vec::new();
    for folder in &folders {
        let outwards: Vec<_> =
            folder.as_path().ancestors().filter_map(|it| waiting.take(it)).collect();
        ordered.extend(outwards.into_iter().rev().map(Name::from));
    }
    ordered
}

/// The outermost archive that a folder lies in, if it is not on disk.
fn archive_of(folder: &Name) -> Option<&Path> {
    folder.as_path().ancestors().take_while(|it| !Path::new(".").join(it).is_dir()).last()
}

fn read(folder: &Folder, tests: &TestSet) -> Result<Option<Package>, PackageError> {
    let formats = FORMATS.iter().filter(|(markers, _)| markers.iter().any(|it| folder.has(it)));
    let package = formats.filter_map(|(_, read)| read(folder).transpose()).next().transpose()?;
    let Some(mut package) = package else { return Ok(None) };
    if package.unsupported.is_empty() {
        subtask_limits::read(folder, &mut package)?;
    }

    // The package takes its whole folder from the ordinary walk, and no test may vanish unnamed.
    let answers = package.tests.iter().filter_map(|test| Some(&test.answer.as_ref()?.0));
    let listed: HashSet<_> = package.tests.iter().map(|test| &test.name).chain(answers).collect();
    let mut unlisted = folder.all_files("");
    unlisted.retain(|file| !listed.contains(&folder.name_of(file)));
    package.others = unlisted.iter().map(|file| folder.name_of(file)).collect();
    unlisted.retain(|file| tests.layout().names_an_input(file.as_os_str().as_encoded_bytes()));
    if package.tests.is_empty() && package.unsupported.is_empty() {
        if !unlisted.is_empty() {
            return Ok(None);
        }
        package.unsupported.push("it has no tests".into());
    }
    package
        .skipped
        .extend(in_brief(&unlisted).map(|it| format!("{it}: not among the package's tests")));
    Ok(Some(package))
}
