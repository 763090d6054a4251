//! Tries the cuts of each dimension under each guess.

use super::cut::Cutter;
use super::document::Document;
use super::outline::Outline;
use super::renumbering::Renumbering;
use super::search::Search;
use super::selection::Selection;
use super::structure::Structure;
use crate::problem::Error;

/// How far down each list of guesses a round of cuts goes.
#[derive(Clone, Copy)]
pub struct Effort {
    pub formats: usize,
    pub dimensions: usize,
    pub renumberings: usize,
    /// How many cuts of one kind may fail in a row.
    pub patience: usize,
    /// Whether even unlikely cuts are tried, such as of lines without their count.
    pub is_thorough: bool,
}

impl Effort {
    pub const QUICK: Self =
        Self { formats: 1, dimensions: 6, renumberings: 2, patience: 10, is_thorough: false };
    pub const CAREFUL: Self =
        Self { formats: 3, dimensions: 24, renumberings: 8, patience: 32, is_thorough: false };
    pub const THOROUGH: Self =
        Self { formats: 16, dimensions: 256, renumberings: 32, patience: 1024, is_thorough: true };
}

/// The best input as one outline sees it.
struct View {
    document: Document,
    structure: Structure,
}

impl View {
    fn new(search: &Search<'_>, outline: &Outline) -> Option<Self> {
        let document = search.document();
        Some(Self { structure: outline.structure(&document)?, document })
    }
}

/// Cuts the dimensions of one outline, and tells whether any cut has kept the failure.
pub fn cut_all(search: &mut Search<'_>, outline: &Outline, effort: Effort) -> Result<bool, Error> {
    let (mut view, mut has_cut) = (View::new(search, outline), false);
    // A cut changes the order of the dimensions, and may remove some. Those that have had their
    // turn are known by their index, which at worst leaves one for the next round.
    let mut done = Vec::new();
    while done.len() < effort.dimensions
        && let Some(View { document, structure }) = &view
        && let Some(dimension) =
            structure.largest_first(document).into_iter().find(|it| !done.contains(it))
    {
        done.push(dimension);
        let mut guesses = Renumbering::guesses(structure, dimension);
        for guess in 0..effort.renumberings {
            let mut last_cut = None;
            while let (Some(View { document, structure }), Some(renumbering)) =
                (&view, guesses.get(guess))
            {
                let cutter = Cutter { document, structure, dimension, renumbering };
                let Some(cut) = cut_once(search, cutter, last_cut, effort)? else { break };
                (view, last_cut, has_cut) = (View::new(search, outline), Some(cut), true);
                let is_left = |it: &&View| it.structure.can_cut(dimension);
                let left = view.as_ref().filter(is_left);
                guesses =
                    left.map_or_else(Vec::new, |it| Renumbering::guesses(&it.structure, dimension));
            }
        }
    }
    Ok(has_cut)
}

/// Takes the next cut of a dimension that keeps the failure.
fn cut_once(
    search: &mut Search<'_>,
    cutter: Cutter<'_>,
    last_cut: Option<Selection>,
    effort: Effort,
) -> Result<Option<Selection>, Error> {
    let (len, Effort { patience, is_thorough, .. }) = (cutter.len(), effort);
    let last_chunk = match last_cut {
        Some(Selection::Chunk(chunk)) => Some(chunk),
        _ => None,
    };
    let opening = Selection::opening(cutter).filter(|_| last_chunk.is_none());
    let rest = Selection::chunks(len, last_chunk).chain(Selection::combinations(len, is_thorough));
    search.take_first(opening.chain(rest.take(patience)), |selection| {
        let kept = selection.kept(cutter);
        kept.contains(&false).then(|| cutter.cut(&kept))
    })
}
