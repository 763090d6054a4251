//! Something to run: a command, or a source file that is built into one.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use etcetera::BaseStrategy;

use super::build::{self, Artifact, Language, Sources};
use super::command::{Command, find_executable};
use super::hint::{self, Clues};
use super::{Error, FileIo, Hint, Run, Sandbox};

/// How a program is built and run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What confines the program and its compiler. With `None`, they can do all that the caller can.
    pub sandbox: Option<Sandbox>,
    /// Whether C and C++ are built with the address and undefined-behaviour sanitizers.
    pub sanitize: bool,
    /// The files that the program uses in place of the standard streams.
    #[doc(hidden)]
    pub file_io: Option<FileIo>,
    /// The folder that keeps builds for later. With `None`, every build is made afresh.
    pub cache: Option<PathBuf>,
    /// More folders in which a C or C++ source finds headers.
    pub(crate) include_folders: Vec<PathBuf>,
    /// What each compiler has said its version is. Clones share this, so a class asks only once.
    pub(crate) versions: Arc<Mutex<HashMap<Vec<String>, Vec<u8>>>>,
}

impl Options {
    /// An ordinary build and the standard streams, with the cache in the user's cache folder.
    pub fn new(sandbox: Option<Sandbox>) -> Self {
        let folders = etcetera::choose_base_strategy().ok();
        let cache = folders.map(|folders| folders.cache_dir().join("grundy"));
        let (include_folders, versions) = Default::default();
        Self { sandbox, sanitize: false, file_io: None, cache, include_folders, versions }
    }
}

/// A program that is ready to run.
#[derive(Debug)]
pub struct Program {
    pub(super) command: Command,
    pub(super) options: Options,
    /// The executable or source whose text may explain a failure.
    code: PathBuf,
    clues: OnceLock<Clues>,
    /// What was built, which stays on disk for as long as it is held.
    _artifact: Option<Artifact>,
}

impl Program {
    /// Whether `path` is named like a source file that [`prepare`](Self::prepare) builds.
    pub fn is_source(path: &Path) -> bool {
        Language::of(path).is_some()
    }

    /// Why `path` is neither a source file nor a folder of sources that can be built, if it is not.
    pub(crate) fn check_sources(path: &Path) -> Result<(), &'static str> {
        Sources::at(path)?.map(drop).ok_or(build::UNKNOWN_LANGUAGE)
    }

    /// Like [`prepare_with`](Self::prepare_with), in a [`Sandbox`] that hides no file.
    ///
    /// # Errors
    ///
    /// Those of `prepare_with` and of [`Sandbox::new`].
    pub fn prepare(words: &[OsString]) -> Result<Self, Error> {
        Self::prepare_with(words, Options::new(Some(Sandbox::new(&[], &[])?)))
    }

    /// A command with its arguments, to be run with no shell. If the first word is a source file,
    /// or a folder with the sources of one program, it is built now.
    ///
    /// # Errors
    ///
    /// If there are no words, or the source cannot be read or built. A command that does not exist
    /// fails only when it is run.
    pub fn prepare_with(words: &[OsString], options: Options) -> Result<Self, Error> {
        let Some((first, args)) = words.split_first() else {
            return Err(Error::start("a program", "its command is empty"));
        };
        // A bare name is a command on `PATH`, even if a folder here has that name too.
        let is_command = find_executable(first).is_ok_and(|path| path.is_file());
        let sources = match Path::new(first).is_dir() && is_command {
            true => None,
            false => Sources::at(first.as_ref()).map_err(|reason| Error::start(first, reason))?,
        };
        if options.sanitize && !sources.as_ref().is_some_and(|it| it.language.has_sanitizers()) {
            return Err(Error::start(first, "only a C or C++ source can be built with sanitizers"));
        }
        let mut command = Command::new(words);
        if options.file_io.is_some() {
            command.require_scratch();
        } else if options.sandbox.as_ref().is_some_and(|it| !it.can_write_working_folder()) {
            command.prefer_scratch();
        }

        let (code, artifact) = match sources {
            Some(sources) => {
                let built = build::build(&sources, &options)?;
                command.program = built.command.program;
                command.args.splice(..0, built.command.args);
                command.env.extend(built.command.env);
                command.own_files = built.command.own_files;
                (built.code, built.artifact)
            }
            None => {
                let executable = find_executable(first).unwrap_or_default();
                command.own_files.push(executable.clone());
                let script = args.iter().map(PathBuf::from).find(|arg| Self::is_source(arg));
                (script.unwrap_or(executable), None)
            }
        };
        Ok(Self { command, options, code, clues: OnceLock::new(), _artifact: artifact })
    }

    /// The likely cause of a failed run, where it lies in how the program was run and not in what
    /// it computes.
    pub(crate) fn hint(&self, run: &Run) -> Option<Hint> {
        hint::find(run, &self.options, self.clues.get_or_init(|| Clues::read(&self.code)))
    }
}
