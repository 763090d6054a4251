//! The simple way to use the engine: a function of each case.

use std::marker::PhantomData;

use super::Engine;
use super::collector::{Collector, Delivery, SolvedCases};
use crate::error::InputError;
use crate::game::Game;
use crate::input::Name;
use crate::support::nimber::Nimber;
use crate::testset::TestSet;

/// A solved case.
#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// The input that it is in.
    pub input: &'a Name,
    /// Its game.
    pub game: &'static dyn Game,
    /// Its place in the input, from 1.
    pub number: u64,
    /// The numbers of its header, and then those of its edges or rectangles.
    pub numbers: &'a [u32],
    /// Its Grundy value.
    pub value: Nimber,
}

/// What has been made of the next cases of an input. Each input has one or more of these.
#[derive(Debug)]
pub struct Mapped<'a, T> {
    /// The input.
    pub input: &'a Name,
    /// What the function gave for those cases, in order.
    pub items: Vec<T>,
    /// How many cases they were.
    pub cases: u64,
    /// In an input's last: its game if all of it was valid, or else its first error.
    pub end: Option<Result<&'static dyn Game, InputError>>,
}

impl Engine {
    /// Solves every input of `tests`, and calls `map` on each case, on the workers. What that gives
    /// goes to `sink`: in order, on this thread, as it is ready.
    ///
    /// ```
    /// use grundy::TestSet;
    /// use grundy::engine::Engine;
    ///
    /// let mut lost = Vec::new();
    /// Engine::default().for_each_case(
    ///     &TestSet::new(["datasets/forest/small.in"]),
    ///     |case| (!case.value.is_win()).then_some(case.number),
    ///     |mapped| {
    ///         lost.extend(mapped.items);
    ///         mapped.end.transpose().map(drop)
    ///     },
    /// )?;
    /// assert_eq!(lost, [2, 4]);
    /// # Ok::<(), grundy::InputError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first error of `sink`, which ends the run. A bad case ends only its own input.
    pub fn for_each_case<T: Send, E>(
        &self,
        tests: &TestSet,
        map: impl Fn(Case<'_>) -> Option<T> + Sync,
        mut sink: impl FnMut(Mapped<'_, T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let map_cases = MapCases::new(map);
        self.run(
            &map_cases,
            |part| sink(part.into()),
            |feed| feed.push_all(tests, |file| file.name),
        )
    }
}

/// The collector behind [`Engine::for_each_case`], for callers that push their own inputs.
#[derive(Debug)]
pub struct MapCases<F, T>(F, PhantomData<fn() -> T>);

impl<F: Fn(Case<'_>) -> Option<T>, T> MapCases<F, T> {
    pub fn new(map: F) -> Self {
        Self(map, PhantomData)
    }
}

/// The items that some cases gave.
#[derive(Debug)]
pub struct Items<T> {
    items: Vec<T>,
    /// An item may hold a copy of its case, so the cases' bytes count towards the memory held.
    case_bytes: usize,
}

impl<T> Default for Items<T> {
    fn default() -> Self {
        Self { items: Vec::new(), case_bytes: 0 }
    }
}

impl<F: Fn(Case<'_>) -> Option<T> + Sync, T: Send> Collector for MapCases<F, T> {
    type Input = Name;
    type Output = Items<T>;

    fn add(&self, input: &Name, batch: &SolvedCases<'_>, output: &mut Items<T>) {
        let solved = batch.cases.clone().zip(batch.values);
        for (number, (numbers, &value)) in (batch.first_case..).zip(solved) {
            if let Some(item) = self.0(Case { input, game: batch.game, number, numbers, value }) {
                output.items.push(item);
                output.case_bytes +=
                    if std::mem::needs_drop::<T>() { size_of_val(numbers) } else { 0 };
            }
        }
    }

    fn bytes_held(output: &Items<T>) -> usize {
        size_of_val(&output.items[..]) + output.case_bytes
    }
}

impl<'a, F, T> From<Delivery<'a, MapCases<F, T>>> for Mapped<'a, T>
where
    MapCases<F, T>: Collector<Input = Name, Output = Items<T>>,
{
    fn from(Delivery { input, output, work, end }: Delivery<'a, MapCases<F, T>>) -> Self {
        Self { input, items: output.items, cases: work.cases, end }
    }
}
