//! The caller's end of one launcher.

use std::io::{self, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{self, Child, Stdio};
use std::time::Duration;

use super::command::Command;
use super::handed_file::HandedFile;
use super::scratch::RunFolder;
use super::wire::{self, Reply, Request, Setup};
use super::{Error, Run, Sandbox, is_interrupted, launcher};

/// How often a waiting run asks whether it is still wanted.
const CANCEL_CHECK_PERIOD: Duration = Duration::from_millis(20);

/// A launcher that runs one command. Dropping it ends the launcher and its program, waits for
/// that, and removes their folder.
#[derive(Debug)]
pub struct Connection {
    process: Child,
    socket: UnixStream,
    command: Command,
    /// The program's standard input.
    pub input: HandedFile,
    pub folder: RunFolder,
    /// Whether the last run left nothing in the scratch folder.
    pub is_scratch_empty: bool,
}

impl Connection {
    pub fn open(
        folder: RunFolder,
        command: &Command,
        sandbox: Option<&Sandbox>,
    ) -> Result<Self, Error> {
        let mut launcher = process::Command::new(launcher::binary()?);
        launcher.arg(wire::LAUNCHER_FLAG);
        command.configure(&mut launcher, &folder.scratch())?;
        let policy = sandbox.map(|sandbox| sandbox.policy(&folder, &command.own_files));
        let setup = Setup { folder: folder.path().into(), policy };
        Self::spawn(launcher, &setup, folder, command.clone()).map_err(launcher_error)
    }

    fn spawn(
        mut launcher: process::Command,
        setup: &Setup,
        folder: RunFolder,
        command: Command,
    ) -> io::Result<Self> {
        let input = HandedFile::create(&folder.input())?;
        let (socket, far_end) = UnixStream::pair()?;
        let process = launcher
            .stdin(Stdio::null())
            .stdout(OwnedFd::from(far_end))
            .stderr(Stdio::null())
            // In a group of its own, it is out of reach of the terminal's Ctrl-C.
            .process_group(0)
            .spawn()?;
        // This closes our copy of the far end, so that a launcher's death shows as an error.
        drop(launcher);
        let connection = Self { process, socket, command, input, folder, is_scratch_empty: true };
        wire::send(&connection.socket, &[&serde_json::to_vec(setup)?])?;
        Ok(connection)
    }

    /// Runs the command once. After an error the connection must be dropped.
    pub fn run(&mut self, request: Request, is_unwanted: &dyn Fn() -> bool) -> Result<Run, Error> {
        let mut stdout = Vec::new();
        let run = self.run_into(request, &mut stdout, is_unwanted)?;
        Ok(Run { stdout, ..run })
    }

    /// Like [`run`](Self::run), but the standard output goes to `stdout` as it comes.
    pub fn run_into(
        &mut self,
        request: Request,
        stdout: &mut dyn Write,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Run, Error> {
        let must_stop = || is_interrupted() || is_unwanted();
        match self.exchange(request, stdout, &must_stop) {
            Ok((Reply::Finished { run, is_scratch_empty }, stderr)) => {
                self.is_scratch_empty = is_scratch_empty;
                Ok(Run { stderr, ..run })
            }
            Ok((Reply::CannotStart(reason), ..)) => Err(self.command.start_error(reason)),
            Ok((Reply::CannotConfine(reason), ..)) => Err(Error::NoSandbox(reason)),
            Err(_) if must_stop() => Err(Error::Stopped),
            Err(error) => Err(launcher_error(error)),
        }
    }

    /// Gives the reply and standard error.
    fn exchange(
        &self,
        request: Request,
        stdout: &mut dyn Write,
        must_stop: &dyn Fn() -> bool,
    ) -> io::Result<(Reply, Vec<u8>)> {
        wire::send(&self.socket, &[&serde_json::to_vec(&request)?])?;
        let mut frames = BufReader::new(CancellableReader { socket: &self.socket, must_stop });
        let mut frame = Vec::new();
        while wire::receive(&mut frames, &mut frame)? > 0 {
            stdout.write_all(&frame)?;
        }
        wire::receive(&mut frames, &mut frame)?;
        Ok((wire::receive_json(&mut frames)?, frame))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Either fails only if the launcher is gone already.
        self.socket.shutdown(Shutdown::Both).ok();
        self.process.wait().ok();
    }
}

/// Renames a broken pipe, which a caller could mistake for its own closed standard output.
fn launcher_error(error: io::Error) -> Error {
    Error::Launcher(match error.kind() {
        io::ErrorKind::BrokenPipe | io::ErrorKind::UnexpectedEof => {
            io::Error::other("a launcher ended unexpectedly")
        }
        _ => error,
    })
}

/// A socket whose reads wait only for as long as the run is wanted.
struct CancellableReader<'a> {
    socket: &'a UnixStream,
    must_stop: &'a dyn Fn() -> bool,
}

impl Read for CancellableReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !(self.must_stop)() {
            if wire::wait_for_message(self.socket, Some(CANCEL_CHECK_PERIOD))? {
                return self.socket.read(buffer);
            }
        }
        Err(io::ErrorKind::ConnectionAborted.into())
    }
}
