//! The parts of a problem, as the built-in games supply them.
//!
//! | Part | Here |
//! | --- | --- |
//! | Validator | [`GameParts`], with the rules of the game and, if asked, the statement: `survey`, `strict` |
//! | Reference | [`GameParts`], with the engine: `reference` for one test, `confirm` for a set |
//! | Checker | The usual one, which compares words |
//! | Generator | [`Schedule`] |
//! | Shrinker | `shrink`, with each game's own cuts |

mod answer_file;
mod confirm;
mod reference;
mod schedule;
#[cfg(unix)]
mod shrink;
mod strict;
pub(super) mod summary;
mod survey;

use std::num::NonZeroUsize;
use std::sync::Arc;

pub use schedule::{Schedule, SearchSpace};
#[cfg(unix)]
pub use shrink::CaseShrinker;

use super::Problem;
use crate::engine::{Engine, Options};
use crate::game::UpperBounds;

/// What tests are held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    /// The rules of their game, in any ordinary form of text.
    Game,
    /// Also the statement's limits and its exact layout.
    Statement,
}

/// One or several games, as a validator and a reference. With several, each input's first lines
/// tell which it is in.
#[derive(Debug)]
pub struct GameParts {
    /// What inputs and answer files are held to.
    pub standard: Standard,
    /// Limits below the statement's. With any, inputs are held to all limits at either standard.
    pub bounds: UpperBounds,
    /// Whether a file may hold any number of cases, and is given to a program whole. Otherwise a
    /// game whose statement has one case a file gets a launch for each case.
    pub whole_files: bool,
    /// Solves whole sets, on all the threads.
    engine: Engine,
    /// Solves one input on the calling thread, for a job that spreads its tests over the cores itself.
    inline_engine: Engine,
}

impl GameParts {
    /// The games of `options`, held to their rules alone.
    pub fn new(options: Options, threads: NonZeroUsize) -> Self {
        let inline_engine = Engine::new(options.clone(), NonZeroUsize::MIN);
        let engine = Engine::new(options, threads);
        Self {
            standard: Standard::Game,
            bounds: UpperBounds::default(),
            whole_files: false,
            engine,
            inline_engine,
        }
    }

    /// The problem with every part but a generator, which needs one game and a [`SearchSpace`].
    pub fn into_problem(self) -> Problem {
        Problem::of_games(Arc::new(self))
    }
}

impl Problem {
    /// The problem whose parts are those of these games.
    pub(crate) fn of_games(games: Arc<GameParts>) -> Self {
        let problem = Self { games: Some(games.clone()), ..Self::new(games) };
        #[cfg(unix)]
        let problem = problem.with_shrinker(Arc::new(CaseShrinker { game: None }));
        problem
    }
}
