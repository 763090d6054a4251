//! Copies packages out of an archive, since compilers and checkers need real files.

use std::collections::HashMap;
use std::convert::Infallible;
use std::fs::{self, File, Permissions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::PackageError;
use super::folder::{Folder, is_plain};
use crate::input::{Name, Source};
use crate::testset::TestSet;

/// Some folders of one archive, in a temporary folder.
pub struct Unpacked<'a> {
    temporary: io::Result<Arc<TempDir>>,
    /// The number of each folder, which is the name of its copy.
    numbers: HashMap<&'a Path, usize>,
    /// The files and the archives that could not be read.
    faults: Vec<(Name, String)>,
}

impl<'a> Unpacked<'a> {
    /// Unpacks all of `folders` in one pass.
    pub fn new(tests: &TestSet, folders: &'a [Name]) -> Self {
        // The prefix is not that of scratch folders, which confined programs cannot read.
        let private = Permissions::from_mode(0o700);
        let temporary =
            tempfile::Builder::new().prefix("grundy-package-").permissions(private).tempdir();
        let numbers = folders.iter().map(Name::as_path).zip(0..).collect();
        let mut unpacked = Self { temporary: temporary.map(Arc::new), numbers, faults: Vec::new() };
        let Ok(()) = tests.all_below(folders).for_each_whole_input(|file, source| {
            let written = match unpacked.place(&file.name) {
                Ok(path) if !unpacked.numbers.contains_key(file.name.as_path()) => {
                    write(&path, source)
                }
                // An archive comes as a file only with an error of its own.
                place => source.and(place).map(drop),
            };
            unpacked.faults.extend(written.err().map(|error| (file.name, error.to_string())));
            Ok::<_, Infallible>(())
        });
        unpacked
    }

    /// The copy of one of the folders, if all of it could be read.
    pub fn folder(&self, name: &Name) -> Result<Folder, PackageError> {
        let error = |file: &Name, reason: String| PackageError {
            package: name.clone(),
            file: file.clone(),
            line: None,
            reason,
        };
        let touches =
            |file: &Path| file.starts_with(name.as_path()) || name.as_path().starts_with(file);
        if let Some((file, reason)) = self.faults.iter().find(|(file, _)| touches(file.as_path())) {
            return Err(error(file, reason.clone()));
        }
        let root = self.place(name).map_err(|reason| error(name, reason.to_string()))?;
        if !root.is_dir() {
            return Err(error(name, "it cannot be read again; give it as a file".into()));
        }
        Folder::new(name, root, self.temporary.as_ref().ok().cloned())
    }

    /// Where a file goes, which is within the copy of the outermost folder that it lies in.
    fn place(&self, name: &Name) -> io::Result<PathBuf> {
        let temporary = self.temporary.as_ref().map_err(|error| {
            io::Error::other(format!("cannot make a folder in TMPDIR to unpack it: {error}"))
        })?;
        let within =
            |folder| Some((self.numbers.get(folder)?, name.as_path().strip_prefix(folder).ok()?));
        match name.as_path().ancestors().filter_map(within).last() {
            Some((number, rest)) if is_plain(rest) => {
                Ok(temporary.path().join(number.to_string()).join(rest))
            }
            _ => Err(io::Error::other("its name leads out of the package")),
        }
    }
}

fn write(path: &Path, source: io::Result<Source<'static, '_>>) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut content = match source {
        // A broken link is a fault only if it is needed, so it stays one: a link to itself.
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.exists() => {
            return symlink(path.file_name().unwrap_or_default(), path);
        }
        source => source?.into_stream(),
    };
    match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            let (first, second) = (BufReader::new(File::open(path)?), BufReader::new(content));
            match first.bytes().map_while(Result::ok).eq(second.bytes().map_while(Result::ok)) {
                true => Ok(()),
                false => Err(io::Error::other("the archive has two different files of this name")),
            }
        }
        file => io::copy(&mut content, &mut file?).map(drop),
    }
}
