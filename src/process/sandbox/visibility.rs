//! Turns the paths to hide into the paths to allow.
//!
//! Landlock has no rule that denies. It can only allow a file, or a folder with everything below
//! it. So each folder above a hidden path is *expanded*: it gets no rule itself, and each of its other
//! entries gets one. To hide `/contest/t/1.ans`, we allow `/usr`, `/etc` and so on, the other
//! entries of `/contest`, and the other files in `/contest/t`.
//!
//! Hidden files need no rule, so a folder of any number of tests adds nothing to a launch.

use std::collections::HashSet;
use std::fs::DirEntry;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use crate::input::FileId;
use crate::process::scratch;

/// Which files a program may read.
#[derive(Debug, Default)]
pub struct Visibility {
    /// A rule belongs to a file and not to its name, so one for a hard link would allow the others.
    hidden: HashSet<FileId>,
    /// The hidden folders, with no links in their paths.
    hidden_folders: Vec<PathBuf>,
    /// The folders that have something hidden below them, with no links in their paths.
    above_hidden: HashSet<PathBuf>,
    /// Those, and the folders that are expanded in every sandbox.
    expanded: HashSet<PathBuf>,
    readable: Vec<PathBuf>,
}

impl Visibility {
    pub fn new(hidden: &[PathBuf]) -> Self {
        let mut visibility = Self::default();
        // Tests come by the thousand in a few folders, so each folder is resolved only once.
        let mut folders = HashSet::new();
        for path in hidden {
            match path.symlink_metadata() {
                Ok(file) if file.is_file() => {
                    visibility.hidden.insert(FileId::new(path, &file));
                    folders.extend(path.parent());
                }
                _ => visibility.hide(path),
            }
        }
        for folder in folders {
            visibility.expand_from(&Path::new(".").join(folder));
        }
        visibility.above_hidden = visibility.expanded.clone();
        // The temporary folder holds the inputs and scratch folders of other runs.
        visibility.expand_from(&env::temp_dir());
        visibility.expand_from(Path::new("/dev"));
        visibility.readable = visibility.list_readable();
        visibility
    }

    /// The files and folders that together hold everything that is not hidden.
    pub fn readable(&self) -> &[PathBuf] {
        &self.readable
    }

    /// Whether `path` is hidden, or lies in a hidden folder.
    pub fn hides(&self, path: &Path) -> bool {
        let holds_it =
            |folder: &PathBuf| path.canonicalize().is_ok_and(|it| it.starts_with(folder));
        FileId::of(path).is_some_and(|id| self.hidden.contains(&id))
            || self.hidden_folders.iter().any(holds_it)
    }

    /// Whether nothing at or below `path`, which has no links in it, is hidden.
    pub fn holds_nothing_hidden(&self, path: &Path) -> bool {
        !self.above_hidden.contains(path) && !self.hides(path)
    }

    /// Hides a folder, the target of a link, or something that does not exist yet.
    fn hide(&mut self, path: &Path) {
        self.hidden.extend(FileId::of(path));
        let real_path = match path.canonicalize() {
            Ok(path) => Some(path),
            // A pipe or a deleted file, named through `/dev/fd`, is in no folder.
            Err(_) if path.exists() => None,
            Err(_) => path::absolute(path).ok(),
        };
        if let Some(folder) = real_path.as_deref().and_then(Path::parent) {
            self.expand_from(folder);
        }
        self.hidden_folders.extend(real_path.filter(|path| path.is_dir()));
    }

    /// Expands `folder`, or as much of its path as exists, and every folder above it.
    fn expand_from(&mut self, folder: &Path) {
        if let Some(folder) = folder.ancestors().find_map(|it| it.canonicalize().ok()) {
            self.expanded.extend(folder.ancestors().map(PathBuf::from));
        }
    }

    fn list_readable(&self) -> Vec<PathBuf> {
        let mut readable = Vec::new();
        for folder in self.expanded.iter().filter(|folder| !self.hides(folder)) {
            let Ok(device) = folder.metadata().map(|folder| folder.dev()) else { continue };
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            // The listing gives the inode, which settles most tests without a system call.
            let others = entries
                .filter(|entry| !self.hidden.contains(&FileId::on_device(device, entry.ino())));
            readable.extend(others.filter(|it| self.needs_rule(it)).map(|entry| entry.path()));
        }
        // These may lie in an expanded folder that cannot be listed, as `/home` is on some servers.
        let usual = [env::current_dir().ok(), env::home_dir()].into_iter().flatten();
        let usual = usual.filter_map(|folder| folder.canonicalize().ok());
        readable
            .extend(usual.filter(|folder| !self.expanded.contains(folder) && !self.hides(folder)));
        readable
    }

    fn needs_rule(&self, entry: &DirEntry) -> bool {
        // A link needs none, since access is decided at its target. Devices and FIFOs get none,
        // and neither do the folders of devices.
        entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir())
            && !entry.file_name().as_bytes().starts_with(scratch::PREFIX.as_bytes())
            && entry
                .metadata()
                .is_ok_and(|it| !self.hidden.contains(&FileId::new(&entry.path(), &it)))
            && !self.expanded.contains(&entry.path())
            && (!entry.path().starts_with("/dev") || entry.path().starts_with("/dev/shm"))
    }
}
