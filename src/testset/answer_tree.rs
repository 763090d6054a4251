//! Where the answers to a set's inputs are to be written.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::claim::{Certainty, folder_role};
use super::content::Content;
use super::entry::Entry;
use super::layout::Layout;
use super::names::{self, Parts};
use super::nearby::{self, FolderFinder};
use super::words::Role;
use super::{TestFile, TestSet};
use crate::input::Name;

/// A tree of answer files that mirrors the tree of a set's inputs.
#[derive(Debug)]
pub struct AnswerTree {
    folder: PathBuf,
    layout: Layout,
    /// With several paths: how much of every name is the folder that they all lie in.
    shared_len: Option<usize>,
    finder: FolderFinder,
    /// For each folder that has been looked into, its files by their keys.
    present: HashMap<PathBuf, HashMap<Vec<u8>, Vec<Entry>>>,
}

impl AnswerTree {
    /// The tree under `folder`.
    pub fn new(set: &TestSet, folder: PathBuf) -> Self {
        let names: Vec<_> = set.paths.iter().map(|path| Name::from(&**path)).collect();
        let shared_len = (names.len() > 1).then(|| {
            let first = names[0].as_bytes();
            let shared =
                |name: &Name| first.iter().zip(name.as_bytes()).take_while(|(a, b)| a == b).count();
            Parts::of(&first[..names.iter().map(shared).min().unwrap_or(0)]).parent().len()
        });
        let (layout, finder) = (set.layout.clone(), FolderFinder::default());
        Self { folder, layout, shared_len, finder, present: HashMap::new() }
    }

    /// Where an input's answer goes: to the file that already pairs with it, or else where its
    /// layout says. No name leads out of the tree.
    pub fn path(&mut self, input: &TestFile) -> PathBuf {
        let name = if input.name == Name::stdin() { b"stdin" } else { input.name.as_bytes() };
        let own = &name[self.shared_len.unwrap_or(input.root_len)..];
        let top = self.folder.file_name().unwrap_or_default().as_encoded_bytes();
        // From `in` to `out`, both given as they are, the names are those of that layout.
        let goes_across = !own.contains(&b'/') && folder_role(top) == Role::Answer;
        let new = match goes_across {
            true => self.below_top(Parts::of(&self.layout.answer_name(name)).file),
            false => self.below_top(&self.layout.answer_name(own)),
        };
        let present = self.present_answers(&self.below_top(own), &new);
        if present.contains(&new) { new } else { present.into_iter().min().unwrap_or(new) }
    }

    fn below_top(&self, name: &[u8]) -> PathBuf {
        let parts: Vec<_> =
            names::components(name).map(|it| Name::from(it.to_vec()).to_path()).collect();
        let parts = parts.iter().flat_map(|part| part.components());
        let safe: PathBuf = parts.filter(|part| matches!(part, Component::Normal(_))).collect();
        self.folder.join(safe)
    }

    /// The plain files in the tree that `verify` would take for answers to an input at `mirrored`.
    fn present_answers(&mut self, mirrored: &Path, new: &Path) -> Vec<PathBuf> {
        let parent = mirrored.parent().unwrap_or(mirrored);
        let mut folders = self.finder.answer_folders(parent);
        folders.retain(|folder| folder.starts_with(&self.folder));
        folders.extend([parent, new.parent().unwrap_or(new)].map(Path::to_owned));
        folders.sort_unstable();
        folders.dedup();
        for folder in &folders {
            if !self.present.contains_key(folder) {
                self.present.insert(folder.clone(), files_by_key(folder, &self.layout));
            }
        }

        let input = Name::from(mirrored);
        let key = self.layout.key_in_own_case(input.as_bytes());
        let alike = folders.iter().filter_map(|folder| self.present[folder].get(&key)).flatten();
        let alike = alike.filter(|entry| entry.name != input);
        let (answers, others): (Vec<_>, Vec<_>) = alike.partition(|entry| is_plain_answer(entry));
        // Another input of the same key may have the better claim to an answer.
        let rivals = others.into_iter().filter(|entry| entry.claim.role == Role::Input);
        let inputs = [&input].into_iter().chain(rivals.map(|entry| &entry.name));
        let inputs: Vec<_> = inputs.map(Name::as_bytes).collect();
        let answers: Vec<_> = answers.iter().map(|entry| entry.name.as_bytes()).collect();
        let own_pairs = self.layout.pair(&inputs, &answers).into_iter().filter(|pair| pair.0 == 0);
        own_pairs.map(|(_, answer)| Name::from(answers[answer].to_vec()).to_path()).collect()
    }
}

fn files_by_key(folder: &Path, layout: &Layout) -> HashMap<Vec<u8>, Vec<Entry>> {
    let mut files = HashMap::<_, Vec<_>>::new();
    for path in nearby::files_in(folder) {
        let entry = Entry::outside_folder(layout, path.as_path().into(), 0);
        files.entry(layout.key_in_own_case(entry.name.as_bytes())).or_default().push(entry);
    }
    files
}

/// Whether it is an answer file that is not compressed.
fn is_plain_answer(entry: &Entry) -> bool {
    let (name, path) = (entry.name.as_bytes(), entry.name.to_path());
    if !nearby::may_be_answer(entry) || names::is_named_like_container(name) || !path.is_file() {
        return false;
    }
    match Content::of_file(&path) {
        Ok(Content::Answer) => true,
        Ok(Content::Text | Content::Numbers) => {
            entry.claim.role == Role::Answer && entry.claim.certainty > Certainty::Possible
        }
        _ => false,
    }
}
