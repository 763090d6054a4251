//! The messages between a runner and its launcher. Each frame starts with its length.
//!
//! | From | When | Frames |
//! | --- | --- | --- |
//! | The runner | Once | A [`Setup`] as JSON |
//! | The runner | To start a run | A [`Request`] as JSON |
//! | The launcher | During the run | Any number of pieces of standard output, then an empty one |
//! | The launcher | After the run | Standard error, then a [`Reply`] as JSON |
//!
//! The runner cancels a run, or dismisses the launcher, by closing its end of the socket.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::sandbox::Policy;
use super::{Limits, Run};

/// The first argument of a launcher. Its program's command follows.
pub const LAUNCHER_FLAG: &str = "--serve-as-grundy-launcher";

/// What holds for all the runs of a launcher.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    /// The path of its [`RunFolder`](super::scratch::RunFolder).
    pub folder: OsString,
    /// What the program may access, or `None` if it is not confined.
    pub policy: Option<Policy>,
}

/// One run.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Request {
    pub limits: Limits,
    /// The bytes that the runner has put in the scratch folder, which do not count as the program's.
    pub provided_bytes: u64,
    /// The number that takes the place of each [`SEED_MARK`](super::seed::SEED_MARK) in the program's arguments.
    pub seed: Option<u32>,
}

impl Request {
    /// The most bytes that the scratch folder of a confined program may hold.
    pub fn scratch_limit(&self) -> u64 {
        self.limits.scratch().saturating_add(self.provided_bytes)
    }
}

/// The result of a request.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    Finished { run: Run, is_scratch_empty: bool },
    CannotStart(String),
    CannotConfine(String),
}

/// Sends frames in one write, so that the reader wakes once.
pub fn send(mut to: impl Write, frames: &[&[u8]]) -> io::Result<()> {
    let mut bytes = Vec::with_capacity(frames.iter().map(|it| size_of::<usize>() + it.len()).sum());
    for frame in frames {
        bytes.extend(frame.len().to_ne_bytes());
        bytes.extend_from_slice(frame);
    }
    to.write_all(&bytes)
}

/// Waits until `socket` can be read, and tells whether that came before a signal or the timeout.
///
/// A thread that sleeps in `read` is also woken each time that the other end takes a message.
pub fn wait_for_message(socket: &UnixStream, timeout: Option<Duration>) -> io::Result<bool> {
    let timeout = timeout.and_then(|it| Timespec::try_from(it).ok());
    match poll(&mut [PollFd::new(socket, PollFlags::IN)], timeout.as_ref()) {
        Err(Errno::INTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}

/// Replaces `bytes` with the next frame, and gives its length.
pub fn receive(mut from: impl Read, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let mut length = [0; size_of::<usize>()];
    from.read_exact(&mut length)?;
    let length = usize::from_ne_bytes(length);
    bytes.try_reserve(length.saturating_sub(bytes.len()))?;
    bytes.resize(length, 0);
    from.read_exact(bytes)?;
    Ok(length)
}

/// Reads the next frame as JSON.
pub fn receive_json<T: DeserializeOwned>(from: impl Read) -> io::Result<T> {
    let mut bytes = Vec::new();
    receive(from, &mut bytes)?;
    Ok(serde_json::from_slice(&bytes)?)
}
