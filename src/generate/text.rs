//! Cases and answers as the text of a judge's files.

use crate::game::{CaseCount, Spec};
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;

/// The text of a file of these cases, which lie back to back, in the statement's exact layout.
///
/// ```
/// use grundy::{game::Solve, games::forest::ForestGame, generate::file_text};
///
/// assert_eq!(file_text(ForestGame.spec(), &[2, 1, 1, 2, 5, 0])?, b"2\n2 1\n1 2\n5 0\n");
/// # Ok::<(), grundy::memory::OutOfMemory>(())
/// ```
///
/// # Errors
///
/// If memory runs out.
pub fn file_text(spec: &Spec, cases: &[u32]) -> Result<Vec<u8>, OutOfMemory> {
    let mut text = first_line(spec, spec.cases(cases).count() as u64).into_bytes();
    let start = text.len();
    text.try_reserve(room_for(cases))?;
    text.resize(start + room_for(cases), 0);
    let len = write_cases(spec, cases, &mut text[start..]);
    text.truncate(start + len);
    Ok(text)
}

/// The text of the answers to cases of these values.
pub fn answers_text(spec: &Spec, values: &[Nimber]) -> String {
    values.iter().flat_map(|&value| [spec.winner(value), "\n"]).collect()
}

/// What a file of this many cases starts with, which may be nothing.
pub(super) fn first_line(spec: &Spec, cases: u64) -> String {
    match spec.case_count {
        CaseCount::Required => format!("{cases}\n"),
        CaseCount::Optional => String::new(),
    }
}

/// The bytes that the lines of these cases take.
pub(super) fn length_of(cases: &[u32]) -> u64 {
    cases.iter().map(|&number| u64::from(number.max(1).ilog10()) + 2).sum()
}

/// The bytes that [`write_cases`] may touch.
pub(super) fn room_for(cases: &[u32]) -> usize {
    let widest = cases.iter().fold(0, |all, number| all | number);
    cases.len() * length_of(&[widest]) as usize + size_of::<u128>()
}

/// Writes the lines of cases that lie back to back, and returns their length.
pub(super) fn write_cases(spec: &Spec, cases: &[u32], text: &mut [u8]) -> usize {
    let mut at = 0;
    for case in spec.cases(cases) {
        let (header, items) = case.split_at(spec.header.len());
        at = write_lines(header, header.len(), text, at);
        at = write_lines(items, spec.item.len(), text, at);
    }
    at
}

#[inline]
fn write_lines(numbers: &[u32], per_line: usize, text: &mut [u8], mut at: usize) -> usize {
    let mut column = 0;
    for &number in numbers {
        column += 1;
        let separator = if column == per_line { b'\n' } else { b' ' };
        column = if column == per_line { 0 } else { column };
        let (bytes, len) = spell(number, separator);
        *text[at..].first_chunk_mut().expect("the text has the room for it") = bytes;
        at += len;
    }
    at
}

/// A number's digits and then `separator`, with their length. Shuffled labels have no pattern in
/// their lengths, so unlike `itoa` this does not branch on them.
#[inline]
fn spell(number: u32, separator: u8) -> ([u8; 16], usize) {
    /// The four digits of each number below 10,000, as values, the first in the lowest byte.
    static DIGITS: [u32; 10_000] = {
        let (mut table, mut number) = ([0; 10_000], 1);
        while number < table.len() {
            table[number] = table[number / 10] >> 8 | (number as u32 % 10) << 24;
            number += 1;
        }
        table
    };
    let group = |divisor: u32| u128::from(DIGITS[(number / divisor % 10_000) as usize]);
    let digits = group(100_000_000) | group(10_000) << 32 | group(1) << 64;
    let zeros = (digits | 1 << 88).trailing_zeros() / 8;
    let padded =
        digits | u128::from_le_bytes(*b"000000000000\0\0\0\0") | u128::from(separator) << 96;
    ((padded >> (8 * zeros)).to_le_bytes(), 13 - zeros as usize)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn numbers_are_spelt_as_the_standard_library_does() {
        let mut rng = Rng::new(0, 0);
        let edges = (0..10).flat_map(|power| [10_u32.pow(power) - 1, 10_u32.pow(power)]);
        for number in edges.chain([u32::MAX]).chain((0..9999).map(|_| rng.magnitude(0, u32::MAX))) {
            let (bytes, len) = spell(number, b' ');
            assert_eq!(bytes[..len], *format!("{number} ").as_bytes());
            assert_eq!(length_of(&[number]), len as u64);
        }
    }
}
