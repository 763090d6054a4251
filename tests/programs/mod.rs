//! The programs that `judge` and `stress` are tried on.

#![allow(dead_code, reason = "each test crate uses its own part")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;

use crate::common::{self, Run};

pub fn source(name: &str) -> String {
    format!("{}/tests/programs/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The built solution of a game. It is right unless it is given the name of a mistake.
pub fn solution(game: &str) -> &'static str {
    static BUILT: [OnceLock<String>; 2] = [const { OnceLock::new() }; 2];
    BUILT[usize::from(game == "sharti")].get_or_init(|| {
        let binary = format!("{}/{}-{game}", env!("CARGO_TARGET_TMPDIR"), env!("CARGO_CRATE_NAME"));
        let source = source(&format!("{game}.cpp"));
        let built = Command::new("c++").args(["-O2", "-w", "-o", &binary, &source]).status();
        assert!(built.expect("these tests need a C++ compiler").success());
        binary
    })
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
