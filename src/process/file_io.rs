//! The files that a program uses in place of its standard streams.

/// Each is a name without a folder, in the program's working folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileIo {
    /// The file that it reads, unless it reads standard input.
    pub input: Option<String>,
    /// The file that it writes, unless it writes standard output.
    pub output: Option<String>,
}

/// `NAME.in` and `NAME.out`.
impl From<&str> for FileIo {
    fn from(name: &str) -> Self {
        Self { input: Some(format!("{name}.in")), output: Some(format!("{name}.out")) }
    }
}
