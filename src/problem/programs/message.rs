//! Picks the line that says why a helper has objected or failed.

use crate::input::Name;
use crate::process::text::contains;

/// How many characters of a line are kept.
const MAX_LEN: usize = 300;

/// How Python starts its report of an uncaught exception, which it names in the last line.
const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";
const JAVA_EXCEPTION: &str = "Exception in thread \"";
/// What marks the line with which Java, C++, C and Node report their own end.
const LAST_WORDS: [&str; 4] = [JAVA_EXCEPTION, "  what():", "Assertion", "Error: "];
/// Rust gives the reason for a panic on the line after this.
const RUST_PANIC: &str = " panicked at ";

/// The most telling line of what a program has printed, made safe for a terminal.
pub fn telling_line(text: &[u8]) -> Option<String> {
    let lines = text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    let line = if contains(text, PYTHON_TRACEBACK) {
        lines.clone().next_back()
    } else {
        let has_last_words = |line: &&[u8]| LAST_WORDS.iter().any(|words| contains(line, words));
        let is_panic = |line: &&[u8]| line.starts_with(b"thread '") && contains(line, RUST_PANIC);
        let panic = || lines.clone().skip_while(|line| !is_panic(line)).nth(1);
        lines.clone().find(has_last_words).or_else(panic).or_else(|| lines.clone().next())
    };
    let line = Name::from(line?.trim_ascii().to_vec()).to_string();
    Some(match line.char_indices().nth(MAX_LEN) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line,
    })
}

/// Whether Python, Java or Node has ended on an exception, or Go on a panic. They exit with status
/// 1 or 2 then.
pub fn reports_exception(stderr: &[u8]) -> bool {
    let marks = [PYTHON_TRACEBACK, JAVA_EXCEPTION, "\nNode.js v", "\ngoroutine "];
    marks.iter().any(|mark| contains(stderr, mark))
}

/// Whether an `assert` has failed, in C, C++, Python or Java.
pub fn reports_assertion(stderr: &[u8]) -> bool {
    contains(stderr, "Assertion")
}
