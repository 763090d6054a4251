//! Tells containers by their first bytes, and undoes compression.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

use super::{Checked, Packed, Reader, Source, Stream};

/// What a compressed file is guessed to grow by. Digits shrink to between a half and a third.
const USUAL_RATIO: u64 = 3;
const READ_BYTES: usize = 128 << 10;

/// A file that holds other files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Compressed(Codec),
    Archive(Archive),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Archive {
    Zip,
    SevenZ,
    Tar,
    Rar,
}

impl Container {
    /// The container that starts with `head`, if any does.
    pub fn of(head: &[u8]) -> Option<Self> {
        Some(match head {
            [0x1f, 0x8b, ..] => Self::Compressed(Codec::Gzip),
            // The second is a skippable frame, with which `pzstd` starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Self::Compressed(Codec::Zstd)
            }
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Self::Compressed(Codec::Xz),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Self::Compressed(Codec::Bzip2),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..] => {
                Self::Archive(Archive::Zip)
            }
            [b'7', b'z', 0xbc, 0xaf, 0x27, 0x1c, ..] => Self::Archive(Archive::SevenZ),
            [b'R', b'a', b'r', b'!', 0x1a, 7, ..] => Self::Archive(Archive::Rar),
            _ if is_tar(head) => Self::Archive(Archive::Tar),
            _ => return None,
        })
    }
}

fn is_tar(head: &[u8]) -> bool {
    // The oldest format has no magic number, only a checksum. Any name ends in a NUL.
    let has_checksum = |block: &[u8]| {
        let header = tar::Header::from_byte_slice(block);
        let mut summed = header.clone();
        summed.set_cksum();
        header.cksum().is_ok_and(|sum| summed.cksum().is_ok_and(|right| right == sum))
    };
    matches!(head.get(257..263), Some(b"ustar\0" | b"ustar "))
        || head.get(..512).is_some_and(|block| block[99] == 0 && has_checksum(block))
}

impl Codec {
    /// What `source` holds.
    pub fn unpack<'r>(self, source: Source<'static, 'r>) -> Source<'static, 'r> {
        let from_stream = move |stream| self.unpack_stream(stream);
        match source {
            Source::Stream(stream) => Source::Stream(self.unpack_stream(stream)),
            Source::Bytes(bytes) => {
                Source::Packed(Packed::new(bytes.len() as u64 * USUAL_RATIO, move || {
                    Stream::new(self.checked_decoder(Reader::new(bytes.clone()))).with_checksum()
                }))
            }
            Source::Packed(packed) => {
                let len_hint = packed.len_hint().saturating_mul(USUAL_RATIO);
                Source::Packed(Packed::new(len_hint, move || from_stream(packed.open())))
            }
        }
    }

    fn unpack_stream(self, stream: Stream<'_>) -> Stream<'_> {
        let buffered = |reader| BufReader::with_capacity(READ_BYTES, reader);
        stream.map(|reader| self.checked_decoder(buffered(reader))).with_checksum()
    }

    fn checked_decoder<'r>(self, reader: impl BufRead + 'r) -> impl Read + 'r {
        let name = match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Xz => "xz",
            Self::Bzip2 => "bzip2",
        };
        Checked::new(name, self.decoder(reader))
    }

    /// Reads every member, frame or stream, as each format's own tool does.
    pub fn decoder<'r>(self, reader: impl BufRead + 'r) -> Box<dyn Read + 'r> {
        match self {
            Self::Gzip => Box::new(GzipMembers(Some(GzDecoder::new(reader)))),
            Self::Xz => Box::new(lzma_rust2::XzReader::new(reader, true)),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(reader)),
            Self::Zstd => match zstd_decoder(reader) {
                Ok(decoder) => Box::new(decoder),
                Err(error) => Box::new(Failing(error.kind())),
            },
        }
    }
}

/// Unlike the library's own, it passes over the zeros with which BSD tar pads what it pipes.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let len = member.read(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            let rest = member.get_mut().fill_buf()?;
            match rest.iter().take_while(|&&byte| byte == 0).count() {
                0 if rest.is_empty() => break,
                0 => self.0 = self.0.take().map(|member| GzDecoder::new(member.into_inner())),
                zeros => member.get_mut().consume(zeros),
            }
        }
        Ok(0)
    }
}

fn zstd_decoder(reader: impl BufRead) -> io::Result<impl Read> {
    let mut decoder = zstd::Decoder::with_buffer(reader)?;
    // The largest window that `zstd --long` writes.
    decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
    Ok(decoder)
}

struct Failing(io::ErrorKind);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(self.0.into())
    }
}
