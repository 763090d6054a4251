//! The small process that starts a program, watches it and reports back.
//!
//! Its standard input is the file that it shares with its runner, and its standard output is their
//! socket. It passes output on as it comes, because whatever it held would count as the
//! program's memory.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, BufReader, Seek};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use rustix::process::{self, Resource, Rlimit};

use super::watch::{Host, Watch};
use super::wire::{self, Ending};
use super::{Limits, family};

/// The launcher needs some too.
const LEAST_STACK: u64 = 1 << 20;
/// Threads get stacks of this size too, and the system must agree to map them.
const MOST_STACK: u64 = 4 << 30;

pub(super) static BINARY: OnceLock<PathBuf> = OnceLock::new();

/// Lets this binary be its own launcher. Call it first in `main`: in a process that was started as
/// a launcher, it never returns.
pub fn serve_if_launcher() {
    let mut args = std::env::args_os().skip(1);
    if args.next().is_some_and(|flag| flag == wire::LAUNCHER_FLAG) {
        // Serving ends when the runner hangs up, and then nobody is left to hear why.
        std::process::exit(serve(args).map_or(1, |()| 0));
    }
    // The empty path stands for this binary, which is looked up only if it is needed.
    use_launcher(PathBuf::new());
}

/// Takes launchers from another binary, such as an installed `grundy` of the same version. This is
/// for a caller that does not own `main`, such as a test. Only the first choice counts.
pub fn use_launcher(binary: impl Into<PathBuf>) {
    BINARY.get_or_init(|| binary.into());
}

fn serve(args: impl Iterator<Item = OsString>) -> io::Result<()> {
    let words: Vec<OsString> = args.collect();
    let (program, args) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let shared = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let runner = UnixStream::from(io::stdout().as_fd().try_clone_to_owned()?);
    let host = Host { runner, exits: child_exits()? };
    family::adopt_orphans();
    set_limit(Resource::Core, 0)?;

    let (mut requests, mut buffer) = (BufReader::new(&host.runner), vec![0; 64 << 10]);
    loop {
        let (mut limits, mut path) = (Vec::new(), Vec::new());
        wire::receive(&mut requests, &mut limits)?;
        wire::receive(&mut requests, &mut path)?;
        let limits: Limits = serde_json::from_slice(&limits)?;
        set_limit(Resource::Stack, limits.memory.clamp(LEAST_STACK, MOST_STACK))?;
        let input = match &path[..] {
            [] => (&shared).rewind().and_then(|()| shared.try_clone()),
            path => File::open(OsStr::from_bytes(path)),
        };
        // It keeps the pipes' other ends open, so they are ready only when they hold something.
        let mut command = Command::new(program);
        let (ending, stderr): (Ending, _) =
            match Watch::start(&host, limits, command.args(args), input) {
                Ok(mut watch) => (Ok(watch.finish(&mut buffer)?), watch.stderr),
                Err(error) => (Err(error.to_string()), Vec::new()),
            };
        wire::send(&host.runner, &[&[], &stderr, &serde_json::to_vec(&ending)?])?;
    }
}

/// Sets a limit that every program inherits, as far as the system allows.
fn set_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let maximum = process::getrlimit(resource).maximum;
    let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
    Ok(process::setrlimit(resource, Rlimit { current, maximum })?)
}

/// A socket that gets a byte whenever a child ends, so that one `poll` can wait for everything.
///
/// Requests to end do no more than that either. One that is sent to every process of our name must
/// leave the launcher alive to end its program, which it does when the runner hangs up.
#[expect(unsafe_code, reason = "signal handlers have no safe interface")]
fn child_exits() -> io::Result<UnixStream> {
    static WRITER: OnceLock<UnixStream> = OnceLock::new();
    extern "C" fn wake(_: libc::c_int) {
        // A full socket wakes the reader just as well.
        WRITER.get().map(|writer| rustix::io::write(writer, &[0]));
    }
    let (reader, writer) = UnixStream::pair()?;
    writer.set_nonblocking(true)?;
    WRITER.get_or_init(|| writer);
    for signal in [libc::SIGCHLD, libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: the handler only loads an atomic and calls `write`, which is async-signal-safe.
        unsafe { libc::signal(signal, wake as extern "C" fn(_) as libc::sighandler_t) };
    }
    Ok(reader)
}
