//! Cases and answers as the text of a judge's files.

use crate::game::{CaseCount, Spec};
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;

/// The text of a file of these cases, which lie back to back, in the statement's exact layout.
///
/// ```
/// use grundy::{game::Solve, games::forest::ForestGame, generate::file_text};
///
/// assert_eq!(file_text(ForestGame.spec(), &[2, 1, 1, 2, 5, 0])?, b"2\n2 1\n1 2\n5 0\n");
/// # Ok::<(), grundy::memory::OutOfMemory>(())
/// ```
///
/// # Errors
///
/// If memory runs out.
pub fn file_text(spec: &Spec, cases: &[u32]) -> Result<Vec<u8>, OutOfMemory> {
    let mut text = first_line(spec, spec.cases(cases).count() as u64).into_bytes();
    push_cases(spec, cases, &mut text)?;
    Ok(text)
}

/// The text of the answers to cases of these values.
pub fn answers_text(spec: &Spec, values: &[Nimber]) -> String {
    values.iter().flat_map(|&value| [spec.winner(value), "\n"]).collect()
}

/// What a file of this many cases starts with, which may be nothing.
pub(super) fn first_line(spec: &Spec, cases: u64) -> String {
    match spec.case_count {
        CaseCount::Required => format!("{cases}\n"),
        CaseCount::Optional => String::new(),
    }
}

/// Appends the lines of cases that lie back to back.
pub(super) fn push_cases(
    spec: &Spec,
    cases: &[u32],
    text: &mut Vec<u8>,
) -> Result<(), OutOfMemory> {
    const LONGEST_NUMBER: usize = 11;
    let mut buffer = [0; 4096];
    let mut at = 0;
    for case in spec.cases(cases) {
        let mut left_in_line = spec.header.len();
        for &number in case {
            if at > buffer.len() - 2 * LONGEST_NUMBER {
                text.try_reserve(at)?;
                text.extend_from_slice(&buffer[..std::mem::take(&mut at)]);
            }
            at += write_number(number, &mut buffer[at..]);
            left_in_line -= 1;
            buffer[at] = if left_in_line == 0 { b'\n' } else { b' ' };
            left_in_line = if left_in_line == 0 { spec.item.len() } else { left_in_line };
            at += 1;
        }
    }
    text.try_reserve(at)?;
    text.extend_from_slice(&buffer[..at]);
    Ok(())
}

fn write_number(number: u32, text: &mut [u8]) -> usize {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number);
    text[..digits.len()].copy_from_slice(digits.as_bytes());
    digits.len()
}
