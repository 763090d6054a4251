//! The scanner's fast path, for text that holds only digits, spaces, tabs and line ends.
//!
//! Parsing a byte at a time is slow: each digit waits for the one before it, and the end of each
//! number is a branch that cannot be predicted. So the text is cut into *chunks* of 2 KB, and each
//! chunk into *windows* of 64 bytes, so that a window has a bit for each byte in one `u64`. A chunk
//! then goes through four loops, in none of which a number waits for another:
//!
//! 1. [`classify`] marks the digits of each window.
//! 2. [`find_ends`] marks the byte just after each number.
//! 3. [`gather`] copies the bytes before each of those into a *record* of a fixed size.
//! 4. [`combine`] turns whole vectors of records into values. Within a record, it keeps only the
//!    digits after the last byte that is not one.
//!
//! The longest number in a chunk decides the size of all its records: four bytes, eight, or eight
//! and another four. With `_` for a space:
//!
//! ```text
//! text       7_42_31415_
//! digits     10110111110
//! ends       01001000001
//!
//! record     _______7    ____7_42    42_31415
//! number            7          42       31415
//! ```
//!
//! A chunk with any other byte, or with too large a number, is left to the slow path in `tokens`.

mod combine;
mod gather;

use fearless_simd::prelude::*;

use self::combine::combine;
use self::gather::{Records, gather};
use super::Scan;
use crate::support::simd::has_byte_shuffle;

/// The bytes in a window.
const WINDOW: usize = u64::BITS as usize;
/// The windows in a chunk.
const WINDOWS: usize = 32;
/// The bytes in a chunk. The fast path takes or refuses this many at a time.
pub const CHUNK: usize = WINDOW * WINDOWS;

/// The last window of the chunk before, in which a number may start, and then the chunk itself.
type Chunk = [u8; WINDOW + CHUNK];

/// Appends the numbers of `text` to `numbers`, and counts them and the line ends in `found`. The
/// text must not start inside a word.
///
/// Returns `None` if it read all of the text. Otherwise it returns the offset of the first chunk
/// that needs the slow path, and has taken only the numbers that end before that.
#[inline(always)]
pub fn scan<S: Simd>(simd: S, text: &[u8], numbers: &mut [u32], found: &mut Scan) -> Option<usize> {
    let mut padded = [0; WINDOW + CHUNK];
    let mut records = Records::new();
    // Both a chunk and its masks of digits start with the last window of the chunk before.
    let mut digits = [0; 1 + WINDOWS];
    let mut ends = [0; WINDOWS];
    for offset in (0..=text.len()).step_by(CHUNK) {
        let (chunk, windows) =
            match text.get(offset.wrapping_sub(WINDOW)..).and_then(<[u8]>::first_chunk) {
                Some(chunk) => (chunk, WINDOWS),
                None => pad(text, offset, &mut padded),
            };
        digits[0] = digits[WINDOWS];
        let Some(line_ends) = classify(simd, chunk, &mut digits[1..=windows]) else {
            return Some(offset);
        };
        let out = &mut numbers[found.numbers..];
        let ends = &mut ends[..windows];
        let count = match find_ends(&digits, ends) {
            4 => convert::<S, 4>(simd, chunk, ends, &mut records, out),
            8 => convert::<S, 8>(simd, chunk, ends, &mut records, out),
            _ => convert::<S, 12>(simd, chunk, ends, &mut records, out),
        };
        let Some(count) = count else { return Some(offset) };
        found.numbers += count;
        found.line_ends += u64::from(line_ends);
    }
    None
}

/// Copies the first or the last chunk of the text, with spaces for the bytes that lie outside it.
/// Returns the copy, and how many of its windows it takes for a space to follow the last number.
#[cold]
fn pad<'a>(text: &[u8], offset: usize, padded: &'a mut Chunk) -> (&'a Chunk, usize) {
    let present = &text[offset.saturating_sub(WINDOW)..text.len().min(offset + CHUNK)];
    let windows = (text.len() + 1 - offset).div_ceil(WINDOW).min(WINDOWS);
    padded[..WINDOW + windows * WINDOW].fill(b' ');
    padded[WINDOW.saturating_sub(offset)..][..present.len()].copy_from_slice(present);
    (padded, windows)
}

/// A window of a chunk, after the one before it.
#[inline(always)]
fn window_pair(chunk: &Chunk, window: usize) -> &[u8; 2 * WINDOW] {
    // The remainder changes nothing, but removes the bounds checks.
    chunk[window % WINDOWS * WINDOW..].first_chunk().expect("a chunk is whole windows")
}

/// Writes a mask of the digits in each window, and returns the count of line ends. Returns `None`
/// if some byte is neither a digit nor a blank.
#[inline(always)]
fn classify<S: Simd>(simd: S, chunk: &Chunk, masks: &mut [u64]) -> Option<u32> {
    let mut other_bytes = S::u8s::splat(simd, 0);
    let mut line_ends = 0;
    for (window, mask) in masks.iter_mut().enumerate().take(WINDOWS) {
        let pair = window_pair(chunk, window);
        let (mut digits, mut ends) = (0, 0);
        for at in (0..WINDOW).step_by(S::u8s::LEN) {
            let bytes = S::u8s::from_slice(simd, &pair[WINDOW + at..][..S::u8s::LEN]);
            let before = S::u8s::from_slice(simd, &pair[WINDOW + at - 1..][..S::u8s::LEN]);
            let zero_if_digit = (bytes - b'0').saturating_sub(9);
            other_bytes |= zero_if_digit.min(zero_if_blank(simd, bytes));
            // Any other byte that passes this test spoils the chunk anyway.
            digits |= bytes.cast_signed().simd_gt(b' ' as i8).to_bitmask() << at;
            // A CRLF counts once, at its CR.
            let is_lone_lf = bytes.simd_eq(b'\n') & !before.simd_eq(b'\r');
            ends |= (bytes.simd_eq(b'\r') | is_lone_lf).to_bitmask() << at;
        }
        *mask = digits;
        line_ends += ends.count_ones();
    }
    other_bytes.simd_eq(0).all_true().then_some(line_ends)
}

/// A vector that is 0 exactly where `bytes` has a blank.
#[inline(always)]
fn zero_if_blank<S: Simd>(simd: S, bytes: S::u8s) -> S::u8s {
    if !has_byte_shuffle(simd) {
        return (bytes ^ b' ').min(bytes ^ b'\t').min(bytes ^ b'\n').min(bytes ^ b'\r');
    }
    // Each of the four blanks is at the index of its own low four bits. So a byte is a blank
    // exactly if looking up its low four bits gives the byte back.
    const BLANKS: &[u8; 16] = b" \0\0\0\0\0\0\0\0\t\n\0\0\r\0\0";
    let blanks = S::u8s::from_fn(simd, |at| BLANKS[at % BLANKS.len()]);
    blanks.swizzle_dyn_within_blocks(bytes & 0xf) ^ bytes
}

/// Writes a mask for each window of the bytes that come just after a number. Returns how long
/// the records must be: 4, 8 or 12 bytes.
#[inline(always)]
fn find_ends(digits: &[u64; 1 + WINDOWS], ends: &mut [u64]) -> usize {
    let mut any_has_five = 0;
    let mut any_has_nine = 0;
    for at in 0..ends.len().min(WINDOWS) {
        let (previous, current) = (digits[at], digits[at + 1]);
        // The bytes that have a digit `distance` bytes before them.
        let after = |distance: u32| (current << distance) | (previous >> (u64::BITS - distance));
        ends[at] = after(1) & !current;
        let has_five = ends[at] & after(2) & after(3) & after(4) & after(5);
        any_has_five |= has_five;
        any_has_nine |= has_five & after(6) & after(7) & after(8) & after(9);
    }
    4 * (1 + usize::from(any_has_five != 0) + usize::from(any_has_nine != 0))
}

/// Writes a chunk's numbers to `out` by way of records of `LEN` bytes, and returns their count.
/// Returns `None` if one does not fit in 32 bits, or has more than eleven digits.
#[inline(always)]
fn convert<S: Simd, const LEN: usize>(
    simd: S,
    chunk: &Chunk,
    ends: &[u64],
    records: &mut Records,
    out: &mut [u32],
) -> Option<usize> {
    let count = gather::<S, LEN>(simd, chunk, ends, records);
    combine::<S, LEN>(simd, records, count, out).then_some(count)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::support::simd::SimdLevel;

    #[inline(always)]
    fn check_example<S: Simd>(simd: S) {
        let mut padded = [0; _];
        let (chunk, _) = pad(b"7 42 31415 ", 0, &mut padded);
        let (mut digits, mut ends) = ([0; _], [0]);
        assert_eq!(classify(simd, chunk, &mut digits[1..=1]), Some(0));
        assert_eq!(find_ends(&digits, &mut ends), 8);
        let in_text_order = |mask: u64| format!("{:064b}", mask.reverse_bits())[..11].to_owned();
        assert_eq!([digits[1], ends[0]].map(in_text_order), ["10110111110", "01001000001"]);

        let (mut records, mut out) = (Records::new(), [0; WINDOW]);
        assert_eq!(convert::<S, 8>(simd, chunk, &ends, &mut records, &mut out), Some(3));
        assert_eq!(records.long.as_flattened()[..24], *b"       7    7 4242 31415");
        assert_eq!(out[..3], [7, 42, 31415]);
    }

    #[test]
    fn the_example_in_the_module_comment_is_right() {
        for level in SimdLevel::available() {
            dispatch!(level.level, simd => check_example(simd));
        }
    }
}
