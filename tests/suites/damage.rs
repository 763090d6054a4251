//! Damaged, joined and truncated archives, against what the system's own tools can extract.

use std::cell::Cell;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::common::run;
use crate::*;

const TESTS_EACH: usize = 3;

/// Every format, as an archive of tests whose names start with `prefix`.
fn archives(prefix: &str) -> Vec<Vec<u8>> {
    let test = |n| {
        files(&[(&format!("{prefix}{n}.in"), SHARTI), (&format!("{prefix}{n}.ans"), SHARTI_ANSWER)])
    };
    let tests: Files = (0..TESTS_EACH).flat_map(test).collect();
    let archives = pack::ARCHIVERS.iter().map(|(_, pack)| pack(&tests));
    archives.chain([pack::bzip2(&pack::tar(&tests))]).collect()
}

#[derive(Clone, Debug)]
enum Harm {
    FlipBit(Index, u8),
    Zero(Index, usize),
    Remove(Index, usize),
    Truncate(Index),
    /// Cuts off so many bytes, which is where a format's end marker is.
    Trim(usize),
    /// Appends the other archive of this format.
    JoinAlike,
    Join(Index),
}

fn harm() -> impl Strategy<Value = Harm> {
    let (at, len) = (any::<Index>, || select(&[1, 4, 30, 512, 1024][..]));
    prop_oneof![
        3 => (at(), 0..8_u8).prop_map(|(at, bit)| Harm::FlipBit(at, bit)),
        2 => (at(), len()).prop_map(|(at, len)| Harm::Zero(at, len)),
        1 => (at(), len()).prop_map(|(at, len)| Harm::Remove(at, len)),
        1 => at().prop_map(Harm::Truncate),
        1 => len().prop_map(Harm::Trim),
        2 => Just(Harm::JoinAlike),
        1 => at().prop_map(Harm::Join),
    ]
}

impl Harm {
    fn apply(&self, bytes: &mut Vec<u8>, format: usize, others: &[Vec<u8>]) {
        let total = bytes.len();
        let range = |at: &Index, len: usize| {
            let start = at.index(total.max(1));
            start..total.min(start + len)
        };
        match self {
            Self::FlipBit(at, bit) => bytes[range(at, 1)].iter_mut().for_each(|it| *it ^= 1 << bit),
            Self::Zero(at, len) => bytes[range(at, *len)].fill(0),
            Self::Remove(at, len) => drop(bytes.drain(range(at, *len))),
            Self::Truncate(at) => bytes.truncate(range(at, 0).start),
            Self::Trim(len) => bytes.truncate(total.saturating_sub(*len)),
            Self::JoinAlike => bytes.extend(&others[format]),
            Self::Join(other) => bytes.extend(other.get(others)),
        }
    }
}

/// The most inputs that any of the tools extracts from `set`, whatever it complains of.
fn most_extracted(root: &TempDir) -> usize {
    let extract = |command: &str| {
        let out = TempDir::new_in(root).unwrap();
        let (tool, args) = command.split_once(' ').unwrap();
        let mut tool = Command::new(tool);
        tool.args(args.split(' ')).arg("../set").current_dir(&out).stdin(Stdio::null());
        tool.output().unwrap();
        list(out.path()).iter().filter(|name| name.ends_with(".in")).count()
    };
    ["tar --ignore-zeros -xf", "unzip -o", "7z x -y"].map(extract).into_iter().max().unwrap()
}

#[test]
fn no_pass_has_fewer_tests_than_the_systems_tools_extract() {
    if !has_tools(&["tar", "unzip", "7z", "gzip", "xz", "zstd", "bzip2"]) {
        return;
    }
    let (first, second) = (archives("a"), archives("b"));
    let cases = std::env::var("PROPTEST_CASES").map_or(1000, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let passes = Cell::new(0);
    let check = |(format, harms): (usize, Vec<Harm>)| {
        let mut bytes = first[format].clone();
        harms.iter().for_each(|harm| harm.apply(&mut bytes, format, &second));
        // Beside a good test, so that an archive that vanishes whole would pass too.
        let root =
            folder([("set", &bytes[..]), ("t/1.in", SHARTI.as_bytes()), ("t/1.ans", b"Hamed")]);
        fs::hard_link(root.path().join("set"), root.path().join("t/set.tar")).unwrap();
        let runs = ["solve t", "verify --format jsonl t"].map(|args| run(root.path(), args));
        prop_assert!(runs.iter().all(|run| matches!(run.status, Some(0..=2))), "{runs:?}");
        let passed = runs.iter().filter(|run| run.status == Some(0));
        if let Some(tests) = passed.map(|run| run.stdout.lines().count() - 1).min() {
            passes.set(passes.get() + 1);
            let extracted = most_extracted(&root);
            prop_assert!(tests >= extracted, "{tests} of {extracted}: {runs:?}");
        }
        Ok(())
    };
    let strategy = (0..first.len(), prop::collection::vec(harm(), 1..=2));
    TestRunner::new(config).run(&strategy, check).unwrap();
    assert!(passes.get() > cases / 50, "only {} archives passed", passes.get());
}

#[test]
fn joined_archives_are_an_error_that_says_so() {
    for (first, second) in archives("a").into_iter().zip(archives("b")) {
        // The second is then of another length too.
        for second in [second, pack::stored_zip(&files(&[("c.in", SHARTI)]))] {
            let root = folder([("set", [&first[..], &second].concat())]);
            let outcome = run(root.path(), "verify set");
            assert!(
                ["joined", "damaged"].iter().any(|it| outcome.stderr.contains(it)),
                "{outcome:?}"
            );
            outcome.expect(2);
        }
    }
}
