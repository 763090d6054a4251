//! Random changes, for a small input from which no single cut keeps the failure.
//!
//! Such an input is often still far from the smallest. Three numbers may overflow where two larger
//! ones would, and a greedy method may go wrong on five items and also on three others. So each
//! mutant is a cut together with a few new values. The random numbers are the same on every run.

use super::cut::Cutter;
use super::document::{Document, Edit};
use super::number::Number;
use super::outline::Outline;
use super::renumbering::Renumbering;
use super::search::Search;
use super::structure::Structure;
use crate::problem::Error;
use crate::support::rng::Rng;

/// A larger input has too many mutants for a sample of them to help.
const MAX_WORDS: usize = 100;
/// How many mutants may pass in a row: so many for each pair of an input's words or letters, as a
/// tiny input has few that differ, and never more than the maximum.
const PATIENCE_PER_PAIR: usize = 10;
const MAX_PATIENCE: usize = 1500;
/// A mutant takes one of the first few guesses at what refers to its dimension.
const GUESSES: usize = 3;

/// The lowest and the highest integer of an input, which its validator is known to allow somewhere.
pub fn extremes(document: &Document) -> [i128; 2] {
    let integers = (0..document.word_count()).filter_map(|word| document.integer(word));
    integers.map(i128::from).fold([0, 0], |[low, high], value| [low.min(value), high.max(value)])
}

/// Takes the first smaller mutant that fails, if there is one.
pub fn mutate(
    search: &mut Search<'_>,
    outlines: &[Outline],
    extremes: [i128; 2],
) -> Result<(), Error> {
    let document = &search.document();
    if document.word_count() > MAX_WORDS {
        return Ok(());
    }
    let views: Vec<_> =
        outlines.iter().filter_map(|it| Some((it, it.structure(document)?))).collect();
    let mut choices = Vec::new();
    for (outline, structure) in &views {
        for dimension in structure.largest_first(document) {
            let Some(own) = structure.dimensions.get(dimension).filter(|it| it.len > 1) else {
                continue;
            };
            let guesses = Renumbering::guesses(structure, dimension).into_iter().take(GUESSES);
            choices.extend(guesses.map(|guess| (*outline, structure, dimension, guess, own.len)));
        }
    }
    let mutant = |&index: &u64| {
        let rng = &mut Rng::new(0, index);
        let (outline, structure, dimension, renumbering, len) =
            choices.get(below(rng, choices.len()))?;
        let mut kept = vec![true; *len];
        for _ in 0..rng.magnitude(1, *len as u32 - 1) {
            kept[below(rng, *len)] = false;
        }
        let cut = Cutter { document, structure, dimension: *dimension, renumbering }.cut(&kept);
        let cut = Document::new(cut.into());
        let mutator = Mutator {
            before: document,
            structure: &outline.structure(&cut)?,
            document: &cut,
            extremes,
        };
        // A lower count alone is no gain, and would keep the search going for long.
        let is_smaller = cut.word_count() < document.word_count()
            || cut.bytes_in(0..cut.line_count()) < document.bytes_in(0..document.line_count());
        mutator.mutant(rng).filter(|_| is_smaller)
    };
    let size_of =
        |word| if document.number(word).is_some() { 1 } else { document.word(word).len() };
    let size: usize = (0..document.word_count()).map(size_of).sum();
    let patience = size.saturating_pow(2).saturating_mul(PATIENCE_PER_PAIR).min(MAX_PATIENCE);
    search.take_first(0..patience as u64, mutant).map(drop)
}

fn below(rng: &mut Rng, count: usize) -> usize {
    rng.below(count as u32) as usize
}

struct Mutator<'a> {
    /// The input before the cut, whose values are reused.
    before: &'a Document,
    document: &'a Document,
    structure: &'a Structure,
    extremes: [i128; 2],
}

impl Mutator<'_> {
    fn mutant(&self, rng: &mut Rng) -> Option<Vec<u8>> {
        let is_count = self.structure.counts(self.document);
        let words: Vec<_> = (0..is_count.len()).filter(|&word| !is_count[word]).collect();
        let mut edit = self.document.edit();
        for _ in 0..rng.magnitude(1, words.len().max(1) as u32) {
            let word = *words.get(below(rng, words.len()))?;
            match self.document.number(word) {
                Some(number) => self.change_number(&mut edit, word, number, rng),
                None => edit.replace(word, self.other_string(word, rng)),
            }
        }
        Some(edit.render())
    }

    fn change_number(&self, edit: &mut Edit<'_>, word: usize, number: Number, rng: &mut Rng) {
        let field =
            self.structure.fields.iter().find(|it| it.cells.iter().any(|cell| cell.word == word));
        let fellows = field.map_or(&[][..], |field| &field.cells);
        let earlier = self.before.number(below(rng, self.before.word_count())).unwrap_or(number);
        let fellow = fellows.get(below(rng, fellows.len())).map_or(word, |cell| cell.word);
        let units = match rng.below(8) {
            0 => number.units + rng.pick(&[-1, 1]),
            1 => i128::from(rng.below(4)) * number.one(),
            2 => earlier.units,
            3 => number.units + earlier.units,
            4 => number.units / 2,
            5 => {
                let extreme = rng.pick(&self.extremes);
                fellows.iter().for_each(|cell| edit.set_integer(cell.word, extreme));
                extreme * number.one()
            }
            6 => {
                edit.set_number(fellow, number);
                self.document.number(fellow).unwrap_or(number).units
            }
            _ => self.document.number(fellow).unwrap_or(number).units,
        };
        edit.set_number(word, number.with_units(units));
    }

    /// The word with some letters of the earlier input's strings in place of its own.
    fn other_string(&self, word: usize, rng: &mut Rng) -> Vec<u8> {
        let strings = (0..self.before.word_count()).filter(|&it| self.before.number(it).is_none());
        let letters: Vec<_> = strings.flat_map(|it| self.before.word(it)).copied().collect();
        let mut text = self.document.word(word).to_vec();
        for _ in 0..rng.magnitude(1, text.len() as u32) {
            let place = below(rng, text.len());
            text[place] = letters.get(below(rng, letters.len())).copied().unwrap_or(text[place]);
        }
        text
    }
}
