//! Mistakes that contestants make: `stress` finds each, and `gen --suite` with `judge` fails each.

#![cfg(unix)]

mod common;
mod programs;

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use programs::{numbers, records, run_on, solution, source};

/// So few launches take the default ten seconds only for a program far slower than these.
const SEARCH: &str = "--seed 1 --runs 400 --format jsonl";

/// Whether a mistake shows in an input of at most 20 numbers.
#[derive(Clone, Copy, PartialEq)]
enum Counterexample {
    Small,
    Large,
}

/// A folder that holds the game's suite as `suite`.
fn with_suite(game: &str) -> &'static Path {
    static FOLDERS: [OnceLock<String>; 2] = [const { OnceLock::new() }; 2];
    Path::new(FOLDERS[usize::from(game == "sharti")].get_or_init(|| {
        let folder = format!("{}/mistakes-{game}-tests", env!("CARGO_TARGET_TMPDIR"));
        fs::remove_dir_all(&folder).ok();
        fs::create_dir_all(&folder).unwrap();
        common::run(folder.as_ref(), &format!("gen {game} --seed 1 --suite suite")).expect(0);
        folder
    }))
}

fn is_caught(game: &str, mistake: &str, verdict: &str, counterexample: Counterexample) {
    let (folder, mistake) = (tempfile::tempdir().unwrap(), mistake.replace('_', "-"));
    let program = [solution(game), &mistake];
    // A quadratic program misses the usual limit too, but the tests need not wait for that.
    let limit = if verdict == "TLE" { "--time-limit 400ms" } else { "" };
    let shrink_time = if counterexample == Counterexample::Small { "60s" } else { "0s" };
    let flags = format!("stress {game} {SEARCH} {limit} --shrink-time {shrink_time}");
    let found = records(&run_on(folder.path(), &flags, &program).expect(1)).remove(0);
    assert_eq!(found["verdict"], verdict);

    let input = found["input"].as_str().unwrap();
    common::run(folder.path(), &format!("verify --strict {input}")).expect(0);
    if counterexample == Counterexample::Small {
        let numbers = numbers(folder.path().join(input));
        assert!(numbers.len() <= 20, "{numbers:?}");
        assert!(
            run_on(folder.path(), &format!("judge {input}"), &program)
                .expect(1)
                .starts_with(verdict)
        );
    }

    // Shards spare the tests that come after the first failure.
    assert!((1..=16).any(|part| {
        let flags = format!("judge suite --shard {part}/16 --format jsonl {limit}");
        let judged = records(&run_on(with_suite(game), &flags, &program).stdout);
        judged.iter().any(|record| record["verdict"] == verdict)
    }));
}

macro_rules! mistakes {
    ($game:ident: $($mistake:ident $verdict:ident $counterexample:ident,)*) => {
        mod $game {
            use super::*;

            $(#[test]
            fn $mistake() {
                let counterexample = Counterexample::$counterexample;
                is_caught(stringify!($game), stringify!($mistake), stringify!($verdict), counterexample);
            })*

            #[test]
            fn the_right_program_passes_both() {
                let game = stringify!($game);
                let (folder, program) = (with_suite(game), [solution(game)]);
                run_on(folder, "judge suite", &program).expect(0);
                let flags = format!("stress {game} {SEARCH}");
                let record = records(&run_on(folder, &flags, &program).expect(0)).remove(0);
                assert_eq!((&record["verdict"], &record["runs"]), (&"AC".into(), &400.into()));
                assert_eq!(record["unreached"], serde_json::json!([]));
            }
        }
    };
}

mistakes! { forest:
    root_is_largest WA Small,
    root_is_first_mentioned WA Small,
    edges_point_down WA Small,
    smaller_label_is_parent WA Small,
    total_not_reset WA Small,
    cleared_up_to_m WA Small,
    last_vertex_skipped WA Small,
    lone_vertices_skipped WA Small,
    hackenbush_formula WA Small,
    largest_set_kept WA Small,
    guess_when_large WA Small,
    arrays_for_one_tree RE Small,
    arrays_one_short RE Small,
    arcs_not_doubled RE Large,
    one_byte_values WA Large,
    top_level_missing WA Large,
    quadratic_time TLE Large,
}

mistakes! { sharti:
    overlap_counted_twice WA Small,
    cover_is_a_flag WA Small,
    first_row_skipped WA Small,
    k_ignored WA Small,
    k_exclusive WA Small,
    k_rounded_up WA Small,
    k_through_a_float WA Small,
    two_byte_masks WA Small,
    top_level_missing WA Small,
    one_byte_counters WA Large,
    events_not_doubled RE Large,
    guess_when_large WA Large,
    quadratic_time TLE Large,
}

#[test]
fn a_right_program_that_is_slow_to_start_passes() {
    let folder = tempfile::tempdir().unwrap();
    run_on(folder.path(), "stress forest --seed 1 --runs 36", &[&source("forest.py")]).expect(0);
}

/// Holds the suite of each group to the mistakes that can show within its limits. A group has those
/// of its own row, and those of the rows that it names.
fn fail_their_groups(game: &str, groups: &[(&str, &[usize], &str)]) {
    for (seed, &(limits, narrower, own)) in groups.iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let write = format!("gen {game} --seed {seed} --suite . --group 100:{limits}");
        common::run(folder.path(), &write).expect(0);
        run_on(folder.path(), "judge .", &[solution(game)]).expect(0);
        let mistakes = narrower.iter().map(|&row| groups[row].2).chain([own]);
        for mistake in mistakes.flat_map(str::split_whitespace) {
            let limit = if mistake == "quadratic-time" { "--time-limit 400ms" } else { "" };
            let flags = format!("judge . --fail-fast {limit}");
            let judged = run_on(folder.path(), &flags, &[solution(game), mistake]);
            assert_eq!(judged.status, Some(1), "{mistake} within {limits}: {judged:?}");
        }
    }
}

#[test]
#[rustfmt::skip]
fn each_mistake_fails_each_group_of_forests_in_which_it_can_show() {
    fail_their_groups("forest", &[
        ("n=2,m=0,cases=1", &[], "last-vertex-skipped lone-vertices-skipped"),
        ("n=9,m=0", &[0], "total-not-reset cleared-up-to-m"),
        ("n=4,cases=1", &[0], "hackenbush-formula edges-point-down"),
        ("n=5,cases=1", &[0, 2], "root-is-largest root-is-first-mentioned smaller-label-is-parent"),
        ("n=7,m=4,cases=1", &[0, 2, 3], "largest-set-kept"),
        ("sum-n=20", &[0, 1, 2, 3, 4], ""),
        ("n=256", &[0, 1, 2, 3, 4], "one-byte-values"),
        ("n=20001,cases=1,tree=100", &[0, 2, 3, 4], "guess-when-large"),
        ("n=50005,cases=2", &[0, 1, 2, 3, 4, 6, 7], "arrays-for-one-tree arcs-not-doubled top-level-missing quadratic-time"),
        ("m=0", &[0, 1, 7], "arrays-for-one-tree arrays-one-short"),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_mistake_fails_each_group_of_boards_in_which_it_can_show() {
    fail_their_groups("sharti", &[
        ("n=2,m=1,k=1", &[], "first-row-skipped k-ignored"),
        ("n=2,m=2,k=1", &[0], "overlap-counted-twice cover-is-a-flag"),
        ("n=2,m=1", &[0], "k-exclusive"),
        ("n=4,m=1,k=3", &[0, 2], "k-rounded-up"),
        ("n=4,m=256", &[0, 1, 2, 3], "one-byte-counters"),
        ("n=65536,m=2", &[0, 1, 2, 3], "two-byte-masks"),
        ("m=1,k=1e7", &[0, 2, 3, 5], "k-through-a-float"),
        ("n=536870912,m=3", &[0, 1, 2, 3, 5, 6], "top-level-missing"),
        ("n=100,m=25003", &[0, 1, 2, 3, 4], "guess-when-large events-not-doubled"),
        ("k=1", &[0, 1, 4, 8], "quadratic-time"),
    ]);
}
