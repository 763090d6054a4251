//! A compiler's scratch folder, and what can be learnt from it after a build.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::cache::{Artifact, Fingerprint};
use super::depfile;
use crate::process::{Run, contains, scratch};

/// The places in a compiler's scratch folder.
pub struct Workspace {
    pub scratch: PathBuf,
    pub out: PathBuf,
    pub depfile: PathBuf,
}

impl Workspace {
    pub fn new(scratch: PathBuf) -> Self {
        Self { out: scratch.join("out"), depfile: scratch.join("depfile"), scratch }
    }

    /// Messages without the scratch folder in their paths, as it is gone when they are read.
    pub fn strip_from(&self, mut messages: &[u8]) -> Vec<u8> {
        let prefix = self.scratch.join("").into_os_string();
        let mut stripped = Vec::new();
        while let Some(at) = memchr::memmem::find(messages, prefix.as_bytes()) {
            stripped.extend(&messages[..at]);
            messages = &messages[at + prefix.len()..];
        }
        stripped.extend(messages);
        stripped
    }

    /// The files that a compiler has read, or `None` if they do not fully decide what it built.
    pub fn inputs(
        &self,
        precompiled: Option<&Artifact>,
        run: &Run,
        started: SystemTime,
    ) -> Option<Vec<Fingerprint>> {
        let mut rules = Vec::new();
        if let Some(mut file) = scratch::open_written(&self.depfile) {
            io::copy(&mut file, &mut rules).ok()?;
        }
        // This is how rustc says that the source reads a variable while it is compiled.
        if contains(&rules, "# env-dep:") {
            return None;
        }
        let mut paths = depfile::prerequisites(&rules);
        paths.extend(depfile::prerequisites_of_all(&run.stdout));
        let linked = run.stdout.split(|&byte| byte == b'\n').map(OsStr::from_bytes);
        paths.extend(linked.map(PathBuf::from).filter(|path| path.is_file()));
        paths.sort();
        paths.dedup();
        paths.retain(|path| !path.starts_with(&self.scratch));

        let mut inputs = Vec::new();
        if let Some(precompiled) = precompiled {
            // What it was made from stands for it, so the build outlives its eviction.
            paths.retain(|path| !path.starts_with(&precompiled.folder));
            inputs.clone_from(&precompiled.inputs);
        }
        for path in paths {
            inputs.push(Fingerprint::of(&path).ok()?);
            // If it was saved again during the build, the hash may not be of what was compiled.
            if changed_at(&path)? >= started {
                return None;
            }
        }
        Some(inputs)
    }
}

/// When a file last changed. Unlike its modification time, this cannot be set back.
fn changed_at(path: &Path) -> Option<SystemTime> {
    let file = path.metadata().ok()?;
    let since_epoch = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec() as u32);
    Some(SystemTime::UNIX_EPOCH + since_epoch)
}
