//! Archives as the system's own tools write them.

use crate::*;

/// Checks that each script packs the folder `t` into a `set` in which all its tests pass.
#[track_caller]
fn check(root: &TempDir, scripts: &[&str], tests: usize) {
    for script in scripts {
        sh(root, &format!("rm -f set set.*; {script}")).expect(0);
        for verify in ["grundy verify set", "cat set | grundy verify -"] {
            let outcome = sh(root, verify);
            assert!(outcome.stdout.contains(&format!(": {tests} ok\n")), "{script}: {outcome:?}");
            outcome.expect(0);
        }
    }
}

fn two_tests() -> TempDir {
    one_test_and(&[("t/2.in", SHARTI), ("t/2.ans", SHARTI_ANSWER)])
}

#[test]
fn tars_with_repeats_labels_and_padding_are_read() {
    if has_tools(&["tar", "bsdtar", "gzip"]) {
        let scripts = [
            "find t | tar cf set -T -",
            "find t | tar czf set -T -",
            "find t | bsdtar cf set -T -",
            "tar cf set -V label t",
            "tar czf set -V label t",
            "tar cf set --format posix -V label t",
            "tar cf set -g snapshot t",
            "bsdtar -cjf - t | cat > set",
            "bsdtar -cJf - t | cat > set",
            "bsdtar --zstd -cf - t | cat > set",
            "bsdtar --format zip -cf - t | cat > set",
        ];
        check(&two_tests(), &scripts, 2);
    }
}

#[test]
fn sparse_members_are_read() {
    if has_tools(&["tar", "bsdtar", "gzip", "truncate"]) {
        let root = two_tests();
        // Holes at the end of a test are NULs, which it may end in.
        sh(&root, "truncate -s 1M t/1.in t/0.bin; echo end >> t/0.bin").expect(0);
        let scripts = [
            "tar cSf set t",
            "tar cSzf set t",
            "tar cSf set --format posix t",
            "tar cSf set --format posix --sparse-version 0.1 t",
            "tar cSf set --format posix --sparse-version 0.0 t",
            "bsdtar cf set t",
        ];
        check(&root, &scripts, 2);
    }
}

#[test]
fn links_in_a_compressed_tar_are_followed_in_every_shard() {
    if has_tools(&["tar", "gzip"]) {
        let root =
            one_test_and(&[("t/big.in", &paths(9000).0), ("t/big.ans", &"Alice\n".repeat(9000))]);
        let link = "cd t; for e in in ans; do
            ln 1.$e 2.$e; ln -s 2.$e 0.$e; ln big.$e 3.$e; ln -s big.$e 4.$e; done";
        sh(&root, link).expect(0);
        check(&root, &["tar czf set t"], 6);
        let whole = sh(&root, "grundy solve set").expect(0);
        let parts = sh(&root, "for k in 1 2 3 4 5; do grundy solve set --shard $k/5 || exit; done");
        assert!(parts.expect(0) == whole);
    }
}

#[test]
fn self_extracting_archives_are_read() {
    if has_tools(&["zip", "unzipsfx", "7z"]) {
        let root = two_tests();
        let scripts = [
            "zip -qr set.zip t; cat \"$(command -v unzipsfx)\" set.zip > set",
            "zip -qr set.zip t; cat \"$(command -v unzipsfx)\" set.zip > set.exe; zip -qA set.exe; mv set.exe set",
            "zip -qr set.zip t; { echo '#!/bin/sh'; cat set.zip; } > set",
            "7z a set.7z t; cat \"$(command -v unzipsfx)\" set.7z > set",
        ];
        check(&root, &scripts, 2);
        assert_holds(&sh(&root, "mv set t/more.exe; grundy verify t").expect(0), "4 tests: 4 ok");
    }
}

#[test]
fn every_part_of_a_split_zip_says_so() {
    if has_tools(&["zip"]) {
        let root = one_test_and(&[("t/2.in", &paths(6000).0)]);
        sh(&root, "zip -q -0 -s 64k -r set.zip t").expect(0);
        for part in ["set.z01", "set.z02", "set.zip"] {
            assert_fails(sh(&root, &format!("grundy verify {part}")), "split archive");
        }
    }
}
