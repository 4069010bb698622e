//! What an annealing operator plans a run with.
//!
//! No one setting suits every game, so each run draws its own from ranges found by experiment.
//! Temperatures and penalties are given as parts of the dearest piece's value.

use std::ops::RangeInclusive;

use rand::RngExt;

use crate::teams::board::Front;
use crate::teams::optimisers::{Random, Search};
use crate::teams::{Board, Kind, Piece};

/// A phase is no longer than this part of all that its operator has spent, so results come early.
const LONGEST_PART: u64 = 16;
const FEWEST_SWEEPS: f32 = 10.0;
/// An operator [opens](Planner::is_opening) a search with this many sweeps.
const OPENING_SWEEPS: u64 = 500;
/// The squares near borders, for each team and each square of the board's side.
const BORDER: usize = 3;
const FRESH_BOARD_IS_EMPTY: f64 = 0.2;

pub(super) struct Planner<'a> {
    pub search: &'a Search,
    pub front: &'a Front<Board>,
    /// The boards inherited from a run of another size.
    pub scaled: &'a [Scaled],
    /// The annealings that the operator has begun before this one.
    pub begun: u64,
    /// The evaluations that the operator has made.
    pub spent: u64,
    pub random: &'a mut Random,
}

impl Planner<'_> {
    pub(super) fn chance(&mut self, chance: f64) -> bool {
        self.random.random_bool(chance)
    }

    /// Whether the search has only just begun. It may end at any moment, so a good front soon counts
    /// for more than the best one later.
    pub(super) fn is_opening(&self) -> bool {
        self.scaled.is_empty() && self.spent < OPENING_SWEEPS * self.sweep() as u64
    }

    /// The strongest board of the front with at most `attacks`, or else the most peaceful.
    pub(super) fn archived_board(&self, attacks: usize) -> Board {
        let points = self.front.points();
        let within = points.iter().rfind(|(score, _)| score.attacks <= attacks).or(points.first());
        within.map_or(&self.search.start, |(_, board)| board).clone()
    }

    /// An empty board, or a full one.
    pub(super) fn fresh_board(&mut self) -> Board {
        if self.chance(FRESH_BOARD_IS_EMPTY) {
            self.search.start.cleared()
        } else {
            self.full_board()
        }
    }

    /// A Voronoi diagram: each square belongs to the team with the nearest capital.
    pub(super) fn full_board(&mut self) -> Board {
        let game = &self.search.start;
        let size = game.size() as i32;
        // Many capitals land on an edge or in a corner, where a team has least border to keep.
        let mut coordinate =
            || self.random.random_range(-size / 2..size + size / 2).clamp(0, size - 1);
        let capitals: Vec<_> =
            game.teams().iter().map(|&team| (team, coordinate(), coordinate())).collect();
        let kind = self.dearest();
        game.filled(|square| {
            let (x, y) = (square as i32 % size, square as i32 / size);
            let nearest =
                capitals.iter().min_by_key(|(_, cx, cy)| (cx - x).pow(2) + (cy - y).pow(2));
            nearest.map(|&(team, ..)| Piece { team, kind })
        })
    }

    /// A step for each square that is likely to be a candidate.
    fn sweep(&self) -> usize {
        let game = &self.search.start;
        game.cells.len().min(BORDER * game.teams().len() * game.size())
    }

    /// A number of steps, in [sweeps](Planner::sweep).
    pub(super) fn sweeps(&mut self, range: RangeInclusive<f32>) -> u32 {
        self.steps(range, self.sweep())
    }

    /// A number of steps, in sweeps of `sweep` steps.
    pub(super) fn steps(&mut self, range: RangeInclusive<f32>, sweep: usize) -> u32 {
        // Inherited boards are early results already.
        let longest = if self.scaled.is_empty() { self.spent / LONGEST_PART } else { u64::MAX };
        let sweep = sweep as f32;
        (self.draw(range) * sweep).min(longest as f32).max(FEWEST_SWEEPS * sweep) as u32
    }

    /// As [`Planner::worth`], in whole quarter points.
    pub(super) fn quarters(&mut self, range: RangeInclusive<f32>) -> u16 {
        self.worth(range).ceil() as u16
    }

    /// A random [part](Planner::part) of the dearest piece's value.
    pub(super) fn worth(&mut self, range: RangeInclusive<f32>) -> f32 {
        self.part(1.0) * self.draw(range)
    }

    /// As [`Planner::worth`], for each square of the board's side.
    pub(super) fn per_side(&mut self, range: RangeInclusive<f32>) -> f32 {
        self.worth(range) * self.search.start.size() as f32
    }

    /// A part of the dearest piece's value, in quarter points.
    pub(super) fn part(&self, part: f32) -> f32 {
        part * self.dearest().value().quarters() as f32
    }

    fn dearest(&self) -> Kind {
        *self.search.pieces.last().expect("a search allows some kind")
    }

    /// Uniform on a logarithmic scale.
    fn draw(&mut self, range: RangeInclusive<f32>) -> f32 {
        range.start() * libm::powf(range.end() / range.start(), self.random.random())
    }
}

/// About this many boards are carried to another size. Neighbours on a front are much alike.
const SCALED_BOARDS: usize = 16;

/// A board of another size's front, resampled by nearest neighbour, after the attacks that suit it.
/// Borders, and so attacks, grow with the side.
pub(crate) type Scaled = (usize, Board);

/// Boards from all along `front`, both ends included, at the size of `game`.
pub(crate) fn scale(front: &Front<Board>, game: &Board) -> Vec<Scaled> {
    let points = front.points();
    let count = points.len().min(SCALED_BOARDS);
    let scaled = |at: usize| {
        let (score, board) = &points[at * (points.len() - 1) / (count - 1).max(1)];
        let (old, new) = (board.size(), game.size());
        let nearest = |line: usize| (2 * line + 1) * old / (2 * new);
        let cell = |square| board.cells[nearest(square / new) * old + nearest(square % new)];
        (score.attacks * new / old, game.filled(cell))
    };
    (0..count).map(scaled).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_becomes_a_block_and_a_block_a_square() {
        let small = Board::read("RQ --/-- GN", Some(2)).unwrap();
        let large = Board::read("RQ RQ . ./RQ RQ . ./. . GN GN/. . GN GN", Some(2)).unwrap();
        for (from, to) in [(&small, &large), (&large, &small)] {
            let mut front = Front::new();
            front.offer(from.score(), || from.clone());
            assert_eq!(scale(&front, &to.cleared())[0].1, *to);
        }
    }
}
