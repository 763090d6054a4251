//! An open output, from its first byte until it is in place.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::{Error, Refusal};
use crate::input::Name;

/// An unbuffered destination. A file keeps its old content unless [`commit`](Self::commit) runs.
#[derive(Debug)]
pub struct Output {
    /// What errors call it.
    name: Name,
    target: Target,
}

#[derive(Debug)]
enum Target {
    Stdout(io::Stdout),
    /// A device, a FIFO or an open descriptor, which takes the bytes as they come.
    Stream(File),
    Draft(File, Replacement),
}

/// What to do about a file that is already at a draft's destination.
#[derive(Debug)]
pub(super) enum IfExists {
    Replace,
    /// Leave it. Unless it holds the same bytes as the draft, that is an error for this reason.
    Keep(Refusal),
}

#[derive(Debug)]
struct Replacement {
    draft: Draft,
    destination: PathBuf,
    if_exists: IfExists,
}

/// An output that has been written whole, and that nothing stands in the way of.
#[derive(Debug)]
#[must_use = "the file appears only when it is committed"]
pub struct Finished {
    name: Name,
    /// `None` if there is nothing left to do.
    replacement: Option<Replacement>,
}

impl Output {
    /// Standard output.
    pub fn stdout() -> Self {
        Self { name: b"standard output".to_vec().into(), target: Target::Stdout(io::stdout()) }
    }

    pub(super) fn stream(path: &Path, file: File) -> Self {
        Self { name: path.into(), target: Target::Stream(file) }
    }

    /// A file that the user calls `path`. Its `destination` does not depend on the current folder.
    pub(super) fn draft(
        path: &Path,
        destination: PathBuf,
        if_exists: IfExists,
    ) -> Result<Self, Error> {
        let failed = |source| Error::Io { name: path.into(), source };
        let (draft, file) =
            Draft::create_in(destination.parent().unwrap_or(&destination)).map_err(failed)?;
        if let IfExists::Replace = if_exists
            && let Some(old) = path.symlink_metadata().ok().filter(|old| old.is_file())
        {
            file.set_permissions(old.permissions()).map_err(failed)?;
        }
        let replacement = Replacement { draft, destination, if_exists };
        Ok(Self { name: path.into(), target: Target::Draft(file, replacement) })
    }

    /// Whether a person sees it as it is written.
    pub fn is_terminal(&self) -> bool {
        match &self.target {
            Target::Stdout(stdout) => stdout.is_terminal(),
            Target::Stream(file) => file.is_terminal(),
            Target::Draft(..) => false,
        }
    }

    /// Puts the file in place.
    ///
    /// # Errors
    ///
    /// If that fails, or the file that is there must be kept.
    pub fn commit(self) -> Result<(), Error> {
        self.finish()?.commit()
    }

    /// Writes the last of its text, and puts the file in place.
    pub(super) fn commit_with(mut self, text: &[u8]) -> Result<(), Error> {
        let written = self.target.writer().write_all(text);
        written.map_err(|source| Error::Io { name: self.name.clone(), source })?;
        self.commit()
    }

    /// Does all of [`commit`](Self::commit) but the last step. Files that belong together are each
    /// finished first, so that one's failure leaves them all as they were.
    ///
    /// # Errors
    ///
    /// Those of `commit`.
    pub fn finish(mut self) -> Result<Finished, Error> {
        let flushed = self.target.writer().flush();
        let Self { name, target } = self;
        let failed = |source| Error::Io { name: name.clone(), source };
        flushed.map_err(failed)?;
        let Target::Draft(_, replacement) = target else {
            return Ok(Finished { name, replacement: None });
        };
        let Replacement { draft, destination, if_exists } = &replacement;
        match if_exists {
            IfExists::Keep(reason) if destination.symlink_metadata().is_ok() => {
                if destination.is_file()
                    && have_same_content(draft.path(), destination).map_err(failed)?
                {
                    return Ok(Finished { name, replacement: None });
                }
                Err(Error::Refused { name, reason: reason.clone() })
            }
            _ => Ok(Finished { name, replacement: Some(replacement) }),
        }
    }

    fn with_name(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write to {}: {error}", self.name))
    }
}

impl Finished {
    /// Puts the file in place.
    ///
    /// # Errors
    ///
    /// If that fails.
    pub fn commit(self) -> Result<(), Error> {
        let Some(Replacement { draft, destination, if_exists }) = self.replacement else {
            return Ok(());
        };
        let moved = match if_exists {
            IfExists::Replace => draft.replace(&destination),
            // Another process may have taken the name since it was checked.
            IfExists::Keep(_) => draft.create_new(&destination),
        };
        moved.map_err(|source| Error::Io { name: self.name, source })
    }
}

impl Target {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Stream(file) | Self::Draft(file, _) => file,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.target.writer().write(bytes).map_err(|error| self.with_name(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.target.writer().flush().map_err(|error| self.with_name(error))
    }
}

/// Whether the file at `path` has exactly this content.
pub(super) fn holds(path: &Path, text: &[u8]) -> bool {
    let has_its_length =
        path.metadata().is_ok_and(|it| it.is_file() && it.len() == text.len() as u64);
    has_its_length && std::fs::read(path).is_ok_and(|old| old == text)
}

fn have_same_content(a: &Path, b: &Path) -> io::Result<bool> {
    let (mut a, mut b) = (BufReader::new(File::open(a)?), BufReader::new(File::open(b)?));
    loop {
        let (next_a, next_b) = (a.fill_buf()?, b.fill_buf()?);
        let len = next_a.len().min(next_b.len());
        if len == 0 || next_a[..len] != next_b[..len] {
            return Ok(next_a == next_b);
        }
        a.consume(len);
        b.consume(len);
    }
}
