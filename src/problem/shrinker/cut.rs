//! Removes some things of one dimension from a document, and mends all that depends on them.

use std::collections::BTreeMap;

use super::contraction::Contraction;
use super::document::{Document, Edit};
use super::format::Rule;
use super::renumbering::{Base, Policy, Renumbering, side_by_side};
use super::structure::{Elements, Field, Kind, Structure};

/// One dimension of a document, with a guess at what refers to it.
#[derive(Clone, Copy)]
pub struct Cutter<'a> {
    pub document: &'a Document,
    pub structure: &'a Structure,
    pub dimension: usize,
    pub renumbering: &'a Renumbering,
}

impl<'a> Cutter<'a> {
    pub fn len(self) -> usize {
        self.structure.dimensions[self.dimension].len
    }

    /// For each thing, whether anything refers to it.
    pub fn mentioned(self) -> Vec<bool> {
        let mut is_mentioned = vec![false; self.len()];
        for references in self.references() {
            for row in 0..references.len() {
                references.indices(row).flatten().for_each(|index| is_mentioned[index] = true);
            }
        }
        is_mentioned
    }

    /// The text in which only the things that are `kept` are left.
    pub fn cut(self, kept: &[bool]) -> Vec<u8> {
        let mut ranks = vec![0; kept.len() + 1];
        (0..kept.len())
            .for_each(|index| ranks[index + 1] = ranks[index] + usize::from(kept[index]));
        let edit = self.document.edit();
        let mut cut = Cut {
            cutter: self,
            kept,
            ranks,
            edit,
            own_lists: BTreeMap::new(),
            others: BTreeMap::new(),
        };
        cut.renumber();
        cut.remove_elements();
        self.renumbering.bounded.iter().for_each(|&field| cut.bound(&self.structure.fields[field]));
        cut.edit.render()
    }

    fn references(self) -> impl Iterator<Item = References<'a>> {
        let groups = side_by_side(self.structure, &self.renumbering.references);
        groups.map(move |fields| References { cutter: self, fields })
    }
}

/// The references of some lines, such as both ends of each edge. A field that is no column counts
/// as lines of one word.
#[derive(Clone, Copy)]
struct References<'a> {
    cutter: Cutter<'a>,
    fields: &'a [usize],
}

impl<'a> References<'a> {
    fn field(self, column: usize) -> &'a Field {
        &self.cutter.structure.fields[self.fields[column]]
    }

    fn len(self) -> usize {
        self.field(0).cells.len()
    }

    fn is_pair(self) -> bool {
        self.fields.len() == 2
    }

    /// What the first index is written as in a column.
    fn base(self, column: usize) -> usize {
        match self.cutter.renumbering.base {
            Base::One => 1,
            Base::Zero => 0,
            Base::HalfOpen => usize::from(self.is_pair() && column == 1),
        }
    }

    /// What a word refers to, from 0. One that stands for nothing, such as -1, stays as it is.
    fn index(self, row: usize, column: usize) -> Option<usize> {
        let written = self.cutter.document.count(self.field(column).cells[row].word)?;
        written.checked_sub(self.base(column)).filter(|&index| index < self.cutter.len())
    }

    fn indices(self, row: usize) -> impl Iterator<Item = Option<usize>> {
        (0..self.fields.len()).map(move |column| self.index(row, column))
    }

    fn pair(self, row: usize) -> Option<[usize; 2]> {
        self.is_pair().then(|| Some([self.index(row, 0)?, self.index(row, 1)?]))?
    }
}

/// One cut in progress.
struct Cut<'a> {
    cutter: Cutter<'a>,
    kept: &'a [bool],
    /// For each index, and for the end, how many things before it are kept.
    ranks: Vec<usize>,
    edit: Edit<'a>,
    /// The kept elements of those of the dimension's lists that lose them by what they refer to,
    /// and not by their place. The edges of a tree are such a list.
    own_lists: BTreeMap<usize, Vec<bool>>,
    /// The kept things of other dimensions, such as the edges of a graph.
    others: BTreeMap<usize, Vec<bool>>,
}

impl Cut<'_> {
    fn new_len(&self) -> usize {
        self.ranks[self.kept.len()]
    }

    fn renumber(&mut self) {
        let targets = match self.cutter.renumbering.policy {
            Policy::Contract => self
                .cutter
                .references()
                .find_map(|it| self.contraction(it).map(|found| (it.fields[0], found))),
            Policy::Move | Policy::Remove => None,
        };
        for references in self.cutter.references() {
            match &targets {
                Some((field, contraction))
                    if references.is_pair() && *field == references.fields[0] =>
                {
                    self.contract_edges(references, contraction);
                }
                _ => {
                    let contraction = targets.as_ref().map(|(_, contraction)| contraction);
                    (0..references.len())
                        .for_each(|row| self.renumber_row(references, row, contraction));
                }
            }
        }
    }

    /// Where the removed vertices go, if these references are edges or parents.
    fn contraction(&self, references: References<'_>) -> Option<Contraction> {
        let rows = 0..references.len();
        if references.is_pair() {
            let edges: Option<Vec<_>> = rows.map(|row| references.pair(row)).collect();
            return Contraction::of_edges(&edges?, self.kept);
        }
        let Field { list, cells, .. } = references.field(0);
        let (dimension, list) = list.filter(|it| it.0 == self.cutter.dimension)?;
        let first_child = match self.cutter.structure.dimensions[dimension].lists[list].rule {
            Rule::Same => 0,
            Rule::OneLess => 1,
            _ => return None,
        };
        let mut parents = vec![None; self.kept.len()];
        rows.for_each(|row| parents[first_child + cells[row].element] = references.index(row, 0));
        Some(Contraction::of_parents(&parents, self.kept))
    }

    fn contract_edges(&mut self, edges: References<'_>, contraction: &Contraction) {
        let is_ascending = (0..edges.len()).all(|row| edges.pair(row).is_some_and(|[a, b]| a < b));
        for (row, edge) in contraction.edges.iter().enumerate() {
            let Some(mut ends) = *edge else {
                self.remove_row(edges, row);
                continue;
            };
            if is_ascending {
                ends.sort_unstable();
            }
            (0..2).for_each(|column| self.write(edges, row, column, self.ranks[ends[column]]));
        }
    }

    fn renumber_row(
        &mut self,
        references: References<'_>,
        row: usize,
        contraction: Option<&Contraction>,
    ) {
        let policy = self.cutter.renumbering.policy;
        let range =
            references.pair(row).filter(|[first, last]| policy == Policy::Move && first <= last);
        let is_lost = match range {
            Some([first, last]) => self.ranks[first] == self.ranks[last + 1],
            None => {
                policy == Policy::Remove
                    && references.indices(row).flatten().any(|it| !self.kept[it])
            }
        };
        if is_lost && self.remove_row(references, row) {
            return;
        }
        for (column, index) in references.indices(row).enumerate() {
            let Some(index) = index else { continue };
            let index = contraction.and_then(|it| it.targets[index]).unwrap_or(index);
            // The end of a range moves inwards, like its start.
            let is_end = range.is_some() && column == 1;
            let rank =
                if is_end { self.ranks[index + 1].saturating_sub(1) } else { self.ranks[index] };
            self.write(references, row, column, rank.min(self.new_len().saturating_sub(1)));
        }
    }

    fn write(&mut self, references: References<'_>, row: usize, column: usize, index: usize) {
        let word = references.field(column).cells[row].word;
        self.edit.set_integer(word, index + references.base(column));
    }

    /// Removes the element that a row is, and tells whether it could.
    fn remove_row(&mut self, references: References<'_>, row: usize) -> bool {
        let field = references.field(0);
        self.kept_elements(field).map(|kept| kept[field.cells[row].element] = false).is_some()
    }

    /// Which elements of a field's list are kept, if single ones can be removed from it.
    fn kept_elements(&mut self, field: &Field) -> Option<&mut Vec<bool>> {
        let (owner, list) = field.list?;
        let dimension = &self.cutter.structure.dimensions[owner];
        let rule = dimension.lists[list].rule;
        let len = rule.apply(dimension.len)?;
        let entry = match owner == self.cutter.dimension {
            true => self.own_lists.entry(list),
            false if rule == Rule::Same => self.others.entry(owner),
            false => return None,
        };
        Some(entry.or_insert_with(|| vec![true; len]))
    }

    fn remove_elements(&mut self) {
        let Cutter { document, structure, dimension: own, .. } = self.cutter;
        let others = self.others.iter().map(|(&dimension, kept)| (dimension, &kept[..]));
        for (index, kept) in others.chain([(own, self.kept)]) {
            let dimension = &structure.dimensions[index];
            if let Some(word) = dimension.count {
                self.edit.set_integer(word, kept.iter().filter(|&&stays| stays).count());
            }
            for (place, list) in dimension.lists.iter().enumerate() {
                let by_reference = self.own_lists.get(&place).filter(|_| index == own).cloned();
                let kept = by_reference.unwrap_or_else(|| list.rule.kept_elements(kept));
                remove_from(&list.elements, &kept, document, &mut self.edit);
            }
        }
    }

    /// Brings a field's values within the new length. They keep their order, so a permutation
    /// stays one.
    fn bound(&mut self, field: &Field) {
        let Some(range) = &field.range else { return };
        let starts_at_zero = *range.start() == 0 && *range.end() < self.kept.len() as i64;
        let highest = self.new_len() as i64 - i64::from(starts_at_zero);
        let words =
            field.cells.iter().map(|cell| cell.word).filter(|&it| !self.edit.is_removed(it));
        let left: Vec<_> =
            words.filter_map(|it| Some((it, self.cutter.document.integer(it)?))).collect();
        let mut values: Vec<_> = left.iter().map(|&(_, value)| value).collect();
        values.sort_unstable();
        values.dedup();
        if values.last().is_none_or(|&last| last <= highest) {
            return;
        }
        for (word, value) in left {
            let rank = values.partition_point(|&other| other < value) as i64;
            let lowered =
                if field.kind == Kind::Variable { value } else { rank + range.start().min(&1) };
            self.edit.set_integer(word, lowered.min(highest));
        }
    }
}

fn remove_from(elements: &Elements, kept: &[bool], document: &Document, edit: &mut Edit<'_>) {
    let removed = || (0..kept.len()).filter(|&element| !kept[element]);
    match elements {
        Elements::Lines(lines) => {
            removed().map(|it| lines.start + it).for_each(|line| edit.remove_lines(line..line + 1));
        }
        Elements::Cases(starts) => {
            removed().for_each(|it| edit.remove_lines(starts[it]..starts[it + 1]));
        }
        Elements::Words { lines, skipped } => {
            for first in lines.clone().map(|line| document.words_of(line).start + skipped) {
                removed().for_each(|element| edit.remove_word(first + element));
            }
        }
        Elements::Letters(words) => {
            for &word in words {
                let letters = document.word(word).iter().zip(kept);
                edit.replace(word, letters.filter(|(_, stays)| **stays).map(|(&letter, _)| letter));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::infer;
    use super::*;

    /// The likeliest way to remove one thing of the dimension that the first word counts.
    fn without(text: &str, index: usize) -> String {
        let document = &text.into();
        let placement = infer::formats(document).next().unwrap().place(document).unwrap();
        let structure = &Structure::new(document, &placement);
        let renumbering = &Renumbering::guesses(structure, 0)[0];
        let cutter = Cutter { document, structure, dimension: 0, renumbering };
        let kept: Vec<_> = (0..cutter.len()).map(|other| other != index).collect();
        String::from_utf8(cutter.cut(&kept)).unwrap()
    }

    #[test]
    fn a_range_loses_just_the_removed_element() {
        let text = "6 3\n10 20 30 40 50 60\n6 6\n2 3\n3 3\n";
        assert_eq!(without(text, 2), "5 2\n10 20 40 50 60\n5 5\n2 2\n");
    }

    #[test]
    fn a_tree_stays_a_tree() {
        assert_eq!(without("6\n6 2\n2 3\n2 4\n1 6\n5 4\n", 1), "5\n5 2\n5 3\n1 5\n4 3\n");
        assert_eq!(without("5\n1 2 2 4\n", 1), "4\n1 1 3\n");
    }

    #[test]
    fn a_graph_from_zero_stays_connected_and_gains_no_second_edge() {
        let text = "7 4\n6 1 90\n1 2 80\n6 2 70\n1 0 60\n";
        assert_eq!(without(text, 1), "6 2\n5 1 70\n5 0 60\n");
    }

    #[test]
    fn a_permutation_keeps_its_pattern() {
        assert_eq!(without("8\n3 8 1 5 2 7 4 6\n", 0), "7\n7 1 4 2 6 3 5\n");
    }
}
