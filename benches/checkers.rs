//! Races the built-in checkers against problemtools' default validator on outputs of 100 MB.
//!
//! ```text
//! pip install problemtools
//! cargo bench --bench checkers
//! ```
//!
//! Each round runs the validator, the checker alone, and `grundy judge` with `cat` as the program,
//! so all three meet the same load. The time of `cat` is taken out of that of `judge`.

#[cfg(unix)]
fn main() {
    race::main();
}

#[cfg(not(unix))]
fn main() {}

#[cfg(unix)]
mod race {
    use std::fs::{self, File};
    use std::io::Write;
    use std::path::Path;
    use std::process::Command;
    use std::time::Instant;

    use grundy::internal::engine::Spool;
    use grundy::internal::problem::{Answer, CheckerSpec};
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    const OUTPUT_LEN: usize = 100_000_000;
    const ROUNDS: usize = 5;

    struct Workload {
        name: &'static str,
        checker: &'static str,
        /// The validator's flags for the same comparison.
        flags: &'static [&'static str],
        /// One word of the answer and of the output, each with its blanks, from a random number.
        words: fn(u64) -> [String; 2],
    }

    const WORKLOADS: [Workload; 4] = [
        Workload {
            name: "integers below 10^9, other blanks",
            checker: "tokens",
            flags: &["case_sensitive"],
            words: |random| ["\n", " "].map(|blank| format!("{}{blank}", random % 1_000_000_000)),
        },
        Workload {
            name: "integers below 100, other blanks",
            checker: "tokens",
            flags: &["case_sensitive"],
            words: |random| [" ", "\r\n"].map(|blank| format!("{}{blank}", random % 100)),
        },
        Workload {
            name: "floats, 6 digits against 9",
            checker: "float:1e-6",
            flags: &["float_tolerance", "1e-6"],
            words: |random| [9, 6].map(|digits| format!("{:.digits$}\n", below_1000(random))),
        },
        Workload {
            name: "floats, 9 digits against 6",
            checker: "float:1e-6",
            flags: &["float_tolerance", "1e-6"],
            words: |random| [6, 9].map(|digits| format!("{:.digits$}\n", below_1000(random))),
        },
    ];

    fn below_1000(random: u64) -> f64 {
        random as f64 / u64::MAX as f64 * 1000.0
    }

    pub fn main() {
        let script = "import problemtools; print(problemtools.__path__[0], end='')";
        let found = Command::new("python3").args(["-c", script]).output();
        let Some(found) = found.ok().filter(|it| it.status.success()) else {
            return eprintln!("skipped: this benchmark needs `pip install problemtools`");
        };
        let validator = String::from_utf8(found.stdout).unwrap() + "/support/default_validator";
        println!(
            "| Output | Validator | Checker alone | `grundy judge` |\n| --- | --- | --- | --- |"
        );
        for workload in &WORKLOADS {
            let folder = tempfile::tempdir().unwrap();
            let folder = folder.path();
            write_files(workload, folder);
            let round = |_| {
                let theirs = run_validator(&validator, workload, folder);
                [theirs, run_checker(workload, folder), run_judge(workload, folder)]
            };
            let rounds: [_; ROUNDS] = std::array::from_fn(round);
            let cell = |at: usize| {
                let ratio = median(rounds.map(|round| round[0] / round[at]));
                format!("{:.0} ms, {ratio:.1}×", 1000.0 * median(rounds.map(|round| round[at])))
            };
            println!("| {} | {} | {} | {} |", workload.name, cell(0), cell(1), cell(2));
        }
    }

    fn median(mut values: [f64; ROUNDS]) -> f64 {
        values.sort_by(f64::total_cmp);
        values[ROUNDS / 2]
    }

    fn write_files(workload: &Workload, folder: &Path) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut answer, mut output) = (String::new(), String::new());
        while output.len() < OUTPUT_LEN {
            let [expected, found] = (workload.words)(random.next_u64());
            answer += &expected;
            output += &found;
        }
        fs::create_dir(folder.join("tests")).unwrap();
        for (name, text) in [("tests/1.in", "go\n"), ("tests/1.ans", &answer), ("output", &output)]
        {
            fs::write(folder.join(name), text).unwrap();
        }
    }

    fn run_validator(validator: &str, workload: &Workload, folder: &Path) -> f64 {
        let mut command = Command::new(validator);
        command.args(["tests/1.in", "tests/1.ans", "."]).args(workload.flags).current_dir(folder);
        let start = Instant::now();
        let status = command.stdin(File::open(folder.join("output")).unwrap()).status().unwrap();
        assert_eq!(status.code(), Some(42));
        start.elapsed().as_secs_f64()
    }

    /// The files are mapped anew for each run, so the time includes their page faults.
    fn run_checker(workload: &Workload, folder: &Path) -> f64 {
        let [answer, output] = ["tests/1.ans", "output"].map(|name| {
            let mut spool = Spool::default();
            spool.write_all(&fs::read(folder.join(name)).unwrap()).unwrap();
            Answer::Text(spool.finish().unwrap())
        });
        let checker = workload.checker.parse::<CheckerSpec>().unwrap().built_in().unwrap();
        let start = Instant::now();
        let comparison = checker.check(&Vec::new().into(), &answer, &output).unwrap();
        assert_eq!(comparison.mismatches, []);
        start.elapsed().as_secs_f64()
    }

    fn run_judge(workload: &Workload, folder: &Path) -> f64 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
        command.args(["judge", "tests", "--format", "jsonl", "--output-limit", "1GB", "--checker"]);
        command
            .args([workload.checker, "--", "cat"])
            .arg(folder.join("output"))
            .current_dir(folder);
        let start = Instant::now();
        let run = command.output().unwrap();
        let elapsed = start.elapsed().as_secs_f64();
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        let record: serde_json::Value = serde_json::from_slice(&run.stdout).unwrap();
        elapsed - record["wall_ms"].as_f64().unwrap() / 1000.0
    }
}
