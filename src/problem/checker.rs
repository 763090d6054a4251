//! What a checker finds.

/// How an output differs from the answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    /// It is empty if the output is right. For a game it lists the first wrong words, and then the
    /// first word too many. For any other problem it holds the first difference alone.
    pub mismatches: Vec<Mismatch>,
    /// How many more words are wrong.
    pub unlisted: u64,
}

/// A place where an output is not the answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mismatch {
    /// Which word it is, from 1. A game's answer has a word for each case. It is 0 if the checker
    /// is a program, which names no word.
    pub case: u64,
    /// The start of the answer's word, or `None` if the answer had ended or no word is named.
    pub expected: Option<Vec<u8>>,
    /// The start of the output's word, or `None` if the output had ended or no word is named.
    pub found: Option<Vec<u8>>,
    /// The start of the line that holds that word, if no answer could hold such a word.
    pub stray_line: Option<Vec<u8>>,
    /// The line of the output, from 1. A game's winners go by their case instead.
    pub line: Option<u64>,
    /// What is wrong and where, as one line that is safe on a terminal. Only a game's wrong winner
    /// has none.
    pub message: Option<String>,
}

impl From<Mismatch> for Comparison {
    fn from(mismatch: Mismatch) -> Self {
        Self { mismatches: vec![mismatch], unlisted: 0 }
    }
}
