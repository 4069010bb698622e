//! What every HTML page has in common.

use maud::{Markup, PreEscaped, html};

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
