//! A file that has been listed but not opened, and its place in the natural order.

use super::layout::{self, Claim};
use crate::input::Name;

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Name,
    /// How much of the name is the path that it was found through.
    pub root_len: usize,
    /// Its length, where that is at hand or the suite is sharded.
    pub len: u64,
    pub claim: Claim,
    /// Whether the user named this very file.
    pub is_given: bool,
    /// How many archives it lies in.
    pub depth: usize,
    /// Whether it comes through a pipe.
    pub is_piped: bool,
}

impl Entry {
    /// A file in the set of tests at `name[..root_len]`.
    pub fn new(name: Name, root_len: usize, len: u64) -> Self {
        let claim = Claim::within(name.as_bytes(), root_len);
        Self { name, root_len, len, claim, is_given: false, depth: 0, is_piped: false }
    }

    /// A member of this archive, unless it is junk.
    pub fn member(&self, path: &[u8], len: u64) -> Option<Self> {
        let mut name = self.name.as_bytes().to_vec();
        let own_start = name.len() + 1;
        for component in layout::components(path).filter(|part| !matches!(part, [] | [b'.'])) {
            if layout::is_junk(component) {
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
            ..Self::new(name.into(), own_start, len)
        })
    }

    /// Sorts as people count: `1`, `2`, `10`.
    pub fn natural_key(&self) -> Vec<u8> {
        let name = &self.name.as_bytes()[self.root_len..];
        let mut key = Vec::with_capacity(2 * name.len() + 8);
        for run in name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            if run[0].is_ascii_digit() {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                key.extend([b'0', digits.len().try_into().unwrap_or(u8::MAX)]);
                key.extend_from_slice(digits);
            } else {
                key.extend(run.iter().map(|&byte| if byte == b'/' { 1 } else { byte }));
            }
        }
        // Leading zeros only break ties.
        key.push(0);
        key.extend_from_slice(name);
        key
    }
}
