//! Tables as text.

use comfy_table::{CellAlignment, Table, presets};

/// How a table is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableStyle {
    /// Columns with two spaces between them.
    Plain,
    /// A Markdown table, whose first row is its header.
    Markdown,
}

/// Lays out rows whose first column holds names, aligned left, and whose others hold numbers,
/// aligned right. Each line ends in a newline.
pub fn render_table(rows: &[Vec<String>], style: TableStyle) -> String {
    let mut table = Table::new();
    table.add_rows(rows.iter().cloned());
    table.load_style(match style {
        TableStyle::Plain => presets::NOTHING,
        TableStyle::Markdown => presets::ASCII_MARKDOWN,
    });
    for column in table.column_iter_mut() {
        if column.index > 0 {
            column.set_cell_alignment(CellAlignment::Right);
        }
        if style == TableStyle::Plain {
            column.set_padding((if column.index > 0 { 2 } else { 0 }, 0));
        }
    }
    let mut lines: Vec<_> = table.lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    if style == TableStyle::Markdown {
        // The library's own rule under a header does not say how the columns are aligned.
        lines.insert(1, format!("| --- |{}\n", " ---: |".repeat(table.column_count() - 1)));
    }
    lines.concat()
}
