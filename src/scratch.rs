//! Each thread's own solvers, and so its one trie arena and its one segment tree.

use std::cell::RefCell;

use crate::game::{Game, Solver};

thread_local! {
    /// Keyed by the game's name.
    static SOLVERS: RefCell<Vec<(&'static str, Box<dyn Solver>)>> = const { RefCell::new(Vec::new()) };
}

/// Lends `work` this thread's solver for `game`, which keeps its memory for the next call.
pub fn with_solver<T>(game: &dyn Game, work: impl FnOnce(&mut dyn Solver) -> T) -> T {
    let name = game.spec().name;
    // The solver leaves the cell while it is lent, so `work` may come back here or panic.
    let idle = SOLVERS.with_borrow_mut(|solvers| {
        let at = solvers.iter().position(|(known, _)| *known == name)?;
        Some(solvers.swap_remove(at).1)
    });
    let mut solver = idle.unwrap_or_else(|| game.solver());
    let result = work(&mut *solver);
    SOLVERS.with_borrow_mut(|solvers| solvers.push((name, solver)));
    result
}

/// Frees the memory of this thread's solvers.
pub(crate) fn drop_solvers() {
    SOLVERS.take();
}
