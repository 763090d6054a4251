//! `grundy stress` on problems that are not built in.

#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;
mod parts;
#[path = "../programs/mod.rs"]
mod programs;

use std::fs;
use std::path::Path;

use tempfile::tempdir;

/// The command of one part of a problem in `problems`.
fn part(problem: &str, part: &str) -> String {
    let source = format!("{}/tests/shrinking/problems/{problem}.cpp", env!("CARGO_MANIFEST_DIR"));
    shlex::try_join([&source, part]).unwrap()
}

/// Runs `stress` on a problem's wrong solution, with the parts that `names` lists and these flags.
fn stress(folder: &Path, problem: &str, names: &str, flags: &str) -> common::Run {
    let roles = [("generator", "generate"), ("reference", "right"), ("validator", "validate")];
    let roles = roles.iter().filter(|(name, _)| names.contains(name));
    let parts = roles.map(|(name, role)| format!("--{name}={}", part(problem, role)));
    let flags = flags.split_whitespace().chain(["--"]).map(String::from);
    let program = shlex::split(&part(problem, "wrong")).unwrap();
    let args = ["stress".into()].into_iter().chain(parts).chain(flags).chain(program);
    common::finish(&mut common::grundy(folder, args), b"")
}

const ALL: &str = "generator reference validator";

/// Each number counts once, and so does each letter of any other word.
fn size(input: &str) -> usize {
    input.split_whitespace().map(|it| if it.parse::<f64>().is_ok() { 1 } else { it.len() }).sum()
}

/// Shrinks a problem's bug, checks that the result is legal and fails, and gives it.
fn shrunk(problem: &str) -> String {
    let folder = tempdir().unwrap();
    let flags = "--seed 1 --runs 5000 --shrink-time 5m --save .";
    stress(folder.path(), problem, ALL, flags).expect(1);
    let [validator, reference] = [("validator", "validate"), ("reference", "right")]
        .map(|(name, role)| format!("--{name}={}", part(problem, role)));
    let verify = ["verify", "--strict", "--game=none", ".", &validator, &reference];
    common::finish(&mut common::grundy(folder.path(), verify), b"").expect(0);
    let wrong = shlex::split(&part(problem, "wrong")).unwrap();
    let verdicts = programs::run_on(folder.path(), "judge --game none .", &[&wrong[0], &wrong[1]]);
    assert!(verdicts.expect(1).starts_with("WA"));
    fs::read_to_string(folder.path().join("test-1.in")).unwrap()
}

/// A test for each problem, with the size of its least counterexample.
macro_rules! within_twice_the_least {
    ($($problem:ident: $least:literal,)*) => {$(
        #[test]
        fn $problem() {
            let input = shrunk(stringify!($problem));
            assert!(($least..=2 * $least).contains(&size(&input)), "{input}");
        }
    )*};
}

within_twice_the_least! {
    adjacency: 6,
    brackets: 7,
    closest_points: 7,
    diameter: 11,
    fence: 13,
    grid: 8,
    half_open: 8,
    knapsack: 6,
    ledger: 16,
    many_cases: 5,
    matrix: 10,
    mixed_queries: 10,
    palindrome: 4,
    permutation: 6,
    portals: 12,
    range_maximum: 7,
    shelf: 25,
    shortest_path: 11,
    subtree_sums: 8,
    suppliers: 16,
    trains: 35,
}

#[test]
fn values_fall_to_the_bounds_that_the_validator_holds() {
    assert_eq!(shrunk("windows"), "4 3\n1000 1002 1003 1004\n");
}
