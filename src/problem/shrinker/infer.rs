//! Guesses the format of a document.
//!
//! Many formats fit a small input: in `3 3`, either number may count the three words that follow.
//! So each item has a cost, which is low where real problems often have such an item and chance
//! seldom gives one. Dijkstra's method then finds the formats that fit, the cheapest first. Only
//! the validator can tell which is true.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

use super::document::Document;
use super::format::{Cases, Cursor, Format, Height, Item, Rule, Size, Width};

type Cost = u32;

/// The rules that are tried, each with its cost.
const RULES: [(Rule, Cost); 5] = [
    (Rule::Same, 0),
    (Rule::OneLess, 1),
    (Rule::OneMore, 4),
    (Rule::Times(2), 4),
    (Rule::PowerOfTwo, 5),
];
const MAX_HEADER_WIDTH: usize = 8;
/// Only so many partial formats are taken further: in all, and of those that end at one line.
const MAX_STEPS: usize = 4000;
const MAX_STEPS_AT_A_LINE: u32 = 32;
/// How many lines of a block are looked at for tags.
const TAG_SAMPLE: usize = 32;

/// The formats that `document` has, the likeliest first.
pub fn formats(document: &Document) -> impl Iterator<Item = Format> {
    let mut queue = Queue::default();
    queue.push(0, Partial::default());
    let mut steps_at = HashMap::new();
    let mut steps = 0;
    std::iter::from_fn(move || {
        while let Some((cost, partial)) = queue.pop().filter(|_| steps < MAX_STEPS) {
            let head_len = partial.format.cases.as_ref().map(|_| partial.format.head.len());
            let steps_here = steps_at.entry((partial.cursor.line, head_len)).or_insert(0);
            let is_whole = partial.is_whole(document);
            if !is_whole && *steps_here < MAX_STEPS_AT_A_LINE {
                (*steps_here, steps) = (*steps_here + 1, steps + 1);
                partial.extensions(document).for_each(|(more, next)| queue.push(cost + more, next));
            }
            if is_whole {
                return Some(partial.format);
            }
        }
        None
    })
}

/// Partial formats by cost. Of two that cost the same, the earlier comes first.
#[derive(Default)]
struct Queue {
    heap: BinaryHeap<Reverse<(Cost, usize)>>,
    partials: Vec<Partial>,
}

impl Queue {
    fn push(&mut self, cost: Cost, partial: Partial) {
        self.heap.push(Reverse((cost, self.partials.len())));
        self.partials.push(partial);
    }

    fn pop(&mut self) -> Option<(Cost, Partial)> {
        let Reverse((cost, index)) = self.heap.pop()?;
        Some((cost, std::mem::take(&mut self.partials[index])))
    }
}

/// The format of a document's first lines. If it has cases, those lines end within the first.
#[derive(Clone, Default)]
struct Partial {
    format: Format,
    cursor: Cursor,
    /// The variables that count something.
    used: Vec<usize>,
}

impl Partial {
    fn is_whole(&self, document: &Document) -> bool {
        match &self.format.cases {
            None => document.is_blank_from(self.cursor.line),
            // Cases of one item, and a single case, are found without the help of cases.
            Some(cases) => {
                cases.body.len() > 1
                    && self.format.place(document).is_some_and(|it| it.cases.len() > 1)
            }
        }
    }

    /// Each way to go on, with its cost.
    fn extensions(&self, document: &Document) -> impl Iterator<Item = (Cost, Self)> {
        let items =
            if document.is_blank_from(self.cursor.line) { vec![] } else { self.items(document) };
        let with_item = move |(cost, item)| {
            let mut next = self.clone();
            next.cursor.read(document, item)?;
            next.used.extend(variables_of(item));
            let Format { head, cases } = &mut next.format;
            cases.as_mut().map_or(head, |cases| &mut cases.body).push(item);
            Some((cost, next))
        };
        items.into_iter().filter_map(with_item).chain(self.case_starts(document))
    }

    fn case_starts(&self, document: &Document) -> impl Iterator<Item = (Cost, Self)> {
        let lines_left = document.line_count() - self.cursor.line;
        let counts = self.sizes(document, move |len| (2..=lines_left / 2).contains(&len));
        let counts = counts.filter(|(_, size, _)| size.rule == Rule::Same);
        let counts = counts.map(|(cost, size, _)| (cost + 2, Some(size.count))).chain([(10, None)]);
        counts.filter(|_| self.format.cases.is_none()).map(|(cost, count)| {
            let mut next = self.clone();
            next.format.cases = Some(Cases { count, body: Vec::new() });
            next.used.extend(count);
            (cost, next)
        })
    }

    /// The items that the next lines may be.
    fn items(&self, document: &Document) -> Vec<(Cost, Item)> {
        let (line, end) = (self.cursor.line, document.line_count());
        let mut items = Vec::from_iter(header(document, line));
        // A list may be empty in the first case, and yet be there in the others.
        let min_len = usize::from(self.format.cases.is_none());
        let counted = self.sizes(document, |len| (min_len..=end - line).contains(&len));
        let counted = counted.map(|(cost, size, len)| (cost + 4, Height::Counted(size), len));
        let rest = self.format.cases.is_none().then_some((30, Height::Rest, end - line));
        for (cost, height, len) in [(6, Height::One, 1)].into_iter().chain(counted).chain(rest) {
            let lines = line..line + len;
            let ends_amid_like_lines = len > 1 && document.are_equally_wide(line..lines.end + 1);
            let cost = cost + if ends_amid_like_lines { 4 } else { 0 };
            let widths = self.widths(document, height, lines);
            items.extend(
                widths.into_iter().map(|(more, width)| (cost + more, Item::Lines(height, width))),
            );
        }
        items
    }

    /// The widths that these lines may have.
    fn widths(
        &self,
        document: &Document,
        height: Height,
        lines: Range<usize>,
    ) -> Vec<(Cost, Width)> {
        if lines.is_empty() {
            return vec![(4, Width::Any)];
        }
        let (words, letters) = (document.width(lines.start), document.letters(lines.start));
        let is_even = document.are_equally_wide(lines.clone());
        let mut widths = match (height, is_even) {
            (Height::One, _) => vec![(20, Width::Any)],
            (_, true) => vec![(if words <= 4 { 2 } else { 8 }, Width::Any)],
            (_, false) => vec![(10, Width::Any)],
        };
        if height != Height::One && has_tags(document, lines.clone()) {
            // A few lines of small numbers look tagged by chance.
            let is_chance = is_even
                && lines.len() < 8
                && document.number(document.words_of(lines.start).start).is_some();
            widths.push((if is_chance { 3 } else { 1 }, Width::Tagged));
        }
        let is_reused =
            |size: Size| matches!(height, Height::Counted(it) if it.count == size.count);
        let with_reuse =
            |(cost, size, _): (Cost, Size, usize)| (cost + Cost::from(is_reused(size)), size);

        // Lines of two or three words are more often edges or queries than a narrow table.
        let narrow = if height != Height::One && words <= 3 { 3 } else { 0 };
        let may_be_missing = height == Height::One && self.format.cases.is_some();
        let sizes = self.sizes(document, |len| len == words || (len == 0 && may_be_missing));
        widths
            .extend(sizes.map(with_reuse).map(|(cost, size)| (cost + narrow, Width::Words(size))));

        let last_word = document.words_of(lines.start).last();
        let is_short_number =
            letters < 5 && last_word.is_some_and(|it| document.number(it).is_some());
        let chance = if is_short_number { 6 } else { 0 } + if words > 1 { 4 } else { 0 };
        let sizes = self.sizes(document, |len| len == letters && len > 0);
        widths.extend(
            sizes.map(with_reuse).map(|(cost, size)| (cost + chance, Width::Letters(size))),
        );
        widths
    }

    /// Each size whose length is wanted, with its cost and that length. Statements tend to use
    /// every count, and in the order in which they name them.
    fn sizes(
        &self,
        document: &Document,
        is_wanted: impl Fn(usize) -> bool + Copy,
    ) -> impl Iterator<Item = (Cost, Size, usize)> {
        let value = |variable: usize| document.count(self.cursor.variables[variable]);
        let is_unused = |variable| !self.used.contains(&variable);
        (0..self.cursor.variables.len()).flat_map(move |count| {
            let is_out_of_turn = (0..count).any(|it| is_unused(it) && value(it) == value(count));
            let cost = if is_unused(count) { Cost::from(is_out_of_turn) } else { 2 };
            RULES.into_iter().filter_map(move |(rule, rule_cost)| {
                let len = rule.apply(value(count)?).filter(|&len| is_wanted(len))?;
                Some((cost + rule_cost, Size { count, rule }, len))
            })
        })
    }
}

fn header(document: &Document, line: usize) -> Option<(Cost, Item)> {
    let width = Some(document.width(line)).filter(|&width| width <= MAX_HEADER_WIDTH)?;
    let strings = document.words_of(line).filter(|&word| document.number(word).is_none()).count();
    let is_amid_like_lines = line > 0 && document.are_equally_wide(line - 1..line + 3);
    let cost = 4 + 2 * width + 4 * strings + if is_amid_like_lines { 6 } else { 0 };
    Some((cost as Cost, Item::Header(width)))
}

/// Whether lines start with one of a few digits or keywords, and go on after it.
fn has_tags(document: &Document, lines: Range<usize>) -> bool {
    let mut sample = lines.take(TAG_SAMPLE).map(|line| document.words_of(line));
    let is_tag = |word| document.number(word).is_none_or(|it| (0..=5).contains(&it.units));
    sample.clone().any(|words| words.len() > 1)
        && sample.all(|mut words| words.next().is_some_and(is_tag))
}

fn variables_of(item: Item) -> impl Iterator<Item = usize> {
    let height = match item {
        Item::Lines(Height::Counted(size), _) => Some(size.count),
        _ => None,
    };
    let width = match item {
        Item::Lines(_, Width::Words(size) | Width::Letters(size)) => Some(size.count),
        _ => None,
    };
    height.into_iter().chain(width)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The likeliest format, with its variables named a, b, c and so on.
    fn likeliest(text: &str) -> String {
        let size = |Size { count, rule }| {
            let name = char::from(b'a' + count as u8);
            if rule == Rule::Same { name.to_string() } else { format!("{rule:?}({name})") }
        };
        let item = |item: &Item| match *item {
            Item::Header(width) => format!("header {width}"),
            Item::Lines(height, width) => {
                let height = match height {
                    Height::Counted(it) => size(it),
                    other => format!("{other:?}"),
                };
                match width {
                    Width::Words(it) => format!("{height} of {} words", size(it)),
                    Width::Letters(it) => format!("{height} of {} letters", size(it)),
                    other => format!("{height} of {other:?}"),
                }
            }
        };
        let list = |items: &[Item]| items.iter().map(item).collect::<Vec<_>>().join(", ");
        let Format { head, cases } = formats(&text.into()).next().unwrap();
        list(&head) + &cases.map_or_else(String::new, |it| format!("; cases: {}", list(&it.body)))
    }

    #[test]
    fn the_usual_formats_come_first() {
        for (text, format) in [
            ("4 2\n9 8 7 6\n11 12\n13 14\n", "header 2, One of a words, b of Any"),
            ("2 4\n.#..\n##..\n", "header 2, a of b letters"),
            ("4\n7 8\n7 9\n9 6\n", "header 1, OneLess(a) of Any"),
            ("3\nadd 7 8\nask 9\nask 7\n", "header 1, a of Tagged"),
            ("2\n3\n7 8 9\n1\n7\n", "header 1; cases: header 1, One of b words"),
            ("2\n1\n4\n7 8\n7 9\n9 6\n", "header 1; cases: header 1, OneLess(b) of Any"),
        ] {
            assert_eq!(likeliest(text), format, "{text}");
        }
    }
}
