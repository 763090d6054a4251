//! Packages through `judge` and `verify`, with no flag for their settings.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::{finish, grundy, run};
use crate::programs::{folder_of, records};
use crate::{files, holding, hydro, kattis, pack, polygon, uoj, with};

/// Echoes a number, unless it is more than 4.
const CAPPED: (&str, &str) = ("capped.py", "print(min(int(input()), 4))\n");

/// Each program of each table, with its verdict and its points.
fn rows(jsonl: &str) -> Vec<String> {
    let row = |it: &Value| {
        format!("{} {} {}", it["program"], it["verdict"], it["points"]).replace('"', "")
    };
    records(jsonl).iter().filter_map(|it| it["table"].as_array()).flatten().map(row).collect()
}

#[test]
fn our_own_packages_verify_and_their_submissions_do_as_expected() {
    let packages = Path::new("datasets/packages");
    assert!(run(packages, "verify .").expect(0).contains("12 tests: 12 ok"));
    let expected = [
        "accepted/formula.py AC 100.0",
        "accepted/in_parts AC 100.0",
        "run_time_error/table.py RE 30.0",
        "time_limit_exceeded/every_minute.cpp TLE 30.0",
        "wrong_answer/narrow.cpp WA 30.0",
        "wrong_answer/product.py WA 0.0",
        "accepted/narrowest.cpp AC null",
        "accepted/squarest.py AC null",
        "run_time_error/small_primes.py RE null",
        "time_limit_exceeded/from_the_top.cpp TLE null",
        "wrong_answer/no_squares.cpp WA null",
        "wrong_answer/two_rows.py WA null",
    ];
    let rows = rows(&run(packages, "judge . --format jsonl").expect(0));
    assert_eq!(rows, expected.map(|row| format!("submissions/{row}")));
}

#[test]
fn polygon_sources_find_testlib_in_a_folder_and_in_an_archive() {
    let archive = holding(&pack::zip(&files(polygon::BASE)));
    for (root, path) in [(folder_of(polygon::BASE), "."), (archive, "p")] {
        let report = run(root.path(), &format!("judge {path} --format jsonl")).expect(0);
        assert_eq!(rows(&report), ["solutions/a.cpp AC 100.0", "solutions/b.py WA 30.0"]);
    }
}

#[test]
fn a_polygon_validator_is_told_the_group() {
    let complete = with(polygon::BASE, &[("tests/04.a", "4\n")]);
    run(folder_of(&complete).path(), "verify .").expect(0);
    let too_large = with(&complete, &[("tests/02", "9\n"), ("tests/02.a", "9\n")]);
    let report = run(folder_of(&too_large).path(), "verify .").expect(1);
    assert!(report.contains("tests/02: invalid") && !report.contains("tests/03"), "{report}");
}

#[test]
fn hydro_gives_points_for_programs_that_use_files() {
    let program = "open('echo.out', 'w').write(str(min(int(open('echo.in').read()), 4)) + '  ')";
    let root = folder_of(&with(
        hydro::BASE,
        &[("config.yaml", "filename: echo"), ("a.py", program), CAPPED],
    ));
    let report = run(root.path(), "judge . a.py capped.py --format jsonl").expect(1);
    assert_eq!(rows(&report), ["a.py WA 66.0", "capped.py RE 0.0"]);
}

#[test]
fn a_missing_testlib_is_named_with_the_way_to_supply_it() {
    let (root, headers) = (folder_of(uoj::BASE), folder_of(&[("testlib.h", "")]));
    let failed = run(root.path(), "judge .");
    assert!(
        failed.stderr.contains("testlib.h is missing") && failed.stderr.contains("CXXFLAGS=-I"),
        "{failed:?}"
    );
    failed.expect(2);
    let mut judge = grundy(root.path(), ["judge", ".", "--format", "jsonl"]);
    let report = finish(judge.env("CXXFLAGS", format!("-I{}", headers.path().display())), b"");
    assert_eq!(rows(&report.expect(0)), ["std.py AC 100.0"]);
}

#[test]
fn each_package_of_many_is_judged_by_its_own_settings() {
    let root = folder_of(&[("upper.py", "print('YES')"), ("lower.py", "print('yes')")]);
    for (name, flags) in [("a", "case_sensitive"), ("b", "''")] {
        let settings = format!("validator_flags: {flags}\nlimits: {{time_limit: 20}}");
        let texts = [
            ("problem.yaml", &*settings),
            ("data/secret/1.in", "1\n"),
            ("data/secret/1.ans", "yes\n"),
        ];
        fs::create_dir_all(root.path().join("all")).unwrap();
        fs::write(root.path().join(format!("all/{name}.zip")), pack::zip(&files(&texts))).unwrap();
    }
    let verdicts = |flags, status| {
        rows(
            &run(root.path(), &format!("judge all upper.py lower.py --format jsonl {flags}"))
                .expect(status),
        )
    };
    let (upper, lower) = ("upper.py AC null", "lower.py AC null");
    assert_eq!(verdicts("", 1), ["upper.py WA null", lower, upper, lower]);
    assert_eq!(verdicts("--checker ignore-case", 0), [upper, lower, upper, lower]);
}

#[test]
fn an_unsupported_or_malformed_package_is_never_a_pass() {
    for (settings, words) in
        [("type: interactive", "it is interactive"), ("\nlimits: 3", "problem.yaml: line 2: ")]
    {
        let changes = [
            ("problem.yaml", settings),
            ("data/secret/b/1.ans", "4\n"),
            ("submissions/accepted/a.py", CAPPED.1),
        ];
        let root = folder_of(&with(kattis::BASE, &changes));
        for command in ["judge .", "verify ."] {
            let run = run(root.path(), command);
            assert!(
                run.status != Some(0) && format!("{}{}", run.stdout, run.stderr).contains(words),
                "{run:?}"
            );
        }
    }
}

#[test]
fn a_validators_own_files_are_not_hidden_like_answers() {
    let root = folder_of(&[
        ("problem.yaml", "validation: custom"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "1\n"),
        ("output_validators/v/v.c", "int main(void) { return\n#include \"status.inc\"\n; }"),
        ("output_validators/v/status.inc", "42"),
    ]);
    run(root.path(), "verify .").expect(0);
}

#[test]
fn a_package_names_the_files_that_programs_read_and_write() {
    let read = "text = open('input.txt').read()\n";
    for (output, write) in
        [("output.txt", "open('output.txt', 'w').write(text)"), ("", "print(text)")]
    {
        let xml = format!(
            r#"<problem><judging input-file="input.txt" output-file="{output}"><testset>
            <test-count>1</test-count><input-path-pattern>tests/%d</input-path-pattern>
            </testset></judging></problem>"#
        );
        let echo = format!("{read}{write}");
        let folder = folder_of(&[
            ("p/problem.xml", &xml),
            ("p/tests/1", "7\n"),
            ("p/tests/1.a", "7\n"),
            ("a.py", &echo),
        ]);
        run(folder.path(), "judge p a.py --time-limit 20s").expect(0);
        run(folder.path(), "judge p -- cat").expect(1);
    }
}

#[test]
fn most_of_a_packages_tests_decide_whether_it_is_a_games() {
    let verify = |inputs: [&str; 3]| {
        let mut files = vec![("problem.yaml".to_owned(), "name: Game\n")];
        for (number, input) in (1..).zip(inputs) {
            files.push((format!("data/secret/{number}.in"), input));
            files.push((format!("data/secret/{number}.ans"), "Alice\n"));
        }
        let files: Vec<_> = files.iter().map(|(name, text)| (&**name, *text)).collect();
        run(folder_of(&files).path(), "verify .")
    };
    assert!(
        verify(["1\n1 0\n", "1\n3 0\n", "oops\n"]).expect(1).contains("3 tests: 2 ok, 1 invalid")
    );
    assert!(verify(["1\n7\n", "2\n1 5\n", "3\n1 2 4\n"]).expect(0).contains("3 tests: 3 ok"));
}

#[test]
fn the_runs_that_set_the_time_limit_are_not_made_again() {
    let log = folder_of(&[]);
    let program = format!("open({:?}, 'a').write('.'); print(input())", log.path().join("runs"));
    let root = folder_of(&[
        ("problem.yaml", "limits: {time_resolution: 20}"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "1\n"),
        ("data/secret/2.in", "2\n"),
        ("data/secret/2.ans", "2\n"),
        ("submissions/accepted/a.py", &program),
        ("submissions/wrong_answer/b.py", "print(1)"),
    ]);
    let args = format!("judge . --format jsonl --allow-write {}", log.path().display());
    let report = run(root.path(), &args).expect(0);
    assert_eq!(fs::read_to_string(log.path().join("runs")).unwrap(), "..");
    let table = &records(&report).pop().unwrap()["table"];
    assert_eq!((&table[0]["passed"], &table[0]["time_limit_ms"]), (&2.into(), &20_000.0.into()));
    assert_eq!(table[1]["verdict"], "WA");
}

#[test]
fn a_program_that_fail_fast_ends_at_a_tolerated_failure_is_as_expected() {
    let root = folder_of(&[
        ("t/1.in", "1\n"),
        ("t/1.ans", "1\n"),
        ("t/2.in", "2\n"),
        ("t/2.ans", "2\n"),
        ("run_time_error/a.py", "print(2 // (2 - int(input())))"),
    ]);
    for flag in ["", "--fail-fast"] {
        run(root.path(), &format!("judge t --programs run_time_error {flag}")).expect(0);
    }
}

#[test]
fn a_piped_package_keeps_its_settings_beside_a_part_of_the_users() {
    let archive = pack::tar(&files(&with(kattis::BASE, &[("problem.yaml", "type: interactive")])));
    for args in ["judge - --reference cat -- cat", "verify - --inputs-only --validator true"] {
        let run = finish(&mut grundy(Path::new("."), args.split_whitespace()), &archive);
        assert!(run.stderr.contains("it is interactive"), "{run:?}");
        run.expect(2);
    }
}
