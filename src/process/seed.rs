//! The one part of a command that changes from run to run.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use memchr::memmem;

/// What stands for the seed in a generator's arguments.
pub const SEED_MARK: &str = "{seed}";

/// `command`, with `seed` in place of each [`SEED_MARK`] in its arguments.
pub fn with_seed(command: &[OsString], seed: u32) -> Vec<OsString> {
    let (program, args) = command.split_at(command.len().min(1));
    let args = args.iter().map(|word| replace_marks(word, &seed.to_string()));
    program.iter().cloned().chain(args).collect()
}

fn replace_marks(word: &OsStr, seed: &str) -> OsString {
    let (mut rest, mut replaced) = (word.as_bytes(), Vec::new());
    while let Some(at) = memmem::find(rest, SEED_MARK.as_bytes()) {
        replaced.extend(rest[..at].iter().chain(seed.as_bytes()));
        rest = &rest[at + SEED_MARK.len()..];
    }
    replaced.extend(rest);
    OsString::from_vec(replaced)
}
