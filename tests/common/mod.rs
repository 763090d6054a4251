//! Runs the binary, for every test that goes through the command line.

#![allow(dead_code, reason = "each test crate uses its own part")]

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// What a finished run printed, and how it ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Standard output, after checking the exit status.
    #[track_caller]
    pub fn expect(self, status: i32) -> String {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self.stdout
    }
}

/// A temporary folder that holds `files`.
pub fn folder(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, content) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    root
}

/// Whether this system can confine programs.
pub fn can_confine() -> bool {
    #[cfg(unix)]
    return grundy::process::Sandbox::check_support().is_ok();
    #[cfg(not(unix))]
    false
}

/// Whether all these programs are installed. If not, the calling test is to be skipped.
pub fn has_tools(tools: &[&str]) -> bool {
    let path = std::env::var_os("PATH").unwrap();
    tools.iter().all(|tool| {
        let is_installed = std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
        is_present_or_skip(is_installed, &format!("{tool} is not installed"))
    })
}

/// Says why the calling test is skipped, if it is. With `GRUNDY_TEST_ALL` set, it fails instead.
pub fn is_present_or_skip(is_present: bool, reason: &str) -> bool {
    if !is_present {
        assert!(std::env::var_os("GRUNDY_TEST_ALL").is_none(), "{reason}");
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // The test harness would swallow the output of `eprintln!`.
        std::io::stderr().write_all(format!("skipped {test}: {reason}\n").as_bytes()).unwrap();
    }
    is_present
}

/// Keeps builds out of the user's cache, and lets programs run where they cannot be confined.
pub fn environment() -> [(&'static str, &'static str); 2] {
    let no_sandbox = if can_confine() { "0" } else { "1" };
    [("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")), ("GRUNDY_NO_SANDBOX", no_sandbox)]
}

/// The binary with these arguments, to be run in `folder`.
pub fn grundy(folder: &Path, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
    #[cfg(unix)]
    stop_ignoring_interrupts();
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command.current_dir(folder).args(args).envs(environment());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// A shell's `&` has the tests ignore SIGINT, and the binary would inherit that. A handler is not
/// inherited, and this one does what the default would.
#[cfg(unix)]
fn stop_ignoring_interrupts() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let always = std::sync::Arc::new(true.into());
        signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always)
            .unwrap();
    });
}

/// Runs a command to its end, with `input` piped to it.
pub fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.spawn().unwrap();
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // The command may well end without reading everything.
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// Runs the binary in `folder` with no input, and with arguments that hold no spaces.
pub fn run(folder: &Path, args: &str) -> Run {
    finish(&mut grundy(folder, args.split_whitespace()), b"")
}
