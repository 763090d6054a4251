//! The Kattis format, in its legacy version and in the current one.

use std::path::Path;

use grundy::internal::package::Expectation;
use grundy::process::Verdict::{
    Accepted, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
};

use crate::{Texts, assert_error, assert_unsupported, read, with};

pub const BASE: &Texts<'_> = &[
    ("problem.yaml", ""),
    ("data/sample/1.in", "1\n"),
    ("data/sample/1.ans", "1\n"),
    ("data/secret/a/10.in", "2\n"),
    ("data/secret/a/10.ans", "2\n"),
    ("data/secret/a/9.in", "3\n"),
    ("data/secret/a/9.ans", "3\n"),
    ("data/secret/b/1.in", "4\n"),
];
const CURRENT: (&str, &str) = ("problem.yaml", "problem_format_version: 2025-09\n");
const CURRENT_SCORING: (&str, &str) =
    ("problem.yaml", "problem_format_version: 2025-09\ntype: scoring\n");
const LEGACY_SCORING: (&str, &str) = ("problem.yaml", "type: scoring\n");

#[test]
fn tests_come_in_the_order_of_their_bytes_and_in_their_folders_groups() {
    let it = read(
        BASE,
        &[("data/invalid_input/1.in", ""), ("data/secret/a/9.desc", ""), ("attachments/1.in", "")],
    );
    let tests = [
        "data/sample/1.in data/sample/1.ans",
        "data/secret/a/10.in data/secret/a/10.ans",
        "data/secret/a/9.in data/secret/a/9.ans",
        "data/secret/b/1.in -",
    ];
    assert_eq!(it.tests(), tests);
    assert_eq!(
        it.groups(),
        ["sample Unscored [] 0:0", "secret/a Unscored [] 1:0 2:0", "secret/b Unscored [] 3:0"]
    );
    assert_eq!(it.package.skipped, ["attachments/1.in: not among the package's tests"]);
    assert!(it.package.unsupported.is_empty());
}

#[test]
fn limits() {
    let ini = ("domjudge-problem.ini", "name = x\ntimelimit = '2.5'\n");
    let rule = |multiplier, resolution| {
        format!("FromAccepted {{ multiplier: {multiplier}, resolution: {resolution} }}")
    };
    let multipliers = "problem_format_version: 2023-07-draft\nlimits:\n  time_resolution: 0.5\n  time_multipliers:\n    ac_to_time_limit: 3\n";
    for (changes, expected) in [
        (&[][..], rule("5.0", "1s")),
        (&[CURRENT], rule("2.0", "1s")),
        (&[("problem.yaml", "limits:\n  time_multiplier: 4\n")], rule("4.0", "1s")),
        (&[("problem.yaml", multipliers)], rule("3.0", "500ms")),
        (&[ini], "Fixed(2.5s)".into()),
        (&[ini, (".timelimit", "3\n")], "Fixed(3s)".into()),
        (
            &[(".timelimit", "3\n"), ("problem.yaml", "limits: {time_limit: 0.25}")],
            "Fixed(250ms)".into(),
        ),
    ] {
        assert_eq!(format!("{:?}", read(BASE, changes).package.time_limit), expected);
    }
    assert_eq!(format!("{:?}", read(&BASE[1..], &[ini]).package.time_limit), "Fixed(2.5s)");
    for (text, limits) in [
        ("limits:\n", (Some(2 << 30), None)),
        ("limits: {memory: 64, output: 3}", (Some(64 << 20), Some(3 << 20))),
    ] {
        let package = read(BASE, &[("problem.yaml", text)]).package;
        assert_eq!((package.memory_limit, package.output_limit), limits);
    }
}

#[test]
fn legacy_flags_are_handed_down() {
    let it = read(
        BASE,
        &[
            ("problem.yaml", "validator_flags: case_sensitive\n"),
            (
                "data/secret/testdata.yaml",
                "output_validator_flags: float_tolerance 1e-6\ninput_validator_flags: n=5 m=6\n",
            ),
            ("data/secret/b/testdata.yaml", "output_validator_flags: ''\n"),
            ("input_format_validators/old.py", ""),
            ("input_validators/format.ctd", ""),
            ("input_validators/format.viva", ""),
            ("input_validators/shared.h", ""),
            ("output_validators/unused.cpp", ""),
        ],
    );
    let (plain, float) = (
        "KattisDefault([case_sensitive])",
        "KattisDefault([case_sensitive, float_tolerance, 1e-6])",
    );
    assert_eq!(it.each(|it| &it.checker), [plain, float, float, plain]);
    let validators = "[Kattis([input_format_validators/old.py, n=5, m=6]), Checktestdata(input_validators/format.ctd)]";
    assert_eq!(it.each(|it| &it.validators)[3], validators);
    let skipped = [
        "input_validators/format.viva: Viva is not supported",
        "output_validators/unused.cpp: problem.yaml does not say `validation: custom`",
    ];
    assert_eq!(it.package.skipped, skipped);
}

#[test]
fn current_arguments_keep_their_spelling_and_may_be_one_tests_or_one_validators() {
    let it = read(
        BASE,
        &[
            CURRENT,
            (
                "data/secret/test_group.yaml",
                "output_validator_args: [1e9, 007, a b]\ninput_validator_args:\n  one: [--n, 1.50]\n",
            ),
            ("data/secret/a/9.yaml", "output_validator_args: []\ninput_validator_args: [all]\n"),
            ("input_validators/one.py", ""),
            ("input_validators/two/main.cpp", ""),
            ("output_validator/check.cpp", ""),
            ("output_validator/check.h", ""),
        ],
    );
    assert_eq!(
        it.each(|it| &it.checker)[1..3],
        ["Kattis([output_validator], [1e9, 007, a b])", "Kattis([output_validator], [])"]
    );
    let validators = [
        "[Kattis([input_validators/one.py, --n, 1.50]), Kattis([input_validators/two])]",
        "[Kattis([input_validators/one.py, all]), Kattis([input_validators/two, all])]",
    ];
    assert_eq!(it.each(|it| &it.validators)[1..3], validators);
    let legacy =
        read(BASE, &[("problem.yaml", "validation: custom\n"), ("output_validators/v/v.cpp", "")]);
    assert_eq!(legacy.each(|it| &it.checker)[0], "Kattis([output_validators/v], [])");
}

#[test]
fn legacy_points_follow_the_default_grader() {
    let scored = |secret, a| {
        read(
            BASE,
            &[
                LEGACY_SCORING,
                ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\n"),
                ("data/secret/testdata.yaml", secret),
                ("data/secret/a/testdata.yaml", a),
            ],
        )
    };
    for (a, expected) in [
        ("grader_flags: min", "secret/a AllOrNothing(30.0) [] 1:0 2:0"),
        ("grader_flags: sum", "secret/a Sum [] 1:30 2:30"),
        ("grader_flags: avg", "secret/a Sum [] 1:15 2:15"),
        ("grader_flags: max\naccept_score: '7'", "secret/a Max [] 1:7 2:7"),
    ] {
        let groups = ["sample Unscored [] 0:0", expected, "secret/b AllOrNothing(30.0) [] 3:0"];
        assert_eq!(scored("accept_score: 30", a).groups(), groups);
    }
    assert_eq!(
        scored("on_reject: break", "grader_flags: min").groups()[2],
        "secret/b AllOrNothing(1.0) [1] 3:0"
    );
    for (secret, a, reason) in [
        ("grader_flags: max", "", "data/secret does not add up its groups"),
        ("", "on_reject: break", "data/secret/a counts its tests up to the first failure"),
        ("", "reject_score: -1", "data/secret/a has a score for a failed test"),
    ] {
        let it = scored(secret, a);
        assert_eq!(it.package.skipped, [format!("its points: {reason}")]);
        assert_eq!(it.groups(), read(BASE, &[]).groups());
    }
}

#[test]
fn current_points_are_shares_of_a_maximum() {
    let third = 100.0 / 3.0;
    assert_eq!(
        read(BASE, &[CURRENT_SCORING]).groups()[1],
        format!("secret Sum [] 1:{third} 2:{third} 3:{third}")
    );
    let it = read(
        BASE,
        &[
            CURRENT_SCORING,
            (
                "data/secret/a/test_group.yaml",
                "max_score: 40\nscore_aggregation: sum\nrequire_pass: sample\n",
            ),
            ("data/secret/b/testdata.yaml", "scoring:\n  score: 60\n  require_pass: [secret/a]\n"),
        ],
    );
    assert_eq!(
        it.groups()[1..],
        ["secret/a Sum [0] 1:20 2:20", "secret/b AllOrNothing(60.0) [0, 1] 3:0"]
    );
    let it =
        read(BASE, &[CURRENT_SCORING, ("data/secret/test_group.yaml", "max_score: unbounded")]);
    assert_eq!(it.package.skipped, ["its points: data/secret has no max_score"]);
}

#[test]
fn submissions_are_held_to_their_folders_and_to_their_rules() {
    let submissions = with(
        BASE,
        &[
            ("submissions/accepted/a.cpp", ""),
            ("submissions/accepted/b.kt", ""),
            ("submissions/accepted/c/main.py", ""),
            ("submissions/other/d.py", ""),
            ("submissions/time_limit_exceeded/e.py", ""),
        ],
    );
    let legacy = read(&submissions, &[]);
    let expected = [
        "submissions/accepted/a.cpp [AC] []",
        "submissions/accepted/c [AC] []",
        "submissions/time_limit_exceeded/e.py [TLE,WA,AC] [TLE]",
    ];
    assert_eq!(legacy.submissions(), expected);
    let skipped = [
        "submissions/accepted/b.kt: it is in no known language",
        "submissions/other/d.py: its folder has no known meaning",
    ];
    assert_eq!(legacy.package.skipped, skipped);
    assert_eq!(
        read(&submissions, &[CURRENT]).submissions()[2],
        "submissions/time_limit_exceeded/e.py [TLE,AC] [TLE]"
    );

    let rules = "time_limit_exceeded:\n  permitted: [AC, TLE, RTE]\n'*/{d,x}.py':\n  permitted: [WA, TLE]\n  required: [WA]\n  score: 5\n";
    let ruled = read(&submissions, &[CURRENT, ("submissions/submissions.yaml", rules)]);
    let expected = [
        "submissions/other/d.py [TLE,WA] [WA]",
        "submissions/time_limit_exceeded/e.py [AC,TLE,RE,MLE] [TLE]",
    ];
    assert_eq!(ruled.submissions()[2..], expected);
    assert_eq!(
        ruled.package.skipped[0],
        r#"submissions/submissions.yaml: "score" of "*/{d,x}.py" is not applied"#
    );
}

#[test]
fn the_nearest_folder_says_what_is_expected() {
    for (path, verdicts, is_met) in [
        ("a.cpp", &[Accepted][..], true),
        ("wrong_answer", &[WrongAnswer], false),
        ("wrong_answer/accepted/x/a.cpp", &[Accepted], true),
        ("wrong_answer/a.cpp", &[Accepted, WrongAnswer], true),
        ("wrong_answer/a.cpp", &[Accepted], false),
        ("wrong_answer/a.cpp", &[WrongAnswer, TimeLimit], false),
        ("wrong_answer/a.cpp", &[OutputLimit], false),
        ("time_limit_exceeded/a.cpp", &[WrongAnswer, TimeLimit], true),
        ("time_limit_exceeded/a.cpp", &[TimeLimit, RuntimeError], false),
        ("run_time_error/a.cpp", &[TimeLimit, MemoryLimit], true),
        ("run_time_error/a.cpp", &[OutputLimit], false),
    ] {
        let expectation = Expectation::of_path(Path::new(path));
        assert_eq!(expectation.is_met_by(verdicts.iter().copied()), is_met, "{path} {verdicts:?}");
    }
}

#[test]
fn what_is_not_supported_is_named() {
    let (custom, validator) =
        (("problem.yaml", "validation: custom"), ("output_validators/v.cpp", ""));
    for (changes, words) in [
        (&[("problem.yaml", "validation: custom interactive"), validator][..], "interactive"),
        (&[("problem.yaml", "validation: custom score"), validator], "gives the scores"),
        (&[("problem.yaml", "type: [scoring, multi-pass]")], "multi-pass"),
        (&[("problem.yaml", "type: submit-answer")], "output-only"),
        (&[("problem.yaml", "problem_format_version: 2099-01")], "unknown version"),
        (&[CURRENT_SCORING, ("output_validator/v.py", "open('score.txt')")], "gives the scores"),
        (&[custom, validator, ("output_validators/w.cpp", "")], "several output validators"),
        (
            &[custom, ("output_validators/v/build", ""), ("output_validators/v/v.c", "")],
            "build or run script",
        ),
        (&[custom, ("output_validators/v.hs", "")], "no known language"),
        (&[("data/secret/testdata.yaml", "grading: custom")], "custom grader"),
        (&[("data/secret/test_group.yaml", "args: [a]")], "arguments"),
        (&[("data/sample/1.files/map.txt", "")], "files for the program"),
        (&[("include/cpp/driver.cpp", "")], "every submission"),
        (&[("static_validator/v.py", "")], "static validator"),
        (&[("domjudge-problem.ini", "special_run = run")], "judge's own program"),
        (
            &[("problem.yaml", "constants: {n: 5}"), ("input_validators/v.ctd", "INT(1, {{n}})")],
            "v.ctd needs constants",
        ),
    ] {
        assert_unsupported(BASE, changes, words);
    }
    assert_unsupported(&[CURRENT, ("submissions/accepted/a.py", "")], &[], "no tests");
}

#[test]
fn a_malformed_file_is_an_error_with_its_place() {
    let scoring = with(BASE, &[CURRENT_SCORING]);
    let group = "data/secret/test_group.yaml";
    for (file, text, rest) in [
        ("problem.yaml", "name: a\nlimits: [\n", "line 2: "),
        ("problem.yaml", "limits:\n\tmemory: 1\n", "line 2: "),
        (
            "problem.yaml",
            "limits:\n  output: 1\n  memory: lots\n",
            "line 3: expected a positive number, but found \"lots\"",
        ),
        ("problem.yaml", "limits:\n  time_limit: -1\n", "line 2: expected a positive number"),
        ("problem.yaml", "limits:\n  time_limit: 1e300\n", "line 2: expected a positive number"),
        ("problem.yaml", "name: a\ntype: quiz\n", "line 2: \"quiz\" is no kind"),
        ("problem.yaml", "name: a\nvalidation: custom\n", "line 2: the validation is custom, but"),
        (".timelimit", "soon\n", "line 1: expected a positive number"),
        ("domjudge-problem.ini", "\ntimelimit=0\n", "line 2: expected a positive number"),
        (group, "\nmax_score: many\n", "line 2: expected a number of points"),
        (group, "\nscore_aggregation: mean\n", "line 2: expected pass-fail, sum or min"),
        (group, "\nrequire_pass: secret/z\n", "line 2: \"secret/z\" is no earlier group"),
        ("data/sample/1.yaml", "\ninput_validator_args: [[a]]\n", "line 2: "),
        ("submissions/submissions.yaml", "accepted:\n  permitted: [OK]\n", "line 2: "),
        ("data/sample/2.ans", "", "it is an answer without an input"),
    ] {
        assert_error(&scoring, (file, text), &format!("{file}: {rest}"));
    }
}
