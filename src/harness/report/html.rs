//! What every HTML page has in common, and a document as HTML.

use maud::{Markup, PreEscaped, html};

use crate::harness::compare::text::document::{Block, Document, Table};
use crate::input::printable;

/// The head of a page that needs no network. `style` is trusted, and `title` is not.
pub(crate) fn head(title: &str, style: &'static str) -> Markup {
    html! {
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (title) }
            // Without an icon, a browser asks the server for one.
            link rel="icon" href="data:,";
            style { (PreEscaped(style)) }
        }
    }
}

/// The title of a page that begins as ours do.
pub(crate) fn title_of(page: &str) -> Option<&str> {
    let (_, rest) =
        page.strip_prefix(r#"<!DOCTYPE html><html lang="en"><head>"#)?.split_once("<title>")?;
    Some(rest.split_once("</title>")?.0)
}

/// Users' text for a `pre`, with its lines and tabs. Every line ends in a line feed.
pub(super) fn lines(text: &str) -> Markup {
    html! {
        @for line in text.lines() {
            @for (index, cell) in line.split('\t').enumerate() {
                @if index > 0 { "\t" }
                (printable(cell))
            }
            "\n"
        }
    }
}

pub(super) fn document(Document(blocks): &Document) -> Markup {
    let items = |items: &[String]| html! { @for item in items { li { (printable(item)) } } };
    html! {
        @for block in blocks {
            @match block {
                Block::Heading(text) => h2 { (printable(text)) },
                Block::Lead(lines) => @if !lines.is_empty() { ul.answer { (items(lines)) } },
                Block::List(notes) => ul.notes { (items(notes)) },
                Block::Table(each) => div.frame { (table(each)) },
            }
        }
    }
}

fn table(Table { caption, header, text_columns, rows, key }: &Table) -> Markup {
    html! {
        table.ranking[!key.is_empty()] {
            caption { (printable(caption)) }
            thead { tr {
                @for (column, name) in header.iter().enumerate() {
                    th.text[column < *text_columns] { (name) }
                }
            } }
            tbody {
                @for row in rows {
                    tr {
                        @for (column, (cell, name)) in row.iter().zip(header).enumerate() {
                            td.text[column < *text_columns] data-name=(name) { (printable(cell)) }
                        }
                    }
                }
            }
        }
        @if !key.is_empty() {
            ul.key { @for (name, meaning) in key { li { b { (name) } ": " (meaning) "." } } }
        }
    }
}

/// Content that a screen shows on request, and paper always. It stands beside the `details` and not
/// in it, as only recent browsers let a style sheet open that.
pub(super) fn folded(summary: &str, content: &Markup) -> Markup {
    html! {
        details { summary { (summary) } }
        div.folded { (content) }
    }
}
