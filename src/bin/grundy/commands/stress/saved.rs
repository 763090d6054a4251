//! The files of a find.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use grundy::input::Name;
use grundy::judge::Test;

use crate::output::Output;

pub struct Saved {
    pub input: PathBuf,
    pub answers: PathBuf,
}

impl Saved {
    /// Saves a test under the first name that is free, even if other searches share the folder.
    pub fn new(folder: &Path, test: &Test) -> anyhow::Result<Self> {
        let claimed = Self::claim(folder, test.game().spec().name);
        claimed.with_context(|| format!("cannot save in {}", Name::from(folder)))?.write(test)
    }

    fn claim(folder: &Path, game: &str) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        for number in 1_u64.. {
            let [input, answers] =
                ["in", "ans"].map(|end| folder.join(format!("{game}-{number}.{end}")));
            if answers.symlink_metadata().is_ok() {
                continue;
            }
            match File::create_new(&input) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => return created.map(|_| Self { input, answers }),
            }
        }
        unreachable!("no folder holds that many files")
    }

    /// Replaces the files' content.
    pub fn write(self, test: &Test) -> anyhow::Result<Self> {
        let draft = |path, text: &[u8]| {
            let mut output = Output::create(Some(path), &[])?;
            output.write_all(text)?;
            anyhow::Ok(output)
        };
        // Both are written before either is replaced, so that a full disk leaves a matching pair.
        let drafts =
            [draft(&self.input, &test.input()?)?, draft(&self.answers, test.answers().as_bytes())?];
        drafts.into_iter().try_for_each(Output::commit)?;
        Ok(self)
    }
}
