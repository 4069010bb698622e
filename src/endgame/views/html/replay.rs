//! A game to step through, for any page. The page holds [`assets`] once, and a [`replay`] for
//! each game.
//!
//! All geometry is worked out here: each move's button carries its scene, and the script only
//! copies that to the board. Without the script, the start and the moves still show.

use maud::{Markup, PreEscaped, html};

use crate::endgame::runs::Attempt;
use crate::endgame::views::scene::Scene;
use crate::endgame::views::svg::board;
use crate::endgame::views::text::result;
use crate::input::printable;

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
        figure.replay tabindex=[(!moves.is_empty()).then_some(0)] {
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
