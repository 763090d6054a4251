//! Benchmarks of each stage of the engine, and of each way in. Every one checks its result.

#[cfg(unix)]
mod commands;
mod inputs;
mod library;
#[cfg(unix)]
#[path = "../../tests/suites/pack.rs"]
#[expect(dead_code, reason = "only the tests damage archives")]
mod pack;
mod stages;

use std::time::Duration;

use criterion::Criterion;

/// The names and contents of the files in an archive.
type Files = Vec<(String, Vec<u8>)>;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for input in &inputs::all() {
        stages::bench(&mut criterion, input);
        library::bench(&mut criterion, input);
        #[cfg(unix)]
        commands::bench(&mut criterion, input);
    }
    criterion.final_summary();
}
