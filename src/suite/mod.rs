//! Finds the tests in files, folders and archives, and pairs inputs with answers.

mod answer_tree;
mod archive;
mod disk;
mod entry;
mod layout;
mod member;
mod pattern;
mod peek;
mod pipes;
mod portion;
mod walk;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

pub use answer_tree::AnswerTree;
pub use layout::{Claim, Role, answer_name, pair};
pub use member::Member;

use crate::engine::{Digest, Feed};
use crate::game::Game;
use crate::input::{Name, Source};
use crate::shard::Shard;
use disk::Place;
use pipes::Pipes;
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
    shard: Shard,
    divides_files: bool,
    wants_answers: bool,
    /// If set, the only files and archives that are opened.
    only: Option<HashSet<Vec<u8>>>,
    pipes: Pipes,
}

/// What a walk through a suite comes to.
#[derive(Debug)]
pub enum Found<'r> {
    /// An input, out of any compression.
    Input(Member, io::Result<Source<'static, 'r>>),
    /// An answer file, out of any compression.
    Answer(Member, io::Result<Source<'static, 'r>>),
    /// A file that is neither a test nor junk.
    Other(Name),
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
            shard: Shard::WHOLE,
            divides_files: false,
            wants_answers: false,
            only: None,
            pipes: Pipes::default(),
        }
    }

    /// Only this shard's tests. The shards follow one another, and are balanced by bytes.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Counts the answer files among what it [`reads`](Self::reads).
    #[must_use]
    pub fn with_answers(self) -> Self {
        Self { wants_answers: true, ..self }
    }

    /// Lets the shards of [`feed`](Self::feed) divide the cases of a large plain file.
    #[must_use]
    pub fn dividing_files(self) -> Self {
        Self { divides_files: true, ..self }
    }

    /// Only the inputs with these names, whichever shard they are in.
    pub(crate) fn only<'a>(&self, names: impl IntoIterator<Item = &'a Name>) -> Self {
        let mut only = HashSet::new();
        for name in names.into_iter().map(Name::as_bytes) {
            let archives = (0..name.len()).filter(|&at| name[at] == b'/').map(|at| &name[..at]);
            only.extend(archives.chain([name]).map(<[u8]>::to_vec));
        }
        Self { only: Some(only), shard: Shard::WHOLE, ..self.clone() }
    }

    /// Visits every file in order, answers too. Each goes to the same shard as its input. A short
    /// pipe is read whole and kept, so that the suite can be walked again.
    ///
    /// # Errors
    ///
    /// The visitor's error.
    pub fn walk<E>(&self, mut visit: impl FnMut(Found<'_>) -> Result<(), E>) -> Result<(), E> {
        let suite = &Self { wants_answers: true, divides_files: false, ..self.clone() };
        Walker { suite, visit: &mut visit }.run()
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
        let suite = &Self { divides_files: false, ..self.clone() };
        let visit = &mut |found: Found<'_>| {
            found.into_input().map_or(Ok(()), |(member, source)| visit(member, source))
        };
        Walker { suite, visit }.run()
    }

    /// Pushes what [`inputs`](Self::inputs) would visit to the engine, each as `label` makes it.
    ///
    /// # Errors
    ///
    /// The sink's error.
    pub fn feed<D: Digest, E>(
        &self,
        feed: &mut Feed<'_, '_, '_, D, E>,
        mut label: impl FnMut(Member) -> D::Input,
    ) -> Result<(), E> {
        let visit = &mut |found: Found<'_>| {
            if matches!(found, Found::Pause) {
                return feed.settle();
            }
            let Some((mut member, source)) = found.into_input() else { return Ok(()) };
            match (member.part.take(), source) {
                (Some(part), Ok(Source::Bytes(bytes))) => {
                    feed.push_part(label(member), bytes, part)
                }
                (_, source) => feed.push(label(member), source),
            }
        };
        Walker { suite: self, visit }.run()
    }

    /// Whether the file at `path` is an input of any shard, or holds one.
    pub fn reads(&self, path: &Path) -> bool {
        let Some(len) = path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len())
        else {
            return false;
        };
        let handle = same_file::Handle::from_path(path).ok();
        let mut listing = self.list(true);
        if self.wants_answers {
            self.add_nearby_answers(&mut listing);
        }
        listing.into_iter().any(|(entry, place)| {
            let other = match &place {
                Place::Stdin => same_file::Handle::stdin().ok(),
                // Opening a FIFO to identify it could block.
                Place::File(other) if [len, 0].contains(&entry.len) && other.is_file() => {
                    same_file::Handle::from_path(other).ok()
                }
                _ => None,
            };
            other.is_some() && other == handle && (entry.is_given || self.holds_test(entry, place))
        })
    }

    /// For a shard that has found no input: whether another has one. A pipe is taken to hold one,
    /// as it cannot be read again.
    pub fn has_input_elsewhere(&self) -> bool {
        let is_piped = |path: &PathBuf| !path.is_file() && !path.is_dir();
        let whole = Self { shard: Shard::WHOLE, wants_answers: false, ..self.clone() };
        self.shard != Shard::WHOLE
            && (self.paths.iter().any(is_piped) || whole.inputs(|_, _| Err(())).is_err())
    }

    fn holds_test(&self, entry: entry::Entry, place: Place) -> bool {
        let visit = &mut |found: Found<'_>| match found {
            Found::Answer(..) if self.wants_answers => Err(()),
            found => found.into_input().map_or(Ok(()), |_| Err(())),
        };
        Walker { suite: self, visit }.file(entry, portion::Portion::ALL, || place.open()).is_err()
    }
}

/// Whether the file at `path` starts like a case of one of `games`, compressed or not.
pub fn holds_cases(path: &Path, games: &[&'static dyn Game]) -> bool {
    let peeked = || Source::open(path).and_then(peek::Peeked::open);
    path.is_file() && peeked().is_ok_and(|peeked| peeked.looks(games) == peek::Looks::Case)
}

impl<'r> Found<'r> {
    fn into_input(self) -> Option<(Member, io::Result<Source<'static, 'r>>)> {
        match self {
            Self::Input(member, source) => Some((member, source)),
            Self::Unreadable(name, error) => Some((Member::named(name), Err(error))),
            Self::Answer(..) | Self::Other(_) | Self::Pause => None,
        }
    }
}
