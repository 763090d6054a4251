//! A built-in game's package, which `verify` can check whatever its settings say.

use std::os::unix::fs::symlink;
use std::path::Path;

use crate::common::{finish, grundy, run};
use crate::programs::folder_of;
use crate::{Texts, files, holding, pack, with};

const KATTIS: &Texts<'_> = &[
    ("problem.yaml", "name: Forest"),
    ("data/secret/1.in", "1\n1 0\n"),
    ("data/secret/1.ans", "Alice\n"),
    ("data/secret/2.in", "1\n2 0\n"),
    ("data/secret/2.ans", "Bob\n"),
];
const FLAT: &Texts<'_> =
    &[("a1.in", "1\n1 0\n"), ("a1.out", "Alice\n"), ("a2.in", "1\n2 0\n"), ("a2.out", "Bob\n")];
const UOJ_FCMP: &str =
    "n_tests 2\ninput_pre a\ninput_suf in\noutput_pre a\noutput_suf out\nuse_builtin_checker fcmp";

#[test]
fn settings_that_cannot_be_used_are_named_and_stop_only_judging() {
    for (base, change, words) in [
        (KATTIS, ("problem.yaml", "type: interactive"), "it is interactive"),
        (KATTIS, ("problem.yaml", "\nlimits: 3"), "problem.yaml: line 2: "),
        (KATTIS, ("include/cpp/lib.h", ""), "adds its own files"),
        (KATTIS, ("data/secret/1.yaml", "args: [x]"), "give the program arguments"),
        (FLAT, ("problem.conf", UOJ_FCMP), "fcmp"),
        (FLAT, ("problem.conf", "n_tests 3\ntime_limit 1"), "problem.conf: line 1: "),
        (FLAT, ("config.yaml", "checker_type: strict"), "strict"),
        (FLAT, ("problem.xml", "<problem short-name='a'>"), "problem.xml: line 1: "),
    ] {
        let texts = with(base, &[change]);
        for (root, path) in [(folder_of(&texts), "."), (holding(&pack::zip(&files(&texts))), "p")] {
            for flags in ["", "--game forest", "--inputs-only"] {
                let verified = run(root.path(), &format!("verify {path} {flags}"));
                assert!(verified.stderr.contains(words), "{verified:?}");
                assert!(verified.expect(0).contains("2 tests: 2 ok"), "{change:?}");
            }
            for command in ["judge {} -- echo Bob", "verify {} --game none"] {
                let refused = run(root.path(), &command.replace("{}", path));
                assert!(refused.stderr.contains(words), "{refused:?}");
                refused.expect(2);
            }
        }
    }
}

#[test]
fn its_tests_are_still_checked_and_each_by_one_shard() {
    let changes = [("problem.yaml", "type: interactive"), ("data/secret/2.ans", "Alice\n")];
    let root = folder_of(&with(KATTIS, &changes));
    assert!(run(root.path(), "verify .").expect(1).contains("2 tests: 1 ok, 1 wrong-answer"));
    assert!(run(root.path(), "verify . --shard 1/2").expect(0).contains("1 test: 1 ok"));
    assert!(run(root.path(), "verify . --shard 2/2").expect(1).contains("1 test: 1 wrong-answer"));
}

#[test]
fn every_shard_knows_of_a_package_that_lies_in_the_files_of_another() {
    let package = files(KATTIS);
    let plain = KATTIS.iter().map(|(name, text)| (format!("z/{name}"), text.as_bytes().to_vec()));
    let nested = pack::zip(&vec![("p.tar".into(), pack::tar(&package))]);
    for packed in [
        plain.collect(),
        vec![("z.zip".into(), pack::zip(&package))],
        vec![("z.zip".into(), nested)],
    ] {
        // The first shard's part of the bytes ends within this test.
        let long = format!("1\n1 0{}\n", " ".repeat(1 << 16));
        let root = folder_of(&[("a.in", &long), ("a.ans", "Alice\n")]);
        for (name, bytes) in &packed {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        let verify =
            |shard| run(root.path(), &format!("verify . --format jsonl --shard {shard}")).expect(0);
        let parts = ["1/2", "2/2"].map(verify);
        for test in ["a.in", "secret/1.in", "secret/2.in"] {
            assert_eq!(count_records(&parts.concat(), test), 1, "{test}: {parts:?}");
        }
    }
}

#[test]
fn every_shard_knows_of_a_piped_package() {
    let packed = pack::tar(&files(&with(KATTIS, &[("problem.yaml", "type: interactive")])));
    let verify = |shard| {
        let args = ["verify", "-", "--format", "jsonl", "--shard", shard];
        let verified = finish(&mut grundy(Path::new("."), args), &packed);
        assert!(verified.stderr.contains("it is interactive"), "{verified:?}");
        verified.expect(0)
    };
    let records = ["1/2", "2/2"].map(verify).concat();
    assert_eq!(["1.in", "2.in"].map(|test| count_records(&records, test)), [1, 1], "{records}");
}

fn count_records(records: &str, test: &str) -> usize {
    records.lines().filter(|line| line.contains(test) && line.contains("\"status\"")).count()
}

#[test]
fn another_problems_package_beside_it_is_still_refused() {
    let root = folder_of(&[
        ("forest/problem.yaml", "type: interactive"),
        ("forest/data/secret/1.in", "1\n1 0\n"),
        ("forest/data/secret/1.ans", "Alice\n"),
        ("sum/problem.yaml", "type: interactive"),
        ("sum/data/secret/1.in", "1 2\n"),
        ("sum/data/secret/1.ans", "3\n"),
    ]);
    let verified = run(root.path(), "verify forest sum");
    assert!(verified.stderr.contains("error: sum: this package is not supported"), "{verified:?}");
    assert!(verified.expect(2).contains("1 test: 1 ok"));
}

#[test]
fn a_test_may_be_a_link_that_leaves_it() {
    let (root, outside) = (folder_of(KATTIS), folder_of(FLAT));
    for (link, target) in [("3.in", "a1.in"), ("3.ans", "a1.out")] {
        symlink(outside.path().join(target), root.path().join("data/secret").join(link)).unwrap();
    }
    let verified = run(root.path(), "verify .");
    assert!(verified.stderr.contains("a link leads out of the package"), "{verified:?}");
    assert!(verified.expect(0).contains("3 tests: 3 ok"));
    run(root.path(), "judge . -- echo Bob").expect(2);
}

#[test]
fn an_answer_may_have_a_name_that_its_format_does_not_know() {
    let more = [("data/secret/3.in", "1\n3 0\n"), ("data/secret/3.out", "Alice\n")];
    let verified = run(folder_of(&with(KATTIS, &more)).path(), "verify .");
    assert!(verified.stderr.contains("3.out is not named as its format asks"), "{verified:?}");
    assert!(verified.expect(0).contains("3 tests: 3 ok"));
}

#[test]
fn a_checker_of_the_users_replaces_one_that_is_not_supported() {
    let root = folder_of(&with(FLAT, &[("problem.conf", UOJ_FCMP)]));
    assert!(run(root.path(), "judge . -- echo Bob").stderr.contains("--checker"));
    let report = run(root.path(), "judge . --checker exact -- echo Bob").expect(1);
    assert!(report.contains("2 tests: 1 AC, 1 WA"), "{report}");
}
