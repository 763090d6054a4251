//! The temporary folder of a launcher: the input of its current run, and the scratch folder.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::process::geteuid;

/// How the name of every run folder starts, so that a sandbox can hide those of other runs.
pub const PREFIX: &str = "grundy-run-";
/// What an empty file counts for, so that a bound on bytes also bounds the number of files.
const MIN_FILE_SIZE: u64 = 4096;
/// The time of last change that an empty scratch folder is given. Any new entry replaces it.
const MARK: SystemTime = SystemTime::UNIX_EPOCH;

/// A launcher's folder, which is removed when this is dropped.
///
/// The runner and the launcher each hold one for the same path, so it is removed even if one of
/// them is killed.
#[derive(Debug)]
pub struct RunFolder {
    path: PathBuf,
    /// Whether its file system is known to change a folder's time with each new entry.
    can_be_marked: bool,
}

impl RunFolder {
    pub fn create() -> io::Result<Self> {
        let private = Permissions::from_mode(0o700);
        let path = tempfile::Builder::new().prefix(PREFIX).permissions(private).tempdir()?.keep();
        let mut folder = Self::adopt(path);
        let was_marked = mark(&folder.path);
        fs::create_dir(folder.scratch())?;
        folder.can_be_marked = was_marked && !is_marked(&folder.path);
        folder.mark_empty();
        Ok(folder)
    }

    /// Shares the ownership of a folder that another process has created.
    pub fn adopt(path: PathBuf) -> Self {
        Self { path, can_be_marked: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file that is the program's standard input.
    pub fn input(&self) -> PathBuf {
        self.path.join("input")
    }

    /// The folder that the program may write in.
    pub fn scratch(&self) -> PathBuf {
        self.path.join("scratch")
    }

    /// The bytes in the scratch folder, which are 0 only if it is empty. Counting stops once they
    /// pass `limit`.
    pub fn scratch_size(&self, limit: u64) -> u64 {
        // A folder that cannot be listed could hold any amount.
        size_below(self.scratch(), limit).unwrap_or(u64::MAX)
    }

    /// Whether nothing has been created in the scratch folder since it was last emptied. This costs
    /// far less than listing it.
    pub fn is_marked_empty(&self) -> bool {
        is_marked(&self.scratch())
    }

    fn mark_empty(&self) {
        if self.can_be_marked {
            mark(&self.scratch());
        }
    }

    /// The first few names in the scratch folder, in order.
    pub fn scratch_names(&self) -> io::Result<Vec<OsString>> {
        let names = fs::read_dir(self.scratch())?.take(16).map(|entry| Ok(entry?.file_name()));
        let mut names = names.collect::<io::Result<Vec<_>>>()?;
        names.sort();
        Ok(names)
    }

    /// Empties the scratch folder, once no process of the program is left.
    ///
    /// `fs::remove_dir_all` fails on folders without permissions, and on very deep ones. This moves
    /// the content of each subfolder to the top instead, so it never descends.
    pub fn clear_scratch(&self) -> io::Result<()> {
        let scratch = self.scratch();
        let random = RandomState::new();
        let mut unused_names = (0_u64..).map(|count| random.hash_one(count).to_string());
        let mut pending = paths_in(&scratch)?;
        while let Some(path) = pending.pop() {
            if !unlock_if_folder(&path)? {
                fs::remove_file(path)?;
                continue;
            }
            for (child, name) in paths_in(&path)?.into_iter().zip(&mut unused_names) {
                unlock_if_folder(&child)?;
                let moved = scratch.join(name);
                fs::rename(child, &moved)?;
                pending.push(moved);
            }
            fs::remove_dir(path)?;
        }
        self.mark_empty();
        Ok(())
    }
}

impl Drop for RunFolder {
    fn drop(&mut self) {
        // If the other process has removed the folder, another user may have taken its name since.
        let is_ours = |folder: Metadata| folder.is_dir() && folder.uid() == geteuid().as_raw();
        if self.path.symlink_metadata().is_ok_and(is_ours) {
            self.clear_scratch().ok();
            fs::remove_dir_all(&self.path).ok();
        }
    }
}

/// Gives a folder the [`MARK`], and tells whether that has worked.
fn mark(folder: &Path) -> bool {
    File::open(folder).and_then(|folder| folder.set_modified(MARK)).is_ok() && is_marked(folder)
}

fn is_marked(folder: &Path) -> bool {
    folder.symlink_metadata().and_then(|folder| folder.modified()).is_ok_and(|time| time == MARK)
}

/// Opens a file that a program has written, or gives `None` if there is no regular file.
///
/// The program could have left a link to a file that it may not read, or a FIFO that would block.
pub fn open_written(path: &Path) -> Option<File> {
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    let file = File::options().read(true).custom_flags(flags).open(path).ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}

/// What a file counts for towards the bound on the scratch folder.
pub fn size_on_disk(file: &Metadata) -> u64 {
    (file.blocks() * 512).max(MIN_FILE_SIZE)
}

fn size_below(root: PathBuf, limit: u64) -> io::Result<u64> {
    let (mut total, mut folders) = (0, vec![root]);
    while let Some(folder) = folders.pop() {
        for entry in unless_deleted(fs::read_dir(folder))?.into_iter().flatten() {
            let Some(entry) = unless_deleted(entry)? else { break };
            let Some(file) = unless_deleted(entry.metadata())? else { continue };
            total += size_on_disk(&file);
            if total > limit {
                return Ok(total);
            }
            folders.extend(file.is_dir().then(|| entry.path()));
        }
    }
    Ok(total)
}

/// A running program may delete or replace its files while they are being counted.
fn unless_deleted<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match result {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        result => result.map(Some),
    }
}

fn paths_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

/// Tells whether `path` is a folder, and if so lets its owner list, change and move it.
fn unlock_if_folder(path: &Path) -> io::Result<bool> {
    let is_folder = path.symlink_metadata()?.is_dir();
    if is_folder {
        fs::set_permissions(path, Permissions::from_mode(0o700))?;
    }
    Ok(is_folder)
}
