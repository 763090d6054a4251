//! Folders and archives, through `solve` and `verify`.

#[path = "../common/mod.rs"]
mod common;

mod answer_files;
#[cfg(unix)]
mod any_problem;
#[cfg(unix)]
mod closed_pipes;
mod containers;
#[cfg(unix)]
mod damage;
mod forms;
#[cfg(unix)]
mod json_lines;
mod layouts;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(unix)]
mod many_programs;
#[cfg(unix)]
mod outputs;
mod pack;
#[cfg(unix)]
mod programs;
mod shards;
mod strangers;
#[cfg(unix)]
mod tools;
mod verdicts;

use std::fs;
use std::path::Path;

use common::folder;
#[cfg(unix)]
use common::has_tools;
use tempfile::TempDir;

/// Files by name.
type Files = Vec<(String, Vec<u8>)>;

/// Two cases, of values 3 and 0.
const FOREST: &str = "2\n3 2\n1 2\n2 3\n2 0\n";
const FOREST_ANSWER: &str = "Alice\nBob\n";
/// One case, of value 4.
const SHARTI: &str = "8 1 8\n4 4 4 4\n";
const SHARTI_ANSWER: &str = "Hamed\n";

fn files(texts: &[(&str, &str)]) -> Files {
    texts.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

/// A folder with the test `t/1.in`, its answer, and `more` files.
fn one_test_and(more: &[(&str, &str)]) -> TempDir {
    folder([("t/1.in", FOREST), ("t/1.ans", FOREST_ANSWER)].iter().chain(more).copied())
}

fn read(root: &TempDir, name: &str) -> String {
    fs::read_to_string(root.path().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The names in a folder, sorted.
fn list(folder: &Path) -> Vec<String> {
    let names = folder.read_dir().unwrap().map(|file| file.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

/// Runs a script in `sh`, with the binary under test on its path.
#[cfg(unix)]
fn sh(root: &TempDir, script: &str) -> common::Run {
    use std::process::{Command, Stdio};

    let binaries = Path::new(env!("CARGO_BIN_EXE_grundy")).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).current_dir(root).envs(common::environment());
    shell.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
    common::finish(shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()), b"")
}

/// Checks that a run failed with status 2, and why.
#[track_caller]
fn assert_fails(run: common::Run, reason: &str) {
    assert_holds(&run.stderr, reason);
    run.expect(2);
}

#[cfg(unix)]
fn make_fifo(path: &Path) {
    assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
}

/// A forest input of `count` paths, and its values: a path rooted at its end is worth its length.
fn paths(count: usize) -> (String, String) {
    let lengths = (0..count).map(|case| 1 + case * case % 23);
    let case =
        |n| (1..n).fold(format!("{n} {}\n", n - 1), |text, v| text + &format!("{v} {}\n", v + 1));
    let input = format!("{count}\n") + &lengths.clone().map(case).collect::<String>();
    (input, lengths.map(|n| format!("{n}\n")).collect())
}

/// Each test's record of `verify --format jsonl`, as `FILE STATUS`.
fn statuses(jsonl: &str) -> Vec<String> {
    let status = |line| {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| record[key].as_str().unwrap();
        record["audit"].is_null().then(|| format!("{} {}", text("file"), text("status")))
    };
    jsonl.lines().filter_map(status).collect()
}

#[track_caller]
fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
