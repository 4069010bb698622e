//! Games as rows of diagrams on one sheet: each turn with its arrows, and last the mate.
//! The pieces are shapes, so they need no font.

pub(crate) mod analysis;
pub(super) mod board;

use maud::{Markup, Render, html};

use crate::endgame::runs::Attempt;
use crate::endgame::views::scene::Scene;
use crate::endgame::views::text::{pgn_record, players, result};
use crate::harness::output::drawn_like;
use crate::harness::plot::parts::shortened;

const WIDTH: u32 = 920;
const PADDING: u32 = 24;
const GAP: u32 = 16;
const HEADING: u32 = 56;
const CAPTION: u32 = 24;
const SMALL_PRINT: u32 = 18;
const SMALL_PRINT_COLUMNS: usize = 120;
/// The largest board whose diagrams are legible four abreast.
const LARGEST_SMALL_BOARD: u8 = 12;
/// The characters of a name that fit beside the players.
const LONGEST_NAME: usize = 36;

/// The sheet so far. It must be held whole, because an SVG file starts with its height.
#[derive(Default)]
pub(crate) struct Sheet {
    games: Vec<Markup>,
    height: u32,
}

/// One board of a game, and the words under it.
struct Diagram {
    layers: Markup,
    caption: String,
}

impl Sheet {
    /// Whether `text` is the start of a sheet.
    pub(crate) fn begins(text: &str) -> bool {
        begins_paper(text) && text.contains(r#"<g class="game""#)
    }

    pub(crate) fn add(&mut self, attempt: &Attempt) {
        let size = attempt.rules.size;
        let columns = if size.get() <= LARGEST_SMALL_BOARD { 4 } else { 2 };
        let side = (WIDTH - 2 * PADDING + GAP) / columns - GAP;
        let row_height = side + CAPTION + GAP;
        let diagrams = diagrams(attempt);
        let top = self.height + PADDING;
        self.height = top + HEADING + (diagrams.len() as u32).div_ceil(columns) * row_height - GAP;
        self.games.push(html! {
            g.game transform={ "translate(" (PADDING) " " (top) ")" } {
                text y="16" font-size="20" font-weight="600" { (shortened(&attempt.problem.name, LONGEST_NAME)) }
                text x=(WIDTH - 2 * PADDING) y="16" font-size="14" opacity=".75"
                    text-anchor="end" { (players(attempt)) }
                text y="38" font-size="14" opacity=".75" { (result(attempt)) }
                @for (index, Diagram { layers, caption }) in (0..).zip(diagrams) {
                    @let x = index % columns * (side + GAP);
                    @let y = HEADING + index / columns * row_height;
                    "\n"
                    svg x=(x) y=(y) width=(side) height=(side) viewBox=(board::view_box(size)) {
                        (board::squares(size)) (layers)
                    }
                    text x=(x + side / 2 + 7) y=(y + side + 18) font-size="15"
                        text-anchor="middle" { (caption) }
                }
                metadata { (pgn_record(attempt)) }
            }
            "\n"
        });
    }

    /// Small print under the games.
    pub(crate) fn add_footnote(&mut self, words: &str) {
        let (text, height) = small_print(self.height + GAP, words);
        self.games.push(text);
        self.height += GAP + height;
    }
}

impl Render for Sheet {
    fn render(&self) -> Markup {
        paper(self.height + PADDING, &html! { @for game in &self.games { (game) } })
    }
}

/// A picture brings its own paper, so that it looks the same on a light page and a dark one.
fn paper(height: u32, contents: &Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(height)
            viewBox={ "0 0 " (WIDTH) " " (height) } color="#1d2733" fill="#1d2733"
            font-family="system-ui, Helvetica, Arial, sans-serif"
        {
            title { "King and rook against king" }
            "\n" (board::SHAPES)
            rect x=".5" y=".5" width=(WIDTH - 1) height=(height - 1) rx="10" fill="#fff"
                stroke="#d5dce2" {}
            "\n"
            (contents)
        }
        "\n"
    }
}

fn begins_paper(text: &str) -> bool {
    drawn_like(&paper(1, &html! {}).0)(text)
}

/// Lines of text across the paper from `top` down, and their height.
fn small_print(top: u32, words: &str) -> (Markup, u32) {
    let lines = textwrap::wrap(words, SMALL_PRINT_COLUMNS);
    let text = html! {
        @for (number, line) in (1..).zip(&lines) {
            text x=(PADDING) y=(top + number * SMALL_PRINT) font-size="13" opacity=".75" { (line) }
        }
    };
    (text, lines.len() as u32 * SMALL_PRINT)
}

fn diagrams(attempt: &Attempt) -> Vec<Diagram> {
    let scenes = Scene::all(attempt);
    let turns = scenes.iter().step_by(2).zip(scenes[1..].chunks(2));
    let mut diagrams: Vec<_> =
        (1..).zip(turns).map(|(number, (before, after))| turn(number, before, after)).collect();
    diagrams.extend(scenes.last().map(|end| Diagram {
        layers: html! { (board::marks(end)) (board::pieces(end)) },
        caption: if end.in_check { "Mate" } else { "Unsolved" }.to_owned(),
    }));
    diagrams
}

/// The board `before` a turn, with arrows for the half-moves that lead to the scenes `after` it.
fn turn(number: u32, before: &Scene, after: &[Scene]) -> Diagram {
    let moves: Vec<_> = after.iter().map(Scene::notation).collect();
    let layers = html! {
        @for (scene, style) in after.iter().zip(board::ARROWS) {
            @if let Some(played) = &scene.last { (board::arrow(played, style)) }
        }
        (board::pieces(before))
    };
    Diagram { layers, caption: format!("{number}. {}", moves.join(" ")) }
}
