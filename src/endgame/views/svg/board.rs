//! The layers of a diagram, in units of a tenth of a square from the board's top left corner.

use std::fmt::Write;

use maud::{Markup, PreEscaped, html};

use crate::endgame::rules::{Size, Square};
use crate::endgame::views::scene::{HalfMove, Scene};

/// The pieces and arrowheads that diagrams refer to. A document needs them once.
pub(crate) const SHAPES: PreEscaped<&str> = PreEscaped(include_str!("shapes.svg"));

pub(super) const SQUARE: u32 = 10;
/// Room for the names of ranks and files.
const MARGIN: u32 = 6;
/// How far an arrow's shaft stops short of a square's centre, to leave room for its head.
const HEAD_ROOM: f32 = 2.0;

/// The colour and the head of White's arrows, and of Black's.
pub(super) const ARROWS: [(&str, &str); 2] =
    [("#d9730d", "url(#rooklab-white-head)"), ("#23486e", "url(#rooklab-black-head)")];

/// Whether the board needs more room than 8×8 to be legible.
pub(crate) fn is_large(size: Size) -> bool {
    size.get() > 12
}

/// The `viewBox` that holds a board and its margin.
pub(crate) fn view_box(size: Size) -> String {
    let side = u32::from(size.get()) * SQUARE + MARGIN;
    format!("-{MARGIN} 0 {side} {side}")
}

/// The empty board. Its ranks and files are named in the colour of the text around it.
pub(crate) fn squares(size: Size) -> Markup {
    let count = u32::from(size.get());
    let side = count * SQUARE;
    // Odd columns and odd ranks, filled by the even-odd rule, leave a1 dark on any board.
    let mut stripes = String::new();
    for start in (SQUARE..side).step_by(2 * SQUARE as usize) {
        let _ = write!(stripes, "M{start} 0h{SQUARE}v{side}H{start}z");
        let _ = write!(stripes, "M0 {}h{side}v-{SQUARE}H0z", side - start);
    }
    html! {
        rect width=(side) height=(side) fill="#a3b8c8" {}
        path d=(stripes) fill="#eef1f0" fill-rule="evenodd" {}
        g fill="currentColor" opacity=".7" font-size="3.8" text-anchor="middle" {
            @for (index, file) in (0..count).zip('a'..) {
                text x=(index * SQUARE + 5) y=(side + 4) { (file) }
                text x="-3" y=(index * SQUARE + 6) { (count - index) }
            }
        }
    }
}

/// The last move's two squares, a red square under a king in check, and a cross on each square
/// that the king is denied.
pub(crate) fn marks(scene: &Scene) -> Markup {
    html! {
        path.moved d=(moved_path(scene)) fill="#f5c04a" opacity=".7" {}
        path.check d=(check_path(scene)) fill="#ee8172" {}
        path.denied d=(denied_path(scene)) stroke="#b3261e" stroke-width=".8"
            stroke-linecap="round" {}
    }
}

pub(crate) fn moved_path(scene: &Scene) -> String {
    scene.last.iter().flat_map(|last| [last.from, last.to]).map(outline).collect()
}

pub(crate) fn check_path(scene: &Scene) -> String {
    if scene.in_check { outline(scene.black_king) } else { String::new() }
}

pub(crate) fn denied_path(scene: &Scene) -> String {
    scene.denied.iter().fold(String::new(), |mut path, &square| {
        let (x, y) = corner(square);
        // The rook would hide a cross on its own square.
        if square != scene.rook {
            let _ = write!(path, "M{} {}l4 4m0-4-4 4", x + 3, y + 3);
        }
        path
    })
}

pub(super) fn arrow(played: &HalfMove, (colour, head): (&str, &str)) -> Markup {
    html! { path.arrow d=(shaft(played)) stroke=(colour) stroke-width="1.6" marker-end=(head) {} }
}

fn shaft(played: &HalfMove) -> String {
    let ((x, y), (to_x, to_y)) = (corner(played.from), corner(played.to));
    let (across, down) = (to_x as f32 - x as f32, to_y as f32 - y as f32);
    let share = 1.0 - HEAD_ROOM / across.hypot(down);
    let [across, down] = [across, down].map(|length| (length * share * 10.0).round() / 10.0);
    format!("M{} {}l{across} {down}", x + SQUARE / 2, y + SQUARE / 2)
}

/// The three pieces, in the order of [`places`].
pub(crate) fn pieces(scene: &Scene) -> Markup {
    html! {
        @for (shape, place) in ["white-king", "rook", "black-king"].iter().zip(places(scene)) {
            (piece(shape, place))
        }
    }
}

pub(super) fn piece(shape: &str, (x, y): (u32, u32)) -> Markup {
    html! { use href={ "#rooklab-" (shape) } transform={ "translate(" (x) " " (y) ")" } {} }
}

/// Where the white king, the rook and the black king are drawn.
pub(crate) fn places(scene: &Scene) -> [(u32, u32); 3] {
    [scene.white_king, scene.rook, scene.black_king].map(corner)
}

fn outline(square: Square) -> String {
    let (x, y) = corner(square);
    format!("M{x} {y}h{SQUARE}v{SQUARE}H{x}z")
}

pub(super) fn corner(square: Square) -> (u32, u32) {
    (u32::from(square.x() - 1) * SQUARE, u32::from(square.y() - 1) * SQUARE)
}
