//! What the tests are worth, going by the programs that they catch.

use std::collections::HashMap;

use crate::input::Name;

/// Which programs each test catches. Tests that catch the same ones are kept as one, so a million
/// tests take no more memory than a few.
#[derive(Debug, Default)]
pub struct Catches {
    by_programs: HashMap<Vec<usize>, usize>,
    kinds: Vec<Kind>,
}

/// The tests that catch exactly the same programs.
#[derive(Debug)]
struct Kind {
    programs: Vec<usize>,
    first_test: Name,
    tests: u64,
}

/// A test, with the indices of some programs that it catches.
pub type Catcher<'a> = (&'a Name, Vec<usize>);

impl Catches {
    /// Notes that a test catches these programs, which are in ascending order.
    pub fn add(&mut self, test: &Name, programs: Vec<usize>) {
        if programs.is_empty() {
            return;
        }
        let index = *self.by_programs.entry(programs).or_insert_with_key(|programs| {
            self.kinds.push(Kind {
                programs: programs.clone(),
                first_test: test.clone(),
                tests: 0,
            });
            self.kinds.len() - 1
        });
        self.kinds[index].tests += 1;
    }

    /// Each test that alone catches some programs, with those programs.
    pub fn sole_catchers(&self) -> Vec<Catcher<'_>> {
        let mut catchers = HashMap::<usize, u64>::new();
        for kind in &self.kinds {
            kind.programs.iter().for_each(|&it| *catchers.entry(it).or_default() += kind.tests);
        }
        let alone =
            |kind: &Kind| kind.programs.iter().copied().filter(|it| catchers[it] == 1).collect();
        let all = self.kinds.iter().map(|kind| (&kind.first_test, alone(kind)));
        all.filter(|(_, programs): &Catcher<'_>| !programs.is_empty()).collect()
    }

    /// A small set of tests that catches every program that any test does, in their order.
    ///
    /// The smallest set is hard to find. This takes the test that catches the most programs not yet
    /// caught, again and again, and then drops those that the later ones have made needless.
    pub fn cover(&self) -> Vec<&Name> {
        let (mut chosen, mut times_caught) = (Vec::new(), HashMap::<usize, usize>::new());
        loop {
            let gain = |&index: &usize| {
                self.kinds[index]
                    .programs
                    .iter()
                    .filter(|it| !times_caught.contains_key(it))
                    .count()
            };
            let best = (0..self.kinds.len()).rev().max_by_key(gain).filter(|best| gain(best) > 0);
            let Some(best) = best else { break };
            self.kinds[best]
                .programs
                .iter()
                .for_each(|&it| *times_caught.entry(it).or_default() += 1);
            chosen.push(best);
        }
        chosen.retain(|&index| {
            let programs = &self.kinds[index].programs;
            let is_needed = programs.iter().any(|it| times_caught[it] == 1);
            if !is_needed {
                programs.iter().for_each(|&it| *times_caught.entry(it).or_default() -= 1);
            }
            is_needed
        });
        chosen.sort_unstable();
        chosen.into_iter().map(|index| &self.kinds[index].first_test).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn catches(tests: &[&[usize]]) -> Catches {
        let mut catches = Catches::default();
        for (name, programs) in (b'a'..).zip(tests) {
            catches.add(&vec![name].into(), programs.to_vec());
        }
        catches
    }

    #[test]
    fn a_test_that_has_a_twin_catches_nothing_alone() {
        let catches = catches(&[&[0, 1], &[1], &[2], &[2], &[]]);
        assert_eq!(catches.sole_catchers(), [(&b"a".to_vec().into(), vec![0])]);
    }

    #[test]
    fn the_cover_drops_a_test_that_later_ones_make_needless() {
        let catches = catches(&[&[0, 1, 2, 3], &[0, 1, 4], &[2, 3, 5], &[4]]);
        assert_eq!(catches.cover().iter().map(|it| it.to_string()).collect::<Vec<_>>(), ["b", "c"]);
    }
}
