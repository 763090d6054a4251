//! One case of Sharti, and the check that it is legal.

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
    // Where `n`, `m` and `k` are among the numbers of a case. The rectangles follow them.
    pub(super) const SIDE_INDEX: usize = 0;
    pub(super) const COUNT_INDEX: usize = 1;
    pub(super) const LONGEST_MOVE_INDEX: usize = 2;
    pub(super) const HEADER_LEN: usize = 3;

    /// Borrows a board from the numbers of a case: `n`, `m`, `k` and the rectangles.
    ///
    /// # Panics
    ///
    /// If there are fewer than three numbers.
    #[inline]
    pub fn from_case(case: &'a [u32]) -> Self {
        Self {
            side: case[Self::SIDE_INDEX],
            longest_move: case[Self::LONGEST_MOVE_INDEX],
            rectangles: case[Self::HEADER_LEN..].as_chunks().0,
        }
    }

    /// The numbers of a case that holds this board. It is the inverse of [`Self::from_case`].
    pub fn to_case(self) -> Vec<u32> {
        let header = [self.side, self.rectangles.len() as u32, self.longest_move];
        [&header, self.rectangles.as_flattened()].concat()
    }

    /// Finds the first rule that the board breaks, if there is one.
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

/// The last row and the last column that any of the rectangles reaches, or zeros if there are none.
pub(super) fn last_row_and_column(rectangles: &[[u32; 4]]) -> [u32; 2] {
    rectangles.iter().fold([0, 0], |[row, column], &[_, _, c, d]| [row.max(c), column.max(d)])
}
