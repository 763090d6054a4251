//! The files of a find.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use grundy::input::Name;
use grundy::judge::Test;
use grundy::output::{self, Finished, Kind, Outputs};

pub struct Saved {
    pub input: PathBuf,
    pub answers: PathBuf,
    /// Whether this search wrote the files, and did not find them there.
    is_own: bool,
}

/// The two files of a test.
struct Texts {
    game: &'static str,
    input: Vec<u8>,
    answers: String,
}

impl Saved {
    /// Saves a test under the first name that is free, even if other searches share the folder. A
    /// test that is there already is not saved again.
    pub fn new(folder: &Path, test: &Test) -> anyhow::Result<Self> {
        let texts = Texts::of(test)?;
        let saved = Self::find(folder, &texts).map_or_else(|| Self::create(folder, &texts), Ok);
        saved.with_context(|| format!("cannot save in {}", Name::from(folder)))
    }

    /// Saves a smaller test in place of this one. Another search's files stay as they are.
    pub fn replace(self, test: &Test) -> anyhow::Result<Self> {
        let (texts, folder) = (Texts::of(test)?, self.input.parent().expect("it is in a folder"));
        match Self::find(folder, &texts) {
            _ if !self.is_own => Self::new(folder, test),
            None => self.write(&texts, true).map(|()| self),
            Some(same) if same.input == self.input => Ok(self),
            Some(earlier) => {
                [&self.input, &self.answers].into_iter().try_for_each(fs::remove_file)?;
                Ok(earlier)
            }
        }
    }

    /// What to hide from a program so that it can read no find in `folder`, now or later. A path
    /// that does not exist yet hides all the files that are added beside it.
    pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|file| file.path());
        let is_find = |path: &PathBuf| path.extension().is_some_and(|it| it == "in" || it == "ans");
        paths.filter(is_find).chain([folder.join("next.ans")]).collect()
    }

    fn at(input: PathBuf, is_own: bool) -> Self {
        Self { answers: input.with_extension("ans"), input, is_own }
    }

    /// The files in `folder` that hold just these texts.
    fn find(folder: &Path, texts: &Texts) -> Option<Self> {
        let holds = |path: &Path, text: &[u8]| {
            path.metadata().is_ok_and(|file| file.is_file() && file.len() == text.len() as u64)
                && fs::read(path).is_ok_and(|found| found == text)
        };
        let paths = folder.read_dir().ok()?.flatten().map(|file| file.path());
        let inputs = paths.filter(|path| path.extension().is_some_and(|ending| ending == "in"));
        inputs
            .map(|input| Self::at(input, false))
            .filter(|it| {
                holds(&it.input, &texts.input) && holds(&it.answers, texts.answers.as_bytes())
            })
            .min_by(|a, b| a.input.cmp(&b.input))
    }

    fn create(folder: &Path, texts: &Texts) -> anyhow::Result<Self> {
        fs::create_dir_all(folder)?;
        for number in 1_u64.. {
            let saved = Self::at(folder.join(format!("{}-{number}.in", texts.game)), true);
            if [&saved.input, &saved.answers].iter().any(|path| path.symlink_metadata().is_ok()) {
                continue;
            }
            match saved.write(texts, false) {
                Err(error) if is_name_taken(&error) => {}
                written => return written.map(|()| saved),
            }
        }
        unreachable!("no folder holds that many files")
    }

    /// Both files are written before either is put in place, so a full disk leaves no half a pair.
    fn write(&self, texts: &Texts, replaces: bool) -> anyhow::Result<()> {
        let outputs = Outputs::default();
        let finish = |path, kind, text: &[u8]| {
            let mut output = outputs.open_in_set(path, kind, replaces)?;
            output.write_all(text)?;
            anyhow::Ok(output.finish()?)
        };
        let input = finish(&self.input, Kind::Input, &texts.input)?;
        let answers = finish(&self.answers, Kind::Answers, texts.answers.as_bytes())?;
        Ok([input, answers].into_iter().try_for_each(Finished::commit)?)
    }
}

impl Texts {
    fn of(test: &Test) -> anyhow::Result<Self> {
        Ok(Self { game: test.game().spec().name, input: test.input()?, answers: test.answers() })
    }
}

/// Whether another search has taken the name since it was seen to be free.
fn is_name_taken(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        Some(output::Error::Io { source, .. }) => source.kind() == io::ErrorKind::AlreadyExists,
        Some(output::Error::Refused { .. }) => true,
        _ => false,
    }
}
