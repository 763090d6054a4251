//! A parallel batch engine for two impartial games: the [forest game](games::forest) of UOJ 266
//! and [Sharti](games::sharti) of Codeforces 494E.
//!
//! | To | Use |
//! | --- | --- |
//! | Solve one case | [`Forest::grundy`], [`Board::grundy`] |
//! | Solve one input into a vector | [`solve_bytes`], [`solve_path`] |
//! | Iterate over the answers in folders and archives | [`solve_all`] |
//! | Stream the cases of any number of inputs | [`engine::Engine`] |
//! | Verify a set of tests | [`verify::verify`] |
//! | Judge a program (on Unix) | `judge::judge` |
//! | Generate a case | [`generate::generate`] |
//! | Explain a case | [`explain::explain`] |
//! | Add a game | [`game::Game`] |
//!
//! ```
//! let answers = grundy::solve_bytes(b"2\n3 2\n1 2\n2 3\n2 0\n")?;
//! assert_eq!(answers.winners().collect::<Vec<_>>(), ["Alice", "Bob"]);
//! # Ok::<(), grundy::InputError>(())
//! ```
//!
//! The library returns data and never prints.

#![cfg_attr(
    not(unix),
    allow(dead_code, unused_imports, reason = "some code serves only the jobs that run programs")
)]

// A module imports only from those above it. The blank lines keep rustfmt from sorting them.

mod support;

mod error;

mod input;
mod scan;

#[cfg(unix)]
pub mod process;

pub mod game;

pub mod games;

mod testset;

mod output;

pub mod engine;

mod problem;

#[cfg(unix)]
mod package;

#[cfg(unix)]
mod batch;

pub mod explain;
pub mod generate;
#[cfg(unix)]
pub mod judge;
mod solve;
#[cfg(unix)]
mod stress;
pub mod verify;

pub mod throughput;

#[doc(hidden)]
pub mod internal;

pub use error::{CaseError, InputError, Violation};
pub use game::Method;
pub use games::{forest::Forest, sharti::Board};
pub use input::Name;
pub use solve::{Answers, solve_all, solve_bytes, solve_path};
pub use support::memory::OutOfMemory;
pub use support::nimber::Nimber;
pub use testset::{Shard, TestSet};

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
