//! Runs a compiler or an interpreter's syntax check, confined like the program itself.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::Duration;

use crate::process::command::{Command, find_executable};
use crate::process::connection::Connection;
use crate::process::scratch::RunFolder;
use crate::process::wire::Request;
use crate::process::{Error, Limits, Options, Run, Verdict, contains};

use super::{Language, Sources};

const LIMITS: Limits = Limits { cpu: Duration::from_secs(120), memory: 4 << 30, output: 16 << 20 };
/// How GCC and Clang say that they have not found testlib, which many judges supply themselves.
const MISSING_TESTLIB: [&str; 2] = ["testlib.h: No such file", "testlib.h' file not found"];
const TESTLIB_ADVICE: &str = "testlib.h is missing: put a copy beside the source, or name a folder \
    that has one with CXXFLAGS=-I/path/to/folder\n";

/// A source file that is being built.
pub struct SourceFile<'a> {
    pub language: &'static Language,
    /// The path as the user gave it.
    pub path: &'a Path,
    pub absolute_path: PathBuf,
    pub text: Vec<u8>,
    /// The program's other source files, each with its text.
    pub others: Vec<(&'a Path, Vec<u8>)>,
    /// The program's folder, if it is given as one.
    pub folder: Option<&'a Path>,
    pub options: &'a Options,
}

impl<'a> SourceFile<'a> {
    pub fn read(sources: &'a Sources, options: &'a Options) -> Result<Self, Error> {
        let read = |path: &Path| fs::read(path).map_err(|error| Error::start(path, error));
        let (language, path, folder) =
            (sources.language, &*sources.main, sources.folder.as_deref());
        let others = sources.others.iter().map(|path| Ok((&**path, read(path)?)));
        let (text, others) = (read(path)?, others.collect::<Result<_, Error>>()?);
        let absolute_path = std::path::absolute(path).map_err(|error| Error::start(path, error))?;
        Ok(Self { language, path, absolute_path, text, others, folder, options })
    }

    /// The path as a tool's argument.
    pub fn argument(&self) -> PathBuf {
        as_argument(self.path)
    }

    /// The files that the program consists of. A folder is not among them, as it may hold tests.
    pub fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let others = self.others.iter().map(|(path, _)| path.into());
        [self.absolute_path.clone()].into_iter().chain(others)
    }

    /// The folders that are searched for headers, besides the compiler's own.
    pub fn include_folders(&self) -> impl Iterator<Item = &Path> {
        self.folder.into_iter().chain(self.options.include_folders.iter().map(PathBuf::as_path))
    }

    /// The path of a tool that this source needs.
    pub fn find_tool(&self, tool: &OsStr) -> Result<PathBuf, Error> {
        find_executable(tool).ok().filter(|path| path.is_file()).ok_or_else(|| Error::NoToolchain {
            file: self.path.into(),
            language: self.language.name,
            tool: Path::new(tool).into(),
        })
    }

    /// Runs a tool in our working folder, where version managers look for their settings. What it
    /// wrote stays in `folder` until the connection is dropped.
    pub fn run_tool(
        &self,
        mut command: Command,
        folder: RunFolder,
    ) -> Result<(Run, Connection), Error> {
        command.own_files.extend(self.own_files());
        let mut connection = Connection::open(folder, &command, self.options.sandbox.as_ref())?;
        let request = Request { limits: LIMITS, provided_bytes: 0, seed: None };
        let mut run = connection.run(request, &|| false)?;
        // A tool that crashes may give no reason of its own.
        if run.stderr.is_empty() {
            run.stderr = run.exit.to_string().into();
        }
        match run.failure {
            None | Some(Verdict::RuntimeError) => Ok((run, connection)),
            Some(it) => {
                Err(Error::start(self.path, format!("building it exceeded a limit ({it})")))
            }
        }
    }

    /// Runs a tool whose files are not wanted.
    pub fn ask_tool(&self, command: Command) -> Result<Run, Error> {
        let folder = RunFolder::create().map_err(Error::Launcher)?;
        self.run_tool(command, folder).map(|(run, _)| run)
    }

    /// What a command that prints a tool's version gives.
    pub fn ask_version(&self, words: Vec<String>) -> Result<Vec<u8>, Error> {
        let mut versions = self.options.versions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(version) = versions.get(&words) {
            return Ok(version.clone());
        }
        let version = self.ask_tool(Command::new(&words))?.stdout;
        versions.insert(words, version.clone());
        Ok(version)
    }

    pub fn build_error(&self, mut messages: Vec<u8>) -> Error {
        if MISSING_TESTLIB.iter().any(|sign| contains(&messages, sign)) {
            messages.extend(TESTLIB_ADVICE.as_bytes());
        }
        Error::Build { file: self.folder.unwrap_or(self.path).into(), messages }
    }
}

/// A path as a tool's argument, where a leading dash would make it a flag.
pub fn as_argument(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

/// A word from the table of languages, with its placeholder replaced if it has one.
pub fn fill(word: &str, placeholders: &[(&str, &Path)]) -> OsString {
    for (name, value) in placeholders {
        if let Some((before, after)) = word.split_once(name) {
            return [before.as_ref(), value.as_os_str(), after.as_ref()].into_iter().collect();
        }
    }
    word.into()
}
