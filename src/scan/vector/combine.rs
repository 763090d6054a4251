//! Turns vectors of records into numbers.

use fearless_simd::prelude::*;

use super::gather::Records;

/// Writes the numbers of the first `count` records, of `LEN` bytes, to `out`. Returns whether all
/// of them fit.
#[inline(always)]
pub fn combine<S: Simd, const LEN: usize>(
    simd: S,
    records: &mut Records,
    count: usize,
    out: &mut [u32],
) -> bool {
    const TOP_WEIGHT: u32 = 100_000_000;
    let lanes = S::u32s::LEN;
    if LEN > 8 {
        // The last vector goes past the last number. With no digits there, nothing seems too large.
        records.short[count..][..lanes].fill([b' '; 4]);
    }
    let zero = S::u32s::splat(simd, 0);
    let mut is_too_large = S::mask32s::splat(simd, false);
    let vectors = out[..count.next_multiple_of(lanes)].chunks_exact_mut(lanes);
    let records = records.short.chunks_exact(lanes).zip(records.long.chunks_exact(lanes));
    for (out, (short, long)) in vectors.zip(records) {
        let (mut value, is_full) =
            if LEN == 4 { parse_short(simd, short) } else { parse_long(simd, long) };
        if LEN > 8 {
            let (top, top_is_full) = parse_short(simd, short);
            let top = is_full.select(top, zero);
            value += top * TOP_WEIGHT;
            let may_have_more_digits = is_full & top_is_full;
            let product_overflows = top.cast_signed().simd_gt((u32::MAX / TOP_WEIGHT) as i32);
            let sum_overflows = value.simd_lt(top * TOP_WEIGHT);
            is_too_large |= may_have_more_digits | product_overflows | sum_overflows;
        }
        value.store_slice(out);
    }
    is_too_large.all_false()
}

/// For a vector of short records, returns the value of the digits that each ends with, and which
/// records are all digits.
#[inline(always)]
fn parse_short<S: Simd>(simd: S, records: &[[u8; 4]]) -> (S::u32s, S::mask32s) {
    let records: S::u32s = S::u8s::from_slice(simd, records.as_flattened()).bitcast();
    let (digits, blanks) = digits_and_blanks::<S>(records.swap_bytes().bitcast());
    let blanks: S::u32s = blanks.bitcast();
    let value = fours::<S>(digits & (blanks - 1).bitcast::<S::u8s>());
    (value.cast_unsigned(), blanks.simd_eq(0))
}

/// The same for as many long records, which fill two vectors.
#[inline(always)]
fn parse_long<S: Simd>(simd: S, records: &[[u8; 8]]) -> (S::u32s, S::mask32s) {
    let (first, second) = records.as_flattened().split_at(S::u8s::LEN);
    let (first, first_is_full) = parse_halves(simd, first);
    let (second, second_is_full) = parse_halves(simd, second);
    let value = weighted_sum::<S>(first.saturating_narrow(second), 10_000);
    (value.cast_unsigned(), first_is_full.narrow(second_is_full))
}

/// For one vector of long records, returns the value of each one's last four digits and then of the
/// four before, and which records are all digits.
#[inline(always)]
fn parse_halves<S: Simd>(simd: S, records: &[u8]) -> (S::i32s, S::mask64s) {
    let records: S::u64s = S::u8s::from_slice(simd, records).bitcast();
    let (digits, blanks) = digits_and_blanks::<S>(records.swap_bytes().bitcast());
    let blanks: S::u64s = blanks.bitcast();
    (fours::<S>(digits & (blanks - 1).bitcast::<S::u8s>()), blanks.simd_eq(0))
}

/// The digit of each byte, or 0 for a blank, and all ones for each blank.
///
/// With a record's last byte lowest, subtracting 1 from its blanks sets the bits below the lowest
/// blank, and above it leaves only blanks set. So an AND with that keeps just the number's digits.
#[inline(always)]
fn digits_and_blanks<S: Simd>(bytes: S::u8s) -> (S::u8s, S::i8s) {
    (bytes.saturating_sub(b'0'), bytes.cast_signed().simd_lt(b'0' as i8).to_vector())
}

/// The value of every four digits, the least significant of which comes first.
#[inline(always)]
fn fours<S: Simd>(digits: S::u8s) -> S::i32s {
    // Two digits are 256 * tens + ones. The product has 10 * tens + ones in its upper byte.
    let pairs = (digits.bitcast::<S::u16s>() * (256 + 10)) >> 8;
    weighted_sum::<S>(pairs.cast_signed(), 100)
}

/// For every two lanes, the first plus `weight` times the second.
#[inline(always)]
fn weighted_sum<S: Simd>(lanes: S::i16s, weight: i16) -> S::i32s {
    let weights = S::i16s::from_fn(lanes.token(), |lane| [1, weight][lane % 2]);
    lanes.pairwise_dot_product(weights)
}
