//! Problem packages: tests together with their limits, checker, validators and solutions.

mod model;

pub use model::{Expectation, Group, Package, PackageTest, Scoring, Submission, TimeRule};
