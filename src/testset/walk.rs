//! Opens each listed file that is this shard's, and finds out what it is.
//!
//! Every file but junk ends as exactly one [`Found`]: an input, an answer, a side file, an
//! unrecognised file or an error. The only files that are passed over unseen are answers
//! that nobody asked for.

use std::collections::HashSet;
use std::io;

use super::claim::{Certainty, Claim};
use super::content::{Content, Opened};
use super::disk::Place;
use super::entry::Entry;
use super::json_lines::{is_named_like_json_lines, starts_like_json_lines};
use super::neighbours::Neighbours;
use super::read_ahead::{self, ReadAhead};
use super::selection::Selection;
use super::share::Share;
use super::words::Role;
use super::{Found, Start, TestFile, TestSet, archive, names, nearby};
use crate::error::ReadError;
use crate::input::{Name, Source};
use crate::support::workers::SeenEnough;

/// A shorter input is not worth dividing among shards.
const MIN_DIVIDED_LEN: u64 = 256 << 10;

/// Visits every file of a set. The visitor's error is kept aside, so that the walker and its
/// readers of archives are compiled once, and not for each caller's type of error.
pub fn walk<E>(set: &TestSet, mut visit: impl FnMut(Found<'_>) -> Result<(), E>) -> Result<(), E> {
    let mut end = Ok(());
    let mut visit = |found: Found<'_>| {
        end = visit(found);
        if end.is_ok() { Ok(()) } else { Err(SeenEnough) }
    };
    let (Ok(()) | Err(SeenEnough)) = Walker::new(set, &mut visit).run();
    end
}

pub struct Walker<'a> {
    pub set: &'a TestSet,
    pub visit: &'a mut dyn FnMut(Found<'_>) -> Result<(), SeenEnough>,
    /// The inputs so far that only their content showed to be inputs.
    neighbours: Neighbours,
    /// The files so far that are no tests, unless a later neighbour makes them so.
    undecided: Vec<(Entry, Content)>,
}

impl<'a> Walker<'a> {
    fn new(
        set: &'a TestSet,
        visit: &'a mut dyn FnMut(Found<'_>) -> Result<(), SeenEnough>,
    ) -> Self {
        Self { set, visit, neighbours: Neighbours::default(), undecided: Vec::new() }
    }

    fn run(mut self) -> Result<(), SeenEnough> {
        self.walk_paths()?;
        match self.set.selection {
            Selection::All => self.settle_undecided(),
            _ => Ok(()),
        }
    }

    fn walk_paths(&mut self) -> Result<(), SeenEnough> {
        let share = Share::from(self.set.shard);
        let mut files = self.set.list(!share.is_all());
        if self.set.wants_answers {
            nearby::add_answers(&mut files, &self.set.layout);
        }
        let shares = self.divide(share, &files);
        let (mut files, mut read_ahead) = (files.into_iter().zip(shares), ReadAhead::default());
        while files.len() > 0 {
            let batch: Vec<_> = files.by_ref().take(read_ahead::BATCH).collect();
            let paths = batch.iter().map(|((entry, place), share)| match place {
                Place::File(path) if !entry.is_piped && self.opens(entry, *share) => Some(&**path),
                _ => None,
            });
            let contents = read_ahead.read(&Vec::from_iter(paths));
            for (((entry, place), share), content) in batch.into_iter().zip(contents) {
                match content {
                    Some(bytes) => self.visit_file(entry, share, || Ok(Source::Bytes(bytes)))?,
                    None => self.visit_place(entry, place, share)?,
                }
            }
        }
        Ok(())
    }

    fn visit_place(
        &mut self,
        mut entry: Entry,
        place: Place,
        share: Share,
    ) -> Result<(), SeenEnough> {
        if !entry.is_piped || !self.opens(&entry, share) {
            return self.visit_file(entry, share, || place.open());
        }
        let mut source = self.set.pipes.open(&entry.name, place);
        if self.set.wants_answers {
            source = source.and_then(|source| self.set.pipes.keep(&mut entry, source));
        }
        self.visit_file(entry, share, || source)
    }

    /// Visits the undecided files as inputs if their neighbours are, and else as unrecognised.
    fn settle_undecided(&mut self) -> Result<(), SeenEnough> {
        let undecided = std::mem::take(&mut self.undecided);
        let can_reread = || undecided.iter().filter(|(entry, _)| !entry.is_piped);
        if self.set.is_sharded() && can_reread().next().is_some() {
            // Their neighbours may all be in other shards.
            let names = can_reread().map(|(entry, _)| entry.name.clone()).collect();
            let set = self.set.narrowed(Selection::neighbours_of(&names));
            let mut ignore = |_: Found<'_>| Ok(());
            let mut walker = Walker::new(&set, &mut ignore);
            walker.walk_paths()?;
            self.neighbours.extend(walker.neighbours);
        }
        let mut to_reread = HashSet::new();
        for (entry, content) in undecided {
            if !self.has_tests_as_neighbours(&entry.name, content) {
                let file = names::Parts::of(entry.name.as_bytes()).file;
                let is_side_file = content == Content::Executable || names::is_ambiguous(file);
                let found = if is_side_file { Found::SideFile } else { Found::Unrecognised };
                (self.visit)(found(entry.name))?;
            } else if entry.is_piped {
                let reason = "it is named like the tests beside it, but does not start like a case";
                let error = ReadError::BadFile(reason.into()).into();
                let file = self.test_file(entry);
                (self.visit)(Found::Input(file, Err(error)))?;
            } else {
                to_reread.insert(entry.name);
            }
        }
        if to_reread.is_empty() {
            return Ok(());
        }
        let set = self.set.narrowed(Selection::inputs(to_reread));
        let mut visit_inputs = |found: Found<'_>| match found {
            Found::Input(..) => (self.visit)(found),
            _ => Ok(()),
        };
        Walker::new(&set, &mut visit_inputs).run()
    }

    fn has_tests_as_neighbours(&self, name: &Name, content: Content) -> bool {
        self.neighbours.differ_only_in_numbers(name.as_bytes())
            || (content == Content::Numbers && self.neighbours.share_ending(name.as_bytes()))
    }

    pub fn divide<T>(&self, share: Share, listing: &[(Entry, T)]) -> Vec<Share> {
        let entries: Vec<_> = listing.iter().map(|(entry, _)| entry).collect();
        share.divide(&entries, self.set.wants_answers)
    }

    /// Whether [`visit_file`](Self::visit_file) would open this entry.
    pub fn opens(&self, entry: &Entry, share: Share) -> bool {
        let is_of_use = match self.claim(entry) {
            Claim::SIDE_FILE => false,
            Claim::ANSWER => self.set.wants_answers,
            _ => true,
        };
        is_of_use
            && (share.owns_undivided_file() || (self.may_be_divided(entry) && !share.is_empty()))
            && (self.set.selection.includes(&entry.name) || self.lists_given(entry))
            && !self.set.excludes(&entry.name)
    }

    /// Whether it is opened only to list it: a file that the user names may be an archive by any name.
    fn lists_given(&self, entry: &Entry) -> bool {
        entry.is_given && matches!(self.set.selection, Selection::Containers)
    }

    /// Whether several shards may each take a part of it: it may be an archive, or is a long input.
    fn may_be_divided(&self, entry: &Entry) -> bool {
        entry.claim != Claim::INPUT || (self.set.divides_files && entry.len > MIN_DIVIDED_LEN)
    }

    /// Visits a file, or the files in it.
    pub fn visit_file<'r>(
        &mut self,
        entry: Entry,
        share: Share,
        open: impl FnOnce() -> io::Result<Source<'static, 'r>>,
    ) -> Result<(), SeenEnough> {
        if !self.opens(&entry, share) {
            return self.pass_over(entry, share);
        }
        let source = open();
        if self.set.selection.takes_as_it_is(&entry.name) {
            let file = self.test_file(entry);
            return (self.visit)(Found::Input(file, source));
        }
        if let Ok(Source::Stream(stream)) = &source {
            let is_unmapped = entry.depth == 0 && !entry.is_piped && entry.len > 0;
            if is_unmapped && !share.is_all() && self.may_be_divided(&entry) {
                // A shard that could map it would divide it in another way.
                let error = io::Error::other("it cannot be mapped, so shards cannot divide it");
                return (self.visit)(Found::Unreadable(entry.name, error));
            }
            if stream.would_block() {
                (self.visit)(Found::Pause)?;
            }
        }
        let identified = source.and_then(Opened::new).and_then(|opened| {
            let content = opened.content(&self.set.games);
            archive::identify(&entry, opened, content)
        });
        match identified {
            Ok((opened, Content::Archive(kind))) => self.archive(kind, entry, opened, share),
            Ok((opened, _)) if self.is_json_lines(&entry, &opened) => {
                self.json_lines(entry, opened.source, share)
            }
            Ok((opened, content)) => self.visit_non_archive(entry, opened, content, share),
            Err(error) => self.failed(entry, error, share),
        }
    }

    /// Tells what can be told of a file that is not opened.
    fn pass_over(&mut self, entry: Entry, share: Share) -> Result<(), SeenEnough> {
        let is_side_file = self.claim(&entry) == Claim::SIDE_FILE;
        let may_be_archive =
            || entry.is_given || names::is_named_like_container(entry.name.as_bytes());
        let found = match (is_side_file, share.owns_undivided_file()) {
            _ if self.set.excludes(&entry.name) => return Ok(()),
            (true, true) => Found::SideFile(entry.name),
            (true, false) => Found::SideFileElsewhere(entry.name),
            (false, false) if may_be_archive() => Found::ArchiveElsewhere,
            (false, _) => return Ok(()),
        };
        (self.visit)(found)
    }

    /// Whether it is JSON Lines, by its name or, as a pipe has none, by its start.
    fn is_json_lines(&self, entry: &Entry, opened: &Opened<'_>) -> bool {
        let name = entry.name.as_bytes();
        let is_pipe = || entry.is_given && !entry.name.to_path().is_file();
        !self.set.selection.is_known_input(&entry.name)
            && (is_named_like_json_lines(name)
                || (starts_like_json_lines(&opened.head) && is_pipe()))
    }

    /// Visits a file that could not be opened.
    fn failed(&mut self, entry: Entry, error: io::Error, share: Share) -> Result<(), SeenEnough> {
        let name = entry.name.as_bytes();
        // Another shard reports what is wrong with the file itself. An I/O error may affect only
        // this shard, so that is reported here.
        if !share.owns_undivided_file() && ReadError::inside(&error).is_some() {
            return Ok(());
        }
        let Claim { role, certainty } = self.claim(&entry);
        let is_named_like_test =
            certainty > Certainty::Possible && !names::is_named_like_archive(name);
        let found = match role {
            _ if entry.is_given => Found::Unreadable(entry.name, error),
            Role::Input if is_named_like_test => Found::Input(self.test_file(entry), Err(error)),
            Role::Answer if is_named_like_test => {
                Found::Answer(TestFile { start: Start::Blank, ..self.test_file(entry) }, Err(error))
            }
            _ if error.kind() == io::ErrorKind::NotFound
                && !names::is_named_like_container(name) =>
            {
                Found::Unrecognised(entry.name)
            }
            _ => Found::Unreadable(entry.name, error),
        };
        (self.visit)(found)
    }

    /// What this walk makes of an entry's name. A file that the user names is an input, unless
    /// several were named, as by a shell's `tests/*`, and this one is named like something else.
    fn claim(&self, entry: &Entry) -> Claim {
        let likely = |role| Claim { role, certainty: Certainty::Likely };
        match entry.claim {
            _ if self.set.selection.is_known_input(&entry.name) => Claim::INPUT,
            _ if self.set.selection.is_known_answer(&entry.name) => Claim::ANSWER,
            claim if !entry.is_given => claim,
            _ if self.set.paths.len() == 1 => Claim::INPUT,
            Claim { role: Role::Answer, .. } => likely(Role::Answer),
            Claim::SIDE_FILE if self.set.verifies => Claim::UNKNOWN,
            claim if claim != Claim::INPUT && self.set.verifies => likely(Role::Input),
            _ => Claim::INPUT,
        }
    }

    fn test_file(&self, entry: Entry) -> TestFile {
        TestFile {
            is_alone: entry.is_given && self.set.paths.len() == 1,
            root_len: entry.root_len,
            is_archived: entry.depth > 0,
            is_piped: entry.is_piped,
            ..TestFile::named(entry.name)
        }
    }

    /// The role of a file that is no archive, by its name, its content and its neighbours so far.
    fn role(&self, entry: &Entry, content: Content) -> Role {
        let claim = self.claim(entry);
        let is_text = !matches!(content, Content::Executable | Content::Binary);
        match (claim.certainty, content) {
            _ if claim == Claim::INPUT => Role::Input,
            _ if self.set.selection.is_known_answer(&entry.name) => Role::Answer,
            // The compiled `a.out` is nobody's answer.
            (Certainty::Sure, _) if is_text => claim.role,
            (_, Content::Case) => Role::Input,
            (_, Content::Answer) => Role::Answer,
            (Certainty::Likely, Content::Binary) if claim.role == Role::Input => Role::Input,
            (Certainty::Likely, _) if is_text => claim.role,
            (Certainty::Possible, _) if self.has_tests_as_neighbours(&entry.name, content) => {
                Role::Input
            }
            _ => Role::Other,
        }
    }

    /// Visits a file that is no archive.
    fn visit_non_archive(
        &mut self,
        entry: Entry,
        opened: Opened<'_>,
        content: Content,
        share: Share,
    ) -> Result<(), SeenEnough> {
        let (claim, role) = (self.claim(&entry), self.role(&entry, content));
        if entry.is_nearby && role != Role::Answer {
            return Ok(());
        }
        if content == Content::Case && claim.certainty == Certainty::Possible {
            self.neighbours.add(entry.name.as_bytes());
        }
        // Shards know different neighbours, so they cannot agree to divide what those made an input.
        let is_input_in_every_shard = role == Role::Input
            && (content == Content::Case || claim.certainty > Certainty::Possible);
        let part = match &opened.source {
            Source::Bytes(bytes) if is_input_in_every_shard && self.set.divides_files => {
                let len = bytes.len() as u64;
                (len > MIN_DIVIDED_LEN && !share.is_all()).then(|| share.range(len))
            }
            _ => None,
        };
        if part.is_none() && !share.owns_undivided_file() {
            return Ok(());
        }
        if role == Role::Other {
            self.undecided.push((entry, content));
            return Ok(());
        }
        let start = match role {
            _ if !self.set.wants_answers => Start::Other,
            Role::Input => Start::of_input(&opened.decoded_head(), &self.set.games),
            _ => Start::of_answer(&opened.decoded_head(), &self.set.games),
        };
        let file = TestFile {
            start,
            mark: opened.mark().map(|encoding| encoding.name()),
            must_pair: claim.role == Role::Answer && claim.certainty > Certainty::Possible,
            part,
            ..self.test_file(entry)
        };
        let source = match (opened.unmarked_utf16(), opened.source) {
            (Some(_), _) => {
                let reason = "it is UTF-16 without a byte-order mark; save it as plain ASCII";
                Err(ReadError::BadFile(reason.into()).into())
            }
            // With no other input to occupy them, the workers are better off sharing this one.
            (None, source @ Source::Compressed(_)) if file.is_alone => {
                Ok(Source::Stream(source.into_stream()))
            }
            (None, source) => Ok(source),
        };
        let found = if role == Role::Input { Found::Input } else { Found::Answer };
        (self.visit)(found(file, source))
    }
}
