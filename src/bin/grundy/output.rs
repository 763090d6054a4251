//! Where results go: standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use grundy::input::Name;
use grundy::registry::GAMES;
use grundy::suite::Suite;
use tempfile::NamedTempFile;

use crate::signals::Litter;

/// An unbuffered destination. A file keeps its old content unless [`commit`](Self::commit) runs.
pub struct Output {
    /// What errors call it.
    name: String,
    target: Target,
    /// Whether a file that holds something else is to be kept.
    keeps_different: bool,
}

enum Target {
    Stdout(io::Stdout),
    /// A device or a FIFO, which cannot be replaced.
    Special(File),
    Draft {
        draft: NamedTempFile,
        path: PathBuf,
        _litter: Litter,
    },
}

impl Output {
    /// Opens `path`, or standard output if there is none or it is `-`. A file that is one of
    /// `inputs`, or an input in a folder among them, is refused.
    pub fn create(path: Option<&Path>, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        Self::beside(path, &Suite::new(inputs, GAMES))
    }

    /// Like [`create`](Self::create), and refuses whatever `suite` reads.
    pub fn beside(path: Option<&Path>, suite: &Suite) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|&path| !["-", "/dev/stdout"].map(Path::new).contains(&path))
        else {
            return Ok(Self {
                name: "standard output".into(),
                target: Target::Stdout(io::stdout()),
                keeps_different: false,
            });
        };
        let name = Name::from(path).to_string();
        if suite.reads(path) {
            bail!("{name} is also an input, and writing would replace it");
        }
        let target = Target::open(path).with_context(|| format!("cannot write to {name}"))?;
        Ok(Self { name, target, keeps_different: false })
    }

    /// Opens one file of a set, and creates its folders. Unless `force` is set,
    /// [`commit`](Self::commit) refuses to replace a file whose content differs.
    pub fn create_guarded(path: &Path, force: bool) -> anyhow::Result<Self> {
        let name = Name::from(path).to_string();
        let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
        let target = folders.and_then(|()| Target::open(path));
        let target = target.with_context(|| format!("cannot write to {name}"))?;
        Ok(Self { name, target, keeps_different: !force })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.target, Target::Stdout(stdout) if stdout.is_terminal())
    }

    /// Puts the file in place.
    pub fn commit(mut self) -> anyhow::Result<()> {
        self.flush()?;
        let Target::Draft { draft, path, _litter } = self.target else { return Ok(()) };
        let context = || format!("cannot write to {}", self.name);
        if !self.keeps_different || !path.exists() {
            draft.persist(path).with_context(context)?;
        } else if !have_same_content(draft.path(), &path).with_context(context)? {
            bail!("{} exists with other content; pass --force to replace it", self.name);
        }
        Ok(())
    }

    fn attempt<T>(&mut self, act: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let result = match &mut self.target {
            Target::Stdout(stdout) => act(stdout),
            Target::Special(file) => act(file),
            Target::Draft { draft, .. } => act(draft.as_file_mut()),
        };
        result.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot write to {}: {error}", self.name))
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|target| target.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|target| target.flush())
    }
}

impl Target {
    fn open(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return File::options().write(true).open(path).map(Self::Special);
        }
        // Through a link, it is the link's target that is replaced.
        let path = if old.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
        let folder = path.parent().unwrap_or(&path);
        // Unlike the default, this gives the permissions of any new file.
        let create = |path: &Path| File::create_new(path);
        let draft = tempfile::Builder::new().prefix(".grundy-").make_in(folder, create)?;
        let litter = Litter::new(draft.path());
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self::Draft { draft, path, _litter: litter })
    }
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
