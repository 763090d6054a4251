//! A command line, with the environment and the folder that it runs in.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{self, Path, PathBuf};
use std::{env, fs, io, process};

use rustix::fs::{Access, access};

use super::Error;

/// Where a shell looks for commands if `PATH` is not set.
const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// What a launcher runs.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The executable, as the user named it.
    pub program: OsString,
    pub args: Vec<OsString>,
    /// Variables on top of our own environment.
    pub env: Vec<(&'static str, OsString)>,
    /// Whether it starts in its scratch folder, rather than in our working folder.
    pub starts_in_scratch: bool,
    /// The files and folders that it consists of, which it may read wherever they lie.
    pub own_files: Vec<PathBuf>,
}

impl Command {
    pub fn new(words: impl IntoIterator<Item: Into<OsString>>) -> Self {
        let mut words = words.into_iter().map(Into::into);
        Self { program: words.next().unwrap_or_default(), args: words.collect(), ..Self::default() }
    }

    /// Gives a launcher this command as its arguments, and the environment and folder to pass on.
    pub fn configure(&self, launcher: &mut process::Command, scratch: &Path) -> Result<(), Error> {
        let executable = find_executable(&self.program).map_err(|error| self.start_error(error))?;
        launcher.arg(&executable);
        if executable.ends_with("java") {
            // Java ignores both the stack limit and TMPDIR. The user's own options come later, and
            // so override these.
            let mut temporary_files = OsString::from("-Djava.io.tmpdir=");
            temporary_files.push(scratch);
            launcher.args(["-Xss64m", "-XX:-UsePerfData"]).arg(temporary_files);
        }
        launcher.args(&self.args).envs(self.env.iter().cloned()).env("TMPDIR", scratch);
        if self.starts_in_scratch {
            launcher.current_dir(scratch).env("PWD", scratch);
        }
        Ok(())
    }

    /// The error for a failure to start, with advice on its two most common causes.
    pub fn start_error(&self, reason: impl ToString) -> Error {
        let (program, mut reason) = (Path::new(&self.program), reason.to_string());
        if program.parent() == Some(Path::new("")) && program.is_file() {
            reason += "; to run the file of that name, put ./ before it";
        } else if program.is_file() && fs::read(program).is_ok_and(|text| text.starts_with(b"#!")) {
            reason += "; check the interpreter on its #! line, and that the line ends without a CR";
        }
        Error::start(program, reason)
    }

    /// Moves the command to its scratch folder, unless that could change what its arguments mean.
    ///
    /// An argument such as `sol.py` is plainly a path, and is made absolute. But `build` in
    /// `java -cp build Main` may be a path or just a word, and a path inside `sh -c '...'` cannot be
    /// rewritten safely. A command like those stays in the working folder.
    pub fn prefer_scratch(&mut self) {
        let is_plain_path = |arg: &OsStr| {
            Path::new(arg).is_file() && arg.as_bytes().iter().any(|byte| b"./".contains(byte))
        };
        let others: Vec<_> = self.args.iter().filter(|arg| !is_plain_path(arg)).collect();
        if !others.is_empty() {
            let names = names_in_working_folder();
            if others.into_iter().flat_map(|arg| leading_names(arg)).any(|it| names.contains(it)) {
                return;
            }
        }
        for arg in self.args.iter_mut().filter(|arg| is_plain_path(arg)) {
            *arg = absolute_if_exists(arg);
        }
        self.starts_in_scratch = true;
    }

    /// Moves the command to its scratch folder, and makes everything absolute that names an
    /// existing path: a whole argument, or a part of one such as `--lib=a.jar:b.jar`.
    pub fn require_scratch(&mut self) {
        for arg in &mut self.args {
            if Path::new(arg).exists() {
                *arg = absolute_if_exists(arg);
                continue;
            }
            let mut rewritten = Vec::new();
            for part in arg.as_bytes().split_inclusive(|byte| b":=".contains(byte)) {
                let path = part.strip_suffix(b":").unwrap_or(part);
                rewritten.extend(absolute_if_exists(OsStr::from_bytes(path)).as_bytes());
                rewritten.extend(&part[path.len()..]);
            }
            *arg = OsString::from_vec(rewritten);
        }
        // `java Main` and `python3 -m main` look in the working folder without naming it.
        for variable in ["CLASSPATH", "PYTHONPATH"] {
            if env::var_os(variable).is_none() && !self.args.is_empty() {
                self.env.push((variable, absolute_if_exists(".".as_ref())));
            }
        }
        self.starts_in_scratch = true;
    }
}

/// The absolute path of a command, which is looked up on `PATH` if it has no slash.
pub fn find_executable(command: &OsStr) -> io::Result<PathBuf> {
    if command.as_bytes().contains(&b'/') {
        return path::absolute(command);
    }
    let folders = env::var_os("PATH").unwrap_or_else(|| DEFAULT_PATH.into());
    let found = env::split_paths(&folders)
        .map(|folder| folder.join(command))
        .find(|path| path.is_file() && access(path, Access::EXEC_OK).is_ok());
    path::absolute(found.ok_or(rustix::io::Errno::NOENT)?)
}

fn absolute_if_exists(word: &OsStr) -> OsString {
    match path::absolute(word) {
        Ok(path) if path.exists() => path.into(),
        _ => word.into(),
    }
}

/// Every name by which an argument could refer to the working folder. A file also goes by its name
/// without the extension, as `Main.class` does in `java Main`.
fn names_in_working_folder() -> HashSet<Vec<u8>> {
    let mut names = HashSet::from([b".".to_vec(), b"..".to_vec()]);
    for entry in fs::read_dir(".").into_iter().flatten().flatten() {
        let name = PathBuf::from(entry.file_name());
        if name.extension().is_some_and(|it| it == "class" || it == "py" || it == "js") {
            names.extend(name.file_stem().map(|stem| stem.as_bytes().to_vec()));
        }
        names.insert(name.into_os_string().into_vec());
    }
    names
}

/// The first component of everything in an argument that could be a relative path or a dotted
/// module name.
fn leading_names(arg: &OsStr) -> impl Iterator<Item = &[u8]> {
    fn before(text: &[u8], end: u8) -> &[u8] {
        memchr::memchr(end, text).map_or(text, |at| &text[..at])
    }
    let is_separator = |byte: &u8| byte.is_ascii_whitespace() || b"\"'`:;,=<>|&()@".contains(byte);
    // A value may follow a short flag directly, as in `-Ilib`.
    let flag_value = arg.as_bytes().strip_prefix(b"-").and_then(|flag| flag.get(1..));
    let parts = arg.as_bytes().split(is_separator).chain([arg.as_bytes()]).chain(flag_value);
    parts.flat_map(|part| [before(part, b'/'), before(part, b'.')])
}
