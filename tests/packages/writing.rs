//! The games' suites in each layout, read back by `verify` and `judge`.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use grundy::games::GAMES;
use tempfile::tempdir;

use crate::common::run;
use crate::programs::{compile, records, run_on, solution};

const LAYOUTS: [&str; 5] = ["plain", "numbered", "kattis", "hydro", "uoj"];
/// The brute force manages the first two groups.
const GROUPS: &str = "--limit n=40,m=20 --group 10:n=3,m=1 --group 25:n=12 --group 65";

fn brute_force() -> &'static str {
    static BUILT: OnceLock<String> = OnceLock::new();
    BUILT.get_or_init(|| compile("c++", "brute.cpp", &[]))
}

/// The points of a program on a package.
fn points(folder: &Path, package: &str, program: &[&str]) -> f64 {
    let report = run_on(folder, &format!("judge {package}"), program).stdout;
    let (_, points) = report.rsplit_once("\npoints: ").expect(&report);
    points.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn each_program_gets_the_points_of_its_groups_in_every_layout() {
    for (spec, layout) in GAMES.iter().flat_map(|game| LAYOUTS.map(|it| (game.spec(), it))) {
        let (folder, game) = (tempdir().unwrap(), spec.name);
        let package = if game == "forest" { "p" } else { "p.zip" };
        run(folder.path(), &format!("gen {game} --suite {package} --layout {layout} {GROUPS}"))
            .expect(0);
        let verified = run(folder.path(), &format!("verify --strict {package}"));
        assert_eq!((verified.status, &*verified.stderr), (Some(0), ""), "{layout}: {verified:?}");

        // A forest file needs a name for each of its cases.
        let lines = if game == "forest" { "read n" } else { "n=1" };
        let [first, second] = spec.players.map(|name| format!("{lines}; yes {name} | head -n $n"));
        let programs: [&[&str]; 4] = [
            &[solution(game)],
            &[brute_force(), game],
            &["sh", "-c", &first],
            &["sh", "-c", &second],
        ];
        let points = programs.map(|program| points(folder.path(), package, program));
        assert_eq!(points, [100.0, 35.0, 0.0, 0.0], "{game} {layout}");
    }
}

#[test]
fn without_groups_a_judge_that_gives_points_gives_all_or_none() {
    for layout in ["hydro", "uoj"] {
        let folder = tempdir().unwrap();
        run(folder.path(), &format!("gen sharti --suite p --layout {layout} --limit m=3,k=4"))
            .expect(0);
        assert_eq!(points(folder.path(), "p", &[solution("sharti")]), 100.0);
        assert_eq!(points(folder.path(), "p", &["echo", "Hamed"]), 0.0);
    }
}

#[test]
fn a_test_that_is_too_large_for_its_group_is_invalid_in_every_layout() {
    let firsts = ["001.in", "1.in", "data/secret/group1/001.in", "1.in", "data1.in"];
    for (layout, first) in LAYOUTS.into_iter().zip(firsts) {
        let folder = tempdir().unwrap();
        run(folder.path(), &format!("gen sharti --suite . --layout {layout} {GROUPS}")).expect(0);
        // It is lost, as the test that it replaces is.
        fs::write(folder.path().join(first), "4 1 1\n1 1 4 4\n").unwrap();
        let report = run(folder.path(), "verify --strict .").expect(1);
        let reason =
            if layout == "kattis" { "n is too large" } else { "the limits allow at most 3" };
        let invalid: Vec<_> = report.lines().filter(|it| it.contains(": invalid: ")).collect();
        assert!(
            matches!(invalid[..], [only] if only.contains(first) && only.contains(reason)),
            "{report}"
        );
    }
}

#[test]
fn a_kattis_package_has_just_the_solutions_that_are_wrong_within_its_limits() {
    for (args, expected) in [
        (
            "forest --limit n=300",
            "accepted/solution wrong_answer/always_alice wrong_answer/lone_vertices_skipped wrong_answer/one_byte_values wrong_answer/root_is_largest",
        ),
        (
            "forest --limit n=9,m=0",
            "accepted/solution wrong_answer/always_alice wrong_answer/lone_vertices_skipped",
        ),
        (
            "sharti --limit n=9,m=4 --group 1:k=1 --group 2:m=1",
            "accepted/solution partially_accepted/area_parity partially_accepted/overlap_counted_twice wrong_answer/always_hamed wrong_answer/k_ignored",
        ),
    ] {
        let folder = tempdir().unwrap();
        run(folder.path(), &format!("gen {args} --suite . --layout kattis")).expect(0);
        let judged = records(&run(folder.path(), "judge . --format jsonl").expect(0));
        let rows = judged.iter().find_map(|it| it["table"].as_array()).unwrap();
        let names: Vec<_> = rows.iter().map(|it| it["program"].as_str().unwrap()).collect();
        assert_eq!(names.join(" ").replace("submissions/", "").replace(".cpp", ""), expected);
        for (row, name) in rows.iter().zip(names) {
            let has_points = row["points"].as_f64().is_some_and(|points| points > 0.0);
            assert!(
                name.contains("/accepted/") || has_points == name.contains("partially"),
                "{row}"
            );
        }
    }
}

/// UOJ refuses a missing `n_sample_tests`, and runs no test of a subtask without its `subtask_end`.
#[test]
fn the_settings_for_uoj_leave_nothing_to_its_defaults() {
    let folder = tempdir().unwrap();
    let flags = "--limit n=2,m=1 --time-limit 1500ms --memory-limit 256MB";
    run(folder.path(), &format!("gen sharti --suite . --layout uoj {flags}")).expect(0);
    let tests = (1..).take_while(|it| folder.path().join(format!("data{it}.out")).exists()).count();
    let samples =
        (1..).take_while(|it| folder.path().join(format!("ex_data{it}.in")).exists()).count();
    assert_eq!(
        fs::read_to_string(folder.path().join("problem.conf")).unwrap(),
        format!(
            "use_builtin_judger on\nuse_builtin_checker wcmp\nn_tests {tests}\nn_ex_tests {samples}\n\
             n_sample_tests {samples}\ninput_pre data\ninput_suf in\noutput_pre data\noutput_suf out\n\
             time_limit 2\nmemory_limit 256\noutput_limit 64\nn_subtasks 1\nsubtask_end_1 {tests}\n\
             subtask_score_1 100\n"
        )
    );
    assert!(samples > 0 && ["std.cpp", "val.cpp"].iter().all(|it| folder.path().join(it).exists()));
}

#[test]
fn the_numbered_layout_has_the_plain_tests_and_nothing_else() {
    let folder = tempdir().unwrap();
    for layout in ["plain", "numbered"] {
        run(folder.path(), &format!("gen forest --limit n=50 --suite {layout} --layout {layout}"))
            .expect(0);
    }
    let count = |layout| folder.path().join(layout).read_dir().unwrap().count();
    let read = |name: String| fs::read(folder.path().join(name)).unwrap();
    assert_eq!(count("numbered"), count("plain"));
    for number in 1..=count("plain") / 2 {
        assert_eq!(read(format!("numbered/{number}.in")), read(format!("plain/{number:02}.in")));
        assert_eq!(read(format!("numbered/{number}.out")), read(format!("plain/{number:02}.ans")));
    }
}

#[test]
fn what_a_judge_would_refuse_or_change_gets_a_note() {
    for (flags, note) in [
        ("--layout hydro --limit m=2", "raise its judge's testcases_max to "),
        ("--layout hydro --limit n=2,m=1 --time-limit 1s", ""),
        ("--layout uoj --group 30:n=2,m=1", "30 points, but UOJ gives a right solution 100"),
    ] {
        let made = run(tempdir().unwrap().path(), &format!("gen sharti --suite . {flags}"));
        assert!(
            made.stderr.contains(note) && made.stderr.is_empty() == note.is_empty(),
            "{made:?}"
        );
        made.expect(0);
    }
}

#[test]
fn the_tests_of_a_longer_suite_never_stay_where_a_judge_would_run_them() {
    for (layout, status) in [("kattis", 2), ("numbered", 2), ("plain", 0)] {
        let folder = tempdir().unwrap();
        let write = |limit| {
            run(
                folder.path(),
                &format!("gen sharti --suite . --force --layout {layout} --limit {limit}"),
            )
        };
        write("n=9,m=3").expect(0);
        let shorter = write("n=2,m=1");
        assert!(shorter.stderr.contains("not of this suite"), "{shorter:?}");
        shorter.expect(status);
        // After a refusal the old suite is whole, and so writing it again replaces nothing.
        let again = format!("gen sharti --suite . --layout {layout} --limit n=9,m=3");
        run(folder.path(), &again).expect(2 - status);
    }
}

#[test]
fn new_settings_replace_the_old_and_old_limits_never_stay() {
    let folder = tempdir().unwrap();
    let write = |flags: &str| run(folder.path(), &format!("gen forest --force {flags}"));
    write("--suite k --layout kattis --limit n=2").expect(0);
    write("--suite k --layout kattis --limit n=2 --time-limit 3s").expect(0);
    assert_eq!(fs::read_to_string(folder.path().join("k/.timelimit")).unwrap(), "3\n");
    write("--suite h --layout hydro --group 100:n=2").expect(0);
    let refusal = write("--suite h --layout hydro");
    assert!(refusal.stderr.contains("subtask-limits.yaml is not of this suite"), "{refusal:?}");
    refusal.expect(2);
}

#[test]
fn impossible_packages_are_refused_and_write_nothing() {
    let folder = tempdir().unwrap();
    for (flags, message) in [
        ("--suite t --group n=5", "it starts with whole points"),
        ("--suite t --group 0:n=5", "it starts with whole points"),
        ("--suite t --group 5:n=1", "the limits n=1 allow no lost case"),
        ("--suite t --limit n=9 --group 5:n=200000", "above the statement's"),
        ("--suite t.jsonl --group 100", "JSON Lines have no layout, groups or settings"),
        ("--suite t.jsonl --layout uoj", "JSON Lines have no layout, groups or settings"),
        ("--suite t --cases 3", "pass --limit cases=N"),
        ("--layout uoj", "--suite"),
    ] {
        let refusal = run(folder.path(), &format!("gen forest {flags}"));
        assert!(refusal.stderr.contains(message), "{refusal:?}");
        refusal.expect(2);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_fault_in_the_limits_of_subtasks_is_named_with_its_line() {
    let folder = tempdir().unwrap();
    run(folder.path(), "gen sharti --suite . --limit n=2,m=1 --group 100").expect(0);
    for (text, message) in
        [("#\n2: n=5\n", "the group \"2\" does not exist"), ("#\r\n1: n\r\n", "expected a bound")]
    {
        fs::write(folder.path().join("subtask-limits.yaml"), text).unwrap();
        let refusal = run(folder.path(), "verify --strict .");
        assert!(
            refusal.stderr.contains(message) && refusal.stderr.contains("line 2"),
            "{refusal:?}"
        );
        refusal.expect(2);
    }
}
