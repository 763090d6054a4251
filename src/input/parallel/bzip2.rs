//! Finds the blocks of a bzip2 file.
//!
//! A *stream* is a header of four bytes, blocks, and an end. Each block starts with a *mark* of 48
//! bits and a checksum. The end is another mark, and a checksum of those checksums. Nothing gives a
//! block's length, and marks start at any bit, so they have to be searched for. Should a block hold
//! a mark by chance, the two parts fail to unpack.

use super::{MAX_UNPACKED_BYTES, release_pages};
use crate::input::Bytes;

const BLOCK_MARK: u64 = 0x3141_5926_5359;
const END_MARK: u64 = 0x1772_4538_5090;
const MARK_BITS: u64 = 48;
const CHECKSUM_BITS: u64 = 32;

/// Each block as a file of its own, or `None` where the file is not as it should be.
pub struct Blocks {
    packed: Bytes<'static>,
    /// The next bit to read.
    at: u64,
    /// Within a stream, its header and the checksum of its blocks so far.
    stream: Option<([u8; 4], u32)>,
}

impl Blocks {
    pub fn new(packed: Bytes<'static>) -> Self {
        Self { packed, at: 0, stream: None }
    }

    /// Reads a header, a block or an end. It gives nothing for a header or an end.
    fn read_part(&mut self) -> Option<Vec<u8>> {
        let Some((header, so_far)) = &mut self.stream else {
            let header @ [b'B', b'Z', b'h', b'1'..=b'9'] =
                *self.packed[byte_of(self.at)..].first_chunk()?
            else {
                return None;
            };
            self.stream = Some((header, 0));
            self.at += 8 * header.len() as u64;
            return Some(Vec::new());
        };
        let start = self.at;
        let checksum = bits(&self.packed, start + MARK_BITS, CHECKSUM_BITS)? as u32;
        match bits(&self.packed, start, MARK_BITS)? {
            BLOCK_MARK => {
                *so_far = so_far.rotate_left(1) ^ checksum;
                self.at = next_mark(&self.packed, start + MARK_BITS + CHECKSUM_BITS)?;
                let file = wrap(*header, &self.packed, start, self.at, checksum);
                release_pages(&self.packed, byte_of(start), byte_of(self.at));
                file
            }
            END_MARK if checksum == *so_far => {
                // Zeros may follow, as the ordinary decoder allows.
                let end = byte_of(start + MARK_BITS + CHECKSUM_BITS + 7);
                let zeros = self.packed[end..].iter().take_while(|&&byte| byte == 0).count();
                (self.at, self.stream) = (8 * (end + zeros) as u64, None);
                Some(Vec::new())
            }
            _ => None,
        }
    }
}

impl Iterator for Blocks {
    type Item = Option<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.stream.is_some() || byte_of(self.at) < self.packed.len()).then(|| self.read_part())
    }
}

fn byte_of(bit: u64) -> usize {
    (bit / 8) as usize
}

/// The `count` bits from `start` on. A byte's highest bit comes first.
fn bits(packed: &[u8], start: u64, count: u64) -> Option<u64> {
    let bytes = packed.get(byte_of(start)..byte_of(start + count + 7))?;
    let all = bytes.iter().fold(0, |all, &byte| all << 8 | u64::from(byte));
    Some((all >> ((start + count).wrapping_neg() % 8)) & ((1 << count) - 1))
}

/// The first bit, from `from` on, at which a mark starts.
fn next_mark(packed: &[u8], from: u64) -> Option<u64> {
    /// For the two bytes after that in which a mark starts, and each value that they may have, a
    /// bit for each mark and each start within a byte that gives this value.
    static STARTS: [[u16; 256]; 2] = {
        let mut starts = [[0; _]; _];
        let mut start = 0;
        while start < 16 {
            let bytes = ([BLOCK_MARK, END_MARK][start / 8] << (16 - start % 8)).to_be_bytes();
            starts[0][bytes[1] as usize] |= 1 << start;
            starts[1][bytes[2] as usize] |= 1 << start;
            start += 1;
        }
        starts
    };
    let triples = packed.get(byte_of(from)..)?.windows(3).take(MAX_UNPACKED_BYTES as usize);
    (from / 8..)
        .zip(triples)
        .filter(|(_, bytes)| {
            STARTS[0][usize::from(bytes[1])] & STARTS[1][usize::from(bytes[2])] != 0
        })
        .flat_map(|(byte, _)| (8 * byte).max(from)..8 * byte + 8)
        .find(|&start| matches!(bits(packed, start, MARK_BITS), Some(BLOCK_MARK | END_MARK)))
}

/// A stream of the one block in the bits `start..end`, which a mark follows.
fn wrap(header: [u8; 4], packed: &[u8], start: u64, end: u64, checksum: u32) -> Option<Vec<u8>> {
    let (whole_bytes, odd_bits) = (byte_of(end - start), (end - start) % 8);
    let pairs = packed[byte_of(start)..][..=whole_bytes].windows(2);
    let mut file = header.to_vec();
    file.extend(
        pairs.map(|pair| (u16::from_be_bytes([pair[0], pair[1]]) >> (8 - start % 8)) as u8),
    );
    // The odd bits, the end and the zeros that fill its last byte are put at the top of one word.
    let with_mark = bits(packed, end - odd_bits, odd_bits)? << MARK_BITS | END_MARK;
    let ending = u128::from(with_mark) << CHECKSUM_BITS | u128::from(checksum);
    let ending_bits = odd_bits + MARK_BITS + CHECKSUM_BITS;
    file.extend(&(ending << (128 - ending_bits)).to_be_bytes()[..byte_of(ending_bits + 7)]);
    Some(file)
}
