//! Games as rows of diagrams on one sheet: each turn with its arrows, and last the mate.
//! The sheet is laid out in pages, so that printing cuts no board. The pieces are shapes, so they
//! need no font.

pub(crate) mod analysis;
pub(super) mod board;

use maud::{Markup, Render, html};

use crate::endgame::runs::Attempt;
use crate::endgame::views::scene::Scene;
use crate::endgame::views::text::{pgn_record, players, result};
use crate::harness::output::drawn_like;
use crate::harness::plot::parts::shortened;

const WIDTH: u32 = 920;
/// The height of a page, which at this width fits both A4 and Letter.
const PAGE: u32 = 1200;
/// The blank paper beside a printed page, and above and below it.
const MARGINS: (u32, u32) = (60, 40);
const PADDING: u32 = 24;
const GAP: u32 = 16;
const HEADING: u32 = 56;
const CAPTION: u32 = 24;
const SMALL_PRINT: u32 = 18;
const SMALL_PRINT_COLUMNS: usize = 120;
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
        let columns = if board::is_large(size) { 2 } else { 4 };
        let side = (WIDTH - 2 * PADDING + GAP) / columns - GAP;
        let row_height = side + CAPTION + GAP;
        let rows_a_page = (PAGE - 2 * PADDING - HEADING + GAP) / row_height;
        let diagrams = diagrams(attempt);
        let game = html! {
            g.game transform={ "translate(" (PADDING) ")" } {
                @for (page, part) in diagrams.chunks((rows_a_page * columns) as usize).enumerate() {
                    @let rows = (part.len() as u32).div_ceil(columns);
                    @let top = self.reserve(HEADING + rows * row_height - GAP);
                    (heading(top, attempt, page > 0))
                    @for (index, Diagram { layers, caption }) in (0..).zip(part) {
                        @let x = index % columns * (side + GAP);
                        @let y = top + HEADING + index / columns * row_height;
                        "\n"
                        svg x=(x) y=(y) width=(side) height=(side) viewBox=(board::view_box(size)) {
                            (board::squares(size)) (layers)
                        }
                        text x=(x + side / 2 + 7) y=(y + side + 18) font-size="15"
                            text-anchor="middle" { (caption) }
                    }
                }
                metadata { (pgn_record(attempt)) }
            }
            "\n"
        };
        self.games.push(game);
    }

    /// Small print under the games.
    pub(crate) fn add_footnote(&mut self, words: &str) {
        let (text, height) = small_print(words, SMALL_PRINT_COLUMNS);
        let top = self.reserve(height);
        self.games.push(placed(PADDING, top, &text));
    }

    /// Makes room for `height`, on a new page if this one has too little left, and gives its top.
    fn reserve(&mut self, height: u32) -> u32 {
        let next_page = (self.height / PAGE + 1) * PAGE;
        let fits = self.height + PADDING + height + PADDING <= next_page;
        let top = if fits { self.height } else { next_page } + PADDING;
        self.height = top + height;
        top
    }
}

impl Render for Sheet {
    fn render(&self) -> Markup {
        paper(self.height + PADDING, PAGE, &html! { @for game in &self.games { (game) } })
    }
}

/// A picture brings its own paper, so that it looks the same on a light page and a dark one.
/// It is printed in pages of the height `page`.
fn paper(height: u32, page: u32, contents: &Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(height)
            viewBox={ "0 0 " (WIDTH) " " (height) } color="#1d2733" fill="#1d2733"
            font-family="system-ui, Helvetica, Arial, sans-serif"
        {
            title { "King and rook against king" }
            "\n" (board::SHAPES)
            style { (print_style(height, page)) }
            @for top in (0..height).step_by(page as usize) {
                rect x=".5" y={ (top) ".5" } width=(WIDTH - 1) height=(page.min(height - top) - 1)
                    rx="10" fill="#fff" stroke="#d5dce2" {}
            }
            "\n"
            (contents)
        }
        "\n"
    }
}

/// A browser slices a picture wherever the paper ends. This sets the size of the paper, which the
/// browser scales to the printer's, and ties a page to its height, in case the margins are changed.
fn print_style(height: u32, page: u32) -> String {
    let (beside, above) = MARGINS;
    let (across, down) = (WIDTH + 2 * beside, page + 2 * above);
    format!(
        "@page {{ size: {across}px {down}px; margin: {above}px 0 }} \
         @media print {{ svg:root {{ width: 100%; height: calc(100vh * {height} / {page}) }} }}"
    )
}

fn begins_paper(text: &str) -> bool {
    drawn_like(&paper(1, PAGE, &html! {}).0)(text)
}

fn placed(x: u32, y: u32, contents: &Markup) -> Markup {
    html! { g transform={ "translate(" (x) " " (y) ")" } { (contents) } }
}

/// Lines of up to `columns` characters, and their height.
fn small_print(words: &str, columns: usize) -> (Markup, u32) {
    let lines = textwrap::wrap(words, columns);
    let text = html! {
        @for (number, line) in (1..).zip(&lines) {
            text y=(number * SMALL_PRINT) font-size="13" opacity=".75" { (line) }
        }
    };
    (text, lines.len() as u32 * SMALL_PRINT)
}

fn heading(top: u32, attempt: &Attempt, is_continued: bool) -> Markup {
    html! {
        text y=(top + 16) font-size="20" font-weight="600" {
            (shortened(&attempt.problem.name, LONGEST_NAME))
        }
        text x=(WIDTH - 2 * PADDING) y=(top + 16) font-size="14" opacity=".75" text-anchor="end" {
            (players(attempt))
        }
        text y=(top + 38) font-size="14" opacity=".75" {
            @if is_continued { "continued" } @else { (result(attempt)) }
        }
    }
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
