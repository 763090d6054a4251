//! Pictures of a board: cell by cell if it is small, and otherwise to scale.

use crate::game::Picture;
use crate::games::sharti::Board;
use crate::svg::{Canvas, Point};

/// The room for the numbers of the rows and of the columns.
const GUTTER: f32 = 24.0;
/// The side of a board that is drawn to scale.
const SCALED_SIDE: f32 = 560.0;

/// A small board, cell by cell.
pub struct Grid {
    /// The worth of each cell, row by row, and 0 for a black one.
    worths: Vec<Vec<u32>>,
    /// The square that wins.
    square: Option<[u32; 4]>,
}

impl Grid {
    pub fn new(board: Board<'_>, square: Option<[u32; 4]>) -> Self {
        // A bit for each white column of each row.
        let mut white = vec![0_u64; board.side as usize + 1];
        for &[a, b, c, d] in board.rectangles {
            white[a as usize..=c as usize].iter_mut().for_each(|row| *row |= (2 << d) - (1 << b));
        }
        let worth = |row: u32, column: u32| {
            let level = (row | column).trailing_zeros().min(board.longest_move.ilog2());
            (white[row as usize] >> column & 1) as u32 * (1 << level)
        };
        let row = |row| (1..=board.side).map(|column| worth(row, column)).collect();
        Self { worths: (1..=board.side).map(row).collect(), square }
    }

    pub fn count(&self, worth: u32) -> usize {
        self.worths.iter().flatten().filter(|&&cell| cell == worth).count()
    }

    pub fn sketch(&self) -> Picture<String> {
        let columns: String = (1..=self.worths.len()).map(|at| format!("{at:3} ")).collect();
        let mut image = format!("   {}\n", columns.trim_end());
        for (row, worths) in (1..).zip(&self.worths) {
            let cell = |(column, &worth): (u32, &u32)| {
                let worth = if worth == 0 { "·".into() } else { worth.to_string() };
                let has =
                    |[a, b, c, d]: [u32; 4]| (a..=c).contains(&row) && (b..=d).contains(&column);
                let [open, close] =
                    if self.square.is_some_and(has) { ['[', ']'] } else { [' '; 2] };
                format!("{:>4}", format!("{open}{worth}{close}"))
            };
            let cells: String = (1..).zip(worths).map(cell).collect();
            image += &format!("{row:2} {}\n", cells.trim_end());
        }
        Picture { image, caption: self.caption("The winning move flips the cells in brackets.") }
    }

    pub fn draw(&self) -> Picture<Canvas> {
        let count = self.worths.len() as f32;
        let cell = (SCALED_SIDE / count).clamp(20.0, 44.0).floor();
        let (edge, far) = (|at: u32| GUTTER + at as f32 * cell, GUTTER + count * cell);
        let mut image = Canvas::new([far + 2.0; 2]);
        image.rectangle("dark", [GUTTER; 2], [count * cell; 2]);
        let font = if cell < 28.0 { "middle small" } else { "middle" };
        for (row, worths) in (0..).zip(&self.worths) {
            for (column, worth) in (0..).zip(worths).filter(|&(_, &worth)| worth != 0) {
                let corner = [edge(column), edge(row)];
                let is_picked = self.square.is_some_and(|it| it[2..] == [row + 1, column + 1]);
                image.rectangle(if is_picked { "winning" } else { "light" }, corner, [cell; 2]);
                let class = [font, if *worth == 1 { "muted" } else { "value" }].join(" ");
                image.text(&class, corner.map(|at| at + cell / 2.0), &worth.to_string());
            }
            let (middle, number) = (edge(row) + cell / 2.0, (row + 1).to_string());
            image.text("end small muted", [GUTTER - 7.0, middle], &number);
            image.text("middle small muted", [middle, GUTTER - 11.0], &number);
        }
        for at in (0..=count as u32).map(edge) {
            image.line("grid", [GUTTER, at], [far, at]);
            image.line("grid", [at, GUTTER], [at, far]);
        }
        if let Some(square) = self.square {
            let (corner, size) = area(square, cell.into());
            image.rectangle("marked hollow", corner, size);
        }
        let caption =
            self.caption("The winning move picks the yellow cell, and flips the orange square.");
        Picture { image, caption }
    }

    fn caption(&self, about_move: &str) -> String {
        let about_move = self.square.map(|_| about_move);
        ["Each white cell shows its worth."]
            .into_iter()
            .chain(about_move)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

pub fn draw_to_scale(board: Board<'_>, square: Option<[u32; 4]>) -> Picture<Canvas> {
    let (cell, far) = (f64::from(SCALED_SIDE) / f64::from(board.side), GUTTER + SCALED_SIDE);
    let mut image = Canvas::new([far + 8.0; 2]);
    image.text("small muted", [GUTTER, GUTTER - 11.0], "1");
    image.text("end small muted", [far, GUTTER - 11.0], &board.side.to_string());
    image.rectangle("dark", [GUTTER; 2], [SCALED_SIDE; 2]);
    for &rectangle in board.rectangles {
        let (corner, size) = area(rectangle, cell);
        image.rectangle("light", corner, size);
    }
    image.rectangle("link hollow", [GUTTER; 2], [SCALED_SIDE; 2]);
    let mut caption =
        "The white cells to scale, with thin rectangles widened to be seen.".to_owned();
    if let Some(square) = square {
        let ([x, y], [width, height]) = area(square, cell);
        image.rectangle("marked hollow", [x, y], [width, height]);
        image.circle("piece winning", [x + width, y + height], 6.0);
        caption +=
            " The winning move picks the cell at the yellow dot, and flips the orange square.";
    }
    Picture { image, caption }
}

/// The top left corner and the size of a rectangle, when a cell's side is `cell` pixels.
fn area([a, b, c, d]: [u32; 4], cell: f64) -> (Point, Point) {
    let pixels = |cells: u32| ((f64::from(cells) * cell * 10.0).round() / 10.0) as f32;
    let size = |first: u32, last: u32| (pixels(last) - pixels(first - 1)).max(2.0);
    ([b, a].map(|first| GUTTER + pixels(first - 1)), [size(b, d), size(a, c)])
}
