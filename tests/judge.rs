//! `grundy judge`, and how it and `stress` end when they are interrupted.

#![cfg(unix)]

mod common;
mod programs;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use common::run;
use programs::{folder_of, records, run_on, solution, source};
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use tempfile::{TempDir, tempdir};

/// Its answers are Alice, Bob and Alice.
const THREE_CASES: &str = "3\n1 0\n2 0\n2 1\n1 2\n";

#[test]
fn each_fault_gets_its_verdict_and_its_reason() {
    let folder = folder_of(&[("a.in", THREE_CASES)]);
    for (script, verdict, reason) in [
        ("echo Alice Alice Alice", "WA", "case 2: expected Bob, found Alice"),
        ("echo Alice Bob", "WA", "case 3: expected Alice, found the end of the output"),
        ("echo Alice Bob Alice Bob", "WA", "case 4: expected the end of the output, found Bob"),
        ("echo alice", "WA", "case 1: expected Alice, found alice, which is no player's name"),
        (
            r"printf 'Alice\n\377\000\033[2J'",
            "WA",
            r"case 2: expected Bob, found \xff\u{0}\u{1b}[2J, which is no player's name",
        ),
        (
            "echo Alice; echo sg = 3; echo Bob Alice",
            "WA",
            r#"case 2: expected Bob, found sg, which is no player's name, in the line "sg = 3""#,
        ),
        ("echo Alice Bob Alice; kill -SEGV $$", "RE", "killed by SIGSEGV"),
        ("yes Alice", "OLE", "printed more than 16.0 MB"),
        ("while :; do :; done", "TLE", "used more than 300ms of CPU time"),
        ("sleep 600 & sleep 600", "TLE", "was still waiting for something after 900ms"),
    ] {
        let report =
            run_on(folder.path(), "judge a.in --time-limit 300ms", &["sh", "-c", script]).expect(1);
        let line = report.lines().next().unwrap();
        assert!(
            line.starts_with(verdict) && line.ends_with(&format!("a.in: {reason}")),
            "{report}"
        );
    }
    run_on(folder.path(), "judge a.in", &["printf", r"\n Alice\r\nBob\tAlice"]).expect(0);
}

#[test]
fn tests_run_in_parallel_and_are_reported_in_order() {
    let folder =
        folder_of(&[("t/1.in", "1\n1 0\n"), ("t/2.in", "1\n2 0\n"), ("t/10.in", "1\n3 0\n")]);
    // The first test ends only after the last one has started.
    let script =
        "read t; read n m; touch log/$n; until [ -e log/3 ]; do sleep 0.01; done; echo Alice";
    fs::create_dir(folder.path().join("log")).unwrap();
    let flags = "judge t --allow-write log -j 3 --time-limit 20s --format jsonl";
    let run = run_on(folder.path(), flags, &["sh", "-c", script]);
    assert!(run.stderr.starts_with("3 tests: 2 AC, 1 WA\nslowest: "), "{run:?}");
    let records = records(&run.expect(1));
    let field = |name| records.iter().map(|it| it[name].as_str().unwrap()).collect::<Vec<_>>();
    assert_eq!(field("file"), ["t/1.in", "t/2.in", "t/10.in"]);
    assert_eq!(field("verdict"), ["AC", "WA", "AC"]);
    for measure in ["cpu_ms", "wall_ms", "memory_bytes"] {
        assert!(records[0][measure].as_f64() > Some(0.0), "{measure}");
    }
}

#[test]
fn the_shards_of_an_archive_hold_each_test_once() {
    let folder = tempdir().unwrap();
    run(folder.path(), "gen forest --suite tests.zip").expect(0);
    let files = |flags: &str| {
        let flags = format!("judge tests.zip --format jsonl {flags}");
        let records = records(&run_on(folder.path(), &flags, &[solution("forest")]).expect(0));
        records.into_iter().map(|record| record["file"].clone()).collect::<Vec<_>>()
    };
    let shards = ["--shard 1/3", "--shard 2/3", "--shard 3/3"].map(files);
    assert!(shards.iter().all(|shard| !shard.is_empty()));
    assert_eq!(shards.concat(), files(""));
}

#[test]
fn no_test_is_a_failure_but_an_empty_shard_is_not() {
    let folder = folder_of(&[("t/notes.md", "none"), ("u/1.in", THREE_CASES)]);
    for args in ["judge t", "judge t --shard 1/2"] {
        assert!(run_on(folder.path(), args, &["true"]).stderr.contains("no test found"));
    }
    assert_eq!(run_on(folder.path(), "judge u --shard 1/9", &["true"]).expect(0), "0 tests\n");
}

#[test]
fn a_program_reads_the_clean_form_of_an_untidy_test() {
    for (untidy, clean) in [
        ("\u{feff}Input\r\n1\r\n\r\n002\t1\r\n1 \u{a0}2", "1\n2 1\n1 2\n"),
        ("2 1 1\r1 1 2 2", "2 1 1\n1 1 2 2\n"),
        ("1\n\n2 1 1\n1 1 2 2", "2 1 1\n1 1 2 2\n"),
    ] {
        let folder = folder_of(&[("a.in", untidy)]);
        run_on(folder.path(), "judge a.in --allow-write .", &["sh", "-c", "cat >read"]).expect(1);
        assert_eq!(fs::read_to_string(folder.path().join("read")).unwrap(), clean);
    }
}

#[test]
fn a_bad_test_is_named_and_the_others_still_run() {
    let folder = folder_of(&[("t/1.in", "1\n2 1\n1 1\n"), ("t/2.in", THREE_CASES)]);
    let report = run_on(folder.path(), "judge t", &[solution("forest")]).expect(1);
    assert!(report.contains("t/1.in: line 3, case 1: edge 1 1 is a loop"), "{report}");
    assert!(report.contains("2 tests: 1 AC, 1 invalid"), "{report}");
    run_on(folder.path(), "judge t/2.in missing.in", &[solution("forest")]).expect(2);
}

#[test]
fn a_lone_source_needs_no_dashes_and_may_lie_in_a_folder_with_spaces() {
    let text = fs::read_to_string(source("forest.py")).unwrap();
    let folder = folder_of(&[("my tests/a.in", THREE_CASES), ("my code/a b.py", &text)]);
    let mut judge = common::grundy(folder.path(), ["judge", "my tests", "my code/a b.py"]);
    assert!(common::finish(&mut judge, b"").expect(0).starts_with("AC"));
}

#[test]
fn a_program_that_cannot_run_gets_no_verdict() {
    let folder = folder_of(&[("a.in", THREE_CASES), ("bad.c", "oops"), ("a.out", "")]);
    for (program, reason) in [
        ("", "name a program"),
        ("bad.c", "bad.c does not compile"),
        ("-- ./a.out", "Permission denied"),
        ("-- a.out", "put ./ before it"),
    ] {
        let run = run(folder.path(), &format!("judge a.in --game forest {program}"));
        assert!(run.stderr.contains(reason), "{run:?}");
        assert_eq!(run.expect(2), "");
    }
}

/// Answers its first test. After that it starts a child, and both write their ids and wait.
const STALLS: &str = r#"
import os, time
if not os.path.exists("answered"):
    open("answered", "w").close()
    print("Alice Bob Alice")
else:
    child = os.fork()
    if child:
        with open("draft", "w") as ids:
            print(os.getpid(), child, file=ids)
        os.rename("draft", "ids")
    time.sleep(600)
"#;

fn wait_until(is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Signals a command while its program waits. Gives its status, its output and the program's ids.
fn signalled(folder: &Path, args: &str, signal: Signal) -> (Option<i32>, String, Vec<Pid>) {
    let mut command =
        common::grundy(folder, format!("{args} --allow-write . -j 1 --time-limit 100s").split(' '));
    let child = command.env("TMPDIR", folder.join("temporary")).spawn().unwrap();
    wait_until(|| folder.join("ids").exists());
    kill_process(Pid::from_child(&child), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    let ids =
        programs::numbers(folder.join("ids")).into_iter().flat_map(|id| Pid::from_raw(id as i32));
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), ids.collect())
}

fn stalling() -> TempDir {
    let folder =
        folder_of(&[("t/1.in", THREE_CASES), ("t/2.in", THREE_CASES), ("stalls.py", STALLS)]);
    fs::create_dir(folder.path().join("temporary")).unwrap();
    folder
}

#[test]
fn an_interrupt_ends_all_children_and_leaves_a_partial_summary_and_no_build() {
    for (args, signal, summary) in [
        ("judge t stalls.py", Signal::INT, "interrupted after 1 test: 1 AC"),
        ("judge t stalls.py", Signal::TERM, "interrupted after 1 test: 1 AC"),
        ("stress forest --seed 1 stalls.py", Signal::INT, "saved:    counterexamples/forest-1.in"),
        ("stress sharti --seed 1 stalls.py", Signal::INT, "interrupted: no failure in 0 runs"),
    ] {
        let folder = stalling();
        if args.contains("sharti") {
            fs::write(folder.path().join("answered"), "").unwrap();
        }
        let (status, report, ids) = signalled(folder.path(), args, signal);
        assert!(status == Some(130) && report.contains(summary), "{status:?}: {report}");
        assert!(ids.into_iter().all(|id| test_kill_process(id).is_err()));
        assert_eq!(fs::read_dir(folder.path().join("temporary")).unwrap().count(), 0);
    }
}

#[test]
fn children_end_even_if_the_command_is_killed() {
    let (_, _, ids) = signalled(stalling().path(), "judge t stalls.py", Signal::KILL);
    wait_until(|| ids.iter().all(|&id| test_kill_process(id).is_err()));
}

#[test]
fn the_first_crash_shows_its_last_words() {
    let script = "raise ValueError('oops')";
    let folder = folder_of(&[("1.in", THREE_CASES), ("2.in", THREE_CASES), ("a.py", script)]);
    let stderr = run(folder.path(), "judge 1.in 2.in a.py").stderr;
    assert_eq!(stderr.matches("ValueError: oops").count(), 1, "{stderr}");
}

/// Hamed wins the first board, and Malek the second.
const BOARDS: [&str; 2] = ["4 1 2\n2 2 2 2\n", "2 1 1\n1 1 2 2\n"];

#[test]
fn each_board_of_a_sharti_file_gets_a_launch_in_the_statements_layout() {
    let (counted, bare) = (format!("2\n{}", BOARDS.concat()), BOARDS.concat());
    let folder = folder_of(&[("t/1.in", &counted), ("t/2.in", &bare)]);
    let report = run_on(folder.path(), "judge t", &[solution("sharti")]).expect(0);
    assert!(report.contains("2 tests: 2 AC"), "{report}");
    for (script, reason) in [
        ("echo Hamed", "case 2: expected Malek, found Hamed"),
        ("read n m k; [ $n = 4 ] && echo Hamed", "case 2: exit status 1"),
    ] {
        let report = run_on(folder.path(), "judge t/1.in", &["sh", "-c", script]).expect(1);
        assert!(report.contains(reason), "{report}");
    }
    let script = "read count; [ $count = 2 ] && echo Hamed Malek";
    run_on(folder.path(), "judge t/1.in --whole-files", &["sh", "-c", script]).expect(0);
}

#[test]
fn each_game_has_its_own_default_time_limit() {
    let folder = folder_of(&[("t/1.in", THREE_CASES), ("t/2.in", BOARDS[0])]);
    let report = run_on(folder.path(), "judge t", &["sh", "-c", "while :; do :; done"]).expect(1);
    for reason in ["1.in: used more than 2s of CPU", "2.in: used more than 5s of CPU"] {
        assert!(report.contains(reason), "{report}");
    }
}

#[test]
fn a_megabyte_of_memory_is_two_to_the_twentieth_bytes() {
    let source = "#include <stdio.h>
        volatile char held[250 << 20];
        int main(void) {
            for (unsigned at = 0; at < sizeof held; at += 4096) held[at] = 1;
            puts(\"Alice Bob Alice\");
        }";
    let folder = folder_of(&[("a.in", THREE_CASES), ("a.c", source)]);
    run(folder.path(), "judge a.in a.c --time-limit 20s --memory-limit 256MB").expect(0);
    let report =
        run(folder.path(), "judge a.in a.c --time-limit 20s --memory-limit 249m").expect(1);
    assert!(report.contains("used more than 249.0 MiB of memory"), "{report}");
}

#[test]
fn verdicts_are_in_colour_only_where_that_is_wanted() {
    let folder = folder_of(&[("a.in", THREE_CASES)]);
    let judge = |format, force| {
        let mut command = common::grundy(folder.path(), ["judge", "a.in", format, "--", "true"]);
        common::finish(command.env("CLICOLOR_FORCE", force), b"").expect(1)
    };
    assert!(judge("--format=plain", "1").starts_with("\x1b[31m\x1b[1mWA \x1b[0m"));
    assert!(!judge("--format=plain", "0").contains('\x1b'));
    assert!(!judge("--format=jsonl", "1").contains('\x1b'));
}

#[test]
fn a_long_output_after_short_ones_is_read_whole() {
    let long = "1\n".repeat(200_000);
    let texts = ["1\n", "2\n", &long, "3\n"];
    let files = (1..)
        .zip(texts)
        .flat_map(|(at, text)| ["in", "ans"].map(|it| (format!("{at}.{it}"), text)));
    let report =
        programs::run_on(common::folder(files).path(), "judge . -j1 --game none", &["cat"]);
    assert!(report.expect(0).contains("4 tests: 4 AC"));
}

#[test]
fn a_class_may_have_more_compiled_programs_than_there_are_descriptors() {
    let sources = (0..70).map(|number| (format!("class/{number}.c"), ""));
    // It stands for a compiler, so that the builds take no time.
    let compiler = r#"while [ $# -gt 0 ] && [ "$1" != -o ]; do shift; done
        [ $# = 0 ] || printf '#!/bin/sh\necho Bob\n' >"$2""#;
    let root =
        common::folder(sources.chain([("1.in".into(), "1\n2 0\n"), ("cc.sh".into(), compiler)]));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -n 64 && exec "$0" judge 1.in --programs class -j2"#]);
    shell.arg(env!("CARGO_BIN_EXE_grundy")).current_dir(&root).envs(common::environment());
    let run = shell
        .env("CC", "sh cc.sh")
        .env("XDG_CACHE_HOME", root.path().join("cache"))
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&run.stdout);
    assert!(report.contains("70 programs on 1 test: all as expected"), "{run:?}");
    assert!(root.path().join("cache/grundy/builds").read_dir().unwrap().count() >= 70);
}
