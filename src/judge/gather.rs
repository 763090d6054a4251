//! Reads each test of a suite into memory, with its values.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Test;
use crate::engine::{Batch, Digest, Engine, Part, Text};
use crate::error::InputError;
use crate::input::Name;
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;
use crate::suite::Suite;

/// A valid input file.
pub struct File {
    pub test: Test,
    /// Whether it starts with its count of cases.
    pub has_count: bool,
}

/// Visits each test in order.
pub fn tests<E>(
    engine: &Engine,
    suite: &Suite,
    mut visit: impl FnMut(Name, Result<File, InputError>) -> Result<(), E>,
) -> Result<(), E> {
    let mut whole = Solved::default();
    let sink = |Part { input: (name, has_count), output, end, .. }: Part<'_, Gather>| {
        whole.is_incomplete |= output.is_incomplete;
        whole.extend(&output.numbers, &output.values);
        let Some(end) = end else { return Ok(()) };
        let Solved { numbers, values, is_incomplete } = std::mem::take(&mut whole);
        let game = if is_incomplete { Err(OutOfMemory.into()) } else { end };
        let has_count = has_count.load(Relaxed);
        visit(
            name.clone(),
            game.map(|game| File { test: Test { game, numbers, values }, has_count }),
        )
    };
    engine.run(&Gather, sink, |feed| feed.push_all(suite, |member| (member.name, false.into())))
}

#[derive(Default)]
struct Solved {
    numbers: Vec<u32>,
    values: Vec<Nimber>,
    /// Whether memory has run out.
    is_incomplete: bool,
}

impl Solved {
    fn extend(&mut self, numbers: &[u32], values: &[Nimber]) {
        let room =
            self.numbers.try_reserve(numbers.len()).and(self.values.try_reserve(values.len()));
        self.is_incomplete |= room.is_err();
        if !self.is_incomplete {
            self.numbers.extend_from_slice(numbers);
            self.values.extend_from_slice(values);
        }
    }
}

struct Gather;

impl Digest for Gather {
    /// A file's name, and whether it has turned out to start with a count.
    type Input = (Name, AtomicBool);
    type Output = Solved;

    fn absorb(&self, _: &Self::Input, batch: &Batch<'_>, output: &mut Solved) {
        for (case, &value) in batch.cases.clone().zip(batch.values) {
            output.extend(case, &[value]);
        }
    }

    fn weigh(output: &Solved) -> usize {
        size_of_val(&output.numbers[..]) + size_of_val(&output.values[..])
    }

    fn watch(&self, (_, has_count): &Self::Input, text: Text<'_>) {
        if let Text::Start { count, .. } = text {
            has_count.store(!count.is_empty(), Relaxed);
        }
    }
}
