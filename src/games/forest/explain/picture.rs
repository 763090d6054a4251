//! Pictures of a small forest.

use crate::game::Picture;
use crate::games::forest::{Analysis, Vertex};
use crate::support::canvas::{Canvas, Point};
use crate::support::nimber::Nimber;

// Lengths are in pixels.

/// The radius of a vertex.
const RADIUS: f32 = 15.0;
/// The space between the panels of two trees.
const PANEL_GAP: f32 = 8.0;
/// The horizontal distance from one leaf to the next.
const COLUMN_WIDTH: f32 = 54.0;
/// The vertical distance from a parent to its children.
const LEVEL_HEIGHT: f32 = 58.0;
/// The margin to the left of a panel's first column.
const LEFT_MARGIN: f32 = 4.0;
/// The margin to the right of its last column is wider, as values are written on that side.
const RIGHT_MARGIN: f32 = 12.0;
/// The distance from the top or bottom of a panel to the centre of the nearest vertex.
const VERTICAL_MARGIN: f32 = 28.0;
/// The distance from the centre of a vertex to its value.
const VALUE_OFFSET: f32 = RADIUS + 4.0;
/// The width at which panels wrap to a new row.
const ROW_WIDTH: f32 = 640.0;

/// A forest arranged for drawing. Vertices are referred to by their index in `vertices`.
pub struct Diagram {
    vertices: Vec<Vertex>,
    /// The children of each vertex, in the order of their labels.
    children: Vec<Vec<usize>>,
    /// The roots in the order of their labels, but with the isolated vertices last.
    roots: Vec<usize>,
    /// Which vertices the first winning move deletes.
    is_deleted: Vec<bool>,
}

impl Diagram {
    pub fn new(analysis: &Analysis) -> Self {
        let value = Nimber(1);
        let value_after = analysis.value() ^ value;
        let isolated =
            analysis.isolated().map(|label| Vertex { label, parent: None, value, value_after });
        let vertices: Vec<_> = analysis.vertices().iter().copied().chain(isolated).collect();
        let mut by_label: Vec<_> = (0..vertices.len()).collect();
        by_label.sort_unstable_by_key(|&at| vertices[at].label);

        let mut children = vec![Vec::new(); vertices.len()];
        let mut roots = Vec::new();
        for &at in &by_label {
            match vertices[at].parent {
                Some(parent) => children[parent as usize].push(at),
                None => roots.push(at),
            }
        }
        roots.sort_by_key(|&root| children[root].is_empty());

        let mut is_deleted = vec![false; vertices.len()];
        let first_move = by_label.into_iter().find(|&at| !vertices[at].value_after.is_win());
        let parent = |&at: &usize| vertices[at].parent.map(|parent| parent as usize);
        for at in std::iter::successors(first_move, parent) {
            is_deleted[at] = true;
        }
        Self { vertices, children, roots, is_deleted }
    }

    pub fn to_text(&self) -> Picture<String> {
        let mut lines = Vec::new();
        for &root in &self.roots {
            self.push_text_lines(root, ["", ""], &mut lines);
        }
        let heading = "vertex";
        let widths = lines.iter().map(|(branch, _)| branch.chars().count());
        let width = widths.fold(heading.len(), usize::max);
        let mut image = format!("{heading:width$}  subtree  after\n");
        for (branch, Vertex { value, value_after, .. }) in lines {
            let mark = if value_after.is_win() { "" } else { "  wins" };
            image += &format!("{branch:width$}  {value:7}  {value_after:5}{mark}\n");
        }
        let caption = "The value of each vertex's subtree, and of the forest after it is picked.";
        Picture { image, caption: caption.into() }
    }

    /// Adds a line for each vertex of a subtree, in the style of the `tree` command. The first of
    /// the `indents` goes before the top vertex, and the second before each line below it.
    fn push_text_lines(&self, at: usize, indents: [&str; 2], lines: &mut Vec<(String, Vertex)>) {
        lines.push((format!("{}{}", indents[0], self.vertices[at].label), self.vertices[at]));
        for &child in &self.children[at] {
            let is_last = self.children[at].last() == Some(&child);
            let branches = if is_last { ["└ ", "  "] } else { ["├ ", "│ "] };
            let [own, below] = branches.map(|branch| [indents[1], branch].concat());
            self.push_text_lines(child, [&own, &below], lines);
        }
    }

    pub fn to_svg(&self) -> Picture<Canvas> {
        let mut trees: Vec<_> = self.roots.iter().map(|&root| self.draw_tree(root)).collect();
        trees.sort_by(|a, b| b.size()[1].total_cmp(&a.size()[1]));
        let mut image = Canvas::new([0.0; 2]);
        // The tallest trees come first, so each panel gets the height of the first in its row.
        let [mut x, mut y, mut row_height] = [0.0; 3];
        for tree in trees {
            let [width, height] = tree.size();
            if x > 0.0 && x + width > ROW_WIDTH {
                x = 0.0;
                y += row_height + PANEL_GAP;
                row_height = 0.0;
            }
            row_height = height.max(row_height);
            image.rectangle("panel", [x, y], [width, row_height]);
            image.place(tree, [x, y]);
            x += width + PANEL_GAP;
        }
        let mut caption = "Beside each vertex is the value of its subtree.".to_owned();
        if self.is_deleted.contains(&true) {
            caption += " Picking a yellow vertex wins, and the orange path is what the first such \
                        move deletes.";
        }
        Picture { image, caption }
    }

    fn draw_tree(&self, root: usize) -> Canvas {
        let mut layout = TreeLayout::default();
        layout.add_subtree(&self.children, root, 0.0);
        let TreeLayout { mut centres, columns } = layout;
        let bottom = centres.iter().map(|&(_, [_, y])| y).fold(0.0, f32::max);
        let width = LEFT_MARGIN + columns * COLUMN_WIDTH + RIGHT_MARGIN;
        let mut canvas = Canvas::new([width, bottom + VERTICAL_MARGIN]);
        // The deleted path is drawn last, so that other edges do not hide it.
        centres.sort_by_key(|&(at, _)| self.is_deleted[at]);
        for &(at, [x, y]) in &centres {
            let parent = self.vertices[at].parent;
            let parent = centres.iter().find(|&&(other, _)| parent == Some(other as u32));
            if let Some(&(_, [parent_x, parent_y])) = parent {
                let class = if self.is_deleted[at] { "hollow marked" } else { "hollow link" };
                canvas.curve(class, [parent_x, parent_y + RADIUS], [x, y - RADIUS]);
            }
        }
        for &(at, [x, y]) in &centres {
            let Vertex { label, value, value_after, .. } = self.vertices[at];
            let fill = if value_after.is_win() { "" } else { " winning" };
            let outline = if self.is_deleted[at] { " marked" } else { "" };
            canvas.circle(&["piece", fill, outline].concat(), [x, y], RADIUS);
            let class = if label < 100 { "middle" } else { "middle small" };
            canvas.text(class, [x, y], &label.to_string());
            canvas.text("value small", [x + VALUE_OFFSET, y], &value.to_string());
        }
        canvas
    }
}

/// Where the vertices of one tree go. Each leaf gets a column, and each parent is centred above
/// its children.
#[derive(Default)]
struct TreeLayout {
    centres: Vec<(usize, Point)>,
    /// How many columns are taken.
    columns: f32,
}

impl TreeLayout {
    /// Lays out the subtree of `top` in the next free columns, and returns the x of `top`.
    fn add_subtree(&mut self, children: &[Vec<usize>], top: usize, depth: f32) -> f32 {
        let add_child = |&child| self.add_subtree(children, child, depth + 1.0);
        let child_xs: Vec<_> = children[top].iter().map(add_child).collect();
        let x = match (child_xs.first(), child_xs.last()) {
            (Some(first), Some(last)) => first.midpoint(*last),
            _ => {
                self.columns += 1.0;
                LEFT_MARGIN + (self.columns - 0.5) * COLUMN_WIDTH
            }
        };
        self.centres.push((top, [x, VERTICAL_MARGIN + depth * LEVEL_HEIGHT]));
        x
    }
}
