//! How a walk begins.
//!
//! No one setting suits every game, so each walk draws its own from ranges found by experiment.
//! Temperatures and penalties are given as parts of the dearest piece's value.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::fitness::Aim;
use super::{Leg, Random, Space, Walk};
use crate::teams::front::Front;
use crate::teams::{Board, Kind, Operator, Piece, Settings};

/// A walk is no longer than this part of all that its operator has spent, so results come early.
const LONGEST_PART: u64 = 16;
const FEWEST_SWEEPS: f32 = 10.0;
/// Larger boards want hotter walks, up to this size; beyond it their territories would melt.
const HOTTEST_SIZE: usize = 24;

/// The chance that a walk for peace starts from the front. Fresh starts explore more.
const FROM_FRONT_AT_PEACE: f64 = 0.1;
/// The same chance for a walk that allows attacks.
const FROM_FRONT: f64 = 0.3;
const WITHOUT_DRAFT: f64 = 0.25;
const FRESH_BOARD_IS_EMPTY: f64 = 0.4;

impl Walk {
    /// A new walk for an operator that has made `spent` evaluations.
    pub(crate) fn plan(
        operator: Operator,
        settings: &Settings,
        front: &Front<Board>,
        spent: u64,
        random: &mut Random,
    ) -> Self {
        let dearest = *settings.pieces.last().expect("settings allow some kind");
        let mut planner =
            Planner { settings, front, dearest, longest: (spent / LONGEST_PART) as f32, random };
        let (board, leg, next) = match operator {
            Operator::Anneal => planner.few_attacks(),
            _ if settings.pieces.iter().eq(&[Kind::Queen]) => planner.peaceable_queens(),
            _ => planner.no_attack(),
        };
        Self { board, leg, done: 0, next }
    }
}

type Plan = (Board, Leg, Option<Leg>);

struct Planner<'a> {
    settings: &'a Settings,
    front: &'a Front<Board>,
    dearest: Kind,
    longest: f32,
    random: &'a mut Random,
}

impl Planner<'_> {
    fn no_attack(&mut self) -> Plan {
        let size = self.settings.start.size().min(HOTTEST_SIZE) as f32;
        let leg = Leg {
            space: Space::Territory,
            aim: Aim { allowance: 0, penalty: self.quarters(1.2..=1.9), softness: self.softness() },
            heat: [self.worth(0.015..=0.035) * size, self.part(0.05)],
            steps: self.sweeps(100.0..=1500.0),
        };
        (self.first_board(0, FROM_FRONT_AT_PEACE), leg, None)
    }

    fn peaceable_queens(&mut self) -> Plan {
        let leg = Leg {
            space: Space::Queens,
            aim: Aim { allowance: 0, penalty: 0, softness: self.quarters(1.0..=4.0) },
            heat: [self.worth(0.5..=0.75), self.part(0.2)],
            steps: self.sweeps(100.0..=1500.0),
        };
        (self.first_board(0, FROM_FRONT_AT_PEACE), leg, None)
    }

    /// Changes of single pieces seldom move a border, so most walks first draft the territories.
    fn few_attacks(&mut self) -> Plan {
        let reached = self.front.points().last().map_or(0, |(score, _)| score.attacks);
        let most = (reached + self.settings.start.size()).min(self.settings.reference_attacks());
        // Squaring favours few attacks, where the front is steepest and slowest to fill.
        let position: f32 = self.random.random();
        let allowance = 1 + (position * position * most as f32) as u16;
        let softness = self.softness();
        let polish = Leg {
            space: Space::Pieces,
            aim: Aim { allowance, penalty: self.quarters(0.8..=1.5), softness },
            heat: [self.worth(0.08..=0.25), self.part(0.025)],
            steps: self.sweeps(50.0..=200.0),
        };
        let board = self.first_board(allowance.into(), FROM_FRONT);
        if self.random.random_bool(WITHOUT_DRAFT) {
            return (board, polish, None);
        }
        // A draft counts an attack from both ends, and most attacks are mutual.
        let draft = Leg {
            space: Space::Territory,
            aim: Aim { allowance: 2 * allowance, penalty: self.quarters(0.3..=0.65), softness },
            heat: [self.worth(0.17..=0.35), self.part(0.075)],
            steps: self.sweeps(100.0..=400.0),
        };
        (board, draft, Some(polish))
    }

    fn first_board(&mut self, attacks: usize, from_front: f64) -> Board {
        if !self.random.random_bool(from_front) {
            return self.fresh_board();
        }
        let points = self.front.points();
        let within = points.iter().rfind(|(score, _)| score.attacks <= attacks).or(points.first());
        within.map_or(&self.settings.start, |(_, board)| board).clone()
    }

    /// An empty board, or a full one on which a square belongs to the team with the nearest capital.
    fn fresh_board(&mut self) -> Board {
        let game = &self.settings.start;
        if self.random.random_bool(FRESH_BOARD_IS_EMPTY) {
            return game.cleared();
        }
        let size = game.size() as i32;
        // Many capitals land on an edge or in a corner, where a team has least border to keep.
        let mut coordinate =
            || self.random.random_range(-size / 2..size + size / 2).clamp(0, size - 1);
        let capitals: Vec<_> =
            game.teams().iter().map(|&team| (team, coordinate(), coordinate())).collect();
        game.filled(|square| {
            let (x, y) = (square as i32 % size, square as i32 / size);
            let nearest =
                capitals.iter().min_by_key(|(_, cx, cy)| (cx - x).pow(2) + (cy - y).pow(2));
            nearest.map(|&(team, ..)| Piece { team, kind: self.dearest })
        })
    }

    fn softness(&mut self) -> u16 {
        let size = self.settings.start.size() as f32;
        self.quarters(0.04 * size..=0.12 * size)
    }

    /// A number of steps; a sweep is one for each square.
    fn sweeps(&mut self, range: RangeInclusive<f32>) -> u32 {
        let squares = self.settings.start.cells.len() as f32;
        (self.draw(range) * squares).min(self.longest).max(FEWEST_SWEEPS * squares) as u32
    }

    fn quarters(&mut self, range: RangeInclusive<f32>) -> u16 {
        self.worth(range).ceil() as u16
    }

    fn worth(&mut self, range: RangeInclusive<f32>) -> f32 {
        self.part(1.0) * self.draw(range)
    }

    /// A part of the dearest piece's value, in quarter points.
    fn part(&self, part: f32) -> f32 {
        part * self.dearest.value().quarters() as f32
    }

    /// Uniform on a logarithmic scale.
    fn draw(&mut self, range: RangeInclusive<f32>) -> f32 {
        range.start() * libm::powf(range.end() / range.start(), self.random.random())
    }
}
