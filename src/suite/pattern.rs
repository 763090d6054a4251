//! The patterns in which the layouts are written.

/// Lower-case text that matches in any letter case. One `*` stands for any text, and one `#` after
/// it for a number.
#[derive(Clone, Copy, Debug)]
pub struct Pattern<'a>(pub &'a str);

impl Pattern<'_> {
    pub fn matches(self, name: &[u8]) -> bool {
        self.capture(name).is_some()
    }

    /// If `name` matches, `other` with the same text and number.
    pub fn rename(self, name: &[u8], other: Self) -> Option<Vec<u8>> {
        let (text, number) = self.capture(name)?;
        let mut renamed = Vec::with_capacity(name.len() + other.0.len());
        for symbol in other.0.bytes() {
            match symbol {
                b'*' => renamed.extend_from_slice(text),
                b'#' => renamed.extend_from_slice(number),
                _ => renamed.push(symbol),
            }
        }
        Some(renamed)
    }

    /// What `*` and `#` stand for. It works from the end, where most names differ.
    #[inline]
    fn capture(self, mut name: &[u8]) -> Option<(&[u8], &[u8])> {
        let (pattern, mut number) = (self.0.as_bytes(), &[][..]);
        for (at, &symbol) in pattern.iter().enumerate().rev() {
            match symbol {
                b'*' => {
                    let (start, text) = name.split_at_checked(at)?;
                    return start.eq_ignore_ascii_case(&pattern[..at]).then_some((text, number));
                }
                b'#' => {
                    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
                    number = name.split_off(name.len() - digits..).filter(|_| digits > 0)?;
                }
                _ => {
                    _ = name.split_off_last().filter(|last| last.to_ascii_lowercase() == symbol)?;
                }
            }
        }
        name.is_empty().then_some((&[], number))
    }
}
