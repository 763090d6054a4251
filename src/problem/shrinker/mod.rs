//! A shrinker for any text input, which has only the validator to tell it what is legal.
//!
//! Removing lines alone gets nowhere, because a count must follow its list, and an edge its
//! vertices. So the shrinker guesses the input's structure, and the validator rejects the cuts that
//! come of a wrong guess.
//!
//! | Step | Modules |
//! | --- | --- |
//! | Divide the text into lines and words | `document`, `number` |
//! | Guess which numbers count what | `format`, `infer`, `loose`, `outline`, `structure` |
//! | Guess which numbers are indices | `renumbering` |
//! | Choose what to remove, and remove it | `selection`, `cut`, `contraction` |
//! | Try the candidates | `search`, `cuts`, `values`, `mutation` |

mod contraction;
mod cut;
mod cuts;
mod document;
mod format;
mod infer;
mod loose;
mod mutation;
mod number;
mod outline;
mod renumbering;
mod search;
mod selection;
mod structure;
mod values;

use cuts::Effort;
use document::Document;
use outline::Outline;
use search::Search;

use super::resample::resample;
use super::{Counterexample, Error, Shrinker, Test, Trials};

/// How many formats are remembered for having given a cut.
const MAX_PROVEN: usize = 3;
/// An input of more words than this is worth looking for a smaller one to start from.
const STILL_LARGE: usize = 100;
/// How many of the generator's inputs may be of no use for that in a row.
const FRESH_INPUTS: u64 = 64;

/// The shrinker of a problem that has a validator.
#[derive(Clone, Copy, Debug)]
pub struct TextShrinker;

impl TextShrinker {
    /// The bytes of the longest input that it shrinks.
    pub const MAX_LEN: usize = Document::MAX_LEN;
}

/// The kinds of work, from the cheap and likely to the dear. After any gain, they start again.
#[derive(Clone, Copy)]
enum Stage {
    Cut(Effort),
    Resample,
    Lower,
    Mutate,
}

const STAGES: [Stage; 6] = [
    Stage::Cut(Effort::QUICK),
    Stage::Cut(Effort::CAREFUL),
    Stage::Resample,
    Stage::Lower,
    Stage::Cut(Effort::THOROUGH),
    Stage::Mutate,
];

impl Shrinker for TextShrinker {
    fn shrink(
        &self,
        best: &mut Counterexample,
        trials: &Trials<'_>,
        progress: &mut dyn FnMut(&Test),
    ) -> Result<(), Error> {
        if best.test.input.len() > Self::MAX_LEN {
            return Ok(());
        }
        let search = Search { trials, best, progress };
        let extremes = mutation::extremes(&search.document());
        let mut shrinking = Shrinking { search, proven: Vec::new(), extremes };
        let mut next = 0;
        while let Some(&stage) = STAGES.get(next) {
            let before = shrinking.search.best.test.input.clone();
            shrinking.run(stage)?;
            next = if shrinking.search.best.test.input[..] == before[..] { next + 1 } else { 0 };
        }
        Ok(())
    }
}

struct Shrinking<'a> {
    search: Search<'a>,
    /// The formats that have given a cut. They were found in a larger input, where fewer fit by chance.
    proven: Vec<Outline>,
    extremes: [i128; 2],
}

impl Shrinking<'_> {
    fn run(&mut self, stage: Stage) -> Result<(), Error> {
        match stage {
            Stage::Cut(effort) => self.cut(effort),
            Stage::Resample => match &mut self.search {
                Search { best, .. } if best.test.size() <= STILL_LARGE => Ok(()),
                Search { trials, best, progress } => resample(best, trials, FRESH_INPUTS, progress),
            },
            Stage::Lower => {
                let (outlines, document) = (self.outlines(Effort::QUICK), self.search.document());
                let structure = outlines.iter().find_map(|it| it.structure(&document));
                values::lower_all(&mut self.search, &structure.unwrap_or_default())
            }
            Stage::Mutate => {
                let outlines = self.outlines(Effort::QUICK);
                mutation::mutate(&mut self.search, &outlines, self.extremes)
            }
        }
    }

    fn cut(&mut self, effort: Effort) -> Result<(), Error> {
        for outline in self.outlines(effort) {
            let has_cut = cuts::cut_all(&mut self.search, &outline, effort)?;
            let is_new = matches!(outline, Outline::Format(_)) && !self.proven.contains(&outline);
            if has_cut && is_new && self.proven.len() < MAX_PROVEN {
                self.proven.push(outline);
            }
            // What is left may well yield to less effort.
            if has_cut {
                break;
            }
        }
        Ok(())
    }

    fn outlines(&mut self, effort: Effort) -> Vec<Outline> {
        let document = self.search.document();
        self.proven.retain(
            |it| matches!(it, Outline::Format(format) if format.place(&document).is_some()),
        );
        let guessed = infer::formats(&document).take(effort.formats).map(Outline::Format);
        let mut outlines = self.proven.clone();
        outlines.extend(guessed.filter(|it| !self.proven.contains(it)));
        outlines.push(Outline::StringsAndLists);
        outlines.extend(effort.is_thorough.then_some(Outline::LinesAndWords));
        outlines
    }
}
