//! A file that has been listed but not opened, and its place in the natural order.

use super::claim::Claim;
use super::layout::Layout;
use super::names;
use crate::input::Name;
use crate::support::natural::NaturalKey;

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Name,
    /// How much of the name is the path that it was found through.
    pub root_len: usize,
    /// Its length, where that is at hand or a shard must weigh it.
    pub len: u64,
    pub claim: Claim,
    /// Whether the user named this very file.
    pub is_given: bool,
    /// Whether it lies outside the user's paths, and is of use only as an answer.
    pub is_nearby: bool,
    /// How many archives it lies in.
    pub depth: usize,
    /// Whether it can be read only once: it comes through a pipe, or is no regular file.
    pub is_piped: bool,
    /// How it, and any file in it, is named.
    pub layout: Layout,
}

impl Entry {
    /// A file in the set of tests at `name[..root_len]`.
    pub fn new(layout: &Layout, name: Name, root_len: usize, len: u64) -> Self {
        let (claim, layout) = (layout.claim_within(name.as_bytes(), root_len), layout.clone());
        let (is_given, is_nearby, is_piped) = (false, false, false);
        Self { name, root_len, len, claim, is_given, is_nearby, depth: 0, is_piped, layout }
    }

    /// A file that is found through no folder.
    pub fn outside_folder(layout: &Layout, name: Name, len: u64) -> Self {
        let root_len = names::Parts::of(name.as_bytes()).parent().len();
        Self::new(layout, name, root_len, len)
    }

    /// A member of this archive, unless it is junk.
    pub fn member(&self, path: &[u8], len: u64) -> Option<Self> {
        let mut name = Vec::with_capacity(self.name.as_bytes().len() + 1 + path.len());
        name.extend_from_slice(self.name.as_bytes());
        let own_start = name.len() + 1;
        let path = names::with_forward_slashes(path);
        for component in names::components(&path).filter(|part| !matches!(part, [] | [b'.'])) {
            if names::is_junk(component) {
                return None;
            }
            name.push(b'/');
            name.extend_from_slice(component);
        }
        let own_start = own_start.min(name.len());
        Some(Self {
            root_len: if self.is_given { own_start } else { self.root_len },
            depth: self.depth + 1,
            is_piped: self.is_piped,
            ..Self::new(&self.layout, name.into(), own_start, len)
        })
    }

    /// What the files of its test have in common.
    pub fn key(&self) -> Vec<u8> {
        self.layout.key(self.name.as_bytes())
    }

    /// What sorts it as people count: `1`, `2`, `10`.
    pub fn natural_key(&self) -> NaturalKey {
        NaturalKey::of(&self.name.as_bytes()[self.root_len..])
    }
}
