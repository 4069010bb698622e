//! What an annealing operator plans a run with.
//!
//! No one setting suits every game, so each run draws its own from ranges found by experiment.
//! Temperatures and penalties are given as parts of the dearest piece's value.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::Random;
use crate::teams::front::Front;
use crate::teams::{Board, Kind, Piece, Settings};

/// A phase is no longer than this part of all that its operator has spent, so results come early.
const LONGEST_PART: u64 = 16;
const FEWEST_SWEEPS: f32 = 10.0;
const FRESH_BOARD_IS_EMPTY: f64 = 0.4;

pub(crate) struct Planner<'a> {
    pub settings: &'a Settings,
    pub front: &'a Front<Board>,
    /// The evaluations that the operator has made.
    pub spent: u64,
    pub random: &'a mut Random,
}

impl Planner<'_> {
    fn dearest(&self) -> Kind {
        *self.settings.pieces.last().expect("settings allow some kind")
    }

    pub(crate) fn first_board(&mut self, attacks: usize, from_front: f64) -> Board {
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
            nearest.map(|&(team, ..)| Piece { team, kind: self.dearest() })
        })
    }

    pub(crate) fn softness(&mut self) -> u16 {
        let size = self.settings.start.size() as f32;
        self.quarters(0.04 * size..=0.12 * size)
    }

    /// A number of steps; a sweep is one for each square.
    pub(crate) fn sweeps(&mut self, range: RangeInclusive<f32>) -> u32 {
        let squares = self.settings.start.cells.len() as f32;
        (self.draw(range) * squares)
            .min((self.spent / LONGEST_PART) as f32)
            .max(FEWEST_SWEEPS * squares) as u32
    }

    pub(crate) fn quarters(&mut self, range: RangeInclusive<f32>) -> u16 {
        self.worth(range).ceil() as u16
    }

    pub(crate) fn worth(&mut self, range: RangeInclusive<f32>) -> f32 {
        self.part(1.0) * self.draw(range)
    }

    /// A part of the dearest piece's value, in quarter points.
    pub(crate) fn part(&self, part: f32) -> f32 {
        part * self.dearest().value().quarters() as f32
    }

    /// Uniform on a logarithmic scale.
    fn draw(&mut self, range: RangeInclusive<f32>) -> f32 {
        range.start() * libm::powf(range.end() / range.start(), self.random.random())
    }
}
