//! Generates cases of a chosen shape and outcome. The same seed always gives the same cases.
//!
//! A [`Recipe`] makes one case at a time, as numbers. A [`Batch`] makes the text of a whole input
//! in parallel, and [`suite_files`] makes a set of tests for a judge.
//!
//! ```
//! use grundy::generate::{Outcome, Recipe};
//! use grundy::{Forest, Method, Nimber, games::forest::ForestGame};
//!
//! let recipe = Recipe::new(&ForestGame, "caterpillar", 1000, Outcome::Second)?;
//! let mut case = Vec::new();
//! recipe.case(7, 0, &mut case)?;
//! assert_eq!(Forest::from_case(&case).grundy(Method::Editorial)?, Nimber::ZERO);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod recipe;
mod suite;
mod text;
mod zip;

pub use batch::{Batch, Chunk};
pub use recipe::{MIXED, Outcome, Recipe, RecipeError, shape_names};
pub use suite::{SuiteFile, suite_files};
pub use text::{answers_text, file_text};
pub use zip::write_zip;
