//! A set of files that appear in a folder together, or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;
use walkdir::WalkDir;

use super::draft::DraftFolder;
use super::file::holds;
use super::{Error, Kind, Outputs, Refusal};

/// The subfolder of the draft that holds the files to put in place.
const NEW: &str = "new";
/// The subfolder that holds an empty file for each one that is in place already.
const UNCHANGED: &str = "unchanged";

/// A folder whose files are replaced by the rules of [`Outputs::open_in_set`]. They wait on disk
/// until [`commit`](Self::commit), so there may be any number of them.
#[derive(Debug)]
pub struct FolderOutput {
    path: PathBuf,
    force: bool,
    guard: Outputs,
    // Fields are dropped in order, so the draft is gone before the folder is found empty.
    draft: DraftFolder,
    _created: Option<RemovedIfEmpty>,
}

impl FolderOutput {
    /// Opens a folder, and creates it if it must. With `force`, files that differ are replaced.
    ///
    /// # Errors
    ///
    /// If it cannot be written to.
    pub fn open(guard: Outputs, path: &Path, force: bool) -> Result<Self, Error> {
        let created = (!path.exists()).then(|| RemovedIfEmpty(path.into()));
        let draft = fs::create_dir_all(path).and_then(|()| DraftFolder::create_in(path));
        let draft = draft.map_err(failed(path))?;
        Ok(Self { path: path.into(), force, guard, draft, _created: created })
    }

    /// Whether the folder already has something of this name.
    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).symlink_metadata().is_ok()
    }

    /// Adds a file, whose name may go on into subfolders.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or would replace a file that must be kept.
    pub fn add(&mut self, name: &str, kind: Kind, text: &[u8]) -> Result<(), Error> {
        let destination = self.path.join(name);
        let old = match destination.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            old => Some(old.map_err(failed(&destination))?),
        };
        let reason_to_keep = old.as_ref().and_then(|_| {
            let unless_forced = (!self.force).then_some(Refusal::Differs);
            self.guard.reason_to_keep(&destination, kind).or(unless_forced)
        });
        let written = match reason_to_keep {
            None => self.draft.create_file(&Path::new(NEW).join(name)).and_then(|mut file| {
                old.filter(|it| it.is_file())
                    .map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
                file.write_all(text)
            }),
            Some(_) if holds(&destination, text) => {
                self.draft.create_file(&Path::new(UNCHANGED).join(name)).map(drop)
            }
            Some(reason) => return Err(Error::Refused { name: (&*destination).into(), reason }),
        };
        written.map_err(failed(&destination))
    }

    /// The first file that `is_wanted` and has not been added, down to `depth` below `subfolder`.
    pub fn find_other(
        &self,
        subfolder: &str,
        depth: usize,
        is_wanted: impl Fn(&Path) -> bool,
    ) -> Option<PathBuf> {
        let is_added = |file: &Path| {
            let name = file.strip_prefix(&self.path).unwrap_or(file);
            [NEW, UNCHANGED].iter().any(|part| self.draft.path().join(part).join(name).exists())
        };
        let files = WalkDir::new(self.path.join(subfolder)).max_depth(depth).into_iter().flatten();
        files.map(walkdir::DirEntry::into_path).filter(|it| is_wanted(it) && !is_added(it)).min()
    }

    /// Puts the files in place.
    ///
    /// # Errors
    ///
    /// If that fails.
    pub fn commit(self) -> Result<(), Error> {
        let new = self.draft.path().join(NEW);
        if !new.exists() {
            return Ok(());
        }
        for entry in WalkDir::new(&new).min_depth(1) {
            let entry = entry.map_err(|error| failed(&self.path)(error.into()))?;
            let name = entry.path().strip_prefix(&new).expect("the walk stays below its root");
            let destination = self.path.join(name);
            let moved = match entry.file_type().is_dir() {
                true => fs::create_dir_all(&destination),
                false if self.force => fs::rename(entry.path(), &destination),
                // Another process may have taken the name since it was checked.
                false => TempPath::try_from_path(entry.path())
                    .and_then(|draft| Ok(draft.persist_noclobber(&destination)?)),
            };
            moved.map_err(failed(&destination))?;
        }
        Ok(())
    }
}

/// A folder that was made for the output, and so goes again if that fails.
#[derive(Debug)]
struct RemovedIfEmpty(PathBuf);

impl Drop for RemovedIfEmpty {
    fn drop(&mut self) {
        fs::remove_dir(&self.0).ok();
    }
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Io { name: path.into(), source }
}
