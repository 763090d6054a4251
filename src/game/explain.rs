//! What a value is made of.

use crate::support::canvas::Canvas;
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;

/// What a value is made of, for a person who doubts it.
pub trait Explain {
    /// Explains a legal case of this value, briefly however large the case is.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    fn explain(&self, case: &[u32], value: Nimber) -> Result<Explanation, OutOfMemory>;

    /// What tells most about a large case beyond its header, in a few words such as `depth 7`.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    fn describe(&self, _case: &[u32]) -> Result<Option<String>, OutOfMemory> {
        Ok(None)
    }
}

/// Why a case has its value, and how it is won.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// How the value comes from the parts, in a sentence or two.
    pub rule: String,
    /// The parts as a table: its headings, then its rows, then their total.
    pub parts: Vec<Vec<String>>,
    /// The winning moves in words, unless the case is lost.
    pub moves: Option<String>,
    /// A picture for a terminal, if the case is small enough.
    pub sketch: Option<Picture<String>>,
    /// A picture for SVG, if the case is small enough.
    pub drawing: Option<Picture<Canvas>>,
}

/// A picture of a case.
#[derive(Clone, Debug)]
pub struct Picture<T> {
    /// The picture itself.
    pub image: T,
    /// How to read it.
    pub caption: String,
}
