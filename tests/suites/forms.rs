//! Files as people save them give the clean file's result, and `--strict` reports each form.

use crate::common::{finish, grundy, run};
use crate::*;

type Form = fn(&str) -> Vec<u8>;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
}

/// Each form of inputs and answers alike, with what `--strict` says of it.
const FORMS: &[(&str, Form)] = &[
    ("line 1: CRLF line ends", |text| text.replace('\n', "\r\n").into()),
    ("line 1: lone CR line ends", |text| text.replace('\n', "\r").into()),
    ("line 2: CRLF line ends", |text| {
        text.replacen('\n', "\r", 1).replacen('\n', "\r\n", 1).into()
    }),
    ("no final newline", |text| text.trim_end().into()),
    ("line 1: a blank line", |text| format!("\n{text}").into()),
    ("line 2: a blank line", |text| text.replace('\n', "\n\n").into()),
    ("line 1: an extra space", |text| text.replace('\n', " \n").into()),
    ("line 2: an extra space", |text| text.replacen('\n', "\n  ", 1).into()),
    ("a tab", |text| text.replace(' ', "\t").replace('\n', "\t\n").into()),
    ("no-break space", |text| text.replace(' ', "\u{a0}").replace('\n', "\u{3000}\n").into()),
    ("line 1: a UTF-8 byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("line 1: a UTF-16LE byte-order mark", |text| utf16(text, u16::to_le_bytes)),
    ("line 1: a UTF-16BE byte-order mark", |text| utf16(text, u16::to_be_bytes)),
    ("Ctrl-Z", |text| format!("{text}\x1a").into()),
    ("NUL", |text| format!("{text}\0\0\0").into()),
];
const INPUT_FORMS: &[(&str, Form)] = &[
    ("a leading zero", |text| text.replace(' ', " 00").into()),
    ("an extra space", |text| text.replace(' ', "  ").into()),
    ("line 1: a title line", |text| format!("Input 1\n\n输入 #1\n# 2 3\n{text}").into()),
];
const ANSWER_FORMS: &[Form] =
    &[|text| text.to_uppercase().into(), |text| text.replace('\n', " ").into()];

/// Inputs and their answers: two that are read whole, and one that is mapped and cut into blocks.
fn samples() -> [(String, String); 3] {
    let large =
        (format!("60000\n{}", "2 1\n1 2\n2 0\n".repeat(30_000)), FOREST_ANSWER.repeat(30_000));
    [(FOREST.into(), FOREST_ANSWER.into()), (SHARTI.into(), SHARTI_ANSWER.into()), large]
}

#[test]
fn every_form_of_input_gives_the_clean_result_from_a_file_or_a_pipe() {
    for (input, answer) in samples() {
        for (flaw, form) in FORMS.iter().chain(INPUT_FORMS) {
            let bytes = form(&input);
            let root = folder([("set/any.Name", &bytes)]);
            for (path, piped) in [("set/any.Name", &[][..]), ("set", &[]), ("-", &bytes)] {
                let solved = finish(&mut grundy(root.path(), ["solve", "--no-names", path]), piped);
                assert!(solved.expect(0) == answer, "{flaw}, from {path}");
            }
        }
    }
}

#[test]
fn every_form_of_answer_gives_the_clean_result_from_a_file_or_a_pipe() {
    for (input, answer) in samples() {
        for form in FORMS.iter().map(|(_, form)| form).chain(ANSWER_FORMS) {
            let tests =
                vec![("in/1".into(), input.clone().into()), ("out/1".into(), form(&answer))];
            let root = folder(tests.clone());
            assert_holds(&run(root.path(), "verify .").expect(0), "1 test: 1 ok");
            assert_holds(
                &finish(&mut grundy(root.path(), ["verify", "-"]), &pack::tar(&tests)).expect(0),
                "1 test: 1 ok",
            );
        }
    }
}

#[test]
fn strict_reports_every_form_and_passes_the_clean_file() {
    for (input, answer) in [(FOREST, FOREST_ANSWER), (SHARTI, SHARTI_ANSWER)] {
        run(folder([("1.in", input), ("1.ans", answer)]).path(), "verify --strict .").expect(0);
        for (flaw, form) in FORMS.iter().chain(INPUT_FORMS) {
            let root = folder([("1.in", form(input)), ("1.ans", answer.into())]);
            assert_holds(&run(root.path(), "verify --strict .").expect(1), flaw);
        }
    }
}

#[test]
fn strict_fails_an_answer_on_which_a_judge_would_fail_right_programs() {
    for (answer, flaw) in [
        (b"alice\nbob\n".to_vec(), "a name in another letter case"),
        ("\u{feff}Alice\nBob\n".into(), "a UTF-8 byte-order mark"),
        (utf16(FOREST_ANSWER, u16::to_le_bytes), "a UTF-16LE byte-order mark"),
        ("Alice\u{a0}\nBob\n".into(), "a no-break or full-width space"),
        ("Alice\nBob\n\x1a".into(), "a trailing NUL or Ctrl-Z"),
    ] {
        let root = folder([("1.in", FOREST.into()), ("1.ans", answer)]);
        run(root.path(), "verify .").expect(0);
        let report = run(root.path(), "verify --strict .").expect(1);
        assert_holds(&report, &format!("./1.in: invalid: ./1.ans has {flaw}"));
    }
}

#[test]
fn utf16_without_its_mark_is_named() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let unmarked = |text| utf16(text, unit).split_off(2);
        for tests in [
            [("1.in", FOREST.into()), ("1.ans", unmarked(FOREST_ANSWER))],
            [("1.in", unmarked(FOREST)), ("1.ans", FOREST_ANSWER.into())],
            [("big", unmarked(FOREST)), ("big.ans", FOREST_ANSWER.into())],
        ] {
            let report = run(folder(tests).path(), "verify .").expect(1);
            assert_holds(&report, "it is UTF-16 without a byte-order mark");
        }
    }
}

#[test]
fn numbers_on_other_lines_need_the_game_and_are_not_strict() {
    let root = folder([
        ("1.in", FOREST.replace('\n', " ").trim_end().to_owned() + "\n"),
        ("1.ans", FOREST_ANSWER.into()),
    ]);
    run(root.path(), "verify --game forest .").expect(0);
    assert_holds(
        &run(root.path(), "verify --game forest --strict .").expect(1),
        "line 1: 9 numbers on the line instead of 1",
    );
}

#[test]
fn strict_follows_the_layout_across_blocks() {
    let edges: String = (1..50_000).map(|v| format!("{v} {}\n", v + 1)).collect();
    let clean = format!("2\n50000 49999\n{edges}50000 49999\n{edges}");
    let flawed =
        format!("2\n50000 49999\n{edges}50000 49999\n{}", edges.replace("\n40000 ", "\n40000\n"));
    let tests = files(&[
        ("1.in", &clean),
        ("2.in", &flawed),
        ("1.ans", "Alice Alice"),
        ("2.ans", "Alice Alice"),
    ]);
    for root in [folder([("set", pack::zip(&tests))]), folder([("set", pack::tar(&tests))])] {
        let report = run(root.path(), "verify --strict -j3 set").expect(1);
        let expected = "set/2.in: invalid: line 90002: 1 number on the line instead of 2\n2 tests: 1 ok, 1 invalid\n";
        assert!(report.starts_with(expected), "{report}");
    }
}
