//! The *parities* of a set of cells, which are its value in a form that is easy to compute.
//!
//! A white cell is worth the largest power of two that divides both its row and its column, up to a
//! limit that `k` sets. The parities of a set of cells have bit `j` set if an odd number of them
//! are worth *at least* `2^j`. The value has bit `j` set if an odd number are worth *exactly* that,
//! so each of the two determines the other.
//!
//! Likewise, the parities of a set of rows or columns have bit `j` set if an odd number of them are
//! multiples of `2^j`. Three facts make parities convenient:
//!
//! - The range `first..=last` has the parities `(first - 1) ^ last`.
//! - The parities of disjoint sets combine by xor.
//! - The cells where some rows cross some columns have the AND of the rows' and the columns'
//!   parities.

use crate::support::nimber::Nimber;

/// The value of a set of cells that has these parities.
#[inline(always)]
pub fn to_value(parities: u32) -> Nimber {
    Nimber(parities ^ (parities >> 1))
}

/// The parities of a set of cells that has this value.
pub fn from_value(value: Nimber) -> u32 {
    // Each bit is the xor of the value's bits from there up. Doubling shifts gather all 32.
    [1, 2, 4, 8, 16].iter().fold(value.0, |bits, shift| bits ^ (bits >> shift))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_conversions_undo_each_other() {
        for parities in (0..1000).chain((0..u32::BITS).map(|level| 1 << level)).chain([u32::MAX]) {
            assert_eq!(from_value(to_value(parities)), parities);
        }
    }
}
