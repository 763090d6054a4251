//! `grundy stress`: its report, its files, its shrinking and its self-check.

#![cfg(unix)]

mod common;
mod programs;

use std::fs;
use std::process::Command;

use common::run;
use grundy::games::GAMES;
use grundy::internal::problem::{Schedule, SearchSpace};
use programs::{numbers, records, run_on, solution};
use tempfile::tempdir;

const WRONG_ROOT: &str = "stress forest --seed 3 --shrink-time 60s";

#[test]
fn the_report_is_the_same_at_any_number_of_jobs() {
    for (game, mistake) in [("forest", "largest-set-kept"), ("sharti", "overlap-counted-twice")] {
        let [one, two, seven] = [1, 2, 7].map(|jobs| {
            let flags = format!("stress {game} --seed 5 --runs 400 --shrink-time 60s -j {jobs}");
            run_on(tempdir().unwrap().path(), &flags, &[solution(game), mistake]).expect(1)
        });
        assert!(one == two && one == seven, "{one}{two}{seven}");
    }
}

#[test]
fn the_report_has_the_input_both_answers_the_value_a_move_and_the_files() {
    let folder = tempdir().unwrap();
    let program = ["sh", "-c", "echo Bob"];
    let report =
        run_on(folder.path(), "stress forest --seed 1 --shrink-time 60s", &program).expect(1);
    assert!(
        report.starts_with("WA: case 1: expected Alice, found Bob\nfound after 1 run"),
        "{report}"
    );
    let end = "input:\n1\n1 0\n\n\
               expected: Alice\n\
               actual:   Bob\n\
               value:    1, and a winning move is vertex 1\n\
               saved:    counterexamples/forest-1.in, counterexamples/forest-1.ans\n\
               replay:   grundy judge counterexamples/forest-1.in -- sh -c 'echo Bob'\n";
    assert!(report.ends_with(end), "{report}");
    assert_eq!(fs::read(folder.path().join("counterexamples/forest-1.ans")).unwrap(), b"Alice\n");
}

#[test]
fn a_bug_that_needs_two_cases_keeps_two() {
    let folder = tempdir().unwrap();
    let flags = "stress forest --seed 1 --shrink-time 60s --save .";
    run_on(folder.path(), flags, &[solution("forest"), "total-not-reset"]).expect(1);
    assert_eq!(numbers(folder.path().join("forest-1.in")), [2, 1, 0, 1, 0]);
}

#[test]
fn a_large_find_shrinks_through_legal_inputs_alone() {
    // The program is right until its mistake shows in a large input, and it logs every input after that.
    let script = r#"input=$(mktemp logged/XXXXXXXX.in); cat >"$input"
        [ "$(wc -w <"$input")" -lt 3000 ] || [ "$("$0" <"$input")" = "$("$0" "$1" <"$input")" ] || touch armed
        if [ -e armed ]; then "$0" "$1" <"$input"; else "$0" <"$input"; rm "$input"; fi"#;
    for (game, mistake) in [("forest", "root-is-largest"), ("sharti", "overlap-counted-twice")] {
        let folder = tempdir().unwrap();
        fs::create_dir(folder.path().join("logged")).unwrap();
        let flags = format!(
            "stress {game} --seed 1 --size 3000 --runs 400 -j 1 --shrink-time 60s --save . --no-sandbox"
        );
        let report =
            run_on(folder.path(), &flags, &["sh", "-c", script, solution(game), mistake]).expect(1);
        let first_len = report.split("shrunk from ").nth(1).and_then(|rest| rest.split(' ').next());
        assert!(first_len.unwrap().parse::<u32>().unwrap() > 2000, "{report}");
        assert!(numbers(folder.path().join(format!("{game}-1.in"))).len() <= 20, "{report}");
        run(folder.path(), "solve logged --write-answers logged").expect(0);
        run(folder.path(), "verify --strict logged").expect(0);
    }
}

#[test]
fn a_hang_shrinks_too() {
    let folder = tempdir().unwrap();
    let script = "cat >input; [ $(wc -l <input) -lt 3 ] || exec sleep 600; exec \"$0\" <input";
    let flags = "stress forest --seed 1 -j 1 --time-limit 100ms --shrink-time 60s --save .";
    let report = run_on(folder.path(), flags, &["sh", "-c", script, solution("forest")]).expect(1);
    assert!(report.starts_with("TLE"), "{report}");
    assert!(numbers(folder.path().join("forest-1.in")).len() <= 5, "{report}");
}

#[test]
fn every_neighbour_is_one_whole_case() {
    for &game in GAMES {
        let schedule = Schedule::new(game, SearchSpace::new(4)).unwrap();
        for numbers in (0..34).map(|launch| schedule.input(launch).unwrap()) {
            let cuts = |case| game.cuts().iter().flat_map(move |cut| cut(case));
            for neighbour in game.spec().cases(&numbers).flat_map(cuts) {
                assert_eq!(game.spec().cases(&neighbour).next(), Some(&neighbour[..]));
            }
        }
    }
}

#[test]
fn the_input_is_saved_before_shrinking_starts() {
    let folder = tempdir().unwrap();
    let script = "[ ! -e failed ] || [ -e seen ] || cp finds/forest-1.in seen; [ -e failed ] || cat >failed; exit 1";
    let flags = "stress forest --seed 1 -j 1 --shrink-time 60s --save finds --no-sandbox";
    assert!(
        run_on(folder.path(), flags, &["sh", "-c", script])
            .expect(1)
            .starts_with("RE: exit status 1")
    );
    let [failed, seen, saved] =
        ["failed", "seen", "finds/forest-1.in"].map(|name| numbers(folder.path().join(name)));
    assert_eq!(seen, failed);
    assert_eq!(saved, [1, 1, 0]);
}

#[test]
fn a_failure_that_does_not_repeat_is_saved_and_said_to_be_so() {
    let folder = tempdir().unwrap();
    let program = ["sh", "-c", "[ -e failed ] && exec \"$0\"; cat >failed", solution("forest")];
    let report =
        run_on(folder.path(), "stress forest -j 1 --save . --allow-write .", &program).expect(1);
    assert!(report.contains("did not repeat"), "{report}");
    assert_eq!(numbers(folder.path().join("forest-1.in")), numbers(folder.path().join("failed")));
}

#[test]
fn an_earlier_find_is_never_replaced() {
    let folder = tempdir().unwrap();
    for name in ["forest-1.in", "forest-2.ans"] {
        fs::write(folder.path().join(name), "kept").unwrap();
    }
    let flags = format!("{WRONG_ROOT} --save . --format jsonl");
    let found =
        records(&run_on(folder.path(), &flags, &[solution("forest"), "root-is-largest"]).expect(1));
    assert_eq!(found[0]["input"], "./forest-3.in");
    for name in ["forest-1.in", "forest-2.ans"] {
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), b"kept");
    }
}

#[test]
fn a_find_that_cannot_be_saved_is_still_reported() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("counterexamples"), "a file").unwrap();
    let run = run_on(folder.path(), WRONG_ROOT, &[solution("forest"), "root-is-largest"]);
    assert!(run.stderr.starts_with("error: cannot save in counterexamples"), "{run:?}");
    assert!(run.expect(2).contains("input:\n1\n"));
}

#[test]
fn the_replay_command_works_whatever_the_names_hold() {
    let (folder, odd) = (tempdir().unwrap(), "-it's $(touch ran) \x1b[2J\n");
    fs::create_dir(folder.path().join(odd)).unwrap();
    let program = format!("./{odd}/a b");
    std::os::unix::fs::symlink(solution("forest"), folder.path().join(&program)).unwrap();
    let save = format!("--save={odd}");
    let flags =
        ["--time-limit=1s500ms", "--memory-limit=64MiB", &save, "--", &program, "root-is-largest"];
    let mut stress = common::grundy(folder.path(), WRONG_ROOT.split(' ').chain(flags));
    let report = common::finish(&mut stress, b"").expect(1);
    assert!(!report.contains('\x1b'));
    let replay = report.lines().last().unwrap().strip_prefix("replay:   grundy").unwrap();
    let script = ["-c", &format!("\"$0\"{replay}"), env!("CARGO_BIN_EXE_grundy")];
    let replayed = Command::new("bash")
        .envs(common::environment())
        .args(script)
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(
        replayed.stdout.starts_with(b"WA") && !folder.path().join("ran").exists(),
        "{replayed:?}"
    );
}

#[test]
fn the_engine_passes_its_own_check() {
    for game in ["forest", "sharti"] {
        let flags = format!("stress {game} --seed 1 --runs 100 --size 300 --format jsonl");
        let record = records(&run(tempdir().unwrap().path(), &flags).expect(0)).remove(0);
        assert_eq!((&record["verdict"], &record["runs"]), (&"AC".into(), &100.into()));
        assert!(record["searched"].as_u64() > Some(20), "{record}");
    }
}

#[test]
fn each_shard_has_a_seed_of_its_own_which_replays_it() {
    let folder = tempdir().unwrap();
    let search = |flags: &str| {
        let flags = format!("stress forest --runs 30 --pack 25 --format jsonl {flags}");
        records(&run(folder.path(), &flags).expect(0)).remove(0)
    };
    let [first, second] = ["1/2", "2/2"].map(|shard| search(&format!("--seed 9 --shard {shard}")));
    assert_ne!(first["seed"], second["seed"]);
    assert_eq!(second["cases"], 750);
    assert_eq!(search(&format!("--seed {}", second["seed"])), second);
}

#[test]
fn a_short_search_still_waits_for_its_first_verdict() {
    let flags = "stress sharti --time 0s --time-limit 50ms --shrink-time 0s";
    assert!(
        run_on(tempdir().unwrap().path(), flags, &["sleep", "600"]).expect(1).starts_with("TLE")
    );
}

#[test]
fn what_cannot_be_searched_is_exit_2_with_the_reason() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("bad.cpp"), "int main() { oops; }").unwrap();
    for (flags, reason) in [
        ("-- ./missing", "cannot run ./missing: No such file"),
        ("bad.cpp", "bad.cpp does not compile"),
        ("--shape blob", "there is no shape \"blob\""),
        ("--memory-limit 256 -- true", "it needs a unit"),
    ] {
        let run = run(folder.path(), &format!("stress forest {flags}"));
        assert!(run.stderr.contains(reason), "{run:?}");
        assert_eq!(run.expect(2), "");
    }
    assert!(!folder.path().join("counterexamples").exists());
}
