//! The files of a counterexample.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::input::{Bytes, Name};
use crate::output::{self, Finished, Kind, Outputs};
use crate::problem::Test;

/// Where a counterexample has been saved.
#[derive(Debug)]
pub struct Saved {
    /// Its input.
    pub input: PathBuf,
    /// Its answer.
    pub answers: PathBuf,
    /// Whether this search wrote the files, and did not find them there.
    is_own: bool,
}

/// Why a counterexample could not be saved.
#[derive(Debug, thiserror::Error)]
#[error("cannot save in {folder}")]
pub struct SaveError {
    folder: Name,
    source: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Output(#[from] output::Error),
}

/// The two files of a test.
struct Texts {
    /// What their names start with.
    stem: &'static str,
    input: Bytes<'static>,
    answers: Bytes<'static>,
}

impl Saved {
    /// Saves a test under the first name that is free, even if other searches share the folder. A
    /// test that is there already is not saved again.
    pub(super) fn new(folder: &Path, test: &Test) -> Result<Self, SaveError> {
        let texts = Texts::of(test);
        let saved = Self::find(folder, &texts).map_or_else(|| Self::create(folder, &texts), Ok);
        saved.map_err(|source| SaveError { folder: folder.into(), source })
    }

    /// Saves a smaller test in place of this one. Another search's files stay as they are.
    pub(super) fn replace(self, test: &Test) -> Result<Self, SaveError> {
        let folder = self.input.parent().expect("it is in a folder").to_owned();
        let texts = Texts::of(test);
        let replaced = match Self::find(&folder, &texts) {
            _ if !self.is_own => return Self::new(&folder, test),
            None => self.write(&texts, true).map(|()| self),
            Some(same) if same.input == self.input => Ok(self),
            Some(earlier) => {
                let removed =
                    [&self.input, &self.answers].into_iter().try_for_each(fs::remove_file);
                removed.map(|()| earlier).map_err(Cause::from)
            }
        };
        replaced.map_err(|source| SaveError { folder: folder.as_path().into(), source })
    }

    /// What to hide from a program so that it can read no counterexample in `folder`, now or later. A path
    /// that does not exist yet hides all the files that are added beside it.
    pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|file| file.path());
        let is_saved =
            |path: &PathBuf| path.extension().is_some_and(|it| it == "in" || it == "ans");
        paths.filter(is_saved).chain([folder.join("next.ans")]).collect()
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
            .filter(|it| holds(&it.input, &texts.input) && holds(&it.answers, &texts.answers))
            .min_by(|a, b| a.input.cmp(&b.input))
    }

    fn create(folder: &Path, texts: &Texts) -> Result<Self, Cause> {
        fs::create_dir_all(folder)?;
        for number in 1_u64.. {
            let saved = Self::at(folder.join(format!("{}-{number}.in", texts.stem)), true);
            if [&saved.input, &saved.answers].iter().any(|path| path.symlink_metadata().is_ok()) {
                continue;
            }
            match saved.write(texts, false) {
                Err(error) if error.is_name_taken() => {}
                written => return written.map(|()| saved),
            }
        }
        unreachable!("no folder holds that many files")
    }

    /// Both files are written before either is put in place, so a full disk leaves no half a pair.
    fn write(&self, texts: &Texts, replaces: bool) -> Result<(), Cause> {
        let outputs = Outputs::default();
        let finish = |path, kind, text: &[u8]| {
            let mut output = outputs.open_in_set(path, kind, replaces)?;
            output.write_all(text)?;
            Ok::<_, Cause>(output.finish()?)
        };
        let input = finish(&self.input, Kind::Input, &texts.input)?;
        let answers = finish(&self.answers, Kind::Answers, &texts.answers)?;
        Ok([input, answers].into_iter().try_for_each(Finished::commit)?)
    }
}

impl Texts {
    fn of(test: &Test) -> Self {
        let stem = test.game.map_or("test", |game| game.spec().name);
        Self { stem, input: test.input.clone(), answers: test.answer.to_text() }
    }
}

impl Cause {
    /// Whether another search has taken the name since it was seen to be free.
    fn is_name_taken(&self) -> bool {
        match self {
            Self::Output(output::Error::Io { source, .. }) => {
                source.kind() == io::ErrorKind::AlreadyExists
            }
            Self::Output(output::Error::Refused { .. }) => true,
            _ => false,
        }
    }
}
