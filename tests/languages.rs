//! Sources as contestants write them: each language, old habits, sanitizers and the build cache.

#![cfg(unix)]

mod common;
mod programs;

use std::fs;
use std::path::Path;

use common::{Run, has_tools, run};
use programs::folder_of;
use tempfile::TempDir;

/// A folder with these files, and two forests without edges: Alice wins that of an odd size.
fn with_tests(files: &[(&str, &str)]) -> TempDir {
    let tests = [("1.in", "1\n1 0\n"), ("1.ans", "Alice\n"), ("2.in", "1\n2 0\n")];
    folder_of(&[&tests, files].concat())
}

fn run_with(folder: &Path, args: &str, variables: &[(&str, &str)]) -> Run {
    let mut command = common::grundy(folder, args.split_whitespace());
    common::finish(command.envs(variables.iter().copied()), b"")
}

/// Judges a right solution, and then the same with the players swapped.
#[track_caller]
fn judge_right_and_wrong(name: &str, source: &str) {
    let wrong = source.replace("Alice", "?!").replace("Bob", "Alice").replace("?!", "Bob");
    let folder = with_tests(&[]);
    for (text, status, summary) in [(source, 0, "2 tests: 2 AC"), (&wrong, 1, "2 tests: 2 WA")] {
        fs::write(folder.path().join(name), text).unwrap();
        let report = run(folder.path(), &format!("judge . {name} --time-limit 20s")).expect(status);
        assert!(report.contains(summary), "{report}");
    }
}

#[test]
fn c() {
    let source = r#"#include <stdio.h>
        int main(void) { int t, n; scanf("%d %d", &t, &n); puts(n % 2 ? "Alice" : "Bob"); }"#;
    judge_right_and_wrong("a.c", source);
}

#[test]
fn cpp() {
    let source = r#"#include <iostream>
        int main() { int t, n; std::cin >> t >> n; std::cout << (n % 2 ? "Alice" : "Bob"); }"#;
    judge_right_and_wrong("a.cpp", source);
}

#[test]
fn rust() {
    let source = r#"fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let n: u32 = text.split_whitespace().nth(1).unwrap().parse().unwrap();
        println!("{}", if n % 2 == 1 { "Alice" } else { "Bob" });
    }"#;
    judge_right_and_wrong("a.rs", source);
}

#[test]
fn go() {
    let source = r#"package main
        import "fmt"
        func main() {
            var t, n int
            fmt.Scan(&t, &n)
            fmt.Println([]string{"Bob", "Alice"}[n%2])
        }"#;
    if has_tools(&["go"]) {
        judge_right_and_wrong("a_test.go", source);
    }
}

/// It recurses 50,000 deep, and makes a temporary file.
const JAVA: &str = r#"import java.io.*; import java.util.*;
    public class Main {
        static long down(long depth, long a, long b, long c) {
            return depth == 0 ? 0 : down(depth - 1, b, c, a) + a * b - b * a;
        }
        public static void main(String[] args) throws IOException {
            File.createTempFile("main", null);
            Scanner in = new Scanner(System.in);
            in.nextInt();
            System.out.println((in.nextInt() + down(50000, 1, 2, 3)) % 2 == 1 ? "Alice" : "Bob");
        }
    }"#;

#[test]
fn java_under_any_file_name() {
    if has_tools(&["javac"]) {
        judge_right_and_wrong("Main.java", JAVA);
        let folder = with_tests(&[("1234.java", &format!("package contest.a; {JAVA}"))]);
        run(folder.path(), "judge . 1234.java --time-limit 20s").expect(0);
    }
}

#[test]
fn javascript() {
    let source = r#"const down = depth => depth && down(depth - 1) * 1;
        const n = require("fs").readFileSync("/dev/stdin", "utf8").split(/\s+/)[1];
        console.log((+n + down(50000)) % 2 ? "Alice" : "Bob");"#;
    if has_tools(&["node"]) {
        judge_right_and_wrong("a.js", source);
    }
}

const PYTHON: &str = "input()\nprint('Alice' if int(input().split()[0]) % 2 else 'Bob')";

#[test]
fn python() {
    judge_right_and_wrong("a.py", PYTHON);
}

#[test]
fn python_runs_with_the_interpreter_on_its_first_line() {
    if has_tools(&["pypy3"]) {
        judge_right_and_wrong(
            "a.py",
            &format!("#!/usr/bin/env pypy3\r\nimport __pypy__\n{PYTHON}"),
        );
    }
}

#[test]
fn python_imports_a_module_that_lies_among_the_tests() {
    let main = "import tempfile; tempfile.TemporaryFile(); import lib.solve";
    let folder = with_tests(&[("a.py", main), ("lib/solve.py", "import b"), ("b.py", PYTHON)]);
    for program in ["a.py", "-- python3 a.py", "-- python3 -m a", "-- python3 -mb"] {
        run(folder.path(), &format!("judge . --time-limit 20s {program}")).expect(0);
    }
}

#[test]
fn a_command_keeps_its_relative_paths_with_and_without_file_io() {
    if !has_tools(&["javac"]) {
        return;
    }
    let with_files = JAVA.replace("System.in", "new File(\"a.in\")");
    let with_files = with_files.replace("System.out", "new PrintStream(\"a.out\")");
    for (source, flag) in [(JAVA, ""), (&with_files, "--file-io a")] {
        let folder = with_tests(&[("Main.java", source)]);
        for (classes, program) in [("build", "-cp build:missing.jar Main"), (".", "Main")] {
            let mut javac = std::process::Command::new("javac");
            assert!(
                javac
                    .args(["-d", classes, "Main.java"])
                    .current_dir(&folder)
                    .status()
                    .unwrap()
                    .success()
            );
            run(folder.path(), &format!("judge . --time-limit 20s {flag} -- java {program}"))
                .expect(0);
        }
    }
}

#[test]
fn file_io_takes_only_the_output_file() {
    let folder =
        with_tests(&[("a.py", "open('game.out', 'w').write(open('game.in').read() and 'Bob')")]);
    run(folder.path(), "judge 2.in --file-io game -- python3 a.py").expect(0);
    let printed = run(folder.path(), "judge 2.in --file-io game -- echo Bob");
    assert!(printed.stderr.contains("wrote no game.out") && printed.stdout.starts_with("WA"));
    let long = run(folder.path(), "judge 2.in --file-io game --output-limit 2B a.py");
    assert!(long.expect(1).starts_with("OLE"));
    run(folder.path(), "judge 2.in --file-io ../game a.py").expect(2);
}

#[test]
fn old_and_new_habits_build() {
    let folder = with_tests(&[]);
    for (name, start) in [
        (
            "a.cpp",
            "#include <vector>\nusing namespace std; int size[9]; int f() { return size[0]; }",
        ),
        ("a.cpp", "void f(char *line) { gets(line); }"),
        (
            "a.cpp",
            "#include <utility>\nusing namespace std; int move[9]; int f() { return move[0]; }",
        ),
        ("a.cpp", "template <class T> concept Any = true;"),
        ("a.cpp", "#if 0\n题解：先手必胜。“异或”→ ≠ 0\n#endif\nunsigned __int64 total;"),
        ("a.cpp", "typedef long long __int64; int 答案;"),
        ("a.cpp", "int exit;"),
        ("a.c", "__int64 total; inline int f(void) { return 0; } int (*g)(void) = f;"),
    ] {
        let source =
            format!("#include <stdio.h>\n{start}\nint main() {{ puts(\"Bob\"); return 0; }}");
        fs::write(folder.path().join(name), source).unwrap();
        run(folder.path(), &format!("judge 2.in {name}")).expect(0);
    }
}

#[test]
fn a_mistake_is_reported_in_the_standard_that_the_source_is_written_in() {
    let folder =
        with_tests(&[("a.cpp", "template <class T> concept Any = true;\nint main() { oops; }")]);
    let run = run(folder.path(), "judge . a.cpp");
    assert!(run.stderr.contains("a.cpp:2:") && !run.stderr.contains("a.cpp:1:"), "{run:?}");
}

#[test]
fn a_windows_format_is_named_only_if_it_is_compiled_in() {
    let source = "#include <stdio.h>\nint main(void) {\n#ifdef WINDOWS\nprintf(\"%I64d\", 1LL);\n#endif\nputs(\"Alice\"); }";
    let folder = with_tests(&[("a.c", source)]);
    for (flags, is_named) in [("", false), ("-DWINDOWS", true)] {
        let run = run_with(folder.path(), "judge 2.in a.c", &[("CFLAGS", flags)]);
        assert_eq!(run.stderr.contains("%I64d"), is_named, "{run:?}");
        run.expect(1);
    }
}

#[test]
fn a_missing_toolchain_is_named() {
    let files =
        [("a.go", ""), ("A.java", ""), ("a.js", ""), ("a.py", "#!/usr/bin/pypy0"), ("a.cc", "")];
    let folder = with_tests(&files);
    let needs =
        ["Go needs go", "Java needs javac", "JavaScript needs node", "needs pypy0", "needs g++-0"];
    for ((name, _), need) in files.into_iter().zip(needs) {
        let variables = [("PATH", "/no/such/folder"), ("CXX", "g++-0 -m64")];
        let run = run_with(folder.path(), &format!("judge . {name}"), &variables);
        assert!(run.stderr.contains(need), "{run:?}");
        run.expect(2);
    }
}

#[test]
fn a_stack_overflow_in_java_shows_its_first_line_and_folds_the_rest() {
    if has_tools(&["javac"]) {
        let folder = with_tests(&[("Main.java", &JAVA.replace("depth - 1", "depth"))]);
        let run = run(folder.path(), "judge 1.in Main.java --time-limit 20s");
        assert!(
            run.stderr.contains("StackOverflowError") && run.stderr.lines().count() < 10,
            "{run:?}"
        );
        assert!(run.expect(1).starts_with("RE"));
    }
}

#[test]
fn a_sanitizer_finds_an_array_that_is_one_too_short_and_shows_the_line() {
    let solution = fs::read_to_string(programs::source("short_array.cpp")).unwrap();
    let line = 1 + solution.lines().position(|line| line.contains("seen[vertex] = false")).unwrap();
    let folder = folder_of(&[
        ("a.cpp", &solution),
        ("right.cpp", &solution.replace("seen[100000]", "seen[100001]")),
    ]);
    if !programs::has_sanitizers() {
        return;
    }
    let flags = "forest --seed 1 --runs 400 --sanitize --shrink-time 1s";
    let report = run(folder.path(), &format!("stress {flags} a.cpp")).expect(1);
    assert!(report.starts_with("RE") && report.contains(&format!("a.cpp:{line}")), "{report}");
    assert!(report.contains("replay:   grundy judge counterexamples/forest-1.in --sanitize"));
    run(folder.path(), "judge counterexamples --sanitize right.cpp").expect(0);
}

/// A compiler that prints nothing of its own, and fails on a source while the file `broken` exists.
/// A build that succeeds then has come from the cache.
const COMPILER: &str = r#"case "$*" in *a.c*) [ ! -e broken ] || exit 1;; esac; exec $REAL "$@""#;

#[test]
fn a_build_is_reused_until_something_that_it_read_changes() {
    let source = "#include <stdio.h>\n#include <word.h>\nint main(void) { puts(WORD); }";
    let header = "#define WORD \"Bob\"";
    let folder = with_tests(&[("a.c", source), ("my include/word.h", header), ("cc.sh", COMPILER)]);
    let (path, cache) = (folder.path(), TempDir::new().unwrap());
    let judge = |compiler, flags| {
        let flags = format!("-I'my include' {flags}");
        let cache = cache.path().to_str().unwrap();
        let variables =
            [("CC", compiler), ("REAL", "cc"), ("CFLAGS", &flags), ("XDG_CACHE_HOME", cache)];
        run_with(path, "judge 2.in a.c", &variables).status.unwrap()
    };
    assert_eq!(judge("sh cc.sh", ""), 0);
    fs::write(path.join("broken"), "").unwrap();
    fs::write(path.join("my include/word.h"), header).unwrap();
    assert_eq!(judge("sh cc.sh", ""), 0, "the content is the same");
    assert_eq!(judge("sh cc.sh", "-O1"), 2, "the flags differ");
    assert_eq!(judge("sh ./cc.sh", ""), 2, "the compiler differs");
    fs::remove_file(path.join("broken")).unwrap();
    fs::write(path.join("my include/word.h"), header.replace("Bob", "Eve")).unwrap();
    assert_eq!(judge("sh cc.sh", ""), 1, "the header differs");

    for entry in fs::read_dir(cache.path().join("grundy/builds")).unwrap() {
        fs::write(entry.unwrap().path().join("out/program"), "damaged").unwrap();
    }
    assert_eq!(judge("sh cc.sh", ""), 1, "a damaged build is made again");
}

#[test]
fn a_new_header_beside_the_source_is_noticed() {
    let source = "#include <stdio.h>\n#if __has_include(\"local.h\")\n#include \"local.h\"\n#endif\nint main(void) { puts(\"Bob\"); }";
    let folder = with_tests(&[("a.c", source)]);
    run(folder.path(), "judge 2.in a.c").expect(0);
    fs::write(folder.path().join("local.h"), "#define puts(word) puts(\"Eve\")").unwrap();
    run(folder.path(), "judge 2.in a.c").expect(1);
}

#[test]
fn several_runs_may_build_at_once_and_none_needs_a_cache() {
    let folder = with_tests(&[("a.c", "#include <stdio.h>\nint main(void) { puts(\"Bob\"); }")]);
    let caches = ["cache", "cache", "cache", "1.in/no folder"].map(|it| folder.path().join(it));
    std::thread::scope(|scope| {
        for cache in &caches {
            let variables = [("XDG_CACHE_HOME", cache.to_str().unwrap())];
            let path = folder.path();
            scope.spawn(move || run_with(path, "judge 2.in a.c", &variables).expect(0));
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn the_precompiled_header_does_not_change_what_a_source_means() {
    let folder = with_tests(&[]);
    let include = "#include <bits/stdc++.h>\n";
    for (start, status) in [("", 1), ("#define NDEBUG\n", 0)] {
        let source = format!("{start}{include}{include}int main() {{ assert(0); puts(\"Bob\"); }}");
        fs::write(folder.path().join("a.cpp"), source).unwrap();
        run(folder.path(), "judge 2.in a.cpp").expect(status);
    }
}
