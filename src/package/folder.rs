//! A package's folder on disk. The readers reach every file through this, so that neither a path in
//! a package nor a link can lead out of it.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use super::{Expectation, Package, PackageError, PackageTest, Submission};
use crate::input::{Name, Source};
use crate::process::Program;
use crate::testset::is_junk;

/// No file of settings is nearly as long as this.
const MAX_TEXT_MB: u64 = 16;

/// Every `file` that its methods take is a path within it.
pub struct Folder {
    name: Name,
    root: PathBuf,
    /// The root without links.
    real_root: PathBuf,
    /// The folders in it that are known to have no link in their paths.
    real_folders: RefCell<HashSet<PathBuf>>,
    unpacked: Option<Arc<TempDir>>,
}

impl Folder {
    pub fn new(
        name: &Name,
        root: PathBuf,
        unpacked: Option<Arc<TempDir>>,
    ) -> Result<Self, PackageError> {
        let root = if root.as_os_str().is_empty() { ".".into() } else { root };
        let (real_root, real_folders) = (PathBuf::new(), HashSet::from([PathBuf::new()]).into());
        let mut folder = Self { name: name.clone(), root, real_root, real_folders, unpacked };
        folder.real_root = folder.root.canonicalize().map_err(|error| folder.error("", error))?;
        Ok(folder)
    }

    /// The package that it is, with nothing in it yet.
    pub fn package(&self) -> Package {
        Package { name: self.name.clone(), unpacked: self.unpacked.clone(), ..Package::default() }
    }

    /// What the user calls a file.
    pub fn name_of(&self, file: impl AsRef<Path>) -> Name {
        let file: PathBuf =
            file.as_ref().components().filter(|&it| it != Component::CurDir).collect();
        Name::from(&*self.name.as_path().join(file))
    }

    pub fn error(&self, file: impl AsRef<Path>, reason: impl ToString) -> PackageError {
        let (package, file) = (self.name.clone(), self.name_of(file));
        PackageError { package, file, line: None, reason: reason.to_string() }
    }

    /// Reports a fault in a file that `settings` names, at the line that names it.
    pub fn blame(&self, settings: &str, line: u64) -> impl Fn(PackageError) -> PackageError {
        let (file, folder) = (self.name_of(settings), self.name_of(""));
        move |error| {
            let name = error.file.as_bytes();
            let name = Name::from(name.strip_prefix(folder.as_bytes()).unwrap_or(name).to_vec());
            let reason = format!("{}: {}", name.to_text(), error.reason);
            PackageError { file: file.clone(), line: Some(line), reason, ..error }
        }
    }

    /// Whether anything has this name, be it a broken link.
    pub fn has(&self, file: impl AsRef<Path>) -> bool {
        is_plain(file.as_ref()) && self.root.join(file).symlink_metadata().is_ok()
    }

    pub fn has_folder(&self, file: impl AsRef<Path>) -> bool {
        is_plain(file.as_ref()) && self.root.join(file).is_dir()
    }

    /// Where a file or a folder is on disk.
    pub fn path(&self, file: impl AsRef<Path>) -> Result<PathBuf, PackageError> {
        let (file, path) = (file.as_ref(), self.root.join(&file));
        if is_plain(file) && self.is_real(file) {
            return Ok(path);
        }
        let reason = match path.canonicalize() {
            _ if !is_plain(file) => "it lies outside the package",
            Ok(real) if !real.starts_with(&self.real_root) => "a link leads out of the package",
            Ok(real) if real.is_file() || real.is_dir() => return Ok(path),
            // Opening a FIFO or a device could wait for ever.
            Ok(_) => "it is not a regular file",
            Err(_) if path.is_symlink() => "it is a link to no file",
            Err(error) if error.kind() == io::ErrorKind::NotFound => "there is no such file",
            Err(error) => return Err(self.error(file, error)),
        };
        Err(self.error(file, reason))
    }

    /// Whether it is a regular file or a folder with no link in its path. For most files, this
    /// takes one system call, where resolving the path takes one for each folder above it.
    fn is_real(&self, file: &Path) -> bool {
        if self.real_folders.borrow().contains(file) {
            return true;
        }
        let Ok(metadata) = self.root.join(file).symlink_metadata() else { return false };
        let is_real = (metadata.is_file() || metadata.is_dir())
            && file.parent().is_some_and(|parent| self.is_real(parent));
        if is_real && metadata.is_dir() {
            self.real_folders.borrow_mut().insert(file.into());
        }
        is_real
    }

    /// The entries of a folder, if it exists, in the order of their bytes and without hidden ones.
    pub fn list(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, PackageError> {
        let folder = folder.as_ref();
        if !self.has(folder) {
            return Ok(Vec::new());
        }
        let names = |entries: fs::ReadDir| entries.map(|entry| Ok(entry?.file_name())).collect();
        let listed: io::Result<Vec<_>> = fs::read_dir(self.path(folder)?).and_then(names);
        let mut names = listed.map_err(|error| self.error(folder, error))?;
        names.retain(|name| is_shown(name));
        names.sort();
        Ok(names.iter().map(|name| folder.join(name)).collect())
    }

    /// Everything below a folder that is no folder itself. No link is followed.
    pub fn all_files(&self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        let walk = WalkDir::new(self.root.join(folder)).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|it| it.depth() == 0 || is_shown(it.file_name())).flatten();
        let within = |entry: DirEntry| Some(entry.path().strip_prefix(&self.root).ok()?.into());
        entries
            .filter(|it| !it.file_type().is_dir() && !it.path().is_dir())
            .filter_map(within)
            .collect()
    }

    /// A file's text, which is empty if there is no such file. Bytes that are not UTF-8, as those of
    /// a comment in another encoding, are replaced.
    pub fn text(&self, file: impl AsRef<Path>) -> Result<String, PackageError> {
        let mut bytes = Vec::new();
        if self.has(&file) {
            let read = |source: Source<'_, '_>| {
                source.decoded().into_stream().take(MAX_TEXT_MB << 20).read_to_end(&mut bytes)
            };
            let len = Source::open(&self.path(&file)?).and_then(read);
            if len.map_err(|error| self.error(&file, error))? as u64 == MAX_TEXT_MB << 20 {
                return Err(self.error(file, format!("it is longer than {MAX_TEXT_MB} MB")));
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// A YAML file's settings, which are the defaults if it is empty or missing.
    pub fn yaml<T: DeserializeOwned + Default>(
        &self,
        file: impl AsRef<Path>,
    ) -> Result<T, PackageError> {
        let text = self.text(&file)?;
        if text.is_empty() {
            return Ok(T::default());
        }
        match serde_saphyr::from_str::<Option<T>>(&text) {
            Ok(settings) => Ok(settings.unwrap_or_default()),
            Err(error) => {
                let message = error
                    .without_snippet()
                    .render_with_formatter(&serde_saphyr::UserMessageFormatter);
                let reason =
                    message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason);
                let line = error.location().map(|location| location.line());
                Err(PackageError { line, ..self.error(file, reason) })
            }
        }
    }

    /// A test with this input, and with this answer if that exists.
    pub fn test(
        &self,
        input: impl AsRef<Path>,
        answer: impl AsRef<Path>,
    ) -> Result<PackageTest, PackageError> {
        let has_answer = self.has(&answer) || !is_plain(answer.as_ref());
        let (name, input) = self.named_path(input)?;
        let answer = has_answer.then(|| self.named_path(answer)).transpose()?;
        Ok(PackageTest { name, input, answer, ..PackageTest::default() })
    }

    /// What the user calls a test's file, and where it is on disk.
    pub fn named_path(&self, file: impl AsRef<Path>) -> Result<(Name, PathBuf), PackageError> {
        match self.path(&file)? {
            path if path.is_dir() => Err(self.error(file, "it is a folder")),
            path => Ok((self.name_of(file), path)),
        }
    }

    /// Where a program's sources are. If they cannot be built, `faults` is told why.
    pub fn program(
        &self,
        file: impl AsRef<Path>,
        faults: &mut Vec<String>,
    ) -> Result<Option<PathBuf>, PackageError> {
        let path = self.path(&file)?;
        self.all_files(&file).iter().try_for_each(|part| self.path(part).map(drop))?;
        let fault = Program::check_sources(&path).err();
        faults.extend(fault.map(|reason| format!("{}: {reason}", Name::from(file.as_ref()))));
        Ok(fault.is_none().then_some(path))
    }

    /// Adds a solution to the package's submissions, or else to what it skips.
    pub fn add_submission(
        &self,
        package: &mut Package,
        file: impl AsRef<Path>,
        expectation: Expectation,
    ) -> Result<(), PackageError> {
        let path = self.program(&file, &mut package.skipped)?;
        let name = file.as_ref().into();
        package.submissions.extend(path.map(|path| Submission { name, path, expectation }));
        Ok(())
    }
}

/// The first of some files and how many others there are, unless there is none.
pub fn in_brief(files: &[PathBuf]) -> Option<String> {
    let (first, others) = files.split_first()?;
    Some(match (Name::from(&**first), others.len()) {
        (first, 0) => first.to_string(),
        (first, count) => format!("{first} and {count} more"),
    })
}

/// Whether a path can only lead downwards.
pub fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

fn is_shown(name: &OsStr) -> bool {
    !name.as_bytes().starts_with(b".") && !is_junk(name.as_bytes())
}
