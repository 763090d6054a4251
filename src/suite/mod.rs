//! Finds the tests in files, folders and archives, and pairs inputs with answers.

mod answer_tree;
mod archive;
mod claim;
mod content;
mod disk;
mod entry;
mod layout;
mod member;
mod names;
mod nearby;
mod neighbours;
mod on_disk;
mod pattern;
mod pipes;
mod portion;
mod selection;
mod test_files;
mod walk;
mod words;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

pub use answer_tree::AnswerTree;
pub use claim::{Certainty, Claim};
pub(crate) use content::Content;
pub use content::starts_like_a_program;
pub use layout::Layout;
pub use member::Member;
pub(crate) use names::is_named_like_container;
pub(crate) use neighbours::Neighbours;
pub(crate) use on_disk::{FilesOnDisk, is_named_like_input};
pub use pattern::{BadPattern, Pattern};
pub use words::Role;

use crate::game::Game;
use crate::input::{Name, Source};
use crate::shard::Shard;
use pipes::Pipes;
use selection::Selection;
use walk::Walker;

/// Some files, folders and archives, taken as one set of tests. `-` is standard input.
///
/// ```
/// use grundy::{registry::GAMES, suite::Suite};
///
/// let mut names = Vec::new();
/// Suite::new(["datasets/sharti/small.in"], GAMES).inputs(|member, source| {
///     let text = source?.decoded().into_bytes(1 << 20)?;
///     assert!(text[0].is_ascii_digit());
///     names.push(member.name.to_string());
///     Ok::<_, std::io::Error>(())
/// })?;
/// assert_eq!(names, ["datasets/sharti/small.in"]);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Suite {
    paths: Vec<PathBuf>,
    /// The games in which a file may start like a case.
    games: Vec<&'static dyn Game>,
    layout: Layout,
    shard: Shard,
    divides_files: bool,
    wants_answers: bool,
    /// Whether the files that the user names are sorted out like a folder's, and not all inputs.
    verifies: bool,
    selection: Selection,
    pipes: Pipes,
    /// The strangers that the last walk through the inputs met. Its clones share them.
    strangers: Arc<Mutex<Vec<Name>>>,
}

/// What a walk through a suite comes to.
#[derive(Debug)]
pub enum Found<'r> {
    /// An input, out of any compression.
    Input(Member, io::Result<Source<'static, 'r>>),
    /// An answer file, out of any compression.
    Answer(Member, io::Result<Source<'static, 'r>>),
    /// A file of a kind that is known to be no test, such as a source or a statement.
    SideFile(Name),
    /// A file that no rule claims, and that does not start like a case.
    Stranger(Name),
    /// A path or an archive that cannot be read, or not to its end.
    Unreadable(Name, io::Error),
    /// The walk is about to wait for a pipe.
    Pause,
}

impl Suite {
    /// The tests at `paths`, in any of `games`.
    pub fn new(paths: impl IntoIterator<Item: Into<PathBuf>>, games: &[&'static dyn Game]) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            games: games.to_vec(),
            layout: Layout::default(),
            shard: Shard::WHOLE,
            divides_files: false,
            wants_answers: false,
            verifies: false,
            selection: Selection::All,
            pipes: Pipes::default(),
            strangers: Arc::default(),
        }
    }

    /// Tries these patterns before the general rule, to tell inputs and to pair them.
    #[must_use]
    pub fn patterns(self, patterns: Vec<Pattern>) -> Self {
        Self { layout: Layout::new(patterns), ..self }
    }

    /// How its files are named.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Only this shard's tests. The shards follow one another, and are balanced by bytes.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Has [`walk`](Self::walk) open the answer files too, and look for them beside the paths.
    #[must_use]
    pub fn with_answers(self) -> Self {
        Self { wants_answers: true, ..self }
    }

    /// Lets the shards divide the cases of a large plain file.
    #[must_use]
    pub fn dividing_files(self) -> Self {
        Self { divides_files: true, ..self }
    }

    pub(crate) fn is_sharded(&self) -> bool {
        self.shard != Shard::WHOLE
    }

    /// Only the inputs with these names, whichever shard they are in.
    pub(crate) fn only<'a>(&self, names: impl IntoIterator<Item = &'a Name>) -> Self {
        self.narrowed(Selection::inputs(names.into_iter().cloned().collect()))
    }

    fn narrowed(&self, selection: Selection) -> Self {
        let strangers = Arc::default();
        Self { selection, shard: Shard::WHOLE, wants_answers: false, strangers, ..self.clone() }
    }

    /// Visits every file in order. [With answers](Self::with_answers), each goes to the same shard
    /// as its input, and a short pipe is read whole and kept, so that it can be walked again.
    ///
    /// # Errors
    ///
    /// The visitor's error.
    pub fn walk<E>(&self, mut visit: impl FnMut(Found<'_>) -> Result<(), E>) -> Result<(), E> {
        let suite = &Self { verifies: true, divides_files: false, ..self.clone() };
        Walker::new(suite, &mut visit).run()
    }

    /// Visits every input in order. A path or an archive that cannot be read comes as an input
    /// with an error.
    ///
    /// # Errors
    ///
    /// The visitor's error.
    pub fn inputs<E>(
        &self,
        mut visit: impl FnMut(Member, io::Result<Source<'static, '_>>) -> Result<(), E>,
    ) -> Result<(), E> {
        let suite = Self { divides_files: false, ..self.clone() };
        suite.walk_inputs(|found| {
            found.into_input().map_or(Ok(()), |(member, source)| visit(member, source))
        })
    }

    /// Like [`walk`](Self::walk), for a job that needs only the inputs. It keeps the strangers.
    pub(crate) fn walk_inputs<E>(&self, mut visit: impl FnMut(Found<'_>) -> Result<(), E>) -> Result<(), E> {
        let mut strangers = Vec::new();
        let mut visit = |found: Found<'_>| match found {
            Found::Stranger(name) => {
                strangers.push(name);
                Ok(())
            }
            found => visit(found),
        };
        Walker::new(self, &mut visit).run()?;
        *self.strangers.lock().unwrap_or_else(PoisonError::into_inner) = strangers;
        Ok(())
    }

    /// The [strangers](Found::Stranger) that the last whole walk through the inputs passed over.
    pub fn strangers(&self) -> Vec<Name> {
        self.strangers.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// For a shard that has found no input: whether another has one. A pipe is taken to hold one,
    /// as it cannot be read again.
    pub fn has_input_elsewhere(&self) -> bool {
        let is_piped = |path: &PathBuf| !path.is_file() && !path.is_dir();
        let whole = self.narrowed(Selection::All);
        self.is_sharded()
            && (self.paths.iter().any(is_piped) || whole.inputs(|_, _| Err(())).is_err())
    }
}

impl<'r> Found<'r> {
    /// The input that it is, or that it stands for with an error.
    pub(crate) fn into_input(self) -> Option<(Member, io::Result<Source<'static, 'r>>)> {
        match self {
            Self::Input(member, source) => Some((member, source)),
            // Any number of tests may be lost in it, so this is no fault of one test.
            Self::Unreadable(name, error) => {
                Some((Member::named(name), Err(io::Error::new(error.kind(), error.to_string()))))
            }
            Self::Answer(..) | Self::SideFile(_) | Self::Stranger(_) | Self::Pause => None,
        }
    }
}
