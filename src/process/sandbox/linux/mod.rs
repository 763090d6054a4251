//! Confinement on Linux, with Landlock, seccomp and capabilities. None of them needs privileges.
//!
//! The launcher drops its capabilities and installs the seccomp filters once, and every program
//! inherits both. Landlock is different: processes in one Landlock domain may signal and trace each
//! other, so the launcher stays outside, and each program enters a new domain just before `exec`.

mod filters;
mod ruleset;
mod spawn;
mod tmpfile;

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use landlock::ABI;
use rustix::process::Pid;
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::Policy;
use filters::SignalFilter;
use spawn::Spawner;
use tmpfile::TmpfileServer;

/// Why this kernel cannot confine, if it cannot.
pub fn check_support() -> Result<(), String> {
    match ruleset::kernel_abi() {
        ABI::Unsupported => {
            Err("Landlock is missing or switched off; it came with Linux 5.13".into())
        }
        _ => Ok(()),
    }
}

/// Starts any number of programs under one policy.
pub struct Confinement {
    spawner: Spawner,
    tmpfiles: Option<TmpfileServer>,
}

impl Confinement {
    /// Restricts the calling process for good. It must have only one thread.
    pub fn new(policy: &Policy) -> io::Result<Self> {
        let abi = ruleset::kernel_abi();
        let ruleset = ruleset::create(policy)?;
        // Landlock confines signals only from Linux 6.12.
        let signal_filter = (abi < ABI::V6).then(SignalFilter::new).transpose()?;
        let spawner = Spawner::new(ruleset, signal_filter)?;
        drop_capabilities()?;
        filters::install(abi)?;
        // The kernel refuses this if a container's runtime is already intercepting calls. That
        // loosens nothing: C's `tmpfile` is then denied, like any other write to `/tmp`.
        let tmpfiles = TmpfileServer::install().ok();
        Ok(Self { spawner, tmpfiles })
    }

    /// Starts `command` in a new process group, with these standard streams. No file that it
    /// writes can grow beyond `max_file_size`.
    pub fn spawn(
        &self,
        command: &[OsString],
        streams: &[OwnedFd; 3],
        max_file_size: u64,
    ) -> io::Result<Pid> {
        self.spawner.spawn(command, streams, max_file_size)
    }

    /// A descriptor that is readable while a program waits for [`Self::provide_tmpfile`].
    pub fn tmpfile_requests(&self) -> Option<BorrowedFd<'_>> {
        self.tmpfiles.as_ref().map(AsFd::as_fd)
    }

    /// Answers one request with an unnamed file in `scratch`.
    pub fn provide_tmpfile(&self, scratch: &Path) {
        if let Some(server) = &self.tmpfiles {
            server.serve(scratch);
        }
    }
}

/// Gives up root's powers, and any chance to regain them by running another executable.
///
/// Only the power to ignore file permissions stays, so that root can judge in another user's
/// folder. Landlock's rules apply in spite of it.
fn drop_capabilities() -> io::Result<()> {
    thread::set_no_new_privs(true)?;
    let kept = thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    let sets =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(thread::set_capabilities(None, sets)?)
}
