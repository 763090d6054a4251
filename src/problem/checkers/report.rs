//! Turns the differences of a walk into mismatches, with their places.

use std::ops::Range;

use fearless_simd::dispatch;

use super::Text;
use super::walk::{Difference, Walk};
use super::words::Words;
use crate::input::Name;
use crate::problem::{Comparison, Mismatch};
use crate::support::simd::SimdLevel;

/// How many of a game's wrong winners are listed. The rest are only counted.
const MAX_LISTED: usize = 10;
/// How much of a wrong word is kept, and how much of its line.
const WORD_EXCERPT_LEN: usize = 40;
const LINE_EXCERPT_LEN: usize = 200;

/// The wrong winners of a game with these players.
pub fn wrong_cases(walk: &mut Walk<'_>, players: [&str; 2]) -> Comparison {
    let (mut comparison, mut case, mut counted_to) = (Comparison::default(), 0, 0);
    while let Some(difference) = walk.next_difference() {
        if difference.is_in_blanks {
            comparison.mismatches.push(describe(walk, &difference));
            break;
        }
        let (expected, found) = (difference.expected.word, difference.found.word);
        let word = &walk.output.bytes[found.clone()];
        let is_stray = !found.is_empty() && players.iter().all(|name| name.as_bytes() != word);
        if comparison.mismatches.len() < MAX_LISTED || expected.is_empty() {
            case += count_words(walk.answer, counted_to..expected.start) + 1;
            counted_to = expected.end;
            comparison.mismatches.push(Mismatch {
                case,
                expected: start_of_word(walk.answer, &expected),
                found: start_of_word(walk.output, &found),
                stray_line: is_stray.then(|| start_of_line(walk.output, found.start)),
                ..Mismatch::default()
            });
        } else {
            comparison.unlisted += 1;
        }
        // A stray word has probably shifted the rest, so comparing them would say nothing.
        if expected.is_empty() || found.is_empty() || is_stray {
            break;
        }
    }
    comparison
}

/// The first difference of any two texts. Later ones may be mere consequences of it.
pub fn first_difference(walk: &mut Walk<'_>) -> Comparison {
    walk.next_difference().map(|difference| describe(walk, &difference).into()).unwrap_or_default()
}

fn describe(walk: &Walk<'_>, difference: &Difference) -> Mismatch {
    let (answer, output) = (walk.answer, walk.output);
    let Difference { expected, found, is_in_blanks } = difference;
    let place = if *is_in_blanks { found.blanks.start } else { found.word.start };
    let (line_ends, line_start) = output.line_ends(0..place);
    let (line, word) = (line_ends + 1, count_words(output, line_start..place) + 1);
    let message = if *is_in_blanks {
        let quoted = |text: Text<'_>, blanks: &Range<usize>| {
            format!("\"{}\"", excerpt(&text.bytes[blanks.clone()], 0))
        };
        let after = if word == 1 { String::new() } else { format!(", after word {}", word - 1) };
        let (expected, found) = (quoted(answer, &expected.blanks), quoted(output, &found.blanks));
        format!("line {line}{after}: expected the blanks {expected}, found {found}")
    } else {
        let words = [&answer.bytes[expected.word.clone()], &output.bytes[found.word.clone()]];
        // Two long words are shown from just before the first byte in which they differ.
        let pairs =
            answer.each_byte(expected.word.clone()).zip(output.each_byte(found.word.clone()));
        let same_len = pairs.take_while(|(a, b)| a.1 == b.1).count();
        let start = if same_len < WORD_EXCERPT_LEN { 0 } else { same_len - WORD_EXCERPT_LEN / 2 };
        let [expected, found] = words.map(|word| match word {
            [] => "the end of the output".into(),
            _ => excerpt(word, start),
        });
        format!("line {line}, word {word}: expected {expected}, found {found}")
    };
    Mismatch {
        case: count_words(output, 0..line_start) + word,
        expected: start_of_word(answer, &expected.word),
        found: start_of_word(output, &found.word),
        stray_line: None,
        line: Some(line),
        message: Some(message),
    }
}

/// The part of `text` from `start` on that fits in a message, with dots for what is left out.
fn excerpt(text: &[u8], start: usize) -> String {
    let end = text.len().min(start + WORD_EXCERPT_LEN);
    let dots = |is_cut| if is_cut { "..." } else { "" };
    let part = Name::from(text[start..end].to_vec());
    format!("{}{part}{}", dots(start > 0), dots(end < text.len()))
}

/// How many words start in a range, which must not start inside one.
fn count_words(text: Text<'_>, range: Range<usize>) -> u64 {
    dispatch!(SimdLevel::in_use().level, simd => {
        let (mut words, mut count) = (Words::new(simd, text, range.start), 0);
        while words.next().start < range.end {
            count += 1;
        }
        count
    })
}

fn start_of_word(text: Text<'_>, word: &Range<usize>) -> Option<Vec<u8>> {
    let word = &text.bytes[word.clone()];
    (!word.is_empty()).then(|| word[..word.len().min(WORD_EXCERPT_LEN)].to_vec())
}

/// The start of the line that holds the word at `offset`, without blanks around it.
fn start_of_line(text: Text<'_>, offset: usize) -> Vec<u8> {
    let (_, line_start) = text.line_ends(0..offset);
    let mut from_there = text.each_byte(line_start..text.len()).map(|(_, byte)| byte).peekable();
    while from_there.next_if(u8::is_ascii_whitespace).is_some() {}
    let line: Vec<_> =
        from_there.take_while(|&byte| byte != b'\n').take(LINE_EXCERPT_LEN).collect();
    line.trim_ascii_end().to_vec()
}
