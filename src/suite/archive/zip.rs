//! Zip archives, whose members the workers inflate side by side.

use std::io::{self, BufRead, ErrorKind, Read};

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::{Entry, Portion, Stop, Stored, Walker, encrypted, link_target};
use crate::input::{Bytes, Checked, Codec, Packed, Reader, Source, Stream, damage};

const FORMAT: &str = "zip";
const LONGEST_LINK: u64 = 4 << 10;

/// What the central directory says of a member.
#[derive(Clone, Copy)]
struct Record {
    wayfinder: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    crc: u32,
}

impl<E> Walker<'_, E> {
    pub(in crate::suite) fn zip(
        &mut self,
        archive: &Entry,
        bytes: &Bytes<'static>,
        portion: Portion,
    ) -> Result<(), Stop<E>> {
        let zip = ZipArchive::from_slice(bytes).map_err(explain)?;
        let mut listing = Vec::new();
        for header in zip.entries() {
            let header = header.map_err(explain)?;
            if header.flags().is_encrypted() {
                return Err(encrypted().into());
            }
            let path = header.file_path().as_bytes();
            let is_folder = matches!(path, [.., b'/' | b'\\']);
            let entry = archive.member(path, header.uncompressed_size_hint());
            let Some(entry) = entry.filter(|_| !is_folder) else { continue };
            let (wayfinder, method) = (header.wayfinder(), header.compression_method());
            let record = Record { wayfinder, method, crc: header.crc32() };
            let stored = match header.mode().is_symlink() {
                true => {
                    let target = record.open(&zip).and_then(|link| link.into_bytes(LONGEST_LINK));
                    Stored::Link(
                        target.map(|target| link_target(path, &target)).unwrap_or_default(),
                    )
                }
                false => Stored::File(record),
            };
            listing.push((entry, stored));
        }
        self.members((archive, bytes), listing, portion, |record| record.open(&zip))
    }
}

impl Record {
    fn open(self, zip: &ZipSliceArchive<&Bytes<'static>>) -> io::Result<Source<'static, 'static>> {
        let (start, end) = zip.get_entry(self.wayfinder).map_err(explain)?.compressed_data_range();
        let data = zip.get_ref().slice(start as usize..end as usize);
        let len = self.wayfinder.uncompressed_size_hint();
        let check = move |reader| Checked::new(FORMAT, reader).with_len(len).with_crc(self.crc);
        let decoder: fn(Reader<'static>) -> Box<dyn Read> = match self.method {
            _ if data.is_empty() => |data| Box::new(data),
            CompressionMethod::STORE => {
                return check_stored(&data, self.crc).map(|()| Source::Bytes(data));
            }
            CompressionMethod::DEFLATE => {
                |data| Box::new(flate2::bufread::DeflateDecoder::new(data))
            }
            CompressionMethod::DEFLATE64 => {
                |data| Box::new(deflate64::Deflate64Decoder::with_buffer(data))
            }
            CompressionMethod::BZIP2 => |data| Codec::Bzip2.decoder(data),
            CompressionMethod::ZSTD => |data| Codec::Zstd.decoder(data),
            CompressionMethod::XZ => |data| Codec::Xz.decoder(data),
            method => {
                let reason = format!("its method is {method}; repack it with Deflate");
                return Err(damage(FORMAT, io::Error::new(ErrorKind::Unsupported, reason)));
            }
        };
        let open = move || Stream::new(check(decoder(Reader::new(data.clone())))).with_checksum();
        Ok(Source::Packed(Packed::new(len, open)))
    }
}

/// Sums a stored member where it lies.
fn check_stored(data: &Bytes<'_>, crc: u32) -> io::Result<()> {
    let (mut reader, mut hasher) = (Reader::new(data.clone()), crc32fast::Hasher::new());
    while let piece @ [_, ..] = reader.fill_buf()? {
        hasher.update(piece);
        let len = piece.len();
        reader.consume(len);
    }
    match hasher.finalize() == crc {
        true => Ok(()),
        false => Err(damage(FORMAT, io::Error::other("bad checksum"))),
    }
}

fn explain(error: rawzip::Error) -> io::Error {
    use rawzip::ErrorKind::{Eof, MissingEndOfCentralDirectory};
    match error.kind() {
        Eof | MissingEndOfCentralDirectory => damage(FORMAT, ErrorKind::UnexpectedEof.into()),
        _ => damage(FORMAT, io::Error::other(error)),
    }
}
