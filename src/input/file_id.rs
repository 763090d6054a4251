//! Tells whether two paths lead to one file.

use std::fs::Metadata;
use std::path::Path;

/// What all the names of one file or folder have in common. It holds no descriptor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileId {
    #[cfg(unix)]
    device_and_inode: (u64, u64),
    #[cfg(not(unix))]
    canonical_path: std::path::PathBuf,
}

impl FileId {
    /// The identity of what `path` leads to, if that exists.
    pub fn of(path: &Path) -> Option<Self> {
        Some(Self::new(path, &path.metadata().ok()?))
    }

    /// The identity of `path`, whose metadata is at hand.
    #[cfg(unix)]
    pub fn new(_path: &Path, metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self::on_device(metadata.dev(), metadata.ino())
    }

    /// The identity of an inode, as the listing of a folder gives it.
    #[cfg(unix)]
    pub fn on_device(device: u64, inode: u64) -> Self {
        Self { device_and_inode: (device, inode) }
    }

    /// The identity of `path`, whose metadata is at hand.
    #[cfg(not(unix))]
    pub fn new(path: &Path, _metadata: &Metadata) -> Self {
        Self { canonical_path: path.canonicalize().unwrap_or_else(|_| path.into()) }
    }
}
