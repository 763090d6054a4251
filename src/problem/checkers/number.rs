//! The words that count as numbers.

/// A longer word is no number, so that parsing one never holds much of a mapped file in memory.
const MAX_LEN: usize = 1 << 20;

/// The forms that a number may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Such as `12`, `-.5`, `+3.` and `1e-9`.
    Decimal,
    /// All that glibc's `scanf` reads, as Kattis's default comparison does. That is also `0x1.8p3`,
    /// and an exponent without digits, as in `1e+`.
    Scanf,
}

impl Notation {
    /// The value of a word that is a finite number. NaN, the infinities and whatever is too large
    /// for an `f64` are ordinary words.
    #[inline(always)]
    pub fn parse(self, word: &[u8]) -> Option<f64> {
        if word.len() > MAX_LEN {
            return None;
        }
        let (value, len) = fast_float2::parse_partial::<f64, _>(word).ok()?;
        let value = match self {
            _ if len == word.len() => value,
            Self::Decimal => return None,
            Self::Scanf => rare_form(word, value, len)?,
        };
        value.is_finite().then_some(value)
    }
}

/// The value of a word whose first `len` bytes are the decimal number `value`.
#[cold]
fn rare_form(word: &[u8], value: f64, len: usize) -> Option<f64> {
    match word.split_at(len) {
        (b"0" | b"+0" | b"-0", [b'x' | b'X', rest @ ..]) => {
            Some(hexadecimal(rest)?.copysign(value))
        }
        (number, [b'e' | b'E'] | [b'e' | b'E', b'+' | b'-']) => {
            number.iter().all(|byte| !byte.is_ascii_alphabetic()).then_some(value)
        }
        _ => None,
    }
}

/// The value of what follows a `0x`: hexadecimal digits around a point, then a power of two.
fn hexadecimal(text: &[u8]) -> Option<f64> {
    let text = str::from_utf8(text).ok()?;
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, ""));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() && text != "." {
        return None;
    }
    let (mut mantissa, mut power) = (0_u128, -4.0 * fraction.len() as f64);
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        // Digits past these are far below what an `f64` keeps.
        match mantissa.checked_mul(16) {
            Some(shifted) => mantissa = shifted + digit,
            None => power += 4.0,
        }
    }
    match exponent.strip_prefix(['+', '-']).unwrap_or(exponent) {
        "" => {}
        rest if rest.bytes().all(|byte| byte.is_ascii_digit()) => {
            power += exponent.parse::<f64>().ok()?;
        }
        _ => return None,
    }
    // The power alone may be out of range where the product is not, so it is applied in halves.
    let half = (power / 2.0).floor();
    Some(if mantissa == 0 { 0.0 } else { mantissa as f64 * half.exp2() * (power - half).exp2() })
}
