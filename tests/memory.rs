//! A process that lives on gets its memory back. This is a test by itself, as others would add theirs.

#![cfg(target_os = "linux")]

use std::io::{BufWriter, Write};

fn megabytes(field: &str) -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.trim().trim_end_matches(" kB").parse::<u64>().unwrap() / 1000
}

#[test]
fn a_giant_case_leaves_no_memory_behind() {
    const VERTICES: u32 = 6_000_000;
    let mut file = BufWriter::new(tempfile::NamedTempFile::new().unwrap());
    writeln!(file, "1\n{VERTICES} {}", VERTICES - 1).unwrap();
    (1..VERTICES).for_each(|vertex| writeln!(file, "{vertex} {}", vertex + 1).unwrap());
    let file = file.into_inner().unwrap();
    let before = megabytes("VmRSS:");

    assert_eq!(grundy::solve_path(file.path()).unwrap().values, [grundy::Nimber(VERTICES)]);
    let after = megabytes("VmRSS:");
    assert!(after < before + 30, "from {before} MB to {after} MB");
    // Its numbers and nodes take 170 MB. Its 93 MB of text must have left by the time they all do.
    let peak = megabytes("VmHWM:");
    assert!(peak < before + 230, "from {before} MB up to {peak} MB");
}
