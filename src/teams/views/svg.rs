//! A board as a picture. Each team has a shape as well as a colour, and attacks are arrows.

use std::fmt::Write;

use maud::{Markup, html};

use super::text::score;
use crate::teams::{Attack, Board, Piece, Square, Team};

const CELL: usize = 48;
/// The room for the coordinates, at the top and the left.
const MARGIN: usize = 22;
/// That of an 8×8 board.
const LEGEND_WIDTH: usize = 8 * CELL + 2 * MARGIN;
const LEGEND_ENTRY: usize = 130;
const LEGEND_ROW: usize = 30;
const INK: &str = "#1a1a1a";
/// An arrow stops this far from a piece's centre.
const CLEARANCE: f64 = 16.0;
const HEAD: f64 = 7.0;

/// An `<svg>` element that is a whole file too. It has no ids or styles, so a page may hold many.
pub(crate) fn board_svg(board: &Board) -> Markup {
    let side = board.size() * CELL;
    let width = (side + 2 * MARGIN).max(2 * LEGEND_ENTRY + MARGIN);
    // A page shrinks a large board to fit, so its legend is enlarged by as much.
    let legend_width = width.min(LEGEND_WIDTH);
    let zoom = width as f64 / legend_width as f64;
    let entries_per_row = (legend_width - MARGIN) / LEGEND_ENTRY;
    let legend_height = (1 + board.teams().len().div_ceil(entries_per_row)) * LEGEND_ROW + 6;
    let height = MARGIN + side + (zoom * legend_height as f64) as usize;
    let caption = score(board.score());
    html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } font-family="sans-serif" font-size="14" fill=(INK) {
            title { (board.size()) "×" (board.size()) " board: " (caption) }
            rect width="100%" height="100%" fill="#fff" {}
            g transform={ "translate(" (MARGIN) " " (MARGIN) ")" } text-anchor="middle" {
                (squares(board.size()))
                g stroke=(INK) stroke-width="1.5" {
                    @for attack in &board.attacks() { (arrow(attack)) }
                }
                g font-size="16" font-weight="bold" {
                    @for (square, piece) in board.pieces() { (token(square, piece)) }
                }
            }
            g transform={ "translate(0 " (MARGIN + side) ") scale(" (format!("{zoom:.3}")) ")" } {
                text x=(MARGIN) y=(LEGEND_ROW - 8) font-weight="bold" { (caption) }
                @for (at, &team) in board.teams().iter().enumerate() {
                    @let x = MARGIN + at % entries_per_row * LEGEND_ENTRY + 10;
                    @let y = (1 + at / entries_per_row) * LEGEND_ROW + LEGEND_ROW / 2;
                    g transform={ "translate(" (x) " " (y) ") scale(.6)" } { (badge(team)) }
                    text x=(x + 16) y=(y + 5) { (team) " " (board.team_value(team)) }
                }
            }
        }
    }
}

fn squares(size: usize) -> Markup {
    let side = size * CELL;
    // Under the even-odd rule, every other row and every other column make a chequerboard.
    let mut bands = String::new();
    for at in (CELL..side).step_by(2 * CELL) {
        let _ = write!(bands, "M{at} 0h{CELL}v{side}h-{CELL}zM0 {at}h{side}v{CELL}h-{side}z");
    }
    html! {
        rect width=(side) height=(side) fill="#f6f3ec" stroke="#999" {}
        path d=(bands) fill="#ddd6c6" fill-rule="evenodd" {}
        g font-size="12" fill="#555" {
            @for line in 1..=size {
                @let middle = line * CELL - CELL / 2;
                text x=(middle) y="-7" { (line) }
                text x="-11" y=(middle + 4) { (line) }
            }
        }
    }
}

fn token(square: Square, piece: Piece) -> Markup {
    let [x, y] = centre(square);
    let ink = if piece.team == Team::White { INK } else { "#fff" };
    html! {
        g transform={ "translate(" (x) " " (y) ")" } {
            (badge(piece.team))
            text y="5.5" fill=(ink) { (piece.kind.letter()) }
        }
    }
}

/// A team's shape around the origin.
fn badge(team: Team) -> Markup {
    let (outline, fill) = match team {
        Team::Red => ("M-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0", "#c84a00"),
        Team::Green => ("M-13-13h26v26h-26z", "#00805e"),
        Team::Blue => ("M0-18 18 0 0 18-18 0z", "#0067a5"),
        Team::Purple => ("M0-20 18 11H-18z", "#9c3d8f"),
        Team::White => ("M-8-14H8L16 0 8 14H-8L-16 0z", "#fff"),
    };
    html! { path d=(outline) fill=(fill) stroke=(INK) {} }
}

/// A line with a head at the target, and at both ends if the attack is mutual.
fn arrow(attack: &Attack) -> Markup {
    let ([x0, y0], [x1, y1]) = (centre(attack.attacker.0), centre(attack.target.0));
    let length = (x1 - x0).hypot(y1 - y0);
    let (dx, dy) = ((x1 - x0) / length, (y1 - y0) / length);
    let point = |along: f64, aside: f64| {
        format!("{:.1} {:.1}", x0 + along * dx - aside * dy, y0 + along * dy + aside * dx)
    };
    let head = |tip: f64, base: f64| {
        format!("M{}L{} {}z", point(tip, 0.0), point(base, HEAD / 2.0), point(base, -HEAD / 2.0))
    };
    let (near, far) = (CLEARANCE + 1.5, length - CLEARANCE - 1.5);
    html! {
        path d={
            "M" (point(if attack.mutual { near } else { 0.0 }, 0.0)) "L" (point(far, 0.0))
            (head(far, far - HEAD))
            @if attack.mutual { (head(near, near + HEAD)) }
        } {}
    }
}

fn centre(Square { x, y }: Square) -> [f64; 2] {
    [x, y].map(|line| (f64::from(line) - 0.5) * CELL as f64)
}
