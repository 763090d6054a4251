//! What `judge`, `stress` and `bench` make of their arguments, their finds and an interrupt.

use std::io::{BufRead, BufReader};

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{finish, grundy, run};
use crate::*;

#[test]
fn an_executable_among_the_paths_is_the_program() {
    let root = one_test_and(&[("a.out", "#!/bin/sh\necho Alice Bob\n")]);
    // On some disks every file is executable.
    sh(&root, "chmod +x a.out t/*").expect(0);
    for paths in ["t ./a.out", "a.out t", "a.out t/1.in"] {
        assert_holds(&run(root.path(), &format!("judge {paths}")).expect(0), "1 test: 1 AC");
    }
    assert_fails(run(root.path(), "judge t t/1.in"), "name a program");
}

#[test]
fn the_same_find_is_saved_once() {
    let root = one_test_and(&[]);
    let saved = || list(&root.path().join("counterexamples"));
    for seed in [1, 1, 2] {
        let report =
            run(root.path(), &format!("stress forest --seed {seed} -- echo Bob")).expect(1);
        assert_holds(&report, "saved:    counterexamples/forest-1.in");
        assert_eq!(saved(), ["forest-1.ans", "forest-1.in"]);
    }
    run(root.path(), "stress forest --seed 1 -- echo Alice").expect(1);
    assert_eq!(saved().len(), 4);
}

#[test]
fn the_replay_command_runs_in_any_shell() {
    let root = one_test_and(&[]);
    for folder in ["a\x1b[31m", "-100%\t\\n", "two\nlines\n"] {
        let save = format!("--save={folder}");
        let args = ["stress", "forest", "--seed", "1", &save, "--", "echo", "\x07\n"];
        let report = finish(&mut grundy(root.path(), args), b"").expect(1);
        let replay = report.split_once("replay:").unwrap().1;
        assert!(replay.chars().all(|c| c == '\n' || !c.is_control()), "{replay:?}");
        assert_holds(&sh(&root, replay).expect(1), "1 test: 1 WA");
    }
}

#[test]
fn each_unreached_bound_is_listed_once() {
    let root = one_test_and(&[]);
    let limits = grundy::games::find("sharti").unwrap().limits();
    let bounds = limits.unreached(Default::default());
    assert_eq!(bounds.iter().filter(|bound| *bound == "cases = 1").count(), 1, "{bounds:?}");
    let record = run(root.path(), "stress sharti --runs 1 --format jsonl").expect(0);
    assert!(record.matches("m = 50000").count() == 1, "{record}");
}

#[test]
fn an_interrupted_benchmark_says_so_and_writes_no_file() {
    let root = one_test_and(&[("old", "old")]);
    // The other solver keeps it busy, and the plot's draft shows that it has begun.
    let waiter = "sh -c 'sleep 60'";
    for output in ["-", "old"] {
        let args =
            ["bench", "t", "--runs", "1", "--against", waiter, "-o", output, "--plot", "p.svg"];
        let mut child = grundy(root.path(), args).spawn().unwrap();
        while !list(root.path()).iter().any(|name| name.starts_with(".grundy-")) {
            std::thread::yield_now();
        }
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        let printed = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let printed: String = printed.collect();
        let end = child.wait_with_output().unwrap();
        assert_holds(&(printed + &String::from_utf8_lossy(&end.stderr)), "interrupted after");
        assert_eq!(end.status.code(), Some(130));
        assert_eq!(
            (list(root.path()), read(&root, "old")),
            (vec!["old".into(), "t".into()], "old".into())
        );
    }
}
