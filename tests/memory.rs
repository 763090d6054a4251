//! A process that lives on gets its memory back. This is a test by itself, as others would add theirs.

#![cfg(target_os = "linux")]

use std::io::{BufWriter, Write};

fn resident_megabytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<u64>().unwrap() / 1000
}

#[test]
fn a_giant_case_leaves_no_memory_behind() {
    const VERTICES: u32 = 6_000_000;
    let mut file = BufWriter::new(tempfile::NamedTempFile::new().unwrap());
    writeln!(file, "1\n{VERTICES} {}", VERTICES - 1).unwrap();
    (1..VERTICES).for_each(|vertex| writeln!(file, "{vertex} {}", vertex + 1).unwrap());
    let file = file.into_inner().unwrap();
    let before = resident_megabytes();

    assert_eq!(grundy::solve_path(file.path()).unwrap().values, [grundy::Nimber(VERTICES)]);
    let after = resident_megabytes();
    assert!(after < before + 30, "from {before} MB to {after} MB");
}
