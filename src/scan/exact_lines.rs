//! Passes over lines of numbers that are laid out exactly as a judge writes them.

use fearless_simd::{dispatch, prelude::*};

use crate::support::simd::SimdLevel;

/// This many bytes are looked at together, so that each has a bit in one `u64`.
const WINDOW: usize = u64::BITS as usize;

/// Passes over up to `max_lines` lines at the start of `text`, and returns their count and the rest.
///
/// Each has `numbers` numbers with no leading zero, a single space between each two, and an LF just
/// after the last. It may stop a few lines before the first that is not like that, or the text's end.
pub fn skip_exact_lines(text: &[u8], numbers: usize, max_lines: u32) -> (u32, &[u8]) {
    dispatch!(SimdLevel::in_use().level, simd => skip_with(simd, text, numbers, max_lines))
}

#[inline(always)]
fn skip_with<S: Simd>(simd: S, mut text: &[u8], numbers: usize, max_lines: u32) -> (u32, &[u8]) {
    let mut lines = 0;
    while lines < max_lines
        && let Some(window) = text.first_chunk()
    {
        let mut masks = Masks::of(simd, window);
        while masks.line_ends.count_ones() > max_lines - lines {
            masks.line_ends ^= 1 << masks.line_ends.ilog2();
        }
        if masks.line_ends == 0 || !masks.are_lines_exact(numbers) {
            break;
        }
        lines += masks.line_ends.count_ones();
        text = &text[masks.line_ends.ilog2() as usize + 1..];
    }
    (lines, text)
}

/// Which bytes of a window are of each kind. The window starts a line.
#[derive(Default)]
struct Masks {
    digits: u64,
    zeros: u64,
    spaces: u64,
    line_ends: u64,
}

impl Masks {
    #[inline(always)]
    fn of<S: Simd>(simd: S, window: &[u8; WINDOW]) -> Self {
        let mut masks = Self::default();
        for at in (0..WINDOW).step_by(S::u8s::LEN) {
            let bytes = S::u8s::from_slice(simd, &window[at..][..S::u8s::LEN]);
            masks.digits |= (bytes - b'0').simd_le(9).to_bitmask() << at;
            masks.zeros |= bytes.simd_eq(b'0').to_bitmask() << at;
            masks.spaces |= bytes.simd_eq(b' ').to_bitmask() << at;
            masks.line_ends |= bytes.simd_eq(b'\n').to_bitmask() << at;
        }
        masks
    }

    /// Whether the lines up to the last of `line_ends` are exact. It walks along all of them at once.
    #[inline(always)]
    fn are_lines_exact(&self, numbers: usize) -> bool {
        let mut starts = (self.line_ends << 1 | 1) & (u64::MAX >> self.line_ends.leading_zeros());
        let bad_starts = !self.digits | (self.zeros & (self.digits >> 1));
        let mut faults = 0;
        for number in 1..=numbers {
            // Adding a bit at the start of a run of digits carries it to the byte after the run.
            let ends = self.digits.wrapping_add(starts) & !self.digits;
            let separators = if number < numbers { self.spaces } else { self.line_ends };
            faults |= (starts & bad_starts) | (ends & !separators);
            starts = ends << 1;
        }
        faults == 0
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn is_exact(line: &[u8], numbers: usize) -> bool {
        let is_number = |word: &[u8]| {
            !matches!(word, [] | [b'0', _, ..]) && word.iter().all(u8::is_ascii_digit)
        };
        line.strip_suffix(b"\n").is_some_and(|line| {
            let words = || line.split(|&byte| byte == b' ');
            words().count() == numbers && words().all(is_number)
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn it_skips_exact_lines_and_stops_only_near_another(
            values in prop::collection::vec((any::<u32>(), 0..32_u32), 0..120),
            numbers in 1..=5_usize,
            max_lines in 0..60_u32,
            damage in prop::collection::vec((0..600_usize, prop::sample::select(b"0 \n\r\t7:")), 0..3),
        ) {
            let mut text = Vec::new();
            for (count, (value, shift)) in (1..).zip(values) {
                text.extend((value >> shift).to_string().bytes());
                text.push(if count % numbers == 0 { b'\n' } else { b' ' });
            }
            for (at, byte) in damage {
                text.get_mut(at).into_iter().for_each(|old| *old = byte);
            }
            let lines = text.split_inclusive(|&byte| byte == b'\n').take(max_lines as usize);
            let exact: Vec<_> = lines.take_while(|line| is_exact(line, numbers)).map(<[u8]>::len).collect();
            for level in SimdLevel::available() {
                let (count, rest) = dispatch!(level.level, simd => skip_with(simd, &text, numbers, max_lines));
                let (skipped, left) = exact.split_at_checked(count as usize).expect("all are exact");
                prop_assert_eq!(skipped.iter().sum::<usize>(), text.len() - rest.len());
                prop_assert!(left.iter().sum::<usize>() < WINDOW);
            }
        }
    }
}
