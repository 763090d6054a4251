//! Writes containers.

use std::io::{Cursor, Write};

use sevenz_rust2::{ArchiveEntry, ArchiveWriter, SourceReader};
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use crate::Files;

pub type Archiver = fn(&Files) -> Vec<u8>;
pub type Compressor = fn(&[u8]) -> Vec<u8>;

/// Those that keep the natural order come first.
pub const ARCHIVERS: &[(&str, Archiver)] = &[
    ("zip", zip),
    ("stored zip", stored_zip),
    ("zip64", |files| zip_with(files, SimpleFileOptions::default().large_file(true))),
    ("tar", tar),
    ("7z", seven_z),
    ("solid 7z", solid_seven_z),
    ("tar.gz", |files| gzip(&tar(files))),
    ("tar.zst", |files| zstd(&tar(files))),
    ("tar.xz", |files| xz(&tar(files))),
];
pub const COMPRESSORS: &[(&str, Compressor)] =
    &[("gzip", gzip), ("zstd", zstd), ("xz", xz), ("bzip2", bzip2)];

pub fn zip(files: &Files) -> Vec<u8> {
    zip_with(files, SimpleFileOptions::default())
}

pub fn stored_zip(files: &Files) -> Vec<u8> {
    zip_with(files, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
}

fn zip_with(files: &Files, options: SimpleFileOptions) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name.as_str(), options).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn tar(files: &Files) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, name, &content[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

pub fn seven_z(files: &Files) -> Vec<u8> {
    let mut archive = seven_z_writer();
    for (name, content) in files {
        let content = Some(&content[..]).filter(|content| !content.is_empty());
        archive.push_archive_entry(ArchiveEntry::new_file(name), content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn solid_seven_z(files: &Files) -> Vec<u8> {
    let mut archive = seven_z_writer();
    let entries = files.iter().map(|(name, _)| ArchiveEntry::new_file(name)).collect();
    let contents = files.iter().map(|(_, content)| SourceReader::new(&content[..])).collect();
    archive.push_archive_entries(entries, contents).unwrap();
    archive.finish().unwrap().into_inner()
}

fn seven_z_writer() -> ArchiveWriter<Cursor<Vec<u8>>> {
    let mut archive = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    archive.set_content_methods(vec![
        sevenz_rust2::encoder_options::Lzma2Options::from_level(0).into(),
    ]);
    archive
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    // As `zstd --long=28` does, which a decoder refuses by default.
    encoder.window_log(28).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut encoder =
        lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Replaces every `from` with `to`, for what no writer agrees to write.
pub fn patch(mut bytes: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    let places: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(from)).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at..at + from.len()].copy_from_slice(to));
    bytes
}

/// Sets bytes at an offset in the last record of a zip's central directory.
pub fn patch_directory(mut zip: Vec<u8>, offset: usize, to: &[u8]) -> Vec<u8> {
    let record = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[record + offset..][..to.len()].copy_from_slice(to);
    zip
}
