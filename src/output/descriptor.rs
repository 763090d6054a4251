//! Names of open descriptors, such as `/dev/stdout` and `/proc/self/fd/3`.
//!
//! Opening such a name afresh would start at the file's beginning, and renaming over it would
//! replace the file. Either would wipe a log that the shell opened with `>>`.

use std::fs::File;
use std::io;
use std::os::fd::FromRawFd;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Opens the descriptor that `path` names, directly or through links, if it names one.
pub(super) fn open(path: &Path) -> Option<io::Result<File>> {
    let mut path = std::path::absolute(path).ok()?;
    for _ in 0..MAX_LINKS {
        let folder = path.parent()?.canonicalize().ok()?;
        let number = path.file_name()?.to_str().and_then(|name| name.parse().ok());
        if let Some(number) = number.filter(|_| lists_descriptors(&folder)) {
            let own = PathBuf::from(format!("/proc/{}", std::process::id()));
            let is_own = folder.starts_with(own) || folder.starts_with("/dev");
            return Some(if is_own {
                duplicate(number)
            } else {
                File::options().append(true).open(path)
            });
        }
        path = folder.join(path.read_link().ok()?);
    }
    None
}

fn lists_descriptors(folder: &Path) -> bool {
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

#[expect(
    unsafe_code,
    reason = "a descriptor that is known only by its number has no safe interface"
)]
fn duplicate(number: i32) -> io::Result<File> {
    // SAFETY: `fcntl` touches no memory, and fails if no such descriptor is open. If it succeeds,
    // the copy is a new descriptor that nothing else owns.
    unsafe {
        match libc::fcntl(number, libc::F_DUPFD_CLOEXEC, 0) {
            -1 => Err(io::Error::last_os_error()),
            copy => Ok(File::from_raw_fd(copy)),
        }
    }
}
