//! Sparse members of POSIX tars, which `bsdtar` writes by default. The tar crate expands only those
//! of the GNU format.
//!
//! Such a member stores only the stretches that are not holes, and a map of where they belong. The
//! forms are those of the GNU tar manual's "Storing Sparse Files": in versions 0.0 and 0.1 the map
//! is in the member's extended header, and in 1.0 it comes before the data.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;

const BLOCK: usize = 512;

/// What the extended header says of a sparse member.
#[derive(Debug, Default)]
pub struct Sparse {
    /// Its real name, where the header has a stand-in.
    pub name: Option<Vec<u8>>,
    /// Its length with the holes.
    pub len: u64,
    /// The offset and the length of each stretch in turn, or `None` if they come before the data.
    map: Option<Vec<u64>>,
}

impl Sparse {
    pub fn of(member: &mut tar::Entry<'_, impl Read>) -> io::Result<Option<Self>> {
        let mut sparse = None::<Self>;
        for record in member.pax_extensions()?.into_iter().flatten().flatten() {
            let Some(key) = record.key_bytes().strip_prefix(b"GNU.sparse.") else { continue };
            let (sparse, value) = (sparse.get_or_insert_default(), record.value_bytes());
            match key {
                b"name" => sparse.name = Some(value.into()),
                b"size" | b"realsize" => sparse.len = number(value)?,
                b"map" | b"offset" | b"numbytes" => {
                    for value in value.split(|&byte| byte == b',') {
                        sparse.map.get_or_insert_default().push(number(value)?);
                    }
                }
                _ => {}
            }
        }
        Ok(sparse)
    }

    /// The member's content with its holes filled, from what the archive stores of it.
    pub fn expand<R: Read>(self, mut stored: R) -> io::Result<Expanded<R>> {
        let map = match self.map {
            Some(map) => map,
            None => read_map(&mut stored)?,
        };
        let stretch = |&[offset, len]: &[u64; 2]| offset..offset.saturating_add(len);
        let stretches = map.as_chunks().0.iter().map(stretch).collect();
        Ok(Expanded { stored, stretches, position: 0, len: self.len })
    }
}

/// Reads the count of stretches and then their numbers, one a line, in whole blocks.
fn read_map(stored: &mut impl Read) -> io::Result<Vec<u64>> {
    let (mut numbers, mut line) = (Vec::new(), Vec::new());
    loop {
        let mut block = [0; BLOCK];
        stored.read_exact(&mut block)?;
        for byte in block {
            if byte != b'\n' && line.len() < BLOCK {
                line.push(byte);
                continue;
            }
            numbers.push(number(&std::mem::take(&mut line))?);
            if (numbers.len() - 1) as u64 == numbers[0].saturating_mul(2) {
                return Ok(numbers.split_off(1));
            }
        }
    }
}

fn number(text: &[u8]) -> io::Result<u64> {
    let number = str::from_utf8(text).ok().and_then(|text| text.parse().ok());
    number.ok_or_else(|| io::Error::other("the map of a sparse member is malformed"))
}

/// A sparse member's content. See [`Sparse::expand`].
pub struct Expanded<R> {
    stored: R,
    /// The stored stretches that are still to come.
    stretches: VecDeque<Range<u64>>,
    position: u64,
    len: u64,
}

impl<R: Read> Read for Expanded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.stretches.front().is_some_and(|stretch| stretch.end <= self.position) {
            self.stretches.pop_front();
        }
        let next = self.stretches.front().cloned().unwrap_or(self.len..self.len);
        let is_in_hole = self.position < next.start;
        let end = if is_in_hole { next.start } else { next.end };
        let room = end.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let len = if is_in_hole {
            buffer[..room].fill(0);
            room
        } else {
            self.stored.read(&mut buffer[..room])?
        };
        self.position += len as u64;
        Ok(len)
    }
}
