//! One board, and the rules that make it one.

use crate::error::Violation;

/// A square board whose white cells are a union of rectangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board<'a> {
    /// The side of the board: `n`.
    pub side: u32,
    /// The side of the largest square that a move may flip: `k`.
    pub longest_move: u32,
    /// Each is `[a, b, c, d]`: rows `a..=c` and columns `b..=d`, from 1.
    pub rectangles: &'a [[u32; 4]],
}

impl<'a> Board<'a> {
    /// Views the numbers of a case: `n`, `m`, `k` and the rectangles.
    ///
    /// # Panics
    ///
    /// If there is no header.
    #[inline]
    pub fn from_case(case: &'a [u32]) -> Self {
        Self { side: case[0], longest_move: case[2], rectangles: case[3..].as_chunks().0 }
    }

    /// The numbers of its case.
    pub fn to_case(self) -> Vec<u32> {
        let header = [self.side, self.rectangles.len() as u32, self.longest_move];
        [&header, self.rectangles.as_flattened()].concat()
    }

    /// The first rule that it breaks.
    pub(super) fn violation(self) -> Option<Violation> {
        if self.longest_move == 0 {
            return Some(Violation {
                item: None,
                reason: "k = 0, but k must be at least 1".into(),
            });
        }
        let n = self.side;
        self.rectangles.iter().enumerate().find_map(|(index, &[a, b, c, d])| {
            let largest = a.max(b).max(c).max(d);
            let problem = if [a, b, c, d].contains(&0) {
                format!("has coordinate 0, but coordinates start at 1 and go to n = {n}")
            } else if largest > n {
                format!("has coordinate {largest}, outside the range from 1 to n = {n}")
            } else if a > c {
                format!("has a > c: its first row, {a}, is after its last, {c}")
            } else if b > d {
                format!("has b > d: its first column, {b}, is after its last, {d}")
            } else {
                return None;
            };
            let reason = format!("rectangle {a} {b} {c} {d} {problem}");
            Some(Violation { item: Some(index), reason })
        })
    }
}
