//! Recognises a broken test by its neighbours.
//!
//! A name such as `2.txt` says nothing, so such a file is a test if it starts like a case. If it is
//! broken from its first lines on, it would pass for a stranger. But beside a test named `1.txt`,
//! it is plainly meant as one too.

use std::collections::HashSet;

use super::names::{Parts, split_ending};

/// The forms of the names of some tests.
#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    numbered: HashSet<Vec<u8>>,
    by_ending: HashSet<Vec<u8>>,
}

impl Neighbours {
    /// Adds the name of a test's file.
    pub fn add(&mut self, name: &[u8]) {
        self.numbered.extend(numbered_form(name));
        self.by_ending.extend(ending_form(name));
    }

    /// Adds all of `others`.
    pub fn extend(&mut self, others: Self) {
        self.numbered.extend(others.numbered);
        self.by_ending.extend(others.by_ending);
    }

    /// Whether one of them has the same name but for its numbers, as `1.txt` and `2.txt` do.
    pub fn differ_only_in_numbers(&self, name: &[u8]) -> bool {
        numbered_form(name).is_some_and(|form| self.numbered.contains(&form))
    }

    /// Whether one of them has the same folder and ending, as `small.txt` and `big.txt` do.
    pub fn share_ending(&self, name: &[u8]) -> bool {
        ending_form(name).is_some_and(|form| self.by_ending.contains(&form))
    }
}

/// The path with `0` for each number in the file's own name, if that holds any.
fn numbered_form(name: &[u8]) -> Option<Vec<u8>> {
    let parts = Parts::of(name);
    let mut file = parts.file.to_ascii_lowercase();
    file.iter_mut().filter(|byte| byte.is_ascii_digit()).for_each(|digit| *digit = b'0');
    file.dedup_by(|a, b| *a == b'0' && *b == b'0');
    file.contains(&b'0').then(|| [parts.parent(), &file].concat())
}

/// The folder and the ending, and whether the name holds a number. Hidden files have none.
fn ending_form(name: &[u8]) -> Option<Vec<u8>> {
    let parts = Parts::of(name);
    let ending = split_ending(parts.file).map_or(&[][..], |(_, ending)| ending);
    let is_numbered = u8::from(parts.file.iter().any(u8::is_ascii_digit));
    let form = [parts.parent(), &[is_numbered], &ending.to_ascii_lowercase()].concat();
    (!parts.file.starts_with(b".")).then_some(form)
}
