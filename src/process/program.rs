//! A command, or a lone source file that is built into one.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use super::{Error, Input, Limits, Runner, Verdict};

const BUILD_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(120), memory: 4_000_000_000, output: 16_000_000 };

/// Makes a syntax error no verdict, without the cache that `py_compile` leaves. It also names the
/// real interpreter, as a version manager's wrapper can take longer to start than that does.
const PYTHON_CHECK: &str = "import os, sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); \
    sys.stdout.buffer.write(os.fsencode(sys.executable or 'python3'))";

/// How a source file becomes a program. `SOURCE` and `BINARY` stand for the two files, and
/// `PRINTED` for the build's output.
struct Language {
    extensions: &'static [&'static str],
    build: &'static [&'static str],
    /// The build is tried with each of these added in turn, until one compiles.
    dialects: &'static [&'static [&'static str]],
    run: &'static [&'static str],
}

#[rustfmt::skip]
const LANGUAGES: &[Language] = &[
    Language {
        extensions: &["cpp", "cc", "cxx"],
        build: &["c++", "-O2", "-DONLINE_JUDGE", "-w", "-Wfatal-errors", "-o", "BINARY", "-xc++", "SOURCE"],
        // Newer is not always wider: C++20 takes names, such as `ranges`, that older code uses.
        dialects: &[&[], &["-std=gnu++20"]],
        run: &["BINARY"],
    },
    Language {
        extensions: &["c"],
        build: &["cc", "-O2", "-DONLINE_JUDGE", "-w", "-Wfatal-errors", "-o", "BINARY", "SOURCE", "-lm"],
        dialects: &[&[]],
        run: &["BINARY"],
    },
    Language {
        extensions: &["rs"],
        build: &["rustc", "-O", "-Awarnings", "--error-format=short", "--crate-name=main", "-o", "BINARY", "SOURCE"],
        dialects: &[&["--edition=2024"], &["--edition=2021"]],
        run: &["BINARY"],
    },
    Language {
        extensions: &["py"],
        build: &["python3", "-c", PYTHON_CHECK, "SOURCE"],
        dialects: &[&[]],
        run: &["PRINTED", "SOURCE"],
    },
];

/// Something to run. What was built for it is deleted when it is dropped.
#[derive(Debug)]
pub struct Program {
    /// Never empty.
    pub(super) command: Vec<OsString>,
    /// Where it is to keep its temporary files, if not in the usual place.
    pub(super) temporary_files: Option<PathBuf>,
    _build: Option<TempDir>,
}

impl Program {
    /// Whether `path` is named like a source file that [`prepare`](Self::prepare) builds.
    pub fn is_source(path: &Path) -> bool {
        Language::of(path).is_some()
    }

    /// A command with its arguments, run with no shell; or one source file, which is built now.
    ///
    /// # Errors
    ///
    /// If there are no words, or the source cannot be read or built. A command that does not exist
    /// fails only when it is run.
    pub fn prepare(words: &[OsString]) -> Result<Self, Error> {
        let Some(first) = words.first().map(Path::new) else {
            return Err(unstartable(Path::new("a program"), "its command is empty"));
        };
        match Language::of(first).filter(|_| words.len() == 1) {
            Some(language) => language.build(first),
            None => Ok(Self { command: words.to_vec(), temporary_files: None, _build: None }),
        }
    }

    pub(super) fn unstartable(&self, mut reason: String) -> Error {
        let program = Path::new(&self.command[0]);
        if program.parent() == Some(Path::new("")) && program.is_file() {
            reason += "; to run the file of that name, put ./ before it";
        } else if std::fs::read(program).is_ok_and(|text| text.starts_with(b"#!")) {
            reason += "; check the interpreter on its #! line, and that the line ends without a CR";
        }
        unstartable(program, reason)
    }
}

impl Language {
    fn of(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.to_str()?;
        // To compilers, a capital C means C++.
        let extension = if extension == "C" { "cpp".into() } else { extension.to_lowercase() };
        LANGUAGES.iter().find(|language| language.extensions.contains(&&*extension))
    }

    fn build(&self, file: &Path) -> Result<Program, Error> {
        File::open(file).map_err(|error| unstartable(file, error))?;
        let folder = TempDir::with_prefix("grundy-").map_err(Error::Launcher)?;
        // A name that starts with a dash must not be taken for a flag.
        let (source, binary) = (Path::new(".").join(file), folder.path().join("program"));
        let fill = |word: &str, printed: &[u8]| match word {
            "PRINTED" => OsStr::from_bytes(printed).to_owned(),
            "SOURCE" => source.clone().into_os_string(),
            "BINARY" => binary.clone().into_os_string(),
            word => OsStr::new(word).to_owned(),
        };
        let mut messages = Vec::new();
        for &dialect in self.dialects {
            let command = self.build.iter().chain(dialect).map(|word| fill(word, b"")).collect();
            // A compiler that is ended leaves its temporary files behind.
            let temporary_files = Some(folder.path().into());
            let compiler = Program { command, temporary_files, _build: None };
            let run = Runner::new(compiler, BUILD_LIMITS)?.run(Input::Bytes(b""))?;
            match run.failure {
                None => {
                    let command = self.run.iter().map(|word| fill(word, &run.stdout)).collect();
                    return Ok(Program { command, temporary_files: None, _build: Some(folder) });
                }
                Some(Verdict::RuntimeError) => messages = run.stderr,
                Some(limit) => {
                    return Err(unstartable(file, format!("building it passed a limit ({limit})")));
                }
            }
        }
        Err(Error::Build { file: file.into(), messages })
    }
}

fn unstartable(program: &Path, reason: impl ToString) -> Error {
    Error::Start { program: program.into(), reason: reason.to_string() }
}
