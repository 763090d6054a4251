//! A reader that stops listening never turns a failure into a pass.

use std::process::Stdio;

use crate::common::{finish, grundy};
use crate::*;

/// The exit status of a command whose standard output is a pipe that nobody reads.
fn status(root: &TempDir, args: &str) -> Option<i32> {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    finish(grundy(root.path(), args.split(' ')).stdout(Stdio::from(writer)), b"").status
}

fn many_tests(answer: &'static str) -> TempDir {
    let test = |n| [(format!("t/{n}.in"), "1\n2 0\n"), (format!("t/{n}.ans"), answer)];
    folder((1..=300).flat_map(test))
}

#[test]
fn a_finding_keeps_its_status() {
    let root = many_tests("Alice\n");
    for args in [
        "verify t",
        "verify --format jsonl t",
        "judge t -- echo Alice",
        "stress forest --seed 1 -- echo Alice",
    ] {
        assert_eq!(status(&root, args), Some(1), "{args}");
    }
}

#[test]
fn an_error_keeps_its_status() {
    let root = one_test_and(&[("bad.in", "1\n2 x\n"), ("late.in", "2\n1 0\n2 x\n")]);
    for args in ["solve bad.in t", "solve late.in", "verify t missing", "judge missing t -- echo"] {
        assert_eq!(status(&root, args), Some(2), "{args}");
    }
}

#[test]
fn a_check_passes_only_if_it_has_reached_its_end() {
    let root = many_tests("Bob\n");
    assert_eq!(status(&root, "judge t -- echo Bob"), Some(2));
    assert_eq!(status(&root, "solve --method both t"), Some(2));
    for args in ["verify t", "solve t", "gen forest --cases 9999", "explain t/1.in"] {
        assert_eq!(status(&root, args), Some(0), "{args}");
    }
}

#[test]
fn a_file_is_written_or_the_status_says_that_it_is_not() {
    let root = one_test_and(&[]);
    assert_eq!(status(&root, "gen forest --cases 9999 -o g.in --answers -"), Some(2));
    assert_eq!(status(&root, "gen forest --cases 9999 --answers g.ans"), Some(2));
    assert_eq!(list(root.path()), ["t"]);
    assert_eq!(status(&root, "bench t --runs 1 --plot p.svg"), Some(0));
    assert_eq!(status(&root, "explain t/1.in --svg e.svg"), Some(0));
    assert_eq!(list(root.path()), ["e.svg", "p.svg", "t"]);
}
