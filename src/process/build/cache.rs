//! Keeps builds on disk, so that an unchanged source is not compiled again.
//!
//! An entry is a folder named after its [`Key`], which covers all that is known before a build.
//! Which files the compiler reads is known only afterwards. So the entry also holds a manifest with
//! their hashes, and is used only while all of them still match.
//!
//! Any number of processes may share the cache. The manifest is written last, so an unfinished entry
//! never matches. Whoever uses an entry holds a shared lock on its manifest, so it is not evicted.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, File, Metadata};
use std::hash::Hash;
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use rustix::fs::{Access, access};
use rustix::process::{Resource, getrlimit};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use crate::process::scratch;

/// Room for a few precompiled headers of 100 MB, and for hundreds of static executables.
const MAX_CACHE_BYTES: u64 = 1 << 30;
/// What an entry counts for at least, so that there are never too many to list quickly.
const MIN_ENTRY_BYTES: u64 = 1 << 20;
const MANIFEST: &str = "manifest.json";
const OUTPUTS: &str = "out";

/// A hash of everything that decides a build, apart from the files that the compiler reads.
#[derive(Clone, Copy)]
pub struct Key(u128);

impl Key {
    pub fn of(recipe: impl Hash) -> Self {
        let mut hasher = Xxh3::new();
        (env!("CARGO_PKG_VERSION"), recipe).hash(&mut hasher);
        Self(hasher.digest128())
    }

    /// A key for something that depends on this key's recipe, and on `more`.
    pub fn with(self, more: impl Hash) -> Self {
        Self::of((self.0, more))
    }

    fn prefix(self) -> String {
        format!("{:032x}-", self.0)
    }
}

/// A file, and the hash that its content had.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fingerprint {
    path: OsString,
    hash: u128,
    stamp: Stamp,
}

/// A file's inode, size and time of last change. While they stay the same, so does its content,
/// which saves reading hundreds of headers for each use of an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Stamp(u64, u64, i64, i64);

impl Stamp {
    fn of(file: &Metadata) -> Self {
        Self(file.ino(), file.len(), file.ctime(), file.ctime_nsec())
    }
}

impl Fingerprint {
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = path.metadata()?;
        // A source can include a device that never ends.
        if !metadata.is_file() {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let (mut file, mut hasher, mut buffer) = (File::open(path)?, Xxh3::new(), [0; 32 << 10]);
        while let len @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..len]);
        }
        let path = path::absolute(path)?.into();
        Ok(Self { path, hash: hasher.digest128(), stamp: Stamp::of(&metadata) })
    }

    pub fn path(&self) -> &Path {
        self.path.as_ref()
    }

    fn still_matches(&self) -> bool {
        self.path().metadata().is_ok_and(|file| Stamp::of(&file) == self.stamp)
            || Self::of(self.path()).is_ok_and(|now| now.hash == self.hash)
    }
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    inputs: Vec<Fingerprint>,
    /// These are checked too, since a clean-up of old files can damage an entry.
    outputs: Vec<Fingerprint>,
}

/// What a compiler has built. It stays on disk at least until this is dropped.
#[derive(Debug)]
pub struct Artifact {
    pub folder: PathBuf,
    /// The files that it was built from, if it is in the cache.
    pub inputs: Vec<Fingerprint>,
    lock: Option<EntryLock>,
    _temporary: Option<TempDir>,
}

impl Artifact {
    /// A copy of the files in `built` that is deleted when it is dropped.
    pub fn temporary(built: &Path) -> io::Result<Self> {
        let temporary = TempDir::with_prefix(scratch::PREFIX)?;
        let folder = temporary.path().join(OUTPUTS);
        copy_files(built, &folder)?;
        Ok(Self { folder, inputs: Vec::new(), lock: None, _temporary: Some(temporary) })
    }

    fn cached(entry: &Path, manifest: Manifest, lock: File) -> Self {
        let folder = entry.join(OUTPUTS);
        Self { folder, inputs: manifest.inputs, lock: Some(EntryLock::new(lock)), _temporary: None }
    }

    /// Makes it fit to be held for as long as a program is. A class may have more programs than
    /// there are descriptors for their locks, so the later ones get a copy instead.
    pub fn for_keeping(self) -> io::Result<Self> {
        let max_locks = getrlimit(Resource::Nofile).current.map_or(u64::MAX, |limit| limit / 4);
        match self.lock.is_some() && HELD_LOCKS.load(Relaxed) > max_locks {
            true => Self::temporary(&self.folder),
            false => Ok(self),
        }
    }
}

/// How many [`EntryLock`]s this process has.
static HELD_LOCKS: AtomicU64 = AtomicU64::new(0);

/// The locked manifest of an entry that is in use.
#[derive(Debug)]
struct EntryLock {
    _manifest: File,
}

impl EntryLock {
    fn new(manifest: File) -> Self {
        HELD_LOCKS.fetch_add(1, Relaxed);
        Self { _manifest: manifest }
    }
}

impl Drop for EntryLock {
    fn drop(&mut self) {
        HELD_LOCKS.fetch_sub(1, Relaxed);
    }
}

/// The folder of entries.
pub struct Cache {
    folder: PathBuf,
    max_bytes: u64,
}

impl Cache {
    /// The cache below `root`, or `None` if that cannot be written.
    pub fn open(root: &Path) -> Option<Self> {
        let folder = root.join("builds");
        DirBuilder::new().recursive(true).mode(0o700).create(&folder).ok()?;
        access(&folder, Access::WRITE_OK).ok()?;
        Some(Self { folder: folder.canonicalize().ok()?, max_bytes: MAX_CACHE_BYTES })
    }

    /// An entry for `key` whose files are all unchanged.
    pub fn find(&self, key: Key) -> Option<Artifact> {
        let prefix = key.prefix();
        let has_key = |entry: &PathBuf| {
            entry.file_name().is_some_and(|name| name.as_bytes().starts_with(prefix.as_bytes()))
        };
        self.entries().filter(has_key).find_map(|entry| Self::load(&entry))
    }

    fn load(entry: &Path) -> Option<Artifact> {
        let mut file = File::options().read(true).write(true).open(entry.join(MANIFEST)).ok()?;
        file.lock_shared().ok()?;
        let mut json = Vec::new();
        file.read_to_end(&mut json).ok()?;
        let manifest: Manifest = serde_json::from_slice(&json).ok()?;
        let is_own = |output: &Fingerprint| output.path().starts_with(entry);
        let is_intact = manifest.outputs.iter().all(is_own)
            && manifest.inputs.iter().chain(&manifest.outputs).all(Fingerprint::still_matches);
        // The manifest's time is that of the entry's last use.
        (is_intact && file.set_modified(SystemTime::now()).is_ok())
            .then(|| Artifact::cached(entry, manifest, file))
    }

    /// Adds a copy of the files in `built`, which were made from `inputs`.
    pub fn store(&self, key: Key, built: &Path, inputs: Vec<Fingerprint>) -> io::Result<Artifact> {
        let entry = TempDir::with_prefix_in(key.prefix(), &self.folder)?;
        let mut file = File::create_new(entry.path().join(MANIFEST))?;
        file.lock_shared()?;
        let outputs = copy_files(built, &entry.path().join(OUTPUTS))?;
        let outputs = outputs.iter().map(|it| Fingerprint::of(it)).collect::<io::Result<_>>()?;
        let manifest = Manifest { inputs, outputs };
        file.write_all(&serde_json::to_vec(&manifest)?)?;
        let artifact = Artifact::cached(&entry.keep(), manifest, file);
        self.evict();
        Ok(artifact)
    }

    /// Removes the entries that were used longest ago, until the rest fit.
    fn evict(&self) {
        let mut entries: Vec<_> = self.entries().collect();
        entries.sort_by_cached_key(|entry| {
            let metadata = entry.join(MANIFEST).metadata().or_else(|_| entry.metadata());
            metadata.and_then(|metadata| metadata.modified()).ok()
        });
        let mut total = 0;
        for entry in entries.iter().rev() {
            let files = WalkDir::new(entry).into_iter().flatten().flat_map(|it| it.metadata());
            total += files.map(|file| file.len()).sum::<u64>().max(MIN_ENTRY_BYTES);
            if total > self.max_bytes {
                let manifest = File::options().write(true).open(entry.join(MANIFEST));
                if !manifest.as_ref().is_ok_and(|manifest| manifest.try_lock().is_err()) {
                    // Another process may be evicting it too.
                    fs::remove_dir_all(entry).ok();
                }
            }
        }
    }

    fn entries(&self) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path())
    }
}

/// Copies the regular files below `from`, as executables, and gives the paths of the copies.
fn copy_files(from: &Path, to: &Path) -> io::Result<Vec<PathBuf>> {
    let mut copies = Vec::new();
    for entry in WalkDir::new(from).follow_root_links(false) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if let Some(mut file) = scratch::open_written(entry.path()) {
            let mut target =
                File::options().write(true).create_new(true).mode(0o700).open(&copy)?;
            io::copy(&mut file, &mut target)?;
            copies.push(copy);
        }
    }
    Ok(copies)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_entry_used_longest_ago_is_evicted_unless_it_is_in_use() {
        let (root, built) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        fs::write(built.path().join("program"), "code").unwrap();
        let cache = Cache { max_bytes: 2 * MIN_ENTRY_BYTES, ..Cache::open(root.path()).unwrap() };
        let store = |key: u64| {
            let artifact = cache.store(Key::of(key), built.path(), Vec::new()).unwrap();
            let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(key);
            artifact.lock.as_ref().unwrap()._manifest.set_modified(long_ago).unwrap();
            artifact
        };
        let _in_use = store(1);
        store(2);
        store(3);
        assert!(cache.find(Key::of(2_u64)).is_some());
        store(4);
        let kept = [1_u64, 2, 3, 4].map(|key| cache.find(Key::of(key)).is_some());
        assert_eq!(kept, [true, true, false, true]);
    }
}
