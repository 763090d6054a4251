//! The dimensions that need no format, because one or two lines show them.

use std::collections::BTreeMap;

use super::document::Document;
use super::format::Rule;
use super::structure::{Elements, Structure};

/// In a document of more lines, only the long ones are looked at.
const MANY_LINES: usize = 1000;
const LONG_LINE_BYTES: usize = 64;
/// With more lines than this, too many numbers could count some of them.
const FEW_LINES: usize = 32;
/// A count may be any of the first few words of its list's line, or of a line that has no more.
const MAX_COUNT_PLACE: usize = 3;

/// Strings of any length, and lists whose count is on their own line or on the line before.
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

/// The lines that a number just above them may count. Also all the lines, and the words of each, as
/// if nothing counted them.
pub fn lines_and_words(document: &Document) -> Structure {
    let (mut structure, lines) = (Structure::default(), document.line_count());
    structure.add(None, lines, Rule::Same, Elements::Lines(0..lines));
    for line in (0..lines).filter(|_| lines <= FEW_LINES) {
        let counts = header_words(document, line).filter_map(|it| Some((it, document.count(it)?)));
        // A line of values often comes between the count and its lines.
        for ((count, len), first) in counts.flat_map(|it| [(it, line + 1), (it, line + 2)]) {
            if len <= lines.saturating_sub(first) && len > 0 {
                structure.add(Some(count), len, Rule::Same, Elements::Lines(first..first + len));
            }
        }
    }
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

/// The words of a line that is short enough to be a header.
fn header_words(document: &Document, line: usize) -> impl Iterator<Item = usize> {
    let words = document.words_of(line);
    let is_header = words.len() <= MAX_COUNT_PLACE;
    words.filter(move |_| is_header)
}

fn add_counted(structure: &mut Structure, document: &Document, line: usize) {
    let words = document.words_of(line);
    let above = line.checked_sub(1).into_iter().flat_map(|above| header_words(document, above));
    let above = above.map(|count| (count, 0));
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
