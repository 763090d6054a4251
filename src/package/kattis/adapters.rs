//! Makes a validator or a testlib checker follow Kattis's protocol, without a change to its source.

use crate::package::source_code::SourceCode;
use crate::testset::SideFile;

/// A validator that exits with 42 where `code` exits with 0 or 42.
///
/// # Errors
///
/// If there is no adapter for its language.
pub fn validator(code: &SourceCode) -> Result<SourceCode, String> {
    adapt(code, include_str!("adapters/validator.c"), include_str!("adapters/validator.py"))
}

/// An output validator that gives the verdicts of the testlib checker `code`.
///
/// # Errors
///
/// If there is no adapter for its language.
pub fn checker(code: &SourceCode) -> Result<SourceCode, String> {
    adapt(code, include_str!("adapters/checker.c"), include_str!("adapters/checker.py"))
}

fn adapt(code: &SourceCode, in_c: &str, in_python: &str) -> Result<SourceCode, String> {
    let mut adapted = code.clone();
    if let Some(extension) = code.c_family_extension() {
        adapted.files.push(SideFile::new(format!("kattis_protocol.{extension}"), in_c));
    } else if code.extension() == "py" {
        adapted.files[0].name = "original.py".into();
        adapted.files.push(SideFile::new("main.py", in_python));
    } else {
        return Err(format!("{} is neither in C or C++ nor one file of Python", code.name));
    }
    Ok(adapted)
}
