//! The smaller neighbours of a case.

/// The smaller neighbours of a case.
pub trait Shrink {}
