//! The words that count as numbers.

/// A longer word is no number, so that parsing one never holds much of a mapped file in memory.
pub const MAX_LEN: usize = 1 << 20;

/// The value of a word that is a finite number, in any form that C reads. NaN, the infinities and
/// whatever is too large for an `f64` are ordinary words.
#[inline(always)]
pub fn parse(word: &[u8]) -> Option<f64> {
    if word.len() > MAX_LEN {
        return None;
    }
    fast_float2::parse(word).ok().filter(|value: &f64| value.is_finite())
}
