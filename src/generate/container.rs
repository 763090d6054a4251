//! Writes a suite's tests into a folder, a zip or JSON Lines, one at a time.

use std::ffi::OsStr;
use std::io::{self, BufWriter};
use std::path::Path;

use super::suite::SuiteError;
use super::zip::{Deflated, ZipWriter};
use crate::input::{Bytes, Name};
use crate::output::{FolderOutput, Kind, Output, Outputs};
use crate::testset::{NewTest, SUBTASK_LIMITS, SetWriter, SideFile, write_json_line};

/// Where a suite goes.
#[derive(Clone, Copy, Debug)]
pub struct Destination<'a> {
    /// A folder, or a file whose name ends in `.zip` or `.jsonl`.
    pub path: &'a Path,
    /// Whether files that differ are replaced.
    pub force: bool,
}

impl Destination<'_> {
    pub(super) fn is_zip(self) -> bool {
        self.is_file_ending_in("zip")
    }

    pub(super) fn is_json_lines(self) -> bool {
        self.is_file_ending_in("jsonl")
    }

    fn is_file_ending_in(self, extension: &str) -> bool {
        self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
            && !self.path.is_dir()
    }
}

/// A test that is ready to be written.
pub(super) struct MadeTest {
    /// The index of its group, or `None` for a sample.
    pub group: Option<usize>,
    pub about: String,
    pub input: Content,
    pub answer: Content,
}

/// The content of one file.
pub(super) struct Content {
    pub text: Bytes<'static>,
    /// The same for a zip, if a worker has compressed it.
    deflated: Option<Deflated>,
}

impl Content {
    /// Does the slow part of writing `text` to `destination`, on this thread.
    pub fn prepare(text: Bytes<'static>, is_for_zip: bool) -> io::Result<Self> {
        let deflated = is_for_zip.then(|| Deflated::new(&text)).transpose()?;
        Ok(Self { text, deflated })
    }
}

impl From<Bytes<'static>> for Content {
    fn from(text: Bytes<'static>) -> Self {
        Self { text, deflated: None }
    }
}

impl MadeTest {
    /// The memory that the outcome of making a test holds.
    pub fn bytes_held(made: &Result<Self, SuiteError>) -> usize {
        let held =
            |it: &Content| it.text.len() + it.deflated.as_ref().map_or(0, |it| it.bytes.len());
        made.as_ref().map_or(0, |test| held(&test.input) + held(&test.answer))
    }
}

enum Container {
    Folder(Box<FolderOutput>),
    Zip(ZipWriter<Output>),
    JsonLines(BufWriter<Output>),
}

/// A suite that is being written. Nothing appears until it is finished.
pub(super) struct SuiteOutput {
    container: Container,
    layout: Box<dyn SetWriter>,
    /// What the answer files are opened as.
    answer_kind: Kind,
}

impl SuiteOutput {
    pub fn open(
        destination: Destination<'_>,
        guard: Outputs,
        layout: Box<dyn SetWriter>,
        answer_kind: Kind,
    ) -> Result<Self, SuiteError> {
        let Destination { path, force } = destination;
        let container = if destination.is_zip() {
            Container::Zip(ZipWriter::new(guard.open_in_set(path, Kind::Zip, force)?))
        } else if destination.is_json_lines() {
            Container::JsonLines(BufWriter::new(guard.open_in_set(path, Kind::Input, force)?))
        } else {
            Outputs::check_folder(path).map_err(SuiteError::Format)?;
            Container::Folder(Box::new(FolderOutput::open(guard, path, force)?))
        };
        Ok(Self { container, layout, answer_kind })
    }

    pub fn add(&mut self, test: MadeTest) -> Result<(), SuiteError> {
        let MadeTest { group, about, input, answer } = test;
        let new = NewTest { group, about: &about, answer_len: answer.text.len() as u64 };
        let Some(names) = self.layout.add(new) else { return Ok(()) };
        if let Container::JsonLines(lines) = &mut self.container {
            let (Ok(input), Ok(answer)) =
                (str::from_utf8(&input.text), str::from_utf8(&answer.text))
            else {
                return Err(SuiteError::Unsuited(format!(
                    "JSON Lines hold only UTF-8, and a test is not that ({about})"
                )));
            };
            return Ok(write_json_line(lines, input, answer)?);
        }
        self.add_file(&names.input, Kind::Input, input)?;
        self.add_file(&names.answer, self.answer_kind, answer)?;
        names.about.map_or(Ok(()), |name| self.add_side_file(SideFile::new(name, about + "\n")))
    }

    /// Puts the suite in place. What the user must know of it goes into `notes`.
    pub fn finish(mut self, notes: &mut Vec<String>) -> Result<(), SuiteError> {
        self.layout.finish(notes).into_iter().try_for_each(|file| self.add_side_file(file))?;
        match self.container {
            Container::Folder(folder) => {
                check_leftovers(&folder, self.layout.searched_folder(), notes)?;
                Ok(folder.commit()?)
            }
            Container::Zip(zip) => Ok(zip.finish()?.commit()?),
            Container::JsonLines(lines) => {
                Ok(lines.into_inner().map_err(io::Error::from)?.commit()?)
            }
        }
    }

    fn add_side_file(&mut self, file: SideFile) -> Result<(), SuiteError> {
        match &self.container {
            Container::Folder(folder) if file.is_placeholder && folder.has(&file.name) => Ok(()),
            _ => self.add_file(&file.name, Kind::Report, Bytes::from(file.text).into()),
        }
    }

    fn add_file(&mut self, name: &str, kind: Kind, content: Content) -> Result<(), SuiteError> {
        match &mut self.container {
            Container::Folder(folder) => Ok(folder.add(name, kind, &content.text)?),
            Container::Zip(zip) => {
                let deflated = content.deflated.map_or_else(|| Deflated::new(&content.text), Ok);
                Ok(zip.add(name, deflated?)?)
            }
            Container::JsonLines(_) => unreachable!("JSON Lines take no layout with side files"),
        }
    }
}

/// Looks for what an earlier suite has left. Its limits would be taken for this one's, and its tests
/// may break this one's limits, so they are refused where a judge would run them.
fn check_leftovers(
    folder: &FolderOutput,
    searched: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<(), SuiteError> {
    if let Some(limits) = folder.find_other("", 1, |path| path.ends_with(SUBTASK_LIMITS)) {
        return Err(SuiteError::Leftover(Name::from(&*limits)));
    }
    let is_numbered_input = |path: &Path| {
        let stem = path.file_name().and_then(OsStr::to_str).and_then(|it| it.strip_suffix(".in"));
        stem.is_some_and(|it| it.parse::<u64>().is_ok())
    };
    let subfolder = searched.unwrap_or_default();
    let depth = if subfolder.is_empty() { 1 } else { usize::MAX };
    let Some(other) = folder.find_other(subfolder, depth, is_numbered_input) else { return Ok(()) };
    let other = Name::from(&*other);
    if searched.is_some() {
        return Err(SuiteError::Leftover(other));
    }
    notes.push(format!("the folder also holds tests that are not of this suite, such as {other}"));
    Ok(())
}
