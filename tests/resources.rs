//! What judging holds on to. These tests measure and limit their whole process, so they are apart.

#![cfg(target_os = "linux")]

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use grundy::internal::engine::{Source, Spool};
use grundy::internal::problem::{CheckerSpec, Problem, ProgramReference};
use grundy::process::{self, Input, Limits, Options, Program, Runner, Verdict};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

fn shell(script: &str) -> Vec<OsString> {
    process::use_launcher(env!("CARGO_BIN_EXE_grundy"));
    ["sh", "-c", script, "name"].map(Into::into).into()
}

fn runner(script: &str, options: Options) -> Runner {
    let limits = Limits { cpu: Duration::from_secs(100), output: 1 << 30, ..Limits::default() };
    Runner::new(Program::prepare_with(&shell(script), options).unwrap(), limits).unwrap()
}

fn peak_megabytes() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<u64>().unwrap() / 1000
}

#[test]
fn a_test_far_larger_than_the_memory_bound_is_judged_within_it() {
    let plain = Options::new(None);
    let mut with_files = plain.clone();
    with_files.file_io = Some("a".into());
    let reference = Arc::new(ProgramReference::new(&shell("cat"), &plain).unwrap());
    let long_words = ("x".repeat(99) + " ").repeat(10_000);
    let compare = CheckerSpec::Testlib(shell(r#"cmp "$2" "$3""#));
    // The test is 100 copies of a megabyte.
    for (megabyte, script, options, checker, verdict) in [
        (long_words.clone(), r"tr ' ' '\n'", &plain, CheckerSpec::Tokens, Verdict::Accepted),
        (long_words.clone() + "\n", r"tr '\n' ' '", &plain, CheckerSpec::Tokens, Verdict::Accepted),
        (long_words.clone(), "cat; echo y", &plain, CheckerSpec::Exact, Verdict::WrongAnswer),
        (long_words.clone(), "cp a.in a.out", &with_files, compare, Verdict::Accepted),
        ("x".repeat(1 << 20), "tr x X", &plain, CheckerSpec::IgnoreCase, Verdict::Accepted),
        ("1".repeat(1 << 20), "cat; echo 1", &plain, CheckerSpec::Float(0.1), Verdict::WrongAnswer),
    ] {
        let mut input = Spool::default();
        (0..100).for_each(|_| input.write_all(megabyte.as_bytes()).unwrap());
        let problem = Problem::new(reference.clone()).with_checker(checker.build(options).unwrap());
        let test = problem.reference().solve(Source::Bytes(input.finish().unwrap())).unwrap();
        let runner = runner(script, options.clone());
        let judgement = problem.judge(&test, &runner, runner.limits(), &|| false).unwrap();
        assert_eq!(judgement.verdict, verdict, "{script}");
        assert!(peak_megabytes() < 64, "{script}: {} MB", peak_megabytes());
    }
}

#[test]
fn hundreds_of_runners_share_a_bounded_number_of_launchers() {
    let limit = Rlimit { current: Some(1024), ..getrlimit(Resource::Nofile) };
    setrlimit(Resource::Nofile, limit).unwrap();
    // A program prints its own number, and the process of its launcher.
    let script = |number| format!("echo {number} $PPID");
    let runners: Vec<_> = (0..600).map(|it| runner(&script(it), Options::new(None))).collect();
    let mut launchers = Vec::new();
    for (number, runner) in runners.iter().enumerate().chain(runners.iter().enumerate().take(50)) {
        let printed = String::from_utf8(runner.run(Input::Bytes(b"")).unwrap().stdout).unwrap();
        launchers.push(printed.trim().strip_prefix(&format!("{number} ")).unwrap().to_owned());
    }
    launchers.sort();
    launchers.dedup();
    let alive = || launchers.iter().filter(|it| fs::exists(format!("/proc/{it}")).unwrap()).count();
    assert!((100..=256).contains(&alive()), "{}", alive());
    drop(runners);
    assert_eq!(alive(), 0);
}
