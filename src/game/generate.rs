//! Cases of a chosen shape and value.

use std::fmt::{self, Debug};
use std::ops::RangeInclusive;

use super::Constraints;
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;
use crate::support::rng::Rng;

/// Cases of a chosen shape and value.
pub trait Generate {
    /// Its shapes: at least one.
    fn shapes(&self) -> Vec<&'static dyn Shape>;

    /// The values that every shape can be given at this size, if need be at its own expense.
    fn values(&self, size: u32, limits: &Constraints) -> RangeInclusive<u32>;

    /// The values whose top bit is `level`, and which one wrong bit in a program turns into 0.
    fn sharp_values(&self, level: u32) -> Vec<Nimber> {
        vec![Nimber(1 << level)]
    }

    /// A case of this value that adds little to a legal `case`, or `None` if there is none to be
    /// had so simply. It may pass the statement's limits on size.
    fn rebalance(&self, case: &[u32], wanted: Nimber) -> Option<Vec<u32>>;

    /// Tests within the limits, roughly from small to large, which between them reach
    /// every bound and every sharp value. The limits allow a lost case.
    fn suite(&self, limits: &Constraints) -> Vec<SuiteTest>;

    /// A few tests within the limits that are small enough to print in a statement.
    fn samples(&self, _limits: &Constraints) -> Vec<SuiteTest> {
        Vec::new()
    }
}

type Build = dyn Fn(&mut Rng, &mut Vec<u32>) -> Result<(), OutOfMemory> + Send + Sync;

/// One file of a suite.
pub struct SuiteTest {
    /// What it is for, in a few words.
    pub about: String,
    /// Appends its cases, back to back.
    pub build: Box<Build>,
}

impl SuiteTest {
    /// The test whose cases `build` appends.
    pub fn new(
        about: impl Into<String>,
        build: impl Fn(&mut Rng, &mut Vec<u32>) -> Result<(), OutOfMemory> + Send + Sync + 'static,
    ) -> Self {
        Self { about: about.into(), build: Box::new(build) }
    }
}

impl Debug for SuiteTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SuiteTest").field("about", &self.about).finish_non_exhaustive()
    }
}

/// A family of cases.
pub trait Shape: Debug + Sync {
    /// What the command line calls it.
    fn name(&self) -> &'static str;

    /// What it looks like, in a few words.
    fn about(&self) -> &'static str;

    /// The value up to which a case of this size keeps the shape and the limits.
    fn reach(&self, size: u32, limits: &Constraints) -> u32;

    /// Appends a case of about `size`, never more, that is worth `wanted` if that is given.
    ///
    /// The size is at least 1, and the value is among [`Generate::values`]. The case is within
    /// limits that are lowered, and within the statement's unless the size or the value rules that
    /// out.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    fn build(
        &self,
        size: u32,
        wanted: Option<Nimber>,
        limits: &Constraints,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory>;
}
