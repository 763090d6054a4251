//! Finds the answers that lie outside the paths that the user gave, such as `out/x` for `in/x`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::claim::Claim;
use super::disk::Place;
use super::entry::Entry;
use super::layout::{Layout, blank_words};
use super::names::{self, Parts};
use super::words::{Role, role_words};
use crate::input::Name;

/// Adds the answers on disk that pair with the inputs in `files`, and are not among them.
pub fn add_answers(files: &mut Vec<(Entry, Place)>, layout: &Layout) {
    let inputs = || files.iter().filter(|(entry, _)| entry.claim != Claim::ANSWER);
    let (mut finder, mut folders, mut last_parent) =
        (FolderFinder::default(), BTreeSet::new(), None);
    for (entry, place) in inputs() {
        let Place::File(path) = place else { continue };
        let parent = path.parent().unwrap_or(path);
        let is_new = last_parent.replace(parent.as_os_str()) != Some(parent.as_os_str());
        if entry.is_given {
            folders.insert(parent.to_owned());
        }
        if is_new {
            folders.extend(finder.answer_folders(parent));
        }
        if layout.has_patterns() {
            let answer = layout.answer_name(entry.name.as_bytes());
            folders.insert(Name::from(Parts::of(&answer).parent().to_vec()).to_path());
        }
    }
    if folders.is_empty() {
        return;
    }
    let listed: HashSet<_> = files.iter().map(|(entry, _)| &entry.name).collect();
    let mut unlisted: Vec<_> = folders.iter().flat_map(|folder| files_in(folder)).collect();
    unlisted.retain(|path| !listed.contains(&Name::from(path.as_path())));
    if unlisted.is_empty() {
        return;
    }
    let keys: HashSet<_> = inputs().map(|(entry, _)| entry.key()).collect();
    let mut answers = Vec::new();
    for path in unlisted {
        let entry = Entry::outside_folder(layout, path.as_path().into(), 0);
        if may_be_answer(&entry) && keys.contains(&entry.key()) && path.is_file() {
            let claim = Claim { role: Role::Answer, ..entry.claim };
            answers.push((Entry { is_nearby: true, claim, ..entry }, Place::File(path)));
        }
    }
    answers.sort_by_cached_key(|(entry, _)| entry.natural_key());
    files.extend(answers);
}

/// Whether its name makes it an answer, or a folder that it lies in may: `out/x.in` goes with
/// `in/x.in`.
pub fn may_be_answer(entry: &Entry) -> bool {
    let nearest_word = role_words(Parts::of(entry.name.as_bytes()).parent()).last();
    let is_among_answers = nearest_word.is_some_and(|word| word.meaning.role == Role::Answer);
    entry.claim.role == Role::Answer || (is_among_answers && entry.claim != Claim::SIDE_FILE)
}

/// Everything directly in a folder but junk. The empty path is the current folder.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let names = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let names = names.map(|found| found.file_name());
    names
        .filter(|name| !names::is_junk(name.as_encoded_bytes()))
        .map(|name| folder.join(name))
        .collect()
}

/// Finds the folders of answers that go with folders of inputs.
#[derive(Debug, Default)]
pub struct FolderFinder {
    /// For each folder of inputs that has been met, the folders of answers beside it.
    twins: HashMap<PathBuf, Vec<PathBuf>>,
}

impl FolderFinder {
    /// The other folders that may hold the answers to the inputs in `folder`: for `in/group1`,
    /// `out/group1` if there is an `out`, and `ans/group1` if there is an `ans`.
    pub fn answer_folders(&mut self, folder: &Path) -> Vec<PathBuf> {
        let Some(inputs) = folder.ancestors().find(|path| has_word(path, Role::Input)) else {
            return Vec::new();
        };
        let twins = self.twins.entry(inputs.into()).or_insert_with(|| {
            let blanked = |path: &Path| blank_words(last_name(path)).to_ascii_lowercase();
            let mut beside = files_in(inputs.parent().unwrap_or(inputs));
            beside
                .retain(|other| has_word(other, Role::Answer) && blanked(other) == blanked(inputs));
            beside
        });
        let below = folder.strip_prefix(inputs).expect("it is an ancestor");
        twins.iter().map(|twin| twin.join(below)).collect()
    }
}

fn has_word(path: &Path, role: Role) -> bool {
    role_words(last_name(path)).any(|word| word.meaning.role == role)
}

fn last_name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}
