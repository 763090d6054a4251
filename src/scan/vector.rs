//! The fast path: digits and ASCII blanks, on any vector width.
//!
//! A stretch of text goes through three stages, each with short chains of dependence, so that the
//! processor overlaps many windows of it:
//!
//! 1. find where the numbers end, as a bit mask for each window;
//! 2. fetch the bytes before each end, four to a lane;
//! 3. fold those into values, a full vector at a time.

use fearless_simd::prelude::*;

use super::Scan;
use crate::simd::prefetch;

const WINDOW: usize = 64;
const WINDOWS: usize = 32;
/// The fast path reads this many bytes, or refuses them, at a time.
pub const STRETCH: usize = WINDOW * WINDOWS;
/// The most lanes that a stretch writes. Vectors are stored whole, past the last number.
const LANES: usize = (STRETCH + WINDOW) / 2;
/// Stands for any byte that is not a digit.
const STOP: u8 = 0x80;
const STOPS: u32 = u32::from_ne_bytes([STOP; 4]);

/// A window, after the bytes that come before it.
type View = [u8; 2 * WINDOW];

/// Scans `text`, which starts between words, into `found` and `numbers`. If it meets a stretch that
/// it cannot read, it returns that stretch's offset, and has taken only what ended before it.
#[inline(always)]
pub fn scan<S: Simd>(simd: S, text: &[u8], numbers: &mut [u32], found: &mut Scan) -> Option<usize> {
    let (mut padded, mut higher) = ([0; WINDOW + STRETCH], [[0; LANES]; 2]);
    // The first mask is that of the window before the stretch.
    let (mut digits, mut ends) = ([0; 1 + WINDOWS], [0; WINDOWS]);
    for offset in (0..=text.len()).step_by(STRETCH) {
        let stretch = match text.get(offset.wrapping_sub(WINDOW)..offset + STRETCH) {
            Some(stretch) => stretch,
            None => pad(text, offset, &mut padded),
        };
        let windows = (stretch.len() / WINDOW - 1).min(WINDOWS);
        digits[0] = digits[WINDOWS];
        let Some(line_ends) = classify(simd, stretch, &mut digits[1..=windows]) else {
            return Some(offset);
        };
        let (out, higher, ends) =
            (&mut numbers[found.numbers..], &mut higher, &mut ends[..windows]);
        let count = match find_ends(&digits, ends) {
            1 => convert::<S, 1>(simd, stretch, ends, out, higher),
            2 => convert::<S, 2>(simd, stretch, ends, out, higher),
            _ => convert::<S, 3>(simd, stretch, ends, out, higher),
        };
        let Some(count) = count else { return Some(offset) };
        found.numbers += count;
        found.line_ends += u64::from(line_ends);
    }
    None
}

/// The stretch at either end of the text, in whole windows, with spaces for what lies outside.
#[cold]
fn pad<'a>(text: &[u8], offset: usize, padded: &'a mut [u8; WINDOW + STRETCH]) -> &'a [u8] {
    let present = &text[offset.saturating_sub(WINDOW)..text.len().min(offset + STRETCH)];
    let len = WINDOW + (text.len() + 1 - offset).next_multiple_of(WINDOW).min(STRETCH);
    padded[..len].fill(b' ');
    padded[WINDOW.saturating_sub(offset)..][..present.len()].copy_from_slice(present);
    &padded[..len]
}

#[inline(always)]
fn view(stretch: &[u8], window: usize) -> &View {
    stretch[window * WINDOW..].first_chunk().expect("a stretch is whole windows")
}

/// Marks the places just after numbers, and tells how many groups of four digits the longest has,
/// up to 3.
#[inline(always)]
fn find_ends(digits: &[u64; 1 + WINDOWS], ends: &mut [u64]) -> usize {
    let (mut after_five, mut after_nine) = (0, 0);
    for at in 0..ends.len().min(WINDOWS) {
        let after = |count: u32| digits[at + 1] << count | digits[at] >> (u64::BITS - count);
        ends[at] = after(1) & !digits[at + 1];
        let five = ends[at] & after(2) & after(3) & after(4) & after(5);
        after_five |= five;
        after_nine |= five & after(6) & after(7) & after(8) & after(9);
    }
    1 + usize::from(after_five != 0) + usize::from(after_nine != 0)
}

/// Marks each window's digits, and counts the line ends, unless there is an unusual byte.
#[inline(always)]
fn classify<S: Simd>(simd: S, stretch: &[u8], masks: &mut [u64]) -> Option<u32> {
    // Each usual blank, at the place of its low four bits. No other byte finds itself here.
    let blanks = S::u8s::from_fn(simd, |at| b" \0\0\0\0\0\0\0\0\t\n\0\0\r\0\0"[at % 16]);
    let (mut unusual, mut line_ends) = (S::u8s::splat(simd, 0), 0);
    for (window, mask) in masks.iter_mut().enumerate() {
        let (view, mut digits) = (view(stretch, window), 0);
        for at in (0..WINDOW).step_by(S::u8s::LEN) {
            let bytes = S::u8s::from_slice(simd, &view[WINDOW + at..][..S::u8s::LEN]);
            let before = S::u8s::from_slice(simd, &view[WINDOW + at - 1..][..S::u8s::LEN]);
            let past_nine = (bytes - b'0').saturating_sub(9);
            unusual |= past_nine.min(blanks.swizzle_dyn_within_blocks(bytes & 0xf) ^ bytes);
            digits |= past_nine.simd_eq(0).to_bitmask() << at;
            let is_line_end = bytes.simd_eq(b'\r') | bytes.simd_eq(b'\n') & !before.simd_eq(b'\r');
            line_ends += is_line_end.to_bitmask().count_ones();
        }
        *mask = digits;
    }
    unusual.simd_eq(0).all_true().then_some(line_ends)
}

/// Writes and counts numbers of up to `4 * DEPTH` digits, unless one does not fit in 32 bits or has
/// more than eleven. `higher` is working space for the digits above the last four.
#[inline(always)]
fn convert<S: Simd, const DEPTH: usize>(
    simd: S,
    stretch: &[u8],
    ends: &[u64],
    out: &mut [u32],
    [middle, top]: &mut [[u32; LANES]; 2],
) -> Option<usize> {
    let mut count = 0;
    for (window, &ends) in ends.iter().enumerate() {
        // The next stretch arrives from memory while this one is worked on.
        prefetch(simd, view(stretch, window).as_ptr().wrapping_add(WINDOW + STRETCH));
        let groups = [room(out, count), room(middle, count), room(top, count)];
        if S::u8s::LEN == WINDOW {
            permute::<S, DEPTH>(simd, view(stretch, window), ends, groups);
        } else {
            load::<DEPTH>(view(stretch, window), ends, groups);
        }
        count += ends.count_ones() as usize;
    }

    let (lanes, zero) = (S::u32s::LEN, S::u32s::splat(simd, 0));
    let mut is_too_large = S::mask32s::splat(simd, false);
    // Blanks, so that the lanes past the last number cannot seem too large.
    room(out, count)[..lanes].fill(0);
    for at in (0..count).step_by(lanes) {
        let (mut value, goes_on) = four_digits(simd, &out[at..][..lanes]);
        if DEPTH > 1 {
            let (middle, has_four) = four_digits(simd, &middle[at..][..lanes]);
            value += goes_on.select(dot::<S>(middle, [10_000, 0]), zero);
            if DEPTH > 2 {
                let (top, has_twelve) = four_digits(simd, &top[at..][..lanes]);
                let top = (goes_on & has_four).select(top, zero);
                value += top * 100_000_000;
                is_too_large |= goes_on & has_four & has_twelve;
                is_too_large |=
                    top.simd_gt(u32::MAX / 100_000_000) | value.simd_lt(top * 100_000_000);
            }
        }
        value.store_slice(&mut out[at..][..lanes]);
    }
    is_too_large.all_false().then_some(count)
}

/// The lanes that one window may write.
type Room = [u32; WINDOW / 2];

#[inline(always)]
fn room(lanes: &mut [u32], at: usize) -> &mut Room {
    lanes[at..].first_chunk_mut().expect("there is room past the last number")
}

/// Where a vector is as wide as a window, one permutation fetches a group for all its lanes.
#[inline(always)]
fn permute<S: Simd, const DEPTH: usize>(
    simd: S,
    view: &View,
    ends: u64,
    mut groups: [&mut Room; 3],
) {
    let before = S::u8s::from_slice(simd, &view[..S::u8s::LEN]);
    let window = S::u8s::from_slice(simd, &view[WINDOW..][..S::u8s::LEN]);
    let places = S::u8s::from_fn(simd, |at| (WINDOW + at) as u8);
    let places = places.compress(S::mask8s::from_bitmask(simd, ends));
    for first in (0..WINDOW / 2).step_by(S::u32s::LEN) {
        let lanes = S::u8s::from_fn(simd, |at| (first + at / 4) as u8);
        let places = places.swizzle_dyn(lanes) + S::u8s::from_fn(simd, |at| at as u8 % 4);
        for (depth, group) in groups.iter_mut().enumerate().take(DEPTH) {
            let bytes = before.concat_swizzle_dyn(window, places - 4 * (depth as u8 + 1));
            bytes.bitcast::<S::u32s>().store_slice(&mut group[first..][..S::u32s::LEN]);
        }
        if ends.count_ones() as usize <= first + S::u32s::LEN {
            break;
        }
    }
}

/// On narrower vectors, each lane has a load of its own.
#[inline(always)]
fn load<const DEPTH: usize>(view: &View, mut ends: u64, mut groups: [&mut Room; 3]) {
    // Fewer and longer steps waste loads, but their count is easier to predict.
    const STEP: usize = 4;
    let count = ends.count_ones() as usize;
    for first in (0..WINDOW / 2).step_by(STEP) {
        for lane in first..first + STEP {
            let end = WINDOW + ends.trailing_zeros() as usize;
            for (depth, group) in groups.iter_mut().enumerate().take(DEPTH) {
                let bytes =
                    view[end - 4 * (depth + 1)..].first_chunk().expect("it ends in the view");
                group[lane] = u32::from_le_bytes(*bytes);
            }
            ends &= ends.wrapping_sub(1);
        }
        if count <= first + STEP {
            break;
        }
    }
}

/// The value of the digits that each group of four bytes ends with, and the groups that had four.
#[inline(always)]
fn four_digits<S: Simd>(simd: S, groups: &[u32]) -> (S::u32s, S::mask32s) {
    let last_first: S::u8s = S::u32s::from_slice(simd, groups).swap_bytes().bitcast();
    let lanes: S::u32s = (last_first - b'0').min(STOP).bitcast();
    let stops = lanes & STOPS;
    let pairs: S::u16s = (lanes & (stops - 1) & !STOPS).bitcast();
    let pairs = pairs - (pairs >> 8) * (256 - 10);
    (dot::<S>(pairs.bitcast(), [1, 100]), stops.simd_eq(0))
}

/// Weighs and adds the two halves of each lane.
#[inline(always)]
fn dot<S: Simd>(lanes: S::u32s, [low, high]: [u32; 2]) -> S::u32s {
    let weights: S::i16s = S::u32s::splat(lanes.token(), high << 16 | low).bitcast();
    lanes.bitcast::<S::i16s>().pairwise_dot_product(weights).bitcast()
}
