//! Every layout, as a folder and in every kind of archive.

use grundy::internal::testing::{Layout, Role};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::run;
use crate::pack::{self, ARCHIVERS};
use crate::*;

const JUNK: &[&str] = &[
    "__MACOSX/1.in",
    "._1.in",
    ".DS_Store",
    "$RECYCLE.BIN/1.in",
    "1.in~",
    ".1.in.swp",
    "#1.in#",
    ".grundy-x1",
];

/// Checks a layout of two tests, the second with a wrong answer, beside junk and `others`.
#[track_caller]
fn check(right: [&str; 2], wrong: [&str; 2], others: &[(&str, &str)]) {
    let mut tests = files(&[
        (right[0], FOREST),
        (right[1], FOREST_ANSWER),
        (wrong[1], "Malek\n"),
        (wrong[0], SHARTI),
    ]);
    tests.extend(files(others));
    tests.extend(JUNK.iter().map(|&name| (name.into(), FOREST.into())));
    let loose = folder(tests.iter().map(|(name, content)| (format!("set/{name}"), content)));
    let packed = ARCHIVERS.iter().map(|(kind, pack)| (*kind, folder([("set", pack(&tests))])));
    for (kind, root) in packed.chain([("folder", loose)]) {
        let report = run(root.path(), "verify set").expect(1);
        let [input, answer] = wrong;
        let finding = format!(
            "set/{input}: wrong-answer: case 1: set/{answer} says \"Malek\", but Hamed wins (value 4,"
        );
        let lines: Vec<_> = report.lines().collect();
        assert!(lines[0].starts_with(&finding), "{kind}: {report}");
        assert_eq!(lines[1], "2 tests: 1 ok, 1 wrong-answer", "{kind}");
        let count = lines[2].split_once(" other file").map_or("0", |(count, _)| count);
        assert_eq!(count, others.len().to_string(), "{kind}: {report}");
        assert_eq!(run(root.path(), "solve set").expect(0).lines().count(), 3, "{kind}");
    }
}

#[test]
fn most_judges() {
    let others =
        [("a.out", "\x7fELF\0\0"), ("notes.txt", "Alice and Bob play.\n"), (".timelimit", "2\n")];
    check(["Wrapper/A1.IN", "Wrapper/a1.OUT"], ["Wrapper/2.in", "Wrapper/2.ans"], &others);
}

#[test]
fn polygon() {
    let others = [
        ("problem.xml", "<problem/>"),
        ("files/gen.cpp", "#include <cstdio>\n"),
        ("files/tests/validator-tests/01", FOREST),
        ("statements/english/example.01", FOREST),
        ("statements/english/example.01.a", FOREST_ANSWER),
    ];
    check(["tests/01", "tests/01.a"], ["tests/02", "tests/02.a"], &others);
    let root = folder([("tests/01", "1,5"), ("tests/01.a", "Bob"), ("tests/02", FOREST)]);
    assert_holds(
        &run(root.path(), "verify .").expect(1),
        "./tests/01: invalid: line 1, case 1: found \"1,5\"",
    );
}

#[test]
fn kattis() {
    let others = [("data/secret/g/1.desc", "5 5 1\n"), ("data/secret/testdata.yaml", "a: 1\n")];
    check(
        ["data/sample/1.in", "data/sample/1.ans"],
        ["data/secret/g/1.in", "data/secret/g/1.ans"],
        &others,
    );
}

#[test]
fn uoj() {
    check(
        ["input1.txt", "output1.txt"],
        ["ex_game1.in", "ex_game1.out"],
        &[("problem.conf", "n_tests 1\n")],
    );
    check(["ex_game1.in", "ex_game1.out"], ["input1.txt", "output1.txt"], &[]);
}

#[test]
fn hydro() {
    check(["a1.in", "a1.out.txt"], ["x.in1", "x.ou1"], &[("config.yaml", "time: 1s\n")]);
    check(["x.in1", "x.out1"], ["x.in10", "x.out10"], &[]);
}

#[test]
fn cms() {
    check(
        ["input/input0.txt", "output/output0.txt"],
        ["input/input1.txt", "output/output1.txt"],
        &[],
    );
}

#[test]
fn atcoder_and_library_checker() {
    check(["in/big", "out/big"], ["in/in04", "out/in04"], &[("in/README", "Tests\n")]);
    check(["in/y.in", "out/y.in"], ["in/x.in", "out/x.out"], &[("info.toml", "a = 1\n")]);
}

#[test]
fn any_word_for_input_pairs_with_any_word_for_answer() {
    for (input, answer) in [
        ("ex_inputN.txt", "ex_outputN.txt"),
        ("inputN.in", "outputN.out"),
        ("inN.txt", "ansN.txt"),
        ("x.in.Na", "x.out.Na"),
        ("N.in", "N.sol"),
        ("inN", "outN"),
        ("N.dat", "N.res"),
        ("testInputN.TXT", "testExpectedN.TXT"),
        ("inputfileN.txt", "outputfileN.txt"),
        ("test_inputs/easy/N.txt", "test_answers/easy/N.txt"),
        ("time_out_N.txt", "time_out_N.ans"),
        ("built_in_N.in", "built_in_N.out"),
    ] {
        let [right, wrong] = ["1", "2"].map(|n| [input, answer].map(|name| name.replace('N', n)));
        check([&right[0], &right[1]], [&wrong[0], &wrong[1]], &[]);

        let root = folder([(&right[0], FOREST), (&right[1], "Bob Bob")]);
        run(root.path(), "solve . --write-answers . --force").expect(0);
        assert_eq!(read(&root, &right[1]), FOREST_ANSWER, "{input}");
        run(root.path(), &format!("verify {}", right[0])).expect(0);
    }
}

#[test]
fn names_that_differ_only_in_such_words_keep_their_own_answers() {
    check(["in_1.in", "in_1.out"], ["out_1.in", "out_1.out"], &[]);
    check(["1.in", "1.ans"], ["1.out.in", "1.out.ans"], &[]);
    let scratch = [("out.txt", "debug"), ("solution.txt", "Use a trie."), ("1.sol", "Editorial")];
    check(["1.in", "1.ans"], ["2.in", "2.ans"], &scratch);
}

#[test]
fn an_answer_that_is_named_as_its_neighbours_are_needs_an_input() {
    let root = folder([("1.in", FOREST), ("1.sol", FOREST_ANSWER), ("2.sol", FOREST_ANSWER)]);
    assert_holds(&run(root.path(), "verify .").expect(1), "./2.sol: no-input");
}

#[test]
fn a_pattern_names_any_other_layout() {
    for (pattern, input, answer) in [
        ("q*.txt:r*.txt", "Q1.txt", "r1.txt"),
        ("ask/*/*:say/*/*.json", "ask/a/1", "say/a/1.json"),
        ("*:*.key", "1", "1.key"),
    ] {
        let root = folder([(input, FOREST), ("README", "Hello")]);
        let with = |args: &str| run(root.path(), &format!("{args} --pattern {pattern}"));
        with("solve . --write-answers .").expect(0);
        assert_eq!(read(&root, answer), FOREST_ANSWER);
        assert_holds(&with("verify .").expect(0), "1 test: 1 ok\n1 other file");
        with(&format!("verify {input}")).expect(0);
        fs::write(root.path().join(input), "Hello").unwrap();
        assert_holds(&with("verify . --game forest").expect(1), "invalid");
    }
    for pattern in ["q*", "q*:r", "a*:A*", ":"] {
        assert_fails(run(Path::new("."), &format!("verify . --pattern {pattern}")), "INPUT:ANSWER");
    }
}

#[test]
fn description2code() {
    check(["1_input.txt", "1_output.txt"], ["2_input.txt", "2_output.txt"], &[]);
    let root =
        folder([("1_input.txt", "8 2 8\n4 4 4 4\n12 3..."), ("1_output.txt", SHARTI_ANSWER)]);
    assert_holds(
        &run(root.path(), "verify .").expect(1),
        "invalid: line 3, case 1: the input is cut short",
    );
}

#[test]
fn a_folder_that_happens_to_be_named_out_holds_inputs() {
    check(["out/1.in", "out/1.ans"], ["out/2.txt", "out/2.ans"], &[]);
}

#[test]
fn names_that_differ_in_letter_case_alone_keep_their_own_answers() {
    check(["A.in", "A.out"], ["a.in", "a.out"], &[]);
}

#[test]
fn tests_come_in_natural_order() {
    let tests = files(&["10.in", "b/1.in", "2.in", "1.in"].map(|name| (name, SHARTI)));
    let packed = ARCHIVERS[..5].iter().map(|(_, pack)| folder([("set", pack(&tests))]));
    let loose = folder(tests.iter().map(|(name, content)| (format!("set/{name}"), content)));
    for root in packed.chain([loose]) {
        let expected =
            ["1", "2", "10", "b/1"].map(|name| format!("set/{name}.in:1: Hamed\n")).concat();
        assert_eq!(run(root.path(), "solve set").expect(0), expected);
    }
}

#[test]
fn compressed_tests_pair_in_a_folder() {
    let root = folder([
        ("1.in.gz", pack::gzip(FOREST.as_bytes())),
        ("1.ans.zst", pack::zstd(b"Alice Alice")),
    ]);
    assert_holds(
        &run(root.path(), "verify .").expect(1),
        "case 2: ./1.ans.zst says \"Alice\", but Bob wins",
    );
}

#[test]
fn a_named_input_finds_its_answer_nearby() {
    let root = folder([
        ("t/1.in", FOREST),
        ("t/1.out", FOREST_ANSWER),
        ("t/2.out", ""),
        ("in/x", SHARTI),
        ("out/x", SHARTI_ANSWER),
    ]);
    for (paths, input) in [
        ("t/1.in", "t/1.in"),
        ("t/1.in t/1.out", "t/1.in"),
        ("in/x", "in/x"),
        ("in", "in/x"),
        ("in out in", "in/x"),
    ] {
        let report = run(root.path(), &format!("verify --format jsonl {paths}")).expect(0);
        assert_eq!(statuses(&report), [format!("{input} ok")], "{paths}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 5000, ..Default::default() })]

    #[test]
    fn a_written_answer_pairs_with_its_input(name in r"(in/|input/|out/|x/){0,2}(in|input|_input|Input|output|sol|x|0|7|\.in|\.IN|\.a|\.txt|\.gz){1,4}") {
        let answer = Layout::default().answer_name(name.as_bytes());
        if Layout::default().claim(name.as_bytes()).role != Role::Answer {
            prop_assert_eq!(Layout::default().pair(&[&name], &[&answer]), [(0, 0)], "{}", answer.escape_ascii());
        }
    }
}
