//! The order in which people count names: `1`, `2`, `10`.

/// What sorts a name by the values of its numbers, and otherwise by its bytes.
///
/// The name is rewritten once, so that each of a sort's many comparisons is one of plain bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NaturalKey {
    /// The first bytes of `text`, which settle most comparisons without a trip to the heap.
    start: u128,
    /// The name, in which each number is a `0`, the count of its significant digits, and those.
    text: Vec<u8>,
    /// How many zeros lead each number, up to the last that has any. This puts `1` before `01`.
    leading_zeros: Vec<usize>,
}

impl NaturalKey {
    /// The key of a name in any encoding.
    pub fn of(name: &[u8]) -> Self {
        let (mut text, mut leading_zeros) = (Vec::with_capacity(name.len() + 4), Vec::new());
        let mut numbers = 0;
        for run in name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            if !run[0].is_ascii_digit() {
                // The slash goes before every other byte, which keeps a folder's files together.
                text.extend(run.iter().map(|&byte| if byte == b'/' { 0 } else { byte }));
                continue;
            }
            let zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            text.push(b'0');
            let digits = run.len() - zeros;
            // The count takes one byte, and another for each 255 in it.
            text.extend(std::iter::repeat_n(u8::MAX, digits / 255).chain([(digits % 255) as u8]));
            text.extend_from_slice(&run[zeros..]);
            if zeros > 0 {
                leading_zeros.resize(numbers, 0);
                leading_zeros.push(zeros);
            }
            numbers += 1;
        }
        let start = u128::from_be_bytes(std::array::from_fn(|at| *text.get(at).unwrap_or(&0)));
        Self { start, text, leading_zeros }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::Rng;

    #[test]
    fn a_number_of_any_length_comes_after_a_shorter_one() {
        let key = |digit: &str, len| NaturalKey::of(digit.repeat(len).as_bytes());
        assert!((1..600).all(|len| key("9", len) < key("1", len + 1)));
    }

    #[test]
    fn the_order_is_that_of_the_alphanumeric_sort_crate() {
        let symbols = b"00129/.-aB\xff";
        let mut rng = Rng::new(1, 0);
        let mut name = || -> Vec<u8> { (0..rng.below(12)).map(|_| rng.pick(symbols)).collect() };
        let as_text = |name: &[u8]| -> String {
            name.iter().map(|&byte| if byte == b'/' { '\0' } else { byte.into() }).collect()
        };
        for _ in 0..100_000 {
            let (a, b) = (name(), name());
            let expected = alphanumeric_sort::compare_str(as_text(&a), as_text(&b));
            assert_eq!(NaturalKey::of(&a).cmp(&NaturalKey::of(&b)), expected, "{a:?} {b:?}");
        }
    }
}
