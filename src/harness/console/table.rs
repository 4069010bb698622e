//! Tables for the terminal, all in one look.

use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};

use crate::input::printable;

/// A table whose first `text_columns` are aligned left, and the rest right. Cells may hold users'
/// text. Every line ends in a line feed.
pub(crate) fn table(
    header: &[&str],
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('-')));
    if !header.is_empty() {
        table.set_header(header);
    }
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if index >= text_columns {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

/// Labels and their values, side by side.
pub(crate) fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, String)>) -> String {
    table(&[], 2, facts.into_iter().map(|(label, value)| vec![label.to_owned(), value]))
}
