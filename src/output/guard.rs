//! The one place that decides whether a file may be replaced.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};

use super::file::{IfExists, holds};
use super::{Error, Output, Refusal};
use crate::input::{FileId, Name};
use crate::testset::{self, Content, FilesOnDisk, TestSet};

/// Formats that are not plain text, besides containers. An output is named like one only if it is.
const PICTURES_AND_DOCUMENTS: &[&str] = &[
    "svg", "svgz", "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "eps", "ps", "pdf",
    "xls", "xlsx", "docx", "parquet",
];

/// What an output holds, which decides what it may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Cases. Only these may replace the input of a test.
    Input,
    /// The answers to one input. Only these may replace the answer file of a test that is read.
    Answers,
    /// Any other text.
    Report,
    /// A picture.
    Svg,
    /// A zip of tests, which may replace another archive.
    Zip,
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Input => "the input",
            Self::Answers => "its answers",
            Self::Report => "the report",
            Self::Svg => "the picture",
            Self::Zip => "the tests",
        }
    }

    /// Its own extension, and its format in words.
    fn format(self) -> (&'static str, &'static str) {
        match self {
            Self::Input | Self::Answers | Self::Report => ("txt", "plain text"),
            Self::Svg => ("svg", "an SVG picture"),
            Self::Zip => ("zip", "a zip"),
        }
    }
}

/// Opens the outputs of one job, and refuses any that would lose a file.
#[derive(Debug, Default)]
pub struct Outputs {
    /// The tests that the job reads.
    tests: Option<TestSet>,
    /// Their files, which are listed only when that matters.
    files_on_disk: OnceCell<FilesOnDisk>,
    /// The other files that the job reads.
    other_files: HashSet<FileId>,
    /// The name and the kind of each output that the user has named, by its destination.
    claimed: HashMap<PathBuf, (Name, Kind)>,
    /// The input that each answer file so far is for, by its destination.
    answered: HashMap<PathBuf, Name>,
    /// The folder of the last answer file, as it was named and in its one spelling.
    answer_folder: Option<(PathBuf, PathBuf)>,
}

impl Outputs {
    /// The outputs of a job that reads `tests`.
    pub fn protecting(tests: &TestSet) -> Self {
        Self { tests: Some(tests.clone()), ..Self::default() }
    }

    /// Adds to the files that the job reads. A path that leads to nothing is ignored.
    pub fn protect(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) {
        self.other_files.extend(paths.into_iter().filter_map(|path| FileId::of(path.as_ref())));
    }

    /// Opens an output that the user has named, or standard output for `None` or `-`.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or must not be.
    pub fn open(&mut self, path: Option<&Path>, kind: Kind) -> Result<Output, Error> {
        let stdout = Path::new("/dev/stdout");
        let path = path.filter(|&path| path != Path::new("-")).unwrap_or(stdout);
        let failed = |source| Error::Io { name: path.into(), source };
        if path == stdout {
            self.check_shard_output(path)?;
            self.claim(path, path.into(), kind)?;
            return Ok(Output::stdout());
        }
        #[cfg(unix)]
        if let Some(file) = super::descriptor::open(path) {
            self.check_shard_output(path)?;
            return Ok(Output::stream(path, file.map_err(failed)?));
        }
        if is_stream(path) {
            let device = File::options().write(true).open(path).map_err(failed)?;
            return Ok(Output::stream(path, device));
        }
        if let Ok(target) = path.read_link() {
            return Err(refused(path, Refusal::IsLink(Name::from(&*target))));
        }
        if let Some(reason) = self.reason_to_keep(path, kind) {
            return Err(refused(path, reason));
        }
        // A package's programs and settings are found only after the output is opened.
        if path.exists() && testset::is_named_like_source_or_settings(Name::from(path).as_bytes()) {
            return Err(refused(path, Refusal::IsSource));
        }
        check_name(path, kind.format())?;
        self.check_shard_output(path)?;
        self.claim(path, resolve(path), kind)?;
        Output::draft(path, std::path::absolute(path).map_err(failed)?, IfExists::Replace)
    }

    /// Opens the answer file of `input`, as [`open_in_set`](Self::open_in_set) does.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or is that of another input too.
    pub fn open_answers(
        &mut self,
        path: &Path,
        input: &Name,
        force: bool,
    ) -> Result<Output, Error> {
        let destination = self.claim_answers(path, input)?;
        self.draft_in_set(path, destination, Kind::Answers, force)
    }

    /// Like [`open_answers`](Self::open_answers), for a `text` that is known whole. A file that holds
    /// it already costs no draft.
    ///
    /// # Errors
    ///
    /// Those of `open_answers`, and of [`Output::commit`].
    pub fn write_answers(
        &mut self,
        path: &Path,
        input: &Name,
        force: bool,
        text: &[u8],
    ) -> Result<(), Error> {
        let destination = self.claim_answers(path, input)?;
        if !force && holds(path, text) {
            return Ok(());
        }
        self.draft_in_set(path, destination, Kind::Answers, force)?.commit_with(text)
    }

    /// Creates the folder of an answer file, and returns the file's destination, which no earlier one
    /// may have. Most lie in the folder of the one before, and so cost no system call.
    fn claim_answers(&mut self, path: &Path, input: &Name) -> Result<PathBuf, Error> {
        let folder = path.parent().unwrap_or(path);
        let destination = match (&self.answer_folder, path.file_name()) {
            (Some((named, real)), Some(file)) if named == folder => real.join(file),
            _ => {
                let destination = resolve_in_new_folders(path)?;
                self.answer_folder = destination.parent().map(|real| (folder.into(), real.into()));
                destination
            }
        };
        match self.answered.insert(destination.clone(), input.clone()) {
            Some(first) => {
                Err(Error::SharedAnswers { name: path.into(), first, second: input.clone() })
            }
            None => Ok(destination),
        }
    }

    /// Opens one file of a set, whose name the user did not choose, and creates its folders.
    ///
    /// A file that is there already is replaced only with `force`, and never through a link. One
    /// that is kept is no error if it holds the same bytes.
    ///
    /// # Errors
    ///
    /// If it cannot be written. [`Output::commit`] tells whether it must not be.
    pub fn open_in_set(&self, path: &Path, kind: Kind, force: bool) -> Result<Output, Error> {
        self.draft_in_set(path, resolve_in_new_folders(path)?, kind, force)
    }

    fn draft_in_set(
        &self,
        path: &Path,
        destination: PathBuf,
        kind: Kind,
        force: bool,
    ) -> Result<Output, Error> {
        let if_exists = match self.reason_to_keep(path, kind) {
            Some(reason) => IfExists::Keep(reason),
            None if force => IfExists::Replace,
            None => IfExists::Keep(Refusal::Differs),
        };
        Output::draft(path, destination, if_exists)
    }

    /// Checks the name of a folder that a set of files is to be written into.
    ///
    /// # Errors
    ///
    /// If a new folder would be named like an archive.
    pub fn check_folder(path: &Path) -> Result<(), Error> {
        if path.is_dir() { Ok(()) } else { check_name(path, ("", "a folder")) }
    }

    /// Why the file at `path` must not be replaced by one of `kind`, if it must not.
    pub(super) fn reason_to_keep(&self, path: &Path, kind: Kind) -> Option<Refusal> {
        // Replacing a link itself leaves its target alone.
        let old = path.symlink_metadata().ok().filter(|old| !old.is_symlink())?;
        if !old.is_file() {
            return Some(Refusal::IsNotAFile);
        }
        let content = Content::of_file(path).ok();
        let is_named_like_input = old.len() > 0 && testset::is_named_like_input(path);
        let is_test = match content {
            Some(Content::Case) => true,
            // AtCoder's answers keep their inputs' names.
            Some(Content::Answer) => false,
            _ => is_named_like_input || testset::holds_json_tests(path),
        };
        if self.is_read(path, &old, kind, content) {
            Some(Refusal::IsRead)
        } else if is_test && kind != Kind::Input {
            Some(Refusal::IsTest)
        } else if !is_writable(path, &old) {
            Some(Refusal::IsReadOnly)
        } else {
            match content {
                Some(Content::Archive(_)) if kind == Kind::Zip => None,
                // What cannot be read is a damaged compressed file, or may be anything.
                Some(Content::Archive(_) | Content::Executable | Content::Binary) | None => {
                    Some(Refusal::IsBinary)
                }
                _ => None,
            }
        }
    }

    fn is_read(
        &self,
        path: &Path,
        metadata: &Metadata,
        kind: Kind,
        content: Option<Content>,
    ) -> bool {
        let id = FileId::new(path, metadata);
        let holds_tests = matches!(content, Some(Content::Case | Content::Archive(_)));
        self.other_files.contains(&id)
            || self.files_on_disk().is_some_and(|files| {
                files.inputs.contains(&id)
                    || (kind != Kind::Answers && files.answers.contains(&id))
                    || (holds_tests && files.others.contains(&id))
            })
    }

    fn files_on_disk(&self) -> Option<&FilesOnDisk> {
        let tests = self.tests.as_ref()?;
        Some(self.files_on_disk.get_or_init(|| tests.files_on_disk()))
    }

    /// Shards agree on their parts only if each sees the same files. So a shard's output must lie
    /// outside the tests, wherever the shell has pointed it. A log of its errors would shift the
    /// parts too, unless shards pass over its name, as they do Slurm's `slurm-1.out`.
    fn check_shard_output(&self, path: &Path) -> Result<(), Error> {
        let Some(tests) = self.tests.as_ref().filter(|tests| tests.is_sharded()) else {
            return Ok(());
        };
        let log = Path::new("/dev/stderr").canonicalize().ok();
        let log = log.filter(|log| tests.counts_towards_shards(log));
        let output = path.canonicalize().unwrap_or_else(|_| path.into());
        let is_among_tests = |path: &PathBuf| {
            let folder = || resolve(path).parent().and_then(FileId::of);
            !is_stream(path) && folder().is_some_and(|folder| tests.has_folder(&folder))
        };
        match log.into_iter().chain([output]).find(is_among_tests) {
            Some(path) => Err(refused(&path, Refusal::InShardedFolder)),
            None => Ok(()),
        }
    }

    /// Notes that an output goes to `destination`, which no earlier one may.
    fn claim(&mut self, path: &Path, destination: PathBuf, kind: Kind) -> Result<(), Error> {
        match self.claimed.insert(destination, (path.into(), kind)) {
            Some((name, first)) => {
                Err(Error::Shared { name, first: first.noun(), second: kind.noun() })
            }
            None => Ok(()),
        }
    }
}

fn refused(path: &Path, reason: Refusal) -> Error {
    Error::Refused { name: path.into(), reason }
}

/// Whether it is a pipe, a terminal or another device.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// Refuses a name whose extension promises another format than the one that is written.
fn check_name(path: &Path, (own_extension, written): (&str, &'static str)) -> Result<(), Error> {
    let name = Name::from(path);
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let names_a_format = PICTURES_AND_DOCUMENTS.contains(&&*extension)
        || testset::is_named_like_container(name.as_bytes());
    if names_a_format && extension != own_extension {
        return Err(refused(path, Refusal::MisleadingName { extension, written }));
    }
    Ok(())
}

/// A rename needs no permission on the file itself, and root has every permission, so both the
/// mode and the system are asked.
fn is_writable(path: &Path, metadata: &Metadata) -> bool {
    !metadata.permissions().readonly() && File::options().append(true).open(path).is_ok()
}

/// Creates the folders that a file is to lie in, and then [resolves](resolve) its path.
fn resolve_in_new_folders(path: &Path) -> Result<PathBuf, Error> {
    let created = path.parent().map_or(Ok(()), fs::create_dir_all);
    created.map(|()| resolve(path)).map_err(|source| Error::Io { name: path.into(), source })
}

/// The one spelling of the path of a file that need not exist. A link at its end is not followed.
fn resolve(path: &Path) -> PathBuf {
    let in_real_folder = || {
        let folder = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    in_real_folder().unwrap_or_else(|| path.into())
}
