//! Checkers, validators and references that are programs: their protocols, and each way to fail.

#![cfg(unix)]

mod common;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use grundy::InputError;
use grundy::internal::engine::{Bytes, Source};
use grundy::internal::problem::{CheckerSpec, ProgramReference, Reference, ValidatorSpec};
use grundy::process::{self, Error, Limits, Options, Sandbox};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

/// Small enough to be passed quickly. Only the scripts that never end come near the time limit.
const LIMITS: Limits = Limits { cpu: Duration::from_secs(20), memory: 64 << 20, output: 1_000_000 };

fn options() -> Options {
    process::use_launcher(env!("CARGO_BIN_EXE_grundy"));
    let mut options = Options::new(Sandbox::new(&[], &[]).ok());
    options.cache = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("grundy"));
    options
}

fn shell(script: &str) -> Vec<OsString> {
    ["sh", "-c", script, "helper"].map(Into::into).into()
}

fn source(folder: &TempDir, name: &str, text: &str) -> Vec<OsString> {
    fs::write(folder.path().join(name), text).unwrap();
    vec![folder.path().join(name).into()]
}

fn bytes(text: &str) -> Bytes<'static> {
    text.as_bytes().to_vec().into()
}

/// The checker's message, if it rejects the output `out` of the input `in`, whose answer is `ans`.
fn check(spec: CheckerSpec, limits: Limits) -> Result<Option<String>, InputError> {
    let checker = spec.build_within(&options(), limits).unwrap();
    let [answer, output] = ["ans", "out"].map(|text| text.as_bytes().to_vec().into());
    let mut comparison = checker.check(&bytes("in"), &answer, &output)?;
    Ok(comparison.mismatches.pop().map(|mismatch| mismatch.message.unwrap()))
}

fn testlib(script: &str) -> Result<Option<String>, InputError> {
    check(CheckerSpec::Testlib(shell(script)), LIMITS)
}

fn kattis(script: &str) -> Result<Option<String>, InputError> {
    check(CheckerSpec::Kattis(shell(script), vec!["a flag".into(), "7".into()]), LIMITS)
}

fn validate(spec: ValidatorSpec, limits: Limits) -> Result<Vec<String>, InputError> {
    spec.build_within(&options(), limits).unwrap().validate(&bytes("in"))
}

fn solve(command: &[OsString], options: &Options, limits: Limits) -> Result<Vec<u8>, InputError> {
    let reference = ProgramReference::within(command, options, limits).unwrap();
    Ok(reference.solve(Source::Bytes(bytes("in")))?.answer.to_text().to_vec())
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, InputError>, part: &str, cause: &str) {
    let error = result.unwrap_err();
    let message = error.to_string();
    assert!(!error.is_test_fault(), "{message}");
    assert!(message.starts_with(&format!("the {part} ")), "{message}");
    assert!(message.split_once(" failed: ").unwrap().1.contains(cause), "{message}");
}

#[test]
fn a_testlib_checker_gets_three_paths_and_tells_by_its_status() {
    let show = r#"echo $# $(cat "$1") $(cat "$2") $(cat "$3") $(cat) >&2; exit 1"#;
    for (script, message) in [
        ("echo ok fine >&2", None),
        (show, Some("3 in out ans")),
        ("printf '\\nwrong \\033[2J\\nmore' >&2; exit 2", Some(r"wrong \u{1b}[2J")),
        ("echo on standard output; exit 4", Some("on standard output")),
        ("exit 8", Some("exit status 8, with no message")),
        ("echo points 0.5 >&2; exit 7", Some("only partial points: points 0.5")),
        ("echo half >&2; exit 66", Some("only partial points: half")),
        ("echo 'partially correct (0)' >&2", Some("only partial points: partially correct (0)")),
    ] {
        assert_eq!(testlib(script).unwrap().as_deref(), message, "{script}");
    }
    for (script, cause) in [
        ("echo FAIL the jury is wrong >&2; exit 3", "exit status 3: FAIL the jury is wrong"),
        ("exit 5", "exit status 5"),
        (r"printf 'panic: oops\n\ngoroutine 1 [running]:' >&2; exit 2", "exception: panic: oops"),
        ("exit 42", "put kattis: before the checker"),
        ("no-such-command", "exit status 127"),
        ("printf \"thread 'main' panicked at a.rs:\\noops\\n\" >&2; exit 101", "101: oops"),
    ] {
        assert_fails(testlib(script), "checker", cause);
    }
}

#[test]
fn a_kattis_checker_reads_the_output_and_writes_to_its_folder() {
    let show = r#"echo $(cat "$1") $(cat "$2") $(cat) "$4,$5" > "$3"judgemessage.txt; exit 43"#;
    for (script, message) in [
        ("exit 42", None),
        (show, Some("in ans out a flag,7")),
        (r#": > "$3/judgemessage.txt"; echo hint > "$3/teammessage.txt"; exit 43"#, Some("hint")),
        ("echo on standard error >&2; exit 43", Some("on standard error")),
        (r#"ln -s "$2" "$3/judgemessage.txt"; exit 43"#, Some("exit status 43, with no message")),
    ] {
        assert_eq!(kattis(script).unwrap().as_deref(), message, "{script}");
    }
    assert_fails(kattis("exit 0"), "checker", "exit status 0, not 42 or 43");
    let script = r#"echo bad answer > "$3/judgeerror.txt"; exit 1"#;
    assert_fails(kattis(script), "checker", "exit status 1, not 42 or 43: bad answer");
}

#[test]
fn a_checker_gets_the_answer_as_plain_text_and_the_output_as_it_is() {
    let spec = CheckerSpec::Testlib(shell(r#"echo $(wc -c < "$2") $(wc -c < "$3") >&2; exit 1"#));
    let text = Vec::from("\u{feff}a\r\n").into();
    let comparison = spec.build(&options()).unwrap().check(&bytes(""), &text, &text).unwrap();
    assert_eq!(comparison.mismatches[0].message.as_deref(), Some("6 2"));
}

#[test]
fn nothing_of_one_check_reaches_the_next() {
    let script = r#"echo $(cat "$1" "$2" - | wc -c) >> "$3/judgemessage.txt"; exit 43"#;
    let checker = CheckerSpec::Kattis(shell(script), vec![]).build(&options()).unwrap();
    for len in [10, 5 << 20, 3, 100_000, 0] {
        let text = vec![b'x'; len];
        let comparison = checker.check(&text.clone().into(), &text.clone().into(), &text.into());
        assert_eq!(comparison.unwrap().mismatches[0].message, Some((3 * len).to_string()));
    }
}

#[test]
fn a_validator_accepts_with_0_or_42_and_objects_with_any_other_status() {
    let objection = |spec| validate(spec, LIMITS).unwrap().pop();
    assert_eq!(objection(ValidatorSpec::Program(shell("test $(cat) = in"))), None);
    assert_eq!(objection(ValidatorSpec::Program(shell("exit 42"))), None);
    assert_eq!(objection(ValidatorSpec::Kattis(shell("exit 42"))), None);
    for (spec, reason) in [
        (ValidatorSpec::Program(shell("echo FAIL n is 0 >&2; exit 3")), "rejects it: FAIL n is 0"),
        (ValidatorSpec::Program(shell("exit 1")), "rejects it: exit status 1, with no message"),
        (ValidatorSpec::Kattis(shell("echo n is 0; exit 43")), "rejects it: n is 0"),
        (ValidatorSpec::Kattis(shell("exit 0")), "only 42 means that an input is legal"),
    ] {
        assert!(objection(spec).unwrap().ends_with(reason), "{reason}");
    }
}

#[test]
fn a_failed_assert_is_an_objection_and_another_exception_is_no_wrong_answer() {
    if !common::has_tools(&["cc", "python3"]) {
        return;
    }
    let folder = TempDir::new().unwrap();
    let in_c = source(&folder, "a.c", "#include <assert.h>\nint main(int n) { assert(n > 9); }");
    let in_python = source(&folder, "a.py", "assert 1 > 9, 'n > 9'");
    for command in [&in_c, &in_python] {
        let objections = validate(ValidatorSpec::Program(command.clone()), LIMITS).unwrap();
        assert!(objections[0].contains("n > 9"), "{objections:?}");
    }
    let testlib = |command| check(CheckerSpec::Testlib(command), LIMITS);
    assert_fails(testlib(in_c), "checker", "killed by SIGABRT");
    assert_eq!(testlib(in_python).unwrap().unwrap(), "AssertionError: n > 9");
    let crash = source(&folder, "b.py", "1 / 0");
    assert_fails(testlib(crash), "checker", "uncaught exception: ZeroDivisionError");
}

#[test]
fn a_reference_gives_its_output_unless_it_exits_with_an_error() {
    let mut options = options();
    assert_eq!(solve(&shell("cat; echo ' it'"), &options, LIMITS).unwrap(), b"in it\n");
    let failed = solve(&shell("echo 5; echo too large >&2; exit 1"), &options, LIMITS);
    assert_fails(failed, "reference", "exit status 1: too large");

    // Of the parts, only the reference uses the problem's files, and none is built with sanitizers.
    (options.file_io, options.sanitize) = (Some("sum".into()), true);
    assert_eq!(solve(&shell("cp sum.in sum.out"), &options, LIMITS).unwrap(), b"in");
    assert_fails(solve(&shell("echo 5"), &options, LIMITS), "reference", "wrote no sum.out");
    let validator = ValidatorSpec::Program(shell("test $(cat) = in")).build(&options).unwrap();
    assert_eq!(validator.validate(&bytes("in")).unwrap(), [""; 0]);
}

#[test]
fn any_part_that_crashes_or_passes_a_limit_has_failed() {
    let brief = Limits { cpu: Duration::from_millis(100), ..LIMITS };
    let mut ways = vec![
        (shell("echo last words >&2; kill -SEGV $$"), LIMITS, "killed by SIGSEGV: last words"),
        (shell("kill -ABRT $$"), LIMITS, "killed by SIGABRT"),
        (shell("while :; do :; done"), brief, "used more than 100ms of CPU time"),
        (shell("sleep 1000"), brief, "was still waiting for something after 300ms"),
        (shell("yes"), LIMITS, "printed more than 1.0 MB"),
        (shell("head -c 200000000 /dev/zero | tail"), LIMITS, "used more than 64.0 MiB of memory"),
        (vec!["./no-such-program".into()], LIMITS, "cannot run ./no-such-program"),
    ];
    if common::can_confine() {
        ways.push((shell("yes > $TMPDIR/a"), LIMITS, "wrote more than 64.0 MiB to files"));
    }
    for (command, limits, cause) in ways {
        let command = || command.clone();
        assert_fails(check(CheckerSpec::Testlib(command()), limits), "checker", cause);
        assert_fails(check(CheckerSpec::Kattis(command(), vec![]), limits), "checker", cause);
        assert_fails(validate(ValidatorSpec::Program(command()), limits), "validator", cause);
        assert_fails(validate(ValidatorSpec::Kattis(command()), limits), "validator", cause);
        assert_fails(solve(&command(), &options(), limits), "reference", cause);
    }
}

#[test]
fn a_part_that_does_not_compile_is_not_built() {
    if !common::has_tools(&["cc"]) {
        return;
    }
    let folder = TempDir::new().unwrap();
    let command = source(&folder, "broken.c", "int main(");
    let errors = [
        CheckerSpec::Testlib(command.clone()).build(&options()).err(),
        ValidatorSpec::Program(command.clone()).build(&options()).err(),
        ProgramReference::new(&command, &options()).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::Build { .. }))), "{errors:?}");
}

#[test]
fn a_part_is_confined_like_a_program_under_test() {
    if !common::is_present_or_skip(common::can_confine(), "there is no sandbox") {
        return;
    }
    let folder = TempDir::new().unwrap();
    let script = format!(r#"echo > {}/a || echo > "$3" || exit 1"#, folder.path().display());
    assert!(testlib(&script).unwrap().unwrap().contains("Permission denied"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

/// A folder with one test, and an executable `part` with this script.
fn problem_with(script: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in [("1.in", "in\n"), ("1.ans", "in\n"), ("script", script)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    // A file that this process had open for writing could be busy when it is run.
    let make = "(echo '#!/bin/sh'; cat script) > part; chmod +x part";
    assert!(Command::new("sh").args(["-c", make]).current_dir(&folder).status().unwrap().success());
    folder
}

#[test]
fn a_failed_part_is_named_with_its_input_and_gives_status_2() {
    let folder = problem_with("kill -SEGV $$");
    for (command, part) in [
        ("judge 1.in --checker part -- cat", "checker"),
        ("judge 1.in --checker kattis:part -- cat", "checker"),
        ("judge 1.in --reference part -- cat", "reference"),
        ("verify . --validator part", "validator"),
        ("verify . --reference part", "reference"),
    ] {
        let run = common::run(folder.path(), command);
        let message = format!("1.in: the {part} ./part failed: killed by SIGSEGV");
        assert!(format!("{}{}", run.stdout, run.stderr).contains(&message), "{command}: {run:?}");
        run.expect(2);
    }
}

#[test]
fn an_interrupted_part_has_not_failed() {
    let folder = problem_with("");
    let started = folder.path().join("started");
    let script = format!("sh -c 'echo > {}; sleep 1000'", started.display());
    for flag in ["--checker", "--reference"] {
        let args = ["judge", "1.in", "--no-sandbox", flag, &script, "--", "cat"];
        let mut child = common::grundy(folder.path(), args).spawn().unwrap();
        while fs::remove_file(&started).is_err() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(5));
        }
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        let ended = child.wait_with_output().unwrap();
        let printed = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
        assert!(ended.status.code() == Some(130) && !printed.contains("failed"), "{printed}");
    }
}

#[test]
fn a_script_without_checktestdata_names_the_missing_command() {
    let folder = problem_with("");
    fs::write(folder.path().join("a.ctd"), "REGEX(\"in\") NEWLINE").unwrap();
    let mut verify = common::grundy(folder.path(), ["verify", ".", "--validator", "a.ctd"]);
    let run = common::finish(verify.env("PATH", folder.path()), b"");
    assert!(run.stderr.contains("a.ctd: a .ctd file needs checktestdata"), "{run:?}");
    run.expect(2);
}
