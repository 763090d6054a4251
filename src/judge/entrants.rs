//! The programs of a run: finding them in a folder, and building them side by side.

use std::convert::Infallible;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::input::Name;
use crate::package::{Expectation, Submission};
use crate::problem::CommandLine;
use crate::process::{self, Limits, Program, Runner};
use crate::support::natural::NaturalKey;
use crate::support::workers::Workers;
use crate::testset::{is_junk, starts_like_a_program};

/// A program to judge.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// What reports call it.
    pub name: Name,
    /// Its source or its command.
    pub command: CommandLine,
    /// What it is meant to get.
    pub expectation: Expectation,
}

impl Entrant {
    /// The source file or the executable at `path`.
    pub fn at(path: &Path) -> Self {
        // A bare name would be looked up on the PATH.
        let is_bare = path.parent() == Some(Path::new("")) && !Program::is_source(path);
        let program = if is_bare { Path::new(".").join(path) } else { path.into() };
        Self {
            name: path.into(),
            command: vec![program.into()],
            expectation: Expectation::of_path(path),
        }
    }

    /// A command with its arguments.
    pub fn of_command(command: CommandLine) -> Self {
        let name =
            command.iter().map(|word| word.as_encoded_bytes()).collect::<Vec<_>>().join(&b' ');
        Self { name: name.into(), command, expectation: Expectation::pass() }
    }

    /// Whether it is meant to pass every test.
    pub fn is_to_pass(&self) -> bool {
        self.expectation == Expectation::pass()
    }

    /// Whether the file at `path` is a compiled program or a script. The permission alone does not
    /// tell, as every file has it on some disks.
    pub fn is_executable(path: &Path) -> bool {
        let may_run =
            path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
        may_run && starts_like_a_program(path)
    }

    /// Every program below `folder` in natural order, and the other files there.
    ///
    /// # Errors
    ///
    /// If some folder cannot be listed.
    pub fn all_in(folder: &Path) -> io::Result<(Vec<Self>, Vec<Name>)> {
        let is_wanted = |found: &walkdir::DirEntry| {
            let name = found.file_name().as_encoded_bytes();
            found.depth() == 0 || !(is_junk(name) || name == b"__pycache__")
        };
        let mut paths = Vec::<PathBuf>::new();
        for found in WalkDir::new(folder).into_iter().filter_entry(is_wanted) {
            paths.extend(Some(found?.into_path()).filter(|path| !path.is_dir()));
        }
        paths.sort_by_cached_key(|path| NaturalKey::of(path.as_os_str().as_encoded_bytes()));
        let is_program = |path: &&PathBuf| Program::is_source(path) || Self::is_executable(path);
        let (programs, others): (Vec<_>, Vec<_>) = paths.iter().partition(is_program);
        let others = others.into_iter().map(|path| Name::from(&**path));
        Ok((programs.into_iter().map(|path| Self::at(path)).collect(), others.collect()))
    }

    /// Builds each of `entrants`, in parallel. `progress` hears of each as it is done.
    pub fn build_all(
        entrants: &[Self],
        options: &process::Options,
        workers: &Workers,
        mut progress: impl FnMut(u64),
    ) -> Vec<Result<Runner, process::Error>> {
        let mut runners = Vec::new();
        let keep = |runner| {
            runners.push(runner);
            progress(runners.len() as u64);
            Ok::<_, Infallible>(())
        };
        let build = |entrant: &Self| {
            Runner::new(
                Program::prepare_with(&entrant.command, options.clone())?,
                Limits::default(),
            )
        };
        let Ok(()) = workers.in_order(
            |_| 0,
            keep,
            |window| match entrants {
                [only] => window.run_and_deliver(|_| build(only)),
                _ => entrants.iter().try_for_each(|entrant| window.submit(move || build(entrant))),
            },
        );
        runners
    }
}

impl From<&Submission> for Entrant {
    fn from(Submission { name, path, expectation }: &Submission) -> Self {
        Self { name: name.clone(), command: vec![path.into()], expectation: expectation.clone() }
    }
}
