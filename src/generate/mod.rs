//! Generates cases of a chosen shape and outcome. The same seed always gives the same cases.

pub(crate) mod container;
#[cfg(unix)]
mod game_package;
pub(crate) mod input_file;
#[cfg(unix)]
pub(crate) mod layout;
#[cfg(unix)]
pub(crate) mod program_suite;
pub(crate) mod suite;
mod zip;

use crate::game::text::file_text;
pub use crate::games::recipe::{Outcome, Recipe, RecipeError};
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;

/// The text of an input of one case, and that case's value.
///
/// ```
/// use grundy::games::forest::ForestGame;
/// use grundy::generate::{Outcome, Recipe, generate};
///
/// let recipe = Recipe::new(&ForestGame, "caterpillar", 1000, Outcome::Second)?;
/// let (input, value) = generate(&recipe, 7)?;
/// assert!(!value.is_win());
/// assert_eq!(grundy::solve_bytes(&input)?.values, [value]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If memory runs out.
pub fn generate(recipe: &Recipe, seed: u64) -> Result<(Vec<u8>, Nimber), OutOfMemory> {
    let mut numbers = Vec::new();
    let value = recipe.case(seed, 0, &mut numbers)?;
    Ok((file_text(recipe.game().spec(), &numbers)?, value))
}
