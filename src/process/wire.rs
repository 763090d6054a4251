//! What a runner and its launcher say to each other, in frames that each start with their length.
//!
//! | From | Frames |
//! | --- | --- |
//! | The runner, to start a run | The limits as JSON, then the input's path, or nothing for their shared file |
//! | The launcher, during it | Any number of pieces of standard output, then an empty one |
//! | The launcher, after it | The end of standard error, then an [`Ending`] as JSON |
//!
//! The runner calls a run off, or dismisses the launcher, by closing its side.

use std::io::{self, Read, Write};

use super::Run;

/// The first argument of a launcher. Its program's command follows.
pub const LAUNCHER_FLAG: &str = "--serve-as-grundy-launcher";

/// A run, or why the program did not start.
pub type Ending = Result<Run, String>;

/// Sends frames in one write, so that the reader wakes once.
pub fn send(mut to: impl Write, frames: &[&[u8]]) -> io::Result<()> {
    let mut bytes = Vec::new();
    for frame in frames {
        bytes.extend(frame.len().to_ne_bytes());
        bytes.extend_from_slice(frame);
    }
    to.write_all(&bytes)
}

/// Appends the next frame to `bytes`, and gives its length.
pub fn receive(mut from: impl Read, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let mut length = [0; size_of::<usize>()];
    from.read_exact(&mut length)?;
    let (start, length) = (bytes.len(), usize::from_ne_bytes(length));
    bytes.try_reserve(length)?;
    bytes.resize(start + length, 0);
    from.read_exact(&mut bytes[start..])?;
    Ok(length)
}
