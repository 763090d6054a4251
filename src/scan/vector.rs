//! The fast path: digits and ASCII blanks, 64 bytes at a time, on any vector width.
//!
//! A number belongs to the window that holds the blank after it. Its digits are fetched backwards
//! from there, four to a lane, so one lane holds one number however long it is.

use fearless_simd::prelude::*;

use super::Scan;

const WINDOW: usize = 64;
/// Stands for any byte that is not a digit.
const STOP: u8 = 0x80;
const STOPS: u32 = u32::from_ne_bytes([STOP; 4]);

/// A window, after the bytes that come before it.
type View = [u8; 2 * WINDOW];

/// Scans `text`, which starts between words, into `found` and `numbers`. If it meets a window that
/// it cannot read, it returns that window's offset, and has taken only what ended before it.
#[inline(always)]
pub fn scan<S: Simd>(simd: S, text: &[u8], numbers: &mut [u32], found: &mut Scan) -> Option<usize> {
    let mut counts = Counts { numbers: found.numbers, line_ends: found.line_ends, last_digit: 0 };
    let (mut offset, mut padded) = (0, [0; 2 * WINDOW]);
    let stopped_at = loop {
        let inside = text.get(usize::wrapping_sub(offset, WINDOW)..).and_then(<[u8]>::first_chunk);
        let view = match inside {
            Some(view) => view,
            None if offset > text.len() => break None,
            None => pad(text, offset, &mut padded),
        };
        if counts.take(simd, view, numbers).is_none() {
            break Some(offset);
        }
        offset += WINDOW;
    };
    (found.numbers, found.line_ends) = (counts.numbers, counts.line_ends);
    stopped_at
}

/// The view at either end of the text, with spaces in place of what lies outside.
#[cold]
fn pad<'a>(text: &[u8], offset: usize, view: &'a mut View) -> &'a View {
    let present = &text[offset.saturating_sub(WINDOW)..text.len().min(offset + WINDOW)];
    view.fill(b' ');
    view[WINDOW.saturating_sub(offset)..][..present.len()].copy_from_slice(present);
    view
}

struct Counts {
    numbers: usize,
    line_ends: u64,
    /// 1 if the previous window ended in a digit.
    last_digit: u64,
}

impl Counts {
    /// Takes the numbers that end in a window, or else changes nothing.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, view: &View, numbers: &mut [u32]) -> Option<()> {
        let (digits, line_ends) = classify(simd, view)?;
        let mut ends = (digits << 1 | self.last_digit) & !digits;
        let count = ends.count_ones() as usize;
        let out = &mut numbers[self.numbers..][..WINDOW / 2];
        for (index, out) in out.chunks_exact_mut(S::u32s::LEN).enumerate() {
            let first = index * S::u32s::LEN;
            if first > 0 && first >= count {
                break;
            }
            if S::u8s::LEN == WINDOW {
                fold(simd, &Permuted::new(simd, view, ends, first))?.store_slice(out);
            } else {
                fold(simd, &Loaded::new::<S>(view, &mut ends))?.store_slice(out);
            }
        }
        self.numbers += count;
        self.line_ends += u64::from(line_ends.count_ones());
        self.last_digit = digits >> (WINDOW - 1);
        Some(())
    }
}

/// The bit masks of a window's digits and line ends, unless it holds an unusual byte.
#[inline(always)]
fn classify<S: Simd>(simd: S, view: &View) -> Option<(u64, u64)> {
    let (mut digits, mut line_ends) = (0, 0);
    let mut usual = S::mask8s::splat(simd, true);
    for at in (0..WINDOW).step_by(S::u8s::LEN) {
        let bytes = S::u8s::from_slice(simd, &view[WINDOW + at..][..S::u8s::LEN]);
        let before = S::u8s::from_slice(simd, &view[WINDOW + at - 1..][..S::u8s::LEN]);
        let is_digit = (bytes - b'0').simd_le(9);
        let (is_cr, is_lf) = (bytes.simd_eq(b'\r'), bytes.simd_eq(b'\n'));
        usual &= is_digit | is_cr | is_lf | bytes.simd_eq(b' ') | bytes.simd_eq(b'\t');
        digits |= is_digit.to_bitmask() << at;
        line_ends |= (is_cr | is_lf & !before.simd_eq(b'\r')).to_bitmask() << at;
    }
    usual.all_true().then_some((digits, line_ends))
}

/// Fetches digits for one vector of numbers.
trait Gather<S: Simd> {
    /// In each lane, the four bytes that end `4 * depth` before its number does, the last one
    /// lowest. Lanes past the last number hold whatever comes before some place in the window.
    fn bytes(&self, simd: S, depth: usize) -> S::u8s;
}

/// Where a vector is as wide as a window, one permutation fetches all lanes.
struct Permuted<S: Simd> {
    halves: [S::u8s; 2],
    /// For each byte, its place in the view at depth 0.
    places: S::u8s,
}

impl<S: Simd> Permuted<S> {
    #[inline(always)]
    fn new(simd: S, view: &View, ends: u64, first: usize) -> Self {
        let half = |at: usize| S::u8s::from_slice(simd, &view[at..][..S::u8s::LEN]);
        let last_digits = S::u8s::from_fn(simd, |at| (WINDOW + at - 1) as u8);
        let spare = S::u8s::splat(simd, WINDOW as u8);
        let last_digits = last_digits.compress_merge(S::mask8s::from_bitmask(simd, ends), spare);
        let lanes = S::u8s::from_fn(simd, |at| at as u8 / 4) + first as u8;
        let places = last_digits.swizzle_dyn(lanes) - S::u8s::from_fn(simd, |at| at as u8 % 4);
        Self { halves: [half(0), half(WINDOW)], places }
    }
}

impl<S: Simd> Gather<S> for Permuted<S> {
    #[inline(always)]
    fn bytes(&self, _: S, depth: usize) -> S::u8s {
        self.halves[0].concat_swizzle_dyn(self.halves[1], self.places - 4 * depth as u8)
    }
}

/// On narrower vectors, each lane has a load of its own.
struct Loaded<'a> {
    view: &'a View,
    ends: u64,
}

impl<'a> Loaded<'a> {
    /// Takes a vector's worth of bits out of `ends`.
    #[inline(always)]
    fn new<S: Simd>(view: &'a View, ends: &mut u64) -> Self {
        let this = Self { view, ends: *ends };
        for _ in 0..S::u32s::LEN {
            *ends &= ends.wrapping_sub(1);
        }
        this
    }
}

impl<S: Simd> Gather<S> for Loaded<'_> {
    #[inline(always)]
    fn bytes(&self, simd: S, depth: usize) -> S::u8s {
        let mut ends = self.ends;
        let lanes = S::u32s::from_fn(
            simd,
            #[inline(always)]
            |_| {
                let at = WINDOW + ends.trailing_zeros() as usize - 4 * (depth + 1);
                ends &= ends.wrapping_sub(1);
                u32::from_le_bytes(*self.view[at..].first_chunk().expect("it ends in the view"))
            },
        );
        lanes.swap_bytes().bitcast()
    }
}

/// The numbers, unless one has over eleven digits or may not fit in 32 bits.
#[inline(always)]
fn fold<S: Simd>(simd: S, gather: &impl Gather<S>) -> Option<S::u32s> {
    let (units, goes_on) = four_digits::<S>(gather.bytes(simd, 0), S::mask32s::splat(simd, true));
    if goes_on.all_false() {
        return Some(units);
    }
    let (middle, goes_on) = four_digits::<S>(gather.bytes(simd, 1), goes_on);
    let value = units + dot::<S>(middle, [10_000, 0]);
    if goes_on.all_false() {
        return Some(value);
    }
    let (top, goes_on) = four_digits::<S>(gather.bytes(simd, 2), goes_on);
    let (top_value, total) = (top * 100_000_000, value + top * 100_000_000);
    (goes_on | top.simd_gt(u32::MAX / 100_000_000) | total.simd_lt(top_value))
        .all_false()
        .then_some(total)
}

/// The value of the digits that each `wanted` lane starts with, and the lanes that had all four.
#[inline(always)]
fn four_digits<S: Simd>(bytes: S::u8s, wanted: S::mask32s) -> (S::u32s, S::mask32s) {
    let lanes: S::u32s = (bytes - b'0').min(STOP).bitcast();
    let stops = lanes & STOPS;
    let digits = wanted.select(lanes & (stops - 1) & !STOPS, S::u32s::splat(bytes.token(), 0));
    let pairs: S::u16s = digits.bitcast();
    let pairs = pairs - (pairs >> 8) * (256 - 10);
    (dot::<S>(pairs.bitcast(), [1, 100]), wanted & stops.simd_eq(0))
}

/// Weighs and adds the two halves of each lane.
#[inline(always)]
fn dot<S: Simd>(lanes: S::u32s, [low, high]: [u32; 2]) -> S::u32s {
    let weights: S::i16s = S::u32s::splat(lanes.token(), high << 16 | low).bitcast();
    lanes.bitcast::<S::i16s>().pairwise_dot_product(weights).bitcast()
}
