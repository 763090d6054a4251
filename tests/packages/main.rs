//! Problem packages: what is read from each format, and what the commands make of it.

#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code, reason = "only the archivers are needed here")]
#[path = "../suites/pack.rs"]
mod pack;
#[path = "../programs/mod.rs"]
mod programs;

mod commands;
mod finding;
mod games;
mod generated;
mod hydro;
mod kattis;
mod polygon;
mod sources;
mod uoj;
mod writing;

use std::convert::Infallible;
use std::fmt::Debug;
use std::fs;
use std::path::Path;

use grundy::internal::package::{self, Package};
use grundy::{Name, TestSet};
use programs::folder_of;
use tempfile::TempDir;

/// Files by name.
type Files = Vec<(String, Vec<u8>)>;
type Texts<'a> = [(&'a str, &'a str)];

/// The files of `base`, and those of `changes` beside them or in their place.
fn with<'a>(base: &Texts<'a>, changes: &Texts<'a>) -> Vec<(&'a str, &'a str)> {
    let kept = base.iter().filter(|(name, _)| changes.iter().all(|it| it.0 != *name));
    kept.chain(changes).copied().collect()
}

fn files(texts: &Texts<'_>) -> Files {
    texts.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

/// A folder with one file in it, `p`.
fn holding(archive: &[u8]) -> TempDir {
    let root = TempDir::new().unwrap();
    fs::write(root.path().join("p"), archive).unwrap();
    root
}

/// What the markers among `names` lead to in the folder or the archive at `top`.
fn read_all<'a>(
    top: &Path,
    names: impl IntoIterator<Item = &'a str>,
) -> Vec<Result<Package, String>> {
    let names = names.into_iter().map(|name| Name::from(&*top.join(name)));
    let markers: Vec<_> = names.filter(package::is_marker).collect();
    let mut found = Vec::new();
    let Ok(()) = package::for_each(&TestSet::new([top]), &markers, |package| {
        found.push(
            package.map_err(|error| error.to_string().replace(&format!("{}/", top.display()), "")),
        );
        Ok::<_, Infallible>(())
    });
    found
}

/// A package that has been read, and the folder whose name is left out when it is shown.
struct Read {
    package: Package,
    top: String,
}

impl Read {
    /// Any part of it, without quotes and with its paths from the top of the package.
    fn show(&self, part: impl Debug) -> String {
        let copy = self.package.unpacked.as_ref().map(|it| format!("{}/0/", it.path().display()));
        format!("{part:?}").replace(copy.as_ref().unwrap_or(&self.top), "").replace('"', "")
    }

    fn name(&self, name: &Name) -> String {
        name.to_string().replace(&self.top, "")
    }

    /// Each test's input and answer.
    fn tests(&self) -> Vec<String> {
        let answer = |it: &package::PackageTest| {
            it.answer.as_ref().map_or("-".into(), |it| self.name(&it.0))
        };
        self.package
            .tests
            .iter()
            .map(|it| format!("{} {}", self.name(&it.name), answer(it)))
            .collect()
    }

    /// Something of each test.
    fn each<'a, T: Debug>(&'a self, part: impl Fn(&'a package::PackageTest) -> T) -> Vec<String> {
        self.package.tests.iter().map(|it| self.show(part(it))).collect()
    }

    /// Each group's name, scoring and dependencies, and then its tests' indices and points.
    fn groups(&self) -> Vec<String> {
        let describe = |(index, group): (usize, &package::Group)| {
            let points =
                |test: &package::PackageTest| Some(test.groups.iter().find(|it| it.0 == index)?.1);
            let tests = self.package.tests.iter().enumerate();
            let tests: String =
                tests.filter_map(|(at, it)| Some(format!(" {at}:{}", points(it)?))).collect();
            format!("{} {:?} {:?}{tests}", group.name, group.scoring, group.depends_on)
        };
        self.package.groups.iter().enumerate().map(describe).collect()
    }

    /// Each submission, the verdicts that it may get, and those of which it must get one.
    fn submissions(&self) -> Vec<String> {
        let list = |verdicts: &[grundy::process::Verdict]| {
            verdicts.iter().map(|it| it.to_string()).collect::<Vec<_>>().join(",")
        };
        let describe = |it: &package::Submission| {
            format!(
                "{} [{}] [{}]",
                it.name,
                list(&it.expectation.permitted),
                list(&it.expectation.required)
            )
        };
        self.package.submissions.iter().map(describe).collect()
    }

    /// All that it says, and what its tests hold.
    fn everything(&self) -> String {
        let Package { time_limit, memory_limit, output_limit, file_io, reference, .. } =
            &self.package;
        let limits = self.show((time_limit, memory_limit, output_limit, file_io, reference));
        let tests = self.each(|it| {
            (&it.input, fs::read(&it.input).unwrap(), &it.checker, &it.validators, it.time_limit)
        });
        let notes =
            (&self.package.unsupported, &self.package.unsupported_checker, &self.package.skipped);
        format!("{:#?}", (limits, tests, self.tests(), self.groups(), self.submissions(), notes))
    }
}

/// What some files give as a folder, after checking that an archive of them gives the same, and so
/// do settings with a byte-order mark and CRLF.
#[track_caller]
fn try_read(texts: &Texts<'_>) -> Option<Result<Read, String>> {
    let read = |top: &Path| {
        let mut found = read_all(top, texts.iter().map(|it| it.0));
        assert!(found.len() <= 1);
        let read = found.pop()?.map(|package| Read { package, top: format!("{}/", top.display()) });
        Some((read.as_ref().map_or_else(String::clone, Read::everything), read))
    };
    let root = folder_of(texts);
    let (said, plain) = read(root.path()).unzip();
    let archive = holding(&pack::gzip(&pack::tar(&files(texts))));
    assert_eq!(read(&archive.path().join("p")).map(|it| it.0), said, "in an archive");

    let endings = [".yaml", ".xml", ".conf", ".ini", ".timelimit"];
    for (name, text) in texts.iter().filter(|(name, _)| endings.iter().any(|it| name.ends_with(it)))
    {
        fs::write(root.path().join(name), format!("\u{feff}{}", text.replace('\n', "\r\n")))
            .unwrap();
    }
    assert_eq!(read(root.path()).map(|it| it.0), said, "as Windows saves it");
    plain
}

#[track_caller]
fn read(base: &Texts<'_>, changes: &Texts<'_>) -> Read {
    try_read(&with(base, changes)).expect("it is a package").unwrap()
}

/// Checks how the error starts that one changed file causes.
#[track_caller]
fn assert_error(base: &Texts<'_>, change: (&str, &str), start: &str) {
    let error = try_read(&with(base, &[change])).expect("it is a package").err();
    assert!(error.as_ref().is_some_and(|it| it.starts_with(start)), "{change:?} gives {error:?}");
}

/// Checks that some changed files make one feature unsupported.
#[track_caller]
fn assert_unsupported(base: &Texts<'_>, changes: &Texts<'_>, words: &str) {
    let package = read(base, changes).package;
    let features = [package.unsupported, package.unsupported_checker].concat();
    assert!(
        matches!(&features[..], [only] if only.contains(words)),
        "{changes:?} gives {features:?}"
    );
}
