//! `grundy gen`: its bytes, its files and its refusals.

mod common;

use std::fs;
use std::path::Path;

use common::run;
use sha2::{Digest, Sha256};
use tempfile::tempdir;

fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The names and the contents of a folder's files, in order.
fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let read = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
    };
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|it| read(it.unwrap())).collect();
    files.sort();
    files
}

/// A change to any of these breaks users' seeds, and datasets/manifest.txt with them.
#[test]
fn the_bytes_are_pinned_at_any_number_of_threads() {
    let pinned = [
        ("forest --cases 5000 --seed 1", "0493b65f715332e2"),
        ("forest --size 5000 --cases 100 --seed 2", "1c959713deb2b298"),
        ("forest --size 300 --bytes 2MB --outcome natural", "589b7d4657971e92"),
        ("sharti --cases 5000 --seed 1", "780f993b5ca84bd8"),
        ("sharti --size 5000 --cases 60 --seed 2", "f94fbde915814087"),
        ("sharti --size 3 --bytes 2MB --outcome first", "a96d2152bc3d7b4b"),
    ];
    for jobs in [1, 7] {
        let made = |args| run(Path::new("."), &format!("gen {args} -j {jobs}")).expect(0);
        assert_eq!(
            pinned.map(|(args, _)| (args, hash(made(args).as_bytes()))),
            pinned.map(|(args, hash)| (args, hash.to_owned()))
        );
    }
}

#[test]
fn the_answers_are_those_of_the_input() {
    let folder = tempdir().unwrap();
    for game in ["forest", "sharti"] {
        run(folder.path(), &format!("gen {game} --cases 4000 -o a.in --answers a.ans")).expect(0);
        let solved = run(folder.path(), "solve --method both a.in").expect(0);
        assert_eq!(solved.lines().count(), 4000);
        assert_eq!(fs::read_to_string(folder.path().join("a.ans")).unwrap(), solved);
    }
}

#[test]
fn an_exact_value_is_met() {
    let folder = tempdir().unwrap();
    for (game, value) in [("forest", 977), ("sharti", 1_073_741_823)] {
        let args = format!("gen {game} --size 1000 --cases 9 --grundy {value} -o a.in");
        run(folder.path(), &args).expect(0);
        let values = run(folder.path(), "solve --format values a.in").expect(0);
        assert_eq!(values, format!("{value}\n").repeat(9));
    }
}

#[test]
fn bytes_gives_about_that_much_and_at_least_one_case() {
    for game in ["forest", "sharti"] {
        for (size, bytes) in [(20, 50_000), (20, 3_000_000), (2000, 3_000_000)] {
            let args = format!("gen {game} --size {size} --bytes {bytes}");
            let text = run(Path::new("."), &args).expect(0);
            assert!(text.len().abs_diff(bytes) < bytes / 25, "{args}: {}", text.len());
            grundy::solve_bytes(text.as_bytes()).unwrap();
        }
        let least = run(Path::new("."), &format!("gen {game} --bytes 0")).expect(0);
        assert_eq!(least, run(Path::new("."), &format!("gen {game}")).expect(0));
    }
}

#[test]
fn impossible_requests_are_refused_and_write_nothing() {
    let folder = tempdir().unwrap();
    for (args, message) in [
        ("forest --size 30 --grundy 31", "size 30 cannot be worth 31: it reaches 0 to 30"),
        ("forest --size 1 --outcome second", "size 1 cannot be worth 0"),
        ("sharti --grundy 1073741824", "it reaches 0 to 1073741823"),
        ("sharti --shape path", "no shape \"path\"; the shapes are mixed, random, sparse"),
        ("forest --size 0", "from 1 to 50000000"),
        ("forest --size 50000001", "from 1 to 50000000"),
        ("forest --cases 0", "--cases"),
        ("forest --answers ./a.in", "cannot both go to a.in"),
        ("forest --suite tests", "cannot be used with"),
    ] {
        let refusal = run(folder.path(), &format!("gen {args} -o a.in"));
        assert!(refusal.stderr.contains(message), "{refusal:?}");
        refusal.expect(2);
        assert_eq!(contents(folder.path()), []);
    }
}

#[test]
fn a_suite_is_pinned_and_passes_the_strict_audit_as_a_folder_and_as_a_zip() {
    for (game, tests, pinned) in
        [("forest", 32, "57fbb843f1dc0f0d"), ("sharti", 99, "836986e2cc6788d9")]
    {
        let folder = tempdir().unwrap();
        run(folder.path(), &format!("gen {game} --suite tests -j 1")).expect(0);
        let files = contents(&folder.path().join("tests"));
        assert_eq!((files.len(), &*files[0].0, &*files[1].0), (2 * tests, "01.ans", "01.in"));
        assert_eq!(
            hash(&files.iter().flat_map(|file| &file.1).copied().collect::<Vec<_>>()),
            pinned
        );

        run(folder.path(), &format!("gen {game} --suite tests.zip -j 5")).expect(0);
        let zip = fs::File::open(folder.path().join("tests.zip")).unwrap();
        zip::ZipArchive::new(zip).unwrap().extract(folder.path().join("unpacked")).unwrap();
        assert!(contents(&folder.path().join("unpacked")) == files);

        let audit = run(folder.path(), "verify --strict tests.zip").expect(0);
        assert!(
            audit.contains("every bound of the statement is reached")
                && !audit.contains("duplicate"),
            "{audit}"
        );
    }
}

#[test]
fn a_suite_replaces_nothing_unless_forced() {
    let folder = tempdir().unwrap();
    let own = [("20.in".to_owned(), b"mine".to_vec())];
    fs::write(folder.path().join(&own[0].0), &own[0].1).unwrap();
    let refusal = run(folder.path(), "gen forest --suite .");
    assert!(refusal.stderr.contains("--force"), "{refusal:?}");
    refusal.expect(2);
    assert_eq!(contents(folder.path()), own);
    run(folder.path(), "gen forest --suite . --force").expect(0);
    run(folder.path(), "gen forest --suite .").expect(0);
}

#[cfg(unix)]
#[test]
fn the_datasets_script_mends_a_file_and_reports_a_wrong_hash() {
    let folder = tempdir().unwrap();
    let build = |binary: &str, name: &str| {
        let mut script = std::process::Command::new("scripts/datasets.sh");
        script.env("GRUNDY", binary).env("DATASETS", folder.path()).arg(name);
        script.output().unwrap().status.code()
    };
    fs::write(folder.path().join("forest-judge.in"), "stale").unwrap();
    assert_eq!(build("true", "forest-judge"), Some(1));
    for (name, status) in [("forest-judge", 0), ("sharti-judge", 0), ("unheard-of", 2)] {
        assert_eq!(build(env!("CARGO_BIN_EXE_grundy"), name), Some(status), "{name}");
    }
}
