//! The Landlock ruleset: which files a program may read and write, and whom it may signal.

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::{self, Mode, OFlags};

use super::Policy;

/// The newest version of Landlock whose rights we use. The crate leaves out those that the running
/// kernel lacks, and the seccomp filters make up for them.
const NEWEST_ABI: ABI = ABI::V6;

/// The version of Landlock in the running kernel.
#[expect(unsafe_code, reason = "the landlock crate reveals the version only after restricting")]
pub fn kernel_abi() -> ABI {
    const LANDLOCK_CREATE_RULESET_VERSION: libc::c_ulong = 1;
    let no_attributes = std::ptr::null::<libc::c_void>();
    // SAFETY: with this flag, the call takes a null pointer and touches no memory.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            no_attributes,
            0_usize,
            LANDLOCK_CREATE_RULESET_VERSION,
        )
    };
    ABI::from(version as i32)
}

/// A ruleset that is ready to be enforced.
pub fn create(policy: &Policy) -> io::Result<OwnedFd> {
    let ruleset: Option<OwnedFd> = build(policy).map_err(io::Error::other)?.into();
    ruleset.ok_or_else(|| io::Error::other("the kernel did not create a Landlock ruleset"))
}

fn build(policy: &Policy) -> Result<RulesetCreated, RulesetError> {
    // Listing folders stays free, because Python lists a script's folder to import from it, and
    // that folder may also hold tests. Running a file needs the right to read it.
    let read = BitFlags::from(AccessFs::ReadFile);
    let write = AccessFs::from_write(NEWEST_ABI);
    let mut ruleset = Ruleset::default()
        .handle_access(read | write)?
        .scope(Scope::from_all(NEWEST_ABI))?
        .create()?;
    for (paths, access) in [(&policy.readable, read), (&policy.writable, write)] {
        // A path that has vanished since it was listed needs no rule.
        for file in paths.iter().filter_map(|path| open_path(path)) {
            ruleset = ruleset.add_rule(PathBeneath::new(file, access))?;
        }
    }
    Ok(ruleset)
}

fn open_path(path: &OsStr) -> Option<OwnedFd> {
    // If a link has taken the place of a listed file, its target must not become readable.
    fs::open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty()).ok()
}
