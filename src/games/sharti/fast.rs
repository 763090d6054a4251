//! The fast method: a sweep over a segment tree that keeps every parity in one word.

use super::Board;
use crate::game::Refusal;
use crate::nimber::Nimber;

/// The method's reusable memory.
#[derive(Debug, Default)]
pub struct Fast {
    borders: Vec<u32>,
    /// A cover count and the parities of the covered columns.
    nodes: Vec<(i32, u32)>,
}

impl Fast {
    pub fn grundy(&mut self, board: Board<'_>) -> Result<Nimber, Refusal> {
        if board.violation().is_some() {
            return Err(Refusal::Illegal);
        }
        self.borders = board.rectangles.iter().flat_map(|&[_, b, _, d]| [b - 1, d]).collect();
        self.borders.sort_unstable();
        self.borders.dedup();
        self.nodes = vec![(0, 0); 8 * self.borders.len()];
        let sides = |&[a, b, c, d]: &[u32; 4]| [(a - 1, 1, [b - 1, d]), (c, -1, [b - 1, d])];
        let mut events: Vec<_> = board.rectangles.iter().flat_map(sides).collect();
        events.sort_unstable();
        let (mut parities, mut swept) = (0, 0);
        for (row, step, columns) in events {
            parities ^= (row ^ swept) & self.nodes[1].1;
            swept = row;
            self.cover(1, [0, self.borders.len() - 1], columns, step);
        }
        parities &= u32::MAX >> board.longest_move.leading_zeros();
        Ok(Nimber(parities ^ parities >> 1))
    }

    fn cover(&mut self, node: usize, [low, high]: [usize; 2], columns: [u32; 2], step: i32) {
        let (left, right) = (self.borders[low], self.borders[high]);
        if columns[0] <= left && right <= columns[1] {
            self.nodes[node].0 += step;
        } else if columns[0] < right && left < columns[1] {
            self.cover(2 * node, [low, low.midpoint(high)], columns, step);
            self.cover(2 * node + 1, [low.midpoint(high), high], columns, step);
        }
        let below = self.nodes[2 * node].1 ^ self.nodes[2 * node + 1].1;
        self.nodes[node].1 = if self.nodes[node].0 > 0 { left ^ right } else { below };
    }
}
