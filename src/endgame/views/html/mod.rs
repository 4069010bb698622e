//! Games to step through in a page that needs no network. Any page holds [`assets`] once, and a
//! [`replay`] for each game. That of `solve` comes in parts, so that each game can be written as
//! soon as it is solved.
//!
//! All geometry is worked out here: each move's button carries its scene, and the script only
//! copies that to the board. Without the script, the start and the moves still show.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::scene::Scene;
use super::summary::Summary;
use super::svg::board;
use super::text::result;
use crate::endgame::runs::Attempt;
use crate::harness::report::{head, title_of};
use crate::input::printable;

const TITLE: &str = "King and rook against king";
/// What each control does, as the script knows it, and its name for people.
const CONTROLS: [(&str, &str); 5] =
    [("start", "Start"), ("back", "Back"), ("play", "Play"), ("next", "Next"), ("end", "End")];

/// The style, the shapes and the script that all replays share. They belong in the body.
pub(crate) fn assets() -> Markup {
    html! {
        style { (PreEscaped(include_str!("replay.css"))) }
        svg.replay-shapes aria-hidden="true" { (board::SHAPES) }
        script type="module" { (PreEscaped(include_str!("replay.js"))) }
    }
}

/// One game under `title`. It fills the width that it is given, and takes the page's text colour.
pub(crate) fn replay(title: &str, attempt: &Attempt) -> Markup {
    let scenes = Scene::all(attempt);
    let (start, moves) = (&scenes[0], &scenes[1..]);
    html! {
        figure.replay.large[board::is_large(start.size)] tabindex=[(!moves.is_empty()).then_some(0)] {
            figcaption {
                b { (printable(title)) }
                @for clause in result(attempt).split_inclusive(", ") { span { (clause) } }
            }
            svg viewBox=(board::view_box(start.size)) role="img"
                aria-label={ "A game from " (attempt.problem.position) }
            {
                (board::squares(start.size))
                (board::marks(start))
                (board::pieces(start))
            }
            @if !moves.is_empty() {
                div.controls {
                    @for (action, label) in CONTROLS {
                        button data-action=(action) title=(label) {}
                    }
                }
                div.moves {
                    (button(start, "Start"))
                    @for (number, turn) in (1..).zip(moves.chunks(2)) {
                        span {
                            (number) ". "
                            @for scene in turn { (button(scene, scene.notation())) }
                        }
                    }
                }
            }
        }
    }
}

fn button(scene: &Scene, label: &str) -> Markup {
    let places = board::places(scene).map(|(x, y)| format!("{x} {y}"));
    html! {
        button tabindex="-1" aria-current=[scene.last.is_none().then_some("step")]
            data-places=(places.join(","))
            data-moved=(board::moved_path(scene))
            data-denied=(board::denied_path(scene))
            data-check=[scene.in_check.then(|| board::check_path(scene))]
        { (label) }
    }
}

/// Whether `text` is the start of the page of `solve`.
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
        (assets())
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
