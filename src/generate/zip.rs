//! Packs a suite's files into a zip archive. They are compressed beforehand, on any thread.

use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchiveWriter};

/// Random digits hold few repeats, so a higher level would search longer and gain little.
const COMPRESSION: Compression = Compression::new(2);
/// The start of 1980 in Unix time, which is the earliest date that a zip can hold.
const ZIP_EPOCH: i64 = 315_532_800;

/// A file's content, ready to be added to an archive.
pub struct Deflated {
    pub bytes: Vec<u8>,
    checksum_and_size: DataDescriptorOutput,
}

impl Deflated {
    pub fn new(text: &[u8]) -> io::Result<Self> {
        let mut encoder = DeflateEncoder::new(Vec::new(), COMPRESSION);
        encoder.write_all(text)?;
        let checksum_and_size = DataDescriptorOutput::new(crc32fast::hash(text), text.len() as u64);
        Ok(Self { bytes: encoder.finish()?, checksum_and_size })
    }
}

/// A zip whose dates are fixed, so that the same files always give the same bytes.
pub struct ZipWriter<W: Write>(ZipArchiveWriter<BufWriter<W>>);

impl<W: Write> ZipWriter<W> {
    pub fn new(output: W) -> Self {
        Self(ZipArchiveWriter::new(BufWriter::new(output)))
    }

    pub fn add(&mut self, name: &str, content: Deflated) -> io::Result<()> {
        let member = self.0.new_file(name).compression_method(CompressionMethod::DEFLATE);
        let member = member.last_modified(UtcDateTime::from_unix(ZIP_EPOCH));
        let (mut entry, _) = member.start().map_err(io::Error::other)?;
        entry.write_all(&content.bytes)?;
        entry.finish(content.checksum_and_size).map(drop).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<W> {
        Ok(self.0.finish().map_err(io::Error::other)?.into_inner()?)
    }
}
