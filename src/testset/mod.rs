//! Finds the tests in files, folders and archives, and pairs inputs with answers.

mod answer_tree;
mod archive;
mod claim;
mod content;
mod disk;
mod entry;
mod hidden;
mod index;
mod json_lines;
mod layout;
mod names;
mod nearby;
mod neighbours;
mod on_disk;
mod paired;
mod pairing;
mod pattern;
mod pipes;
mod read_ahead;
mod selection;
mod shard;
mod share;
mod start;
mod test_file;
mod walk;
mod words;
mod writer;

use std::collections::HashSet;
use std::convert::Infallible;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

pub use answer_tree::AnswerTree;
pub(crate) use content::Content;
pub use content::starts_like_a_program;
pub use hidden::is_self_extracting;
pub use index::{Index, Needs, Rest};
pub(crate) use json_lines::{holds_json_tests, write_json_line};
pub use layout::Layout;
#[cfg(unix)]
pub(crate) use names::is_junk;
pub use names::is_named_like_container;
pub(crate) use names::is_named_like_source_or_settings;
pub(crate) use neighbours::Neighbours;
pub(crate) use on_disk::{FilesOnDisk, is_named_like_input};
pub use paired::{PairedTest, Unread};
pub(crate) use pairing::Pairing;
pub use pattern::Pattern;
pub use shard::Shard;
pub use start::Start;
pub use test_file::TestFile;
pub use words::Role;
pub use writer::{
    FlatWriter, NewTest, SUBTASK_LIMITS, SetWriter, SideFile, TestNames, number_width,
};

use crate::error::as_unreadable;
use crate::game::Game;
use crate::games::GAMES;
use crate::input::{Name, Source};
use crate::support::workers::SeenEnough;
use disk::Listing;
use pipes::Pipes;
use selection::Selection;
use walk::walk;

/// Some files, folders and archives, taken as one set of tests. `-` is standard input.
///
/// ```
/// let tests = grundy::TestSet::new(["datasets/forest", "datasets/sharti"]).shard("1/2".parse()?);
/// assert!(grundy::solve_all(tests).all(|(_, answers)| answers.is_ok()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TestSet {
    paths: Vec<PathBuf>,
    /// The games in which a file may start like a case.
    games: Vec<&'static dyn Game>,
    layout: Layout,
    shard: Shard,
    divides_files: bool,
    wants_answers: bool,
    /// Whether the files that the user names are sorted out like a folder's, and not all inputs.
    verifies: bool,
    /// Whether a file of JSON Lines is visited as a whole, and not test by test.
    defers_json_lines: bool,
    selection: Selection,
    /// The folders that are left out, with a slash at the end of each.
    excluded: Arc<HashSet<Vec<u8>>>,
    pipes: Pipes,
    /// Its files on disk, if they are [listed once](Self::listed_once).
    listing: Option<Arc<Listing>>,
    /// The unrecognised files that the last walk through the inputs met. Its clones share them.
    unrecognised: Arc<Mutex<Vec<Name>>>,
}

/// What a walk through a set of tests comes to.
#[derive(Debug)]
pub enum Found<'r> {
    /// An input, out of any compression.
    Input(TestFile, io::Result<Source<'static, 'r>>),
    /// An answer file, out of any compression.
    Answer(TestFile, io::Result<Source<'static, 'r>>),
    /// A file of tests in JSON Lines, in a walk that defers those.
    JsonLines(Name),
    /// A file of a kind that is known to be no test, such as a source or a statement.
    SideFile(Name),
    /// A file that no rule claims, and that does not start like a case.
    Unrecognised(Name),
    /// A side file that another shard reports.
    SideFileElsewhere(Name),
    /// A file that is left to other shards, and may be an archive whose members are not known here.
    ArchiveElsewhere,
    /// A path or an archive that cannot be read, or not to its end.
    Unreadable(Name, io::Error),
    /// The walk is about to wait for a pipe.
    Pause,
}

impl TestSet {
    /// The tests at `paths`.
    pub fn new(paths: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            games: GAMES.to_vec(),
            layout: Layout::default(),
            shard: Shard::WHOLE,
            divides_files: false,
            wants_answers: false,
            verifies: false,
            defers_json_lines: false,
            selection: Selection::All,
            excluded: Arc::default(),
            pipes: Pipes::default(),
            listing: None,
            unrecognised: Arc::default(),
        }
    }

    /// Takes the tests to be in these games, in place of the built-in ones.
    #[must_use]
    pub fn games(self, games: &[&'static dyn Game]) -> Self {
        Self { games: games.to_vec(), ..self }
    }

    /// Tries these patterns before the general rule, to tell inputs and to pair them.
    #[must_use]
    #[doc(hidden)]
    pub fn patterns(self, patterns: Vec<Pattern>) -> Self {
        Self { layout: Layout::new(patterns), listing: None, ..self }
    }

    pub(crate) fn game_list(&self) -> &[&'static dyn Game] {
        &self.games
    }

    /// How its files are named.
    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Only this shard's tests. The shards follow one another, and are balanced by bytes.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, listing: None, ..self }
    }

    /// Has [`walk_for_verify`](Self::walk_for_verify) open the answer files too, and look for them beside the paths.
    #[must_use]
    #[doc(hidden)]
    pub fn with_answers(self) -> Self {
        Self { wants_answers: true, ..self }
    }

    /// Lets the shards divide the cases of a large plain file.
    #[must_use]
    #[doc(hidden)]
    pub fn dividing_files(self) -> Self {
        Self { divides_files: true, ..self }
    }

    pub(crate) fn deferring_json_lines(self) -> Self {
        Self { defers_json_lines: true, ..self }
    }

    /// The same set without these folders, which may lie in archives.
    pub(crate) fn without(&self, folders: &[Name]) -> Self {
        let with_slash = |folder: &Name| [folder.as_bytes(), b"/"].concat();
        Self { excluded: Arc::new(folders.iter().map(with_slash).collect()), ..self.clone() }
    }

    fn excludes(&self, name: &Name) -> bool {
        !self.excluded.is_empty() && {
            let name = [name.as_bytes(), b"/"].concat();
            (0..name.len()).any(|at| name[at] == b'/' && self.excluded.contains(&name[..=at]))
        }
    }

    /// The side files of all shards whose names are `wanted`. Only archives are opened for this.
    pub(crate) fn side_files(&self, wanted: impl Fn(&Name) -> bool) -> Vec<Name> {
        let mut names = Vec::new();
        let set = self.narrowed(Selection::Containers).deferring_json_lines();
        let Ok(()) = set.walk_for_verify(|found| {
            if let Found::SideFile(name) = found {
                names.extend(wanted(&name).then_some(name));
            }
            Ok::<_, Infallible>(())
        });
        names
    }

    /// The shard that it is.
    #[doc(hidden)]
    pub fn own_shard(&self) -> Shard {
        self.shard
    }

    pub(crate) fn is_sharded(&self) -> bool {
        self.shard != Shard::WHOLE
    }

    /// Only the inputs with these names, whichever shard they are in.
    pub(crate) fn only<'a>(&self, names: impl IntoIterator<Item = &'a Name>) -> Self {
        self.narrowed(Selection::inputs(names.into_iter().cloned().collect()))
    }

    /// Every file in these folders, which may lie in archives, as an input and byte for byte.
    #[cfg(unix)]
    pub(crate) fn all_below(&self, folders: &[Name]) -> Self {
        self.narrowed(Selection::below(folders))
    }

    fn narrowed(&self, selection: Selection) -> Self {
        let unrecognised = Arc::default();
        Self { selection, shard: Shard::WHOLE, wants_answers: false, unrecognised, ..self.clone() }
    }

    /// Visits every file in order. With answers, each goes to the same shard
    /// as its input, and a short pipe is read whole and kept, so that it can be walked again.
    ///
    /// # Errors
    ///
    /// The visitor's error.
    pub(crate) fn walk_for_verify<E>(
        &self,
        visit: impl FnMut(Found<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let set = &Self { verifies: true, divides_files: false, ..self.clone() };
        walk(set, visit)
    }

    /// Visits every input in order. A path or an archive that cannot be read comes as an input
    /// with an error.
    ///
    /// # Errors
    ///
    /// The visitor's error.
    pub(crate) fn for_each_whole_input<E>(
        &self,
        mut visit: impl FnMut(TestFile, io::Result<Source<'static, '_>>) -> Result<(), E>,
    ) -> Result<(), E> {
        let set = Self { divides_files: false, ..self.clone() };
        set.walk_inputs(|found| {
            found.into_input().map_or(Ok(()), |(file, source)| visit(file, source))
        })
    }

    /// Like [`walk_for_verify`](Self::walk_for_verify), for a job that needs only the inputs. Unrecognised files are not
    /// visited: [`unrecognised`](Self::unrecognised) lists them afterwards.
    pub(crate) fn walk_inputs<E>(
        &self,
        mut visit: impl FnMut(Found<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut unrecognised = Vec::new();
        let visit = |found: Found<'_>| match found {
            Found::Unrecognised(name) => {
                unrecognised.push(name);
                Ok(())
            }
            found => visit(found),
        };
        walk(self, visit)?;
        *self.unrecognised.lock().unwrap_or_else(PoisonError::into_inner) = unrecognised;
        Ok(())
    }

    /// The files of no known kind that the last whole walk through the inputs passed over.
    #[doc(hidden)]
    pub fn unrecognised(&self) -> Vec<Name> {
        self.unrecognised.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// For a shard that has found no input: whether another has one. A pipe is taken to hold one,
    /// as it cannot be read again.
    #[doc(hidden)]
    pub fn has_input_elsewhere(&self) -> bool {
        let has_input =
            || self.narrowed(Selection::All).for_each_whole_input(|_, _| Err(SeenEnough)).is_err();
        self.is_sharded() && (self.has_pipe() || has_input())
    }
}

impl<'r> Found<'r> {
    /// The input that it is, or that it stands for with an error.
    pub(crate) fn into_input(self) -> Option<(TestFile, io::Result<Source<'static, 'r>>)> {
        match self {
            Self::Input(file, source) => Some((file, source)),
            Self::Unreadable(name, error) => {
                Some((TestFile::named(name), Err(as_unreadable(&error))))
            }
            Self::Answer(..)
            | Self::JsonLines(_)
            | Self::SideFile(_)
            | Self::Unrecognised(_)
            | Self::SideFileElsewhere(_)
            | Self::ArchiveElsewhere
            | Self::Pause => None,
        }
    }
}
