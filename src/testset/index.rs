//! Hands out each input of a set together with its answer files.
//!
//! In an archive an answer may come long before its input or long after it. So a first walk lists
//! the files and sets the answers aside, and a second goes through the inputs. Tests in JSON Lines
//! bring their own answers, so they are read only once, after the others.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use super::paired::{PairedTest, Unread};
use super::pairing::Pairing;
use super::selection::Selection;
use super::{Found, TestFile, TestSet};
use crate::input::{Bytes, Name, Source, Spool};
use crate::support::workers::SeenEnough;

/// An answer of up to this many bytes is copied to the index's spool.
const MAX_SHORT_LEN: usize = 256 << 10;

/// What a job needs of a set's files.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// Whether it reads the answer files. Their names help to tell the inputs in any case.
    pub answers: bool,
    /// Whether it can use an input that is of no game and has no answer file.
    pub any_input: bool,
}

/// The files of a set, paired into tests.
#[derive(Debug)]
pub struct Index {
    tests: TestSet,
    /// Whether the set is a pipe that is read as it comes, so that nothing is known of it.
    is_streamed: bool,
    inputs: Vec<TestFile>,
    answers: Vec<(TestFile, Kept)>,
    /// For each input, its answers and whether its test is a game's.
    pairs: Vec<(Vec<usize>, bool)>,
    /// The short answers, back to back.
    short_answers: Bytes<'static>,
    json_lines: Vec<Name>,
    /// The files that only their names showed to be tests.
    overlooked: Vec<Name>,
    /// What is in no test.
    pub rest: Rest,
}

/// The files of a set that are in no test.
#[derive(Debug, Default)]
pub struct Rest {
    /// The answer files that lack an input.
    pub orphans: Vec<Name>,
    /// The files that are known to be no tests.
    pub side_files: Vec<Name>,
    /// The files of no known kind.
    pub unrecognised: Vec<Name>,
    /// The paths and archives that cannot be read, or not to their end.
    pub unreadable: Vec<(Name, io::Error)>,
}

/// Where an answer waits for its input.
#[derive(Debug)]
enum Kept {
    Short(Range<usize>),
    Long(Unread),
    Unwanted,
}

impl Index {
    /// Lists a set.
    pub fn whole(tests: &TestSet, needs: Needs) -> Self {
        Self::read(tests, needs, |_| false).expect("nothing ends the walk")
    }

    /// Lists a set. It gives up, with `None`, at a side file for which `is_end` holds.
    pub fn read(tests: &TestSet, needs: Needs, is_end: impl Fn(&Name) -> bool) -> Option<Self> {
        let mut index = Self {
            tests: tests.clone(),
            is_streamed: tests.is_json_lines_pipe() || (!needs.answers && tests.has_pipe()),
            inputs: Vec::new(),
            answers: Vec::new(),
            pairs: Vec::new(),
            short_answers: Vec::new().into(),
            json_lines: Vec::new(),
            overlooked: Vec::new(),
            rest: Rest::default(),
        };
        if index.is_streamed {
            return Some(index);
        }
        index.rest.unreadable = tests.spool_pipes();
        index.tests = tests.clone().with_answers();
        let mut spool = Spool::default();
        index.list(needs, &mut spool, is_end).ok()?;
        let pairing = index.pair();
        let pairing =
            if index.correct_roles(&pairing, needs, &mut spool) { index.pair() } else { pairing };
        match spool.finish() {
            Ok(bytes) => index.short_answers = bytes,
            Err(error) => {
                for (_, kept) in &mut index.answers {
                    *kept = Kept::Long(Unread::Failed(io::Error::other(error.to_string())));
                }
            }
        }
        let (inputs, answers) = index.files();
        let are_of_games = index.tests.which_are_of_games(&inputs, &answers, &pairing);
        let name = |&at: &usize| index.answers[at].0.name.clone();
        index.rest.orphans.extend(pairing.orphans.iter().map(name));
        index.rest.side_files.extend(pairing.unrelated.iter().map(name));
        index.pairs = pairing.answers_of.into_iter().zip(are_of_games).collect();
        Some(index)
    }

    fn list(
        &mut self,
        needs: Needs,
        spool: &mut Spool,
        is_end: impl Fn(&Name) -> bool,
    ) -> Result<(), SeenEnough> {
        self.tests.clone().deferring_json_lines().walk_for_verify(|found| {
            match found {
                Found::Input(file, _) => self.inputs.push(file),
                Found::Answer(file, source) => self.keep_answer(file, source, needs, spool),
                Found::JsonLines(name) => self.json_lines.push(name),
                Found::SideFile(name) if is_end(&name) => return Err(SeenEnough),
                Found::SideFile(name) => self.rest.side_files.push(name),
                Found::Unrecognised(name) => self.rest.unrecognised.push(name),
                Found::Unreadable(name, error) => self.rest.unreadable.push((name, error)),
                Found::SideFileElsewhere(_) | Found::ArchiveElsewhere | Found::Pause => {}
            }
            Ok(())
        })
    }

    fn keep_answer(
        &mut self,
        file: TestFile,
        source: io::Result<Source<'static, '_>>,
        needs: Needs,
        spool: &mut Spool,
    ) {
        let kept = match source {
            _ if !needs.answers => Kept::Unwanted,
            Ok(Source::Bytes(bytes)) if bytes.len() <= MAX_SHORT_LEN => {
                let start = spool.written();
                match spool.write_all(&bytes) {
                    Ok(()) => Kept::Short(start..spool.written()),
                    Err(error) => Kept::Long(Unread::Failed(error)),
                }
            }
            Ok(_) if !file.is_archived && file.name.to_path().is_file() => {
                Kept::Long(Unread::File(file.name.to_path()))
            }
            // The copy has no decoder in progress, which would hold memory.
            source => Kept::Long(Unread::of(source).duplicate()),
        };
        self.answers.push((file, kept));
    }

    fn files(&self) -> (Vec<&TestFile>, Vec<&TestFile>) {
        (self.inputs.iter().collect(), self.answers.iter().map(|(file, _)| file).collect())
    }

    fn pair(&self) -> Pairing {
        let (inputs, answers) = self.files();
        self.tests.pair(&inputs, &answers)
    }

    /// Opens the overlooked files again in their true roles, and tells whether there were any.
    fn correct_roles(&mut self, pairing: &Pairing, needs: Needs, spool: &mut Spool) -> bool {
        let (inputs, answers) = self.files();
        let unrecognised = &self.rest.unrecognised;
        let mut overlooked = self.tests.overlooked((&inputs, &answers), pairing, unrecognised);
        if needs.any_input {
            let numbered =
                unrecognised.iter().filter(|it| self.tests.is_named_like_numbered_input(it));
            overlooked
                .inputs
                .extend(numbered.filter(|it| !overlooked.answers.contains(it)).cloned());
        }
        if overlooked.is_empty() {
            return false;
        }
        let is_wrong =
            |name: &Name| overlooked.inputs.contains(name) || overlooked.answers.contains(name);
        self.inputs.retain(|file| !is_wrong(&file.name));
        self.answers.retain(|(file, _)| !is_wrong(&file.name));
        self.rest.unrecognised.retain(|name| !is_wrong(name));
        self.overlooked = overlooked.inputs.union(&overlooked.answers).cloned().collect();
        let Ok(()) = self.tests.only(&self.overlooked).walk_inputs(|found| {
            match found {
                Found::Input(file, _) if overlooked.inputs.contains(&file.name) => {
                    self.inputs.push(file);
                }
                Found::Input(file, source) => {
                    self.keep_answer(file, source, needs, spool);
                }
                _ => {}
            }
            Ok::<_, Infallible>(())
        });
        true
    }

    /// How many tests it has, if that is known before they are read.
    pub fn count(&self) -> Option<u64> {
        (!self.is_streamed && self.json_lines.is_empty()).then_some(self.inputs.len() as u64)
    }

    /// The files on disk that hold its tests, where only pairing has shown that.
    pub fn overlooked_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.overlooked.iter().map(Name::to_path).filter(|path| path.is_file())
    }

    /// Takes the tests of games, or `all` its tests, out of it, and gives the set of their files.
    pub(crate) fn split_off_games(&mut self, all: bool) -> Option<TestSet> {
        let (mut inputs, mut answers, mut others) = (HashSet::new(), HashSet::new(), Vec::new());
        for (input, pair) in std::mem::take(&mut self.inputs).into_iter().zip(self.pairs.drain(..))
        {
            if pair.1 || all {
                answers.extend(pair.0.iter().map(|&at| self.answers[at].0.name.clone()));
                inputs.insert(input.name);
            } else {
                others.push((input, pair));
            }
        }
        (self.inputs, self.pairs) = others.into_iter().unzip();
        (!inputs.is_empty()).then(|| self.tests.narrowed(Selection::known(inputs, answers)))
    }

    /// Visits every test. A path or an archive that fails only now comes as an input with an error.
    ///
    /// # Errors
    ///
    /// The visitor's error.
    pub fn for_each<E>(&self, mut visit: impl FnMut(PairedTest) -> Result<(), E>) -> Result<(), E> {
        if !self.inputs.is_empty() {
            self.for_each_listed(&mut visit)?;
        }
        let unlisted = match self.is_streamed {
            true => self.tests.clone(),
            false if self.json_lines.is_empty() => return Ok(()),
            false => {
                let selection = Selection::json_lines(self.json_lines.iter().cloned().collect());
                TestSet { selection, ..self.tests.clone() }
            }
        };
        unlisted.for_each_whole_input(|file, source| visit(PairedTest::of_input(file, source)))
    }

    fn for_each_listed<E>(
        &self,
        visit: &mut impl FnMut(PairedTest) -> Result<(), E>,
    ) -> Result<(), E> {
        // An archive may hold a name twice, so each has a list of indices, with the first one last.
        let mut waiting = HashMap::<_, Vec<_>>::with_capacity(self.inputs.len());
        for (index, file) in self.inputs.iter().enumerate().rev() {
            waiting.entry(&file.name).or_default().push(index);
        }
        let is_repeated =
            |(&name, indices): (&&Name, &Vec<_>)| (indices.len() > 1).then(|| name.clone());
        let repeated: HashSet<_> = waiting.iter().filter_map(is_repeated).collect();
        let mut resident = 0;
        let mut visit_input = |index: usize, input: Unread| {
            let (answers, is_of_game) = &self.pairs[index];
            let answers = answers.iter().filter_map(|&at| self.answer(at, &mut resident)).collect();
            let file = &self.inputs[index];
            let input =
                (TestFile { is_repeated: repeated.contains(&file.name), ..file.clone() }, input);
            visit(PairedTest { input, answers, is_of_game: *is_of_game })
        };
        self.tests.only(waiting.keys().copied()).walk_inputs(|found| {
            let Found::Input(file, source) = found else { return Ok(()) };
            let Some(index) = waiting.get_mut(&file.name).and_then(Vec::pop) else { return Ok(()) };
            visit_input(index, Unread::of(source))
        })?;
        let mut missing: Vec<_> = waiting.into_values().flatten().collect();
        missing.sort_unstable();
        missing.into_iter().try_for_each(|index| {
            visit_input(
                index,
                Unread::Failed(io::Error::other("it could not be read a second time")),
            )
        })
    }

    /// An answer file. `resident` counts the bytes of the spool that may be in memory.
    fn answer(&self, index: usize, resident: &mut usize) -> Option<(TestFile, Unread)> {
        let (file, kept) = &self.answers[index];
        let content = match kept {
            Kept::Short(range) => {
                *resident += range.len();
                if *resident > Bytes::LEASE_LEN {
                    self.short_answers.release(0..self.short_answers.len() - 1);
                    *resident = 0;
                }
                Unread::Bytes(self.short_answers.slice(range.clone()))
            }
            Kept::Long(content) => content.duplicate(),
            Kept::Unwanted => return None,
        };
        Some((file.clone(), content))
    }
}
