//! Each thread's own solvers, which keep their buffers, such as the trie arena and the segment tree.

use std::cell::RefCell;

use crate::error::CaseError;
use crate::game::{Game, GameId, Method, Solver};
use crate::support::memory::GIANT_CASE_LEN;
use crate::support::nimber::Nimber;

thread_local! {
    static SOLVERS: RefCell<Vec<(GameId, Box<dyn Solver>)>> = const { RefCell::new(Vec::new()) };
}

/// Lends `work` this thread's solver for `game`, which keeps its memory for the next call.
pub fn with_solver<T>(game: &'static dyn Game, work: impl FnOnce(&mut dyn Solver) -> T) -> T {
    let id = GameId::of(game);
    // The solver is taken out of the list while it is lent, so that `work` may call this again.
    let idle = SOLVERS.with_borrow_mut(|solvers| {
        let at = solvers.iter().position(|(known, _)| *known == id)?;
        Some(solvers.swap_remove(at).1)
    });
    let mut solver = idle.unwrap_or_else(|| game.solver());
    let result = work(&mut *solver);
    SOLVERS.with_borrow_mut(|solvers| solvers.push((id, solver)));
    result
}

/// The value of one case that is solved by itself. A giant one's memory is not kept.
pub fn solve_one(
    game: &'static dyn Game,
    case: &[u32],
    method: Method,
) -> Result<Nimber, CaseError> {
    match case.len() > GIANT_CASE_LEN {
        true => game.solver().solve(case, method),
        false => with_solver(game, |solver| solver.solve(case, method)),
    }
}

/// Frees the memory of this thread's solvers.
pub(crate) fn drop_solvers() {
    SOLVERS.take();
}
