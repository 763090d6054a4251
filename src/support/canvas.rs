//! Drawing in SVG, in one house style.

use svg::Node as _;
use svg::node::element::{Circle, Group, Line, Path, Rectangle, Style, Text};

/// Every class that a shape or a text may be given.
const STYLE: &str = "\
text{font:14px 'DejaVu Sans',Verdana,sans-serif;fill:#1f2937}
.title{font-size:20px;font-weight:bold}
.small{font-size:11px}
.muted{fill:#6b7280}
.middle{text-anchor:middle}
.end{text-anchor:end}
.value{fill:#1d4ed8;font-weight:bold}
.page{fill:#fff}
.panel{fill:#f3f4f6}
.rule{stroke:#d1d5db}
.link{stroke:#9ca3af;stroke-width:1.5}
.piece{fill:#fff;stroke:#4b5563;stroke-width:1.5}
.dark{fill:#374151}
.light{fill:#fff}
.grid{stroke:#9ca3af;stroke-width:.5}
.marked{stroke:#ea580c;stroke-width:3}
.hollow{fill:none}
.winning{fill:#fcd34d}";

/// A position, or a width and a height, in pixels.
pub type Point = [f32; 2];

/// A picture. Its shapes and texts take the classes of the house style, separated by spaces.
#[derive(Clone, Debug)]
pub struct Canvas {
    size: Point,
    content: Group,
}

impl Canvas {
    /// An empty picture of this width and height.
    pub fn new(size: Point) -> Self {
        Self { size, content: Group::new() }
    }

    /// Its width and height.
    pub fn size(&self) -> Point {
        self.size
    }

    /// About how wide a line of ordinary text is. The viewer's font decides, so it errs wide.
    pub fn text_width(text: &str) -> f32 {
        text.chars().map(|letter| if letter.is_ascii() { 8.4 } else { 14.0 }).sum()
    }

    /// Draws a rectangle from its top left corner.
    pub fn rectangle(&mut self, class: &str, [x, y]: Point, [width, height]: Point) {
        let shape = Rectangle::new().set("width", width).set("height", height);
        self.content.append(shape.set("x", x).set("y", y).set("class", class));
    }

    /// Draws a circle around its centre.
    pub fn circle(&mut self, class: &str, [x, y]: Point, radius: f32) {
        let shape = Circle::new().set("cx", x).set("cy", y).set("r", radius);
        self.content.append(shape.set("class", class));
    }

    /// Draws a straight line.
    pub fn line(&mut self, class: &str, [x1, y1]: Point, [x2, y2]: Point) {
        let shape = Line::new().set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2);
        self.content.append(shape.set("class", class));
    }

    /// Draws a curve that leaves one point and reaches another upright.
    pub fn curve(&mut self, class: &str, [x1, y1]: Point, [x2, y2]: Point) {
        let data = format!("M{x1} {y1}C{x1} {y2} {x2} {y1} {x2} {y2}");
        self.content.append(Path::new().set("d", data).set("class", class));
    }

    /// Writes any text as text, with `y` half way up its digits.
    pub fn text(&mut self, class: &str, [x, y]: Point, text: &str) {
        // The library escapes markup, but XML has no way at all to hold these.
        let is_barred =
            |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
        let shape = Text::new(text.replace(is_barred, "\u{fffd}")).set("dy", ".36em");
        self.content.append(shape.set("x", x).set("y", y).set("class", class));
    }

    /// Draws another picture from its top left corner, and grows to hold it.
    pub fn place(&mut self, other: Self, [x, y]: Point) {
        self.size = [self.size[0].max(x + other.size[0]), self.size[1].max(y + other.size[1])];
        self.content.append(other.content.set("transform", format!("translate({x} {y})")));
    }

    /// The text of an SVG file: the picture on a white page, with this margin.
    pub fn into_document(self, margin: f32) -> String {
        let [width, height] = self.size.map(|length| (length + 2.0 * margin).ceil());
        let mut page = Self::new([width, height]);
        page.rectangle("page", [0.0; 2], [width, height]);
        page.place(self, [margin; 2]);
        let document = svg::Document::new().set("width", width).set("height", height);
        let document = document.set("viewBox", (0, 0, width, height)).add(Style::new(STYLE));
        format!("{}\n", document.add(page.content))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_never_becomes_markup() {
        let mut canvas = Canvas::new([1.0; 2]);
        canvas.text("", [0.0; 2], "<script>&\u{ffff}\0");
        assert!(canvas.into_document(0.0).contains("&lt;script&gt;&amp;\u{fffd}\u{fffd}"));
    }
}
