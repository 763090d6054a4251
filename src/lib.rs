//! A parallel batch engine for two impartial games: the [forest game](games::forest) of UOJ 266
//! and [Sharti](games::sharti) of Codeforces 494E.
//!
//! | To | Use |
//! | --- | --- |
//! | Solve one case | [`Forest::grundy`], [`Board::grundy`] |
//! | Solve a batch into a vector | [`solve_bytes`], [`solve_path`] |
//! | Stream the results of any number of inputs | [`engine::Engine`] |
//! | Add a game | [`game::Game`] |
//!
//! ```
//! let answers = grundy::solve_bytes(b"2\n3 2\n1 2\n2 3\n2 0\n")?;
//! assert_eq!(answers.winners().collect::<Vec<_>>(), ["Alice", "Bob"]);
//! # Ok::<(), grundy::InputError>(())
//! ```
//!
//! The library returns data and never prints. A module imports only from the groups above its own.

// Vocabulary and plumbing.
pub mod error;
pub mod memory;
mod nimber;
pub mod rng;
pub mod shard;
pub mod simd;
pub mod svg;
pub mod workers;

// Bytes, and the numbers in them.
pub mod input;
pub mod scan;

// Other programs.
#[cfg(unix)]
pub mod process;

// What a game is, and the two that there are.
pub mod game;
pub mod games;
pub mod registry;
pub mod scratch;

// Written once, for any game.
pub mod engine;
pub mod oracle;
pub mod records;
pub mod suite;

// Safe files for the results.
pub mod output;

// The jobs that the commands do.
pub mod generate;
#[cfg(unix)]
pub mod judge;
#[cfg(unix)]
pub mod stress;
pub mod throughput;
pub mod verify;

// The short way in.
mod answers;

pub use answers::{Answers, solve_bytes, solve_path};
pub use error::{CaseError, InputError};
pub use game::Method;
pub use games::{forest::Forest, sharti::Board};
pub use nimber::Nimber;

/// Settings for a property test that tries the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Runs the README's Rust as a doc test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
