//! Holds a value to the other ways of finding it: the editorial method and the raw rules.

use std::cell::RefCell;

use super::{RawSearch, with_solver};
use crate::error::CaseError;
use crate::game::{Game, RawGame};
use crate::support::nimber::Nimber;

thread_local! {
    static SEARCH: RefCell<RawSearch> = RefCell::default();
}

/// What a [`cross_check`] has shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Agreement {
    /// The case is too large for any other method.
    Unchecked,
    /// The editorial method agrees.
    Editorial,
    /// A search of the raw rules agrees too, and finds that the winning move wins.
    RawRules,
    /// Something contradicts the value, which is a bug in this crate.
    Contradiction(String),
}

/// Checks the fast method's value of a legal case in every way that its size allows.
///
/// # Errors
///
/// If memory runs out.
pub fn cross_check(
    game: &'static dyn Game,
    case: &[u32],
    value: Nimber,
) -> Result<Agreement, CaseError> {
    check_against(game, case, value, game.raw_game(case))
}

fn check_against(
    game: &'static dyn Game,
    case: &[u32],
    value: Nimber,
    raw: Option<RawGame>,
) -> Result<Agreement, CaseError> {
    let contradiction = |reason| Ok(Agreement::Contradiction(reason));
    match with_solver(game, |solver| solver.confirm(case, value)) {
        Ok(true) => {}
        Ok(false) => return Ok(Agreement::Unchecked),
        Err(error @ CaseError::Disagreement { .. }) => return contradiction(error.to_string()),
        Err(error) => return Err(error),
    }
    let winning_move = with_solver(game, |solver| solver.winning_move(case, value))?;
    if winning_move.is_some() != value.is_win() {
        return contradiction(format!(
            "the value is {value}, but the winning move is {winning_move:?}"
        ));
    }
    let Some(raw) = raw else { return Ok(Agreement::Editorial) };
    SEARCH.with_borrow_mut(|search| match (search.value(&raw), winning_move) {
        (truth, _) if truth != value => {
            contradiction(format!("both methods give {value}, but the raw rules give {truth}"))
        }
        (_, Some(name)) if search.value_after(&raw, name) != Some(Nimber::ZERO) => {
            contradiction(format!("by the raw rules, {name:?} does not win"))
        }
        _ => Ok(Agreement::RawRules),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::RawRules;
    use crate::games::forest::ForestGame;

    #[test]
    fn a_value_or_a_move_that_the_raw_rules_refute_is_a_contradiction() {
        let path = [3, 2, 1, 2, 2, 3];
        let against = |case: &[u32]| match check_against(
            &ForestGame,
            &path,
            Nimber(3),
            ForestGame.raw_game(case),
        )
        .unwrap()
        {
            Agreement::Contradiction(reason) => Err(reason),
            agreement => Ok(agreement == Agreement::RawRules),
        };
        assert_eq!(against(&path), Ok(true));
        assert_eq!(against(&[3, 0]).unwrap_err(), "both methods give 3, but the raw rules give 1");
        assert!(against(&[3, 2, 1, 3, 3, 2]).unwrap_err().ends_with("does not win"));
    }
}
