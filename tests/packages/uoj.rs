//! UOJ's packages.

use crate::{Read, Texts, assert_error, assert_unsupported, read};

const CONF: &str = "use_builtin_judger on
n_tests 3
n_ex_tests 2
n_sample_tests 1
input_pre e
input_suf in
output_pre e
output_suf out
time_limit 2
";

pub const BASE: &Texts<'_> = &[
    ("problem.conf", CONF),
    ("e1.in", "1\n"),
    ("e1.out", "1\n"),
    ("e2.in", "2\n"),
    ("e2.out", "2\n"),
    ("e3.in", "9\n"),
    ("e3.out", "9\n"),
    ("ex_e1.in", "3\n"),
    ("ex_e1.out", "3\n"),
    ("ex_e2.in", "4\n"),
    ("ex_e2.out", "4\n"),
    ("chk.cpp", "#include \"testlib.h\"\nint main() {}\n"),
    ("val.cpp", "int main() {}\n"),
    ("std.py", "print(input())\n"),
];

fn with_lines(lines: &str) -> Read {
    read(BASE, &[("problem.conf", &format!("{CONF}{lines}"))])
}

#[test]
fn limits_tests_and_programs() {
    let it = with_lines("point_score 25\npoint_score_3 50\ntime_limit_2 0.5\nmemory_limit_-1 8\n");
    let package = &it.package;
    let settings =
        (package.time_limit, package.memory_limit, package.output_limit, &package.reference);
    assert_eq!(it.show(settings), "(Fixed(2s), Some(268435456), Some(67108864), Some([std.py]))");
    assert_eq!(it.tests()[2..4], ["e3.in e3.out", "ex_e1.in ex_e1.out"]);
    assert_eq!(
        it.groups(),
        ["tests Sum [] 0:25 1:25 2:50", "sample Unscored [] 3:0", "extra Unscored [] 4:0"]
    );
    assert_eq!(
        it.each(|it| (it.time_limit, it.memory_limit))[1..4],
        ["(Some(500ms), None)", "(None, None)", "(None, Some(8388608))"]
    );
    assert_eq!(
        it.each(|it| (&it.checker, &it.validators))[4],
        "(Testlib([chk.cpp]), [Program([val.cpp])])"
    );
    assert_eq!(it.submissions(), ["std.py [AC] []"]);
}

#[test]
fn subtasks_and_their_dependencies() {
    assert_eq!(with_lines("n_subtasks 1\n").groups()[0], "1 AllOrNothing(100.0) [] 0:0 1:0 2:0");
    let subtasks = "n_subtasks 3\nsubtask_end_1 1\nsubtask_end_2 2\nsubtask_end_3 3\nsubtask_score 20\nsubtask_score_3 60\n";
    for (lines, needs) in [
        ("subtask_dependence_3 2\n", "[1]"),
        (
            "subtask_dependence_3 many\nsubtask_dependence_3_1 1\nsubtask_dependence_3_2 2\n",
            "[0, 1]",
        ),
    ] {
        let groups = with_lines(&[subtasks, lines].concat()).groups();
        assert_eq!(
            groups[1..3],
            ["2 AllOrNothing(20.0) [] 1:0".into(), format!("3 AllOrNothing(60.0) {needs} 2:0")]
        );
    }
}

#[test]
fn built_in_checkers() {
    for (name, expected) in [
        ("ncmp", "Tokens"),
        ("yesno", "IgnoreCase"),
        ("bcmp", "Exact"),
        ("rcmp4", "Float(0.0001)"),
        ("acmp", "KattisDefault([float_absolute_tolerance, 1.5e-6])"),
    ] {
        assert_eq!(
            with_lines(&format!("use_builtin_checker {name}")).each(|it| &it.checker)[0],
            expected
        );
    }
}

#[test]
fn what_is_not_supported_is_named() {
    for (line, words) in [
        ("interaction_mode on", "interactive"),
        ("submit_answer on", "output-only"),
        ("with_implementer on", "every submission"),
        ("use_builtin_judger off", "custom judger"),
        ("use_builtin_checker uncmp", "built-in checker \"uncmp\""),
    ] {
        assert_unsupported(BASE, &[("problem.conf", &format!("{CONF}{line}"))], words);
    }
}

#[test]
fn a_malformed_file_is_an_error_with_its_place() {
    for (lines, rest) in [
        ("memory_limit", "line 10: expected a key and one value"),
        ("memory_limit 1GB", "line 10: memory_limit: expected a positive number"),
        ("n_tests -1", "line 10: n_tests: "),
        ("n_tests 4000000000", "line 10: e4.in: there is no such file"),
        ("output_pre ../e", "line 2: ../e1.out: it lies outside the package"),
        ("n_subtasks 2", "line 10: n_subtasks: there is no subtask_end_1"),
        ("n_subtasks 2\nsubtask_end_1 4", "line 11: subtask_end_1: expected 0 to 3"),
        ("n_subtasks 1\nsubtask_dependence_1 5", "line 11: the group \"5\" does not exist"),
    ] {
        assert_error(
            BASE,
            ("problem.conf", &format!("{CONF}{lines}")),
            &format!("problem.conf: {rest}"),
        );
    }
}
