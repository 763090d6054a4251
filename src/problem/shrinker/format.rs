//! The format of an input, as the "Input" section of a statement would give it.
//!
//! "The first line holds n and m. The next holds n numbers. Then come m lines" is a header of two
//! words, one line whose width is the first of them, and lines whose height is the second. A format
//! holds no values, so it still applies after a cut.

use std::ops::Range;

use super::document::Document;

/// Some items, and perhaps then cases that all have the same items.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Format {
    pub head: Vec<Item>,
    pub cases: Option<Cases>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cases {
    /// The variable that counts them. Without one, they go on to the end or to a closing line.
    pub count: Option<usize>,
    pub body: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A line of this many words, each of which is a *variable* that later items may be counted by.
    /// With none, it is a blank line that may also be missing.
    Header(usize),
    Lines(Height, Width),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Height {
    One,
    Counted(Size),
    /// All the lines that are left.
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Any,
    /// Any, and the first word of a line tells what the others mean, as in `add 3 5`.
    Tagged,
    /// Each line has this many words.
    Words(Size),
    /// The last word of each line has this many letters.
    Letters(Size),
}

/// How many elements a list has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// In a [`Format`], the index of a variable among those before it. In a [`Block`], its word.
    pub count: usize,
    pub rule: Rule,
}

/// How the length of a list follows from its count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Same,
    /// As for the edges of a tree, the parents of all but its root, or the gaps in a row.
    OneLess,
    /// As for the coefficients of a polynomial.
    OneMore,
    Times(usize),
    /// As for a value for each subset.
    PowerOfTwo,
}

impl Rule {
    pub fn apply(self, count: usize) -> Option<usize> {
        match self {
            Self::Same => Some(count),
            Self::OneLess => count.checked_sub(1),
            Self::OneMore => count.checked_add(1),
            Self::Times(factor) => count.checked_mul(factor),
            Self::PowerOfTwo => 1_usize.checked_shl(count.try_into().ok()?),
        }
    }

    /// Which elements of a list stay, if these of the things that it counts do.
    pub fn kept_elements(self, kept: &[bool]) -> Vec<bool> {
        match self {
            Self::Same => kept.to_vec(),
            // The first thing has no element, so the one that is now first loses its own.
            Self::OneLess => {
                let first = kept.iter().position(|&stays| stays);
                (1..kept.len()).map(|index| kept[index] && Some(index) != first).collect()
            }
            Self::OneMore => [&[true], kept].concat(),
            Self::Times(factor) => (0..kept.len() * factor).map(|at| kept[at / factor]).collect(),
            Self::PowerOfTwo => {
                let removed: usize =
                    (0..kept.len()).map(|bit| usize::from(!kept[bit]) << bit).sum();
                (0..1 << kept.len()).map(|subset| subset & removed == 0).collect()
            }
        }
    }
}

/// An item, with the lines of one document that it stands for.
#[derive(Clone, Debug)]
pub struct Block {
    pub item: Item,
    pub lines: Range<usize>,
}

/// A format, laid over one document.
pub struct Placement {
    pub head: Vec<Block>,
    /// The word that counts the cases.
    pub case_count: Option<usize>,
    pub cases: Vec<Vec<Block>>,
}

/// How far a document has been read.
#[derive(Clone, Default)]
pub struct Cursor {
    pub line: usize,
    /// The word of each variable so far.
    pub variables: Vec<usize>,
}

impl Format {
    /// Finds each item in `document`, if that has this format.
    pub fn place(&self, document: &Document) -> Option<Placement> {
        let mut cursor = Cursor::default();
        let head = cursor.read_all(document, &self.head)?;
        let mut placement = Placement { head, case_count: None, cases: Vec::new() };
        let Some(Cases { count, body }) = &self.cases else {
            return document.is_blank_from(cursor.line).then_some(placement);
        };
        placement.case_count = count.map(|variable| cursor.variables[variable]);
        while !document.is_blank_from(cursor.line) {
            let mut inner = cursor.clone();
            match inner.read_all(document, body).filter(|_| inner.line > cursor.line) {
                Some(case) => placement.cases.push(case),
                None if count.is_none() && document.is_blank_from(cursor.line + 1) => break,
                None => return None,
            }
            cursor.line = inner.line;
        }
        let is_counted = |word| document.count(word) == Some(placement.cases.len());
        placement.case_count.is_none_or(is_counted).then_some(placement)
    }
}

impl Cursor {
    fn read_all(&mut self, document: &Document, items: &[Item]) -> Option<Vec<Block>> {
        items.iter().map(|&item| self.read(document, item)).collect()
    }

    /// Moves past an item, if the next lines are one. It takes the same time however many they are.
    pub fn read(&mut self, document: &Document, item: Item) -> Option<Block> {
        let (start, left) = (self.line, document.line_count() - self.line);
        let next_width = (left > 0).then(|| document.width(start));
        let (item, len) = match item {
            Item::Header(0) => (item, usize::from(next_width == Some(0))),
            Item::Header(width) => {
                next_width.filter(|&next| next == width)?;
                self.variables.extend(document.words_of(start));
                (item, 1)
            }
            Item::Lines(height, width) => {
                let (height, width) = self.resolve(height, width);
                let len = match (height, width) {
                    // An empty list is a blank line, or no line at all.
                    (Height::One, Width::Words(size)) if size.len(document)? == 0 => {
                        usize::from(next_width == Some(0))
                    }
                    (Height::One, _) => 1,
                    (Height::Counted(size), _) => size.len(document)?,
                    (Height::Rest, _) => left,
                };
                if len > left || (len > 0 && !width.fits(document, start..start + len)) {
                    return None;
                }
                (Item::Lines(height, width), len)
            }
        };
        self.line += len;
        Some(Block { item, lines: start..self.line })
    }

    /// Puts the word of each variable in place of its index.
    fn resolve(&self, height: Height, width: Width) -> (Height, Width) {
        let resolved = |size: Size| Size { count: self.variables[size.count], ..size };
        let height = match height {
            Height::Counted(size) => Height::Counted(resolved(size)),
            Height::One | Height::Rest => height,
        };
        let width = match width {
            Width::Words(size) => Width::Words(resolved(size)),
            Width::Letters(size) => Width::Letters(resolved(size)),
            Width::Any | Width::Tagged => width,
        };
        (height, width)
    }
}

impl Size {
    fn len(self, document: &Document) -> Option<usize> {
        self.rule.apply(document.count(self.count)?)
    }
}

impl Width {
    fn fits(self, document: &Document, lines: Range<usize>) -> bool {
        match self {
            Self::Any | Self::Tagged => true,
            Self::Words(size) => {
                size.len(document) == Some(document.width(lines.start))
                    && document.are_equally_wide(lines)
            }
            Self::Letters(size) => {
                size.len(document) == Some(document.letters(lines.start))
                    && document.have_equal_letters(lines)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_keeps_as_many_elements_as_the_new_count_asks_for() {
        for rule in [Rule::Same, Rule::OneLess, Rule::OneMore, Rule::Times(3), Rule::PowerOfTwo] {
            for subset in 1..16_u32 {
                let kept: Vec<_> = (0..4).map(|bit| subset >> bit & 1 == 1).collect();
                let elements = rule.kept_elements(&kept);
                assert_eq!(Some(elements.len()), rule.apply(4));
                let left = elements.iter().filter(|&&stays| stays).count();
                assert_eq!(Some(left), rule.apply(subset.count_ones() as usize));
            }
        }
    }
}
