//! `--shard`: the parts, joined in order, equal the whole.

use crate::common::run;
use crate::*;

/// The output of each of `count` shards, which must all succeed.
fn parts(root: &TempDir, args: &str, count: usize) -> Vec<String> {
    (1..=count)
        .map(|part| run(root.path(), &format!("{args} --shard {part}/{count}")).expect(0))
        .collect()
}

/// Twenty tests of one size, with their answers apart from them.
fn twenty() -> Files {
    let (input, answer) = (paths(50).0, "Alice\n".repeat(50));
    let half = |folder: &str, text: &String| {
        (1..=20).map(|n| (format!("{folder}/{n}"), text.clone().into())).collect::<Files>()
    };
    [half("in", &input), half("out", &answer), files(&[("notes", "Hello")])].concat()
}

#[test]
fn folders_and_archives_divide_evenly_and_keep_their_pairs() {
    let packed =
        pack::ARCHIVERS.iter().map(|(kind, pack)| (*kind, folder([("set", pack(&twenty()))])));
    let nested = folder([(
        "set",
        pack::zip(&vec![("inner.tgz".into(), pack::gzip(&pack::tar(&twenty())))]),
    )]);
    for (kind, root) in packed.chain([("folder", folder(twenty())), ("nested", nested)]) {
        let whole = run(root.path(), "solve . --format csv").expect(0);
        assert_eq!(parts(&root, "solve . --format csv", 3).concat(), whole, "{kind}");
        let verified = parts(&root, "verify . --format jsonl", 4);
        let verified: Vec<_> = verified.iter().map(|part| statuses(part)).collect();
        assert!(verified.iter().all(|part| (4..=6).contains(&part.len())), "{kind}: {verified:?}");
        assert_eq!(
            verified.concat(),
            statuses(&run(root.path(), "verify . --format jsonl").expect(0)),
            "{kind}"
        );
    }
}

#[test]
fn one_large_file_divides_by_its_cases() {
    let (input, values) = paths(40_000);
    let utf16: Vec<_> =
        format!("\u{feff}{input}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let root = folder([
        ("big.in", input.as_bytes()),
        ("wide.in", &utf16),
        ("small.in", SHARTI.as_bytes()),
    ]);
    let divided = parts(&root, "solve big.in --format values", 4);
    assert!(divided.iter().all(|part| (6000..14_000).contains(&part.lines().count())));
    assert!(divided.concat() == values);
    for (args, count) in [("solve . --format csv --moves", 5), ("solve big.in small.in", 23)] {
        assert!(parts(&root, args, count).concat() == run(root.path(), args).expect(0), "{args}");
    }
}

#[test]
fn an_error_in_a_divided_file_surfaces_in_some_shard() {
    let input = paths(20_000).0;
    let middle = input.len() / 2 + input[input.len() / 2..].find("\n1 2\n").unwrap();
    let with_edge = |edge| [&input[..middle], edge, &input[middle + 4..]].concat();
    for broken in [
        with_edge("\n1 1"),
        with_edge("\n1 x"),
        input[..input.len() - 4].into(),
        input.clone() + "1\n",
    ] {
        let root = folder([("big.in", broken)]);
        let error = run(root.path(), "solve big.in").stderr;
        let shards =
            (1..=3).map(|part| run(root.path(), &format!("solve big.in --shard {part}/3")));
        assert!(
            shards.into_iter().any(|shard| shard.status == Some(2) && shard.stderr == error),
            "{error}"
        );
    }
}

#[test]
fn the_answers_that_one_shard_writes_do_not_move_the_next() {
    let root = folder((0..500).map(|n| (format!("{n}.in"), "1\n1 0\n")));
    let written = (1..=5).map(|part| {
        run(root.path(), &format!("solve . --write-answers . --shard {part}/5")).stderr
    });
    assert_eq!(written.collect::<Vec<_>>(), ["wrote 100 answer files under .\n"; 5]);
    run(root.path(), "verify .").expect(0);
}

#[test]
fn an_empty_shard_succeeds() {
    let root = folder([
        ("1.in", FOREST),
        ("1.ans", FOREST_ANSWER),
        ("2.in.gz", SHARTI),
        ("2.ans", SHARTI_ANSWER),
    ]);
    assert_eq!(parts(&root, "solve 1.in", 7).concat(), FOREST_ANSWER);
    assert_eq!(statuses(&parts(&root, "verify . --format jsonl", 7).concat()).len(), 2);
}

#[cfg(unix)]
#[test]
fn a_shard_opens_no_file_of_another() {
    // Opening the FIFO would wait for ever.
    let root = folder([("2.in", paths(50).0)]);
    make_fifo(&root.path().join("1.in"));
    assert_eq!(run(root.path(), "solve 1.in 2.in --shard 2/2").expect(0).lines().count(), 50);
}

#[test]
fn no_shard_of_a_suite_without_tests_passes() {
    let root = folder([("notes/README", "nothing yet")]);
    for command in ["solve", "verify"] {
        for shard in ["1/2", "2/2"] {
            run(root.path(), &format!("{command} notes --shard {shard}")).expect(2);
        }
    }
}
