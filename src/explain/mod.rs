//! Shows why one case is won or lost, and how.

mod find;
mod layout;

use std::path::Path;

pub use layout::Explained;

use crate::engine::Engine;
use crate::error::{CaseError, Counted, InputError};
use crate::games::cross_check::{Agreement, cross_check};
use crate::input::Name;

/// Why a case cannot be explained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input cannot be read, or the case or one before it is bad.
    #[error("{0}: {1}")]
    Input(Name, Box<InputError>),
    /// The path leads to no input.
    #[error("there is no input at {0}")]
    NoInput(Name),
    /// The path holds more than one input. The second name is that of the first of them.
    #[error("{0} holds several inputs; name one of them, such as {1}")]
    SeveralInputs(Name, Name),
    /// The input has fewer cases.
    #[error("{input}: there is no case {wanted}, as it holds {}", Counted(*.held, "case"))]
    NoSuchCase {
        /// The input.
        input: Name,
        /// The case that was asked for.
        wanted: u64,
        /// How many it has.
        held: u64,
    },
    /// The methods contradict each other on the case, which is a bug in this crate.
    #[error("{0}")]
    Contradiction(String),
}

/// Explains a case, from 1, of the input at `path`, which may lie in an archive: `tests.zip/07.in`.
///
/// ```
/// use grundy::engine::Engine;
///
/// let explained = grundy::explain::explain(&Engine::default(), "datasets/forest/small.in", 3)?;
/// assert!(explained.text().contains("1 winning move: pick vertex 4"));
/// assert!(explained.svg().starts_with("<svg"));
/// # Ok::<(), grundy::explain::Error>(())
/// ```
///
/// # Errors
///
/// If there is no such case, or it has no value.
pub fn explain(engine: &Engine, path: impl AsRef<Path>, case: u64) -> Result<Explained, Error> {
    let found = find::case(engine, path.as_ref(), case)?;
    let place = format!("{}, case {case}", found.input);
    let checks = match cross_check(found.game, &found.numbers, found.value) {
        Ok(Agreement::Contradiction(reason)) => {
            return Err(Error::Contradiction(format!("{place}: {reason}")));
        }
        Ok(Agreement::RawRules) => "The editorial method and a search of the raw rules agree.",
        Ok(Agreement::Editorial) => "The editorial method agrees.",
        Ok(Agreement::Unchecked) | Err(_) => "The case is too large for a second method.",
    };
    let explanation = found.game.explain(&found.numbers, found.value).map_err(|error| {
        let error = InputError { case: Some(case), ..CaseError::from(error).into() };
        Error::Input(found.input.clone(), Box::new(error))
    })?;
    Ok(Explained::new(&place, &found, checks, explanation))
}

/// The file on disk that [`explain`] reads for `path`: the archive that it leads into, or itself.
#[doc(hidden)]
pub fn file_of(path: &Path) -> &Path {
    path.ancestors().find(|ancestor| ancestor.is_file()).unwrap_or(path)
}
