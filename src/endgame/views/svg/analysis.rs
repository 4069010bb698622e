//! What the experience thinks of a position as one picture: its moves by rank, and the value of each
//! square for the black king beside the truth, where that is known.

use itertools::Itertools;
use maud::{Markup, html};

use super::board::{self, SQUARE, corner};
use super::{
    GAP, PADDING, PAGE, SMALL_PRINT_COLUMNS, Sheet, WIDTH, begins_paper, paper, placed, small_print,
};
use crate::endgame::rules::{Piece, Square};
use crate::endgame::runs::{JudgedMove, Judgement};
use crate::endgame::views::analysis::{COLUMNS, LEGEND, Ranking, cells};
use crate::endgame::views::scene::Scene;

const WIDE_PANEL: u32 = WIDTH - 2 * PADDING;
const PANEL: u32 = (WIDE_PANEL - GAP) / 2;
const RIGHT: u32 = PADDING + PANEL + GAP;
const HEADING: u32 = 100;
const TITLE: u32 = 28;
const LINE: u32 = 21;
/// Where each column of the list of moves ends.
const COLUMN_ENDS: [u32; 7] = [36, 90, 160, 252, 326, 378, 426];
/// The characters of small print that fit under that list.
const LEGEND_COLUMNS: usize = 58;
const BEST: &str = "#1b7340";
const SLOWER: &str = "#39434f";
const DRAWS: &str = "#b3261e";
const NO_POSITION: &str = "#eef1f0";
const BLACK_KING: &str = "#d9730d";
/// The colours of the nearest mate and of the furthest.
const SCALE: [[f32; 3]; 2] = [[255.0, 244.0, 204.0], [24.0, 78.0, 140.0]];

pub(crate) struct Picture<'a> {
    pub ranking: &'a Ranking<'a>,
    pub squares: &'a [(Square, Judgement)],
    /// Which experience it is.
    pub provenance: &'a str,
}

impl Picture<'_> {
    /// Whether `text` is the start of such a picture.
    pub(crate) fn begins(text: &str) -> bool {
        begins_paper(text) && !Sheet::begins(text)
    }

    pub(crate) fn render(&self) -> Markup {
        let (moves, moves_height) = self.moves();
        let (maps, maps_height) = self.maps();
        let (footnote, footnote_height) = small_print(self.provenance, SMALL_PRINT_COLUMNS);
        let maps_top = HEADING + moves_height + GAP;
        let footnote_top = maps_top + maps_height;
        let contents = html! {
            g font-size="16" {
                text x=(PADDING) y="36" font-weight="600" { (self.ranking.headline()) }
                text x=(PADDING) y="60" { (self.ranking.figures()) }
                text x=(PADDING) y="84" { (self.ranking.verdict()) }
            }
            (placed(0, HEADING, &moves))
            (placed(0, maps_top, &maps))
            (placed(PADDING, footnote_top, &footnote))
        };
        let height = footnote_top + footnote_height + PADDING;
        paper(height, height.max(PAGE), &contents)
    }

    /// The moves on the board and as a list, and their height.
    fn moves(&self) -> (Markup, u32) {
        let colours = if self.ranking.shortest().is_some() {
            &[(BEST, "mates soonest"), (SLOWER, "mates later"), (DRAWS, "draws")][..]
        } else {
            &[(SLOWER, "plays on"), (DRAWS, "draws")][..]
        };
        let title = "The rank of each move of the king (K) and rook (R)";
        let list_height = (self.ranking.moves.len() as u32 + 1) * LINE + GAP;
        let (legend, legend_height) = small_print(LEGEND, LEGEND_COLUMNS);
        let moves = html! {
            (self.panel(PADDING, PANEL, title, &self.ranked_moves()))
            (key(TITLE + PANEL, colours))
            (placed(RIGHT, 0, &self.list()))
            (placed(RIGHT + GAP, list_height, &legend))
        };
        (moves, (list_height + legend_height).max(TITLE + PANEL + 2 * LINE))
    }

    /// The map of estimates, beside that of the truth or else across the paper, and their height.
    fn maps(&self) -> (Markup, u32) {
        let knows_truth = self.ranking.judgement.truth.is_some();
        let side = if knows_truth { PANEL } else { WIDE_PANEL };
        let title = "Estimated moves to mate, by Black's square";
        let learnt = self.heat_map(|judged| Some(judged.evaluation.estimate), 1);
        let (nearest, furthest) = self.range();
        let [near, far] = [nearest, furthest].map(|moves| format!("mate in {moves:.1}"));
        let [light, dark] = [0.0, 1.0].map(shade);
        let colours = [
            (&*light, &*near),
            (&dark, &far),
            (NO_POSITION, "not a legal square"),
            (BLACK_KING, "the black king now"),
        ];
        let maps = html! {
            @if knows_truth {
                @let exact = self.heat_map(|judged| Some(judged.truth? as f32), 0);
                (self.panel(PADDING, side, title, &learnt))
                (self.panel(RIGHT, side, "The true moves to mate", &exact))
            } @else {
                @let title = format!("{title}. The truth is not known on this board.");
                (self.panel(PADDING, side, &title, &learnt))
            }
            (key(TITLE + side, &colours))
        };
        (maps, TITLE + side + 2 * LINE)
    }

    fn panel(&self, x: u32, side: u32, title: &str, layers: &Markup) -> Markup {
        let size = self.ranking.position.size();
        html! {
            "\n"
            text x=(x + side / 2) y="18" font-size="15" text-anchor="middle" { (title) }
            svg x=(x) y=(TITLE) width=(side) height=(side) viewBox=(board::view_box(size)) {
                (board::squares(size)) (layers)
            }
        }
    }

    fn colour(&self, judged: &JudgedMove) -> &'static str {
        if judged.estimate().is_infinite() {
            DRAWS
        } else if self.ranking.is_best(judged) {
            BEST
        } else {
            SLOWER
        }
    }

    /// Each move's rank on the square that it goes to.
    fn ranked_moves(&self) -> Markup {
        html! {
            (board::pieces(&Scene::of(self.ranking.position)))
            @for (rank, judged) in (1..).zip(self.ranking.moves) {
                // Both pieces may reach one square, so each has a half of it.
                @let (x, y) = corner(judged.white.to);
                @let (letter, top) = match judged.white.piece {
                    Piece::King => ('K', 0.6),
                    Piece::Rook => ('R', 5.2),
                };
                g.rank transform={ "translate(" (x) " " (y as f32 + top) ")" } {
                    rect x=".8" width="8.4" height="4.2" rx="1.2" fill=(self.colour(judged)) {}
                    text x="5" y="3.3" font-size="3.3" fill="#fff" text-anchor="middle" {
                        (letter) " " (rank)
                    }
                }
            }
        }
    }

    fn list(&self) -> Markup {
        html! {
            g font-size="13" text-anchor="end" {
                @for (name, x) in COLUMNS.iter().zip(COLUMN_ENDS) {
                    text x=(x) y="18" font-weight="600" { (name) }
                }
                @for (rank, judged) in (1..).zip(self.ranking.moves) {
                    g fill=(self.colour(judged)) {
                        @for (cell, x) in cells(rank, judged).iter().zip(COLUMN_ENDS) {
                            text x=(x) y=(22 + rank as u32 * LINE) { (cell) }
                        }
                    }
                }
            }
        }
    }

    /// The nearest mate and the furthest, of both maps, which share one scale of colours.
    fn range(&self) -> (f32, f32) {
        let both =
            |judged: &Judgement| [Some(judged.evaluation.estimate), judged.truth.map(|n| n as f32)];
        let all = self.squares.iter().flat_map(|(_, judged)| both(judged)).flatten();
        all.minmax().into_option().unwrap_or_default()
    }

    fn heat_map(&self, moves: impl Fn(&Judgement) -> Option<f32>, decimals: usize) -> Markup {
        let (nearest, furthest) = self.range();
        let known = self.squares.iter().filter_map(|(at, judged)| Some((*at, moves(judged)?)));
        let side = u32::from(self.ranking.position.size().get()) * SQUARE;
        let [king, rook, (black_x, black_y)] = board::places(&Scene::of(self.ranking.position));
        html! {
            rect width=(side) height=(side) fill=(NO_POSITION) {}
            @for (square, moves) in known {
                @let (x, y) = corner(square);
                @let heat = (moves - nearest) / (furthest - nearest).max(1.0);
                rect.heat x=(x) y=(y) width=(SQUARE) height=(SQUARE) fill=(shade(heat)) {}
                text x=(x + 5) y=(y as f32 + 6.4) font-size="4" text-anchor="middle"
                    fill=(if heat > 0.6 { "#fff" } else { "#0b0f14" }) { (format!("{moves:.decimals$}")) }
            }
            rect x=(black_x) y=(black_y) width=(SQUARE) height=(SQUARE) fill="none" stroke=(BLACK_KING)
                stroke-width=".8" {}
            (board::piece("white-king", king))
            (board::piece("rook", rook))
        }
    }
}

/// A line of colours with their meanings, under a panel that ends at `top`.
fn key(top: u32, entries: &[(&str, &str)]) -> Markup {
    html! {
        @for (x, (colour, meaning)) in (PADDING + 30..).step_by(150).zip(entries) {
            rect x=(x) y=(top + 8) width="14" height="14" rx="3" fill=(colour) stroke="#a3b8c8" {}
            text x=(x + 20) y=(top + 20) font-size="13" { (meaning) }
        }
    }
}

fn shade(heat: f32) -> String {
    let [near, far] = SCALE;
    let [red, green, blue] = [0, 1, 2].map(|at| (near[at] + heat * (far[at] - near[at])) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
