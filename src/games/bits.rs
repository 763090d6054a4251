//! Bit arithmetic that both games need.

/// The largest power of two that is not above `number`, or 1 if the number is 0.
pub const fn top_bit(number: u32) -> u32 {
    1 << (number | 1).ilog2()
}

/// The largest number that has no more binary digits than `number`, which must not be 0.
pub const fn fill_low_bits(number: u32) -> u32 {
    u32::MAX >> number.leading_zeros()
}
