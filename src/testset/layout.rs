//! Which answer goes with which input.
//!
//! One rule covers nearly every judge: an answer's path is its input's, with words for "input"
//! swapped for words for "answer". Endings such as `.in`, `.ans` and `.txt` may come and go.
//!
//! So each name is reduced to a *key*, which drops those endings and has a blank for each such
//! word. Files with equal keys belong to one test:
//!
//! | Input | Answer | Key |
//! | --- | --- | --- |
//! | `1.in` | `1.sol` | `1` |
//! | `ex_input1.txt` | `ex_output1.txt` | `ex_□1` |
//! | `in/big` | `out/big.out` | `□/big` |
//!
//! The user's [`Pattern`]s come before the rule. Everything here is a function of names alone.

use std::cmp::Reverse;
use std::iter::successors;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::claim::{Certainty, Claim, FileName, folder_role, is_number};
use super::names::{Parts, without_compression};
use super::pattern::{Match, Pattern, matches};
use super::words::{Role, answer_word, role_words};

/// What stands for a word in a key. No name on disk holds it.
const BLANK: u8 = 0;

/// How the files of a set of tests are named: by the general rule, and by the user's patterns.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    patterns: Arc<[Pattern]>,
}

impl Layout {
    /// The general rule, with these patterns tried first.
    pub fn new(patterns: Vec<Pattern>) -> Self {
        Self { patterns: patterns.into() }
    }

    pub(super) fn has_patterns(&self) -> bool {
        !self.patterns.is_empty()
    }

    /// What a path says about its file.
    pub fn claim(&self, name: &[u8]) -> Claim {
        self.claim_within(name, 0)
    }

    /// The role that a path within a set of tests suggests for its file.
    #[cfg(unix)]
    pub(crate) fn suggested_role(&self, name: &[u8]) -> Role {
        self.claim(name).role
    }

    /// Whether a path within a set of tests makes its file an input, whatever that holds.
    #[cfg(unix)]
    pub(crate) fn names_an_input(&self, name: &[u8]) -> bool {
        self.claim(name) == Claim::INPUT
    }

    /// The claim of a file in the set of tests at `name[..root_len]`.
    pub(super) fn claim_within(&self, name: &[u8], root_len: usize) -> Claim {
        let general = Claim::of(name, root_len);
        match self.find(name) {
            Some(found) if !(found.is_loose() && general == Claim::SIDE_FILE) => {
                if found.is_input {
                    Claim::INPUT
                } else {
                    Claim::ANSWER
                }
            }
            _ => general,
        }
    }

    /// Pairs inputs with answers, and gives the indices of each pair in the order of the answers.
    ///
    /// An input may have several answers. An answer that fits several inputs goes to those whose
    /// names are the nearest to its own.
    pub fn pair(
        &self,
        inputs: &[impl AsRef<[u8]>],
        answers: &[impl AsRef<[u8]>],
    ) -> Vec<(usize, usize)> {
        // The inputs of one key form a list, which spares an allocation for each key.
        let (mut first, mut next) =
            (HashMap::with_capacity(inputs.len()), vec![None; inputs.len()]);
        for (index, input) in inputs.iter().enumerate().rev() {
            next[index] = first.insert(self.key(input.as_ref()), index);
        }
        let (mut pairs, mut fits) = (Vec::with_capacity(answers.len()), Vec::new());
        for (index, answer) in answers.iter().map(AsRef::as_ref).enumerate() {
            let candidates = successors(first.get(&self.key(answer)).copied(), |&at| next[at]);
            let is_fit =
                |&input: &usize| self.count_swaps(inputs[input].as_ref(), answer).is_some();
            fits.extend(candidates.filter(is_fit));
            if fits.len() > 1 {
                let nearness = |input: &usize| self.nearness(inputs[*input].as_ref(), answer);
                let best = fits.iter().map(nearness).max();
                fits.retain(|input| Some(nearness(input)) == best);
            }
            pairs.extend(fits.drain(..).map(|input| (input, index)));
        }
        pairs
    }

    /// The name that a new answer to `input` gets: as its layout has it, or else with `.ans`.
    pub fn answer_name(&self, input: &[u8]) -> Vec<u8> {
        if let Some(found) = self.find(input).filter(|found| found.is_input) {
            return found.answer_name();
        }
        let parts = Parts::of(input);
        if folder_role(parts.folder) != Role::Input {
            return [parts.parent(), &answer_file_name(parts.file, false)].concat();
        }
        let file = answer_file_name(parts.file, true);
        [parts.above, &answer_word(parts.folder), b"/", &file].concat()
    }

    /// What the files of one test have in common, in lower case.
    pub(super) fn key(&self, name: &[u8]) -> Vec<u8> {
        let mut key = self.key_in_own_case(name);
        key.make_ascii_lowercase();
        key
    }

    pub(crate) fn key_in_own_case(&self, name: &[u8]) -> Vec<u8> {
        match self.find(name) {
            Some(found) => [&found.answer_name()[..], &[BLANK; 2]].concat(),
            None => blank_words(without_endings(name)),
        }
    }

    fn find<'a>(&'a self, name: &'a [u8]) -> Option<Match<'a>> {
        self.patterns.iter().find_map(|pattern| pattern.find(name))
    }

    /// For names of one key: in how many words they differ. It is `None` if they differ in any
    /// other way than by a word for "answer" in place of one for "input".
    fn count_swaps(&self, input: &[u8], answer: &[u8]) -> Option<usize> {
        let (input_stem, answer_stem) = (without_endings(input), without_endings(answer));
        if input_stem == answer_stem || self.find(input).is_some() {
            return Some(0);
        }
        role_words(input_stem).zip(role_words(answer_stem)).try_fold(0, |swaps, (from, to)| {
            if input_stem[from.range].eq_ignore_ascii_case(&answer_stem[to.range]) {
                return Some(swaps);
            }
            let roles = (from.meaning.role, to.meaning.role);
            (roles == (Role::Input, Role::Answer)).then_some(swaps + 1)
        })
    }

    /// Orders the inputs that fit one answer. The greatest is the nearest.
    fn nearness(&self, input: &[u8], answer: &[u8]) -> impl Ord + use<> {
        let role_endings = |name| FileName::of(Parts::of(name).file).role_endings;
        (
            Parts::of(input).folder == Parts::of(answer).folder,
            self.key_in_own_case(input) == self.key_in_own_case(answer),
            Reverse(self.count_swaps(input, answer)),
            Reverse(role_endings(input).abs_diff(role_endings(answer))),
            self.claim(input).certainty,
        )
    }
}

/// `text` with a [`BLANK`] for each word that names a role.
pub(super) fn blank_words(text: &[u8]) -> Vec<u8> {
    let (mut blanked, mut done) = (Vec::with_capacity(text.len()), 0);
    for word in role_words(text) {
        blanked.extend_from_slice(&text[done..word.range.start]);
        blanked.push(BLANK);
        done = word.range.end;
    }
    blanked.extend_from_slice(&text[done..]);
    blanked
}

fn without_endings(name: &[u8]) -> &[u8] {
    FileName::of(without_compression(name)).stem
}

/// The answer's own name for an input's. `moves` says that it goes to a folder of answers.
fn answer_file_name(file: &[u8], moves: bool) -> Vec<u8> {
    let name = FileName::of(file);
    let swap = |range: std::ops::Range<usize>| {
        [&file[..range.start], &answer_word(&file[range.clone()]), &file[range.end..]].concat()
    };
    if name.by_ending == Some(Claim::INPUT) {
        let ending = role_words(file).last().expect("an ending names the role").range;
        // UOJ takes its extra tests' answers only from `.out`.
        let keeps_to_out = moves || ending.end < file.len() || matches("ex_*", file);
        return if keeps_to_out { swap(ending) } else { [&file[..ending.start], b"ans"].concat() };
    }
    match name.deciding_word().filter(|_| name.by_ending.is_none()) {
        Some((word, Claim { role: Role::Input, certainty })) if certainty > Certainty::Possible => {
            swap(word.range)
        }
        _ if moves => file.to_vec(),
        _ if is_number(file) => [file, b".a"].concat(),
        _ if name.by_ending.is_some() && !matches("*.a", file) => [file, b".ans"].concat(),
        _ => [name.stem, b".ans"].concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_pair_and_answers_are_named_by_the_rule_or_a_pattern() {
        let layout = Layout::default();
        let pairs = layout.pair(&["a/1.in", "in/x", "lone.in"], &["OUT/x", "a/1.ans", "b/1.ans"]);
        assert_eq!(pairs, [(1, 0), (0, 1)]);
        assert_eq!(layout.answer_name(b"set/input/input7.txt"), b"set/output/output7.txt");
        assert_eq!(layout.answer_name(b"big.txt.zst"), b"big.ans");
        let layout = Layout::new(vec!["q*.txt:r*.txt".parse().unwrap()]);
        assert_eq!(layout.answer_name(b"tests/q7.txt"), b"tests/r7.txt");
    }
}
