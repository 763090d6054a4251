//! Copies packages out of an archive, since compilers and checkers need real files.

use std::collections::HashMap;
use std::fs::{self, File, Permissions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytesize::ByteSize;
use tempfile::TempDir;

use super::PackageError;
use super::folder::{Folder, is_plain};
use crate::input::{Name, Source};
use crate::support::workers::SeenEnough;
use crate::testset::TestSet;

/// The most bytes that the packages of one archive may take in the temporary folder.
const MAX_BYTES: u64 = 16 << 30;
/// What each file and each folder counts for at least, so that their number has a bound too.
const MIN_FILE_BYTES: u64 = 4 << 10;

/// Some folders of one archive, in a temporary folder.
pub struct Unpacked<'a> {
    temporary: io::Result<Arc<TempDir>>,
    /// The number of each folder, which is the name of its copy.
    numbers: HashMap<&'a Path, usize>,
    /// The files and the archives that could not be read.
    faults: Vec<(Name, String)>,
    /// The bound on its bytes, if the folders have not fitted in that.
    exceeded_bound: Option<u64>,
}

impl<'a> Unpacked<'a> {
    /// Unpacks all of `folders` in one pass. They may take half of the disk's free space.
    pub fn new(tests: &TestSet, folders: &'a [Name]) -> Self {
        let disk = rustix::fs::statvfs(std::env::temp_dir()).ok().filter(|it| it.f_blocks > 0);
        let free = disk.map_or(u64::MAX, |disk| disk.f_bavail.saturating_mul(disk.f_frsize));
        Self::bounded(tests, folders, MAX_BYTES.min(free / 2))
    }

    fn bounded(tests: &TestSet, folders: &'a [Name], max_bytes: u64) -> Self {
        // The prefix is not that of scratch folders, which confined programs cannot read.
        let private = Permissions::from_mode(0o700);
        let temporary =
            tempfile::Builder::new().prefix("grundy-package-").permissions(private).tempdir();
        let numbers = folders.iter().map(Name::as_path).zip(0..).collect();
        let temporary = temporary.map(Arc::new);
        let mut unpacked = Self { temporary, numbers, faults: Vec::new(), exceeded_bound: None };
        let mut room = max_bytes;
        let end = tests.all_below(folders).for_each_whole_input(|file, source| {
            let written = match unpacked.place(&file.name) {
                Ok(path) if !unpacked.numbers.contains_key(file.name.as_path()) => {
                    write(&path, source, &mut room)
                }
                // An archive comes as a file only with an error of its own.
                place => source.and(place).map(drop),
            };
            unpacked.faults.extend(written.err().map(|error| (file.name, error.to_string())));
            if room > 0 { Ok(()) } else { Err(SeenEnough) }
        });
        unpacked.exceeded_bound = end.is_err().then_some(max_bytes);
        unpacked
    }

    /// The copy of one of the folders, if all of it could be read.
    pub fn folder(&self, name: &Name) -> Result<Folder, PackageError> {
        let error = |file: &Name, reason: String| PackageError {
            package: name.clone(),
            file: file.clone(),
            line: None,
            reason,
        };
        if let Some(bound) = self.exceeded_bound {
            let bound = ByteSize(bound).display().iec();
            let reason = format!(
                "the packages in its archive would take more than {bound} in TMPDIR; unpack the \
                 archive, and give its folder"
            );
            return Err(error(name, reason));
        }
        let touches =
            |file: &Path| file.starts_with(name.as_path()) || name.as_path().starts_with(file);
        if let Some((file, reason)) = self.faults.iter().find(|(file, _)| touches(file.as_path())) {
            return Err(error(file, reason.clone()));
        }
        let root = self.place(name).map_err(|reason| error(name, reason.to_string()))?;
        if !root.is_dir() {
            return Err(error(name, "it cannot be read again; give it as a file".into()));
        }
        Folder::new(name, root, self.temporary.as_ref().ok().cloned())
    }

    /// Where a file goes, which is within the copy of the outermost folder that it lies in.
    fn place(&self, name: &Name) -> io::Result<PathBuf> {
        let temporary = self.temporary.as_ref().map_err(|error| {
            io::Error::other(format!("cannot make a folder in TMPDIR to unpack it: {error}"))
        })?;
        let within =
            |folder| Some((self.numbers.get(folder)?, name.as_path().strip_prefix(folder).ok()?));
        match name.as_path().ancestors().filter_map(within).last() {
            Some((number, rest)) if is_plain(rest) => {
                Ok(temporary.path().join(number.to_string()).join(rest))
            }
            _ => Err(io::Error::other("its name leads out of the package")),
        }
    }
}

/// Writes as much of a file as there is `room` for, and takes what it has used from that.
fn write(path: &Path, source: io::Result<Source<'static, '_>>, room: &mut u64) -> io::Result<()> {
    let new_entries = path.ancestors().take_while(|it| !it.exists()).count() as u64;
    *room = room.saturating_sub(new_entries * MIN_FILE_BYTES);
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let content = match source {
        // A broken link is a fault only if it is needed, so it stays one: a link to itself.
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.exists() => {
            return symlink(path.file_name().unwrap_or_default(), path);
        }
        source => source?.into_stream(),
    };
    match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            let (first, second) = (BufReader::new(File::open(path)?), BufReader::new(content));
            match first.bytes().map_while(Result::ok).eq(second.bytes().map_while(Result::ok)) {
                true => Ok(()),
                false => Err(io::Error::other("the archive has two different files of this name")),
            }
        }
        file => {
            let mut content = content.take(*room);
            let copied = io::copy(&mut content, &mut file?);
            *room = content.limit();
            copied.map(drop)
        }
    }
}

#[cfg(test)]
mod tests {
    use walkdir::WalkDir;

    use super::*;

    /// What comes of unpacking `count` files of `len` bytes within 1 MiB, and what is then on disk.
    fn unpack(count: usize, len: u64) -> (Option<String>, u64) {
        let root = TempDir::new().unwrap();
        let archive = root.path().join("p.tar");
        let mut tar = tar::Builder::new(File::create(&archive).unwrap());
        for number in 0..count {
            let mut header = tar::Header::new_gnu();
            header.set_size(len);
            tar.append_data(&mut header, format!("{number}.in"), io::repeat(b'1').take(len))
                .unwrap();
        }
        tar.finish().unwrap();
        let folders = [Name::from(&*archive)];
        let unpacked = Unpacked::bounded(&TestSet::new([&archive]), &folders, 1 << 20);
        let files = WalkDir::new(unpacked.temporary.as_ref().unwrap().path()).into_iter().flatten();
        let files = files.filter(|it| it.file_type().is_file());
        let bytes = files.map(|it| it.metadata().unwrap().len().max(MIN_FILE_BYTES)).sum();
        (unpacked.folder(&folders[0]).err().map(|error| error.reason), bytes)
    }

    #[test]
    fn unpacking_stops_at_its_bound_for_one_long_file_and_for_many_empty_ones() {
        assert_eq!(unpack(3, 300_000), (None, 900_000));
        for (count, len) in [(1, 3_000_000), (4, 300_000), (1000, 0)] {
            let (error, bytes) = unpack(count, len);
            assert!(error.unwrap().contains("more than 1.0 MiB in TMPDIR"));
            assert!(bytes <= 1 << 20, "{bytes}");
        }
    }
}
