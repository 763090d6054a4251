//! What can be cut from a document, and which of its words may have to change with a cut.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::{Range, RangeInclusive};

use super::document::Document;
use super::format::{Block, Height, Item, Placement, Rule, Size, Width};

/// A count that has no list of its own is cut only up to this value.
const MAX_UNLISTED_LEN: usize = 1 << 22;

/// The dimensions and the fields of a document, under one guess at its format.
#[derive(Default)]
pub struct Structure {
    pub dimensions: Vec<Dimension>,
    pub fields: Vec<Field>,
}

/// Things of one kind, such as vertices or queries, of which any can be removed.
pub struct Dimension {
    /// The word that says how many there are.
    pub count: Option<usize>,
    pub len: usize,
    /// The lists that have an element for each. The vertices of a graph may have none.
    pub lists: Vec<List>,
    /// The fields that may refer to them, which are those of the same case.
    pub fields: Range<usize>,
}

pub struct List {
    pub rule: Rule,
    pub elements: Elements,
}

pub enum Elements {
    Lines(Range<usize>),
    /// The first line of each case, and then the line after the last.
    Cases(Vec<usize>),
    /// The words of each of these lines, after the first few.
    Words {
        lines: Range<usize>,
        skipped: usize,
    },
    /// The letters of each of these words.
    Letters(Vec<usize>),
}

/// Words that mean the same kind of thing, such as the weights of all edges.
pub struct Field {
    pub kind: Kind,
    pub cells: Vec<Cell>,
    /// The list that its words are in: the index of a dimension, and of a list of that.
    pub list: Option<(usize, usize)>,
    /// Its lowest and highest value, if it holds only integers.
    pub range: Option<RangeInclusive<i64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A word of a header.
    Variable,
    /// All the words of a line, or of a table.
    Sequence,
    /// The words after the count that starts their line, as in an adjacency list.
    Neighbours,
    /// A column. Those of the same lines follow one another, and have the same number here.
    Column(usize),
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub word: usize,
    /// Which element of the field's list it is in.
    pub element: usize,
}

impl Structure {
    pub fn new(document: &Document, placement: &Placement) -> Self {
        let mut builder =
            Builder { document, structure: Self::default(), by_count: HashMap::new() };
        builder.add_blocks(&placement.head);
        let in_head = builder.structure.dimensions.len();
        placement.cases.iter().for_each(|case| builder.add_blocks(case));
        if let Some(last) = placement.cases.last().and_then(|case| case.last()) {
            let starts = placement.cases.iter().map(|case| case[0].lines.start);
            let cases = Elements::Cases(starts.chain([last.lines.end]).collect());
            match placement.case_count {
                Some(count) => builder.add_list(Size { count, rule: Rule::Same }, cases),
                None => builder.structure.add(None, placement.cases.len(), Rule::Same, cases),
            };
        }
        let mut structure = builder.structure;
        let field_count = structure.fields.len();
        structure.dimensions[..in_head].iter_mut().for_each(|it| it.fields.end = field_count);
        structure
    }

    /// Adds a dimension that has one list, and that nothing refers to. Gives the place of the list.
    pub fn add(
        &mut self,
        count: Option<usize>,
        len: usize,
        rule: Rule,
        elements: Elements,
    ) -> (usize, usize) {
        self.dimensions.push(Dimension {
            count,
            len,
            lists: vec![List { rule, elements }],
            fields: 0..0,
        });
        (self.dimensions.len() - 1, 0)
    }

    /// For each word, whether it is the count of a list.
    pub fn counts(&self, document: &Document) -> Vec<bool> {
        let mut is_count = vec![false; document.word_count()];
        for dimension in self.dimensions.iter().filter(|it| !it.lists.is_empty()) {
            dimension.count.into_iter().for_each(|word| is_count[word] = true);
        }
        is_count
    }

    /// Whether there is a dimension with this index, and something to cut from it.
    pub fn can_cut(&self, dimension: usize) -> bool {
        let is_bounded = |it: &Dimension| !it.lists.is_empty() || it.len <= MAX_UNLISTED_LEN;
        self.dimensions.get(dimension).is_some_and(|it| it.len > 0 && is_bounded(it))
    }

    /// The dimensions that can be cut, those with the most text first.
    pub fn largest_first(&self, document: &Document) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.dimensions.len()).filter(|&it| self.can_cut(it)).collect();
        order.sort_by_cached_key(|&index| {
            let lists = self.dimensions[index].lists.iter();
            Reverse(lists.map(|list| list.elements.bytes(document)).sum::<usize>())
        });
        order
    }
}

impl Elements {
    fn bytes(&self, document: &Document) -> usize {
        match self {
            Self::Lines(lines) | Self::Words { lines, .. } => document.bytes_in(lines.clone()),
            Self::Cases(starts) => document.bytes_in(starts[0]..starts[starts.len() - 1]),
            Self::Letters(words) => words.iter().map(|&word| document.word(word).len()).sum(),
        }
    }
}

struct Builder<'a> {
    document: &'a Document,
    structure: Structure,
    /// The dimension of each variable's word.
    by_count: HashMap<usize, usize>,
}

impl Builder<'_> {
    /// Adds the head, or one case.
    fn add_blocks(&mut self, blocks: &[Block]) {
        let (first_dimension, first_field) =
            (self.structure.dimensions.len(), self.structure.fields.len());
        for Block { item, lines } in blocks {
            match *item {
                Item::Header(_) => {
                    self.document.words_in(lines.clone()).for_each(|it| self.add_variable(it));
                }
                Item::Lines(height, width) => self.add_lines(height, width, lines.clone()),
            }
        }
        let Structure { dimensions, fields } = &mut self.structure;
        for dimension in &mut dimensions[first_dimension..] {
            if dimension.count.is_some_and(|word| self.by_count.contains_key(&word)) {
                dimension.fields = first_field..fields.len();
            }
        }
    }

    fn add_variable(&mut self, word: usize) {
        self.add_field(Kind::Variable, vec![Cell { word, element: 0 }], None);
        if let Some(len) = self.document.count(word) {
            let dimensions = &mut self.structure.dimensions;
            self.by_count.insert(word, dimensions.len());
            dimensions.push(Dimension { count: Some(word), len, lists: Vec::new(), fields: 0..0 });
        }
    }

    fn add_lines(&mut self, height: Height, width: Width, lines: Range<usize>) {
        let document = self.document;
        let elements = Elements::Lines(lines.clone());
        let rows = match height {
            Height::One => None,
            Height::Counted(size) => Some(self.add_list(size, elements)),
            Height::Rest => Some(self.structure.add(None, lines.len(), Rule::Same, elements)),
        };
        let words = || Elements::Words { lines: lines.clone(), skipped: 0 };
        let counts_itself = |line| {
            let mut words = document.words_of(line);
            words.next().and_then(|first| document.count(first)) == Some(words.len())
        };
        match width {
            _ if lines.is_empty() => {}
            Width::Words(size) => {
                let list = self.add_list(size, words());
                self.add_sequence(Kind::Sequence, lines, 0, list);
            }
            Width::Letters(size) => {
                let last_words = lines.clone().filter_map(|line| document.words_of(line).last());
                self.add_list(size, Elements::Letters(last_words.collect()));
            }
            Width::Any if lines.clone().all(counts_itself) => {
                for line in lines {
                    let (own, lines) = (document.words_of(line), line..line + 1);
                    let elements = Elements::Words { lines: lines.clone(), skipped: 1 };
                    let list =
                        self.structure.add(Some(own.start), own.len() - 1, Rule::Same, elements);
                    self.add_sequence(Kind::Neighbours, lines, 1, list);
                }
            }
            Width::Any if rows.is_none() => {
                let list =
                    self.structure.add(None, document.width(lines.start), Rule::Same, words());
                self.add_sequence(Kind::Sequence, lines, 0, list);
            }
            Width::Any | Width::Tagged => self.add_columns(lines, width == Width::Tagged, rows),
        }
    }

    fn add_list(&mut self, size: Size, elements: Elements) -> (usize, usize) {
        let dimension = self.by_count[&size.count];
        let lists = &mut self.structure.dimensions[dimension].lists;
        lists.push(List { rule: size.rule, elements });
        (dimension, lists.len() - 1)
    }

    fn add_sequence(
        &mut self,
        kind: Kind,
        lines: Range<usize>,
        skipped: usize,
        list: (usize, usize),
    ) {
        let cells = lines.flat_map(|line| self.document.words_of(line).skip(skipped).enumerate());
        let cells = cells.map(|(element, word)| Cell { word, element }).collect();
        self.add_field(kind, cells, Some(list));
    }

    /// Lines share their columns if they have the same width, and the same tag if they have tags.
    fn add_columns(&mut self, lines: Range<usize>, has_tags: bool, list: Option<(usize, usize)>) {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for line in lines.clone() {
            let words = self.document.words_of(line);
            let tag = words.clone().next().filter(|_| has_tags).map(|it| self.document.word(it));
            let first = Cell { word: words.start, element: line - lines.start };
            alike.entry((words.len(), tag)).or_default().push(first);
        }
        for ((width, _), firsts) in alike {
            let kind = Kind::Column(self.structure.fields.len());
            for column in usize::from(has_tags)..width {
                let cells = firsts.iter().map(|&first| Cell { word: first.word + column, ..first });
                self.add_field(kind, cells.collect(), list);
            }
        }
    }

    fn add_field(&mut self, kind: Kind, cells: Vec<Cell>, list: Option<(usize, usize)>) {
        let widen = |(low, high): (i64, i64), cell: &Cell| {
            self.document.integer(cell.word).map(|value| (low.min(value), high.max(value)))
        };
        let range =
            cells.iter().try_fold((i64::MAX, i64::MIN), widen).map(|(low, high)| low..=high);
        let range = range.filter(|range| !range.is_empty());
        self.structure.fields.push(Field { kind, cells, list, range });
    }
}
