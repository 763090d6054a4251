//! The dimensions that need no format, because one or two lines show them.

use std::collections::BTreeMap;

use super::document::Document;
use super::format::Rule;
use super::structure::{Elements, Structure};

/// In a document of more lines, only the long ones are looked at.
const MANY_LINES: usize = 1000;
const LONG_LINE_BYTES: usize = 64;
/// A count may be any of the first few words of its line.
const MAX_COUNT_PLACE: usize = 3;

/// Strings of any length, and lists whose count is on their own line or alone on the line before.
pub fn strings_and_lists(document: &Document) -> Structure {
    let mut structure = Structure::default();
    let mut by_length = BTreeMap::<_, Vec<_>>::new();
    for line in lines_worth_a_look(document) {
        add_counted(&mut structure, document, line);
        // A string of digits may read as a number, but it is then alone on its line.
        let is_string =
            |&word: &usize| document.width(line) == 1 || document.number(word).is_none();
        for word in document.words_of(line).filter(is_string) {
            let len = document.word(word).len();
            if len > 1 {
                structure.add(None, len, Rule::Same, Elements::Letters(vec![word]));
                by_length.entry(len).or_default().push(word);
            }
        }
    }
    for (len, words) in by_length.into_iter().filter(|(_, words)| words.len() > 1) {
        structure.add(None, len, Rule::Same, Elements::Letters(words));
    }
    structure
}

/// All the lines, and the words of each, as if nothing counted them.
pub fn lines_and_words(document: &Document) -> Structure {
    let (mut structure, lines) = (Structure::default(), document.line_count());
    structure.add(None, lines, Rule::Same, Elements::Lines(0..lines));
    for line in lines_worth_a_look(document).filter(|&line| document.width(line) > 1) {
        let words = Elements::Words { lines: line..line + 1, skipped: 0 };
        structure.add(None, document.width(line), Rule::Same, words);
    }
    structure
}

fn lines_worth_a_look(document: &Document) -> impl Iterator<Item = usize> {
    let count = document.line_count();
    (0..count).filter(move |&line| {
        count <= MANY_LINES || document.bytes_in(line..line + 1) >= LONG_LINE_BYTES
    })
}

fn add_counted(structure: &mut Structure, document: &Document, line: usize) {
    let words = document.words_of(line);
    let above = line.checked_sub(1).filter(|&above| document.width(above) == 1);
    let above = above.map(|_| (words.start - 1, 0));
    for (count, skipped) in words.clone().zip(1..=MAX_COUNT_PLACE).chain(above) {
        let Some(len) = document.count(count).filter(|&len| len > 0) else { continue };
        let listed = words.len() - skipped;
        for rule in [Rule::Same, Rule::Times(2), Rule::Times(3)] {
            if rule.apply(len) == Some(listed) {
                structure.add(
                    Some(count),
                    len,
                    rule,
                    Elements::Words { lines: line..line + 1, skipped },
                );
            }
        }
        if listed == 1 && document.letters(line) == len {
            structure.add(Some(count), len, Rule::Same, Elements::Letters(vec![words.end - 1]));
        }
    }
}
