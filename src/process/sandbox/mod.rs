//! What a program may access, and how the system is made to enforce that.
//!
//! The caller works out a [`Policy`], which is two lists of paths, and sends it to each launcher.
//! The launcher turns it into a [`Confinement`] once, and starts every run inside that.

#[cfg(all(
    target_os = "linux",
    target_endian = "little",
    any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")
))]
#[path = "linux/mod.rs"]
mod system;
#[cfg(not(all(
    target_os = "linux",
    target_endian = "little",
    any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")
)))]
#[path = "unsupported.rs"]
mod system;

mod visibility;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use system::Confinement;

use super::Error;
use super::scratch::RunFolder;
use visibility::Visibility;

/// The devices that a program may read and write. The others are hidden, since a disk's device
/// would give away every file on it.
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// Confines programs and their compilers, on Linux 5.13 or later.
///
/// A confined program writes only in a scratch folder of its own and in the writable paths. It
/// cannot read the hidden paths, use the network, or signal or trace a process that it did not
/// start. It can read whatever else its user can.
///
/// One sandbox can serve any number of programs, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Sandbox {
    visibility: Arc<Visibility>,
    writable: Vec<PathBuf>,
}

/// The paths below which one launcher's program has access.
#[derive(Serialize, Deserialize)]
pub struct Policy {
    readable: Vec<OsString>,
    writable: Vec<OsString>,
}

impl Sandbox {
    /// A sandbox that hides the files and folders in `hidden`, and lets programs write below the
    /// paths in `writable`. A hidden path need not exist yet.
    ///
    /// What is created later in a folder above a hidden path is hidden too.
    ///
    /// # Errors
    ///
    /// [`Error::NoSandbox`] if this system cannot confine, or that a writable path does not exist.
    pub fn new(hidden: &[PathBuf], writable: &[PathBuf]) -> Result<Self, Error> {
        Self::check_support()?;
        let resolve = |path: &PathBuf| {
            path.canonicalize().map_err(|reason| Error::Writable { path: (&**path).into(), reason })
        };
        let writable = writable.iter().map(resolve).collect::<Result<_, _>>()?;
        Ok(Self { visibility: Arc::new(Visibility::new(hidden)), writable })
    }

    /// Tells whether this system can confine programs.
    ///
    /// # Errors
    ///
    /// [`Error::NoSandbox`] if it cannot.
    pub fn check_support() -> Result<(), Error> {
        system::check_support().map_err(Error::NoSandbox)
    }

    /// Whether the file at `path` is one of the hidden ones.
    pub(super) fn hides(&self, path: &Path) -> bool {
        self.visibility.hides(path)
    }

    pub(super) fn can_write_working_folder(&self) -> bool {
        let is_writable = |folder: PathBuf| self.writable.iter().any(|it| folder.starts_with(it));
        std::env::current_dir().is_ok_and(is_writable)
    }

    /// The policy for a program that runs in `folder` and consists of `own_files`.
    pub(super) fn policy(&self, folder: &RunFolder, own_files: &[PathBuf]) -> Policy {
        let mut writable = self.writable.clone();
        writable.extend(DEVICES.map(PathBuf::from));
        let mut readable = self.visibility.readable().to_vec();
        readable
            .extend(writable.iter().filter(|it| self.visibility.holds_nothing_hidden(it)).cloned());
        readable.extend(own_files.iter().filter_map(|path| path.canonicalize().ok()));
        readable.push(folder.path().into());
        writable.push(folder.scratch());
        Policy {
            readable: readable.into_iter().map(Into::into).collect(),
            writable: writable.into_iter().map(Into::into).collect(),
        }
    }
}
