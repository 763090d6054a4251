//! What a value is made of.

/// What a value is made of.
pub trait Explain {}
