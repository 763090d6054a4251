//! The limits in the problem statement.

/// The limits in the problem statement.
pub trait Statement {}
