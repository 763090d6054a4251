//! What `verify` finds, and its audit.

use crate::common::{finish, grundy, run};
use crate::*;

#[test]
fn one_bad_test_does_not_stop_the_rest() {
    let tests = files(&[
        ("1.in", "1\n2 1\n1 1\n"),
        ("1.ans", "Alice"),
        ("2.in", FOREST),
        ("2.ans", "Bob Bob"),
        ("3.in", SHARTI),
        ("4.ans", "Bob"),
        ("5.in", SHARTI),
        ("5.out", SHARTI_ANSWER),
        ("6.in", ""),
        ("unclaimed", FOREST),
        ("z.log", "Done\n"),
    ]);
    let expected = [
        "1.in invalid",
        "2.in wrong-answer",
        "3.in no-answer",
        "4.ans no-input",
        "5.in ok",
        "6.in invalid",
        "unclaimed no-answer",
    ];
    for (kind, pack) in pack::ARCHIVERS.iter().filter(|(kind, _)| *kind != "solid 7z") {
        let report =
            run(folder([("set", pack(&tests))]).path(), "verify --format jsonl --list-others set");
        assert_holds(&report.stderr, "1 other file:\n  set/z.log\n");
        assert_eq!(
            statuses(&report.expect(1)),
            expected.map(|line| format!("set/{line}")),
            "{kind}"
        );
    }
}

#[test]
fn each_way_to_be_wrong_is_named_alike_from_a_file_and_a_pipe() {
    for (answer, finding) in [
        (
            "Alice Alice",
            "case 2: 1.ans says \"Alice\", but Bob wins (value 0, confirmed by the editorial method)",
        ),
        ("Alice", "case 2: 1.ans ends before it, but Bob wins"),
        ("", "case 1: 1.ans ends before it, but Alice wins (value 3,"),
        ("Alice Bob Bob", "1.ans goes on after the last case, with \"Bob\""),
        ("Alice Bob 42", "1.ans goes on after the last case, with \"42\""),
        ("Output\nAlice Bob", "case 1: 1.ans says \"Output\""),
        ("Hamed Malek", "case 1: 1.ans says \"Hamed\""),
        ("Alice Malek", "case 2: 1.ans says \"Malek\""),
        ("Alice\0Bob", "case 2: 1.ans says \"\\0\""),
    ] {
        let tests = files(&[("1.in", FOREST), ("1.ans", answer)]);
        let root = folder(tests.clone());
        // With another game's players alone, it would be taken for a test of another problem.
        let game = if answer.starts_with("Hamed") { "--game forest" } else { "" };
        let report = run(root.path(), &format!("verify 1.in {game}")).expect(1);
        assert_holds(&report, &format!("1.in: wrong-answer: {finding}"));
        let args = ["verify", "-"].into_iter().chain(game.split_whitespace());
        let piped = finish(&mut grundy(root.path(), args), &pack::tar(&tests));
        assert_eq!(piped.expect(1).replace("<stdin>/", ""), report);
    }
}

#[test]
fn wrong_cases_far_into_a_file_come_with_their_values_and_the_rest_are_counted() {
    let (input, values) = paths(9000);
    let answer = "Alice\n".repeat(8000) + &"Bob\n".repeat(1000);
    let root = folder([("set", pack::zip(&files(&[("1.in", &input), ("1.ans", &answer)])))]);
    let report = run(root.path(), "verify set").expect(1);
    let value = values.lines().nth(8009).unwrap();
    assert_holds(
        &report,
        &format!("case 8010: set/1.ans says \"Bob\", but Alice wins (value {value},"),
    );
    assert_holds(&report, "set/1.ans is also wrong in 990 more cases");
}

#[test]
fn a_pipe_too_long_to_keep_is_confirmed_as_it_passes() {
    let mut tests = files(&[
        ("1.in", FOREST),
        ("2.ans", "Alice Alice"),
        ("3.in", FOREST),
        ("3.out", FOREST_ANSWER),
        ("2.in", FOREST),
        ("1.ans", "Bob Bob"),
        ("3.ans", "Bob Bob"),
        ("x.in", FOREST),
        ("X.ans", "Bob Bob"),
    ]);
    tests.push(("statement.pdf".into(), vec![0; 64 << 20]));
    let report = finish(&mut grundy(Path::new("."), ["verify", "-"]), &pack::tar(&tests)).expect(1);
    let findings = [
        "case 1: <stdin>/1.ans says \"Bob\", but Alice wins (value 3, confirmed",
        // Its input has left by then, as `3.out` has borne the value out.
        "case 1: <stdin>/3.ans says \"Bob\", but the reference says \"Alice\"",
        "case 2: <stdin>/2.ans says \"Alice\", but Bob wins (value 0, confirmed",
        "case 1: <stdin>/X.ans says \"Bob\", but Alice wins (value 3, confirmed",
        "4 tests: 4 wrong-answer",
    ];
    assert!(findings.map(|it| report.find(it).expect(&report)).is_sorted(), "{report}");
}

#[test]
fn no_tests_and_no_answers_never_pass() {
    let root = folder([
        ("empty/README", "Hello"),
        ("tests/1.in", FOREST),
        ("answers/1.ans", FOREST_ANSWER),
    ]);
    for (args, status) in [
        ("verify empty", 2),
        ("solve empty", 2),
        ("verify answers", 2),
        ("verify tests", 1),
        ("verify missing", 2),
    ] {
        run(root.path(), args).expect(status);
    }
}

#[test]
fn strict_names_each_broken_limit() {
    let eleven = format!("11\n{}", "1 0\n".repeat(11));
    for (input, limit) in [
        (&eleven[..], "cases = 11, but the statement allows at most 10"),
        ("0\n", "cases = 0, but the statement allows at least 1"),
        ("2\n1 0\n100001 0\n", "case 2: n = 100001, but the statement allows at most 100000"),
        ("1\n0 0\n", "case 1: n = 0, but the statement allows at least 1"),
        (
            "3\n100000 0\n100000 0\n1 0\n",
            "sum of n = 200001, but the statement allows at most 200000",
        ),
        ("5 0 1\n", "m = 0, but the statement allows at least 1"),
        ("5 1 6\n1 1 1 1\n", "k = 6, but the statement allows at most n"),
        (
            "1000000001 1 1\n1 1 1 1\n",
            "n = 1000000001, but the statement allows at most 1000000000",
        ),
        ("1\n5 1 1\n1 1 1 1\n", "line 1: a count of cases"),
    ] {
        let root = folder([("1.in", input)]);
        run(root.path(), "solve . --write-answers .").expect(0);
        run(root.path(), "verify .").expect(0);
        assert_holds(&run(root.path(), "verify --strict .").expect(1), limit);
    }
}

#[test]
fn the_audit_counts_winners_duplicates_and_unreached_bounds() {
    let retyped = SHARTI.replace('\n', " \r\n");
    let root = folder([
        ("1.in", SHARTI),
        ("2.in", &retyped),
        ("3.in", "1 1 1\n1 1 1 1\n"),
        ("4.in", "2 1 1\n1 1 2 2\n"),
        ("5.in", "1000000000 1 0\n"),
    ]);
    let report = run(root.path(), "verify .").expect(1);
    let audit = "sharti: Hamed wins 3 and Malek 1 of 4 cases
  always printing Hamed passes 3 of 4 tests
  duplicate tests: ./1.in, ./2.in
  no test reaches: m = 50000, n = 1000000000\n";
    assert!(report.ends_with(audit), "{report}");
}

#[test]
fn the_same_cases_in_another_order_are_no_duplicates() {
    let root = folder([("1.in", "2\n1 0\n2 0\n"), ("2.in", "2\n2 0\n1 0\n")]);
    assert!(!run(root.path(), "verify .").expect(1).contains("duplicate"));
}
