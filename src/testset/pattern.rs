//! Patterns of names: our own tables', and the user's `INPUT:ANSWER`.

use std::fmt;
use std::str::FromStr;

use super::names::without_compression;

/// Up to 32 patterns of our own.
///
/// Every name meets dozens of patterns, and nearly all differ from it in the first or the last byte.
/// So for each such byte there is a bit set of the patterns that allow it.
pub struct PatternTable {
    patterns: &'static [&'static str],
    by_first_byte: [u32; BYTE_CLASSES],
    by_last_byte: [u32; BYTE_CLASSES],
}

/// Bytes are told apart by their remainders, and those of a letter's two cases are the same.
const BYTE_CLASSES: usize = 32;

impl PatternTable {
    pub const fn new(patterns: &'static [&'static str]) -> Self {
        const fn allows(symbol: u8, class: usize) -> u32 {
            (symbol == b'*' || symbol as usize % BYTE_CLASSES == class) as u32
        }
        let mut table = Self { patterns, by_first_byte: [0; _], by_last_byte: [0; _] };
        let mut at = 0;
        while at < patterns.len() * BYTE_CLASSES {
            let (index, class) = (at / BYTE_CLASSES, at % BYTE_CLASSES);
            let pattern = patterns[index].as_bytes();
            table.by_first_byte[class] |= allows(pattern[0], class) << index;
            table.by_last_byte[class] |= allows(pattern[pattern.len() - 1], class) << index;
            at += 1;
        }
        table
    }

    /// Whether `name` [matches()] any of them.
    pub fn has(&self, name: &[u8]) -> bool {
        let (Some(&first), Some(&last)) = (name.first(), name.last()) else { return false };
        let mut left = self.by_first_byte[usize::from(first) % BYTE_CLASSES]
            & self.by_last_byte[usize::from(last) % BYTE_CLASSES];
        while left != 0 && !matches(self.patterns[left.trailing_zeros() as usize], name) {
            // Clear the lowest bit.
            left &= left - 1;
        }
        left != 0
    }
}

/// Whether `name` fits a pattern of our own, in which one `*` may stand for any text. Letter case
/// does not matter.
#[inline]
pub fn matches(pattern: &str, name: &[u8]) -> bool {
    let pattern = pattern.as_bytes();
    let Some(star) = pattern.iter().position(|&symbol| symbol == b'*') else {
        return name.eq_ignore_ascii_case(pattern);
    };
    let (start, end) = (&pattern[..star], &pattern[star + 1..]);
    name.len() >= start.len() + end.len()
        && name[..star].eq_ignore_ascii_case(start)
        && name[name.len() - end.len()..].eq_ignore_ascii_case(end)
}

/// Matches all of `name`, and appends what each `*` stands for, the last first. None holds a `/`.
fn capture<'a>(pattern: &[u8], name: &'a [u8], stars: &mut Vec<&'a [u8]>) -> bool {
    let Some(star) = pattern.iter().rposition(|&symbol| symbol == b'*') else {
        return name.eq_ignore_ascii_case(pattern);
    };
    let (before, after) = (&pattern[..star], &pattern[star + 1..]);
    let Some(end) = name.len().checked_sub(after.len()) else { return false };
    if !name[end..].eq_ignore_ascii_case(after) {
        return false;
    }
    let earliest = name[..end].iter().rposition(|&byte| byte == b'/').map_or(0, |at| at + 1);
    (earliest..=end).any(|start| {
        stars.push(&name[start..end]);
        capture(before, &name[..start], stars) || stars.pop().is_none()
    })
}

/// A layout of the user's, written `INPUT:ANSWER`. Each `*` stands for the same text on both sides.
///
/// ```
/// let tests = grundy::TestSet::new(["quiz"]).patterns(vec!["q*.txt:r*.txt".parse()?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    input: String,
    answer: String,
}

/// Text that is no [`Pattern`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "expected INPUT:ANSWER, two different names with as many * in each, such as 'q*.txt:r*.txt'"
)]
pub struct BadPattern;

/// A name that fits one side of a [`Pattern`].
pub struct Match<'a> {
    pattern: &'a Pattern,
    pub is_input: bool,
    /// The folders above what the pattern covers.
    above: &'a [u8],
    /// What each `*` stands for, the last first.
    stars: Vec<&'a [u8]>,
}

impl Pattern {
    /// How the end of `name` fits. If it fits both sides, as `1.a` does in `*:*.a`, the longer
    /// side counts.
    pub(super) fn find<'a>(&'a self, name: &'a [u8]) -> Option<Match<'a>> {
        let name = without_compression(name);
        let side = |is_input| {
            let side = if is_input { &self.input } else { &self.answer };
            let slashes = (0..name.len()).rev().filter(|&at| name[at] == b'/');
            let start = slashes.map(|at| at + 1).chain([0]).nth(side.matches('/').count())?;
            let (above, mut stars) = (&name[..start], Vec::new());
            capture(side.as_bytes(), &name[start..], &mut stars).then_some(())?;
            Some(Match { pattern: self, is_input, above, stars })
        };
        let prefers_input = self.input.len() >= self.answer.len();
        side(prefers_input).or_else(|| side(!prefers_input))
    }
}

impl Match<'_> {
    /// The name of the test's answer, which both of its files have in common.
    pub fn answer_name(&self) -> Vec<u8> {
        let (mut name, mut stars) = (self.above.to_vec(), self.stars.iter().rev());
        for (index, text) in self.pattern.answer.split('*').enumerate() {
            if index > 0 {
                name.extend_from_slice(stars.next().expect("both sides have as many stars"));
            }
            name.extend_from_slice(text.as_bytes());
        }
        name
    }

    /// Whether its side takes a file of any kind, as `*` and `q/*` do.
    pub fn is_loose(&self) -> bool {
        let Pattern { input, answer } = self.pattern;
        if self.is_input { input } else { answer }.ends_with('*')
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.input, self.answer)
    }
}

impl FromStr for Pattern {
    type Err = BadPattern;

    fn from_str(text: &str) -> Result<Self, BadPattern> {
        let (input, answer) = text.split_once(':').ok_or(BadPattern)?;
        let [input, answer] = [input, answer].map(|side| {
            let side = side.trim_start_matches("./");
            side[..without_compression(side.as_bytes()).len()].to_owned()
        });
        let is_valid = !input.is_empty()
            && !answer.is_empty()
            && !answer.contains(':')
            && !input.eq_ignore_ascii_case(&answer)
            && input.matches('*').count() == answer.matches('*').count();
        if is_valid { Ok(Self { input, answer }) } else { Err(BadPattern) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::Rng;

    #[test]
    fn a_table_has_the_names_that_one_of_its_patterns_matches() {
        const PATTERNS: &[&str] = &["ab", "*.a", "b*", ".*.b", "n"];
        let (table, mut rng) = (PatternTable::new(PATTERNS), Rng::new(1, 0));
        for _ in 0..10_000 {
            let name: Vec<_> = (0..rng.below(5)).map(|_| rng.pick(b"aAbB.n!\xe1")).collect();
            assert_eq!(table.has(&name), PATTERNS.iter().any(|it| matches(it, &name)), "{name:?}");
        }
    }
}
