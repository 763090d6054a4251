//! Which files on disk a set of tests reads, so that no output replaces one.

use std::collections::HashSet;
use std::path::Path;

use super::TestSet;
use super::claim::{Certainty, Claim};
use super::disk::Place;
use super::entry::Entry;
use super::words::Role;
use super::{nearby, share};
use crate::input::FileId;

/// The files of a whole set, in every shard, told apart by their names alone.
#[derive(Debug, Default)]
pub struct FilesOnDisk {
    pub inputs: HashSet<FileId>,
    /// The answer files that go with some input.
    pub answers: HashSet<FileId>,
    /// The rest, which may yet turn out to be inputs or archives.
    pub others: HashSet<FileId>,
}

impl TestSet {
    pub(crate) fn files_on_disk(&self) -> FilesOnDisk {
        let mut files = self.list(false);
        nearby::add_answers(&mut files, &self.layout);
        let inputs = files.iter().filter(|(entry, _)| entry.claim.role != Role::Answer);
        let keys: HashSet<_> = inputs.map(|(entry, _)| entry.key()).collect();

        let mut on_disk = FilesOnDisk::default();
        for (entry, place) in &files {
            let path = match place {
                Place::Stdin => Path::new("/dev/stdin"),
                Place::File(path) => path,
                Place::Failed(_) => continue,
            };
            let Claim { role, certainty } = entry.claim;
            let is_checked =
                self.wants_answers && role == Role::Answer && certainty > Certainty::Possible;
            let set = if entry.is_given || entry.claim == Claim::INPUT {
                &mut on_disk.inputs
            } else if is_checked || (role == Role::Answer && keys.contains(&entry.key())) {
                &mut on_disk.answers
            } else {
                &mut on_disk.others
            };
            set.extend(FileId::of(path));
        }
        on_disk
    }

    /// Whether a file of this name, in one of its folders, would shift the shards' parts.
    pub(crate) fn counts_towards_shards(&self, path: &Path) -> bool {
        share::weight(&Entry::outside_folder(&self.layout, path.into(), 0)) > 0
    }
}

/// Whether its own name makes a file an input, whatever it holds.
pub fn is_named_like_input(path: &Path) -> bool {
    Entry::outside_folder(&Default::default(), path.into(), 0).claim == Claim::INPUT
}
