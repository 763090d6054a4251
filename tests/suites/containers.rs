//! Compressed files and archives: whole, odd and damaged.

use std::io::{BufRead, BufReader, Write};

use crate::common::{finish, grundy, run};
use crate::pack::{self, ARCHIVERS, COMPRESSORS};
use crate::*;

fn one_test() -> Files {
    files(&[("1.ans", FOREST_ANSWER), ("1.in", FOREST)])
}

/// What `solve` says of a file that it must refuse, and that `verify` must not pass.
#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    let root = folder([("set", bytes)]);
    assert!(matches!(run(root.path(), "verify set").status, Some(1 | 2)));
    let solved = run(root.path(), "solve set");
    assert_eq!(solved.status, Some(2), "{solved:?}");
    solved.stderr
}

#[test]
fn every_part_of_a_compressed_file_is_read_whatever_its_name() {
    let (input, values) = paths(9000);
    let (start, end) = input.as_bytes().split_at(input.len() / 3);
    for (codec, compress) in COMPRESSORS {
        let bytes = [compress(start), compress(end)].concat();
        let root = folder([("x.in", &bytes), ("two/1.in", &bytes), ("two/2.zip", &bytes)]);
        assert_eq!(run(root.path(), "solve --format values x.in").expect(0), values, "{codec}");
        assert_eq!(
            run(root.path(), "solve --format values --no-names two").expect(0),
            values.repeat(2)
        );
        let piped = finish(&mut grundy(root.path(), ["solve", "--format", "values"]), &bytes);
        assert_eq!(piped.expect(0), values, "{codec}");
        assert_eq!(grundy::solve_path(root.path().join("x.in")).unwrap().values.len(), 9000);
    }
}

#[test]
fn large_members_give_the_same_values_from_a_file_or_a_pipe_at_any_jobs() {
    let (input, values) = paths(9000);
    let tests = files(&[("1.in", &input), ("2.in", SHARTI), ("3.in", &input)]);
    for (kind, pack) in ARCHIVERS {
        let (bytes, expected) = (pack(&tests), format!("{values}4\n{values}"));
        let root = folder([("set", &bytes)]);
        for (args, piped) in [("set -j1", &[][..]), ("set -j3", &[]), ("- -j2", &bytes)] {
            let args = format!("solve --format values --no-names {args}");
            assert!(
                finish(&mut grundy(root.path(), args.split(' ')), piped).expect(0) == expected,
                "{kind}: {args}"
            );
        }
    }
}

#[test]
fn zeros_may_follow_gzip_data() {
    let padded = [pack::gzip(&pack::tar(&one_test())), vec![0; 9000]].concat();
    run(folder([("set", &padded)]).path(), "verify set").expect(0);
    assert_holds(&refusal(&[&padded[..], b"other bytes"].concat()), "the gzip data is damaged");
}

#[test]
fn a_small_file_that_unpacks_to_more_than_a_job_may_hold_is_solved() {
    let input = format!("300000\n{}", "1 0\n".repeat(300_000));
    let root = folder([("1.in.zst", pack::zstd(input.as_bytes())), ("2.in", SHARTI.into())]);
    let records = run(root.path(), "solve --format jsonl -j2 .").expect(0);
    assert_eq!(records.lines().count(), 300_001);
    assert_holds(records.lines().nth(299_999).unwrap(), "\"case\":300000,");
}

#[test]
fn answers_flow_from_a_pipe_that_stays_open() {
    let text = b"2\n1 0\n";
    let tar = pack::tar(&files(&[("1.in", SHARTI)]));
    for (sent, answer) in [(&text[..], "Alice\n"), (&tar[..1024], "<stdin>/1.in:1: Hamed\n")] {
        let mut child = grundy(Path::new("."), ["solve"]).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(sent).unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, answer);
        assert_eq!(child.wait().unwrap().code(), Some(2));
    }
}

#[test]
fn archives_nest_three_deep_and_no_deeper() {
    let wrap = |pack: pack::Archiver, bytes| pack(&vec![("inner".into(), bytes)]);
    for (kind, pack) in ARCHIVERS {
        let three = wrap(pack::zip, wrap(*pack, pack(&one_test())));
        let report = run(folder([("set", &three)]).path(), "verify --format jsonl set").expect(0);
        assert_eq!(statuses(&report), ["set/inner/inner/1.in ok"], "{kind}");
        assert_holds(&refusal(&wrap(pack::tar, three)), "nested more than 3 deep");
    }
    let layers = (0..4).fold(FOREST.as_bytes().to_vec(), |bytes, _| pack::gzip(&bytes));
    assert_holds(&refusal(&layers), "compressed more than 3 times");
}

#[test]
fn an_inner_zip_past_the_cap_is_refused() {
    let megabyte = pack::zstd(&vec![0; 1 << 20]);
    assert_holds(
        &refusal(&[pack::zstd(b"PK\x03\x04"), megabyte.repeat(256)].concat()),
        "limited to 256 MB",
    );
}

#[test]
fn deflate64_is_read_and_other_methods_are_named() {
    let with_method = |id| pack::patch_directory(pack::zip(&one_test()), 10, &[id, 0]);
    run(folder([("set", with_method(9))]).path(), "verify set").expect(0);
    assert_holds(&refusal(&with_method(98)), "PPMD");
}

#[test]
fn odd_names_pair_by_their_bytes_and_stay_text() {
    let names = ["in\\XX", "out\\XX", "in\\XY", "out\\XY"];
    let tests = files(&[
        (names[0], FOREST),
        (names[1], FOREST_ANSWER),
        (names[2], SHARTI),
        (names[3], "Malek"),
    ]);
    let zip =
        pack::patch(pack::patch(pack::stored_zip(&tests), b"XX", b"\xb2\xe2"), b"XY", b"\xff\x1b");
    let root = folder([("set", zip)]);
    let report = run(root.path(), "verify --format jsonl set").expect(1);
    assert_eq!(statuses(&report), [r"set/in/\xb2\xe2 ok", "set/in/\\xff\x1b wrong-answer"]);
    assert!(!run(root.path(), "verify set").expect(1).contains('\x1b'));
}

#[test]
fn two_members_of_one_name_are_both_solved_and_reported() {
    let tests = files(&[("1.in", FOREST), ("1.ans", FOREST_ANSWER), ("2.in", SHARTI)]);
    let root = folder([("set", pack::patch(pack::stored_zip(&tests), b"2.in", b"1.in"))]);
    assert_eq!(run(root.path(), "solve --no-names set").expect(0), "Alice\nBob\nHamed\n");
    assert_holds(
        &run(root.path(), "verify set").expect(1),
        "set/1.in: invalid: the archive has two members of this name",
    );
}

#[test]
fn links_are_followed_wherever_an_archive_can_be_read_again() {
    let mut tar = tar::Builder::new(pack::tar(&one_test())[..2048].to_vec());
    for (kind, path, target) in
        [(tar::EntryType::Symlink, "a/2.in", "../1.in"), (tar::EntryType::Link, "a/2.ans", "1.ans")]
    {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(kind);
        header.set_size(0);
        tar.append_link(&mut header, path, target).unwrap();
    }
    let tar = tar.into_inner().unwrap();
    assert_holds(&run(folder([("set", &tar)]).path(), "verify set").expect(0), "2 tests: 2 ok");
    let compressed = folder([("set", pack::gzip(&tar))]);
    assert_holds(&run(compressed.path(), "verify set").expect(0), "2 tests: 2 ok");
    let piped = finish(&mut grundy(Path::new("."), ["solve"]), &tar);
    assert_holds(&piped.stderr, "<stdin>/a/2.in: it is a link");
    piped.expect(2);
}

#[cfg(unix)]
#[test]
fn links_loops_and_fifos_in_a_folder_neither_hang_nor_vanish() {
    let root = folder([("1.in", FOREST), ("1.ans", FOREST_ANSWER)]);
    for (target, link) in
        [("1.in", "2.in"), ("1.ans", "2.ans"), (".", "loop"), ("gone", "3.in"), ("gone", "x")]
    {
        std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
    }
    make_fifo(&root.path().join("fifo"));
    let report = run(root.path(), "verify .").expect(1);
    assert_holds(&report, "3 tests: 2 ok, 1 invalid\n2 other files");
}

#[test]
fn rar_and_encrypted_archives_are_named() {
    assert_holds(&refusal(b"Rar!\x1a\x07\x01\x00"), "RAR archives are not supported");
    assert_holds(&refusal(&pack::patch_directory(pack::zip(&one_test()), 8, &[1])), "encrypted");
}

#[test]
fn a_bad_checksum_is_the_error_even_where_the_damage_breaks_the_input_first() {
    // The large one is unpacked on the caller's thread.
    for input in [FOREST.into(), paths(9000).0] {
        let tests = files(&[("1.in", &input)]);
        assert_holds(
            &refusal(&pack::patch(pack::stored_zip(&tests), b"2 3\n", b"2 x\n")),
            "bad checksum",
        );
        let garbled = input.replacen("2 3\n", "2 x\n", 1);
        for text in [input, garbled] {
            let zip = pack::zip(&files(&[("1.in", &text)]));
            assert_holds(
                &refusal(&pack::patch_directory(zip, 16, b"oops")),
                "set/1.in: the zip data is damaged: bad checksum",
            );
            for mut gzip in
                [pack::gzip(text.as_bytes()), pack::gzip(&pack::tar(&files(&[("1.in", &text)])))]
            {
                let crc = gzip.len() - 8;
                gzip[crc] ^= 1;
                assert_holds(&refusal(&gzip), "checksum");
            }
        }
    }
}

#[test]
fn a_size_that_lies_is_damage() {
    let zip = pack::zip(&files(&[("1.in", &paths(500).0)]));
    assert_holds(
        &refusal(&pack::patch_directory(zip, 24, &2000_u32.to_le_bytes())),
        "more bytes than it declares",
    );
}

#[test]
fn a_cut_off_container_says_so() {
    let input = paths(2000).0;
    let tests = files(&[("1.in", &input), ("1.ans", &"Alice\n".repeat(2000))]);
    let archives = ARCHIVERS.iter().map(|(kind, pack)| (kind, pack(&tests)));
    for (kind, bytes) in
        archives.chain(COMPRESSORS.iter().map(|(codec, pack)| (codec, pack(input.as_bytes()))))
    {
        // A tar's end marker is 1024 bytes long.
        for len in [bytes.len() / 2, bytes.len() - if *kind == "tar" { 1024 } else { 1 }] {
            let message = refusal(&bytes[..len]);
            assert!(message.contains("is cut off"), "{kind} at {len}: {message}");
            let piped = finish(&mut grundy(Path::new("."), ["solve"]), &bytes[..len]);
            assert!(piped.stderr.contains("is cut off"), "piped {kind} at {len}: {}", piped.stderr);
        }
    }
}

#[test]
fn no_damaged_byte_gives_a_wrong_answer_or_a_panic() {
    use grundy::TestSet;
    use grundy::verify::{Standard, Status, verify};

    let root = TempDir::new().unwrap();
    let path = root.path().join("set");
    // A plain tar has no checksum of its contents.
    for (kind, pack) in ARCHIVERS.iter().filter(|(kind, _)| *kind != "tar") {
        let bytes = pack(&one_test());
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 1 << (at % 8);
            fs::write(&path, damaged).unwrap();
            let report = verify(&TestSet::new([&path]), Standard::Game);
            let is_wrong = report.tests.iter().any(|test| test.status() == Status::WrongAnswer);
            assert!(!is_wrong || !report.unreadable.is_empty(), "{kind} at {at}: {report:?}");
        }
    }
}
