//! What programs and compilers print.

use crate::input::Name;

/// Whether `text` holds `part` anywhere.
pub fn contains(text: &[u8], part: &str) -> bool {
    memchr::memmem::find(text, part.as_bytes()).is_some()
}

/// What a program has printed, as lines that are safe on a terminal.
pub fn shown(text: &[u8]) -> String {
    let safe = |line: &[u8]| {
        let words = line.trim_ascii_end().split(|&byte| byte == b'\t');
        words.map(|word| Name::from(word.to_vec()).to_string()).collect::<Vec<_>>().join("\t")
    };
    text.trim_ascii_end().split(|&byte| byte == b'\n').map(safe).collect::<Vec<_>>().join("\n")
}
