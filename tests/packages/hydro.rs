//! Hydro's folders of test data.

use crate::{Texts, assert_error, assert_unsupported, read};

pub const BASE: &Texts<'_> = &[
    ("config.yaml", "time: 2s\n"),
    ("a1.in", "1\n"),
    ("a1.out", "1\n"),
    ("a10.in", "9\n"),
    ("a10.ans", "9\n"),
    ("a2.txt", "2\n"),
    ("a2.out", "2\n"),
    ("notes.txt", ""),
    ("check.cc", ""),
];

#[test]
fn tests_that_are_not_listed_are_found_by_their_names() {
    let it = read(BASE, &[]);
    assert_eq!(it.tests(), ["a1.in a1.out", "a2.txt a2.out", "a10.in a10.ans"]);
    assert_eq!(it.groups(), ["1 Sum [] 0:33 1:33 2:34"]);
    assert_eq!(
        it.show((it.package.time_limit, it.package.memory_limit)),
        "(Fixed(2s), Some(268435456))"
    );
    assert_eq!(it.each(|it| &it.checker)[0], "Lines");

    let config = ("config.yaml", "subtasks:\n- {id: 2, score: 80, if: [1]}\n");
    let it = read(&[config, ("x1-1.in", ""), ("x1-2.in", ""), ("x2_1.in", "")], &[]);
    assert_eq!(it.groups(), ["1 AllOrNothing(20.0) [] 0:0 1:0", "2 AllOrNothing(80.0) [0] 2:0"]);
}

#[test]
fn subtasks_have_their_own_limits_and_share_their_cases() {
    let config = "
memory: 1g
filename: echo
subtasks:
  - score: 20
    cases: [{input: a1.in, output: a1.out}]
  - type: sum
    if: [1]
    cases:
      - {input: a1.in, output: a1.out, score: 15}
      - {input: a2.txt, output: a2.out, time: 500ms}
  - type: max
    time: 3000
    memory: 64MB
    if: [2]
    cases: [{input: a10.in, output: a10.ans}]
";
    let it = read(BASE, &[("config.yaml", config)]);
    assert_eq!(
        it.groups(),
        ["1 AllOrNothing(20.0) [] 0:0", "2 Sum [0] 0:15 1:25", "3 Max [0, 1] 2:40"]
    );
    assert_eq!(
        it.each(|it| (it.time_limit, it.memory_limit)),
        ["(None, None)", "(Some(500ms), None)", "(Some(3s), Some(67108864))"]
    );
    assert_eq!((it.package.memory_limit, it.package.file_io), (Some(1 << 30), Some("echo".into())));

    let it = read(BASE, &[("config.yaml", "cases: [{input: a1.in, output: a1.out}]")]);
    assert_eq!(it.groups(), ["1 Sum [] 0:100"]);
    assert_eq!(it.package.skipped, ["a10.in: not among the package's tests"]);
}

#[test]
fn checkers_and_validators() {
    for (config, expected) in [
        ("checker_type: testlib\nchecker: check.cc", "(Testlib([check.cc]), [])"),
        ("checker_type: testlib\nchecker: lcmp", "(TokensByLine, [])"),
        (
            "checker_type: kattis\nchecker: {file: check.cc, lang: auto}",
            "(Kattis([check.cc], []), [])",
        ),
        (
            "checker_type: default\nchecker: ''\nvalidator: check.cc",
            "(Lines, [Program([check.cc])])",
        ),
    ] {
        let it = read(BASE, &[("config.yaml", config)]);
        assert_eq!(it.each(|it| (&it.checker, &it.validators))[0], expected);
    }
}

#[test]
fn what_is_not_supported_is_named() {
    for (config, words) in [
        ("type: interactive", "interactive"),
        ("type: submit_answer", "output-only"),
        ("type: objective", "quiz"),
        ("time: 1s\nmulti_pass: 2", "multi-pass"),
        ("time: 1s\nuser_extra_files: [compile.sh]", "every submission"),
        ("checker_type: lemon\nchecker: check.cc", "\"lemon\""),
        ("checker_type: testlib\nchecker: uncmp", "built-in checker \"uncmp\""),
    ] {
        assert_unsupported(BASE, &[("config.yaml", config)], words);
    }
}

#[test]
fn a_malformed_file_is_an_error_with_its_place() {
    for (line, rest) in [
        ("subtasks: [", ""),
        ("time: soon", "expected a limit such as 1s or 500ms, but found \"soon\""),
        ("time: 0", "expected a positive number"),
        ("subtasks: [{type: mean}]", ""),
        ("subtasks: [{id: 1, if: [7]}]", "the group \"7\" does not exist"),
        ("cases: [{input: gone.in, output: a1.out}]", "gone.in: there is no such file"),
        ("cases: [{input: a1.in, output: ../a1.out}]", "../a1.out: it lies outside the package"),
        ("checker_type: testlib", "this checker_type needs a checker"),
        ("filename: ../a", "filename must be a name without a folder"),
    ] {
        let config = format!("memory: 1g\n{line}");
        assert_error(BASE, ("config.yaml", &config), &format!("config.yaml: line 2: {rest}"));
    }
}
