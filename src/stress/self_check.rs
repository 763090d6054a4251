//! The engine against itself: the fast method, the editorial method and the raw rules.

use std::cell::RefCell;

use crate::error::CaseError;
use crate::game::{Game, Method, RawGame};
use crate::judge::Test;
use crate::nimber::Nimber;
use crate::oracle::Oracle;
use crate::scratch::with_solver;

thread_local! {
    static ORACLE: RefCell<Oracle> = RefCell::default();
}

/// A case on which the engine contradicts itself, which is a bug in this crate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contradiction {
    /// The case, from 1.
    pub case: usize,
    /// What contradicts what.
    pub reason: String,
}

/// How many of the test's cases the raw rules were searched for, or the first contradiction.
pub fn check(test: &Test) -> Result<Result<u64, Contradiction>, CaseError> {
    let mut searched = 0;
    for (case, numbers) in (1..).zip(test.cases()) {
        match check_case(test.game(), numbers, test.game().raw_game(numbers))? {
            Ok(was_searched) => searched += u64::from(was_searched),
            Err(reason) => return Ok(Err(Contradiction { case, reason })),
        }
    }
    Ok(Ok(searched))
}

fn check_case(
    game: &dyn Game,
    case: &[u32],
    raw: Option<RawGame>,
) -> Result<Result<bool, String>, CaseError> {
    let value = match with_solver(game, |solver| solver.solve(case, Method::Both)) {
        Err(error @ CaseError::Disagreement { .. }) => return Ok(Err(error.to_string())),
        value => value?,
    };
    let winning_move = with_solver(game, |solver| solver.winning_move(case, value))?;
    if winning_move.is_some() != value.is_win() {
        return Ok(Err(format!("the value is {value}, but the winning move is {winning_move:?}")));
    }
    let Some(raw) = raw else { return Ok(Ok(false)) };
    Ok(ORACLE.with_borrow_mut(|oracle| match (oracle.value(&raw), winning_move) {
        (truth, _) if truth != value => {
            Err(format!("both methods give {value}, but the raw rules give {truth}"))
        }
        (_, Some(name)) if oracle.value_after(&raw, name) != Some(Nimber::ZERO) => {
            Err(format!("by the raw rules, {name:?} does not win"))
        }
        _ => Ok(true),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::RawRules;
    use crate::games::forest::ForestGame;

    #[test]
    fn a_value_or_a_move_that_the_raw_rules_refute_is_a_contradiction() {
        let path = [3, 2, 1, 2, 2, 3];
        let against =
            |case: &[u32]| check_case(&ForestGame, &path, ForestGame.raw_game(case)).unwrap();
        assert_eq!(against(&path), Ok(true));
        assert_eq!(against(&[3, 0]).unwrap_err(), "both methods give 3, but the raw rules give 1");
        assert!(against(&[3, 2, 1, 3, 3, 2]).unwrap_err().ends_with("does not win"));
    }
}
