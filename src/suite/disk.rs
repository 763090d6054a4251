//! Lists the paths that the user gave, with everything in the folders among them.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Suite;
use super::entry::Entry;
use super::layout::{self, Claim, Parts, Role};
use crate::input::{Name, Source};

/// What standard input weighs in a shard, as its length is not known before it is opened.
const STDIN_LEN: u64 = 1 << 30;

/// Where a listed file is.
#[derive(Debug)]
pub enum Place {
    Stdin,
    File(PathBuf),
    Unlisted(io::Error),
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
            Self::Unlisted(error) => Err(error),
        }
    }
}

impl Suite {
    /// The paths in their order, and each folder's files in natural order.
    pub(super) fn list(&self, wants_lens: bool) -> Vec<(Entry, Place)> {
        let mut listing = Vec::new();
        for path in &self.paths {
            let metadata = path.metadata().ok().filter(|_| path != Path::new("-"));
            if metadata.as_ref().is_some_and(|metadata| metadata.is_dir()) {
                listing.extend(list_folder(path, wants_lens));
                continue;
            }
            let (name, len, place) = match path == Path::new("-") {
                true => (Name::stdin(), STDIN_LEN, Place::Stdin),
                false => {
                    let len = metadata.as_ref().map_or(0, |metadata| metadata.len());
                    (path.as_path().into(), len, Place::File(path.clone()))
                }
            };
            let is_piped = !metadata.is_some_and(|metadata| metadata.is_file());
            listing.push((Entry { is_given: true, is_piped, ..lone_entry(name, len) }, place));
        }
        listing
    }

    /// Adds the answers that lie beside the listed inputs, but outside the paths.
    pub(super) fn add_nearby_answers(&self, listing: &mut Vec<(Entry, Place)>) {
        let mut folders = BTreeSet::new();
        for path in self.paths.iter().filter(|&path| path != Path::new("-")) {
            let is_file = !path.is_dir();
            let Some(folder) = (if is_file { path.parent() } else { Some(path.as_path()) }) else {
                continue;
            };
            let answers =
                folder.file_name().and_then(|name| layout::answer_folder(name.as_encoded_bytes()));
            folders.extend(answers.map(|answers| folder.with_file_name(answers)));
            folders.extend(is_file.then(|| folder.to_owned()));
        }
        if folders.is_empty() {
            return;
        }
        let entries = || listing.iter().map(|(entry, _)| entry);
        let listed: HashSet<_> = entries().map(|entry| &entry.name).collect();
        let inputs = entries().filter(|entry| entry.claim.role != Role::Answer);
        let groups: HashSet<_> = inputs.map(|entry| layout::group(entry.name.as_bytes())).collect();
        let files = folders.iter().flat_map(|folder| {
            let files = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
            files.map(|file| folder.join(file.file_name()))
        });
        let mut answers: Vec<_> = (files.map(|path| (lone_entry(path.as_path().into(), 0), path)))
            .filter(|(Entry { name, claim, .. }, path)| {
                let is_named_alike =
                    layout::folder_role(Parts::of(name.as_bytes()).folder) == Role::Answer;
                (claim.role == Role::Answer || is_named_alike)
                    && groups.contains(&layout::group(name.as_bytes()))
                    && !listed.contains(name)
                    && path.is_file()
            })
            .map(|(entry, path)| (entry, Place::File(path)))
            .collect();
        answers.sort_by_cached_key(|(entry, _)| entry.natural_key());
        listing.extend(answers);
    }
}

/// A file that is found through no folder.
fn lone_entry(name: Name, len: u64) -> Entry {
    let file_len = layout::components(name.as_bytes()).next_back().map_or(0, <[u8]>::len);
    let root_len = name.as_bytes().len() - file_len;
    Entry::new(name, root_len, len)
}

fn list_folder(root: &Path, wants_lens: bool) -> Vec<(Entry, Place)> {
    let root_len = root.join("").as_os_str().len();
    let entry =
        |path: &Path, len| Entry::new(path.into(), root_len.min(path.as_os_str().len()), len);
    let is_junk =
        |path: &Path| path.file_name().is_some_and(|name| layout::is_junk(name.as_encoded_bytes()));
    let walk = WalkDir::new(root).follow_links(true).into_iter();
    let list = |found: Result<walkdir::DirEntry, walkdir::Error>| match found {
        Ok(found) if found.file_type().is_dir() => None,
        Ok(found) => {
            let metadata = wants_lens.then(|| found.metadata().ok()).flatten();
            let mut entry = entry(found.path(), metadata.map_or(0, |metadata| metadata.len()));
            if !found.file_type().is_file() {
                // Opening a FIFO or a device could wait for ever.
                entry.claim = Claim::OTHER;
            }
            Some((entry, Place::File(found.into_path())))
        }
        // A link back up the tree leads to nothing new.
        Err(error) if error.loop_ancestor().is_some() || error.path().is_some_and(is_junk) => None,
        Err(error) => {
            let entry = entry(error.path().unwrap_or(root), 0);
            Some((entry, Place::Unlisted(error.into_io_error()?)))
        }
    };
    let walk = walk.filter_entry(|found| found.depth() == 0 || !is_junk(found.path()));
    let mut listing: Vec<_> = walk.filter_map(list).collect();
    listing.sort_by_cached_key(|(entry, _)| entry.natural_key());
    listing
}
