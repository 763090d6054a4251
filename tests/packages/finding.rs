//! Which folders are packages, how they come out of archives, and that none leads outside itself.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::pack::{self, ARCHIVERS};
use crate::programs::folder_of;
use crate::{Files, Texts, files, holding, hydro, kattis, polygon, read_all, try_read, uoj, with};

fn below(folder: &str, texts: &Texts<'_>) -> Files {
    files(texts).into_iter().map(|(name, content)| (format!("{folder}/{name}"), content)).collect()
}

#[test]
fn many_packages_come_out_of_any_archive() {
    let all = [
        files(&[("config.yaml", "theme: dark\n"), ("loose.in", "")]),
        below(
            "a",
            &with(kattis::BASE, &[("domjudge-problem.ini", ""), ("attachments/x.zip", "PK")]),
        ),
        below("a/attachments", hydro::BASE),
        below("b", &with(kattis::BASE, &[("problem.yaml", "limits: 3")])),
        below("c/testdata", hydro::BASE),
        files(&[("c/problem.yaml", "title: Echo\n")]),
        below("d", uoj::BASE),
        vec![("e.zip".into(), pack::zip(&files(polygon::BASE)))],
    ]
    .concat();
    for (kind, archiver) in ARCHIVERS {
        let root = holding(&archiver(&all));
        let top = root.path().join("p");
        let found = read_all(&top, all.iter().map(|it| &*it.0).chain(["e.zip/problem.xml"]));
        let describe = |found: &Result<crate::Package, String>| match found {
            Ok(it) => format!("{} {}", it.name, it.tests.len()).replace(top.to_str().unwrap(), "p"),
            Err(error) => error[..22].into(),
        };
        let expected = ["p/a 4", "b/problem.yaml: line 1", "p/c/testdata 3", "p/d 5", "p/e.zip 4"];
        assert_eq!(found.iter().map(describe).collect::<Vec<_>>(), expected, "{kind}");

        let last = found[4].as_ref().unwrap();
        assert_eq!(fs::read(&last.tests[2].input).unwrap(), b"9\n");
        let copy = last.unpacked.as_ref().unwrap().path().to_owned();
        assert_eq!(copy.metadata().unwrap().permissions().mode() & 0o077, 0);
        drop(found);
        assert!(!copy.exists());
    }
}

#[test]
fn a_stub_or_another_tools_file_is_no_package() {
    for marker in [
        ("problem.yaml", "name: [\n"),
        ("problem.xml", "<problem/>"),
        ("problem.xml", "<"),
        ("problem.conf", "n_tests 1\n"),
        ("config.yaml", "type: service\nport: 80\n"),
        ("config.yaml", "- {{ template"),
    ] {
        assert!(try_read(&[marker, ("1.in", ""), ("1.out", "")]).is_none(), "{marker:?}");
    }
    assert!(try_read(&[("config.yaml", "memory: 4Gi\n"), ("tests/1.in", "")]).is_none());
    // Only the ordinary walk reads compressed tests.
    assert!(try_read(&[("problem.yaml", ""), ("data/secret/1.in.gz", "")]).is_none());
}

#[test]
fn a_link_is_followed_only_within_the_package() {
    let outside = folder_of(&[("secret.cpp", "")]);
    let secret = outside.path().join("secret.cpp");
    for (link, target, expected) in [
        ("data/sample/2.in", "../secret/a/9.in", None),
        ("data/sample/2.in", secret.to_str().unwrap(), Some("a link leads out of the package")),
        (
            "submissions/accepted/a/b.cpp",
            secret.to_str().unwrap(),
            Some("a link leads out of the package"),
        ),
        (
            "data/secret/c",
            outside.path().to_str().unwrap(),
            Some("a link leads out of the package"),
        ),
        ("data/sample/2.in", "gone", Some("it is a link to no file")),
        ("data/secret/c", ".", Some("it is a link to a folder that it lies in")),
    ] {
        let root = folder_of(&with(kattis::BASE, &[("submissions/accepted/a/a.cpp", "")]));
        symlink(target, root.path().join(link)).unwrap();
        let found = read_all(root.path(), ["problem.yaml"]).remove(0);
        assert_eq!(
            found.map(|it| it.tests.len()),
            expected.map_or(Ok(5), |it| Err(format!("{link}: {it}")))
        );
    }
}

#[test]
fn a_link_in_an_archive_is_a_fault_only_if_it_is_broken_and_needed() {
    for (link, target, expected) in [
        ("data/sample/2.in", "1.in", Ok(5)),
        ("statement/logo.png", "/etc/passwd", Ok(4)),
        (
            "data/sample/2.in",
            "/etc/passwd",
            Err("data/sample/2.in: it is a link to no file".into()),
        ),
    ] {
        let root = folder_of(&with(kattis::BASE, &[("statement/problem.md", "")]));
        symlink(target, root.path().join(link)).unwrap();
        let mut tar = tar::Builder::new(Vec::new());
        tar.follow_symlinks(false);
        tar.append_dir_all(".", root.path()).unwrap();
        let root = holding(&tar.into_inner().unwrap());
        let found = read_all(&root.path().join("p"), ["problem.yaml"]).remove(0);
        assert_eq!(found.map(|it| it.tests.len()), expected);
    }
}

#[test]
fn a_faulty_archive_is_an_error_of_its_package() {
    let error = |archive: Vec<u8>| {
        let root = holding(&archive);
        read_all(&root.path().join("p"), ["problem.yaml"]).remove(0).err()
    };
    let and = |name, text| [files(kattis::BASE), files(&[(name, text)])].concat();
    let escaping = pack::zip(&and("../../grundy-escaped", ""));
    assert_eq!(error(escaping).unwrap(), "../../grundy-escaped: its name leads out of the package");
    assert!(!std::env::temp_dir().join("grundy-escaped").exists());

    assert_eq!(error(pack::tar(&and("data/sample/1.in", "1\n"))), None);
    let repeated = error(pack::tar(&and("data/sample/1.in", "5\n")));
    assert_eq!(
        repeated.unwrap(),
        "data/sample/1.in: the archive has two different files of this name"
    );

    let damaged =
        pack::patch(pack::stored_zip(&and("data/sample/2.in", "intact")), b"intact", b"broken");
    assert!(error(damaged).unwrap().starts_with("data/sample/2.in: "));
    assert!(error(pack::tar(&files(kattis::BASE))[..3000].into()).unwrap().contains("cut off"));
}
