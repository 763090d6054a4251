//! Where the answers to a suite's inputs are to be written.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::layout::{self, Claim, Parts, Role};
use super::{Member, Suite};
use crate::input::Name;

/// A tree of answer files that mirrors the tree of a suite's inputs.
#[derive(Debug)]
pub struct AnswerTree {
    folder: PathBuf,
    /// With several paths: how much of every name is the folder that they all lie in.
    shared_len: Option<usize>,
    /// For each folder that has been looked into, its answer files by the test that they are for.
    present: HashMap<PathBuf, HashMap<Vec<u8>, PathBuf>>,
}

impl AnswerTree {
    /// The tree under `folder`.
    pub fn new(suite: &Suite, folder: PathBuf) -> Self {
        let names: Vec<_> = suite.paths.iter().map(|path| Name::from(&**path)).collect();
        let shared_len = (names.len() > 1).then(|| {
            let first = names[0].as_bytes();
            let shared =
                |name: &Name| first.iter().zip(name.as_bytes()).take_while(|(a, b)| a == b).count();
            let shared = &first[..names.iter().map(shared).min().unwrap_or(0)];
            shared.len() - layout::components(shared).next_back().map_or(0, <[u8]>::len)
        });
        Self { folder, shared_len, present: HashMap::new() }
    }

    /// The top of the tree.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where an input's answer goes: to the file that already pairs with it, or else where its
    /// layout says. No name leads out of the tree.
    pub fn path(&mut self, input: &Member) -> PathBuf {
        let path = self.by_layout(input);
        let Some(folder) = path.parent().filter(|_| !path.exists()) else { return path };
        let present = self.present.entry(folder.into()).or_insert_with(|| answers_in(folder));
        present.get(&key(&path)).cloned().unwrap_or(path)
    }

    fn by_layout(&self, input: &Member) -> PathBuf {
        let name = if input.name == Name::stdin() { b"stdin" } else { input.name.as_bytes() };
        let own = &name[self.shared_len.unwrap_or(input.root_len)..];
        let last = self.folder.file_name().unwrap_or_default().as_encoded_bytes();
        // From `in` to `out`, both given as they are, the names are those of that layout.
        let goes_across = !own.contains(&b'/') && layout::folder_role(last) == Role::Answer;
        let answer = match goes_across {
            true => Parts::of(&layout::answer_name(name)).file.to_vec(),
            false => layout::answer_name(own),
        };
        let parts: Vec<_> = layout::components(&answer).map(to_path).collect();
        let parts = parts.iter().flat_map(|part| part.components());
        self.folder
            .join(parts.filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>())
    }
}

/// The plain answer files in a folder. Of two for one test, the first by name stands.
fn answers_in(folder: &Path) -> HashMap<Vec<u8>, PathBuf> {
    let files = folder.read_dir().into_iter().flatten().flatten();
    let is_plain_answer = |file: &[u8]| {
        Claim::of(file) == Claim { role: Role::Answer, is_sure: true }
            && Parts::of(file).file == file
    };
    let answers = files.filter(|file| is_plain_answer(file.file_name().as_encoded_bytes()));
    let mut paths: Vec<_> = answers.map(|file| file.path()).collect();
    paths.sort_unstable();
    paths.into_iter().rev().map(|path| (key(&path), path)).collect()
}

fn key(path: &Path) -> Vec<u8> {
    layout::key(path.as_os_str().as_encoded_bytes())
}

#[cfg(unix)]
fn to_path(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn to_path(bytes: &[u8]) -> PathBuf {
    Name::from(bytes.to_vec()).to_text().replace(['\\', ':'], "_").into()
}
