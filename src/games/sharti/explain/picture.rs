//! Pictures of a board: cell by cell if it is small, and otherwise to scale.

use crate::game::Picture;
use crate::games::sharti::Board;
use crate::support::canvas::{Canvas, Point};

// Lengths are in pixels.

/// The margin at the top and the left, which holds the numbers of the columns and the rows.
const GUTTER: f32 = 24.0;
/// The x at which the numbers of the rows end.
const ROW_NUMBER_X: f32 = GUTTER - 7.0;
/// The y of the numbers of the columns.
const COLUMN_NUMBER_Y: f32 = GUTTER - 11.0;
/// The side of a board that is drawn to scale. A grid comes as near to it as its cells allow.
const BOARD_SIDE: f32 = 560.0;
const MIN_CELL_SIDE: f32 = 20.0;
const MAX_CELL_SIDE: f32 = 44.0;
/// Cells that are smaller than this get the small font.
const MIN_CELL_FOR_LARGE_FONT: f32 = 28.0;
/// A rectangle is drawn at least this thick, so that it can be seen on a huge board.
const MIN_THICKNESS: f32 = 2.0;
/// The radius of the dot that marks the winning cell on a board drawn to scale.
const DOT_RADIUS: f32 = 6.0;

/// A small board, cell by cell.
pub struct Grid {
    /// The worth of each cell, row by row, and 0 for a black one.
    worths: Vec<Vec<u32>>,
    /// The square that a winning move flips, if there is one.
    square: Option<[u32; 4]>,
}

impl Grid {
    pub fn new(board: Board<'_>, square: Option<[u32; 4]>) -> Self {
        // A bit for each white column of each row.
        let mut white = vec![0_u64; board.side as usize + 1];
        for &[a, b, c, d] in board.rectangles {
            let columns = (2 << d) - (1 << b);
            for row in &mut white[a as usize..=c as usize] {
                *row |= columns;
            }
        }
        let worth = |row: u32, column: u32| {
            let level = (row | column).trailing_zeros().min(board.longest_move.ilog2());
            let is_white = white[row as usize] & (1 << column) != 0;
            if is_white { 1 << level } else { 0 }
        };
        let row = |row| (1..=board.side).map(|column| worth(row, column)).collect();
        Self { worths: (1..=board.side).map(row).collect(), square }
    }

    /// How many white cells have this worth.
    pub fn count(&self, worth: u32) -> usize {
        self.worths.iter().flatten().filter(|&&cell| cell == worth).count()
    }

    pub fn to_text(&self) -> Picture<String> {
        let columns: String = (1..=self.worths.len()).map(|at| format!("{at:3} ")).collect();
        let mut image = format!("   {}\n", columns.trim_end());
        for (row, worths) in (1..).zip(&self.worths) {
            let cell = |(column, &worth): (u32, &u32)| {
                let worth = if worth == 0 { "·".into() } else { worth.to_string() };
                let contains_cell =
                    |[a, b, c, d]: [u32; 4]| (a..=c).contains(&row) && (b..=d).contains(&column);
                let [open, close] =
                    if self.square.is_some_and(contains_cell) { ['[', ']'] } else { [' '; 2] };
                format!("{:>4}", format!("{open}{worth}{close}"))
            };
            let cells: String = (1..).zip(worths).map(cell).collect();
            image += &format!("{row:2} {}\n", cells.trim_end());
        }
        Picture { image, caption: self.caption("The winning move flips the cells in brackets.") }
    }

    pub fn to_svg(&self) -> Picture<Canvas> {
        let count = self.worths.len() as f32;
        let cell = (BOARD_SIDE / count).clamp(MIN_CELL_SIDE, MAX_CELL_SIDE).floor();
        let edge = |at: u32| GUTTER + at as f32 * cell;
        let far = GUTTER + count * cell;
        let mut image = Canvas::new([far + 2.0; 2]);
        image.rectangle("dark", [GUTTER; 2], [count * cell; 2]);
        let font = if cell < MIN_CELL_FOR_LARGE_FONT { "middle small" } else { "middle" };
        for (row, worths) in (0..).zip(&self.worths) {
            for (column, worth) in (0..).zip(worths).filter(|&(_, &worth)| worth != 0) {
                let corner = [edge(column), edge(row)];
                let is_picked =
                    self.square.is_some_and(|[_, _, c, d]| [c, d] == [row + 1, column + 1]);
                image.rectangle(if is_picked { "winning" } else { "light" }, corner, [cell; 2]);
                let class = [font, if *worth == 1 { "muted" } else { "value" }].join(" ");
                image.text(&class, corner.map(|at| at + cell / 2.0), &worth.to_string());
            }
            let middle = edge(row) + cell / 2.0;
            let number = (row + 1).to_string();
            image.text("end small muted", [ROW_NUMBER_X, middle], &number);
            image.text("middle small muted", [middle, COLUMN_NUMBER_Y], &number);
        }
        for at in (0..=count as u32).map(edge) {
            image.line("grid", [GUTTER, at], [far, at]);
            image.line("grid", [at, GUTTER], [at, far]);
        }
        if let Some(square) = self.square {
            let (corner, size) = to_pixels(square, cell.into());
            image.rectangle("marked hollow", corner, size);
        }
        let caption =
            self.caption("The winning move picks the yellow cell, and flips the orange square.");
        Picture { image, caption }
    }

    fn caption(&self, about_move: &str) -> String {
        let about_cells = "Each white cell shows its worth.";
        match self.square {
            Some(_) => format!("{about_cells} {about_move}"),
            None => about_cells.to_owned(),
        }
    }
}

/// Draws the rectangles of a board that is too large for a [`Grid`], and the winning `square`.
pub fn draw_to_scale(board: Board<'_>, square: Option<[u32; 4]>) -> Picture<Canvas> {
    let cell = f64::from(BOARD_SIDE) / f64::from(board.side);
    let far = GUTTER + BOARD_SIDE;
    let mut image = Canvas::new([far + 8.0; 2]);
    image.text("small muted", [GUTTER, COLUMN_NUMBER_Y], "1");
    image.text("end small muted", [far, COLUMN_NUMBER_Y], &board.side.to_string());
    image.rectangle("dark", [GUTTER; 2], [BOARD_SIDE; 2]);
    for &rectangle in board.rectangles {
        let (corner, size) = to_pixels(rectangle, cell);
        image.rectangle("light", corner, size);
    }
    image.rectangle("link hollow", [GUTTER; 2], [BOARD_SIDE; 2]);
    let mut caption =
        "The white cells to scale, with thin rectangles widened to be seen.".to_owned();
    if let Some(square) = square {
        let ([x, y], [width, height]) = to_pixels(square, cell);
        image.rectangle("marked hollow", [x, y], [width, height]);
        image.circle("piece winning", [x + width, y + height], DOT_RADIUS);
        caption +=
            " The winning move picks the cell at the yellow dot, and flips the orange square.";
    }
    Picture { image, caption }
}

/// The top left corner and the size of a rectangle, when a cell's side is `cell` pixels.
fn to_pixels([a, b, c, d]: [u32; 4], cell: f64) -> (Point, Point) {
    // Rounding to a tenth of a pixel keeps the numbers in the file short.
    let pixels = |cells: u32| ((f64::from(cells) * cell * 10.0).round() / 10.0) as f32;
    let size = |first: u32, last: u32| (pixels(last) - pixels(first - 1)).max(MIN_THICKNESS);
    ([b, a].map(|first| GUTTER + pixels(first - 1)), [size(b, d), size(a, c)])
}
