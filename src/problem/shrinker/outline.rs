//! The ways to see a structure in a document.

use super::document::Document;
use super::format::Format;
use super::loose;
use super::structure::Structure;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outline {
    Format(Format),
    /// See [`loose::strings_and_lists`].
    StringsAndLists,
    /// See [`loose::lines_and_words`].
    LinesAndWords,
}

impl Outline {
    /// The structure of `document`, unless it has another format.
    pub fn structure(&self, document: &Document) -> Option<Structure> {
        Some(match self {
            Self::Format(format) => Structure::new(document, &format.place(document)?),
            Self::StringsAndLists => loose::strings_and_lists(document),
            Self::LinesAndWords => loose::lines_and_words(document),
        })
    }
}
