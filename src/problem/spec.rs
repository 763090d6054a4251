//! A problem's parts as a user or a package names them, before anything is built.

use std::ffi::OsString;

/// A program with its arguments. The first word is a source file, a folder of sources, or an
/// executable.
pub type CommandLine = Vec<OsString>;

/// How an output is checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum CheckerSpec {
    /// Any blanks may separate the words, and each word must be exact.
    #[default]
    Tokens,
    /// Like `Tokens`, in any letter case.
    IgnoreCase,
    /// Every byte must be the same.
    Exact,
    /// Each line must be exact, but for blanks at its end and empty lines at the output's end.
    Lines,
    /// Like `Tokens`, and each word must be on the same line as in the answer.
    TokensByLine,
    /// Like `Tokens`, and a number may differ by this much, absolutely or relatively.
    Float(f64),
    /// Kattis's default comparison, with these flags.
    KattisDefault(Vec<String>),
    /// A program that follows testlib's protocol.
    Testlib(CommandLine),
    /// A program that follows Kattis's protocol, and the flags that come after its three paths.
    Kattis(CommandLine, Vec<String>),
}

/// How an input is checked.
#[derive(Clone, Debug, PartialEq)]
pub enum ValidatorSpec {
    /// A program that reads the input, and exits with 0 or 42 if it is legal.
    Program(CommandLine),
    /// A Kattis program, for which only 42 means that the input is legal.
    Kattis(CommandLine),
    /// A `.ctd` file, for the `checktestdata` command.
    Checktestdata(std::path::PathBuf),
}
