//! An input as lines of words, and changes to it that keep its layout.

use std::ops::Range;

use super::number::Number;
use crate::input::Bytes;

/// A text, with the place of each line and word. Both are numbered from 0 through the whole text.
pub struct Document {
    text: Bytes<'static>,
    words: Vec<Range<u32>>,
    /// After the last line comes one that starts at the end of the text.
    lines: Vec<Line>,
}

#[derive(Clone, Copy)]
struct Line {
    start: u32,
    first_word: u32,
    /// The first later line that has another number of words.
    width_changes_at: u32,
    /// The first later line whose last word has another length.
    letters_change_at: u32,
}

impl Document {
    /// The longest text that can be divided. It keeps the tables within about a gigabyte.
    pub const MAX_LEN: usize = 64 << 20;

    pub fn new(text: Bytes<'static>) -> Self {
        let (mut words, mut lines, mut at) = (Vec::new(), Vec::new(), 0);
        for line in text.split_inclusive(|&byte| byte == b'\n').chain([&[][..]]) {
            let first_word = words.len() as u32;
            lines.push(Line { start: at, first_word, width_changes_at: 0, letters_change_at: 0 });
            let mut start = at;
            for word in line.split(u8::is_ascii_whitespace) {
                let end = start + word.len() as u32;
                words.extend((start < end).then_some(start..end));
                start = end + 1;
            }
            at += line.len() as u32;
        }
        let mut document = Self { text, words, lines };
        document.mark_changes();
        document
    }

    fn mark_changes(&mut self) {
        for line in (0..self.line_count()).rev() {
            let (next, after) = (line + 1, self.lines[line + 1]);
            let change_of = |measure: fn(&Self, usize) -> usize, later| {
                let is_same =
                    next < self.line_count() && measure(self, next) == measure(self, line);
                if is_same { later } else { next as u32 }
            };
            self.lines[line] = Line {
                width_changes_at: change_of(Self::width, after.width_changes_at),
                letters_change_at: change_of(Self::letters, after.letters_change_at),
                ..self.lines[line]
            };
        }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len() - 1
    }

    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    pub fn word(&self, word: usize) -> &[u8] {
        let Range { start, end } = self.words[word];
        &self.text[start as usize..end as usize]
    }

    pub fn number(&self, word: usize) -> Option<Number> {
        Number::parse(self.word(word))
    }

    pub fn integer(&self, word: usize) -> Option<i64> {
        self.number(word)?.to_integer()
    }

    /// A word as a number of things.
    pub fn count(&self, word: usize) -> Option<usize> {
        self.integer(word)?.try_into().ok()
    }

    pub fn words_of(&self, line: usize) -> Range<usize> {
        self.words_in(line..line + 1)
    }

    pub fn words_in(&self, lines: Range<usize>) -> Range<usize> {
        self.lines[lines.start].first_word as usize..self.lines[lines.end].first_word as usize
    }

    pub fn bytes_in(&self, lines: Range<usize>) -> usize {
        (self.lines[lines.end].start - self.lines[lines.start].start) as usize
    }

    /// How many words a line has.
    pub fn width(&self, line: usize) -> usize {
        self.words_of(line).len()
    }

    /// The length of a line's last word.
    pub fn letters(&self, line: usize) -> usize {
        self.words_of(line).last().map_or(0, |word| self.word(word).len())
    }

    /// Whether all these lines exist and have one [`width`](Self::width).
    pub fn are_equally_wide(&self, lines: Range<usize>) -> bool {
        lines.is_empty() || self.lines[lines.start].width_changes_at as usize >= lines.end
    }

    /// Whether all these lines exist and have one number of [`letters`](Self::letters).
    pub fn have_equal_letters(&self, lines: Range<usize>) -> bool {
        lines.is_empty() || self.lines[lines.start].letters_change_at as usize >= lines.end
    }

    /// Whether no word comes on this line or after it.
    pub fn is_blank_from(&self, line: usize) -> bool {
        self.words_in(line..self.line_count()).is_empty()
    }

    pub fn edit(&self) -> Edit<'_> {
        Edit {
            document: self,
            is_line_removed: vec![false; self.line_count()],
            changes: vec![UNCHANGED; self.word_count()],
            new_words: vec![0..0; 2],
            new_text: Vec::new(),
        }
    }
}

/// A document with some lines and words removed, and some words replaced.
pub struct Edit<'a> {
    document: &'a Document,
    is_line_removed: Vec<bool>,
    /// For each word: [`UNCHANGED`], [`REMOVED`], or a later index in `new_words`.
    changes: Vec<u32>,
    /// Where each replacement is in `new_text`.
    new_words: Vec<Range<usize>>,
    new_text: Vec<u8>,
}

const UNCHANGED: u32 = 0;
const REMOVED: u32 = 1;

impl Edit<'_> {
    pub fn remove_lines(&mut self, lines: Range<usize>) {
        self.is_line_removed[lines.clone()].fill(true);
        self.changes[self.document.words_in(lines)].fill(REMOVED);
    }

    pub fn remove_word(&mut self, word: usize) {
        self.changes[word] = REMOVED;
    }

    pub fn is_removed(&self, word: usize) -> bool {
        self.changes[word] == REMOVED
    }

    /// Replaces a word, unless it has been removed.
    pub fn replace(&mut self, word: usize, text: impl IntoIterator<Item = u8>) {
        if !self.is_removed(word) {
            let start = self.new_text.len();
            self.new_text.extend(text);
            self.changes[word] = self.new_words.len() as u32;
            self.new_words.push(start..self.new_text.len());
        }
    }

    pub fn set_integer(&mut self, word: usize, value: impl itoa::Integer) {
        self.replace(word, itoa::Buffer::new().format(value).bytes());
    }

    pub fn set_number(&mut self, word: usize, number: Number) {
        self.replace(word, number.to_string().bytes());
    }

    /// The new text. Each line keeps the blanks at both its ends, and each word those before it.
    pub fn render(&self) -> Vec<u8> {
        let Document { text, words, lines } = self.document;
        let between = |start: u32, end: u32| &text[start as usize..end as usize];
        let mut rendered = Vec::new();
        for line in (0..lines.len() - 1).filter(|&line| !self.is_line_removed[line]) {
            let (start, end) = (lines[line].start, lines[line + 1].start);
            let own = self.document.words_of(line);
            let (first, last) = (words[own.clone()].first(), words[own.clone()].last());
            rendered.extend_from_slice(between(start, first.map_or(end, |it| it.start)));
            let texts = own.map(|word| (word, self.word(word)));
            for (place, (word, text)) in texts.filter(|(_, text)| !text.is_empty()).enumerate() {
                if place > 0 {
                    rendered.extend_from_slice(between(words[word - 1].end, words[word].start));
                }
                rendered.extend_from_slice(text);
            }
            rendered.extend_from_slice(between(last.map_or(end, |it| it.end), end));
        }
        rendered
    }

    fn word(&self, word: usize) -> &[u8] {
        match self.changes[word] {
            UNCHANGED => self.document.word(word),
            change => &self.new_text[self.new_words[change as usize].clone()],
        }
    }
}

#[cfg(test)]
impl From<&str> for Document {
    fn from(text: &str) -> Self {
        Self::new(text.as_bytes().to_vec().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_all_blanks_that_it_can() {
        let document = Document::from(" a\tb  c \n\nd e\nf");
        assert_eq!(document.edit().render(), b" a\tb  c \n\nd e\nf");
        let mut edit = document.edit();
        edit.remove_word(0);
        edit.set_integer(2, -7);
        edit.remove_lines(2..3);
        edit.set_integer(3, 1);
        assert_eq!(edit.render(), b" b  -7 \n\nf");
    }

    #[test]
    fn runs_of_like_lines_end_where_the_text_does() {
        let document = Document::from("1\nab c\nde f\ng hi\n");
        assert!(document.are_equally_wide(1..4) && document.have_equal_letters(0..3));
        assert!(!document.are_equally_wide(0..2) && !document.have_equal_letters(2..4));
        assert!(!document.are_equally_wide(1..5) && !document.are_equally_wide(4..5));
    }
}
