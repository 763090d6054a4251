//! The machine's trouble is never a test's fault.

use crate::common::{finish, grundy, run};
use crate::*;

#[test]
fn many_mapped_tests_need_few_descriptors() {
    let input = format!("1\n2 0\n{}", "\n".repeat(130 << 10));
    let root = folder([("1.in", &input[..]), ("1.ans", "Bob")]);
    let script = "mkdir t; for n in $(seq 300); do ln 1.in t/$n.in; ln 1.ans t/$n.ans; done
        ulimit -n 16; grundy verify t -j64";
    assert_holds(&sh(&root, script).expect(0), "300 tests: 300 ok");
}

#[test]
fn under_any_limit_on_memory_tests_are_ok_or_the_run_fails() {
    let (input, _) = paths(60_000);
    let tests = files(&[("1.in", &input), ("1.ans", &"Alice\n".repeat(60_000))]);
    let packed = [("a.zip", pack::zip(&tests)), ("b.7z", pack::seven_z(&tests))];
    let root = folder(packed.into_iter().chain([("c.tar.zst", pack::zstd(&pack::tar(&tests)))]));
    let mut seen = std::collections::BTreeSet::new();
    for megabytes in [30, 40, 60, 100, 200, 400, 4000] {
        let outcome = sh(&root, &format!("ulimit -v {megabytes}000; grundy verify . -j7"));
        assert!(!outcome.stdout.contains("invalid"), "{megabytes} MB: {outcome:?}");
        assert!(!outcome.stderr.contains("damaged"), "{megabytes} MB: {outcome:?}");
        seen.insert(outcome.status);
    }
    assert_eq!(seen, [Some(0), Some(2)].into());
}

#[test]
fn a_method_that_we_lack_is_no_fault_of_the_test() {
    let tests = files(&[("1.ans", FOREST_ANSWER), ("1.in", FOREST)]);
    let root = folder([("set", pack::patch_directory(pack::zip(&tests), 10, &[98, 0]))]);
    for command in ["verify set", "judge set -- true"] {
        let outcome = run(root.path(), command);
        assert!(!outcome.stdout.contains("invalid"), "{outcome:?}");
        assert_fails(outcome, "PPMD");
    }
}

#[test]
fn a_file_that_cannot_be_mapped_is_streamed() {
    let root = folder([("big.in", FOREST)]);
    // The NULs at its end take no room on the disk.
    let big = fs::File::options().write(true).open(root.path().join("big.in")).unwrap();
    big.set_len(300 << 20).unwrap();
    for command in ["solve -j1 big.in", "solve -j1 < big.in"] {
        let solved = sh(&root, &format!("ulimit -v 250000; grundy {command}"));
        assert_eq!(solved.expect(0), FOREST_ANSWER);
    }
    let shard = sh(&root, "ulimit -v 250000; grundy solve -j1 big.in --shard 1/2");
    assert_fails(shard, "shards cannot divide it");
}

#[test]
fn a_board_of_millions_of_rectangles_is_confirmed_from_anywhere() {
    let input = format!("1 5000001 1\n{}", "1 1 1 1\n".repeat(5_000_001));
    let mut tests = files(&[("1.in", &input), ("1.ans", "Hamed"), ("1.out", "Malek")]);
    let root = folder(tests.clone());
    // A longer pipe than this is not kept for a second reading.
    tests.push(("statement.pdf".into(), vec![0; 30 << 20]));
    let piped = finish(&mut grundy(root.path(), ["verify", "-"]), &pack::tar(&tests)).expect(1);
    for report in [piped, run(root.path(), "verify .").expect(1)] {
        assert_holds(&report, "1.out says \"Malek\", but Hamed wins (value 1, confirmed by the");
        assert_holds(&report, "\n1 test: 1 wrong-answer");
    }
}
