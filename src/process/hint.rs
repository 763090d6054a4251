//! Guesses why a program that may well be right has failed.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{Exit, Options, Run, contains};

/// A larger file is an interpreter or a tool, whose text says nothing about the solution.
const MAX_CODE_BYTES: u64 = 16 << 20;

/// How the runtimes of the known languages report an operation that the system refused.
const DENIAL_MESSAGES: &[&str] =
    &["permission denied", "operation not permitted", "accessdeniedexception"];

/// A likely cause of a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    /// The program printed nothing, and seems to use `NAME.in` and `NAME.out` with this name.
    UsesFiles(String),
    /// The program was to write this file, and did not.
    NoOutputFile(String),
    /// The sandbox seems to have refused the program something.
    Denied,
    /// The program has a format such as `%I64d`, which means a 64-bit number only on Windows.
    WindowsFormat,
}

/// What the text of an executable or a source gives away.
#[derive(Debug, Default)]
pub struct Clues {
    /// The `NAME` of a string `NAME.in` or `NAME.out`.
    file_name: Option<String>,
    has_windows_format: bool,
}

impl Clues {
    pub fn read(path: &Path) -> Self {
        let mut code = Vec::new();
        let is_small = path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_CODE_BYTES);
        if !is_small || File::open(path).and_then(|mut it| it.read_to_end(&mut code)).is_err() {
            return Self::default();
        }
        // A string lies between quotes in a source, and between NULs in an executable.
        let strings = code.split(|byte| b"\"'\0".contains(byte));
        Self {
            file_name: strings.filter_map(|it| str::from_utf8(it).ok()).find_map(file_io_name),
            has_windows_format: ["%I64d", "%I64u", "%I64i"].iter().any(|it| contains(&code, it)),
        }
    }
}

pub fn find(run: &Run, options: &Options, clues: &Clues) -> Option<Hint> {
    let is_silent = run.stdout.is_empty();
    if is_silent && options.file_io.is_none() {
        let written = run.files.iter().filter_map(|name| name.to_str()).find_map(file_io_name);
        if let Some(name) = written.or_else(|| clues.file_name.clone()) {
            return Some(Hint::UsesFiles(name));
        }
    }
    let looks_denied = run.exit == Exit::Signal(libc::SIGSYS) || reports_denial(&run.stderr);
    if options.sandbox.is_some() && looks_denied {
        return Some(Hint::Denied);
    }
    if let Some(name) = options.file_io.as_ref().and_then(|it| it.output.as_ref())
        && is_silent
        && run.failure.is_none()
        && !run.files.iter().any(|file| file == OsStr::new(name))
    {
        return Some(Hint::NoOutputFile(name.clone()));
    }
    clues.has_windows_format.then_some(Hint::WindowsFormat)
}

/// Whether the messages of a program or a compiler say that it was refused something.
pub fn reports_denial(stderr: &[u8]) -> bool {
    let stderr = stderr.to_ascii_lowercase();
    DENIAL_MESSAGES.iter().any(|message| contains(&stderr, message))
}

/// The `NAME` in `NAME.in` or `NAME.out`.
fn file_io_name(text: &str) -> Option<String> {
    let name = text.strip_suffix(".in").or_else(|| text.strip_suffix(".out"))?;
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    (is_plain && !name.is_empty()).then(|| name.into())
}
