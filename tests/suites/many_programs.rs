//! Several programs in one run of `judge`: the table, the records and the audit.

use serde_json::{Value, json};

use crate::any_problem::with_programs;
use crate::common::run;
use crate::*;

/// Each test is a number, which is its own answer. Each wrong program misses some of them.
fn class(more: &[(&str, &str)]) -> TempDir {
    let misses = |numbers: &str| {
        format!("#!/bin/sh\nread n\ncase $n in {numbers}) echo no;; *) echo $n;; esac\n")
    };
    let [none, late, most] = ["0", "4", "2|3"].map(misses);
    let tests = ["a/1", "a/2", "b/3", "b/4"]
        .map(|it| ["in", "ans"].map(|ending| (format!("t/{it}.{ending}"), &it[2..])));
    let tests = tests.as_flattened().iter().map(|(name, text)| (&**name, *text));
    let programs = [
        ("c/right", &*none),
        ("c/wrong_answer/late", &late),
        ("c/wrong_answer/most", &most),
        ("c/run_time_error/crash", "#!/bin/sh\nread n\necho $n\n[ $n != 3 ]\n"),
    ];
    with_programs(&tests.chain(programs).chain(more.iter().copied()).collect::<Vec<_>>())
}

fn records(jsonl: &str) -> Vec<Value> {
    jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The words of a table's lines, without the times and the memory.
fn stable_words(table: &str) -> Vec<String> {
    let is_measured = |words: &[&str], at: usize| {
        let is_unit = |word: &&str| ["ms", "MiB", "KiB"].contains(word);
        is_unit(&words[at]) || words.get(at + 1).is_some_and(is_unit) || words[at].ends_with('%')
    };
    let line = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        (0..words.len())
            .filter(|&at| !is_measured(&words, at))
            .map(|at| words[at])
            .collect::<Vec<_>>()
            .join(" ")
    };
    table.lines().map(line).collect()
}

#[test]
fn the_table_and_its_audit_are_the_same_at_any_j() {
    let root = class(&[]);
    for jobs in [1, 7] {
        let table = run(root.path(), &format!("judge t --programs c -j{jobs}")).expect(0);
        assert_eq!(
            stable_words(&table),
            [
                "program verdict passed a b slowest of limit memory first failure",
                "c/right AC 4/4 2/2 2/2",
                "c/run_time_error/crash RE 3/4 2/2 RE 1/2 t/b/3.in",
                "c/wrong_answer/late WA 3/4 2/2 WA 1/2 t/b/4.in",
                "c/wrong_answer/most WA 2/4 WA 1/2 WA 1/2 t/a/2.in",
                "4 programs on 4 tests: all as expected",
                "only t/b/3.in catches c/run_time_error/crash",
                "only t/b/4.in catches c/wrong_answer/late",
                "2 tests would catch all that the whole set does: t/b/3.in, t/b/4.in",
            ]
        );
    }
}

#[test]
fn a_survivor_and_a_program_that_fails_unexpectedly_are_findings() {
    let survived = run(class(&[]).path(), "judge t/a --programs c").expect(1);
    assert_holds(
        &survived,
        "meant to fail, but caught by no test: c/run_time_error/crash, c/wrong_answer/late\n",
    );
    let root =
        class(&[("c/silent", "#!/bin/sh\n"), ("c/wrong_answer/crash", "#!/bin/sh\nexit 1\n")]);
    assert_holds(
        &run(root.path(), "judge t --programs c").expect(1),
        "2 not as expected: c/silent, c/wrong_answer/crash\n",
    );
}

#[test]
fn records_name_their_program_and_end_with_the_audit() {
    let root = class(&[("bad.c", "int main( {")]);
    let all = records(
        &run(root.path(), "judge t bad.c c/right c/wrong_answer/late --format jsonl").expect(1),
    );
    let [compile_error, runs @ .., audit] = &all[..] else { panic!("{all:?}") };
    assert_eq!([&compile_error["program"], &compile_error["verdict"]], ["bad.c", "CE"]);
    assert_eq!(runs.len(), 8);
    assert_eq!(
        ["file", "program", "verdict"].map(|key| &runs[7][key]),
        ["t/b/4.in", "c/wrong_answer/late", "WA"]
    );
    assert_eq!(
        audit["sole_catchers"],
        json!([{ "file": "t/b/4.in", "programs": ["c/wrong_answer/late"] }])
    );
    assert_eq!((&audit["cover"], &audit["survivors"]), (&json!(["t/b/4.in"]), &json!([])));
    let as_expected: Vec<_> =
        audit["table"].as_array().unwrap().iter().map(|row| &row["as_expected"]).collect();
    assert_eq!(as_expected, [false, true, true]);
}

#[test]
fn csv_is_the_table_and_names_stay_text() {
    let root = class(&[("=a,b", "#!/bin/sh\necho 1\n")]);
    let csv = run(root.path(), "judge t =a,b --format csv").expect(1);
    let [header, row] = csv.lines().collect::<Vec<_>>()[..] else { panic!("{csv}") };
    assert_eq!(
        header,
        "program,verdict,as_expected,passed,tests,points,first_failure,slowest,cpu_ms,time_limit_ms,memory_bytes,t/a,t/b"
    );
    assert!(row.starts_with("\"'=a,b\",WA,false,1,4,,t/a/2.in,") && row.ends_with(",1,0"), "{row}");
}

#[test]
fn fail_fast_ends_each_program_at_its_own_first_failure() {
    let root = class(&[]);
    for jobs in [1, 7] {
        let args = format!(
            "judge t c/wrong_answer/most c/run_time_error/crash --fail-fast --format jsonl -j{jobs}"
        );
        let all = records(&run(root.path(), &args).expect(0));
        let verdicts: Vec<_> = all.iter().filter_map(|record| record["verdict"].as_str()).collect();
        assert_eq!(verdicts, ["AC", "AC", "WA", "AC", "RE"]);
    }
    let alone = run(root.path(), "judge t c/wrong_answer/most --fail-fast").expect(1);
    assert_holds(&alone, "2 tests: 1 AC, 1 WA");
}

#[test]
fn each_test_is_solved_once_however_many_programs_there_are() {
    let root = class(&[("log/runs", ""), ("reference", "#!/bin/sh\ntee -a \"$1\"\n")]);
    let script = "grundy judge t --programs c --allow-write log --reference \"./reference $PWD/log/runs\" -j1";
    sh(&root, script).expect(0);
    assert_eq!(read(&root, "log/runs"), "1234");
}

#[test]
fn a_program_that_cannot_start_does_not_keep_the_others_from_their_verdicts() {
    let root = class(&[("c/lost", "#!/no/such/shell\n"), ("c/notes.txt", "")]);
    let run = run(root.path(), "judge t --programs c");
    assert_eq!(run.stderr.matches("cannot run").count(), 1, "{run:?}");
    assert_holds(&run.stderr, "c/notes.txt");
    let table = stable_words(&run.expect(2));
    assert!(
        table.contains(&"c/right AC 4/4 2/2 2/2".into()) && table[1].starts_with("c/lost none"),
        "{table:?}"
    );
}

#[test]
fn a_shard_does_not_ask_a_wrong_program_to_have_failed() {
    run(class(&[]).path(), "judge t --programs c --shard 1/2").expect(0);
}

#[test]
fn each_run_keeps_its_test_and_its_program_over_many_rounds() {
    let tests = (1..=150)
        .flat_map(|it| ["in", "ans"].map(|ending| (format!("t/{it}.{ending}"), format!("{it}\n"))));
    let tests: Vec<_> = tests.collect();
    let script =
        |wrong| format!("#!/bin/sh\nread n\ncase $n in {wrong}) echo no;; *) echo $n;; esac\n");
    let programs = [("a".into(), script("*70")), ("b".into(), script("*9"))];
    let texts: Vec<_> =
        tests.iter().chain(&programs).map(|(name, text)| (&**name, &**text)).collect();
    let root = with_programs(&texts);
    for (flags, ends) in [("-j1", [150, 150]), ("-j3", [150, 150]), ("-j3 --fail-fast", [70, 9])] {
        let mut expected = Vec::new();
        for test in 1..=150 {
            let runs = [("a", test == 70), ("b", test % 10 == 9)].into_iter().zip(ends);
            for ((program, is_wrong), _) in runs.filter(|&(_, end)| test <= end) {
                expected.push(json!([
                    format!("t/{test}.in"),
                    program,
                    if is_wrong { "WA" } else { "AC" }
                ]));
            }
        }
        let mut all =
            records(&run(root.path(), &format!("judge t a b --format jsonl {flags}")).expect(1));
        all.pop();
        let found: Vec<_> =
            all.iter().map(|it| json!([it["file"], it["program"], it["verdict"]])).collect();
        assert_eq!(found, expected, "{flags}");
    }
}
