//! The programs that `judge` and `stress` are tried on.

#![allow(dead_code, reason = "each test crate uses its own part")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{self, Run, is_present_or_skip};

pub fn source(name: &str) -> String {
    format!("{}/tests/programs/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The built solution of a game. It is right unless it is given the name of a mistake.
pub fn solution(game: &str) -> &'static str {
    static BUILT: [OnceLock<String>; 2] = [const { OnceLock::new() }; 2];
    BUILT[usize::from(game == "sharti")].get_or_init(|| compile("c++", &format!("{game}.cpp"), &[]))
}

/// Builds one of the sources in this folder, and gives the path of the result.
pub fn compile(compiler: &str, name: &str, flags: &[&str]) -> String {
    try_compile(compiler, name, flags).expect("these tests need C and C++ compilers")
}

fn try_compile(compiler: &str, name: &str, flags: &[&str]) -> Option<String> {
    let (stem, _) = name.split_once('.')?;
    let binary = format!("{}/{}-{stem}", env!("CARGO_TARGET_TMPDIR"), env!("CARGO_CRATE_NAME"));
    // Another process may be running the last build, so the new one takes its place in one step.
    let draft = format!("{binary}-{}", std::process::id());
    let args = ["-O2", "-w", "-o", &draft, &source(name)];
    let status = Command::new(compiler).args(args).args(flags).status().ok()?;
    (status.success() && fs::rename(draft, &binary).is_ok()).then_some(binary)
}

pub fn has_sanitizers() -> bool {
    let built = try_compile("c++", "short_array.cpp", &["-fsanitize=address,undefined"]);
    is_present_or_skip(built.is_some(), "the compiler has no sanitizers")
}

pub fn has_sandbox() -> bool {
    is_present_or_skip(common::can_confine(), "this system cannot confine programs")
}

/// [`common::folder`] for a list of texts.
pub fn folder_of(files: &[(&str, &str)]) -> TempDir {
    common::folder(files.iter().copied())
}

/// Runs the binary in `folder` with `flags`, which hold no spaces, and then a program.
pub fn run_on(folder: &Path, flags: &str, program: &[&str]) -> Run {
    let args = flags.split_whitespace().chain(["--"]).chain(program.iter().copied());
    common::finish(&mut common::grundy(folder, args), b"")
}

pub fn records(jsonl: &str) -> Vec<Value> {
    jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The numbers in a file.
pub fn numbers(path: PathBuf) -> Vec<u32> {
    fs::read_to_string(path).unwrap().split_whitespace().map(|word| word.parse().unwrap()).collect()
}
