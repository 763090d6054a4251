//! Tells compressed files and archives by their first bytes.

use super::Codec;

/// A file that holds other files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Compressed(Codec),
    Archive(Archive),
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
