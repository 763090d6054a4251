//! Pictures of a small forest.

use crate::game::Picture;
use crate::games::forest::{Analysis, Vertex};
use crate::nimber::Nimber;
use crate::svg::{Canvas, Point};

const RADIUS: f32 = 15.0;
const GAP: f32 = 8.0;
/// From one leaf to the next, and from a parent down to its children.
const STEP: Point = [54.0, 58.0];
/// The width at which trees go on to a new row.
const ROW_WIDTH: f32 = 640.0;

/// Every vertex of a forest, with the children of each in the order of their labels.
pub struct Outline {
    vertices: Vec<Vertex>,
    children: Vec<Vec<usize>>,
    roots: Vec<usize>,
    /// Which vertices the first winning move deletes.
    is_deleted: Vec<bool>,
}

impl Outline {
    pub fn new(analysis: &Analysis) -> Self {
        let (value, leaves) = (Nimber(1), analysis.value() ^ Nimber(1));
        let isolated =
            analysis.isolated().map(|label| Vertex { label, parent: None, value, leaves });
        let vertices: Vec<_> = analysis.vertices().iter().copied().chain(isolated).collect();
        let mut by_label: Vec<_> = (0..vertices.len()).collect();
        by_label.sort_unstable_by_key(|&at| vertices[at].label);
        let (mut children, mut roots) = (vec![Vec::new(); vertices.len()], Vec::new());
        for &at in &by_label {
            vertices[at]
                .parent
                .map_or(&mut roots, |parent| &mut children[parent as usize])
                .push(at);
        }
        roots.sort_by_key(|&root| children[root].is_empty());
        let mut is_deleted = vec![false; vertices.len()];
        let first_move = by_label.into_iter().find(|&at| !vertices[at].leaves.is_win());
        let parent = |&at: &usize| vertices[at].parent.map(|parent| parent as usize);
        std::iter::successors(first_move, parent).for_each(|at| is_deleted[at] = true);
        Self { vertices, children, roots, is_deleted }
    }

    pub fn sketch(&self) -> Picture<String> {
        let mut lines = Vec::new();
        self.roots.iter().for_each(|&root| self.sketch_subtree(root, ["", ""], &mut lines));
        let width = lines.iter().map(|(branch, _)| branch.chars().count()).fold(6, usize::max);
        let mut image = format!("{:width$}  subtree  after\n", "vertex");
        for (branch, Vertex { value, leaves, .. }) in lines {
            let mark = if leaves.is_win() { "" } else { "  wins" };
            image += &format!("{branch:width$}  {value:7}  {leaves:5}{mark}\n");
        }
        let caption = "The value of each vertex's subtree, and of the forest after it is picked.";
        Picture { image, caption: caption.into() }
    }

    /// `indents` go before the vertex itself, and before the lines below it.
    fn sketch_subtree(&self, at: usize, indents: [&str; 2], lines: &mut Vec<(String, Vertex)>) {
        lines.push((format!("{}{}", indents[0], self.vertices[at].label), self.vertices[at]));
        for &child in &self.children[at] {
            let is_last = self.children[at].last() == Some(&child);
            let branches = if is_last { ["└ ", "  "] } else { ["├ ", "│ "] };
            let [own, below] = branches.map(|branch| [indents[1], branch].concat());
            self.sketch_subtree(child, [&own, &below], lines);
        }
    }

    pub fn draw(&self) -> Picture<Canvas> {
        let mut trees: Vec<_> = self.roots.iter().map(|&root| self.draw_tree(root)).collect();
        trees.sort_by(|a, b| b.size()[1].total_cmp(&a.size()[1]));
        let mut image = Canvas::new([0.0; 2]);
        // Each panel is as tall as the first in its row.
        let [mut x, mut y, mut row_height] = [0.0; 3];
        for tree in trees {
            let [width, height] = tree.size();
            if x > 0.0 && x + width > ROW_WIDTH {
                [x, y, row_height] = [0.0, y + row_height + GAP, 0.0];
            }
            row_height = height.max(row_height);
            image.rectangle("panel", [x, y], [width, row_height]);
            image.place(tree, [x, y]);
            x += width + GAP;
        }
        let mut caption = "Beside each vertex is the value of its subtree.".to_owned();
        if self.is_deleted.contains(&true) {
            caption += " Picking a yellow vertex wins, and the orange path is what the first such \
                        move deletes.";
        }
        Picture { image, caption }
    }

    fn draw_tree(&self, root: usize) -> Canvas {
        let (mut placed, mut leaves) = (Vec::new(), 0.0);
        self.place(root, 0.0, &mut leaves, &mut placed);
        let depth = placed.iter().map(|&(_, [_, y])| y).fold(0.0, f32::max);
        let mut canvas = Canvas::new([leaves * STEP[0] + 16.0, depth + 28.0]);
        // The marked edges go on top.
        placed.sort_by_key(|&(at, _)| self.is_deleted[at]);
        for &(at, [x, y]) in &placed {
            let is_parent = |other| self.vertices[at].parent == Some(other as u32);
            if let Some(&(_, [from_x, from_y])) =
                placed.iter().find(|&&(other, _)| is_parent(other))
            {
                let class = if self.is_deleted[at] { "hollow marked" } else { "hollow link" };
                canvas.curve(class, [from_x, from_y + RADIUS], [x, y - RADIUS]);
            }
        }
        for &(at, [x, y]) in &placed {
            let Vertex { label, value, leaves, .. } = self.vertices[at];
            let fill = if leaves.is_win() { "" } else { " winning" };
            let outline = if self.is_deleted[at] { " marked" } else { "" };
            canvas.circle(&["piece", fill, outline].concat(), [x, y], RADIUS);
            let class = if label < 100 { "middle" } else { "middle small" };
            canvas.text(class, [x, y], &label.to_string());
            canvas.text("value small", [x + RADIUS + 4.0, y], &value.to_string());
        }
        canvas
    }

    /// Gives each leaf a column, centres each parent above its children, and returns its x.
    fn place(
        &self,
        at: usize,
        depth: f32,
        leaves: &mut f32,
        placed: &mut Vec<(usize, Point)>,
    ) -> f32 {
        let below = self.children[at].iter();
        let below: Vec<_> = below.map(|&it| self.place(it, depth + 1.0, leaves, placed)).collect();
        let x = match (below.first(), below.last()) {
            (Some(first), Some(last)) => first.midpoint(*last),
            _ => {
                *leaves += 1.0;
                (*leaves - 0.5) * STEP[0] + 4.0
            }
        };
        placed.push((at, [x, 28.0 + depth * STEP[1]]));
        x
    }
}
