//! The flags of `stress` for other problems, and how each part can fail.

use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::common::{self, Run};
use crate::programs::{folder_of, numbers, records, solution};
use crate::{ALL, stress};

/// The sum of some numbers, in shell scripts. The generator prints 2 to 9 numbers below 100.
const SUM: [(&str, &str); 6] = [
    ("gen.sh", "n=$(($1 % 8 + 2)); echo $n; for i in $(seq $n); do echo $(($1 / i % 100)); done"),
    ("right.sh", "read n; s=0; while read x; do s=$((s + x)); done; echo $s"),
    ("wrong.sh", "read n; s=0; while read x; do s=$((s + x % 50)); done; echo $s"),
    ("crash.sh", "read n; while read x; do [ $x -lt 90 ] || exit 3; done"),
    ("check.sh", "read n; [ $n -ge 1 ] && [ $(grep -c '^[0-9][0-9]*$') = $n ]"),
    ("broken.sh", "echo no luck >&2; kill -SEGV $$"),
];

fn scripts(more: &[(&str, &str)]) -> tempfile::TempDir {
    use std::os::unix::fs::PermissionsExt;
    let folder = folder_of(more);
    for (name, text) in SUM {
        let path = folder.path().join(name);
        fs::write(&path, format!("#!/bin/sh\n{text}\n")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    folder
}

/// Runs a line as a shell would split it.
fn grundy(folder: impl AsRef<Path>, line: &str) -> Run {
    let args = shlex::split(line.strip_prefix("grundy ").unwrap_or(line)).unwrap();
    common::finish(&mut common::grundy(folder.as_ref(), args), b"")
}

fn after<'a>(report: &'a str, label: &str) -> &'a str {
    let line = report.lines().find_map(|line| line.strip_prefix(label));
    line.unwrap_or_else(|| panic!("no {label} in {report}")).trim()
}

const SEARCH: &str = "stress --seed 1 --runs 200 --shrink-time 5m --generator gen.sh";

#[test]
fn the_report_is_the_same_at_any_number_of_jobs() {
    let [one, five] = [1, 5].map(|jobs| {
        let flags = format!("--seed 2 --runs 500 --shrink-time 5m -j {jobs}");
        stress(tempdir().unwrap().path(), "range_maximum", ALL, &flags).expect(1)
    });
    assert_eq!(one, five);
}

#[test]
fn the_report_has_the_input_both_outputs_and_a_replay_that_fails() {
    let folder = scripts(&[]);
    let line =
        format!("{SEARCH} --reference right.sh --validator check.sh --checker exact wrong.sh");
    let report = grundy(&folder, &line).expect(1);
    assert!(report.contains("\ninput:\n1\n50\n\nexpected:\n50\n\nactual:\n0\n"), "{report}");
    let replay = after(&report, "replay:");
    assert!(replay.contains("--checker=exact"), "{replay}");
    assert!(grundy(&folder, replay).expect(1).starts_with("WA"));
}

#[test]
fn generators_take_turns_and_get_seeds_that_differ_between_shards() {
    let folder = scripts(&[]);
    let logged = |flags: &str| {
        let generators = "--generator 'echo a={seed}={seed}' --generator 'echo b'";
        let program = "--no-sandbox -- sh -c 'cat >>log'";
        grundy(&folder, &format!("stress --seed 1 --runs 6 -j 1 {flags} {generators} {program}"))
            .expect(0);
        let log = fs::read_to_string(folder.path().join("log")).unwrap();
        fs::remove_file(folder.path().join("log")).unwrap();
        let seed_of = |(turn, line): (usize, &str)| {
            let seed = line.rsplit(['=', ' ']).next().unwrap();
            assert_eq!(line, [format!("a={seed}={seed}"), format!("b {seed}")][turn % 2]);
            seed.parse::<i32>().unwrap()
        };
        log.lines().enumerate().map(seed_of).collect::<Vec<_>>()
    };
    assert_eq!(logged(""), logged(""));
    let mut seeds = [logged("--shard 1/2"), logged("--shard 2/2")].concat();
    seeds.sort_unstable();
    seeds.dedup();
    assert!(seeds.len() == 12 && seeds[0] >= 0, "{seeds:?}");
}

#[test]
fn without_a_validator_only_the_generators_own_inputs_are_reported() {
    let folder = tempdir().unwrap();
    let flags = "--seed 1 --runs 500 --shrink-time 2s";
    let report = stress(folder.path(), "knapsack", "generator reference", flags).expect(1);
    assert!(report.contains("--validator would shrink it"), "{report}");
    let seed = after(&report, "made by:").rsplit(' ').next().unwrap();
    let generator = format!("--reference=\"{} {seed}\"", crate::part("knapsack", "generate"));
    let again = grundy(&folder, &format!("solve {generator} counterexamples/test-1.in")).expect(0);
    assert_eq!(fs::read_to_string(folder.path().join("counterexamples/test-1.in")).unwrap(), again);
}

#[test]
fn without_a_reference_a_crash_is_found_and_saved_with_no_answer() {
    let folder = scripts(&[]);
    grundy(&folder, "stress --runs 20 --generator gen.sh wrong.sh").expect(0);
    let report = grundy(&folder, &format!("{SEARCH} --validator check.sh crash.sh")).expect(1);
    assert!(
        report.starts_with("RE: exit status 3") && report.contains("input:\n1\n90\n"),
        "{report}"
    );
    assert_eq!(fs::read_dir(folder.path().join("counterexamples")).unwrap().count(), 1);
    assert!(grundy(&folder, after(&report, "replay:")).expect(1).starts_with("RE"));
}

#[test]
fn without_a_reference_a_checker_may_still_tell_a_wrong_output() {
    let folder = scripts(&[]);
    let checker = r#"--checker 'sh -c "test $(wc -l <$0) -lt 4 -a ! -s $2"'"#;
    let report =
        grundy(&folder, &format!("{SEARCH} --validator check.sh {checker} right.sh")).expect(1);
    assert!(report.starts_with("WA") && report.contains("input:\n3\n0\n0\n0\n"), "{report}");
}

#[test]
fn a_part_that_fails_on_a_generated_input_is_named_with_that_input() {
    for (flags, message, is_saved) in [
        (
            "--generator broken.sh",
            "the generator ./broken.sh {seed} failed: killed by SIGSEGV: no luck",
            false,
        ),
        ("--generator true", "printed nothing", false),
        ("--reference broken.sh", "the reference ./broken.sh failed", true),
        ("--validator broken.sh", "the validator ./broken.sh failed", true),
        ("--validator false", "the generator has made an illegal input", true),
        ("--checker broken.sh", "the checker ./broken.sh failed", true),
    ] {
        let folder = scripts(&[]);
        let run = grundy(&folder, &format!("{SEARCH} {flags} right.sh"));
        assert!(run.stderr.contains(message) && run.stderr.contains("in `"), "{run:?}");
        assert_eq!(
            folder.path().join("counterexamples/unjudged-1.log").exists(),
            is_saved,
            "{flags}"
        );
        assert_eq!(run.expect(2), "");
    }
}

#[test]
fn a_candidate_on_which_the_reference_fails_is_dropped() {
    let folder = scripts(&[]);
    let reference =
        r#"--reference 'sh -c "tee $TMPDIR/in | ./right.sh; test $(wc -w <$TMPDIR/in) -gt 2"'"#;
    let report =
        grundy(&folder, &format!("{SEARCH} --validator check.sh {reference} wrong.sh")).expect(1);
    assert!(report.contains("input:\n2\n"), "{report}");
}

#[test]
fn each_of_several_programs_gets_its_own_first_failure() {
    let folder = scripts(&[("bad.c", "oops")]);
    let line = format!("{SEARCH} --reference right.sh --validator check.sh --format jsonl");
    let all =
        records(&grundy(&folder, &format!("{line} crash.sh bad.c right.sh wrong.sh")).expect(1));
    let verdicts: Vec<_> =
        all.iter().map(|it| format!("{} {}", it["program"], it["verdict"])).collect();
    let expected = r#""bad.c" "CE","crash.sh" "RE","right.sh" "AC","wrong.sh" "WA""#;
    assert_eq!((verdicts.join(","), &all[2]["runs"]), (expected.into(), &200.into()));
    let alone = records(&grundy(&folder, &format!("{line} wrong.sh")).expect(1));
    assert_eq!((&alone[0]["runs"], &alone[0]["input"]), (&all[3]["runs"], &all[3]["input"]));
    for (program, status) in [("crash.sh", 1), ("wrong.sh", 1), ("right.sh", 0)] {
        grundy(&folder, &format!("judge --game none counterexamples {program}")).expect(status);
    }
}

#[test]
fn a_games_parts_mix_with_the_users() {
    let folder = scripts(&[]);
    // Another game on forests, whose answer is the sum of m. The program takes 2 for 1.
    let sum_of = |m: &str| {
        format!("awk \"NR > 1 && !left-- {{ left = \\$2; sum += {m} }} END {{ print sum }}\"")
    };
    let line = format!(
        "stress forest --seed 1 --size 30 --shrink-time 5m --reference '{}' -- {}",
        sum_of("\\$2"),
        sum_of("\\$2 - (\\$2 == 2)")
    );
    let report = grundy(&folder, &line).expect(1);
    assert!(report.contains("input:\n1\n3 2\n") && !report.contains("value:"), "{report}");
    assert!(grundy(&folder, after(&report, "replay:")).expect(1).starts_with("WA"));

    let own_inputs = |input: &str| {
        format!("stress forest --generator 'sh -c \"printf \\\"{input}\\\"\"' -- echo Bob")
    };
    assert!(
        grundy(&folder, &own_inputs("1 \\n3 1\\n2  3\\n")).expect(1).contains("input:\n1\n1 0\n")
    );
    let outside = grundy(&folder, &own_inputs("1\\n100001 0\\n"));
    assert!(outside.stderr.contains("illegal input") && outside.status == Some(2), "{outside:?}");
}

#[test]
fn the_command_that_judge_prints_shrinks_a_test_in_a_folder_or_in_json_lines() {
    let json = r#"{"input": "1\n7\n", "output": "7"}
{"input": "3\n1\n77\n2\n", "output": "80"}"#;
    let folder =
        scripts(&[("t/a b.in", "3\r\n1\r\n77\r\n2\r\n"), ("t/a b.ans", "80\n"), ("t.jsonl", json)]);
    for tests in ["t", "t.jsonl"] {
        let judged = grundy(&folder, &format!("judge {tests} wrong.sh"));
        let command = after(&judged.stderr, "to shrink it:");
        let command = command.replace("REFERENCE", "right.sh").replace("VALIDATOR", "check.sh");
        assert!(grundy(&folder, &command).expect(1).contains("input:\n1\n50\n"));
    }
    let report = grundy(&folder, "stress --from t.jsonl/2 --validator check.sh wrong.sh").expect(1);
    assert!(
        report.contains("--reference would shrink it") && report.contains("3\n1\n77\n"),
        "{report}"
    );
    assert!(grundy(&folder, "stress --from t.jsonl/1 wrong.sh").expect(0).starts_with("AC"));
    for (flags, message) in [
        ("--from t", "t is not one test"),
        ("--from t.jsonl/3", "t.jsonl/3 is not one test"),
        ("--from missing.in", "No such file"),
        ("--from t.jsonl/2 --validator false", "rejects it"),
    ] {
        let run = grundy(&folder, &format!("stress {flags} wrong.sh"));
        assert!(run.stderr.contains(message) && run.status == Some(2), "{run:?}");
    }
}

#[test]
fn a_packages_test_is_shrunk_with_the_packages_parts() {
    let in_c = |script: usize, success: i32| {
        format!(
            "#include <stdlib.h>\nint main() {{ return system({:?}) ? 1 : {success}; }}",
            SUM[script].1
        )
    };
    let folder = scripts(&[
        ("sum/problem.yaml", "name: Sum\n"),
        ("sum/data/secret/1.in", "3\n1\n77\n2\n"),
        ("sum/data/secret/1.ans", "80\n"),
        ("sum/submissions/accepted/right.c", &in_c(1, 0)),
        ("sum/input_validators/check.c", &in_c(4, 42)),
    ]);
    let judged = grundy(&folder, "judge sum wrong.sh");
    assert!(judged.stderr.contains("--time-limit="), "{judged:?}");
    let report = grundy(
        &folder,
        &after(&judged.stderr, "to shrink it:").replace(" -- ", " --shrink-time 5m -- "),
    );
    assert!(report.expect(1).contains("input:\n1\n50\n"));
}

#[test]
fn a_games_test_is_shrunk_even_from_far_outside_the_statement() {
    let folder = tempdir().unwrap();
    grundy(&folder, "gen forest --size 30 --cases 300 -o many.in").expect(0);
    let program = format!("-- {} root-is-largest", solution("forest"));
    let judged = grundy(&folder, &format!("judge many.in {program}"));
    let report = grundy(
        &folder,
        &after(&judged.stderr, "to shrink it:").replace(" -- ", " --shrink-time 5m -- "),
    )
    .expect(1);
    assert!(numbers(folder.path().join("counterexamples/forest-1.in")).len() <= 20, "{report}");
    grundy(&folder, "verify --strict counterexamples").expect(0);
}

#[test]
fn a_counterexample_that_stays_large_is_described() {
    let folder = tempdir().unwrap();
    let path: String = (1..100).map(|vertex| format!("{vertex} {}\n", vertex + 1)).collect();
    fs::write(folder.path().join("path.in"), format!("1\n100 99\n{path}")).unwrap();
    let report = grundy(&folder, "stress --from path.in --shrink-time 0s -- echo Bob").expect(1);
    assert!(report.contains("case 1: n = 100, m = 99, depth 99, value 100\n"), "{report}");
    grundy(&folder, after(&report, "explain:")).expect(0);
    let report = grundy(&folder, "stress --from path.in --game none -- false").expect(1);
    assert!(
        report.contains("101 lines, 201 words, 587 B; it starts:\n  1\n  100 99\n"),
        "{report}"
    );
}

#[test]
fn a_slow_program_gets_its_times_at_smaller_sizes_and_a_hang_is_shrunk() {
    let folder = scripts(&[("long.in", &format!("130\n{}", "0\n".repeat(130)))]);
    let record = |least: u32| {
        let program = format!("sh -c 'read n; [ $n -lt {least} ] || while :; do :; done'");
        let flags = "--validator check.sh --time-limit 200ms --format jsonl --shrink-time 5m";
        records(&grundy(&folder, &format!("stress --from long.in {flags} -- {program}")).expect(1))
            .remove(0)
    };
    let (slow, hang) = (record(130), record(2));
    let sizes: Vec<_> =
        slow["times"].as_array().unwrap().iter().map(|it| it["size"].as_u64()).collect();
    assert!(slow["verdict"] == "TLE" && sizes.len() > 2 && sizes.is_sorted(), "{slow}");
    assert_eq!((&hang["verdict"], &hang["size"]), (&"TLE".into(), &3.into()));
}

#[test]
fn a_search_with_no_inputs_or_no_program_says_what_is_missing() {
    for (line, message) in [
        (
            "stress forrest a.cpp",
            "forrest is no built-in game; name a game first (forest or sharti)",
        ),
        ("stress --generator gen.sh", "name a program"),
        ("stress --generator gen.sh --size 5 right.sh", "cannot be used with"),
    ] {
        let run = grundy(scripts(&[]), line);
        assert!(run.stderr.contains(message) && run.status == Some(2), "{run:?}");
    }
}
