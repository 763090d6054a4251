//! Polygon's packages.

use crate::{Texts, assert_error, assert_unsupported, read};

pub const XML: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="echo">
  <judging input-file="" output-file="" run-count="1">
    <testset name="pretests"/>
    <testset name="tests">
      <time-limit>1500</time-limit>
      <memory-limit>268435456</memory-limit>
      <test-count>4</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" group="hard" points="20.0"/>
        <test method="manual" group="easy" points="10.0"/>
        <test method="generated" cmd="gen 1" group="hard" points="50.0"/>
        <test method="manual" group="easy" points="20.0"/>
      </tests>
      <groups>
        <group name="easy" points-policy="each-test"/>
        <group name="empty" points-policy="each-test"/>
        <group name="hard" points-policy="complete-group">
          <dependencies><dependency group="easy"/><dependency group="empty"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <assets>
    <checker type="testlib"><source path="files/check.cpp" type="cpp.g++17"/></checker>
    <validators><validator><source path="files/val.py" type="python.3"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/a.cpp"/></solution>
      <solution tag="wrong-answer"><source path="solutions/b.py"/></solution>
      <solution tag="do-not-run"><source path="solutions/c.py"/></solution>
    </solutions>
  </assets>
</problem>
"#;

pub const BASE: &Texts<'_> = &[
    ("problem.xml", XML),
    (
        "files/testlib.h",
        "#include <cstdio>\ninline int number(FILE *f) { int n = -1; fscanf(f, \"%d\", &n); return n; }\n",
    ),
    (
        "files/check.cpp",
        "#include <testlib.h>\nint main(int, char **a) { return number(fopen(a[2], \"r\")) != number(fopen(a[3], \"r\")); }\n",
    ),
    ("files/val.py", "import sys\nsys.exit(sys.argv[4] == 'easy' and int(input()) > 5)\n"),
    ("solutions/a.cpp", "#include \"testlib.h\"\nint main() { printf(\"%d\", number(stdin)); }\n"),
    ("solutions/b.py", "print(min(int(input()), 4))\n"),
    ("tests/01", "1\n"),
    ("tests/01.a", "1\n"),
    ("tests/02", "2\n"),
    ("tests/02.a", "2\n"),
    ("tests/03", "9\n"),
    ("tests/03.a", "9\n"),
    ("tests/04", "4\n"),
];

fn changed(from: &str, to: &str) -> String {
    assert!(XML.contains(from), "{from}");
    XML.replace(from, to)
}

#[test]
fn limits_tests_groups_and_programs() {
    let it = read(BASE, &[]);
    let package = &it.package;
    let settings = (
        package.time_limit,
        package.memory_limit,
        &package.file_io,
        &package.reference,
        &package.include_folders,
    );
    assert_eq!(
        it.show(settings),
        "(Fixed(1.5s), Some(268435456), None, Some([solutions/a.cpp]), [files])"
    );
    assert_eq!(it.tests()[2..], ["tests/03 tests/03.a", "tests/04 -"]);
    assert_eq!(it.groups(), ["easy Sum [] 1:10 3:20", "hard AllOrNothing(70.0) [0] 0:20 2:50"]);
    let parts =
        "(Testlib([files/check.cpp]), [Program([files/val.py, --testset, tests, --group, hard])])";
    assert_eq!(it.each(|it| (&it.checker, &it.validators))[0], parts);
    assert_eq!(it.submissions(), ["solutions/a.cpp [AC] []", "solutions/b.py [WA,AC] [WA]"]);
    assert_eq!(
        package.skipped,
        [r#"the testset "pretests""#, r#"solutions/c.py: it is tagged "do-not-run""#]
    );
    assert!(package.unsupported.is_empty());
}

#[test]
fn tests_without_groups_or_points_are_one_unscored_group() {
    let (start, end) = (XML.find("<tests>").unwrap(), XML.rfind("</testset>").unwrap());
    let it = read(BASE, &[("problem.xml", &changed(&XML[start..end], ""))]);
    assert_eq!(it.groups(), ["tests Unscored [] 0:0 1:0 2:0 3:0"]);
    assert_eq!(it.each(|it| &it.validators)[0], "[Program([files/val.py, --testset, tests])]");
}

#[test]
fn a_standard_checker_is_ours_only_if_that_is_equivalent() {
    for (name, expected) in [("rcmp6", "Float(1e-6)"), ("fcmp", "Testlib([files/check.cpp])")] {
        let xml = changed("<checker ", &format!("<checker name=\"std::{name}.cpp\" "));
        assert_eq!(read(BASE, &[("problem.xml", &xml)]).each(|it| &it.checker)[0], expected);
    }
}

#[test]
fn each_tag_has_its_verdicts() {
    for (tag, expected) in [
        ("accepted", "[AC] []"),
        ("rejected", "[OLE,MLE,TLE,RE,WA,AC] [WA,TLE,RE,MLE,OLE]"),
        ("presentation-error", "[WA,AC] [WA]"),
        ("time-limit-exceeded", "[TLE,AC] [TLE]"),
        ("time-limit-exceeded-or-accepted", "[TLE,AC] []"),
        ("time-limit-exceeded-or-memory-limit-exceeded", "[MLE,TLE,AC] [TLE,MLE]"),
        ("memory-limit-exceeded", "[MLE,AC] [MLE]"),
    ] {
        let it = read(BASE, &[("problem.xml", &changed("wrong-answer", tag))]);
        assert_eq!(it.submissions()[1], format!("solutions/b.py {expected}"));
    }
}

#[test]
fn programs_may_use_files() {
    let xml = changed(r#""" output-file="""#, r#""echo.in" output-file="echo.out""#);
    assert_eq!(read(BASE, &[("problem.xml", &xml)]).package.file_io.unwrap(), "echo".into());
}

#[test]
fn what_is_not_supported_is_named() {
    let grader = r#"<files><resources><file><assets><asset name="solution"/></assets></file></resources></files><assets>"#;
    for (from, to, words) in [
        ("<assets>", "<assets><interactor/>", "interactive"),
        ("<assets>", "<assets><scorer/>", "scorer"),
        ("<assets>", grader, "every submission"),
        (r#"run-count="1""#, r#"run-count="2""#, "multi-pass"),
        (r#"type="testlib""#, r#"type="pcms""#, "\"pcms\""),
        ("cpp.g++17", "python.2", "Python 2"),
    ] {
        assert_unsupported(BASE, &[("problem.xml", &changed(from, to))], words);
    }
    assert_unsupported(&BASE[..BASE.len() - 3], &[], "tests/03 and 1 more: not generated");
}

#[test]
fn a_malformed_file_is_an_error_with_its_place() {
    for (from, to, rest) in [
        (&XML[XML.find("  <judging").unwrap()..], "", "line 2: "),
        ("</tests>", "</test>", "line 16: "),
        ("</problem>\n", "", "line 34: "),
        ("1500", "soon", "line 6: <time-limit>: expected a positive number"),
        (">4<", ">5<", "line 8: <test-count>: it is 5, but <tests> lists 4"),
        (">4<", ">99999999999<", "line 8: <test-count>: it is more than"),
        ("%02d<", "all<", "line 9: <input-path-pattern>: expected a path with %d"),
        ("tests/%02d.a", "../%d", "line 10: <answer-path-pattern>: it leads outside"),
        ("50.0", "half", "line 14: <test>: expected a number of points"),
        ("complete-group", "best", "line 20: <group>: \"best\" is no points policy"),
        (
            "dependency group=\"easy",
            "dependency group=\"z",
            "line 21: the group \"z\" does not exist",
        ),
        (
            "dependency group=\"easy",
            "dependency group=\"hard",
            "line 21: the group \"hard\" leads to a circle",
        ),
        ("files/check.cpp", "/etc/passwd", "line 27: /etc/passwd: it lies outside the package"),
        ("files/val.py", "files/gone.py", "line 28: files/gone.py: there is no such file"),
        (" tag=\"main\"", "", "line 30: <solution>: it has no tag"),
    ] {
        assert_error(BASE, ("problem.xml", &changed(from, to)), &format!("problem.xml: {rest}"));
    }
}
