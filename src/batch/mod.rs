//! Divides a set of tests among its problems, and builds the parts of each.
//!
//! A *batch* is the tests that share their settings: those of one package, or all that lie outside
//! any package.

mod parts;
mod tasks;

use std::path::PathBuf;

pub use parts::{Overrides, Purpose};
pub(crate) use tasks::is_of_game;
pub use tasks::{Task, Tasks, TestLimits};

use crate::input::Name;
use crate::package::{self, Package, PackageError};
use crate::process;
use crate::testset::{Index, Needs, TestSet};

/// Gives the options of a batch's helper programs. It is called only if there is one.
pub type ProcessOptions<'a> = &'a dyn Fn(&Batch) -> Result<process::Options, process::Error>;

/// The tests of one package, or all the others.
#[derive(Debug)]
pub enum Batch {
    /// A package, with its own settings.
    Package(Box<Package>),
    /// The tests outside any package.
    Loose(Box<Index>),
}

/// What is left of a set once its packages have been visited.
#[derive(Debug)]
pub struct Remainder<'a> {
    tests: &'a TestSet,
    needs: Needs,
    /// The index of the whole set, if the search for packages has made one.
    index: Option<Index>,
    /// The packages, whose folders are no part of it.
    pub packages: Vec<Name>,
}

impl Remainder<'_> {
    /// Lists its tests, of which there may be none.
    pub fn into_index(self) -> Box<Index> {
        let Self { tests, needs, index, packages } = self;
        let index = index.filter(|_| packages.is_empty());
        Box::new(index.unwrap_or_else(|| Index::whole(&tests.without(&packages), needs)))
    }
}

impl Batch {
    /// Visits each package of a set, and then its other tests, even if there are none.
    ///
    /// # Errors
    ///
    /// The visitor's error.
    pub fn for_each<E>(
        tests: &TestSet,
        needs: Needs,
        mut visit: impl FnMut(Result<Self, PackageError>) -> Result<(), E>,
    ) -> Result<(), E> {
        let remainder = Self::for_each_package(tests, needs, &mut visit)?;
        visit(Ok(Self::Loose(remainder.into_index())))
    }

    /// Visits each package of a set, and gives the rest of the set.
    ///
    /// # Errors
    ///
    /// The visitor's error.
    pub fn for_each_package<E>(
        tests: &TestSet,
        needs: Needs,
        mut visit: impl FnMut(Result<Self, PackageError>) -> Result<(), E>,
    ) -> Result<Remainder<'_>, E> {
        // A pipe whose answers are not needed is read as it comes, which would hide a package in it.
        // Only a game can do without the package's settings.
        let keeps_pipes = needs.any_input && !tests.can_be_walked_again();
        let needs = Needs { answers: needs.answers || keeps_pipes, ..needs };
        // Most sets hold no package, and the walk that lists the tests is enough to learn that. But
        // a shard sees only some of the side files. A pipe can be walked again once it is listed.
        let needs_own_walk = || tests.is_sharded() && tests.can_be_walked_again();
        let index =
            (!needs_own_walk()).then(|| Index::read(tests, needs, package::is_marker)).flatten();
        let markers = match index.is_none() || needs_own_walk() {
            true => tests.side_files(package::is_marker),
            false => Vec::new(),
        };
        let mut packages = Vec::new();
        package::for_each(tests, &markers, |package| {
            packages
                .push(package.as_ref().map_or_else(|it| it.package.clone(), |it| it.name.clone()));
            visit(package.map(|package| Self::Package(Box::new(package))))
        })?;
        Ok(Remainder { tests, needs, index, packages })
    }

    /// Its package, if it is one.
    pub fn package(&self) -> Option<&Package> {
        match self {
            Self::Package(package) => Some(package),
            Self::Loose(_) => None,
        }
    }

    /// The name of its package, if it is one.
    pub fn name(&self) -> Option<&Name> {
        self.package().map(|package| &package.name)
    }

    /// Why no verdict on its tests could be trusted, if that is so.
    pub fn why_unsupported(&self, overrides: &Overrides) -> Option<String> {
        let Package { unsupported, unsupported_checker, .. } = self.package()?;
        let checker = if overrides.checker.is_some() { &[][..] } else { unsupported_checker };
        let features = [unsupported, checker].concat().join("; ");
        let advice = if unsupported.is_empty() { "; name another with --checker" } else { "" };
        (!features.is_empty()).then(|| format!("this package is not supported: {features}{advice}"))
    }

    /// `options`, with what its package says of how programs are built and run.
    pub fn program_options(&self, mut options: process::Options) -> process::Options {
        if let Some(package) = self.package() {
            options.include_folders.clone_from(&package.include_folders);
            options.file_io = options.file_io.or_else(|| package.file_io.clone());
        }
        options
    }

    /// The files of its tests that [`TestSet::paths_to_hide`] may not know of.
    pub fn paths_to_hide(&self) -> Vec<PathBuf> {
        match self {
            Self::Loose(index) => index.overlooked_paths().collect(),
            Self::Package(package) => {
                let answers =
                    package.tests.iter().filter_map(|test| Some(&test.answer.as_ref()?.1));
                package.tests.iter().map(|test| &test.input).chain(answers).cloned().collect()
            }
        }
    }
}
