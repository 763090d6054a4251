//! Tests that catch bugs: cases of a chosen shape and outcome, the same for the same seed.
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

pub use batch::{Batch, Chunk};
pub use recipe::{MIXED, Outcome, Recipe, RecipeError, shape_names};
pub use suite::{SuiteFile, suite_files, write_zip};
pub use text::{answers_text, file_text};
