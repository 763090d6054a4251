//! The languages, as one table.
//!
//! These placeholders may appear in a command:
//!
//! | Placeholder | Stands for |
//! | --- | --- |
//! | `{source}` | The source file, and after it the others that are compiled with it |
//! | `{out}` | The folder that holds what was built |
//! | `{scratch}` | The compiler's scratch folder |
//! | `{depfile}` | Where the compiler lists the files that it read, in make's syntax |
//! | `{main}` | The main class |

use std::path::Path;

use super::{java, python};

type Words = &'static [&'static str];

/// How a source file becomes a program.
pub struct Language {
    pub name: &'static str,
    extensions: Words,
    /// The compiler or interpreter.
    pub tool: &'static str,
    /// Text that marks the file where a program of several files starts.
    pub main_sign: &'static str,
    pub kind: Kind,
}

#[expect(clippy::large_enum_variant, reason = "the only values are those in the constant table")]
pub enum Kind {
    Compiled(Compiler),
    Interpreted(Interpreter),
}

pub struct Interpreter {
    /// Finds the interpreter that a source asks for instead of the usual one.
    pub requested: fn(&[u8]) -> Option<Vec<String>>,
    /// The arguments that check the syntax. If that prints a path, it names the interpreter to run.
    pub check: Words,
    /// The arguments that run the source.
    pub run: Words,
}

pub struct Compiler {
    /// The variable that replaces the tool.
    pub tool_variable: Option<&'static str>,
    /// The variable whose flags come last.
    pub flags_variable: Option<&'static str>,
    /// The other variables that change what is built.
    pub other_variables: Words,
    /// The arguments that print the version. A wrapper, such as rustup's, stays the same file when
    /// the compiler behind it changes.
    pub version: Option<Words>,
    pub env: &'static [(&'static str, &'static str)],
    /// For a compiler that is particular about file names: how to name a copy of the source.
    pub entry: Option<fn(&[u8]) -> Entry>,
    pub flags: Words,
    /// The flags for compiling one source file.
    pub flags_for_one: Words,
    /// The flags for compiling several. With `None`, it is given the main file and finds the others.
    pub flags_for_several: Option<Words>,
    /// The flag that adds a folder of headers.
    pub include_flag: Option<&'static str>,
    /// The arguments that name the files.
    pub files: Words,
    /// The build is tried with each of these flags in turn, until the source compiles. A newer
    /// standard does not accept more: each takes names, such as `size`, that older code declares.
    pub dialects: &'static [Words],
    /// If the error mentions the first string, the build is tried again with the second as a flag.
    /// Each of them would break some other source, so none is there from the start.
    pub remedies: &'static [(&'static str, &'static str)],
    pub sanitizers: Words,
    pub static_linking: Option<StaticLinking>,
    /// A header that most sources include, and that is worth precompiling.
    pub common_header: Option<&'static str>,
    /// The command that runs what was built.
    pub run: Words,
}

/// A static executable starts in about half the time of one that loads libraries.
pub struct StaticLinking {
    pub flags: Words,
    /// A source that builds with the flags only where static executables work.
    pub probe: &'static str,
}

/// What the copy of a source is called, and what in it is run.
pub struct Entry {
    pub file_name: String,
    pub main: String,
}

/// How compilers say that it was the linker that failed.
pub const LINK_ERRORS: Words = &["ld returned", "linker command failed", "linking with"];

/// The sanitizers' settings. Contest programs leak on purpose, a failed assertion should show its
/// line too, and freed memory that is held back counts towards the memory limit.
pub const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:quarantine_size_mb=32:print_legend=0"),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];

const PLAIN: Compiler = Compiler {
    tool_variable: None,
    flags_variable: None,
    other_variables: &[],
    version: None,
    env: &[],
    entry: None,
    flags: &[],
    flags_for_one: &[],
    flags_for_several: Some(&[]),
    include_flag: None,
    files: &[],
    dialects: &[&[]],
    remedies: &[],
    sanitizers: &[],
    static_linking: None,
    common_header: None,
    run: &["{out}/program"],
};

const INT64: (&str, &str) = ("__int64", "-D__int64=long long");
/// GCC rejects some punctuation in Chinese prose even inside `#if 0`.
const PROSE: (&str, &str) = ("extended character", "-fno-extended-identifiers");

#[rustfmt::skip]
const C_FAMILY: Compiler = Compiler {
    other_variables: &["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"],
    version: Some(&["--version"]),
    // The remedies look for English messages, and ccache could not write to its own cache.
    env: &[("LC_ALL", "C"), ("CCACHE_DISABLE", "1")],
    flags: &["-O2", "-DONLINE_JUDGE", "-w", "-Wfatal-errors", "-pthread", "-MD"],
    flags_for_one: &["-pipe", "-MF", "{depfile}"],
    // Each source's list of headers would replace the last in a file, so the lists are printed.
    flags_for_several: Some(&["-MF", "-"]),
    // A package's own `math.h` must not take the place of the system's.
    include_flag: Some("-idirafter"),
    sanitizers: &[
        "-O1", "-g", "-fno-omit-frame-pointer", "-fsanitize=address,undefined",
        "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS",
    ],
    static_linking: Some(StaticLinking {
        // The second flag leaves fewer segments for each launch to map.
        flags: &["-static", "-Wl,-z,noseparate-code,-z,norelro"],
        probe: "#include <stdio.h>\n\
                #if __GLIBC__ == 2 && __GLIBC_MINOR__ < 34\n\
                #error threads crash in a static executable\n\
                #endif\n\
                int main(void) { return 0; }\n",
    }),
    ..PLAIN
};

#[rustfmt::skip]
const LANGUAGES: &[Language] = &[
    Language {
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++"],
        tool: "c++",
        main_sign: "main",
        kind: Kind::Compiled(Compiler {
            tool_variable: Some("CXX"),
            flags_variable: Some("CXXFLAGS"),
            // With -t the linker prints the libraries that it reads.
            files: &["-o", "{out}/program", "-xc++", "{source}", "-xnone", "-Wl,-t"],
            dialects: &[
                &["-std=gnu++17"], &["-std=gnu++20"], &["-std=gnu++14"], &["-std=gnu++11"],
                &["-std=gnu++98"], &["-std=gnu++2b"],
            ],
            remedies: &[INT64, PROSE],
            common_header: Some("bits/stdc++.h"),
            ..C_FAMILY
        }),
    },
    Language {
        name: "C",
        extensions: &["c"],
        tool: "cc",
        main_sign: "main",
        kind: Kind::Compiled(Compiler {
            tool_variable: Some("CC"),
            flags_variable: Some("CFLAGS"),
            files: &["-o", "{out}/program", "-xc", "{source}", "-xnone", "-Wl,-t", "-lm"],
            dialects: &[&["-std=gnu17"], &["-std=gnu2x"], &["-std=gnu89"]],
            // Before C99, a plain `inline` function also had a definition to link to.
            remedies: &[INT64, PROSE, ("undefined reference", "-fgnu89-inline")],
            ..C_FAMILY
        }),
    },
    Language {
        name: "Rust",
        extensions: &["rs"],
        tool: "rustc",
        main_sign: "fn main",
        kind: Kind::Compiled(Compiler {
            version: Some(&["-vV"]),
            flags: &["-O", "-Awarnings", "--error-format=short", "--crate-name=main"],
            flags_for_several: None,
            files: &["--emit=link={out}/program", "--emit=dep-info={depfile}", "--out-dir={scratch}", "{source}"],
            dialects: &[&["--edition=2024"], &["--edition=2021"], &["--edition=2015"]],
            static_linking: Some(StaticLinking { flags: &["-Ctarget-feature=+crt-static"], probe: "fn main() {}" }),
            ..PLAIN
        }),
    },
    Language {
        name: "Go",
        extensions: &["go"],
        tool: "go",
        main_sign: "func main",
        kind: Kind::Compiled(Compiler {
            other_variables: &["GOFLAGS", "GOAMD64", "GOEXPERIMENT", "GOROOT"],
            version: Some(&["version"]),
            env: &[
                ("GOCACHE", "{scratch}/cache"), ("GOPATH", "{scratch}/path"), ("GO111MODULE", "off"),
                ("GOTOOLCHAIN", "local"), ("CGO_ENABLED", "0"),
            ],
            // Go passes over a file with a name such as `a_test.go`.
            entry: Some(|_| Entry { file_name: "main.go".into(), main: String::new() }),
            flags: &["build", "-trimpath"],
            files: &["-o", "{out}/program", "{source}"],
            ..PLAIN
        }),
    },
    Language {
        name: "Java",
        extensions: &["java"],
        tool: "javac",
        main_sign: "void main",
        kind: Kind::Compiled(Compiler {
            other_variables: &["JAVA_HOME", "JDK_JAVAC_OPTIONS"],
            entry: Some(java::entry),
            flags: &["-nowarn", "-proc:none", "-J-XX:-UsePerfData", "-J-XX:TieredStopAtLevel=1"],
            files: &["-cp", "{out}", "-d", "{out}", "{source}"],
            // Any bytes are valid in the second, such as those of a comment in GBK.
            dialects: &[&["-encoding", "UTF-8"], &["-encoding", "ISO-8859-1"]],
            // The default collector would size its heap by the machine, and fill that with garbage.
            run: &["java", "-XX:+UseSerialGC", "-Xms48m", "-Xmn32m", "-DONLINE_JUDGE=true", "-cp", "{out}", "{main}"],
            ..PLAIN
        }),
    },
    Language {
        name: "Python",
        extensions: &["py"],
        tool: "python3",
        main_sign: "__main__",
        kind: Kind::Interpreted(Interpreter {
            requested: python::requested_interpreter,
            check: &["-c", python::CHECK, "{source}"],
            run: &["{source}"],
        }),
    },
    Language {
        name: "JavaScript",
        extensions: &["js", "mjs", "cjs"],
        tool: "node",
        main_sign: "require.main",
        kind: Kind::Interpreted(Interpreter {
            requested: |_| None,
            check: &["--check", "{source}"],
            // Node ignores the stack limit. The size is in KiB.
            run: &["--stack-size=60000", "{source}"],
        }),
    },
];

impl Language {
    /// The language of a file with this name.
    pub fn of(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.to_str()?;
        // To compilers, a capital C means C++.
        let extension = if extension == "C" { "cpp".into() } else { extension.to_lowercase() };
        LANGUAGES.iter().find(|language| language.extensions.contains(&&*extension))
    }

    /// All of them, with the likeliest first.
    pub fn all() -> &'static [Self] {
        LANGUAGES
    }

    pub fn has_sanitizers(&self) -> bool {
        matches!(&self.kind, Kind::Compiled(compiler) if !compiler.sanitizers.is_empty())
    }
}
