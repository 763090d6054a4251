//! Chooses the interpreter for a Python source.

use std::path::Path;

use crate::process::command::find_executable;

/// Reports a syntax error, without the cache that `py_compile` would leave. It also prints the real
/// interpreter, since a version manager's wrapper can take longer to start than Python does.
pub const CHECK: &str = "import os, sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); \
    os.write(1, getattr(os, 'fsencode', str)(sys.executable or ''))";

/// The Python that the `#!` line names, with its flags.
///
/// The line was written for another machine. So a path that does not exist here is looked up on
/// `PATH` by its name, and any missing `python` or `python3.N` is taken to mean `python3`.
pub fn requested_interpreter(source: &[u8]) -> Option<Vec<String>> {
    let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    let line = source.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    let is_python = |word: &str| ["python", "pypy"].iter().any(|it| name_of(word).starts_with(it));
    let mut words = str::from_utf8(line).ok()?.split_whitespace().skip_while(|it| !is_python(it));
    let written = words.next()?;
    let name = name_of(written);
    let fallback = if name == "python" || name.starts_with("python3") { "python3" } else { name };
    let is_installed = |it: &&str| find_executable(it.as_ref()).is_ok_and(|path| path.is_file());
    let interpreter = [written, name].into_iter().find(is_installed).unwrap_or(fallback);
    Some([interpreter].into_iter().chain(words).map(String::from).collect())
}

fn name_of(path: &str) -> &str {
    Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_names_the_interpreter() {
        for (source, expected) in [
            ("#!/usr/bin/env -S pypy0 -O\r\nprint()", Some("pypy0 -O")),
            ("#! /no/such/folder/python3.999\n", Some("python3")),
            ("#!/no/such/folder/python2.999", Some("python2.999")),
            ("#!/bin/sh\n# python3", None),
            ("print()\n#!/usr/bin/pypy3", None),
        ] {
            let found = requested_interpreter(source.as_bytes()).map(|words| words.join(" "));
            assert_eq!(found.as_deref(), expected);
        }
    }
}
