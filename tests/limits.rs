//! `--limit`: cases, suites, verification and stress tests within bounds below the statement's.

mod common;
#[cfg(unix)]
mod programs;

use std::collections::BTreeSet;
use std::fs;

use common::run;
use grundy::game::{Constraints, Game, Rng};
use grundy::games::GAMES;
use grundy::generate::{Outcome, Recipe};
use grundy::internal::problem::{Schedule, SearchSpace};
use grundy::internal::testing::{Measures, Reached, with_solver};
use grundy::internal::{MIXED, shape_names};
use grundy::{Method, Nimber};
use tempfile::tempdir;

/// Limits that allow a lost case. Most are low, where they get in each other's way.
fn seeded_limits(count: u64) -> impl Iterator<Item = (&'static dyn Game, Constraints, Rng)> {
    (0..count).map(|seed| {
        let (game, mut rng) = (GAMES[seed as usize % GAMES.len()], Rng::new(seed, 0));
        let ceiling = rng.pick(&[4, 12, 300]);
        let mut bounds = Vec::new();
        for variable in game.variables() {
            let is_size = variable.quantity.name == game.limits().size.name;
            let min = if variable.name.ends_with('n') { 2 } else { variable.min };
            let max = if is_size || !rng.one_in(8) { ceiling } else { u32::MAX };
            if is_size || rng.one_in(2) {
                bounds.push(format!(
                    "{}={}",
                    variable.name,
                    rng.magnitude(min, max.min(variable.max))
                ));
            }
        }
        (game, Constraints::new(game, &bounds.join(",").parse().unwrap()).unwrap(), rng)
    })
}

fn value(game: &'static dyn Game, case: &[u32]) -> Nimber {
    with_solver(game, |solver| solver.solve(case, Method::Both)).unwrap()
}

#[test]
fn every_shape_keeps_any_limits_and_gives_any_value_that_they_allow() {
    for (game, limits, mut rng) in seeded_limits(600) {
        for (shape, _) in shape_names(game) {
            let size = rng.between(1, limits.max_size() as u32);
            let (min, max) = game.values(size, &limits).into_inner();
            let exact = [min, max, rng.between(min, max)].map(|it| Outcome::Exact(Nimber(it)));
            for outcome in exact.into_iter().chain([Outcome::Natural, Outcome::Balanced]) {
                let recipe = Recipe::within(game, limits, shape, size, outcome).unwrap();
                let mut case = Vec::new();
                let claimed = recipe.case(rng.word(), 0, &mut case).unwrap();
                let context = format!("{} {shape} {outcome:?} {case:?}", limits.to_bounds());
                assert!(limits.allow([&case[..]]), "{context}");
                assert_eq!(value(game, &case), claimed, "{context}");
                let own_size = (game.limits().size.of)(&case) as u32;
                assert!((size - 1..=size).contains(&own_size), "{size} {context}");
            }
        }
    }
}

#[test]
fn a_suite_keeps_any_limits_and_reaches_every_bound_and_sharp_value() {
    for (game, limits, mut rng) in seeded_limits(400) {
        let (bounds, mut reached, mut values) =
            (limits.to_bounds(), Reached::default(), BTreeSet::new());
        for test in game.suite(&limits).iter().chain(&game.samples(&limits)) {
            let mut cases = Vec::new();
            (test.build)(&mut rng, &mut cases).unwrap();
            let measures = Measures::of(limits, game.spec().cases(&cases));
            assert_eq!(measures.breaches(), [], "{bounds} {test:?}");
            reached = reached | measures.reached();
            values.extend(game.spec().cases(&cases).map(|case| value(game, case).0));
        }
        assert_eq!(limits.unreached(reached), [""; 0], "{bounds}");
        let largest = Recipe::within(game, limits, MIXED, limits.max_size() as u32, Outcome::First);
        for sharp in largest.unwrap().sharp_values().iter().chain([&Nimber::ZERO]) {
            assert!(values.contains(&sharp.0), "{bounds}: {sharp}");
        }
    }
}

#[test]
fn a_search_keeps_any_limits_and_is_balanced() {
    for (game, limits, mut rng) in seeded_limits(60) {
        let schedule = Schedule::within(game, limits, SearchSpace::new(rng.word())).unwrap();
        let (mut cases, mut lost) = (0, 0);
        for launch in 0..400 {
            let input = schedule.input(launch).unwrap();
            assert!(limits.allow(game.spec().cases(&input)), "{} {input:?}", limits.to_bounds());
            cases += game.spec().cases(&input).count();
            lost += game.spec().cases(&input).filter(|case| !value(game, case).is_win()).count();
        }
        assert!(
            (20..=60).contains(&(100 * lost / cases)),
            "{}: {lost} of {cases}",
            limits.to_bounds()
        );
    }
}

#[test]
fn verify_names_each_broken_limit_with_or_without_strict() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("f.in"), "2\n4 2\n1 2\n2 3\n1 0\n").unwrap();
    fs::write(folder.path().join("s.in"), "9 2 4\n1 1 1 1\n2 2 2 2\n").unwrap();
    for (file, kept, broken, message) in [
        ("f.in", "n=4", "n=3", "case 1: n = 4, but the limits allow at most 3"),
        ("f.in", "m=2", "m=1", "case 1: m = 2, but the limits allow at most 1"),
        ("f.in", "tree=3", "tree=2", "case 1: largest tree = 3, but the limits allow at most 2"),
        ("f.in", "cases=2", "cases=1", "cases = 2, but the limits allow at most 1"),
        ("f.in", "sum-n=5", "sum-n=4", "sum of n = 5, but the limits allow at most 4"),
        ("f.in", "n=4", "k=4", "in its game there is no limit \"k\""),
        ("s.in", "n=9", "n=8", "case 1: n = 9, but the limits allow at most 8"),
        ("s.in", "m=2", "m=1", "case 1: m = 2, but the limits allow at most 1"),
        ("s.in", "k=4", "k=3", "case 1: k = 4, but the limits allow at most 3"),
    ] {
        for flags in ["", "--strict"] {
            let verify = |limit| {
                run(folder.path(), &format!("verify --inputs-only {file} {flags} --limit {limit}"))
            };
            verify(kept).expect(0);
            let report = verify(broken).expect(1);
            assert!(report.contains(message), "{report}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_test_of_no_game_never_passes_for_one_within_the_limits() {
    let folder = programs::folder_of(&[("1.in", "two words\n"), ("1.ans", "2\n")]);
    run(folder.path(), "verify .").expect(0);
    assert!(run(folder.path(), "verify . --limit n=5").expect(1).contains("of no built-in game"));
    run(folder.path(), "verify . --game none --limit n=5").expect(2);
}

#[cfg(unix)]
#[test]
fn no_other_part_takes_the_place_of_the_limits() {
    let folder = programs::folder_of(&[("1.in", "1\n3 0\n")]);
    for parts in ["--validator true", "--reference cat", "--validator true --reference cat"] {
        let verify = |limit| {
            run(
                folder.path(),
                &format!("verify --inputs-only --game forest . {parts} --limit {limit}"),
            )
        };
        verify("n=3").expect(0);
        assert!(verify("n=2").expect(1).contains("the limits allow at most 2"), "{parts}");
    }
}

#[test]
fn what_gen_writes_within_limits_verifies_within_them() {
    for (game, limits) in [("forest", "n=50,m=20,tree=7,sum-n=70"), ("sharti", "n=8,m=3,k=2")] {
        let folder = tempdir().unwrap();
        let cases = if game == "forest" { 10 } else { 1 };
        run(
            folder.path(),
            &format!("gen {game} --limit {limits} --cases {cases} -o a.in --answers a.ans"),
        )
        .expect(0);
        run(folder.path(), &format!("gen {game} --limit {limits} --suite tests")).expect(0);
        run(folder.path(), &format!("verify --strict --limit {limits} a.in")).expect(0);
        let audit =
            run(folder.path(), &format!("verify --strict --limit {limits} tests")).expect(0);
        assert!(audit.contains("every bound within the limits is reached"), "{audit}");
        assert!(!audit.contains("duplicate"), "{audit}");
    }
}

#[test]
fn limits_that_cannot_be_met_get_a_clear_message() {
    let folder = tempdir().unwrap();
    for (args, message) in [
        ("gen forest --limit n=0", "the limit n=0 allows no case"),
        ("gen sharti --limit m=0 --suite t", "the limit m=0 allows no case"),
        ("gen forest --limit sum-n=1", "the limits sum-n=1 allow no lost case"),
        ("gen sharti --limit n=1 --suite t", "the limits n=1 allow no lost case"),
        ("gen forest --limit k=1", "no limit \"k\"; the limits are n, m, cases, sum-n, tree"),
        ("gen forest --limit n=100001", "above the statement's, which is 100000"),
        ("gen forest --limit n", "expected a bound such as n=2000"),
        ("gen forest --limit n=5 --size 6", "the size is 6, but the limits allow at most 5"),
        ("gen forest --limit cases=2 --cases 3", "3 cases, but the limits allow at most 2"),
        ("gen forest --limit sum-n=9 --cases 2 --size 5", "the limits allow at most 9 in all"),
        ("gen sharti --limit k=3 --grundy 4", "cannot be worth 4: it reaches 0 to 3"),
        #[cfg(unix)]
        ("stress sharti --limit n=1", "the limits n=1 allow no lost case"),
        #[cfg(unix)]
        ("stress forest --limit cases=2 --pack 3", "--pack cannot go with a limit"),
        ("verify . --limit q=1", "in forest, there is no limit \"q\""),
    ] {
        let refusal = run(folder.path(), args);
        assert!(refusal.stderr.contains(message), "{refusal:?}");
        refusal.expect(2);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
    assert_eq!(
        run(folder.path(), "gen sharti --limit n=1,m=1 --outcome first").expect(0),
        "1 1 1\n1 1 1 1\n"
    );
}

#[cfg(unix)]
#[test]
fn a_brute_force_passes_within_its_limits_and_every_bound_is_reached() {
    let (folder, brute_force) = (tempdir().unwrap(), programs::compile("c++", "brute.cpp", &[]));
    for (game, limits) in [("forest", "n=9,tree=5"), ("sharti", "n=12,m=5,k=7")] {
        let flags = format!("stress {game} --seed 1 --runs 250 --limit {limits}");
        let report = programs::run_on(folder.path(), &flags, &[&brute_force, game]).expect(0);
        assert!(report.contains("every bound within the limits reached"), "{report}");
    }
}

#[cfg(unix)]
#[test]
fn shrinking_stays_within_the_limits_whatever_the_validator() {
    let folder = tempdir().unwrap();
    for (game, limits, program) in [
        ("forest", "n=30,tree=3", vec![programs::solution("forest"), "root-is-largest"]),
        ("sharti", "n=40,m=1,k=1", vec![programs::solution("sharti"), "k-ignored"]),
        ("sharti", "n=40,m=1,k=6", vec![programs::solution("sharti"), "k-rounded-up"]),
    ] {
        for parts in ["", "--validator true"] {
            let flags = format!(
                "stress {game} --seed 1 --shrink-time 60s --format jsonl --limit {limits} {parts}"
            );
            let found =
                programs::records(&programs::run_on(folder.path(), &flags, &program).expect(1));
            let input = found[0]["input"].as_str().unwrap();
            run(folder.path(), &format!("verify --strict --limit {limits} {input}")).expect(0);
            assert!(programs::numbers(folder.path().join(input)).len() <= 12, "{game} {limits}");
        }
    }
}
