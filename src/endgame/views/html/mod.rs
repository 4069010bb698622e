//! A page of replays that needs no network. It comes in parts, so that each game can be written as
//! soon as it is solved.

pub(crate) mod replay;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::summary::Summary;
use crate::harness::report::{head, title_of};

const TITLE: &str = "King and rook against king";

/// Whether `text` is the start of such a page.
pub(crate) fn begins(text: &str) -> bool {
    title_of(text) == Some(TITLE)
}

/// All that comes before the first replay.
pub(crate) fn opening() -> Markup {
    html! {
        (DOCTYPE)
        (PreEscaped(r#"<html lang="en">"#))
        (head(TITLE, include_str!("page.css")))
        (PreEscaped("<body>"))
        (replay::assets())
        h1 { (TITLE) }
        (PreEscaped("<main>\n"))
    }
}

/// All that comes after the last replay.
pub(crate) fn closing(summary: &Summary, players: &str, provenance: Option<&str>) -> Markup {
    html! {
        (PreEscaped("</main>"))
        p.totals { (summary.totals()) ", by " (players) "." }
        @if let Some(words) = provenance { p.help { (words) } }
        p.help {
            "Crosses mark the squares denied to the black king. "
            "Click a board to use the keys: ← and → step, Space plays, Home and End jump."
        }
        (PreEscaped("</body></html>\n"))
    }
}
