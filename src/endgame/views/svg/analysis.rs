//! What the experience thinks of a position as one picture: its moves by rank, and the value of each
//! square for the black king beside the truth.

use itertools::Itertools;
use maud::{Markup, html};

use super::board::{self, SQUARE, corner};
use super::{GAP, PADDING, Sheet, WIDTH, begins_paper, paper, small_print};
use crate::endgame::rules::{Piece, Position, Square};
use crate::endgame::runs::{JudgedMove, Judgement};
use crate::endgame::views::analysis::{COLUMNS, cells, headline, verdict};
use crate::endgame::views::scene::Scene;

const PANEL: u32 = (WIDTH - 2 * PADDING - GAP) / 2;
const HEADING: u32 = 76;
const TITLE: u32 = 28;
const LINE: u32 = 21;
/// Where each column of the list of moves ends.
const COLUMN_ENDS: [u32; 7] = [36, 90, 160, 252, 326, 378, 426];
const BEST: &str = "#1b7340";
const SLOWER: &str = "#39434f";
const DRAWS: &str = "#b3261e";
const NO_POSITION: &str = "#eef1f0";
const BLACK_KING: &str = "#d9730d";
/// The colours of the nearest mate and of the furthest.
const SCALE: [[f32; 3]; 2] = [[255.0, 244.0, 204.0], [24.0, 78.0, 140.0]];

pub(crate) struct Picture<'a> {
    pub position: Position,
    pub judgement: Judgement,
    pub moves: &'a [JudgedMove],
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
        let right = PADDING + PANEL + GAP;
        let list_height = (self.moves.len() as u32 + 2) * LINE;
        let lower = HEADING + list_height.max(TITLE + PANEL + 2 * LINE) + GAP;
        let bottom = lower + TITLE + PANEL + 2 * LINE;
        let learnt = self.heat_map(|judged| Some(judged.evaluation.estimate), 1);
        let exact = self.heat_map(|judged| Some(judged.truth? as f32), 0);
        let (move_key, truth_title) = if self.judgement.truth.is_some() {
            (
                &[(BEST, "mates soonest"), (SLOWER, "mates later"), (DRAWS, "draws")][..],
                "The true moves to mate",
            )
        } else {
            (&[(SLOWER, "plays on"), (DRAWS, "draws")][..], "The truth is not known on this board")
        };
        let (nearest, furthest) = self.range();
        let [near, far] = [nearest, furthest].map(|moves| format!("mate in {moves:.1}"));
        let [light, dark] = [0.0, 1.0].map(shade);
        let heat_key = [
            (&*light, &*near),
            (&dark, &far),
            (NO_POSITION, "not a legal square"),
            (BLACK_KING, "the black king now"),
        ];
        let heat_key = key(lower + TITLE + PANEL, &heat_key);
        let (footnote, footnote_height) = small_print(bottom, self.provenance);
        let contents = html! {
            text x=(PADDING) y="36" font-size="16" font-weight="600" {
                (headline(self.position, self.judgement))
            }
            text x=(PADDING) y="60" font-size="16" { (verdict(self.judgement, self.moves)) }
            (self.panel(PADDING, HEADING, "The rank of each move of the king (K) and rook (R)", &self.ranked_moves()))
            (key(HEADING + TITLE + PANEL, move_key))
            g transform={ "translate(" (right) " " (HEADING) ")" } { (self.list()) }
            (self.panel(PADDING, lower, "Estimated moves to mate, by Black's square", &learnt))
            (self.panel(right, lower, truth_title, &exact))
            (heat_key)
            (footnote)
        };
        paper(bottom + footnote_height + PADDING, &contents)
    }

    fn panel(&self, x: u32, y: u32, title: &str, layers: &Markup) -> Markup {
        let size = self.position.size();
        html! {
            "\n"
            text x=(x + PANEL / 2) y=(y + 18) font-size="15" text-anchor="middle" { (title) }
            svg x=(x) y=(y + TITLE) width=(PANEL) height=(PANEL) viewBox=(board::view_box(size)) {
                (board::squares(size)) (layers)
            }
        }
    }

    fn colour(&self, judged: &JudgedMove) -> &'static str {
        match judged.truth() {
            _ if judged.estimate().is_infinite() => DRAWS,
            Some(moves) if Some(moves) == self.judgement.truth => BEST,
            _ => SLOWER,
        }
    }

    /// Each move's rank on the square that it goes to.
    fn ranked_moves(&self) -> Markup {
        html! {
            (board::pieces(&Scene::of(self.position)))
            @for (rank, judged) in (1..).zip(self.moves) {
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
                @for (rank, judged) in (1..).zip(self.moves) {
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
        let side = u32::from(self.position.size().get()) * SQUARE;
        let [king, rook, (black_x, black_y)] = board::places(&Scene::of(self.position));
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
