//! Lists the paths that the user gave, with everything in the folders among them.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::entry::Entry;
use super::layout::Layout;
use super::{TestSet, names, share};
use crate::error::{ReadError, copy_io_error};
use crate::input::{FileId, Name, Source};

/// What standard input weighs in a shard, as its length is not known before it is opened.
const STDIN_LEN: u64 = 1 << 30;

/// Where a listed file is.
#[derive(Debug)]
pub enum Place {
    Stdin,
    File(PathBuf),
    /// Listing it has failed already.
    Failed(io::Error),
}

impl Clone for Place {
    fn clone(&self) -> Self {
        match self {
            Self::Stdin => Self::Stdin,
            Self::File(path) => Self::File(path.clone()),
            Self::Failed(error) => Self::Failed(copy_io_error(error)),
        }
    }
}

impl Place {
    pub fn open<'r>(self) -> io::Result<Source<'static, 'r>> {
        match self {
            Self::Stdin => Source::stdin(),
            Self::File(path) => Source::open(&path).map_err(|error| match error.kind() {
                io::ErrorKind::NotADirectory => io::Error::other(
                    "it lies in a file, not a folder; only `explain` takes one member of an archive",
                ),
                _ => error,
            }),
            Self::Failed(error) => Err(error),
        }
    }
}

/// Files on disk, none of which has been opened.
#[derive(Debug)]
pub struct Listing {
    pub files: Vec<(Entry, Place)>,
    /// Every folder that has been listed.
    folders: HashSet<FileId>,
    layout: Layout,
    /// Whether each file's length is wanted, which costs a system call.
    wants_lens: bool,
}

impl TestSet {
    /// Has it and its clones list their folders only once, for a job that walks them several times
    /// and writes nothing in them.
    #[must_use]
    #[doc(hidden)]
    pub fn listed_once(self) -> Self {
        let listing = Listing::of(&self.paths, &self.layout, self.is_sharded());
        Self { listing: Some(Arc::new(listing)), ..self }
    }

    /// Its files on disk. `wants_lens` is for a shard, which weighs them.
    pub(super) fn list(&self, wants_lens: bool) -> Vec<(Entry, Place)> {
        match &self.listing {
            Some(listing) => listing.files.clone(),
            None => Listing::of(&self.paths, &self.layout, wants_lens).files,
        }
    }

    /// Whether this is one of the folders that are listed for it.
    pub(crate) fn has_folder(&self, folder: &FileId) -> bool {
        match &self.listing {
            Some(listing) => listing.folders.contains(folder),
            None => Listing::of(&self.paths, &self.layout, false).folders.contains(folder),
        }
    }
}

impl Listing {
    /// The paths in their order, and each folder's files in natural order.
    pub fn of(paths: &[PathBuf], layout: &Layout, wants_lens: bool) -> Self {
        let layout = layout.clone();
        let mut listing = Self { files: Vec::new(), folders: HashSet::new(), layout, wants_lens };
        for path in paths {
            listing.add(path);
        }
        listing
    }

    fn add(&mut self, path: &Path) {
        let is_stdin = path == Path::new("-");
        let metadata = path.metadata().ok().filter(|_| !is_stdin);
        let (name, len, place) = match &metadata {
            Some(metadata) if metadata.is_dir() => return self.add_folder(path),
            _ if is_stdin => (Name::stdin(), STDIN_LEN, Place::Stdin),
            _ => {
                let len = metadata.as_ref().map_or(0, |metadata| metadata.len());
                (path.into(), len, Place::File(path.into()))
            }
        };
        let is_piped = !metadata.is_some_and(|metadata| metadata.is_file());
        let entry =
            Entry { is_given: true, is_piped, ..Entry::outside_folder(&self.layout, name, len) };
        self.files.push((entry, place));
    }

    /// Lists each folder below `root` once, however many links lead to it. Links wait until the
    /// real folders are done, and go in the order of their names, so that a folder has the same
    /// name on every machine.
    fn add_folder(&mut self, root: &Path) {
        let (first, root_len) = (self.files.len(), root.join("").as_os_str().len());
        let (mut visited, mut links) = (HashSet::new(), BTreeSet::from([root.to_owned()]));
        while let Some(top) = links.pop_first() {
            let is_new = |found: &DirEntry| {
                let is_folder = found.depth() == 0 || found.file_type().is_dir();
                let is_junk = names::is_junk(found.file_name().as_encoded_bytes());
                (found.depth() == 0 || !is_junk)
                    && (!is_folder || FileId::of(found.path()).is_none_or(|id| visited.insert(id)))
            };
            for found in WalkDir::new(&top).into_iter().filter_entry(is_new) {
                let found = match found {
                    Ok(found) if found.depth() == 0 || found.file_type().is_dir() => continue,
                    Ok(found) if found.path_is_symlink() && found.path().is_dir() => {
                        links.insert(found.into_path());
                        continue;
                    }
                    Ok(found) => found,
                    Err(error) => {
                        let path = error.path().unwrap_or(&top).to_owned();
                        let error = error.into_io_error().expect("no link is followed");
                        self.add_unlisted_folder(&path, error);
                        continue;
                    }
                };
                let mut entry = Entry::new(&self.layout, found.path().into(), root_len, 0);
                if self.wants_lens && !share::weighs_nothing(&entry) {
                    entry.len = found.path().metadata().map_or(0, |metadata| metadata.len());
                }
                self.files.push((entry, place_of(found)));
            }
        }
        self.files[first..].sort_by_cached_key(|(entry, _)| entry.natural_key());
        self.folders.extend(visited);
    }

    /// Whatever its name says, such a folder may hold tests, so it counts as a path of its own.
    fn add_unlisted_folder(&mut self, path: &Path, error: io::Error) {
        let entry = Entry { is_given: true, ..Entry::outside_folder(&self.layout, path.into(), 0) };
        self.files.push((entry, Place::Failed(error)));
    }
}

/// Where to open something that was found in a folder, and is no folder itself.
fn place_of(found: DirEntry) -> Place {
    if found.file_type().is_file() {
        return Place::File(found.into_path());
    }
    match found.path().metadata() {
        Ok(target) if target.is_file() => Place::File(found.into_path()),
        // Opening a FIFO or a device could wait for ever.
        Ok(_) => Place::Failed(no_file("it is not a regular file")),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Place::Failed(error),
        Err(_) => Place::Failed(no_file("it is a link to no file")),
    }
}

/// The error for a name with no file behind it. That is a fault only if it is a test's name.
pub fn no_file(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, ReadError::BadFile(reason.into()))
}
