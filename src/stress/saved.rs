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
    /// Its answer, if it has a real one.
    pub answers: Option<PathBuf>,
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

/// The files of a test.
struct Texts {
    /// What their names start with.
    stem: &'static str,
    /// What the input's name ends with.
    extension: &'static str,
    input: Bytes<'static>,
    answers: Option<Bytes<'static>>,
}

impl Saved {
    /// Saves a test under the first name that is free, even if other searches share the folder. A
    /// test that is there already is not saved again.
    pub(super) fn new(folder: &Path, test: &Test, has_answer: bool) -> Result<Self, SaveError> {
        Self::find_or_create(folder, &Texts::of(test, has_answer))
    }

    /// Saves an input on which a part of the problem has failed, under a name that is no test's.
    ///
    /// # Errors
    ///
    /// If it cannot be written.
    pub fn unjudged(folder: &Path, input: Bytes<'static>) -> Result<PathBuf, SaveError> {
        let texts = Texts { stem: "unjudged", extension: "log", input, answers: None };
        Self::find_or_create(folder, &texts).map(|saved| saved.input)
    }

    /// Saves a smaller test in place of this one. Another search's files stay as they are.
    pub(super) fn replace(self, test: &Test) -> Result<Self, SaveError> {
        let folder = self.input.parent().expect("it is in a folder").to_owned();
        let texts = Texts::of(test, self.answers.is_some());
        let replaced = match Self::find(&folder, &texts) {
            _ if !self.is_own => return Self::find_or_create(&folder, &texts),
            None => self.write(&texts, true).map(|()| self),
            Some(same) if same.input == self.input => Ok(self),
            Some(earlier) => {
                let removed =
                    [&self.input].into_iter().chain(&self.answers).try_for_each(fs::remove_file);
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

    fn at(input: PathBuf, texts: &Texts, is_own: bool) -> Self {
        Self { answers: texts.answers.as_ref().map(|_| input.with_extension("ans")), input, is_own }
    }

    fn find_or_create(folder: &Path, texts: &Texts) -> Result<Self, SaveError> {
        let saved = Self::find(folder, texts).map_or_else(|| Self::create(folder, texts), Ok);
        saved.map_err(|source| SaveError { folder: folder.into(), source })
    }

    /// Each file, with its kind and the text that belongs in it.
    fn files<'a>(&'a self, texts: &'a Texts) -> impl Iterator<Item = (&'a Path, Kind, &'a [u8])> {
        let answers = self.answers.as_deref().zip(texts.answers.as_deref());
        let answers = answers.map(|(path, text)| (path, Kind::Answers, text));
        [(&*self.input, Kind::Input, &texts.input[..])].into_iter().chain(answers)
    }

    /// The files in `folder` that hold just these texts.
    fn find(folder: &Path, texts: &Texts) -> Option<Self> {
        let holds = |path: &Path, text: &[u8]| {
            path.metadata().is_ok_and(|file| file.is_file() && file.len() == text.len() as u64)
                && fs::read(path).is_ok_and(|found| found == text)
        };
        let paths = folder.read_dir().ok()?.flatten().map(|file| file.path());
        let inputs =
            paths.filter(|path| path.extension().is_some_and(|ending| ending == texts.extension));
        inputs
            .map(|input| Self::at(input, texts, false))
            .filter(|it| it.files(texts).all(|(path, _, text)| holds(path, text)))
            .min_by(|a, b| a.input.cmp(&b.input))
    }

    fn create(folder: &Path, texts: &Texts) -> Result<Self, Cause> {
        fs::create_dir_all(folder)?;
        for number in 1_u64.. {
            let saved = Self::at(
                folder.join(format!("{}-{number}.{}", texts.stem, texts.extension)),
                texts,
                true,
            );
            if [&saved.input, &saved.input.with_extension("ans")]
                .iter()
                .any(|path| path.symlink_metadata().is_ok())
            {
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
        let finish = |(path, kind, text)| {
            let mut output = outputs.open_in_set(path, kind, replaces)?;
            output.write_all(text)?;
            Ok::<_, Cause>(output.finish()?)
        };
        let finished = self.files(texts).map(finish).collect::<Result<Vec<_>, _>>()?;
        Ok(finished.into_iter().try_for_each(Finished::commit)?)
    }
}

impl Texts {
    fn of(test: &Test, has_answer: bool) -> Self {
        let stem = test.game.map_or("test", |game| game.spec().name);
        Self {
            stem,
            extension: "in",
            input: test.input.clone(),
            answers: has_answer.then(|| test.answer.to_text()),
        }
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
