//! The editorial method, in O(m log m).
//!
//! It sweeps down the rows, while a [`CountTree`] counts the white columns by their lowbit. For
//! each band of equal rows, those counts and the rows' own tell how many cells have each worth.
//!
//! This method is the second opinion on the fast one, so it deliberately shares no code with it. It
//! sorts and compresses the coordinates in its own way.

use super::Board;
use super::count_tree::{CountTree, LowbitCounts, Node, count_by_lowbit};
use crate::game::Refusal;
use crate::support::memory::{OutOfMemory, ScratchBuf};
use crate::support::nimber::Nimber;

/// The editorial method, with the buffers that it reuses from case to case.
#[derive(Debug, Default)]
pub struct EditorialMethod {
    tree: ScratchBuf<Node>,
    /// The distinct columns after which a rectangle starts or ends, in order.
    borders: Vec<u32>,
    /// For each rectangle, the indices in `borders` of its left and right sides.
    sides: ScratchBuf<[u32; 2]>,
    sorted: ScratchBuf<[u64; 2]>,
}

impl EditorialMethod {
    pub fn grundy(&mut self, board: Board<'_>) -> Result<Nimber, Refusal> {
        if board.violation().is_some() {
            return Err(Refusal::Illegal);
        }
        let cells = if board.rectangles.is_empty() { 0 } else { self.count_cells(board)? };
        // A cell is worth its smaller lowbit, but no more than the top bit of k.
        let top_level = board.longest_move.ilog2();
        let capped_cells = (cells >> top_level).count_ones() % 2;
        Ok(Nimber((cells % (1 << top_level)) | (capped_cells << top_level)))
    }

    /// Counts the white cells by the smaller of the lowbits of their row and their column.
    fn count_cells(&mut self, board: Board<'_>) -> Result<LowbitCounts, OutOfMemory> {
        let sides = self.sides.dirty(board.rectangles.len())?;
        self.borders.clear();
        self.borders.try_reserve(2 * board.rectangles.len())?;
        for (column, side) in sort_sides(board, |[_, b, _, d]| [b - 1, d], &mut self.sorted)? {
            if self.borders.last() != Some(&column) {
                self.borders.push(column);
            }
            sides[side / 2][side % 2] = self.borders.len() as u32 - 1;
        }

        let mut tree = CountTree::new(&self.borders, &mut self.tree)?;
        let (mut cells, mut white_columns, mut last_row) = (0, 0, 0);
        for (row, side) in sort_sides(board, |[a, _, c, _]| [a - 1, c], &mut self.sorted)? {
            cells ^= count_band(count_by_lowbit(last_row, row), white_columns);
            last_row = row;
            let [left, right] = sides[side / 2];
            let delta = if side % 2 == 0 { 1 } else { -1 };
            white_columns = tree.cover(left as usize..right as usize, delta);
        }
        Ok(cells)
    }
}

/// Two opposite sides of each rectangle, in order. Each is the last row or column before it, and its
/// number: `2i` for the near side of rectangle `i`, and `2i + 1` for the far one.
fn sort_sides(
    board: Board<'_>,
    coordinates: impl Fn([u32; 4]) -> [u32; 2],
    space: &mut ScratchBuf<[u64; 2]>,
) -> Result<impl Iterator<Item = (u32, usize)>, OutOfMemory> {
    let pairs = space.dirty(board.rectangles.len())?;
    for ((index, pair), &rectangle) in (0..).zip(pairs.iter_mut()).zip(board.rectangles) {
        let [near, far] = coordinates(rectangle).map(u64::from);
        *pair = [(near << 32) | (2 * index), (far << 32) | (2 * index + 1)];
    }
    let sides = pairs.as_flattened_mut();
    sides.sort_unstable();
    Ok(sides.iter().map(|&side| ((side >> 32) as u32, side as u32 as usize)))
}

/// Counts the cells where some rows cross some columns by the smaller of their two lowbits.
fn count_band(rows: LowbitCounts, columns: LowbitCounts) -> LowbitCounts {
    // Bit `j` of this counts the numbers whose lowbit is above 2^j.
    let above =
        |counts: u32| [1, 2, 4, 8, 16].iter().fold(counts >> 1, |sum, by| sum ^ (sum >> by));
    // Either both have that lowbit, or one has it and the other a higher one.
    (rows & columns) ^ (rows & above(columns)) ^ (above(rows) & columns)
}
