//! Opens each listed file that is this shard's, and finds out what it is.

use std::io;

use encoding_rs::Encoding;

use super::entry::Entry;
use super::layout::{Claim, Role};
use super::peek::{Looks, Peeked};
use super::portion::Portion;
use super::{Found, Member, Suite};
use crate::input::{Archive, Container, Source};

/// The most archives that a file may lie in.
const MOST_DEPTH: usize = 3;
/// The most megabytes of a zip or 7z that are buffered, when it cannot be mapped.
const MOST_BUFFERED_MB: u64 = 256;
/// A shorter input is not worth dividing among shards.
const LEAST_DIVIDED: u64 = 256 << 10;

pub struct Walker<'a, E> {
    pub suite: &'a Suite,
    pub visit: &'a mut dyn FnMut(Found<'_>) -> Result<(), E>,
}

/// Why the walk through an archive ended early.
pub enum Stop<E> {
    Visitor(E),
    Archive(io::Error),
}

impl<E> From<io::Error> for Stop<E> {
    fn from(error: io::Error) -> Self {
        Self::Archive(error)
    }
}

impl<E> Walker<'_, E> {
    pub fn run(&mut self) -> Result<(), E> {
        let portion = Portion::from(self.suite.shard);
        let mut listing = self.suite.list(!portion.is_all());
        if self.suite.wants_answers {
            self.suite.add_nearby_answers(&mut listing);
        }
        let portions = self.divide(portion, &listing);
        listing.into_iter().zip(portions).try_for_each(|((mut entry, place), portion)| {
            let pipes = &self.suite.pipes;
            if !entry.is_piped || !self.opens(&entry, portion) {
                return self.file(entry, portion, || place.open());
            }
            let mut source = pipes
                .kept(&entry.name)
                .map_or_else(|| place.open(), |kept| Ok(Source::Bytes(kept)));
            if self.suite.wants_answers {
                source = source.and_then(|source| pipes.keep(&mut entry, source));
            }
            self.file(entry, portion, || source)
        })
    }

    pub fn divide<T>(&self, portion: Portion, listing: &[(Entry, T)]) -> Vec<Portion> {
        let entries: Vec<_> = listing.iter().map(|(entry, _)| entry).collect();
        portion.divide(&entries, self.suite.wants_answers)
    }

    /// Whether [`file`](Self::file) would open this entry.
    pub fn opens(&self, entry: &Entry, portion: Portion) -> bool {
        let Claim { role, is_sure } = self.claim(entry);
        let is_divisible =
            entry.claim != Claim::INPUT || (self.suite.divides_files && entry.len > LEAST_DIVIDED);
        let is_of_use = match role {
            _ if !is_sure => true,
            Role::Input => true,
            Role::Answer => self.suite.wants_answers,
            Role::Other => false,
        };
        is_of_use
            && (portion.has_middle() || (is_divisible && !portion.is_empty()))
            && self.suite.only.as_ref().is_none_or(|only| only.contains(entry.name.as_bytes()))
    }

    /// Visits a file, or the files in it.
    pub fn file<'r>(
        &mut self,
        entry: Entry,
        portion: Portion,
        open: impl FnOnce() -> io::Result<Source<'static, 'r>>,
    ) -> Result<(), E> {
        let claim = self.claim(&entry);
        if !self.opens(&entry, portion) {
            return match claim.role == Role::Other && portion.has_middle() {
                true => (self.visit)(Found::Other(entry.name)),
                false => Ok(()),
            };
        }
        let source = open();
        if matches!(&source, Ok(Source::Stream(stream)) if stream.is_dry()) {
            (self.visit)(Found::Pause)?;
        }
        match source.and_then(Peeked::open) {
            Ok(peeked) => match Container::of(&peeked.head) {
                Some(Container::Archive(kind)) => {
                    match self.archive(kind, &entry, peeked.source, portion) {
                        Ok(()) => Ok(()),
                        Err(Stop::Visitor(error)) => Err(error),
                        Err(Stop::Archive(error)) => {
                            (self.visit)(Found::Unreadable(entry.name, error))
                        }
                    }
                }
                _ => self.leaf(entry, peeked, portion),
            },
            Err(_) if !portion.has_middle() => Ok(()),
            Err(error) => {
                let found = match claim.role {
                    _ if entry.is_given => Found::Unreadable(entry.name, error),
                    Role::Input => Found::Input(self.member(entry), Err(error)),
                    Role::Answer => Found::Answer(self.member(entry), Err(error)),
                    // A link to nothing.
                    Role::Other if error.kind() == io::ErrorKind::NotFound => {
                        Found::Other(entry.name)
                    }
                    Role::Other => Found::Unreadable(entry.name, error),
                };
                (self.visit)(found)
            }
        }
    }

    /// A file that the user names is an input, but for the others that `tests/*` brings along.
    fn claim(&self, entry: &Entry) -> Claim {
        let (is_one_of_many, wants_answers) =
            (self.suite.paths.len() > 1, self.suite.wants_answers);
        let unsure = |role| Claim { role, is_sure: false };
        match entry.claim {
            claim if !entry.is_given => claim,
            _ if !is_one_of_many => Claim::INPUT,
            Claim { role: Role::Answer, .. } => unsure(Role::Answer),
            Claim::OTHER if wants_answers => unsure(Role::Other),
            Claim { is_sure: false, .. } if wants_answers => unsure(Role::Input),
            _ => Claim::INPUT,
        }
    }

    fn member(&self, entry: Entry) -> Member {
        Member {
            is_alone: entry.is_given && self.suite.paths.len() == 1,
            root_len: entry.root_len,
            is_archived: entry.depth > 0,
            is_piped: entry.is_piped,
            ..Member::named(entry.name)
        }
    }

    fn leaf(&mut self, entry: Entry, peeked: Peeked<'_>, portion: Portion) -> Result<(), E> {
        let claim = self.claim(&entry);
        let looks = (claim != Claim::INPUT).then(|| peeked.looks(&self.suite.games));
        let role = match looks.filter(|_| !claim.is_sure) {
            Some(Looks::Case) => Role::Input,
            Some(Looks::Answer) => Role::Answer,
            _ => claim.role,
        };
        let part = match &peeked.source {
            Source::Bytes(bytes) if role == Role::Input && self.suite.divides_files => {
                let len = bytes.len() as u64;
                (len > LEAST_DIVIDED && !portion.is_all()).then(|| portion.range(len))
            }
            _ => None,
        };
        if part.is_none() && !portion.has_middle() {
            return Ok(());
        }
        let member = Member {
            mark: Encoding::for_bom(&peeked.head).map(|(encoding, _)| encoding.name()),
            // The compiled `a.out` is nobody's answer.
            must_pair: claim.role == Role::Answer && looks != Some(Looks::Binary),
            part,
            ..self.member(entry)
        };
        let source = match peeked.source {
            // With no other input to occupy them, the workers are better off sharing this one.
            source @ Source::Packed(_) if member.is_alone => Source::Stream(source.into_stream()),
            source => source,
        };
        (self.visit)(match role {
            Role::Input => Found::Input(member, Ok(source)),
            Role::Answer => Found::Answer(member, Ok(source)),
            Role::Other => Found::Other(member.name),
        })
    }

    fn archive(
        &mut self,
        kind: Archive,
        entry: &Entry,
        source: Source<'static, '_>,
        portion: Portion,
    ) -> Result<(), Stop<E>> {
        // What is read once cannot be listed first, and an archive named like an input has been
        // given to one shard unopened.
        let is_divisible = !matches!(source, Source::Stream(_)) && entry.claim != Claim::INPUT;
        let portion = match portion {
            _ if is_divisible => portion,
            _ if portion.has_middle() => Portion::ALL,
            _ => return Ok(()),
        };
        if entry.depth == MOST_DEPTH {
            return Err(io::Error::other(format!(
                "archives are nested more than {MOST_DEPTH} deep"
            ))
            .into());
        }
        let buffered = |source: Source<'static, '_>| {
            source.into_bytes(MOST_BUFFERED_MB << 20).map_err(|error| match error.kind() {
                io::ErrorKind::FileTooLarge => io::Error::other(format!(
                    "a zip or 7z that is piped, compressed or inside another archive is limited to \
                     {MOST_BUFFERED_MB} MB; give it as a file of its own"
                )),
                _ => error,
            })
        };
        match kind {
            Archive::Zip => self.zip(entry, &buffered(source)?, portion),
            Archive::SevenZ => self.seven_z(entry, buffered(source)?, portion),
            Archive::Tar => self.tar(entry, source, portion),
            Archive::Rar => {
                let advice =
                    "RAR archives are not supported; unpack it, or repack it as zip, 7z or tar";
                Err(io::Error::other(advice).into())
            }
        }
    }
}
