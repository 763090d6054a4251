//! Starts a process inside a new Landlock domain, as cheaply as `posix_spawn` starts a free one.
//!
//! The child must make a few system calls of its own before `exec`. `std::process::Command` can do
//! that only after a full `fork`, which copies the launcher's page tables for every run. Here the
//! child borrows the launcher's memory instead, as with `vfork`, while the launcher is suspended.

#![expect(unsafe_code, reason = "there is no safe interface to clone")]

use std::cell::RefCell;
use std::convert::Infallible;
use std::ffi::{CString, OsString, c_char, c_int, c_long, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::{env, io, ptr};

use rustix::process::{self, Pid, Resource, Rlimit, WaitOptions};

use super::filters::SignalFilter;

/// The child's stack until `exec`, in units that give it the alignment that every ABI asks for.
const STACK_UNITS: usize = (64 << 10) / size_of::<u128>();

/// Everything that a start needs, prepared in advance because the child must not allocate.
pub struct Spawner {
    env: CStringArray,
    ruleset: OwnedFd,
    signal_filter: Option<SignalFilter>,
    stack: RefCell<Box<[MaybeUninit<u128>]>>,
}

/// What the launcher shares with one child.
struct Launch<'a> {
    spawner: &'a Spawner,
    args: &'a CStringArray,
    streams: &'a [OwnedFd; 3],
    max_file_size: u64,
    signal_filter: Option<SignalFilter>,
    /// Why the child did not reach the program.
    error: Option<io::Error>,
}

impl Spawner {
    pub fn new(ruleset: OwnedFd, signal_filter: Option<SignalFilter>) -> io::Result<Self> {
        // Landlock checks a file only when it is opened, so a descriptor that the user's shell
        // left open must not reach the program.
        let flags = libc::CLOSE_RANGE_CLOEXEC;
        // SAFETY: it takes no pointer, and with this flag it closes nothing.
        check(unsafe { libc::syscall(libc::SYS_close_range, 3_u32, u32::MAX, flags) })?;
        let variables =
            env::vars_os().map(|(name, value)| [name.as_bytes(), value.as_bytes()].join(&b'='));
        Ok(Self {
            env: CStringArray::new(variables)?,
            ruleset,
            signal_filter,
            stack: RefCell::new(Box::new_uninit_slice(STACK_UNITS)),
        })
    }

    /// The first word of `command` is the path of an executable.
    pub fn spawn(
        &self,
        command: &[OsString],
        streams: &[OwnedFd; 3],
        max_file_size: u64,
    ) -> io::Result<Pid> {
        let args = &CStringArray::new(command.iter().map(|word| word.as_bytes().to_vec()))?;
        let signal_filter = self.signal_filter.clone();
        let mut launch =
            Launch { spawner: self, args, streams, max_file_size, signal_filter, error: None };
        let mut stack = self.stack.borrow_mut();
        let stack_top = stack.as_mut_ptr_range().end.cast();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child runs on a stack of its own. CLONE_VFORK suspends this process, which
        // has one thread, until the child has called `exec` or exited. Until then the child is thus
        // the only user of `launch` and of all other memory. The launcher's only signal handler is
        // harmless if it runs in the child.
        let pid = unsafe { libc::clone(run_child, stack_top, flags, (&raw mut launch).cast()) };
        check(pid.into())?;
        let pid = Pid::from_raw(pid).expect("a new process has a positive id");
        match launch.error {
            None => Ok(pid),
            Some(error) => {
                process::waitpid(Some(pid), WaitOptions::empty())?;
                Err(error)
            }
        }
    }
}

extern "C" fn run_child(launch: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes a pointer to its `Launch`, and is suspended while we use it.
    let launch = unsafe { &mut *launch.cast::<Launch<'_>>() };
    let Err(error) = launch.confine_and_exec();
    launch.error = Some(error);
    // The C library ends the child with this status, without running exit handlers.
    127
}

impl Launch<'_> {
    /// Runs in the child, and makes only system calls.
    fn confine_and_exec(&mut self) -> io::Result<Infallible> {
        let (Spawner { env, ruleset, .. }, args) = (self.spawner, self.args);
        process::setpgid(None, None)?;
        for (number, stream) in (0..).zip(self.streams) {
            // SAFETY: it takes no pointer, and changes only the child's own descriptor table.
            check(unsafe { libc::dup2(stream.as_raw_fd(), number) }.into())?;
        }
        let allowed = process::getrlimit(Resource::Fsize).maximum.unwrap_or(u64::MAX);
        let size = Some(self.max_file_size.min(allowed));
        process::setrlimit(Resource::Fsize, Rlimit { current: size, maximum: size })?;
        if let Some(filter) = &mut self.signal_filter {
            let filter = filter.bind(process::getpid().as_raw_pid());
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        // SAFETY: it takes a descriptor and flags, and no pointer.
        check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })?;
        // SAFETY: both arrays end with a null pointer, and their other pointers are to C strings
        // that they own.
        unsafe { libc::execve(args.pointers[0], args.pointers.as_ptr(), env.pointers.as_ptr()) };
        Err(io::Error::last_os_error())
    }
}

/// Strings in the form that `execve` takes.
struct CStringArray {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl CStringArray {
    fn new(strings: impl Iterator<Item = Vec<u8>>) -> io::Result<Self> {
        let strings = strings.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let pointers = strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect();
        Ok(Self { pointers, _strings: strings })
    }
}

/// Turns the result of a system call into its error, if it has failed.
pub fn check(result: c_long) -> io::Result<c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
