//! Systems on which programs cannot be confined.

use std::ffi::OsString;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::process::Pid;

use super::Policy;

const REASON: &str = "that needs Linux on x86-64, AArch64 or RISC-V";

pub fn check_support() -> Result<(), String> {
    Err(REASON.into())
}

/// There are no values of this type here.
pub enum Confinement {}

impl Confinement {
    pub fn new(_: &Policy) -> io::Result<Self> {
        Err(io::Error::other(REASON))
    }

    pub fn spawn(&self, _: &[OsString], _: &[OwnedFd; 3], _: u64) -> io::Result<Pid> {
        match *self {}
    }

    pub fn tmpfile_requests(&self) -> Option<BorrowedFd<'_>> {
        match *self {}
    }

    pub fn provide_tmpfile(&self, _: &Path) {
        match *self {}
    }
}
