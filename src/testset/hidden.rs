//! Which files on disk hold a set's tests, so that a sandbox can hide them from a program.

use std::io;
use std::path::{Path, PathBuf};

use super::claim::{Certainty, Claim};
use super::content::Opened;
use super::disk::Place;
use super::entry::Entry;
use super::json_lines::is_named_like_json_lines;
use super::{Content, Role, TestSet, archive, nearby};
use crate::games::GAMES;
use crate::input::Source;

impl TestSet {
    /// The inputs, the answers and the archives of every shard, including the answers that lie
    /// beside the paths. Other files, such as a program's own sources, are left out.
    pub fn paths_to_hide(&self) -> Vec<PathBuf> {
        let mut files = self.list(false);
        nearby::add_answers(&mut files, &self.layout);
        let test_file = |(entry, place)| match place {
            Place::File(path) => holds_tests(&entry, &path).then_some(path),
            Place::Stdin => Some("/dev/stdin".into()),
            Place::Failed(_) => None,
        };
        files.into_iter().filter_map(test_file).collect()
    }
}

fn holds_tests(entry: &Entry, path: &Path) -> bool {
    let Claim { role, certainty } = entry.claim;
    // A compiler's default output has the name of an answer.
    let is_name_enough = certainty == Certainty::Sure && !path.ends_with("a.out");
    if entry.is_piped || entry.is_given || is_name_enough {
        return entry.is_piped || entry.is_given || role != Role::Other;
    }
    if is_named_like_json_lines(entry.name.as_bytes()) {
        return true;
    }
    match content(entry, path) {
        Ok(Content::Executable | Content::Binary) => false,
        Ok(Content::Text | Content::Numbers) => role != Role::Other,
        Ok(Content::Case | Content::Answer | Content::Archive(_)) | Err(_) => true,
    }
}

/// What the walk takes the file to hold, which finds the archive in a self-extracting program too.
fn content(entry: &Entry, path: &Path) -> io::Result<Content> {
    let opened = Opened::new(Source::open(path)?)?;
    let content = opened.content(GAMES);
    Ok(archive::identify(entry, opened, content)?.1)
}

/// Whether the file at `path` is a program with an archive in it, as a self-extracting one is.
pub fn is_self_extracting(path: &Path) -> bool {
    let entry = Entry::outside_folder(&Default::default(), path.into(), 0);
    matches!(content(&entry, path), Ok(Content::Archive(_)))
}
