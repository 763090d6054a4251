//! Reads the list of files that a compiler has read, which it writes as a rule for make.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

/// The prerequisites of every rule in a text that may have other lines too.
pub fn prerequisites_of_all(text: &[u8]) -> Vec<PathBuf> {
    let ends = memchr::memchr_iter(b'\n', text).filter(|&at| !text[..at].ends_with(b"\\"));
    let mut start = 0;
    ends.flat_map(|end| prerequisites(&text[std::mem::replace(&mut start, end + 1)..end])).collect()
}

/// The prerequisites of the first rule.
pub fn prerequisites(depfile: &[u8]) -> Vec<PathBuf> {
    let start = memchr::memmem::find(depfile, b": ").map_or(depfile.len(), |at| at + 1);
    let mut rest = &depfile[start..];
    let (mut words, mut word) = (Vec::new(), Vec::new());
    loop {
        rest = match rest {
            [] | [b'\n', ..] => break,
            [b'\\', byte @ (b' ' | b'\t' | b'#'), rest @ ..] | [b'$', byte @ b'$', rest @ ..] => {
                word.push(*byte);
                rest
            }
            [b'\\', b'\n', rest @ ..] | [b' ', rest @ ..] => {
                words.push(std::mem::take(&mut word));
                rest
            }
            [byte, rest @ ..] => {
                word.push(*byte);
                rest
            }
        };
    }
    words.push(word);
    words.into_iter().filter(|it| !it.is_empty()).map(|it| OsString::from_vec(it).into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_continued_lines_are_undone() {
        let depfile = b"/out/a\\ b: my\\ code/a.cpp \\\n /usr/x.h c$$\\#.h\n\nother: ignored.h\n";
        let expected = ["my code/a.cpp", "/usr/x.h", "c$#.h"].map(PathBuf::from);
        assert_eq!(prerequisites(depfile), expected);
    }
}
