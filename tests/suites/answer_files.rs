//! `solve --write-answers`, and `-o` among the inputs.

use crate::common::run;
use crate::*;

#[test]
fn answers_are_named_by_the_layout_and_then_verify() {
    let names = [
        ("a/1.in", "a/1.ans"),
        ("tests/01", "tests/01.a"),
        ("input1.txt", "output1.txt"),
        ("x.in1", "x.out1"),
        ("input/input0.txt", "output/output0.txt"),
        ("in/in04", "out/in04"),
        ("in/x.in", "out/x.out"),
        ("1_input.txt", "1_output.txt"),
        ("big.txt", "big.ans"),
    ];
    let inputs = files(&names.map(|(input, _)| (input, FOREST)));
    let (loose, packed) = (folder(inputs.clone()), folder([("set.zip", pack::zip(&inputs))]));
    run(loose.path(), "solve . --write-answers .").expect(0);
    assert_eq!(run(packed.path(), "solve set.zip --write-answers new/answers").expect(0), "");
    for (_, answer) in names {
        assert_eq!(read(&loose, answer), FOREST_ANSWER);
        assert_eq!(read(&packed, &format!("new/answers/{answer}")), FOREST_ANSWER);
    }
    assert_holds(&run(loose.path(), "verify .").expect(0), "9 tests: 9 ok");
    run(loose.path(), "solve in --write-answers b/out").expect(0);
    assert_eq!(read(&loose, "b/out/in04"), FOREST_ANSWER);
}

#[test]
fn a_different_answer_is_replaced_only_by_force_and_a_bad_input_gets_none() {
    let root = folder([
        ("1.in", FOREST),
        ("1.ans", "mine"),
        ("2.in", SHARTI),
        ("2.ans", SHARTI_ANSWER),
        ("3.in", SHARTI),
    ]);
    let refused = run(root.path(), "solve . --write-answers .");
    assert_eq!(
        refused.stderr,
        "error: ./1.ans exists with other content; pass --force to replace it\nwrote 2 answer files under .\n"
    );
    refused.expect(2);
    assert_eq!((read(&root, "1.ans"), read(&root, "3.ans")), ("mine".into(), SHARTI_ANSWER.into()));
    fs::write(root.path().join("4.in"), paths(9000).0 + "x").unwrap();
    run(root.path(), "solve . --write-answers . --force").expect(2);
    assert_eq!(read(&root, "1.ans"), FOREST_ANSWER);
    assert_eq!(root.path().read_dir().unwrap().count(), 7);
}

#[test]
fn even_force_loses_no_input_and_no_other_answer() {
    let root =
        folder([("a/1.in", FOREST), ("a/1.txt", SHARTI), ("in/x", FOREST), ("out/x", SHARTI)]);
    assert_holds(
        &run(root.path(), "solve a --write-answers d --force").stderr,
        "the answers to both a/1.in and a/1.txt",
    );
    assert_holds(
        &run(root.path(), "solve in --write-answers out --force").stderr,
        "out/x is an input",
    );
    assert_eq!(
        (read(&root, "d/1.ans"), read(&root, "out/x")),
        (FOREST_ANSWER.into(), SHARTI.into())
    );
}

#[test]
fn no_name_places_a_file_outside_the_folder() {
    let names = ["../up.in", "/abs.in", "a\\..\\..\\..\\back.in"];
    let root = folder([("set.zip", pack::zip(&files(&names.map(|name| (name, SHARTI)))))]);
    run(root.path(), "solve set.zip --write-answers deep/er").expect(0);
    for answer in ["up.ans", "abs.ans", "a/back.ans"] {
        assert_eq!(read(&root, &format!("deep/er/{answer}")), SHARTI_ANSWER);
    }
}

#[test]
fn an_output_file_replaces_no_input_of_a_folder_and_is_no_test() {
    let zip = pack::zip(&files(&[("1.in", SHARTI)]));
    let root =
        folder([("1.in", FOREST.as_bytes()), ("more.zip", &zip), ("unclaimed", FOREST.as_bytes())]);
    for input in ["1.in", "more.zip", "unclaimed"] {
        for command in ["solve .", "solve . --shard 1/9", "verify ."] {
            assert_holds(
                &run(root.path(), &format!("{command} -o {input}")).stderr,
                "is also an input",
            );
        }
    }
    for _ in 0..2 {
        run(root.path(), "solve . --no-names -o results.txt").expect(0);
        assert_eq!(read(&root, "results.txt"), "Alice\nBob\nHamed\nAlice\nBob\n");
    }
}

#[test]
fn an_answer_file_that_is_there_is_the_one_written() {
    let root = folder([("1.in", FOREST), ("1.OUT", "stale"), ("ex_a1.in", SHARTI)]);
    assert_holds(&run(root.path(), "solve . --write-answers .").stderr, "1.OUT exists");
    run(root.path(), "solve . --write-answers . --force").expect(0);
    assert_eq!([read(&root, "1.OUT"), read(&root, "ex_a1.out")], [FOREST_ANSWER, SHARTI_ANSWER]);
    assert!(!root.path().join("1.ans").exists());
}

#[test]
fn several_paths_are_mirrored_from_the_folder_that_they_share() {
    let root = folder([("data/sample/1.in", FOREST), ("data/secret/1.in", SHARTI)]);
    for (paths, out) in
        [("data/sample data/secret", "a"), ("data/sample/1.in data/secret/1.in", "b")]
    {
        run(root.path(), &format!("solve {paths} --write-answers {out}")).expect(0);
        assert_eq!(read(&root, &format!("{out}/sample/1.ans")), FOREST_ANSWER);
        assert_eq!(read(&root, &format!("{out}/secret/1.ans")), SHARTI_ANSWER);
    }
}

#[test]
fn a_report_never_replaces_an_answer_that_it_checks() {
    let root = folder([("t/1.in", FOREST), ("t/1.ans", FOREST_ANSWER)]);
    for path in ["t", "t/1.in"] {
        run(root.path(), &format!("verify {path} -o t/1.ans")).expect(2);
        assert_eq!(read(&root, "t/1.ans"), FOREST_ANSWER);
    }
}
