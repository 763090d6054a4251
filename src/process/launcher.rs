//! The small process that starts a program, monitors it and reports back.
//!
//! Its arguments are the program's command, and the program inherits its environment and working
//! folder. Its standard output is a socket to its runner.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Instant;

use rustix::process::{self, Pid, Resource, Rlimit};

use super::monitor::{Child, Context, Monitor, State};
use super::sandbox::Confinement;
use super::scratch::RunFolder;
use super::seed::with_seed;
use super::wire::{self, Reply, Request, Setup};
use super::{Error, descendants};

/// The launcher lives under the same stack limit as its program, and needs this much.
const MIN_STACK: u64 = 1 << 20;
/// The limit is also the size of each new thread's stack, and the system may refuse to map more.
const MAX_STACK: u64 = 4 << 30;

/// The binary that serves as a launcher, or `None` for the running one.
static BINARY: OnceLock<Option<PathBuf>> = OnceLock::new();

/// Lets this binary be its own launcher. Call it first in `main`: in a process that was started as
/// a launcher, it never returns.
pub fn serve_if_launcher() {
    let mut args = std::env::args_os().skip(1);
    if args.next().is_some_and(|flag| flag == wire::LAUNCHER_FLAG) {
        // Serving ends when the runner hangs up, so there is nobody to report an error to.
        std::process::exit(serve(&args.collect::<Vec<_>>()).map_or(1, |()| 0));
    }
    BINARY.get_or_init(|| None);
}

/// Takes launchers from another binary, such as an installed `grundy` of the same version. This is
/// for a caller that does not own `main`, such as a test. Only the first choice counts.
pub fn use_launcher(binary: impl Into<PathBuf>) {
    BINARY.get_or_init(|| Some(binary.into()));
}

/// The binary that was chosen to serve as a launcher.
pub(super) fn binary() -> Result<PathBuf, Error> {
    match BINARY.get().ok_or(Error::NoLauncher)? {
        Some(binary) => super::command::find_executable(binary.as_os_str()),
        None => std::env::current_exe(),
    }
    .map_err(Error::Launcher)
}

fn serve(command: &[OsString]) -> io::Result<()> {
    let runner_socket = UnixStream::from(io::stdout().as_fd().try_clone_to_owned()?);
    let mut requests = BufReader::new(&runner_socket);
    let setup: Setup = wire::receive_json(&mut requests)?;
    let folder = RunFolder::adopt(setup.folder.into());
    let signals = signal_socket()?;
    descendants::adopt_orphans();
    set_limit(Resource::Core, 0)?;
    let confinement = setup.policy.map(|policy| Confinement::new(&policy)).transpose();

    let mut state = State::new();
    let mut stack_limit = None;
    loop {
        while requests.buffer().is_empty() && !wire::wait_for_message(&runner_socket, None)? {}
        let request: Request = wire::receive_json(&mut requests)?;
        let confinement = match &confinement {
            Ok(confinement) => confinement.as_ref(),
            Err(error) => return refuse(&runner_socket, &Reply::CannotConfine(error.to_string())),
        };
        let context = Context {
            runner_socket: &runner_socket,
            signals: &signals,
            folder: &folder,
            confinement,
        };
        let stack = request.limits.memory.clamp(MIN_STACK, MAX_STACK);
        if stack_limit.replace(stack) != Some(stack) {
            set_limit(Resource::Stack, stack)?;
        }
        let seeded = request.seed.map(|seed| with_seed(command, seed));
        match start(seeded.as_deref().unwrap_or(command), context, request) {
            Ok(child) => Monitor::new(context, request, child).run_to_end(&mut state)?,
            Err(error) => refuse(&runner_socket, &Reply::CannotStart(error.to_string()))?,
        }
    }
}

fn refuse(runner_socket: &UnixStream, reply: &Reply) -> io::Result<()> {
    wire::send(runner_socket, &[&[], &[], &serde_json::to_vec(reply)?])
}

/// Starts the program as the leader of a new process group.
fn start(command: &[OsString], context: Context<'_>, request: Request) -> io::Result<Child> {
    // The input is a file rather than a pipe, so nothing waits for the program to read it.
    let stdin = File::open(context.folder.input())?;
    let (stdout, stdout_writer) = io::pipe()?;
    let (stderr, stderr_writer) = io::pipe()?;
    let streams: [OwnedFd; 3] = [stdin.into(), stdout_writer.into(), stderr_writer.into()];
    // A file that is cut off at this size has passed the limit, and so gets its verdict.
    let max_file_size = request.scratch_limit().saturating_add(1);
    let started = Instant::now();
    let pid = match context.confinement {
        Some(confinement) => confinement.spawn(command, &streams, max_file_size)?,
        None => spawn_unconfined(command, &streams)?,
    };
    Ok(Child { pid, started, stdout, stderr, _streams: streams })
}

fn spawn_unconfined(command: &[OsString], streams: &[OwnedFd; 3]) -> io::Result<Pid> {
    let (program, args) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let child = Command::new(program)
        .args(args)
        .stdin(streams[0].try_clone()?)
        .stdout(streams[1].try_clone()?)
        .stderr(streams[2].try_clone()?)
        .process_group(0)
        .spawn()?;
    Ok(Pid::from_child(&child))
}

/// Sets a limit that every program inherits, as far as the system allows.
fn set_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let maximum = process::getrlimit(resource).maximum;
    let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
    Ok(process::setrlimit(resource, Rlimit { current, maximum })?)
}

/// A socket that gets a byte whenever a child ends, so that one `poll` can wait for everything.
///
/// The same harmless handler takes the signals that ask a process to end. A launcher must survive
/// `killall grundy`, so that it can kill its program when the runner hangs up. SIGPIPE and SIGXFSZ
/// get it too: an ignored signal stays ignored in the program, while a handled one is reset.
#[expect(unsafe_code, reason = "signal handlers have no safe interface")]
fn signal_socket() -> io::Result<UnixStream> {
    use libc::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};

    static WRITER: OnceLock<UnixStream> = OnceLock::new();
    extern "C" fn wake(_: libc::c_int) {
        // If the socket is full, the reader will wake anyway.
        WRITER.get().map(|writer| rustix::io::write(writer, &[0]));
    }
    let (reader, writer) = UnixStream::pair()?;
    writer.set_nonblocking(true)?;
    WRITER.get_or_init(|| writer);
    for signal in [SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ] {
        // SAFETY: the handler only loads an atomic and calls `write`, which is async-signal-safe.
        unsafe { libc::signal(signal, wake as extern "C" fn(_) as libc::sighandler_t) };
    }
    Ok(reader)
}
