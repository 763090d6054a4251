//! The one comparison of an output with an answer.

use super::{Answer, Checker};
use crate::error::InputError;

/// How many wrong words are listed. The rest are only counted.
const MAX_LISTED: usize = 10;
/// How much of a wrong word is kept, and how much of its line.
const WORD_EXCERPT_LEN: usize = 40;
const LINE_EXCERPT_LEN: usize = 200;

/// How an output differs from the answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    /// The first wrong words, and then the first word too many. It is empty if the output is right.
    pub mismatches: Vec<Mismatch>,
    /// How many more words are wrong.
    pub unlisted: u64,
}

/// A place where an output is not the answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// Which word it is, from 1. A game's answer has a word for each case.
    pub case: u64,
    /// The start of the answer's word, or `None` if the answer had ended.
    pub expected: Option<Vec<u8>>,
    /// The start of the output's word, or `None` if the output had ended.
    pub found: Option<Vec<u8>>,
    /// The start of the line that holds that word, if no answer could hold such a word.
    pub stray_line: Option<Vec<u8>>,
}

/// The checker of most judges: any blanks may separate the words, and each word must be exact.
#[derive(Clone, Copy, Debug)]
pub struct WordChecker;

impl Checker for WordChecker {
    fn check(&self, _: &[u8], answer: &Answer, output: &Answer) -> Result<Comparison, InputError> {
        let mut comparison = Comparison::default();
        if answer.is_same_as(output) {
            return Ok(comparison);
        }
        let (mut expected_words, mut found_words) = (answer.words(), output.words());
        for case in 1.. {
            let (expected, found) = (expected_words.next(), found_words.next());
            let stray = found.filter(|word| !answer.could_hold(word.text));
            if expected.map(|word| word.text) != found.map(|word| word.text) {
                if comparison.mismatches.len() < MAX_LISTED || expected.is_none() {
                    comparison.mismatches.push(Mismatch {
                        case,
                        expected: expected.map(|word| start_of(word.text, WORD_EXCERPT_LEN)),
                        found: found.map(|word| start_of(word.text, WORD_EXCERPT_LEN)),
                        stray_line: stray
                            .map(|word| start_of(word.line.trim_ascii(), LINE_EXCERPT_LEN)),
                    });
                } else {
                    comparison.unlisted += 1;
                }
            }
            // A stray word has probably shifted the rest, so comparing them would say nothing.
            if expected.is_none() || found.is_none() || stray.is_some() {
                break;
            }
        }
        Ok(comparison)
    }
}

fn start_of(text: &[u8], max_len: usize) -> Vec<u8> {
    text[..text.len().min(max_len)].to_vec()
}
