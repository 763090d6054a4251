//! Words that are numbers.

use std::fmt;

/// A number with more digits is taken for a string of digits.
const MAX_DIGITS: usize = 20;

/// A whole or decimal number. It keeps its count of decimals, which a validator may insist on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number {
    /// The number without its point.
    pub units: i128,
    pub decimals: u32,
}

impl Number {
    /// Reads a number that would be printed as just this word, so not `007`, `+7` or `-0`.
    pub fn parse(word: &[u8]) -> Option<Self> {
        let unsigned = word.strip_prefix(b"-").unwrap_or(word);
        let (whole, fraction) = match unsigned.iter().take(MAX_DIGITS).position(|&it| it == b'.') {
            Some(point) if point + 1 < unsigned.len() => {
                (&unsigned[..point], &unsigned[point + 1..])
            }
            _ => (unsigned, &[][..]),
        };
        if matches!(whole, [] | [b'0', _, ..]) || whole.len() + fraction.len() > MAX_DIGITS {
            return None;
        }
        let append = |so_far: i128, &digit: &u8| {
            digit.is_ascii_digit().then(|| so_far * 10 + i128::from(digit - b'0'))
        };
        let (size, decimals) =
            (whole.iter().chain(fraction).try_fold(0, append)?, fraction.len() as u32);
        match unsigned.len() < word.len() {
            true => (size > 0).then_some(Self { units: -size, decimals }),
            false => Some(Self { units: size, decimals }),
        }
    }

    pub fn to_integer(self) -> Option<i64> {
        self.units.try_into().ok().filter(|_| self.decimals == 0)
    }

    /// How many units make 1.
    pub fn one(self) -> i128 {
        10_i128.pow(self.decimals)
    }

    /// A number with as many decimals.
    pub fn with_units(self, units: i128) -> Self {
        Self { units, ..self }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.units < 0 { "-" } else { "" }, self.units.abs());
        write!(f, "{sign}{}", size / self.one())?;
        match self.decimals as usize {
            0 => Ok(()),
            decimals => write!(f, ".{:0decimals$}", size % self.one()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_print_back_are_numbers() {
        for word in ["0", "-5", "18446744073709551615", "0.000", "-0.05", "12.50"] {
            assert_eq!(Number::parse(word.as_bytes()).unwrap().to_string(), word);
        }
        for word in
            ["", "-", "-0", "007", "+7", "1.", ".5", "1.2.3", "1e9", "101010101010101010101"]
        {
            assert_eq!(Number::parse(word.as_bytes()), None, "{word}");
        }
    }
}
