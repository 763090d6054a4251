//! The scanner's fast path, for text that holds only digits, spaces, tabs and line ends.
//!
//! Parsing a byte at a time is slow: each digit waits for the one before it, and the end of each
//! number is a branch that cannot be predicted. So the text is cut into *chunks* of 2 KB, and each
//! chunk into *windows* of 64 bytes, so that a window has a bit for each byte in one `u64`. A chunk
//! then goes through four loops, in none of which a number waits for another:
//!
//! 1. [`classify`] marks the digits of each window.
//! 2. [`find_ends`] marks the byte just after each number.
//! 3. [`gather`] copies the *group* of four bytes before each of those into a lane of its own.
//! 4. [`combine`] turns whole vectors of groups into values. Within a group, it keeps only the
//!    digits after the last byte that is not one.
//!
//! If a chunk has a number of more than four digits, steps 3 and 4 take a second group for every
//! number in it, and a third for more than eight. With `_` for a space:
//!
//! ```text
//! text             7_42_31415_
//! digits           10110111110
//! ends             01001000001
//!
//! last group       ___7    7_42    1415
//! its value           7      42    1415
//! group before     ____    ____    42_3    (counts only if the last group is all digits)
//! its value                           3
//! number              7      42    3 * 10,000 + 1415
//! ```
//!
//! A chunk with any other byte, or with too large a number, is left to the slow path in `tokens`.

use fearless_simd::prelude::*;

use super::Scan;
use crate::support::simd::prefetch;

/// The bytes in a window.
const WINDOW: usize = u64::BITS as usize;
/// The windows in a chunk.
const WINDOWS: usize = 32;
/// The bytes in a chunk. The fast path takes or refuses this many at a time.
pub const CHUNK: usize = WINDOW * WINDOWS;
/// The bytes in a group, which fill one lane.
const GROUP: usize = size_of::<u32>();
/// A `u32` has up to ten digits, which take three groups.
const MAX_GROUPS: usize = 3;
/// The maximum count of numbers that end in one window: each takes a digit and a blank.
const MAX_PER_WINDOW: usize = WINDOW / 2;
/// The maximum count of lanes that a chunk writes. It is one window more than the chunk can fill,
/// because vectors are stored whole, even past the last number.
const MAX_PER_CHUNK: usize = (WINDOWS + 1) * MAX_PER_WINDOW;

/// The window before, followed by the window itself. A number may start in the first.
type WindowPair = [u8; 2 * WINDOW];
/// The lanes that one window may write.
type WindowLanes = [u32; MAX_PER_WINDOW];
/// The middle and the top group of each number in a chunk. Its last group is kept in the output.
type HigherGroups = [[u32; MAX_PER_CHUNK]; MAX_GROUPS - 1];

/// Appends the numbers of `text` to `numbers`, and counts them and the line ends in `found`. The
/// text must not start inside a word.
///
/// Returns `None` if it read all of the text. Otherwise it returns the offset of the first chunk
/// that needs the slow path, and has taken only the numbers that end before that.
#[inline(always)]
pub fn scan<S: Simd>(simd: S, text: &[u8], numbers: &mut [u32], found: &mut Scan) -> Option<usize> {
    let mut padded = [0; WINDOW + CHUNK];
    let mut higher: HigherGroups = [[0; _]; _];
    // Both a chunk and its masks of digits start with the last window of the chunk before.
    let mut digits = [0; 1 + WINDOWS];
    let mut ends = [0; WINDOWS];
    for offset in (0..=text.len()).step_by(CHUNK) {
        let chunk = match text.get(offset.wrapping_sub(WINDOW)..offset + CHUNK) {
            Some(chunk) => chunk,
            None => pad(text, offset, &mut padded),
        };
        let windows = (chunk.len() / WINDOW - 1).min(WINDOWS);
        digits[0] = digits[WINDOWS];
        let Some(line_ends) = classify(simd, chunk, &mut digits[1..=windows]) else {
            return Some(offset);
        };
        let out = &mut numbers[found.numbers..];
        let ends = &mut ends[..windows];
        let count = match find_ends(&digits, ends) {
            1 => convert::<S, 1>(simd, chunk, ends, out, &mut higher),
            2 => convert::<S, 2>(simd, chunk, ends, out, &mut higher),
            _ => convert::<S, 3>(simd, chunk, ends, out, &mut higher),
        };
        let Some(count) = count else { return Some(offset) };
        found.numbers += count;
        found.line_ends += u64::from(line_ends);
    }
    None
}

/// Copies the first or the last chunk of the text, with spaces for the bytes that lie outside it.
/// The copy is whole windows, and the text's last number is followed by at least one space.
#[cold]
fn pad<'a>(text: &[u8], offset: usize, padded: &'a mut [u8; WINDOW + CHUNK]) -> &'a [u8] {
    let present = &text[offset.saturating_sub(WINDOW)..text.len().min(offset + CHUNK)];
    let len = WINDOW + (text.len() + 1 - offset).next_multiple_of(WINDOW).min(CHUNK);
    padded[..len].fill(b' ');
    padded[WINDOW.saturating_sub(offset)..][..present.len()].copy_from_slice(present);
    &padded[..len]
}

#[inline(always)]
fn window_pair(chunk: &[u8], window: usize) -> &WindowPair {
    chunk[window * WINDOW..].first_chunk().expect("a chunk is whole windows")
}

#[inline(always)]
fn window_lanes(lanes: &mut [u32], first: usize) -> &mut WindowLanes {
    lanes[first..].first_chunk_mut().expect("there is room past the last number")
}

/// Writes a mask of the digits in each window, and returns the count of line ends. Returns `None`
/// if some byte is neither a digit nor a blank.
#[inline(always)]
fn classify<S: Simd>(simd: S, chunk: &[u8], masks: &mut [u64]) -> Option<u32> {
    // Each of the four blanks is at the index of its own low four bits. So a byte is a blank
    // exactly if looking up its low four bits gives the byte back.
    const BLANKS: &[u8; 16] = b" \0\0\0\0\0\0\0\0\t\n\0\0\r\0\0";
    let blanks = S::u8s::from_fn(simd, |at| BLANKS[at % BLANKS.len()]);
    let mut other_bytes = S::u8s::splat(simd, 0);
    let mut line_ends = 0;
    for (window, mask) in masks.iter_mut().enumerate() {
        let pair = window_pair(chunk, window);
        let mut digits = 0;
        for at in (0..WINDOW).step_by(S::u8s::LEN) {
            let bytes = S::u8s::from_slice(simd, &pair[WINDOW + at..][..S::u8s::LEN]);
            let before = S::u8s::from_slice(simd, &pair[WINDOW + at - 1..][..S::u8s::LEN]);
            let zero_if_digit = (bytes - b'0').saturating_sub(9);
            let zero_if_blank = blanks.swizzle_dyn_within_blocks(bytes & 0xf) ^ bytes;
            other_bytes |= zero_if_digit.min(zero_if_blank);
            digits |= zero_if_digit.simd_eq(0).to_bitmask() << at;
            // A CRLF counts once, at its CR.
            let is_lone_lf = bytes.simd_eq(b'\n') & !before.simd_eq(b'\r');
            line_ends += (bytes.simd_eq(b'\r') | is_lone_lf).to_bitmask().count_ones();
        }
        *mask = digits;
    }
    other_bytes.simd_eq(0).all_true().then_some(line_ends)
}

/// Writes a mask for each window of the bytes that come just after a number. Returns how many
/// groups the longest number takes, up to [`MAX_GROUPS`].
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
    1 + usize::from(any_has_five != 0) + usize::from(any_has_nine != 0)
}

/// Writes a chunk's numbers, which take up to `GROUPS` groups, to `out` and returns their count.
/// Returns `None` if one does not fit in 32 bits, or has more than eleven digits.
#[inline(always)]
fn convert<S: Simd, const GROUPS: usize>(
    simd: S,
    chunk: &[u8],
    ends: &[u64],
    out: &mut [u32],
    higher: &mut HigherGroups,
) -> Option<usize> {
    let count = gather::<S, GROUPS>(simd, chunk, ends, out, higher);
    let all_fit = combine::<S, GROUPS>(simd, count, out, higher);
    all_fit.then_some(count)
}

/// Copies the last group of each number to `last`, and its other groups to `middle` and `top`.
/// Returns the count of numbers.
#[inline(always)]
fn gather<S: Simd, const GROUPS: usize>(
    simd: S,
    chunk: &[u8],
    ends: &[u64],
    last: &mut [u32],
    [middle, top]: &mut HigherGroups,
) -> usize {
    let mut count = 0;
    for (window, &ends) in ends.iter().enumerate() {
        let pair = window_pair(chunk, window);
        // Have the next chunk arrive from memory while this one is worked on.
        prefetch(simd, pair.as_ptr().wrapping_add(WINDOW + CHUNK));
        let groups =
            [window_lanes(last, count), window_lanes(middle, count), window_lanes(top, count)];
        if S::u8s::LEN == WINDOW {
            gather_by_shuffle::<S, GROUPS>(simd, pair, ends, groups);
        } else {
            gather_by_loads::<GROUPS>(pair, ends, groups);
        }
        count += ends.count_ones() as usize;
    }
    count
}

/// Gathers one window's groups when a vector is as wide as a window. One shuffle of its bytes then
/// fetches a group for each of sixteen numbers.
#[inline(always)]
fn gather_by_shuffle<S: Simd, const GROUPS: usize>(
    simd: S,
    pair: &WindowPair,
    ends: u64,
    mut groups: [&mut WindowLanes; MAX_GROUPS],
) {
    let before = S::u8s::from_slice(simd, &pair[..S::u8s::LEN]);
    let window = S::u8s::from_slice(simd, &pair[WINDOW..][..S::u8s::LEN]);
    // Byte `i` of this is the offset in the pair at which number `i` ends.
    let offsets = S::u8s::from_fn(simd, |at| (WINDOW + at) as u8);
    let end_offsets = offsets.compress(S::mask8s::from_bitmask(simd, ends));
    for first in (0..MAX_PER_WINDOW).step_by(S::u32s::LEN) {
        // Fill each number's lane with the offsets `end..end + 4`, which are one group too far.
        let number_of_byte = S::u8s::from_fn(simd, |at| (first + at / GROUP) as u8);
        let within_group = S::u8s::from_fn(simd, |at| (at % GROUP) as u8);
        let past_end = end_offsets.swizzle_dyn(number_of_byte) + within_group;
        for (index, lanes) in groups.iter_mut().enumerate().take(GROUPS) {
            let bytes = before.concat_swizzle_dyn(window, past_end - (GROUP * (index + 1)) as u8);
            bytes.bitcast::<S::u32s>().store_slice(&mut lanes[first..][..S::u32s::LEN]);
        }
        if ends.count_ones() as usize <= first + S::u32s::LEN {
            break;
        }
    }
}

/// Gathers one window's groups on narrower vectors, with a load for each group.
#[inline(always)]
fn gather_by_loads<const GROUPS: usize>(
    pair: &WindowPair,
    mut ends: u64,
    mut groups: [&mut WindowLanes; MAX_GROUPS],
) {
    // Taking several numbers at a time wastes some loads past the last one, but the count of turns
    // varies less, and so is easier to predict.
    const UNROLL: usize = 4;
    let count = ends.count_ones() as usize;
    for first in (0..MAX_PER_WINDOW).step_by(UNROLL) {
        for number in first..first + UNROLL {
            let end = WINDOW + ends.trailing_zeros() as usize;
            for (index, lanes) in groups.iter_mut().enumerate().take(GROUPS) {
                let start = end - GROUP * (index + 1);
                let bytes = pair[start..].first_chunk().expect("the group ends within the pair");
                lanes[number] = u32::from_le_bytes(*bytes);
            }
            // Clear the lowest bit.
            ends &= ends.wrapping_sub(1);
        }
        if count <= first + UNROLL {
            break;
        }
    }
}

/// Replaces the last group of each of `count` numbers in `out` by the number's value. Returns
/// whether all of them fit.
#[inline(always)]
fn combine<S: Simd, const GROUPS: usize>(
    simd: S,
    count: usize,
    out: &mut [u32],
    [middle, top]: &HigherGroups,
) -> bool {
    const MIDDLE_WEIGHT: u32 = 10_000;
    const TOP_WEIGHT: u32 = 100_000_000;
    let lanes = S::u32s::LEN;
    let zero = S::u32s::splat(simd, 0);
    let mut is_too_large = S::mask32s::splat(simd, false);
    // The last vector goes past the last number. With no digits there, nothing can seem too large.
    window_lanes(out, count)[..lanes].fill(0);
    for at in (0..count).step_by(lanes) {
        let (mut value, last_is_full) = parse_groups(simd, &out[at..][..lanes]);
        if GROUPS > 1 {
            let (middle, middle_is_full) = parse_groups(simd, &middle[at..][..lanes]);
            value += last_is_full.select(weighted_sum::<S>(middle, [MIDDLE_WEIGHT, 0]), zero);
            if GROUPS > 2 {
                let (top, top_is_full) = parse_groups(simd, &top[at..][..lanes]);
                let reaches_top = last_is_full & middle_is_full;
                let top = reaches_top.select(top, zero);
                value += top * TOP_WEIGHT;
                let may_have_more_digits = reaches_top & top_is_full;
                let product_overflows = top.simd_gt(u32::MAX / TOP_WEIGHT);
                let sum_overflows = value.simd_lt(top * TOP_WEIGHT);
                is_too_large |= may_have_more_digits;
                is_too_large |= product_overflows | sum_overflows;
            }
        }
        value.store_slice(&mut out[at..][..lanes]);
    }
    is_too_large.all_false()
}

/// For a vector of groups, returns the value of the digits that each ends with, and which of the
/// groups are all digits.
#[inline(always)]
fn parse_groups<S: Simd>(simd: S, groups: &[u32]) -> (S::u32s, S::mask32s) {
    const BLANK: u8 = 0x80;
    const BLANK_BITS: u32 = u32::from_ne_bytes([BLANK; GROUP]);
    // Put the last byte lowest, and turn each byte into its digit. A blank is below '0', so it
    // wraps around to a large number, and becomes `BLANK`.
    let last_first: S::u8s = S::u32s::from_slice(simd, groups).swap_bytes().bitcast();
    let bytes: S::u32s = (last_first - b'0').min(BLANK).bitcast();
    let blanks = bytes & BLANK_BITS;
    // Subtracting 1 sets the bits below the lowest blank, so this keeps only the digits there.
    let digits: S::u16s = (bytes & (blanks - 1) & !BLANK_BITS).bitcast();
    // Each half of a lane is now 256 * tens + ones. Make it 10 * tens + ones.
    let halves = digits - (digits >> 8) * (256 - 10);
    (weighted_sum::<S>(halves.bitcast(), [1, 100]), blanks.simd_eq(0))
}

/// Multiplies the two 16-bit halves of each lane by their weights, and adds them. All of these
/// numbers must be below 2^15.
#[inline(always)]
fn weighted_sum<S: Simd>(lanes: S::u32s, [low, high]: [u32; 2]) -> S::u32s {
    let weights: S::i16s = S::u32s::splat(lanes.token(), (high << 16) | low).bitcast();
    lanes.bitcast::<S::i16s>().pairwise_dot_product(weights).bitcast()
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::support::simd::SimdLevel;

    #[inline(always)]
    fn check_example<S: Simd>(simd: S) {
        let mut padded = [0; _];
        let chunk = pad(b"7 42 31415 ", 0, &mut padded);
        let (mut digits, mut ends) = ([0; _], [0]);
        assert_eq!(classify(simd, chunk, &mut digits[1..=1]), Some(0));
        assert_eq!(find_ends(&digits, &mut ends), 2);
        let in_text_order = |mask: u64| format!("{:064b}", mask.reverse_bits())[..11].to_owned();
        assert_eq!([digits[1], ends[0]].map(in_text_order), ["10110111110", "01001000001"]);

        let (mut out, mut higher) = ([0; MAX_PER_CHUNK], [[0; _]; _]);
        assert_eq!(gather::<S, 2>(simd, chunk, &ends, &mut out, &mut higher), 3);
        assert_eq!(out[..3], [*b"   7", *b"7 42", *b"1415"].map(u32::from_le_bytes));
        assert_eq!(higher[0][..3], [*b"    ", *b"    ", *b"42 3"].map(u32::from_le_bytes));
        assert!(combine::<S, 2>(simd, 3, &mut out, &higher));
        assert_eq!(out[..3], [7, 42, 31415]);
    }

    #[test]
    fn the_example_in_the_module_comment_is_right() {
        for level in SimdLevel::available() {
            dispatch!(level.level, simd => check_example(simd));
        }
    }
}
