//! The stages: the scanner, the splitter, each method and the whole pipeline.

use std::num::NonZeroUsize;

use criterion::Criterion;
use grundy::Name;
use grundy::engine::{Engine, Options};
use grundy::games::GAMES;
use grundy::internal::SimdLevel;
use grundy::internal::engine::Source;
use grundy::internal::engine::WorkStats;
use grundy::internal::solve::{Format, Records};
use grundy::internal::testing as scan;
use grundy::{InputError, Method};

use crate::inputs::Input;

pub fn bench(criterion: &mut Criterion, input: &Input) {
    let mut group = input.group(criterion, "stage");

    let mut numbers = vec![0; scan::capacity(input.text.len())];
    for level in SimdLevel::available() {
        group.bench_function(format!("scan-{level}"), |bencher| {
            let mut found = 0;
            bencher.iter(|| found = scan::scan_with(level, &input.text, &mut numbers).numbers);
            assert!(numbers[..found].ends_with(&input.numbers));
        });
    }

    let engine = Engine::new(Options::new(GAMES), NonZeroUsize::MIN);
    group.bench_function("split", |bencher| {
        bencher.iter_custom(|runs| (0..runs).map(|_| run(&engine, input).split).sum());
    });

    for (name, method) in [("fast", Method::Fast), ("editorial", Method::Editorial)] {
        let (mut solver, mut values) = (input.game.solver(), Vec::new());
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                values.clear();
                solver
                    .solve_all(input.game.spec().cases(&input.numbers), method, &mut values)
                    .unwrap();
            });
            assert_eq!(values, input.values);
        });
    }

    group.bench_function("pipeline-one-thread", |bencher| bencher.iter(|| run(&engine, input)));
}

fn run(engine: &Engine, input: &Input) -> WorkStats {
    let (records, mut work) = (Records::new(Format::Plain, GAMES), WorkStats::default());
    let source = Ok(Source::Bytes(input.text[..].into()));
    let outcome = engine.run(
        &records,
        |part| {
            work += part.work;
            part.end.transpose().map(drop)
        },
        |feed| feed.push(Name::stdin(), source),
    );
    assert!(matches!(outcome, Ok::<_, InputError>(())) && work.cases == input.values.len() as u64);
    work
}
