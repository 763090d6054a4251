//! Commands for the user to copy.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use grundy::Name;

/// Words as a line that any POSIX shell reads back.
pub fn line(words: impl IntoIterator<Item: AsRef<OsStr>>) -> String {
    words.into_iter().map(|word| quoted(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// A path that cannot be taken for a flag.
pub fn operand(path: &Path) -> OsString {
    let lead = if path.as_os_str().as_bytes().starts_with(b"-") { "." } else { "" };
    Path::new(lead).join(path).into()
}

/// `--name=value`.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    OsString::from_iter([format!("--{name}=").as_ref(), value.as_ref()])
}

/// A word as any POSIX shell reads it back, with no byte that a terminal would act on.
fn quoted(word: &OsStr) -> String {
    let plain = word.to_str().filter(|&text| Name::from(Path::new(word)).to_string() == text);
    // The library quotes any `=`, although that of a flag means nothing to a shell.
    let is_flag = |name: &str| {
        name.starts_with("--") && name.bytes().all(|it| it.is_ascii_lowercase() || it == b'-')
    };
    let quoted =
        plain.and_then(|text| match text.split_once('=').filter(|(name, _)| is_flag(name)) {
            Some((name, value)) => Some(format!("{name}={}", shlex::try_quote(value).ok()?)),
            None => Some(shlex::try_quote(text).ok()?.into_owned()),
        });
    if let Some(quoted) = quoted {
        return quoted;
    }
    // `$'..'` is not for every shell, so `printf` spells the word. The shell drops the newlines at
    // the end of that, so they follow as they are.
    let newlines = word.as_bytes().iter().rev().take_while(|&&byte| byte == b'\n').count();
    let escape = |&byte: &u8| match byte {
        b' ' | b'.' | b'/' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let format: String = word.as_bytes()[..word.len() - newlines].iter().map(escape).collect();
    format!("\"$(printf '{format}'){}\"", "\n".repeat(newlines))
}
