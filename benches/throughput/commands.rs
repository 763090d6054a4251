//! The binary, as a whole process: each way in, each format and each costly flag.

use std::cell::LazyCell;
use std::fs;
use std::process::Command;

use criterion::Criterion;
use tempfile::TempDir;

use crate::inputs::Input;
use crate::pack;

pub fn bench(criterion: &mut Criterion, input: &Input) {
    let (game, size, cases) = (input.game.spec().name, input.size, input.values.len());
    let ways_in =
        ["tests".to_owned()].into_iter().chain(pack::ARCHIVERS.iter().map(|way| way.0.into()));
    let ways_in = ways_in.chain(pack::COMPRESSORS.iter().map(|way| way.0.into()));
    let flags = ["--format=values", "--format=jsonl", "--format=csv", "--moves", "--method=both"];

    // Each is a name, a line for the shell, and the least number of lines that it prints.
    let mut runs = vec![
        ("solve-file".to_owned(), "exec $0 solve all.in".to_owned(), cases),
        ("solve-pipe".into(), "cat all.in | $0 solve".into(), cases),
        ("verify".into(), "exec $0 verify tests".into(), 1),
        ("verify--strict".into(), "exec $0 verify --strict tests".into(), 1),
        ("gen".into(), format!("exec $0 gen {game} --size {size} --cases {cases}"), cases),
        ("explain".into(), "exec $0 explain all.in".into(), 1),
    ];
    runs.extend(
        flags.map(|flag| (format!("solve{flag}"), format!("exec $0 solve {flag} all.in"), cases)),
    );
    runs.extend(
        ways_in.map(|path| (format!("solve-{path}"), format!("exec $0 solve '{path}'"), cases)),
    );

    let folder = LazyCell::new(|| lay_out(input));
    let mut group = input.group(criterion, "command");
    for (name, line, lines) in runs {
        group.bench_function(name, |bencher| {
            let mut shell = Command::new("sh");
            shell.current_dir(folder.path()).args(["-c", &line, env!("CARGO_BIN_EXE_grundy")]);
            let output = shell.output().unwrap();
            let printed = output.stdout.split(|&byte| byte == b'\n').count() - 1;
            assert!(output.status.success() && printed >= lines, "{line}: {output:?}");
            bencher.iter(|| shell.output().unwrap());
        });
    }
}

/// The input as one file, as a folder of legal tests, and in each kind of container.
fn lay_out(input: &Input) -> TempDir {
    let (folder, tests) = (input.lay_out(), input.tests());
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    pack::ARCHIVERS.iter().for_each(|(name, archive)| write(name, &archive(&tests)));
    pack::COMPRESSORS.iter().for_each(|(name, compress)| write(name, &compress(&input.text)));
    folder
}
