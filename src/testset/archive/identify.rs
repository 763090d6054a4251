//! Archives that their first bytes do not give away, and names that promise one in vain.

use std::io;

use super::{buffered, seven_z, split, zip};
use crate::input::{Archive, Source};
use crate::testset::claim::Claim;
use crate::testset::content::{Content, Opened};
use crate::testset::entry::Entry;
use crate::testset::names;
use crate::testset::words::Role;

/// Corrects what a file seemed to hold: a self-extracting archive starts like a program.
///
/// # Errors
///
/// If it is named like a container, but is neither one nor a test.
pub fn identify<'r>(
    entry: &Entry,
    mut opened: Opened<'r>,
    content: Content,
) -> io::Result<(Opened<'r>, Content)> {
    let name = entry.name.as_bytes();
    let promises_archive = names::is_named_like_archive(name);
    let is_test = matches!(content, Content::Case | Content::Answer);
    // A pipe or a member is unpacked whole for this only if it is meant as an archive.
    let is_worth_a_look = match (content, &opened.source) {
        (Content::Archive(_), _) => return Ok((opened, content)),
        // The last part of a split zip starts in the middle of a member, which may be a test.
        (_, Source::Bytes(_)) if promises_archive => true,
        (Content::Executable | Content::Binary, Source::Bytes(_)) => {
            entry.claim.role != Role::Answer
        }
        (Content::Executable, _) if entry.is_given => true,
        _ => promises_archive && !is_test,
    };
    if is_worth_a_look {
        let bytes = buffered(opened.source)?;
        let appended = match seven_z::find_start(&bytes) {
            Some(start) => Some((Archive::SevenZ, bytes.slice(start..bytes.len()))),
            None => zip::ends_like_one(&bytes).then(|| (Archive::Zip, bytes.clone())),
        };
        if let Some((kind, archive)) = appended {
            return Ok((
                Opened { source: Source::Bytes(archive), ..opened },
                Content::Archive(kind),
            ));
        }
        opened.source = Source::Bytes(bytes);
    }
    if names::is_named_like_part(name) {
        return Err(split());
    }
    let promises_compression = names::is_named_like_container(name)
        && !opened.was_compressed
        && entry.claim == Claim::UNKNOWN;
    if !is_test && (promises_archive || promises_compression) {
        let fault = if opened.head.is_empty() { "is empty" } else { "is none that can be read" };
        return Err(io::Error::other(format!("it is named like a container, but {fault}")));
    }
    Ok((opened, content))
}
