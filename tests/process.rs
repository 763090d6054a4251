//! The process runner, through the library.

#![cfg(unix)]

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use grundy::process::{
    self, Error, Exit, Input, Limits, Options, Program, Run, Runner, Sandbox, Verdict,
};
use rustix::process::{Pid, test_kill_process};

fn runner(words: &[&str], limits: Limits) -> Result<Runner, Error> {
    runner_writing_to(&[], words, limits)
}

/// The program is confined if the system can do that.
fn runner_writing_to(
    writable: &[PathBuf],
    words: &[&str],
    limits: Limits,
) -> Result<Runner, Error> {
    process::use_launcher(env!("CARGO_BIN_EXE_grundy"));
    let words: Vec<OsString> = words.iter().map(Into::into).collect();
    let mut options = Options::new(Sandbox::new(&[], writable).ok());
    options.cache = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("grundy"));
    Runner::new(Program::prepare_with(&words, options)?, limits)
}

fn shell(script: &str, limits: Limits, input: &[u8]) -> Run {
    runner(&["sh", "-c", script], limits).unwrap().run(Input::Bytes(input)).unwrap()
}

fn source(name: &str, text: &str, limits: Limits) -> Result<Run, Error> {
    let folder = tempfile::TempDir::with_prefix("a folder with spaces ").unwrap();
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    let run = runner(&[path.to_str().unwrap()], limits)?.run(Input::Bytes(b""));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "a build left litter");
    run
}

fn cpu(milliseconds: u64) -> Limits {
    Limits { cpu: Duration::from_millis(milliseconds), ..Limits::default() }
}

#[track_caller]
fn assert_ended(pids: &[u8], count: usize) {
    let pids: Vec<_> = str::from_utf8(pids).unwrap().split_whitespace().collect();
    assert_eq!(pids.len(), count);
    for pid in pids {
        assert!(test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_err(), "{pid}");
    }
}

#[test]
fn each_run_gets_its_own_input_whole() {
    let cat = runner(&["cat"], Limits::default()).unwrap();
    let large: Vec<u8> = (0..3_000_000_u32).map(|at| (at % 251) as u8).collect();
    for input in [&large[..], b"short", b"", b"again"] {
        let run = cat.run(Input::Bytes(input)).unwrap();
        assert!(run.failure.is_none() && run.stdout == input);
    }
    let file = Path::new("Cargo.toml");
    assert_eq!(cat.run(Input::File(file)).unwrap().stdout, fs::read(file).unwrap());
}

#[test]
#[cfg(target_os = "linux")]
fn a_sleeper_runs_out_of_time_and_none_of_its_children_survives() {
    let script = "sleep 600 & echo $!; setsid sleep 600 & echo $!; echo $$; sleep 600";
    let run = shell(script, cpu(400), b"");
    assert_eq!(run.failure, Some(Verdict::TimeLimit));
    assert!(run.usage.wall >= cpu(400).wall());
    assert_ended(&run.stdout, 3);
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_is_left_behind_neither_delays_the_verdict_nor_survives() {
    let run = shell("sleep 600 & echo $!; (setsid sleep 600 & echo $!)", Limits::default(), b"");
    assert_eq!(run.failure, None);
    assert_ended(&run.stdout, 2);
}

#[test]
fn an_unwanted_run_is_ended() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let words = ["sh", "-c", "echo $$ >\"$0\"; exec sleep 600", file.path().to_str().unwrap()];
    let has_started = || fs::metadata(&file).unwrap().len() > 0;
    let sleeper = runner_writing_to(&[file.path().into()], &words, Limits::default()).unwrap();
    let run = sleeper.run_within(cpu(100_000), Input::Bytes(b""), &has_started);
    assert!(matches!(run, Err(Error::Stopped)), "{run:?}");
    assert_ended(&fs::read(&file).unwrap(), 1);
}

#[test]
fn a_launcher_that_is_asked_to_end_first_ends_its_program() {
    process::use_launcher(env!("CARGO_BIN_EXE_grundy"));
    // A confined program could not send the signal.
    let words = ["sh", "-c", "echo $$; kill -TERM $PPID; exec sleep 600"].map(OsString::from);
    let program = Program::prepare_with(&words, Options::new(None)).unwrap();
    let run = Runner::new(program, cpu(200)).unwrap().run(Input::Bytes(b"")).unwrap();
    assert_ended(&run.stdout, 1);
}

#[test]
fn megabytes_on_standard_error_before_reading_block_nothing_and_are_not_counted() {
    let script = "echo first words >&2; head -c 30000000 /dev/zero >&2; echo last words >&2; wc -c";
    let run = shell(script, Limits::default(), &vec![b'1'; 2_000_000]);
    assert_eq!((run.failure, run.stdout.trim_ascii()), (None, &b"2000000"[..]));
    assert!(run.stderr.ends_with(b"\0last words\n") && run.stderr.len() <= 8200);
    assert!(run.stderr.starts_with(b"first words\n[...]\n"));
}

#[test]
fn a_large_input_need_not_be_read() {
    let run = shell("echo Alice", Limits::default(), &vec![b'1'; 5_000_000]);
    assert_eq!((run.failure, &run.stdout[..]), (None, &b"Alice\n"[..]));
}

#[test]
fn endless_output_is_cut_at_the_limit() {
    let run = shell("yes", Limits::default(), b"");
    assert_eq!((run.failure, run.stdout.len()), (Some(Verdict::OutputLimit), 16_000_000));
    let limits = Limits { output: 4, ..Limits::default() };
    assert_eq!(shell("echo Bob", limits, b"").failure, None);
    assert_eq!(shell("echo Bobs; exit 3", limits, b"").failure, Some(Verdict::OutputLimit));
}

#[test]
fn a_crash_is_named() {
    for (script, name) in [("kill -SEGV $$", "killed by SIGSEGV"), ("exit 3", "exit status 3")] {
        let run = shell(script, Limits::default(), b"");
        assert_eq!((run.failure, &*run.exit.to_string()), (Some(Verdict::RuntimeError), name));
    }
}

#[test]
fn the_stack_may_use_all_the_memory_and_no_more() {
    let text = "int down(int depth) {
                    volatile char frame[2000];
                    frame[0] = frame[1999] = 1;
                    return depth ? down(depth - 1) * frame[0] : 0;
                }
                int main(void) { return down(50000); }";
    let run = source("deep.c", text, Limits::default()).unwrap();
    assert_eq!(run.failure, None);
    assert!((100_000_000..130_000_000).contains(&run.usage.memory), "{run:?}");
    let run = source("deep.c", text, Limits { memory: 64_000_000, ..Limits::default() }).unwrap();
    assert_eq!(run.failure, Some(Verdict::MemoryLimit));
}

#[test]
#[cfg(target_os = "linux")]
fn a_glutton_is_ended_while_it_runs() {
    let text = "import time\nheld = b'x' * 200_000_000\ntime.sleep(600)";
    let run = source("glutton.py", text, Limits { memory: 100_000_000, ..cpu(100_000) }).unwrap();
    assert_eq!(run.failure, Some(Verdict::MemoryLimit));
}

#[test]
fn a_tiny_program_is_not_charged_for_the_memory_of_its_caller() {
    let held = std::hint::black_box(vec![1_u8; 300_000_000]);
    let run = shell("true", Limits { memory: 32_000_000, ..Limits::default() }, b"");
    assert_eq!(run.failure, None, "{run:?}");
    drop(held);
}

#[test]
#[cfg(target_os = "linux")]
fn the_time_of_children_counts() {
    let run = shell("(while :; do :; done) & wait", cpu(100), b"");
    assert_eq!((run.failure, run.exit), (Some(Verdict::TimeLimit), Exit::Signal(9)));
    assert!(run.usage.cpu > cpu(100).cpu);
}

#[test]
#[cfg(target_os = "linux")]
fn the_time_of_children_counts_even_if_nobody_waits_for_them() {
    let text = "#include <signal.h>\n#include <sys/wait.h>\n#include <time.h>\n#include <unistd.h>
                int main(void) {
                    signal(SIGCHLD, SIG_IGN);
                    for (int child = 0; child < 4; child++) {
                        if (!fork()) { while (clock() < CLOCKS_PER_SEC * 3 / 10) {} return 0; }
                        wait(0);
                    }
                }";
    let run = source("ignores.c", text, cpu(500)).unwrap();
    assert!(run.failure == Some(Verdict::TimeLimit) && run.usage.cpu > cpu(500).cpu, "{run:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_busy_core_is_not_held_against_any_thread_or_child() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spin.c");
    let text = "#define _GNU_SOURCE
                #include <pthread.h>
                #include <sched.h>
                #include <sys/wait.h>
                #include <time.h>
                #include <unistd.h>
                void *spin(void *milliseconds) { while (clock() < (long)milliseconds * 1000) {} return 0; }
                int main(int argc, char **argv) {
                    cpu_set_t cores;
                    sched_getaffinity(0, sizeof cores, &cores);
                    for (int core = CPU_SETSIZE - 1; CPU_COUNT(&cores) > 1; core--) CPU_CLR(core, &cores);
                    sched_setaffinity(0, sizeof cores, &cores);
                    pthread_t thread;
                    if (*argv[1] == 'm') spin((void *)300);
                    if (*argv[1] == 't') pthread_create(&thread, 0, spin, (void *)300), pthread_join(thread, 0);
                    for (int child = 0; *argv[1] == 'c' && child < 50; child++, wait(0))
                        if (!fork()) return !!spin((void *)5);
                }";
    fs::write(&path, text).unwrap();
    // Six of these share one core, so each takes longer than the limit by the clock.
    let runners = ["main", "thread", "children"]
        .map(|place| runner(&[path.to_str().unwrap(), place], cpu(400)).unwrap());
    std::thread::scope(|scope| {
        for spin in runners.iter().chain(&runners) {
            scope.spawn(|| assert_eq!(spin.run(Input::Bytes(b"")).unwrap().failure, None));
        }
    });
}

#[test]
fn each_language_is_built_and_run() {
    for (name, text) in [
        ("a b.c", "#include <stdio.h>\nint main(void) { puts(\"Bob\"); }"),
        ("old.cpp", "#include <cstdio>\nint concept; int main() { puts(\"Bob\"); }"),
        ("new.CPP", "#include <cstdio>\nconstinit int one = 1; int main() { puts(\"Bob\"); }"),
        ("a b.rs", "fn main() { println!(\"Bob\"); }"),
        ("-a.py", "print('Bob')"),
    ] {
        assert_eq!(source(name, text, Limits::default()).unwrap().stdout, b"Bob\n", "{name}");
    }
}

#[test]
fn a_program_that_is_missing_or_does_not_compile_has_no_verdict() {
    let message = |result: Result<Run, Error>| result.unwrap_err().to_string();
    for missing in ["./no-such-program", "no-such-source.cpp"] {
        let run = runner(&[missing], Limits::default()).and_then(|it| it.run(Input::Bytes(b"")));
        assert!(message(run).starts_with(&format!("cannot run {missing}: No such file")));
    }
    for (name, text) in [("bad.cpp", "int main() { oops; }"), ("bad.py", "print(oops")] {
        let message = message(source(name, text, Limits::default()));
        assert!(message.contains("does not compile") && message.contains("oops"), "{message}");
    }
}
