//! Divides a set of tests among its problems, and builds the parts of each.
//!
//! A *batch* is the tests that share their settings: those of one package, or all that lie outside
//! any package.

mod parts;
mod tasks;

use std::path::PathBuf;

pub use parts::{Overrides, Purpose};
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
        // Most sets hold no package, and one walk is enough to learn that. But a shard sees only
        // some of the side files.
        let index = Index::read(tests, needs, package::is_marker);
        let markers = || tests.side_files(package::is_marker);
        let (index, markers) = match index {
            Some(index) if !tests.is_sharded() || !tests.can_be_walked_again() => {
                (Some(index), vec![])
            }
            index => (index, markers()),
        };
        let mut roots = Vec::new();
        package::for_each(tests, &markers, |package| {
            roots.push(package.as_ref().map_or_else(|it| it.package.clone(), |it| it.name.clone()));
            visit(package.map(|package| Self::Package(Box::new(package))))
        })?;
        let index = index
            .filter(|_| roots.is_empty())
            .unwrap_or_else(|| Index::whole(&tests.without(&roots), needs));
        visit(Ok(Self::Loose(Box::new(index))))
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
    pub fn why_unsupported(&self) -> Option<String> {
        let features = self.package().map(|it| &it.unsupported).filter(|it| !it.is_empty())?;
        Some(format!("this package is not supported: {}", features.join("; ")))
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
