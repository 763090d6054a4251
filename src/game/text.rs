//! Cases and answers as the text of a judge's files.

use std::hint::select_unpredictable;

use super::{CaseCount, Game, Preamble, Spec};
use crate::scan;
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;

/// Each number is first written as up to three groups of four digits, with leading zeros, and a
/// separator.
const MAX_FIELD_LEN: usize = 13;
const GROUP: u32 = 10_000;

/// The text of an input file, in the statement's exact layout. `cases` holds the numbers of its
/// cases, back to back.
///
/// # Errors
///
/// If memory runs out.
pub fn file_text(spec: &Spec, cases: &[u32]) -> Result<Vec<u8>, OutOfMemory> {
    let mut text = bytemuck::try_zeroed_vec(buffer_len(cases)).map_err(|()| OutOfMemory)?;
    let start = write_cases(spec, Some(spec.cases(cases).count() as u32), cases, &mut text);
    text.drain(..start);
    Ok(text)
}

/// The numbers of the cases in a valid input of `game`, back to back.
///
/// # Errors
///
/// If memory runs out.
pub fn parse_cases(game: &'static dyn Game, text: &[u8]) -> Result<Vec<u32>, OutOfMemory> {
    let start = Preamble::read(text, true, &[game]).ok().flatten().map_or(0, |it| it.len);
    let room = scan::capacity(text.len());
    let mut numbers = bytemuck::try_zeroed_vec(room).map_err(|()| OutOfMemory)?;
    let count = scan::scan(&text[start..], &mut numbers).numbers;
    numbers.truncate(count);
    Ok(numbers)
}

/// The text of the answers to cases of these values.
pub fn answers_text(spec: &Spec, values: &[Nimber]) -> Vec<u8> {
    let mut text = Vec::new();
    write_winners(spec, values, &mut text);
    text
}

/// Appends the winner of each case, one a line.
pub fn write_winners(spec: &Spec, values: &[Nimber], text: &mut Vec<u8>) {
    /// A line up to this long is copied as one block of this size, whose excess the next line
    /// overwrites. Then nothing branches on the winner, which no processor could predict.
    const BLOCK: usize = 16;
    if spec.players.iter().any(|player| player.len() >= BLOCK) {
        let lines = values.iter().flat_map(|&value| [spec.winner(value), "\n"]);
        return text.extend(lines.flat_map(str::bytes));
    }
    let lines = spec.players.map(|player| {
        let mut block = [b'\n'; BLOCK];
        block[..player.len()].copy_from_slice(player.as_bytes());
        (block, player.len() + 1)
    });
    let mut end = text.len();
    text.resize(end + values.len() * lines[0].1.max(lines[1].1) + BLOCK, 0);
    for value in values {
        let (block, len) = &lines[usize::from(!value.is_win())];
        text[end..][..BLOCK].copy_from_slice(block);
        end += len;
    }
    text.truncate(end);
}

/// The exact length of the text of these cases, without a count of cases.
pub fn text_len(cases: &[u32]) -> u64 {
    cases.iter().map(|&number| width(number) as u64).sum()
}

/// A length of buffer that is enough for [`write_cases`], and quick to compute.
pub fn buffer_len(cases: &[u32]) -> usize {
    // One more field is for the count of cases, and one for the leading zeros of the first number.
    cases.len() * width(upper_bound(cases)) + 2 * MAX_FIELD_LEN
}

fn upper_bound(numbers: &[u32]) -> u32 {
    numbers.iter().fold(0, |all, number| all | number)
}

/// Writes cases so that they end at the end of `text`, and returns the offset at which they start.
///
/// If they are the first cases of a file, `count` is how many the whole file has. It is written if
/// the game requires it.
pub fn write_cases(spec: &Spec, count: Option<u32>, cases: &[u32], text: &mut [u8]) -> usize {
    let start = match upper_bound(cases).checked_ilog(GROUP) {
        None | Some(0) => write_in_groups::<1>(spec, cases, text),
        Some(1) => write_in_groups::<2>(spec, cases, text),
        Some(_) => write_in_groups::<3>(spec, cases, text),
    };
    let count = count.filter(|_| spec.case_count == CaseCount::Required);
    write_lines::<3>(count.as_slice(), 1, &mut text[..start])
}

/// [`write_cases`] without the count, for numbers of at most this many groups of digits.
fn write_in_groups<const GROUPS: usize>(spec: &Spec, cases: &[u32], text: &mut [u8]) -> usize {
    let mut start = text.len();
    for case in spec.cases(cases).collect::<Vec<_>>().into_iter().rev() {
        let (header, items) = case.split_at(spec.header.len());
        start = write_lines::<GROUPS>(items, spec.item.len(), &mut text[..start]);
        start = write_lines::<GROUPS>(header, header.len(), &mut text[..start]);
    }
    start
}

/// How many bytes a number takes, with the separator after it.
#[inline]
fn width(number: u32) -> usize {
    (number | 1).ilog10() as usize + 2
}

/// Writes lines of `per_line` numbers so that they end at the end of `text`, and returns the offset
/// at which they start.
///
/// It works backwards. Each number is written as a whole field, and the number before it then
/// overwrites the leading zeros, so no branch depends on the count of digits. That is about
/// twice as fast as `itoa`.
#[inline(always)]
fn write_lines<const GROUPS: usize>(numbers: &[u32], per_line: usize, text: &mut [u8]) -> usize {
    /// The four digits of each number below 10,000.
    static DIGITS: [[u8; 4]; 10_000] = {
        let mut table = [*b"0000"; 10_000];
        let mut number = 1;
        while number < table.len() {
            let [_, a, b, c] = table[number / 10];
            table[number] = [a, b, c, b'0' + (number % 10) as u8];
            number += 1;
        }
        table
    };
    let (mut end, mut left_on_line) = (text.len(), 0);
    for &number in numbers.iter().rev() {
        let ends_line = left_on_line == 0;
        left_on_line = select_unpredictable(ends_line, per_line, left_on_line) - 1;
        let field: &mut [u8; MAX_FIELD_LEN] = text[..end].last_chunk_mut().expect("there is room");
        let (groups, separator) = field.as_chunks_mut();
        separator[0] = if ends_line { b'\n' } else { b' ' };
        let mut rest = number;
        for group in groups[4 - GROUPS..].iter_mut().rev() {
            *group = DIGITS[(rest % GROUP) as usize];
            rest /= GROUP;
        }
        groups[3 - GROUPS] = DIGITS[rest as usize];
        end -= width(number);
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Solve;
    use crate::games::forest::ForestGame;
    use crate::support::rng::Rng;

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
            assert_eq!(text_len(&case), lines.len() as u64);
        }
    }
}
