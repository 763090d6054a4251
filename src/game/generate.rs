//! Cases of a chosen shape and value.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;
use crate::support::rng::Rng;

/// Cases of a chosen shape and value.
pub trait Generate {
    /// Its shapes: at least one.
    fn shapes(&self) -> Vec<&'static dyn Shape>;

    /// The values that every shape can be given at this size, if need be at its own expense.
    fn values(&self, size: u32) -> RangeInclusive<u32>;

    /// The values whose top bit is `level`, and which one wrong bit in a program turns into 0.
    fn sharp_values(&self, level: u32) -> Vec<Nimber> {
        vec![Nimber(1 << level)]
    }

    /// A case of this value that adds little to a legal `case`, or `None` if there is none to be
    /// had so simply. It may pass the statement's limits on size.
    fn rebalance(&self, case: &[u32], wanted: Nimber) -> Option<Vec<u32>>;

    /// Tests within the statement's limits, roughly from small to large, which between them reach
    /// every bound and every sharp value.
    fn suite(&self) -> Vec<SuiteTest>;
}

/// Appends the cases of one file of a suite, back to back.
pub type SuiteTest = Box<dyn Fn(&mut Rng, &mut Vec<u32>) -> Result<(), OutOfMemory> + Send + Sync>;

/// A family of cases.
pub trait Shape: Debug + Sync {
    /// What the command line calls it.
    fn name(&self) -> &'static str;

    /// What it looks like, in a few words.
    fn about(&self) -> &'static str;

    /// The value up to which a case of this size keeps the shape and the statement's limits.
    fn reach(&self, size: u32) -> u32;

    /// Appends a case of about `size`, never more, that is worth `wanted` if that is given.
    ///
    /// The size is at least 1, and the value is among [`Generate::values`]. The case is within the
    /// statement's limits unless the size or the value rules that out.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    fn build(
        &self,
        size: u32,
        wanted: Option<Nimber>,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory>;
}
