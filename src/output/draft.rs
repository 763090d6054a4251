//! Files that are still being written, under a temporary name beside their destination.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread;
use std::time::Duration;

use tempfile::{TempDir, TempPath};

const PREFIX: &str = ".grundy-";

/// Every draft that exists. The lock is held while one is created, so [`discard_drafts`] misses none.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes every unfinished output file, for a process that is about to exit on a signal. A thread
/// that starts another such file afterwards waits for that exit.
pub fn discard_drafts() {
    // A thread that crashed may hold the lock for ever, so the wait for it is bounded.
    for _ in 0..1000 {
        let drafts = match DRAFTS.try_lock() {
            Ok(drafts) => drafts,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                thread::sleep(Duration::from_millis(1));
                continue;
            }
        };
        for path in drafts.iter() {
            fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).ok();
        }
        return std::mem::forget(drafts);
    }
}

/// A temporary file, which is deleted unless it is moved into place.
#[derive(Debug)]
pub(super) struct Draft {
    // Fields are dropped in order, so the file is gone before it leaves the list.
    path: TempPath,
    _listed: Listed,
}

impl Draft {
    pub fn create_in(folder: &Path) -> io::Result<(Self, File)> {
        let mut drafts = drafts();
        // Unlike the library's default, this gives the permissions of any new file.
        let create = |path: &Path| File::create_new(path);
        let draft = tempfile::Builder::new().prefix(PREFIX).make_in(folder, create)?;
        let (file, path) = draft.into_parts();
        drafts.push(path.to_path_buf());
        Ok((Self { _listed: Listed(path.to_path_buf()), path }, file))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Renames it to `destination`. A link there is replaced itself, and not followed.
    pub fn replace(self, destination: &Path) -> io::Result<()> {
        Ok(self.path.persist(destination)?)
    }

    /// Renames it to `destination`, unless something has that name.
    pub fn create_new(self, destination: &Path) -> io::Result<()> {
        Ok(self.path.persist_noclobber(destination)?)
    }
}

/// A temporary folder, which is deleted with all that is still in it.
#[derive(Debug)]
pub(super) struct DraftFolder {
    folder: TempDir,
    _listed: Listed,
}

impl DraftFolder {
    pub fn create_in(parent: &Path) -> io::Result<Self> {
        let mut drafts = drafts();
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        drafts.push(folder.path().into());
        Ok(Self { _listed: Listed(folder.path().into()), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Creates a file in it, with the subfolders that its name has.
    pub fn create_file(&self, name: &Path) -> io::Result<File> {
        let (_drafts, path) = (drafts(), self.path().join(name));
        File::create_new(&path).or_else(|_| {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            File::create_new(&path)
        })
    }
}

/// A draft's entry in [`DRAFTS`].
#[derive(Debug)]
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        drafts().retain(|path| *path != self.0);
    }
}
