//! The library's documented functions, each called as a program would call it.

use std::cell::LazyCell;

use criterion::Criterion;
use grundy::engine::Engine;
use grundy::generate::{Outcome, Recipe, generate};
use grundy::internal::MIXED;
use grundy::verify::{Standard, verify};
use grundy::{Board, Forest, Method, Nimber, TestSet};

use crate::inputs::Input;

pub fn bench(criterion: &mut Criterion, input: &Input) {
    let folder = LazyCell::new(|| input.lay_out());
    let file = || folder.path().join("all.in");
    let tests = || TestSet::new([folder.path().join("tests")]);
    let (engine, cases) = (Engine::default(), input.values.len());
    let recipe = Recipe::new(input.game, MIXED, input.size, Outcome::Balanced).unwrap();

    let one_by_one = || input.game.spec().cases(&input.numbers).map(|case| solve(input, case));
    let in_folder = || grundy::solve_all(tests()).flat_map(|(_, answers)| answers.unwrap().values);
    let generated = || (0..cases as u64).map(|seed| generate(&recipe, seed));
    // Each tells whether its result is right.
    let calls: [(&str, &dyn Fn() -> bool); _] = [
        ("grundy", &|| one_by_one().eq(input.values.iter().copied())),
        ("solve_bytes", &|| grundy::solve_bytes(&input.text).unwrap().values == input.values),
        ("solve_path", &|| grundy::solve_path(file()).unwrap().values == input.values),
        ("solve_all", &|| in_folder().eq(input.values.iter().copied())),
        ("verify", &|| verify(&tests(), Standard::Statement).is_ok()),
        ("generate", &|| generated().all(|case| case.is_ok())),
        ("explain", &|| grundy::explain::explain(&engine, file(), cases as u64).is_ok()),
    ];
    let mut group = input.group(criterion, "library");
    for (name, call) in calls {
        group.bench_function(name, |bencher| {
            assert!(call());
            bencher.iter(call);
        });
    }
}

fn solve(input: &Input, case: &[u32]) -> Nimber {
    let value = match input.game.spec().name {
        "forest" => Forest::from_case(case).grundy(Method::Fast),
        _ => Board::from_case(case).grundy(Method::Fast),
    };
    value.unwrap()
}
