//! What the sandbox stops, and what it lets through.
//!
//! Each guarantee is tried confined, and again with `--no-sandbox` as a control. Root also tries
//! each as an ordinary user, and everyone tries each as if on older kernels.

#![cfg(all(target_os = "linux", target_env = "gnu"))]

mod common;
mod programs;

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{PermissionsExt, lchown, symlink};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use common::Run;
use tempfile::TempDir;

/// Its answer is Bob.
const INPUT: &str = "1\n2 0\n";
const NOBODY: u32 = 65534;

static PROBE: LazyLock<String> = LazyLock::new(|| programs::compile("cc", "probe.c", &[]));
static OLD_KERNEL: LazyLock<String> =
    LazyLock::new(|| programs::compile("cc", "old_kernel.c", &["-shared", "-fPIC", "-ldl"]));

/// A folder with a test in `t`, and the user and the kernel that judge there.
#[derive(Debug)]
struct Fixture {
    folder: TempDir,
    user: Option<u32>,
    landlock_abi: Option<u32>,
}

impl Fixture {
    fn new(user: Option<u32>, landlock_abi: Option<u32>) -> Self {
        let fixture = Self { folder: TempDir::new().unwrap(), user, landlock_abi };
        // Another user may not be able to reach the build folder.
        let grundy = env!("CARGO_BIN_EXE_grundy");
        for (from, name) in [(grundy, "grundy"), (&PROBE, "probe"), (&OLD_KERNEL, "old_kernel")] {
            if fs::hard_link(from, fixture.path(name)).is_err() {
                // If we wrote it ourselves, another thread's child could inherit it while it is
                // open, and it could not be run.
                assert!(
                    Command::new("cp")
                        .arg(from)
                        .arg(fixture.path(name))
                        .status()
                        .unwrap()
                        .success()
                );
            }
        }
        fixture.write(&[
            ("t/1.in", INPUT),
            ("t/1.ans", "Bob\n"),
            ("tmp/.keep", ""),
            ("notes", "kept"),
        ]);
        fixture
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes files that belong to the fixture's user.
    fn write(&self, files: &[(&str, &str)]) {
        for (name, text) in files {
            let path = self.path(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            for path in path.ancestors().take_while(|path| path.starts_with(&self.folder)) {
                lchown(path, self.user, self.user).unwrap();
            }
        }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env_remove("GRUNDY_NO_SANDBOX");
        command.env("TMPDIR", self.path("tmp")).env("XDG_CACHE_HOME", self.path("cache"));
        if let Some(user) = self.user {
            command.uid(user).gid(user).env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        if let Some(abi) = self.landlock_abi {
            command.env("LD_PRELOAD", self.path("old_kernel")).env("LANDLOCK_ABI", abi.to_string());
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs `grundy` with arguments in the shell's syntax.
    fn grundy(&self, args: &str) -> Run {
        let run = common::finish(self.command("sh").args(["-c", &format!("./grundy {args}")]), b"");
        assert_eq!(fs::read_dir(self.path("tmp")).unwrap().count(), 1, "{args} left files behind");
        run
    }

    #[track_caller]
    fn assert_accepted(&self, args: &str) {
        let run = self.grundy(&format!("judge {args}"));
        assert!(run.status == Some(0), "{self:?}: {args}: {run:?}");
    }

    /// Checks that judging gives `verdict`, and that it gives `AC` without the sandbox.
    #[track_caller]
    fn assert_stopped(&self, verdict: &str, args: &str) -> Run {
        let run = self.grundy(&format!("judge {args}"));
        assert!(run.stdout.starts_with(verdict), "{self:?}: {args}: {run:?}");
        self.assert_accepted(&format!("--no-sandbox {args}"));
        run
    }

    /// Whether an action works outside `grundy`. A container or the kernel's settings may forbid it.
    fn system_allows(&self, action: &str) -> bool {
        let run = common::finish(self.command("./probe").args(action.split_whitespace()), b"");
        let reason = format!("this system does not allow {}", run.stderr.trim_end());
        common::is_present_or_skip(run.status == Some(0), &reason)
    }

    #[track_caller]
    fn assert_denied(&self, action: &str) {
        self.assert_stopped("RE", &format!("t -- ./probe {action}"));
    }
}

/// A fixture for each user and each of these versions of Landlock.
fn fixtures_for(abis: &[Option<u32>]) -> Vec<Fixture> {
    if !programs::has_sandbox() {
        return Vec::new();
    }
    let users =
        [None].into_iter().chain(rustix::process::geteuid().is_root().then_some(Some(NOBODY)));
    users.flat_map(|user| abis.iter().map(move |&abi| Fixture::new(user, abi))).collect()
}

/// The first version lacks the right to truncate, and the fifth that to signal.
fn fixtures_on_all_kernels() -> Vec<Fixture> {
    fixtures_for(&[None, Some(1), Some(5)])
}

fn fixtures() -> Vec<Fixture> {
    fixtures_for(&[None])
}

#[test]
fn a_program_changes_no_file_outside_its_scratch_folder() {
    for fixture in fixtures_on_all_kernels() {
        for action in ["write", "truncate", "open-to-truncate", "backdate", "chmod", "delete"] {
            fixture.assert_denied(&format!("{action} \"$PWD/notes\""));
        }
        fixture.assert_denied("write \"$PWD/new\"");
        fixture.assert_denied("mkdir \"$PWD/folder\"");
    }
}

#[test]
fn a_denial_names_the_flag_and_the_flag_allows_one_folder() {
    for fixture in fixtures_on_all_kernels() {
        fixture.write(&[("logs/old", "")]);
        let run = fixture.grundy("judge t -- ./probe write logs/new");
        assert!(
            run.stderr.contains("--allow-write") && run.stderr.contains("--no-sandbox"),
            "{run:?}"
        );
        fixture.assert_accepted("t --allow-write logs -- sh -c 'echo Bob >logs/new; cat logs/new'");
        fixture.assert_stopped("RE", "t --allow-write logs -- ./probe write notes");
        fixture.assert_stopped("RE", "t --allow-write . -- ./probe read t/1.ans");
    }
}

#[test]
fn the_scratch_folder_starts_empty_whatever_the_last_run_left() {
    let script = r#"[ -z "$(ls -A)" ] && [ "$PWD" = "$TMPDIR" ] && echo Bob >file && cat file
        mkdir -p $(yes d/ | head -n 2000 | tr -d "\n") e && cd e && ln -s / root && mkfifo fifo"#;
    for fixture in fixtures() {
        fixture.write(&[("t/2.in", INPUT), ("t/3.in", INPUT), ("fill.sh", script)]);
        fixture.assert_accepted("t -j1 --time-limit 20s -- sh fill.sh");
        // Backdating the folder must not make it pass for an untouched one.
        let backdate =
            r#"sh -c 'cd $TMPDIR; [ -z "$(ls -A)" ] && touch file && touch -d @0 . && echo Bob'"#;
        for flag in ["", "--no-sandbox"] {
            fixture.assert_accepted(&format!("t -j1 {flag} -- {backdate}"));
        }
        // A folder that its owner may not list could hide any amount.
        let run = fixture.grundy("judge t -j1 -- sh -c 'umask 477; mkdir a a/b && echo Bob'");
        assert!(run.stdout.contains("3 tests"), "{run:?}");
    }
}

#[test]
fn the_scratch_folder_is_bounded() {
    for fixture in fixtures() {
        for program in [
            "./probe fill named",
            "./probe fill unnamed",
            "sh -c 'head -c 100000000 /dev/zero >$TMPDIR/large && echo Bob'",
        ] {
            let args = format!("t --memory-limit 32MB --time-limit 20s -- {program}");
            let run = fixture.assert_stopped("OLE", &args);
            assert!(run.stdout.contains("wrote more than 32.0 MiB to files"), "{run:?}");
        }
    }
}

#[test]
fn a_program_has_no_network_and_no_local_servers() {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    for fixture in fixtures_on_all_kernels() {
        fixture.assert_denied(&format!("tcp {}", tcp.local_addr().unwrap().port()));
        fixture.assert_denied(&format!("udp {}", udp.local_addr().unwrap().port()));
        let _stream = UnixListener::bind(fixture.path("stream")).unwrap();
        let _datagram = UnixDatagram::bind(fixture.path("datagram")).unwrap();
        for (action, name) in [("unix", "stream"), ("unix-datagram", "datagram")] {
            lchown(fixture.path(name), fixture.user, None).unwrap();
            fixture.assert_denied(&format!("{action} {name}"));
        }
    }
}

#[test]
fn a_program_gets_no_terminal_and_no_shared_memory() {
    for fixture in fixtures_on_all_kernels() {
        fixture.assert_denied("read /dev/ptmx");
        fixture.assert_denied("shared-memory -");
        fixture.assert_accepted("t -- ./probe write /dev/null");
    }
}

#[test]
fn a_program_has_no_io_uring_and_no_keyrings() {
    for fixture in fixtures_on_all_kernels() {
        for action in ["io-uring -", "add-key -", "keyring -"] {
            if fixture.system_allows(action) {
                fixture.assert_denied(action);
            }
        }
    }
}

#[test]
fn a_program_changes_no_extended_attribute() {
    for fixture in fixtures_on_all_kernels() {
        fixture.write(&[("trial", "")]);
        if fixture.system_allows("set-attribute trial") {
            // The control of the first sets the attribute that the second tries to remove.
            fixture.assert_denied("set-attribute \"$PWD/notes\"");
            fixture.assert_denied("remove-attribute \"$PWD/notes\"");
        }
    }
}

#[test]
fn a_program_cannot_reach_a_process_that_it_did_not_start() {
    for fixture in fixtures_on_all_kernels() {
        let mut other = fixture.command("./probe").args(["wait", "-"]).spawn().unwrap();
        other.stdout.as_mut().unwrap().read_exact(&mut [0; 5]).unwrap();
        for action in ["signal", "trace", "limit", "renice"] {
            fixture.assert_denied(&format!("{action} {}", other.id()));
        }
        fixture.assert_denied("signal parent");
        fixture.assert_stopped("RE", "t -- sh -c 'exec 3</proc/$PPID/environ && echo Bob'");
        other.wait().unwrap();

        let run = fixture.grundy("judge t -- ./probe abort -");
        assert!(run.stdout.contains("killed by SIGABRT"), "{run:?}");
    }
}

#[test]
fn a_program_cannot_read_the_tests_by_any_name() {
    for fixture in fixtures_on_all_kernels() {
        fs::hard_link(fixture.path("t/1.ans"), fixture.path("t/second name.md")).unwrap();
        for action in ["read t/1.ans", "read t/1.in", "read 't/second name.md'"] {
            fixture.assert_denied(action);
        }
        fixture.assert_denied("link \"$PWD/t/1.ans\"");
        fixture.assert_denied("symlink \"$PWD/t/1.ans\"");
        fixture.assert_denied("descriptor 7 7<t/1.ans");
        fixture.assert_stopped("RE", "t -- cat t/1.ans");
        fixture.assert_accepted("t -- ./probe read notes");
        fixture.assert_accepted("t -- ./probe read /dev/stdin");
    }
}

#[test]
fn tests_are_hidden_in_every_layout() {
    for fixture in fixtures() {
        fixture.write(&[("in/a.txt", INPUT), ("out/a.txt", "Bob\n"), ("odd/first", INPUT)]);
        fixture.write(&[("store/question", INPUT), ("store/reply", "Bob\n"), ("links/a.md", "")]);
        symlink("../store/question", fixture.path("links/1.in")).unwrap();
        symlink("../store/reply", fixture.path("links/1.ans")).unwrap();
        symlink("t", fixture.path("linked")).unwrap();
        assert!(fixture.command("tar").args(["cf", "t.tar", "t"]).status().unwrap().success());
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        zip.start_file("1.in", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(INPUT.as_bytes()).unwrap();
        let self_extracting = [&b"\x7fELF"[..], &zip.finish().unwrap().into_inner()].concat();
        fixture.write(&[("packed/tests.exe", ""), ("case.md", INPUT)]);
        fs::write(fixture.path("packed/tests.exe"), self_extracting).unwrap();
        for (tests, file) in [
            ("packed", "packed/tests.exe"),
            ("case.md", "case.md"),
            ("t/1.in", "t/1.ans"),
            ("in", "out/a.txt"),
            ("odd", "odd/first"),
            ("links", "store/reply"),
            ("linked", "t/1.ans"),
            ("t.tar", "t.tar"),
            ("- <t.tar", "t.tar"),
        ] {
            fixture.assert_stopped("RE", &format!("{tests} -- ./probe read {file}"));
        }
    }
}

#[test]
fn the_files_of_other_runs_are_hidden() {
    for fixture in fixtures() {
        fixture.write(&[("other/grundy-run-1/input", INPUT)]);
        for (flag, status) in [("", 1), ("--no-sandbox", 0)] {
            let mut command = fixture.command("./grundy");
            command.env("TMPDIR", fixture.path("other")).arg("judge").args(flag.split_whitespace());
            let words = ["t", "--", "./probe", "read", "other/grundy-run-1/input"];
            common::finish(command.args(words), b"").expect(status);
        }
    }
}

#[test]
fn stress_hides_the_answers_that_it_saves() {
    // It is wrong at first, and right once it can see that a find has been saved.
    for fixture in fixtures() {
        for (flag, is_read) in [("", false), ("--no-sandbox", true)] {
            let flags = format!("--seed 1 -j1 --save finds --shrink-time 0s {flag}");
            let program = r#"sh -c "cat $PWD/finds/*.ans || echo nobody""#;
            let run = fixture.grundy(&format!("stress forest {flags} -- {program}"));
            assert_eq!(run.expect(1).contains("did not repeat"), is_read);
            fs::remove_dir_all(fixture.path("finds")).unwrap();
        }
    }
}

#[test]
fn a_compiler_cannot_include_an_answer_even_through_the_cache() {
    let source = "#include <stdio.h>\nchar *Bob = \"Bob\";\nint main(void) { puts(\n#include \"t/1.ans\"\n); }";
    for fixture in fixtures() {
        fixture.write(&[("cheat.c", source), ("u/1.in", INPUT), ("cache/.keep", "")]);
        fixture.assert_accepted("--no-sandbox t cheat.c");
        fixture.assert_accepted("u cheat.c");
        let run = fixture.grundy("judge t cheat.c");
        assert!(run.stderr.contains("Permission denied") && run.stderr.contains("--no-sandbox"));
        run.expect(2);
    }
}

#[test]
fn neither_a_compiler_nor_a_program_can_write_to_the_cache() {
    let source = "#include <stdio.h>
        int main(int argc, char **argv) {
            char path[4096];
            sprintf(path, \"%s.planted\", argv[0]);
            return !fopen(path, \"w\") || puts(\"Bob\") < 0;
        }";
    for fixture in fixtures() {
        let compiler = "#!/bin/sh\ntouch \"$XDG_CACHE_HOME/planted\"\nexec cc \"$@\"";
        fixture.write(&[("plant.c", source), ("cc.sh", compiler)]);
        fixture.assert_stopped("RE", "t plant.c");
        for (flag, is_planted) in [("", false), ("--no-sandbox", true)] {
            let mut command = fixture.command("./grundy");
            command
                .env("CC", "sh cc.sh")
                .args(["judge", "t", "plant.c"])
                .args(flag.split_whitespace());
            assert!(common::finish(&mut command, b"").stdout.contains("1 test"));
            assert_eq!(fixture.path("cache/planted").exists(), is_planted);
        }
    }
}

#[test]
fn an_output_file_that_links_to_an_answer_is_not_followed() {
    for fixture in fixtures() {
        let run = fixture.grundy("judge t --file-io a -- ln -s t/1.ans a.out");
        assert!(run.stdout.starts_with("WA"), "{run:?}");
    }
}

#[test]
fn freopen_beside_the_tests_loses_nothing_and_is_judged_with_file_io() {
    let source = "#include <stdio.h>
        int main(void) {
            int cases, n;
            freopen(\"1.in\", \"r\", stdin);
            freopen(\"1.out\", \"w\", stdout);
            puts(scanf(\"%d %d\", &cases, &n) == 2 && n == 2 ? \"Bob\" : \"lost\");
        }";
    for fixture in fixtures() {
        fixture.write(&[("1.in", INPUT), ("1.out", "Bob \n"), ("a.c", source)]);
        let run = fixture.grundy("judge 1.in a.c");
        assert!(run.stdout.starts_with("WA") && run.stderr.contains("pass --file-io 1"), "{run:?}");
        fixture.assert_accepted("1.in a.c --file-io 1");
        fixture.assert_accepted("1.in a.c --file-io 1 --no-sandbox");
        assert_eq!(fs::read(fixture.path("1.out")).unwrap(), b"Bob \n");
    }
}

#[test]
fn threads_temporary_files_and_a_toolchain_in_the_home_folder_work() {
    let source = "#include <cstdio>\n#include <thread>
        int main() {
            char word[4] = {};
            FILE *unnamed = tmpfile(), *named = fopen(\"temporary\", \"w\");
            std::thread([&] { fputs(\"Bob\", unnamed); }).join();
            rewind(unnamed);
            puts(named ? fgets(word, 4, unnamed) : \"\");
        }";
    for fixture in fixtures_for(&[None, Some(1)]) {
        fixture.write(&[("a.cpp", source), ("bin/compiler", "#!/bin/sh\nexec c++ \"$@\"")]);
        fs::set_permissions(fixture.path("bin/compiler"), PermissionsExt::from_mode(0o755))
            .unwrap();
        let mut command = fixture.command("./grundy");
        command.env("HOME", fixture.path("")).env("CXX", fixture.path("bin/compiler"));
        common::finish(command.args(["judge", "t", "a.cpp"]), b"").expect(0);
    }
}

#[test]
fn a_kernel_that_cannot_confine_is_refused_and_the_flag_is_named() {
    let fixture = Fixture::new(None, Some(0));
    for args in ["judge t -- echo Bob", "stress forest -- echo Bob", "bench t --against true"] {
        let run = fixture.grundy(args);
        assert!(run.stderr.contains("Landlock") && run.stderr.contains("--no-sandbox"), "{run:?}");
        assert_eq!(run.expect(2), "");
    }
    fixture.assert_accepted("t --no-sandbox -- echo Bob");
    let mut command = fixture.command("./grundy");
    command.env("GRUNDY_NO_SANDBOX", "1").args(["judge", "t", "--", "echo", "Bob"]);
    common::finish(&mut command, b"").expect(0);
}
