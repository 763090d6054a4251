//! Lowers numbers and letters. No word is added or removed here, so each keeps its index.

use std::collections::BTreeMap;
use std::iter::successors;

use super::document::Document;
use super::number::Number;
use super::search::Search;
use super::structure::Structure;
use crate::problem::Error;

/// With more numbers or letters than this, they are not lowered one by one.
const MAX_SINGLES: usize = 200;
/// So many fields at most are lowered as a whole.
const MAX_FIELDS: usize = 16;
/// The values that a number is tried at, before it is halved down to its bound.
const SMALL_VALUES: [i128; 7] = [0, 1, 2, 4, 16, 256, 65536];

/// Lowers all but the counts of `structure`, which is that of the best input.
pub fn lower_all(search: &mut Search<'_>, structure: &Structure) -> Result<(), Error> {
    let document = search.document();
    let is_count = structure.counts(&document);
    let words = (0..document.word_count()).filter(|&word| !is_count[word]);
    let (numbers, strings): (Vec<_>, Vec<_>) = words.partition(|&it| document.number(it).is_some());

    let fields = structure.fields.iter().filter(|it| it.cells.len() > 1).take(MAX_FIELDS);
    for field in fields {
        let words: Vec<_> = field.cells.iter().map(|cell| cell.word).collect();
        flatten(search, &words)?;
    }
    if numbers.len() <= MAX_SINGLES {
        lower_numbers(search, &numbers)?;
    }
    lower_letters(search, &strings)
}

/// Gives all these numbers one small value, or else small values in the same order.
fn flatten(search: &mut Search<'_>, words: &[usize]) -> Result<(), Error> {
    let document = &search.document();
    let numbers: Option<Vec<_>> = words.iter().map(|&word| document.number(word)).collect();
    let Some(numbers) = numbers else { return Ok(()) };
    let mut sorted = numbers.clone();
    sorted.sort_unstable();
    sorted.dedup();
    let changes = [(0, false), (1, false), (0, true), (1, true)];
    let text_of = |&(lowest, keeps_order): &(i128, bool)| {
        let mut edit = document.edit();
        for (&word, number) in words.iter().zip(&numbers) {
            let rank = if keeps_order { sorted.partition_point(|it| it < number) } else { 0 };
            edit.set_number(word, number.with_units((lowest + rank as i128) * number.one()));
        }
        Some(edit.render())
    };
    search.take_first(changes.into_iter(), text_of).map(drop)
}

fn lower_numbers(search: &mut Search<'_>, words: &[usize]) -> Result<(), Error> {
    for &word in words {
        lower_together(search, &[word], false)?;
    }
    // Numbers that must stay equal, or a fixed way apart, can fall only together.
    for takes_larger in [true, false] {
        for &word in words {
            let document = search.document();
            let size_of = |word| document.number(word).map(|it| (it.decimals, it.units.abs()));
            let is_with = |&other: &usize| match (size_of(other), size_of(word)) {
                (Some((a, larger)), Some((b, size))) if takes_larger => a == b && larger >= size,
                (other, own) => other == own,
            };
            let group: Vec<_> = words.iter().copied().filter(is_with).collect();
            let is_first_of_its_size =
                group.iter().find(|&&it| size_of(it) == size_of(word)) == Some(&word);
            if group.len() > 1 && is_first_of_its_size {
                lower_together(search, &group, true)?;
            }
        }
    }
    words.iter().try_for_each(|&word| lower_together(search, &[word], true))
}

/// Moves numbers towards 0, all by the same amount: so that the smallest is one of the
/// [`SMALL_VALUES`], and then, if `finds_bound`, by each power of two.
fn lower_together(
    search: &mut Search<'_>,
    words: &[usize],
    finds_bound: bool,
) -> Result<(), Error> {
    let mut last_step = None;
    loop {
        let document = &search.document();
        let numbers: Vec<_> =
            words.iter().filter_map(|&it| Some((it, document.number(it)?))).collect();
        let Some(smallest) = numbers.iter().map(|it| it.1).min_by_key(|it| it.units.abs()) else {
            return Ok(());
        };
        let room = smallest.units.abs();
        let jumps = SMALL_VALUES.iter().map(|value| room - value * smallest.one());
        let jumps = jumps.filter(|&step| step > 0 && last_step.is_none()).map(Change::Jump);
        let positive = (last_step.is_none() && smallest.units < 0).then_some(Change::DropSign);
        let steps = successors(room.checked_ilog2().map(|level| 1 << level), |step| {
            (*step > 1).then_some(step / 2)
        });
        let steps = steps.filter(|&step| finds_bound && last_step.is_none_or(|last| step < last));
        let text_of = |change: &Change| {
            let mut edit = document.edit();
            numbers.iter().for_each(|&(word, number)| edit.set_number(word, change.apply(number)));
            Some(edit.render())
        };
        last_step = match search
            .take_first(jumps.chain(positive).chain(steps.map(Change::Step)), text_of)?
        {
            None => return Ok(()),
            Some(Change::Step(step)) => Some(step),
            Some(Change::Jump(_) | Change::DropSign) => Some(i128::MAX),
        };
    }
}

#[derive(Clone, Copy)]
enum Change {
    /// Down by this many units, to a small value.
    Jump(i128),
    /// Down by this power of two.
    Step(i128),
    DropSign,
}

impl Change {
    fn apply(self, number: Number) -> Number {
        number.with_units(match self {
            Self::Jump(units) | Self::Step(units) => number.units - units * number.units.signum(),
            Self::DropSign => number.units.abs(),
        })
    }
}

/// Moves each letter towards the start of its alphabet: wherever it occurs, and then place by place.
fn lower_letters(search: &mut Search<'_>, words: &[usize]) -> Result<(), Error> {
    let mut places = BTreeMap::<u8, Vec<(usize, usize)>>::new();
    let document = search.document();
    for &word in words {
        let letters = document.word(word).iter().enumerate();
        for (place, &letter) in letters.filter(|(_, it)| it.is_ascii_alphanumeric()) {
            places.entry(letter).or_default().push((word, place));
        }
    }
    let singles = places.values().flatten().map(std::slice::from_ref);
    let is_short = singles.clone().count() <= MAX_SINGLES;
    for places in places.values().map(Vec::as_slice).chain(singles.filter(|_| is_short)) {
        let document = &search.document();
        let letter = document.word(places[0].0)[places[0].1];
        let first = [b'a', b'A', b'0'].into_iter().find(|&first| first <= letter).unwrap_or(letter);
        search.take_first((first..letter).take(3), |&lower| {
            Some(with_letter(document, places, lower))
        })?;
    }
    Ok(())
}

/// The text with this letter at these places, each of which is a word and a place in it.
fn with_letter(document: &Document, places: &[(usize, usize)], letter: u8) -> Vec<u8> {
    let mut edit = document.edit();
    for in_word in places.chunk_by(|a, b| a.0 == b.0) {
        let mut text = document.word(in_word[0].0).to_vec();
        in_word.iter().for_each(|&(_, place)| text[place] = letter);
        edit.replace(in_word[0].0, text);
    }
    edit.render()
}
