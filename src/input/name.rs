//! The names of inputs.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What an input is called. It may hold any bytes, and displays safely on a terminal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(Arc<[u8]>);

impl Name {
    /// The name of standard input.
    pub fn stdin() -> Self {
        Self(b"<stdin>"[..].into())
    }

    /// Its bytes: UTF-8 for the most part, but in no certain encoding.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The path that it is, or would be if it did not go on into an archive.
    #[cfg(unix)]
    #[doc(hidden)]
    pub fn as_path(&self) -> &Path {
        <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&self.0).as_ref()
    }

    /// Its path, also on systems whose paths are not bytes.
    pub(crate) fn to_path(&self) -> PathBuf {
        #[cfg(unix)]
        return self.as_path().into();
        #[cfg(not(unix))]
        return String::from_utf8_lossy(&self.0).into_owned().into();
    }

    /// The name as Unicode, with `\xNN` for each byte that is not UTF-8, so that names which
    /// differ only in such bytes stay different.
    pub fn to_text(&self) -> Cow<'_, str> {
        str::from_utf8(&self.0).map(Cow::Borrowed).unwrap_or_else(|_| {
            let escape = |chunk: std::str::Utf8Chunk<'_>| {
                format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())
            };
            self.0.utf8_chunks().map(escape).collect()
        })
    }
}

impl From<Vec<u8>> for Name {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl From<&Path> for Name {
    fn from(path: &Path) -> Self {
        Self(path.as_os_str().as_encoded_bytes().into())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.to_text();
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return f.write_str(&text);
        }
        text.chars().try_for_each(|c| {
            let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            let is_invisible = matches!(c, '\u{feff}' | '\u{200b}');
            let is_barred_from_xml = matches!(c, '\u{fffe}' | '\u{ffff}');
            if c.is_control() || reorders_text || is_invisible || is_barred_from_xml {
                write!(f, "{}", c.escape_default())
            } else {
                f.write_char(c)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_bytes_are_shown_as_escapes() {
        let name = Name(b"\xe6\xb5\x8b\xff\n\x1b[2J.in"[..].into());
        assert_eq!(name.to_text(), "测\\xff\n\x1b[2J.in");
        assert_eq!(name.to_string(), r"测\xff\n\u{1b}[2J.in");
    }
}
