//! Cases and answers as the text of a judge's files.

use crate::game::{CaseCount, Spec};
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;

/// Twelve digits and a separator.
const FIELD: usize = 13;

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
    let mut text = bytemuck::try_zeroed_vec(room_for(cases)).map_err(|()| OutOfMemory)?;
    let start = write_cases(spec, Some(spec.cases(cases).count() as u32), cases, &mut text);
    text.drain(..start);
    Ok(text)
}

/// The text of the answers to cases of these values.
pub fn answers_text(spec: &Spec, values: &[Nimber]) -> String {
    values.iter().flat_map(|&value| [spec.winner(value), "\n"]).collect()
}

/// The bytes that the lines of these cases take.
pub(super) fn length_of(cases: &[u32]) -> u64 {
    cases.iter().map(|&number| width(number) as u64).sum()
}

/// The bytes that [`write_cases`] needs.
pub(super) fn room_for(cases: &[u32]) -> usize {
    let widest = cases.iter().fold(0, |all, number| all | number);
    cases.len() * width(widest) + 2 * FIELD
}

/// Writes cases that lie back to back at the very end of `text`, and returns where they start.
/// `count` is that of the whole file, if they are its first cases.
pub(super) fn write_cases(
    spec: &Spec,
    count: Option<u32>,
    cases: &[u32],
    text: &mut [u8],
) -> usize {
    let mut start = text.len();
    for case in spec.cases(cases).collect::<Vec<_>>().into_iter().rev() {
        let (header, items) = case.split_at(spec.header.len());
        start = write_lines(items, spec.item.len(), &mut text[..start]);
        start = write_lines(header, header.len(), &mut text[..start]);
    }
    let count = count.filter(|_| spec.case_count == CaseCount::Required);
    write_lines(count.as_slice(), 1, &mut text[..start])
}

/// A number's digits and the separator after them.
#[inline]
fn width(number: u32) -> usize {
    (number | 1).ilog10() as usize + 2
}

/// Writes backwards, so that each number can be a whole field whose leading zeros the number before
/// it overwrites. Unlike `itoa`, this has no loop over digits to mispredict.
#[inline]
fn write_lines(numbers: &[u32], per_line: usize, text: &mut [u8]) -> usize {
    static DIGITS: [[u8; 4]; 10_000] = {
        let (mut table, mut number) = ([*b"0000"; 10_000], 1);
        while number < table.len() {
            let [_, a, b, c] = table[number / 10];
            table[number] = [a, b, c, b'0' + (number % 10) as u8];
            number += 1;
        }
        table
    };
    let mut end = text.len();
    for line in numbers.rchunks_exact(per_line) {
        let mut separator = b'\n';
        for &number in line.iter().rev() {
            let field: &mut [u8; FIELD] = text[..end].last_chunk_mut().expect("there is room");
            let (groups, last) = field.as_chunks_mut();
            groups[0] = DIGITS[number as usize / 100_000_000];
            groups[1] = DIGITS[(number / 10_000 % 10_000) as usize];
            groups[2] = DIGITS[(number % 10_000) as usize];
            last[0] = std::mem::replace(&mut separator, b' ');
            end -= width(number);
        }
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Solve;
    use crate::games::forest::ForestGame;
    use crate::rng::Rng;

    #[test]
    fn numbers_are_spelt_as_the_standard_library_does() {
        let mut rng = Rng::new(0, 0);
        let edges = (0..10).flat_map(|power| [10_u32.pow(power) - 1, 10_u32.pow(power)]);
        for n in edges.chain([u32::MAX]).chain((0..9999).map(|_| rng.magnitude(0, u32::MAX))) {
            let (case, lines) = ([n, 1, n, n], format!("{n} 1\n{n} {n}\n"));
            assert_eq!(
                file_text(ForestGame.spec(), &case).unwrap(),
                format!("1\n{lines}").as_bytes()
            );
            assert_eq!(length_of(&case), lines.len() as u64);
        }
    }
}
