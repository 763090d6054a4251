//! JSON Lines as a set of tests.

use std::io::{BufRead, BufReader, Write};

use crate::any_problem::{verdicts, with_programs};
use crate::common::run;
use crate::*;

const TESTS: &str = r#"{"input": "1 2\n", "output": "3\n", "id": [7]}

{"output": "8", "input": "4 5\r\n"}
{"input": "1\n2 0\n"}
{"input": "1\n1 0\n", "output": null}"#;

#[test]
fn each_line_is_a_test_in_any_container_and_form_of_text() {
    let utf16: Vec<u8> =
        format!("\u{feff}{TESTS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let zipped = pack::zip(&files(&[("a.jsonl", TESTS)]));
    for (path, name, content) in [
        ("a.jsonl", "a.jsonl", TESTS.into()),
        ("a.JSONL", "a.JSONL", format!("\u{feff}{}\r\n", TESTS.replace('\n', "\r\n")).into_bytes()),
        ("a.jsonl", "a.jsonl", utf16),
        ("a.jsonl.zst", "a.jsonl.zst", pack::zstd(TESTS.as_bytes())),
        ("a.zip", "a.zip/a.jsonl", zipped),
    ] {
        let root = with_programs(&[]);
        fs::write(root.path().join(path), content).unwrap();
        let judged = run(root.path(), &format!("judge {path} ./sum --format jsonl"));
        assert_eq!(
            verdicts(&judged),
            ["1 AC", "3 WA", "4 WA", "5 WA"].map(|it| format!("{name}/{it}"))
        );
        assert_holds(&judged.stdout, "expected Bob");
        let verified =
            statuses(&run(root.path(), &format!("verify {path} --format jsonl")).expect(1));
        assert_eq!(
            verified,
            ["1 ok", "3 ok", "4 no-answer", "5 no-answer"].map(|it| format!("{name}/{it}"))
        );
    }
}

#[test]
fn a_malformed_line_is_named_with_its_place_and_the_others_are_judged() {
    for (line, cause) in [
        (r#"{"input": "1 2" "output": "3"}"#, "column 17"),
        (r#"{"input": 12}"#, "expected a string"),
        (r#"{"output": "3"}"#, "missing field `input`"),
        (r#"{"input": "1 2", "output": ["3"]}"#, "expected a string"),
        (r#"["1 2", "3"]"#, "expected a map"),
        (r#"{"input": "1 2"#, "EOF"),
    ] {
        let good = r#"{"input": "1 2", "output": "3"}"#;
        let root = with_programs(&[("a.jsonl", &format!("{good}\n{line}\n{good}\n"))]);
        let judged = run(root.path(), "judge a.jsonl ./sum --format jsonl");
        assert_eq!(
            verdicts(&judged),
            ["a.jsonl/1 AC", "a.jsonl/2 invalid", "a.jsonl/3 AC"],
            "{line}"
        );
        assert_holds(&judged.stdout, "line 2, column");
        assert_holds(&judged.expect(1), cause);
        assert_holds(&run(root.path(), "verify a.jsonl").expect(1), "3 tests: 2 ok, 1 invalid");
    }
}

#[test]
fn shards_divide_the_lines_in_order() {
    let lines: String =
        (0..50).map(|it| format!("{{\"input\": \"{it} 1\", \"output\": \"1\"}}\n")).collect();
    let root = folder([
        ("a.jsonl", lines.clone().into_bytes()),
        ("b.jsonl.gz", pack::gzip(lines.as_bytes())),
    ]);
    for path in ["a.jsonl", "b.jsonl.gz", "."] {
        let verify = |shard: &str| {
            statuses(
                &run(root.path(), &format!("verify {path} --format jsonl --shard {shard}"))
                    .expect(0),
            )
        };
        let parts = ["1/3", "2/3", "3/3"].map(verify);
        assert!(parts.iter().all(|part| !part.is_empty()));
        assert_eq!(parts.concat(), verify("1/1"));
    }
}

#[test]
fn a_pipe_is_judged_before_it_ends() {
    let root = with_programs(&[]);
    let mut child = common::grundy(root.path(), ["judge", "-j1", "-", "./sum"]).spawn().unwrap();
    let (mut stdin, mut stdout) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    for number in 1..=2 {
        writeln!(stdin, r#"{{"input": "1 2", "output": "3"}}"#).unwrap();
        let mut line = String::new();
        stdout.read_line(&mut line).unwrap();
        assert!(line.starts_with("AC") && line.ends_with(&format!("<stdin>/{number}\n")), "{line}");
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn other_records_in_a_folder_are_no_tests_and_tests_are_never_overwritten() {
    let root = one_test_and(&[("t/log.jsonl", "{\"file\": \"1.in\"}\n"), ("u/a.jsonl", TESTS)]);
    assert_holds(&run(root.path(), "verify t").expect(0), "1 test: 1 ok\n1 other file");
    run(root.path(), "verify t --format jsonl -o t/log.jsonl").expect(0);
    run(root.path(), "verify t --format jsonl -o u/a.jsonl").expect(2);
    assert_eq!(read(&root, "u/a.jsonl"), TESTS);
}

#[test]
fn the_lines_are_hidden_from_the_program() {
    if common::is_present_or_skip(common::can_confine(), "this system cannot confine programs") {
        let root = folder([("t/a.jsonl", r#"{"input": "", "output": "1"}"#)]);
        assert!(
            run(root.path(), "judge t -- grep -c output t/a.jsonl").expect(1).starts_with("RE")
        );
        run(root.path(), "judge t --no-sandbox -- grep -c output t/a.jsonl").expect(0);
    }
}

#[test]
fn a_generated_suite_holds_the_same_tests_as_a_folder() {
    let root = TempDir::new().unwrap();
    for suite in ["s", "s.jsonl"] {
        run(root.path(), &format!("gen sharti --suite {suite}")).expect(0);
    }
    let [in_folder, in_lines] = ["s", "s.jsonl"].map(|it| {
        [format!("verify --strict {it}"), format!("solve --no-names --format values {it}")]
            .map(|command| run(root.path(), &command).expect(0))
    });
    assert_eq!(in_folder, in_lines);
}
