//! Generated cases: their values, their limits and their bytes.

use grundy::game::{Game, Measures, Reached};
use grundy::generate::{MIXED, Outcome, Recipe, shape_names};
use grundy::registry::GAMES;
use grundy::rng::Rng;
use grundy::scratch::with_solver;
use grundy::{Method, Nimber};

fn solve(game: &dyn Game, case: &[u32]) -> Nimber {
    with_solver(game, |solver| solver.solve(case, Method::Editorial)).unwrap()
}

/// A case, after checking its value, its size and the statement's limits.
fn checked(recipe: &Recipe, seed: u64, index: u64) -> (Vec<u32>, Nimber) {
    let (game, mut case) = (recipe.game(), Vec::new());
    let value = recipe.case(seed, index, &mut case).unwrap();
    assert_eq!(game.spec().cases(&case).collect::<Vec<_>>(), [&case]);
    assert_eq!(solve(game, &case), value, "{recipe:?} {seed} {index}");
    assert!(game.limits().allow([&case[..]]), "{recipe:?} {seed} {index}");
    let size = (game.limits().size.of)(&case) as u32;
    assert!((recipe.size() - 1..=recipe.size()).contains(&size), "{size} by {recipe:?}");
    (case, value)
}

fn every_shape() -> impl Iterator<Item = (&'static dyn Game, &'static str)> {
    GAMES.iter().flat_map(|&game| shape_names(game).map(move |(shape, _)| (game, shape)))
}

#[test]
fn every_shape_gives_every_value_at_small_sizes() {
    for (game, shape) in every_shape() {
        for size in 1..=24 {
            for value in game.values(size).take(34).map(Nimber) {
                let recipe = Recipe::new(game, shape, size, Outcome::Exact(value)).unwrap();
                (0..4).for_each(|index| assert_eq!(checked(&recipe, 1, index).1, value));
            }
            let recipe = Recipe::new(game, shape, size, Outcome::First).unwrap();
            assert!((0..40).all(|index| checked(&recipe, size.into(), index).1.is_win()));
        }
    }
}

#[test]
fn rebalancing_gives_the_value_and_keeps_the_items() {
    for &game in GAMES {
        let recipe = Recipe::new(game, MIXED, 6, Outcome::Natural).unwrap();
        let mut rebalanced = 0;
        for index in 0..1000 {
            let ((case, _), wanted) = (checked(&recipe, 2, index), Nimber(index as u32 % 9));
            let Some(new) = game.rebalance(&case, wanted) else { continue };
            assert_eq!(solve(game, &new), wanted);
            assert!(game.limits().allow([&new[..]]));
            let header = game.spec().header.len();
            assert!(new[header..].starts_with(&case[header..]));
            rebalanced += 1;
        }
        assert!(rebalanced > 900, "{rebalanced}");
    }
}

#[test]
fn a_suite_reaches_every_bound_and_every_sharp_value() {
    for &game in GAMES {
        let (limits, mut reached, mut values) = (game.limits(), Reached::default(), Vec::new());
        for (index, test) in (0..).zip(game.suite()) {
            let mut cases = Vec::new();
            test(&mut Rng::new(3, index), &mut cases).unwrap();
            let measures = Measures::of(limits, game.spec().cases(&cases));
            assert_eq!(measures.breaches(), [], "test {index}");
            reached = reached | measures.reached();
            values.extend(game.spec().cases(&cases).map(|case| solve(game, case)));
        }
        assert_eq!(limits.unreached(reached), [""; 0]);
        let largest = Recipe::new(game, MIXED, limits.most_size as u32, Outcome::First).unwrap();
        for sharp in largest.sharp_values() {
            assert!(values.contains(sharp), "{sharp}");
        }
    }
}
