//! Sharti, of Codeforces 494E.
//!
//! The cells in a union of rectangles are white. A move flips a square of side at most `k` whose
//! lower-right cell is white.

mod case;
mod count_tree;
mod editorial;
mod explain;
mod fast;
mod generate;
mod materials;
mod moves;
mod parities;
mod raw_rules;
mod shrink;
mod statement;

pub use case::Board;

use super::solvers::solve_one;
use crate::error::{CaseError, Violation};
use crate::game::{CaseCount, Method, Move, Refusal, Solve, Solver, Spec};
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;

/// The game Sharti.
#[derive(Clone, Copy, Debug)]
pub struct ShartiGame;

impl Solve for ShartiGame {
    fn spec(&self) -> &'static Spec {
        &Spec {
            name: "sharti",
            aliases: &["cf494e"],
            players: ["Hamed", "Malek"],
            case_count: CaseCount::Optional,
            header: &["n", "m", "k"],
            item_count_at: 1,
            item_noun: "rectangle",
            item: &["a", "b", "c", "d"],
            move_fields: &["row", "column", "side"],
        }
    }

    fn solver(&self) -> Box<dyn Solver> {
        Box::<ShartiSolver>::default()
    }
}

impl Board<'_> {
    /// The Grundy value. Hamed wins unless it is 0.
    ///
    /// ```
    /// use grundy::{Board, Method, Nimber};
    ///
    /// let board = Board { side: 8, longest_move: 4, rectangles: &[[4, 4, 4, 5]] };
    /// assert_eq!(board.grundy(Method::Fast)?, Nimber(4 ^ 1));
    /// # Ok::<(), grundy::CaseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a rectangle is empty or off the board, `longest_move` is 0, or memory runs out.
    pub fn grundy(self, method: Method) -> Result<Nimber, CaseError> {
        solve_one(&ShartiGame, &self.to_case(), method)
    }
}

/// The buffers of each method, which one thread reuses from case to case.
#[derive(Default)]
struct ShartiSolver {
    fast: fast::FastMethod,
    editorial: editorial::EditorialMethod,
}

impl Solver for ShartiSolver {
    #[inline]
    fn fast(&mut self, case: &[u32]) -> Result<Nimber, Refusal> {
        self.fast.grundy(Board::from_case(case))
    }

    fn editorial(&mut self, case: &[u32]) -> Result<Nimber, Refusal> {
        self.editorial.grundy(Board::from_case(case))
    }

    fn winning_move(&mut self, case: &[u32], value: Nimber) -> Result<Option<Move>, OutOfMemory> {
        Ok(moves::winning_move(Board::from_case(case), value))
    }

    fn violation(&self, case: &[u32]) -> Result<Option<Violation>, OutOfMemory> {
        Ok(Board::from_case(case).violation())
    }
}
