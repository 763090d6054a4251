//! Packs a suite's files into a zip archive, compressing them in parallel.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchiveWriter};

use super::suite::SuiteFile;
use crate::support::workers::Workers;

/// Random digits hold few repeats, so a higher level would search longer and gain little.
const COMPRESSION: Compression = Compression::new(2);
/// The start of 1980 in Unix time, which is the earliest date that a zip can hold.
const ZIP_EPOCH: i64 = 315_532_800;

/// Writes a zip of `files`. Their dates are fixed, so the same files always give the same bytes.
///
/// # Errors
///
/// If `output` fails.
pub fn write_zip(files: &[SuiteFile], workers: &Workers, output: impl Write) -> io::Result<()> {
    let mut zip = ZipArchiveWriter::new(output);
    let add = |member: io::Result<Member<'_>>| {
        let member = member?;
        let (mut entry, _) = zip
            .new_file(member.name)
            .compression_method(CompressionMethod::DEFLATE)
            .last_modified(UtcDateTime::from_unix(ZIP_EPOCH))
            .start()?;
        entry.write_all(&member.deflated)?;
        entry.finish(member.checksum_and_size).map(drop)
    };
    let added = workers.in_order(
        |_| 0,
        add,
        |window| files.iter().try_for_each(|file| window.submit(move || Member::compress(file))),
    );
    added.and_then(|()| zip.finish()).map_err(io::Error::other)?.flush()
}

/// A file that is ready to be added to the archive.
struct Member<'a> {
    name: &'a str,
    deflated: Vec<u8>,
    checksum_and_size: DataDescriptorOutput,
}

impl<'a> Member<'a> {
    fn compress(file: &'a SuiteFile) -> io::Result<Self> {
        let mut encoder = DeflateEncoder::new(Vec::new(), COMPRESSION);
        encoder.write_all(&file.text)?;
        let checksum = crc32fast::hash(&file.text);
        Ok(Self {
            name: &file.name,
            deflated: encoder.finish()?,
            checksum_and_size: DataDescriptorOutput::new(checksum, file.text.len() as u64),
        })
    }
}
