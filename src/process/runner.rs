//! Hands runs to launchers, which it starts as they are needed.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::wire::{self, Ending};
use super::{Error, Limits, Program, Run, is_interrupted, launcher};

/// How often a waiting run asks whether it is still wanted.
const PATIENCE: Duration = Duration::from_millis(20);

/// What a program gets on standard input. Either way it reads a file, as on most judges.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// These bytes, which are written to a temporary file before the clock starts.
    Bytes(&'a [u8]),
    /// This file itself.
    File(&'a Path),
}

/// Runs one program any number of times, from any number of threads.
#[derive(Debug)]
pub struct Runner {
    idle: Mutex<Vec<Launcher>>,
    launcher: PathBuf,
    program: Program,
    limits: Limits,
}

impl Runner {
    /// A runner that has started nothing yet.
    ///
    /// # Errors
    ///
    /// If no binary has been named as the launcher.
    pub fn new(program: Program, limits: Limits) -> Result<Self, Error> {
        let launcher = match launcher::BINARY.get().ok_or(Error::NoLauncher)? {
            own if own.as_os_str().is_empty() => {
                std::env::current_exe().map_err(Error::Launcher)?
            }
            other => other.clone(),
        };
        Ok(Self { idle: Mutex::default(), launcher, program, limits })
    }

    /// The limits of each run.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Runs the program to its end, or until it passes a limit.
    ///
    /// # Errors
    ///
    /// If it cannot be started, or on an [`interrupt`](super::interrupt).
    pub fn run(&self, input: Input<'_>) -> Result<Run, Error> {
        self.run_within(self.limits, input, &|| false)
    }

    /// Like [`run`](Self::run), but under other limits, and it ends the program soon after
    /// `is_unwanted` turns true.
    ///
    /// # Errors
    ///
    /// Those of `run`, and [`Error::Stopped`] for an unwanted run.
    pub fn run_within(
        &self,
        limits: Limits,
        input: Input<'_>,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Run, Error> {
        let must_stop = || is_interrupted() || is_unwanted();
        if must_stop() {
            return Err(Error::Stopped);
        }
        let idle = self.idle().pop();
        let launcher = idle.map_or_else(|| Launcher::start(self), Ok).map_err(Error::Launcher)?;
        let ending =
            launcher.run(limits, input, &must_stop).map_err(|error| match error.kind() {
                _ if must_stop() => Error::Stopped,
                // This must not pass for a closed standard output, which is no error.
                io::ErrorKind::BrokenPipe | io::ErrorKind::UnexpectedEof => {
                    Error::Launcher(io::Error::other("a launcher ended unexpectedly"))
                }
                _ => Error::Launcher(error),
            })?;
        self.idle().push(launcher);
        ending.map_err(|reason| self.program.unstartable(reason))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Launcher>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Our end of a launcher. Dropping it ends the launcher and its program, and waits for that.
#[derive(Debug)]
struct Launcher {
    process: Child,
    socket: UnixStream,
    shared: File,
}

impl Launcher {
    fn start(runner: &Runner) -> io::Result<Self> {
        let (socket, far_end) = UnixStream::pair()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        let shared = tempfile::tempfile()?;
        let process = Command::new(&runner.launcher)
            .arg(wire::LAUNCHER_FLAG)
            .args(&runner.program.command)
            .envs(runner.program.temporary_files.iter().map(|folder| ("TMPDIR", folder)))
            .stdin(shared.try_clone()?)
            .stdout(OwnedFd::from(far_end))
            .stderr(Stdio::null())
            // A terminal's Ctrl-C must not end it before it has ended its program.
            .process_group(0)
            .spawn()?;
        Ok(Self { process, socket, shared })
    }

    fn run(
        &self,
        limits: Limits,
        input: Input<'_>,
        must_stop: &dyn Fn() -> bool,
    ) -> io::Result<Ending> {
        let path = match input {
            Input::File(path) => std::path::absolute(path)?,
            Input::Bytes(bytes) => {
                self.shared.write_all_at(bytes, 0)?;
                self.shared.set_len(bytes.len() as u64)?;
                PathBuf::new()
            }
        };
        wire::send(&self.socket, &[&serde_json::to_vec(&limits)?, path.as_os_str().as_bytes()])?;
        let mut replies = BufReader::new(Replies { socket: &self.socket, must_stop });
        let [mut stdout, mut stderr, mut ending] = [const { Vec::new() }; 3];
        while wire::receive(&mut replies, &mut stdout)? > 0 {}
        wire::receive(&mut replies, &mut stderr)?;
        wire::receive(&mut replies, &mut ending)?;
        Ok(serde_json::from_slice::<Ending>(&ending)?.map(|run| Run { stdout, stderr, ..run }))
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // Either fails only if the launcher is gone already.
        self.socket.shutdown(Shutdown::Both).ok();
        self.process.wait().ok();
    }
}

/// A socket whose reads wait for as long as the run is wanted.
struct Replies<'a> {
    socket: &'a UnixStream,
    must_stop: &'a dyn Fn() -> bool,
}

impl Read for Replies<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !(self.must_stop)() {
            match self.socket.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                result => return result,
            }
        }
        Err(io::ErrorKind::ConnectionAborted.into())
    }
}
