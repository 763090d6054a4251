//! No test vanishes: each file ends as a test, an answer, a side file, a stranger or an error.

use crate::common::{finish, grundy, run};
use crate::*;

#[test]
fn what_is_named_like_a_container_and_is_none_is_an_error() {
    for (name, content) in [
        ("t/more.zip", ""),
        ("t/more.tar.gz", "<html>404</html>"),
        ("t/out/more.7z", "version https://git-lfs.github.com/spec/v1\n"),
        ("t/more.xz", ""),
        ("t/2.in.lz4", "\x04\x22\x4d\x18"),
    ] {
        let root = one_test_and(&[(name, content)]);
        let mut commands = vec!["verify t".to_owned(), "solve t".into(), format!("verify {name}")];
        commands.extend(cfg!(unix).then(|| "judge t -- true".into()));
        for command in commands {
            assert_fails(
                run(root.path(), &command),
                &format!("{name}: it is named like a container"),
            );
        }
    }
    let inner = pack::tar(&files(&[("1.in", SHARTI), ("more.zip", "")]));
    assert_fails(run(folder([("set", inner)]).path(), "solve set"), "set/more.zip: it is named");
}

#[cfg(unix)]
#[test]
fn what_is_named_like_a_test_and_is_no_file_is_an_error() {
    let root = one_test_and(&[]);
    make_fifo(&root.path().join("t/2.in"));
    assert_holds(
        &run(root.path(), "verify t").expect(1),
        "2.in: invalid: it is not a regular file",
    );
    std::os::unix::fs::symlink("gone", root.path().join("t/more.zip")).unwrap();
    assert_fails(run(root.path(), "verify t"), "more.zip: it is a link to no file");
}

#[test]
fn a_test_is_no_side_file_for_a_letter_in_its_name() {
    for (input, answer) in [("1.X.in", "1.X.ans"), ("set.X.in", "set.X.out"), ("1.X", "1.X.ans")] {
        let test = |letter: char| {
            [(input, FOREST), (answer, FOREST_ANSWER)]
                .map(|(name, text)| (name.replace('X', &letter.to_string()), text))
        };
        let root = folder(('b'..='j').flat_map(test));
        assert_holds(&run(root.path(), "verify .").expect(0), "9 tests: 9 ok\nforest");
    }
    let root = one_test_and(&[("t/config.h.in", "#undef X\n"), ("t/MANIFEST.in", "graft t\n")]);
    assert_holds(&run(root.path(), "verify t").expect(0), "1 test: 1 ok\n2 other files");
}

#[test]
fn a_broken_file_that_is_named_as_its_neighbours_are_is_invalid() {
    for (good, broken, text) in [
        ("1.txt", "2.txt", "1\n2 x\n"),
        ("case10", "case9", "Sorry, no such test"),
        ("small.dat", "big.dat", "1\n2 x\n"),
        ("01-small.txt", "00-empty.txt", ""),
    ] {
        let tests = files(&[(broken, text), (good, FOREST), ("notes.txt", "Hello")]);
        let packed = pack::ARCHIVERS.iter().map(|(_, pack)| folder([("set", pack(&tests))]));
        let loose = folder(tests.iter().map(|(name, text)| (format!("set/{name}"), text)));
        for root in packed.chain([loose]) {
            let report = run(root.path(), "verify --inputs-only set").expect(1);
            assert_holds(&report, &format!("set/{broken}: invalid: "));
            assert_holds(&report, "2 tests: 1 ok, 1 invalid\n1 other file");
            assert_fails(run(root.path(), "solve set"), broken);
            let shard = |part| run(root.path(), &format!("solve set --shard {part}/9")).status;
            assert!((1..=9).any(|part| shard(part) == Some(2)), "{broken}");
        }
        let piped = finish(&mut grundy(Path::new("."), ["solve"]), &pack::tar(&tests));
        assert_fails(piped, broken);
    }
}

#[test]
fn a_test_with_many_titles_is_solved_beside_its_neighbours() {
    let titled = "Input\n".repeat(20) + SHARTI;
    let root = folder([("1.txt", &titled[..]), ("2.txt", SHARTI)]);
    assert_eq!(run(root.path(), "solve --no-names .").expect(0), SHARTI_ANSWER.repeat(2));
}

#[test]
fn solve_and_judge_name_the_strangers_but_not_the_side_files() {
    let root = one_test_and(&[("t/data.bin", "\0\x01"), ("t/sol.cpp", ""), ("t/todo", "Rest")]);
    let note = "note: passed over 2 other files: t/data.bin, t/todo\n";
    assert_eq!(run(root.path(), "solve t").stderr, note);
    if cfg!(unix) {
        assert_holds(&run(root.path(), "judge t -- true").stderr, note);
    }
}

#[test]
fn a_packages_own_files_are_no_tests() {
    let others = [
        "data/sample/1.in.statement",
        "data/sample/1.in.download",
        "data/sample/1.ans.statement",
        "data/invalid_answer/1.in",
        "data/invalid_answer/1.ans",
        "data/valid_output/1.out",
        "data/secret/2.files/extra.in",
    ];
    let root = one_test_and(&others.map(|name| (name, FOREST)));
    assert_holds(&run(root.path(), "verify .").expect(0), "1 test: 1 ok\n7 other files");
}

#[test]
fn inputs_only_is_a_validator() {
    let root = one_test_and(&[("t/2.in", SHARTI), ("t/1.out", "Bob Bob"), ("t/9.ans", "Bob")]);
    assert_holds(&run(root.path(), "verify --inputs-only t").expect(0), "2 tests: 2 ok\nforest");
    for (input, flags, status) in [
        (FOREST, "--strict", 0),
        ("1\n2  0\n", "--strict", 1),
        ("1\n2  0\n", "-j1", 0),
        ("", "-j1", 1),
    ] {
        let mut validator = grundy(root.path(), ["verify", "--inputs-only", flags, "-"]);
        finish(&mut validator, input.as_bytes()).expect(status);
    }
}

#[test]
fn one_part_of_a_split_archive_says_so() {
    let tests = files(&[("1.in", &paths(2000).0)]);
    for (archive, stem) in [
        (pack::seven_z(&tests), "x.7z"),
        (pack::zip(&tests), "x.zip"),
        (pack::tar(&tests), "x.tar"),
    ] {
        let (start, end) = archive.split_at(archive.len() / 2);
        for (name, part) in [(format!("{stem}.001"), start), (format!("{stem}.002"), end)] {
            let root = folder([(&name, part)]);
            for path in [&name[..], "."] {
                assert_fails(run(root.path(), &format!("verify {path}")), "split archive");
            }
        }
    }
}

#[test]
fn the_second_byte_of_a_character_is_no_backslash_and_no_tilde() {
    // A character of GBK, and then ones of Shift JIS and Big5.
    for character in [b"\x81\\", b"\x95\\", b"\xa4~"] {
        let tests = files(&[("XX\\XX.in", SHARTI), ("XX\\XX.ans", SHARTI_ANSWER)]);
        let root = folder([("set", pack::patch(pack::stored_zip(&tests), b"XX", character))]);
        let shown = format!("\\x{:02x}{}", character[0], char::from(character[1]));
        let report = run(root.path(), "verify --format jsonl set").expect(0);
        assert_eq!(statuses(&report), [format!("set/{shown}/{shown}.in ok")]);
    }
}

#[cfg(unix)]
#[test]
fn each_folder_is_visited_once_however_they_link_to_each_other() {
    let root = folder((0..9).map(|n| (format!("set/{n}/1.in"), SHARTI)));
    for (from, to) in (0..81).map(|pair| (pair / 9, pair % 9)) {
        std::os::unix::fs::symlink(
            format!("../{to}"),
            root.path().join(format!("set/{from}/to{to}")),
        )
        .unwrap();
    }
    let expected: String = (0..9).map(|n| format!("set/{n}/1.in:1: Hamed\n")).collect();
    assert_eq!(run(root.path(), "solve set").expect(0), expected);
    // From one of them, the others are reached only through links.
    assert_eq!(run(root.path(), "solve set/4").expect(0).lines().count(), 9);
}
