//! Generated cases: their values, their shapes and their limits.

use std::collections::BTreeSet;

use grundy::game::{Constraints, Game, Rng};
use grundy::games::GAMES;
use grundy::games::forest::ForestGame;
use grundy::games::sharti::ShartiGame;
use grundy::generate::{Outcome, Recipe};
use grundy::internal::testing::Analysis;
use grundy::internal::testing::with_solver;
use grundy::internal::testing::{Measures, Reached};
use grundy::internal::{MIXED, shape_names};
use grundy::{Board, Forest, Method, Nimber};

fn solve(game: &'static dyn Game, case: &[u32]) -> Nimber {
    // Generating uses the fast method, so it needs the second opinion; but that is slow.
    let is_sampled = case.len() < 10_000 || case[case.len() - 1].is_multiple_of(16);
    let method = if is_sampled { Method::Both } else { Method::Fast };
    with_solver(game, |solver| solver.solve(case, method)).unwrap()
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
            for value in game.values(size, &Constraints::of(game)).take(34).map(Nimber) {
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
        for (index, test) in (0..).zip(game.suite(&Constraints::of(game))) {
            let mut cases = Vec::new();
            (test.build)(&mut Rng::new(3, index), &mut cases).unwrap();
            let measures = Measures::of(limits, game.spec().cases(&cases));
            assert_eq!(measures.breaches(), [], "test {index}");
            reached = reached | measures.reached();
            values.extend(game.spec().cases(&cases).map(|case| solve(game, case)));
        }
        assert_eq!(limits.unreached(reached), [""; 0]);
        let largest = Recipe::new(game, MIXED, limits.max_size as u32, Outcome::First).unwrap();
        for sharp in largest.sharp_values() {
            assert!(values.contains(sharp), "{sharp}");
        }
    }
}

#[test]
fn about_half_of_every_shapes_default_cases_are_lost() {
    for size in [30, 20_000] {
        for (game, shape) in every_shape() {
            let recipe = Recipe::new(game, shape, size, Outcome::default()).unwrap();
            let lost = (0..100).filter(|&index| !checked(&recipe, 4, index).1.is_win()).count();
            assert!((30..=70).contains(&lost), "{lost} by {recipe:?}");
        }
    }
}

#[test]
fn mixed_cases_have_every_sharp_value_that_the_size_allows() {
    let powers = |levels: u32| (0..levels).map(|level| 1 << level);
    let sharti = powers(30).chain(powers(29).map(|power| 3 * power)).collect();
    let expected: [(&dyn Game, u32, Vec<u32>); 4] = [
        (&ForestGame, 30, powers(5).collect()),
        (&ForestGame, 1024, powers(11).collect()),
        (&ShartiGame, 1, Vec::clone(&sharti)),
        (&ShartiGame, 30, sharti),
    ];
    for (game, size, values) in expected {
        let recipe = Recipe::new(game, MIXED, size, Outcome::Balanced).unwrap();
        let seen: BTreeSet<_> = (0..200).map(|index| checked(&recipe, 5, index).1.0).collect();
        assert!(values.iter().all(|value| seen.contains(value)), "{seen:?}");
    }
}

#[test]
fn the_largest_legal_size_gives_legal_cases_unless_the_value_forbids_it() {
    for (shape, _) in shape_names(&ForestGame) {
        let values = [0, 32_768, 50_001, 65_535].map(|value| Outcome::Exact(Nimber(value)));
        for outcome in values.into_iter().chain([Outcome::Natural]) {
            checked(&Recipe::new(&ForestGame, shape, 100_000, outcome).unwrap(), 6, 0);
        }
    }
    let recipe = Recipe::new(&ForestGame, MIXED, 100_000, Outcome::Exact(Nimber(70_000))).unwrap();
    let mut case = Vec::new();
    recipe.case(6, 0, &mut case).unwrap();
    assert_eq!(solve(&ForestGame, &case), Nimber(70_000));
}

fn lost_cases(game: &'static dyn Game, shape: &str, size: u32) -> impl Iterator<Item = Vec<u32>> {
    let recipe = Recipe::new(game, shape, size, Outcome::Second).unwrap();
    (0..20).map(move |index| checked(&recipe, 7, index).0)
}

/// For each vertex with an edge: a string that only its subtree's copies share, its count of
/// children, and whether it is a root.
fn subtrees(case: &[u32]) -> Vec<(String, usize, bool)> {
    let mut analysis = Analysis::default();
    analysis.analyse(Forest::from_case(case)).unwrap();
    let mut children = vec![Vec::<String>::new(); analysis.vertices().len()];
    let subtree = |(at, vertex): (usize, &grundy::internal::testing::Vertex)| {
        children[at].sort();
        let form = format!("({})", children[at].concat());
        vertex.parent.inspect(|&parent| children[parent as usize].push(form.clone()));
        (form, children[at].len(), vertex.parent.is_none())
    };
    analysis.vertices().iter().enumerate().rev().map(subtree).collect()
}

#[test]
fn a_zero_does_not_come_from_mirrored_trees() {
    for (shape, _) in shape_names(&ForestGame).filter(|it| ![MIXED, "isolated"].contains(&it.0)) {
        for size in [30, 64, 500] {
            for case in lost_cases(&ForestGame, shape, size) {
                let mut unpaired = BTreeSet::new();
                for (form, ..) in subtrees(&case).into_iter().filter(|subtree| subtree.2) {
                    _ = unpaired.remove(&form) || unpaired.insert(form);
                }
                assert!(!unpaired.is_empty(), "{shape}: {case:?}");
            }
        }
    }
}

#[test]
fn lost_forests_keep_their_shape() {
    // The share of the vertices, in hundredths, that have this many children.
    let shares = [
        ("path", 1, 95..101),
        ("star", 0, 95..101),
        ("binary", 2, 45..51),
        ("random", 0, 38..55),
        ("uniform", 0, 27..42),
        ("caterpillar", 0, 35..55),
    ];
    for (shape, children, expected) in shares {
        for case in lost_cases(&ForestGame, shape, 1000) {
            let share = subtrees(&case).iter().filter(|it| it.1 == children).count() / 10;
            assert!(expected.contains(&share), "{shape}: {share}");
        }
    }
}

#[test]
fn labels_and_directions_are_shuffled() {
    let case = lost_cases(&ForestGame, "path", 1000).next().unwrap();
    let edges = Forest::from_case(&case).edges;
    assert!((400..600).contains(&edges.iter().filter(|[a, b]| a < b).count()));
    assert!(edges.iter().filter(|[a, b]| a.abs_diff(*b) == 1).count() < 20);
    let is_chained = |[one, next]: &&[[u32; 2]; 2]| one.iter().any(|end| next.contains(end));
    assert!(edges.array_windows().filter(is_chained).count() < 20);
}

#[test]
fn lost_boards_keep_their_shape() {
    type Fits = fn(u32, [u32; 2]) -> bool;
    let rules: [(_, Fits); 3] = [
        ("cells", |_, extents| extents == [0, 0]),
        ("strips", |side, [height, width]| height.min(width) <= side / 1000),
        ("sparse", |side, [height, width]| height.max(width) <= side / 30),
    ];
    for (shape, fits) in rules {
        for case in lost_cases(&ShartiGame, shape, 1000) {
            let Board { side, rectangles, .. } = Board::from_case(&case);
            let misfits = rectangles.iter().filter(|[a, b, c, d]| !fits(side, [c - a, d - b]));
            assert!(misfits.count() <= 1, "{shape}");
        }
    }
}

#[test]
fn k_is_one_and_n_and_on_both_sides_of_powers_of_two() {
    let recipe = Recipe::new(&ShartiGame, "random", 30, Outcome::Balanced).unwrap();
    let headers: Vec<_> = (0..200).map(|index| checked(&recipe, 8, index).0).collect();
    assert!(headers.iter().any(|case| case[2] == 1));
    assert!(headers.iter().any(|case| case[2] == case[0]));
    for step in [-1, 0, 1] {
        let is_near = |k: u32| k > 8 && k.wrapping_add_signed(step).is_power_of_two();
        assert!(headers.iter().any(|case| is_near(case[2])));
    }
}
