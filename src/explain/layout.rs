//! Lays an explanation out, as text and as SVG.

use textwrap::{Options, WordSplitter};

use super::find::FoundCase;
use crate::game::{Canvas, Explanation, Picture};
use crate::support::table::{TableStyle, render_table};

const TEXT_COLUMNS: usize = 80;
const TOO_LARGE: &str = "The case is too large to draw.";
const LINE_HEIGHT: f32 = 22.0;
const GAP: f32 = 24.0;
/// How much wider than ordinary text a table's column is, as its last row is bold.
const BOLD_WIDTH: f32 = 1.15;
/// The smallest width of the words and the table beside a picture.
const SIDEBAR_WIDTH: f32 = 340.0;

/// Why a case is won or lost, ready to be shown.
#[derive(Clone, Debug)]
pub struct Explained {
    /// The file, the case, the game and the header.
    subject: String,
    verdict: String,
    checks: &'static str,
    moves: String,
    explanation: Explanation,
}

impl Explained {
    pub(super) fn new(
        place: &str,
        found: &FoundCase,
        checks: &'static str,
        mut explanation: Explanation,
    ) -> Self {
        let (spec, value) = (found.game.spec(), found.value);
        let header =
            spec.header.iter().zip(&found.numbers).map(|(name, it)| format!(", {name} = {it}"));
        let order = if value.is_win() { "first" } else { "second" };
        let no_move =
            || format!("{} has no winning move: none leaves the value 0.", spec.players[0]);
        Self {
            subject: format!("{place}: {}{}", spec.name, header.collect::<String>()),
            verdict: format!("{} wins, moving {order}: the value is {value}", spec.winner(value)),
            checks,
            moves: explanation.moves.take().unwrap_or_else(no_move),
            explanation,
        }
    }

    /// The explanation for a terminal, with a picture if the case is small.
    pub fn text(&self) -> String {
        self.text_naming("SVG")
    }

    /// The same, in which `svg_name` is what draws a case that is too large for a terminal.
    #[doc(hidden)]
    pub fn text_naming(&self, svg_name: &str) -> String {
        let Self { subject, verdict, checks, moves, explanation } = self;
        let paragraph = |text: &str| wrap(text, TEXT_COLUMNS).join("\n") + "\n";
        let indented = |text: &str| text.lines().map(|line| format!("  {line}\n")).collect();
        let mut blocks = vec![
            format!("{subject}\n{verdict}.\n{checks}\n"),
            paragraph(&explanation.rule),
            indented(&render_table(&explanation.parts, TableStyle::Plain)),
            paragraph(moves),
        ];
        match &explanation.sketch {
            Some(Picture { image, caption }) => {
                blocks.extend([paragraph(caption), indented(image)]);
            }
            None if explanation.drawing.is_some() => {
                blocks.push(paragraph(&format!(
                    "The case is too large to draw here, but {svg_name} draws it."
                )));
            }
            None => blocks.push(paragraph(TOO_LARGE)),
        }
        blocks.join("\n")
    }

    /// The longest cell of each column of the table.
    fn widest_cells(&self) -> Vec<&str> {
        let rows = &self.explanation.parts;
        let widest = |at: usize| {
            let cells = rows.iter().filter_map(|row| row.get(at));
            cells.max_by_key(|cell| cell.chars().count()).map(String::as_str)
        };
        (0..).map_while(widest).collect()
    }

    /// The same as an SVG document.
    pub fn svg(&self) -> String {
        let Explanation { rule, drawing, .. } = &self.explanation;
        let mut title = Canvas::new([Canvas::text_width(&self.verdict) * 1.5, 34.0]);
        title.text("title", [0.0, 14.0], &self.verdict);
        let mut page = stack(0.0, [title, lines("muted", &self.subject, f32::INFINITY)]);
        let mut corner = [0.0, page.size()[1] + GAP];
        if let Some(Picture { image, caption }) = drawing {
            let caption = lines("muted", caption, image.size()[0].max(SIDEBAR_WIDTH));
            let picture = stack(GAP / 2.0, [image.clone(), caption]);
            let width = picture.size()[0];
            page.place(picture, corner);
            corner[0] = width + 1.5 * GAP;
        }
        let table = self.svg_table();
        let width = table.size()[0].max(if drawing.is_some() { 0.0 } else { page.size()[0] });
        let notes = [self.checks].into_iter().chain(drawing.is_none().then_some(TOO_LARGE));
        let notes = lines("muted", &notes.collect::<Vec<_>>().join(" "), width);
        let sidebar = [lines("", rule, width), table, lines("", &self.moves, width), notes];
        page.place(stack(GAP * 0.75, sidebar), corner);
        page.into_document(GAP)
    }

    fn svg_table(&self) -> Canvas {
        let rows = &self.explanation.parts;
        let widths: Vec<_> = self.widest_cells().into_iter().map(Canvas::text_width).collect();
        let (filled, gaps) =
            (widths.iter().sum::<f32>() * BOLD_WIDTH, widths.len().max(2) as f32 - 1.0);
        let width = (filled + gaps * GAP).max(SIDEBAR_WIDTH);
        let mut table = Canvas::new([width, rows.len() as f32 * LINE_HEIGHT]);
        for (index, row) in rows.iter().enumerate() {
            let (top, is_total) = (index as f32 * LINE_HEIGHT, index + 1 == rows.len());
            if index == 1 || is_total {
                table.line("rule", [0.0, top], [width, top]);
            }
            let style = if index == 0 {
                "muted"
            } else if is_total {
                "value"
            } else {
                ""
            };
            let (mut right, y) = (0.0, top + LINE_HEIGHT / 2.0);
            for (at, (cell, own)) in row.iter().zip(&widths).enumerate() {
                right += own * BOLD_WIDTH;
                match at {
                    0 => table.text(style, [0.0, y], cell),
                    _ => table.text(&format!("end {style}"), [right.round(), y], cell),
                }
                right += (width - filled) / gaps;
            }
        }
        table
    }
}

/// Pictures one below another.
fn stack(gap: f32, pictures: impl IntoIterator<Item = Canvas>) -> Canvas {
    let (mut all, mut top) = (Canvas::new([0.0; 2]), 0.0);
    for picture in pictures {
        all.place(picture, [0.0, top]);
        top = all.size()[1] + gap;
    }
    all
}

/// A paragraph of at most about this width.
fn lines(class: &str, text: &str, width: f32) -> Canvas {
    let line = |text: String| {
        let mut line = Canvas::new([Canvas::text_width(&text).min(width), LINE_HEIGHT - 2.0]);
        line.text(class, [0.0, LINE_HEIGHT / 2.0], &text);
        line
    };
    let columns = (width / Canvas::text_width("0")) as usize;
    stack(0.0, wrap(text, columns).into_iter().map(line))
}

/// Breaks lines only at spaces, so that a name or a number stays whole.
fn wrap(text: &str, columns: usize) -> Vec<String> {
    let options =
        Options::new(columns).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}
