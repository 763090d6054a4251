//! The games, one folder each.

pub mod forest;
pub mod sharti;
mod sort;
