//! Tells containers by their first bytes, and undoes compression.

use std::io::{self, BufRead, BufReader, Read};

use bzip2::bufread::BzDecoder;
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
    pub fn decoder<'r, R: BufRead + 'r>(self, reader: R) -> Box<dyn Read + 'r> {
        match self {
            Self::Gzip => Box::new(Members::<GzDecoder<R>>::new(reader)),
            Self::Bzip2 => Box::new(Members::<BzDecoder<R>>::new(reader)),
            Self::Zstd => Box::new(Members::<zstd::Decoder<'static, R>>::new(reader)),
            // Zeros between and after its streams are part of this format.
            Self::Xz => Box::new(lzma_rust2::XzReader::new(reader, true)),
        }
    }
}

/// A decoder that stops at the end of one member, and gives its input back.
trait MemberDecoder: Read + Sized {
    type Input: BufRead;

    fn start(input: Self::Input) -> io::Result<Self>;
    fn into_input(self) -> Self::Input;
}

impl<R: BufRead> MemberDecoder for GzDecoder<R> {
    type Input = R;

    fn start(input: R) -> io::Result<Self> {
        Ok(Self::new(input))
    }

    fn into_input(self) -> R {
        self.into_inner()
    }
}

impl<R: BufRead> MemberDecoder for BzDecoder<R> {
    type Input = R;

    fn start(input: R) -> io::Result<Self> {
        Ok(Self::new(input))
    }

    fn into_input(self) -> R {
        self.into_inner()
    }
}

impl<R: BufRead> MemberDecoder for zstd::Decoder<'static, R> {
    type Input = R;

    fn start(input: R) -> io::Result<Self> {
        let mut decoder = Self::with_buffer(input)?.single_frame();
        // The largest window that `zstd --long` writes.
        decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
        Ok(decoder)
    }

    fn into_input(self) -> R {
        self.into_inner()
    }
}

/// Decodes one member after another. Unlike the libraries' own readers, it passes over the zeros
/// with which BSD tar pads what it pipes.
enum Members<D: MemberDecoder> {
    Between(D::Input),
    Inside(D),
    Ended,
}

impl<D: MemberDecoder> Members<D> {
    fn new(input: D::Input) -> Self {
        Self::Between(input)
    }
}

impl<D: MemberDecoder> Read for Members<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let has_more = match self {
                Self::Inside(decoder) => match decoder.read(buffer)? {
                    0 if !buffer.is_empty() => true,
                    len => return Ok(len),
                },
                Self::Between(input) => skip_zeros(input)?,
                Self::Ended => return Ok(0),
            };
            *self = match std::mem::replace(self, Self::Ended) {
                Self::Inside(decoder) => Self::Between(decoder.into_input()),
                Self::Between(input) if has_more => Self::Inside(D::start(input)?),
                _ => Self::Ended,
            };
        }
    }
}

/// Consumes zero bytes, and tells whether anything follows them.
pub fn skip_zeros(input: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let rest = input.fill_buf()?;
        match rest.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!rest.is_empty()),
            zeros => input.consume(zeros),
        }
    }
}
