//! Narrows a later walk through a set of tests to the few files that it is about.

use std::collections::HashSet;

use super::names::{Parts, is_named_like_container};
use super::neighbours::Neighbours;
use crate::input::Name;

/// Which files a walk opens.
#[derive(Clone, Debug, Default)]
pub enum Selection {
    #[default]
    All,
    /// Files that an earlier walk found to be inputs, or answers.
    Known { inputs: HashSet<Name>, answers: HashSet<Name>, archives: Archives },
    /// Some files of JSON Lines, with all their lines.
    JsonLines { files: HashSet<Name>, archives: Archives },
    /// The files that may be archives, which is enough to list all names.
    Containers,
    /// Files that are named like some others.
    NeighboursOf { forms: Neighbours, archives: Archives },
    /// Every file in some folders, whose names end with a slash.
    Below { folders: HashSet<Name>, archives: Archives },
}

/// Every path that some files lie below, which includes the archives that hold them.
#[derive(Clone, Debug)]
pub struct Archives(HashSet<Vec<u8>>);

impl Selection {
    pub fn inputs(names: HashSet<Name>) -> Self {
        Self::known(names, HashSet::new())
    }

    pub fn known(inputs: HashSet<Name>, answers: HashSet<Name>) -> Self {
        Self::Known { archives: Archives::above(inputs.iter().chain(&answers)), inputs, answers }
    }

    pub fn json_lines(files: HashSet<Name>) -> Self {
        Self::JsonLines { archives: Archives::above(&files), files }
    }

    pub fn neighbours_of(names: &HashSet<Name>) -> Self {
        let mut forms = Neighbours::default();
        names.iter().for_each(|name| forms.add(name.as_bytes()));
        Self::NeighboursOf { forms, archives: Archives::above(names) }
    }

    #[cfg_attr(not(unix), expect(dead_code, reason = "only packages need it"))]
    pub fn below(folders: &[Name]) -> Self {
        let folders: HashSet<Name> =
            folders.iter().map(|it| [it.as_bytes(), b"/"].concat().into()).collect();
        Self::Below { archives: Archives::above(&folders), folders }
    }

    pub fn includes(&self, name: &Name) -> bool {
        let bytes = name.as_bytes();
        match self {
            Self::All => true,
            Self::Known { inputs, answers, archives } => {
                inputs.contains(name) || answers.contains(name) || archives.0.contains(bytes)
            }
            Self::JsonLines { files, archives } => {
                let parent = Parts::of(bytes).parent().strip_suffix(b"/").unwrap_or_default();
                files.contains(name)
                    || files.contains(&parent.to_vec().into())
                    || archives.0.contains(bytes)
            }
            Self::Containers => is_named_like_container(bytes),
            Self::NeighboursOf { forms, archives } => {
                forms.share_ending(bytes)
                    || forms.differ_only_in_numbers(bytes)
                    || archives.0.contains(bytes)
            }
            Self::Below { archives, .. } => archives.0.contains(bytes) || self.takes_as_it_is(name),
        }
    }

    /// Whether a file is wanted byte for byte, whatever its name and its content say.
    pub fn takes_as_it_is(&self, name: &Name) -> bool {
        let Self::Below { folders, archives } = self else { return false };
        let bytes = name.as_bytes();
        let is_folder =
            |at: usize| bytes[at] == b'/' && folders.contains(&bytes[..=at].to_vec().into());
        (0..bytes.len()).any(is_folder) && !archives.0.contains(bytes)
    }

    pub fn is_known_input(&self, name: &Name) -> bool {
        matches!(self, Self::Known { inputs, .. } if inputs.contains(name))
            || self.takes_as_it_is(name)
    }

    pub fn is_known_answer(&self, name: &Name) -> bool {
        matches!(self, Self::Known { answers, .. } if answers.contains(name))
    }
}

impl Archives {
    fn above<'a>(names: impl IntoIterator<Item = &'a Name>) -> Self {
        let mut paths = HashSet::<Vec<u8>>::new();
        for name in names.into_iter().map(Name::as_bytes) {
            let slashes = (0..name.len()).rev().filter(|&at| name[at] == b'/');
            for path in slashes.map(|at| &name[..at]) {
                // All the paths above a known one are known too.
                if paths.contains(path) {
                    break;
                }
                paths.insert(path.to_vec());
            }
        }
        Self(paths)
    }
}
