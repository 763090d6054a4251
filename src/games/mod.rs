//! The games, one folder each, and the data structures that their methods use.

mod bits;
pub mod forest;
pub mod sharti;
mod sort;
