//! Guesses which numbers refer to a dimension, and what should become of them when it is cut.
//!
//! A field can be a reference only if all its values fit the dimension's length. In a small input,
//! weights and values often fit too. So there are several guesses, the likeliest first.

use super::format::Rule;
use super::structure::{Field, Kind, Structure};

/// Only the first few fields that fit are each tried the other way.
const MAX_TOGGLED: usize = 6;
/// With this many values, a field is unlikely to fit by chance.
const MANY_CELLS: usize = 8;

/// One guess.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Renumbering {
    /// The fields whose values are indices into the dimension.
    pub references: Vec<usize>,
    pub base: Base,
    pub policy: Policy,
    /// The fields whose values are no indices, but may not pass the length, as in 1 ≤ k ≤ n.
    pub bounded: Vec<usize>,
}

/// Where indices start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    One,
    Zero,
    /// At 0, and the second of a pair is the index after a range.
    HalfOpen,
}

/// What becomes of a reference to something that is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// It moves to the next index that stays, so a range loses just what is removed.
    Move,
    /// Its line goes too, like an edge of a removed vertex.
    Remove,
    /// It moves along the edges to a vertex that stays, so trees and connected graphs remain so.
    Contract,
}

impl Renumbering {
    /// The guesses for a dimension, the likeliest first.
    pub fn guesses(structure: &Structure, dimension: usize) -> Vec<Self> {
        let guesser = Guesser { structure, dimension };
        let fitting = guesser.fitting();
        let mut guesses = Vec::new();
        for (set_cost, references) in guesser.reference_sets(&fitting) {
            let others: Vec<_> = fitting
                .iter()
                .copied()
                .filter(|it| references.binary_search(it).is_err())
                .collect();
            let (bases, policies) = (guesser.bases(&references), guesser.policies(&references));
            for (bound_cost, bounded) in guesser.bounded_sets(others) {
                for (base_cost, &base) in bases.iter().enumerate() {
                    for (policy_cost, &policy) in policies.iter().enumerate() {
                        let (references, bounded) = (references.clone(), bounded.clone());
                        let cost = set_cost + bound_cost + 2 * base_cost + 2 * policy_cost;
                        guesses.push((cost, Self { references, base, policy, bounded }));
                    }
                }
            }
        }
        guesses.sort_by_key(|(cost, _)| *cost);
        // Without a list or a reference, a count is only a value.
        let has_lists = !structure.dimensions[dimension].lists.is_empty();
        let guesses = guesses.into_iter().map(|(_, guess)| guess);
        guesses.filter(|guess| has_lists || !guess.references.is_empty()).collect()
    }
}

/// Divides fields into those that stand on the same lines.
pub fn side_by_side<'a>(
    structure: &'a Structure,
    fields: &'a [usize],
) -> impl Iterator<Item = &'a [usize]> {
    let kind = |field: usize| structure.fields[field].kind;
    fields.chunk_by(move |&a, &b| matches!(kind(a), Kind::Column(_)) && kind(a) == kind(b))
}

struct Guesser<'a> {
    structure: &'a Structure,
    dimension: usize,
}

impl Guesser<'_> {
    fn len(&self) -> i64 {
        self.structure.dimensions[self.dimension].len as i64
    }

    fn field(&self, index: usize) -> &Field {
        &self.structure.fields[index]
    }

    /// The rule of the field's list, if that is one of this dimension's own.
    fn own_rule(&self, field: usize) -> Option<Rule> {
        let (dimension, list) = self.field(field).list.filter(|it| it.0 == self.dimension)?;
        Some(self.structure.dimensions[dimension].lists[list].rule)
    }

    /// The fields whose values could all be indices. A missing parent is often written as -1.
    fn fitting(&self) -> Vec<usize> {
        let dimensions = &self.structure.dimensions;
        let own = &dimensions[self.dimension];
        let listed = dimensions.iter().filter(|it| !it.lists.is_empty());
        let mut counts: Vec<_> = listed.chain([own]).filter_map(|it| it.count).collect();
        counts.sort_unstable();
        let fits = |field: &Field| {
            field.range.as_ref().is_some_and(|it| *it.start() >= -1 && *it.end() <= self.len())
                && counts.binary_search(&field.cells[0].word).is_err()
        };
        own.fields.clone().filter(|&field| fits(self.field(field))).collect()
    }

    /// The ends of edges and ranges, parents, and neighbours. What a line says of the thing that
    /// it stands for, such as a point's coordinates, is more often a value.
    fn likely(&self, fitting: &[usize]) -> Vec<usize> {
        let is_likely = |&field: &usize| match (self.field(field).kind, self.own_rule(field)) {
            (Kind::Variable, _) => false,
            (_, Some(rule)) => rule == Rule::OneLess,
            (kind, None) => kind != Kind::Sequence,
        };
        let firsts = side_by_side(self.structure, fitting).flat_map(|fields| fields.iter().take(2));
        firsts.copied().filter(is_likely).collect()
    }

    /// Sets of references, each with its cost.
    fn reference_sets(&self, fitting: &[usize]) -> Vec<(usize, Vec<usize>)> {
        let likely = self.likely(fitting);
        let toggled = |fields: &[usize]| {
            let is_in = |it: &usize| likely.binary_search(it).is_ok() != fields.contains(it);
            fitting.iter().copied().filter(is_in).collect()
        };
        let mut sets = vec![(0, likely.clone()), (3, Vec::new()), (3, fitting.to_vec())];
        let toggles = &fitting[..fitting.len().min(MAX_TOGGLED)];
        for (place, &field) in toggles.iter().enumerate() {
            sets.push((3, toggled(&[field])));
            sets.extend(toggles[..place].iter().map(|&other| (6, toggled(&[other, field]))));
        }
        sets.sort_by_key(|(cost, _)| *cost);
        let is_new = |place: &usize| sets[..*place].iter().all(|it| it.1 != sets[*place].1);
        (0..sets.len()).filter(is_new).map(|place| sets[place].clone()).collect()
    }

    /// All of the other fields that fit or none of them, each with its cost.
    fn bounded_sets(&self, others: Vec<usize>) -> Vec<(usize, Vec<usize>)> {
        if others.is_empty() {
            return vec![(0, others)];
        }
        let is_telling = |&field: &usize| {
            let Field { cells, range, .. } = self.field(field);
            cells.len() >= MANY_CELLS && range.as_ref().is_some_and(|it| 2 * it.end() > self.len())
        };
        let is_likely = others.iter().any(is_telling);
        vec![(usize::from(is_likely), Vec::new()), (usize::from(!is_likely), others)]
    }

    fn bases(&self, references: &[usize]) -> Vec<Base> {
        let holds = |value| {
            let mut ranges = references.iter().filter_map(|&it| self.field(it).range.as_ref());
            ranges.any(|range| range.contains(&value))
        };
        let mut bases = match (holds(0), holds(self.len())) {
            _ if references.is_empty() => vec![Base::One],
            (false, false) => vec![Base::One, Base::Zero, Base::HalfOpen],
            (false, true) => vec![Base::One, Base::HalfOpen],
            (true, false) => vec![Base::Zero, Base::HalfOpen, Base::One],
            (true, true) => vec![Base::HalfOpen, Base::One],
        };
        let has_pair = side_by_side(self.structure, references).any(|fields| fields.len() == 2);
        bases.retain(|&base| has_pair || base != Base::HalfOpen);
        bases
    }

    fn policies(&self, references: &[usize]) -> &'static [Policy] {
        let is_own = |&field: &usize| self.own_rule(field).is_some();
        let has_lists = !self.structure.dimensions[self.dimension].lists.is_empty();
        match (references.iter().any(is_own), has_lists) {
            _ if references.is_empty() => &[Policy::Move],
            (true, _) => &[Policy::Contract, Policy::Remove, Policy::Move],
            (false, true) => &[Policy::Move, Policy::Contract, Policy::Remove],
            (false, false) => &[Policy::Contract, Policy::Remove, Policy::Move],
        }
    }
}
