//! Copies the bytes before the end of each number into a record.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::{CHUNK, Chunk, WINDOW, WINDOWS, window_pair};
use crate::support::simd::{has_byte_shuffle, prefetch};

/// The maximum count of numbers that end in one window: each takes a digit and a blank.
const MAX_PER_WINDOW: usize = WINDOW / 2;
const MAX_PER_CHUNK: usize = WINDOWS * MAX_PER_WINDOW;
/// Records are written several at a time, even past the last number.
const ROOM: usize = MAX_PER_CHUNK + 2 * MAX_PER_WINDOW;

/// The records of a chunk's numbers. One of twelve bytes is a short one, followed by a long one.
#[repr(align(64))]
pub struct Records {
    pub short: [[u8; 4]; ROOM],
    pub long: [[u8; 8]; ROOM],
}

impl Records {
    #[inline(always)]
    pub fn new() -> Self {
        Self { short: [[0; _]; _], long: [[0; _]; _] }
    }
}

/// Writes a record of `LEN` bytes for each of a chunk's `ends`, and returns their count.
#[inline(always)]
pub fn gather<S: Simd, const LEN: usize>(
    simd: S,
    chunk: &Chunk,
    ends: &[u64],
    records: &mut Records,
) -> usize {
    let mut count = 0;
    for (window, &ends) in ends.iter().enumerate().take(WINDOWS) {
        let pair = window_pair(chunk, window);
        // Have a later chunk arrive from memory while this one is worked on.
        prefetch(simd, pair.as_ptr().wrapping_add(WINDOW + 2 * CHUNK));
        // The remainders change nothing, but remove the bounds checks.
        let short = &mut records.short[count % MAX_PER_CHUNK..];
        let long = &mut records.long[count % MAX_PER_CHUNK..];
        if S::u8s::LEN == WINDOW {
            if LEN != 8 {
                by_wide_shuffles(simd, pair, ends, LEN, short);
            }
            if LEN != 4 {
                by_wide_shuffles(simd, pair, ends, 8, long);
            }
        } else if LEN == 4 && has_byte_shuffle(simd) {
            by_narrow_shuffles::<S, u8x16<S>, 4>(simd, pair, ends, short);
        } else if LEN == 8 && has_byte_shuffle(simd) {
            by_narrow_shuffles::<S, u8x32<S>, 8>(simd, pair, ends, long);
        } else {
            by_loads::<LEN>(pair, ends, short, long);
        }
        count += ends.count_ones() as usize;
    }
    count
}

/// Fills the `records` of one window with the bytes that start `distance` before each end. This is
/// for vectors as wide as a window, where one shuffle fetches a whole vector of records.
#[inline(always)]
fn by_wide_shuffles<S: Simd, const N: usize>(
    simd: S,
    pair: &[u8; 2 * WINDOW],
    ends: u64,
    distance: usize,
    records: &mut [[u8; N]],
) {
    let before = S::u8s::from_slice(simd, &pair[..S::u8s::LEN]);
    let window = S::u8s::from_slice(simd, &pair[WINDOW..][..S::u8s::LEN]);
    // Byte `i` of this is the offset in the pair at which number `i` ends.
    let offsets = S::u8s::from_fn(simd, |at| (WINDOW + at) as u8);
    let end_offsets = offsets.compress(S::mask8s::from_bitmask(simd, ends));
    let per_vector = S::u8s::LEN / N;
    for first in (0..MAX_PER_WINDOW).step_by(per_vector) {
        let number_of_byte = S::u8s::from_fn(simd, |at| (first + at / N) as u8);
        let from_end = S::u8s::from_fn(simd, |at| (at % N).wrapping_sub(distance) as u8);
        let bytes =
            before.concat_swizzle_dyn(window, end_offsets.swizzle_dyn(number_of_byte) + from_end);
        bytes.store_slice(records[first..][..per_vector].as_flattened_mut());
        if ends.count_ones() as usize <= first + per_vector {
            break;
        }
    }
}

/// For each set of ends in the upper half of 16 bytes, the offsets of the bytes of their records.
#[repr(align(64))]
struct Shuffles<const N: usize>([[[u8; N]; MAX_PER_EIGHT]; 256]);

/// The maximum count of numbers that end in eight bytes.
const MAX_PER_EIGHT: usize = 4;

impl<const N: usize> Shuffles<N> {
    const TABLE: &Self = &{
        let mut shuffles = [[[0; _]; _]; _];
        let mut set = 0;
        while set < 256 {
            let (mut ends, mut at) = (set, 0);
            while ends != 0 && at < MAX_PER_EIGHT * N {
                shuffles[set][at / N][at % N] =
                    ends.trailing_zeros() as u8 + (8 - N + at % N) as u8;
                at += 1;
                if at % N == 0 {
                    ends &= ends - 1;
                }
            }
            set += 1;
        }
        Self(shuffles)
    };
}

/// Fills the `records` of one window, with a shuffle for every eight bytes. `V` holds four records.
#[inline(always)]
fn by_narrow_shuffles<S: Simd, V: SimdBase<S, Element = u8, Block = u8x16<S>>, const N: usize>(
    simd: S,
    pair: &[u8; 2 * WINDOW],
    ends: u64,
    records: &mut [[u8; N]],
) {
    let mut count = 0;
    for (eighth, ends) in ends.to_le_bytes().into_iter().enumerate() {
        let bytes = V::block_splat(u8x16::from_slice(simd, &pair[WINDOW + 8 * eighth - 8..][..16]));
        let offsets = V::from_slice(simd, Shuffles::<N>::TABLE.0[usize::from(ends)].as_flattened());
        let records = records[count..][..MAX_PER_EIGHT].as_flattened_mut();
        bytes.swizzle_dyn_within_blocks(offsets.to_bytes()).store_slice(records);
        count += ends.count_ones() as usize;
    }
}

/// Fills the records of one window with a load for each.
#[inline(always)]
fn by_loads<const LEN: usize>(
    pair: &[u8; 2 * WINDOW],
    mut ends: u64,
    short: &mut [[u8; 4]],
    long: &mut [[u8; 8]],
) {
    // Taking several numbers at a time wastes some loads past the last one, but the count of turns
    // varies less, and so is easier to predict.
    const UNROLL: usize = 4;
    let count = ends.count_ones() as usize;
    for first in (0..MAX_PER_WINDOW).step_by(UNROLL) {
        for number in first..first + UNROLL {
            let end = WINDOW + ends.trailing_zeros() as usize;
            if LEN != 8 {
                short[number].copy_from_slice(&pair[end - LEN..][..4]);
            }
            if LEN != 4 {
                long[number].copy_from_slice(&pair[end - 8..end]);
            }
            // Clear the lowest bit.
            ends &= ends.wrapping_sub(1);
        }
        if count <= first + UNROLL {
            break;
        }
    }
}
