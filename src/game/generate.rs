//! Cases of a chosen shape and value.

/// Cases of a chosen shape and value.
pub trait Generate {}
