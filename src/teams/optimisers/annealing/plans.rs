//! How `anneal` and `pacify` plan each of their runs.
//!
//! No one setting suits every game, so each run draws its own from ranges found by experiment.
//! Temperatures and penalties are given as parts of the dearest piece's value.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::cooling::{Annealing, Phase, Scalarisation, Space};
use crate::teams::board::Front;
use crate::teams::optimisers::{Random, Search};
use crate::teams::{Board, Kind, Piece};

/// The chance of a fresh board, which may find another layout.
const FRESH: f64 = 0.1;
/// The same chance where a run of another size has already searched for layouts.
const FRESH_IF_INHERITED: f64 = 0.02;
/// The chance that a board of the front is drafted anew, as all others are.
const REDRAFT: f64 = 0.6;
/// The chance of an allowance that favours few attacks, where the front is steep and slow to fill.
const FEW_ATTACKS: f64 = 0.6;

/// The operator `anneal`: runs under an ε-constraint on the attacks, drawn anew for each.
///
/// Most runs are short and start from a neighbour on the front, so that a good layout spreads along it.
pub(super) fn anneal(planner: &mut Planner) -> Annealing {
    if let Some((attacks, board)) = planner.scaled.get(planner.begun as usize) {
        return drafted(board.clone(), (*attacks).max(1), planner);
    }
    let allowance = allowance(planner);
    if planner.begun == 0 {
        // A draft shows nothing until it ends, but a full board sheds its attacks all along the front.
        return Annealing::new(planner.full_board(), polish(allowance, planner), None);
    }
    if planner.chance(if planner.scaled.is_empty() { FRESH } else { FRESH_IF_INHERITED }) {
        return drafted(planner.fresh_board(), allowance, planner);
    }
    let spread = planner.search.start.size() / 3;
    let near = planner.random.random_range(allowance.saturating_sub(spread)..=allowance + spread);
    let board = planner.archived_board(near);
    if planner.chance(REDRAFT) {
        drafted(board, allowance, planner)
    } else {
        Annealing::new(board, polish(allowance, planner), None)
    }
}

/// From 1 to a little beyond the end of the front. In the opening that end is yet to be found.
fn allowance(planner: &mut Planner) -> usize {
    let reached = planner.front.points().last().map_or(0, |(score, _)| score.attacks);
    let search = planner.search;
    let reference = search.reference_attacks();
    let beyond = reached + search.start.size() / 2;
    let most = if planner.is_opening() { reference } else { beyond.min(reference) };
    let uniform = planner.random.random_range(0..most);
    1 + if planner.chance(FEW_ATTACKS) { uniform * uniform / most } else { uniform }
}

/// Changes of single pieces seldom move a border, so a draft of the territories comes first.
fn drafted(board: Board, allowance: usize, planner: &mut Planner) -> Annealing {
    let polish = polish(allowance, planner);
    // A draft counts an attack from both ends, and most attacks are mutual.
    let (allowance, penalty) =
        (polish.scalarisation.allowance.saturating_mul(2), planner.quarters(0.5..=1.2));
    let draft = Phase {
        space: Space::Territory,
        scalarisation: Scalarisation { allowance, penalty, ..polish.scalarisation },
        temperatures: [planner.worth(0.17..=0.5), planner.part(0.075)],
        steps: planner.sweeps(20.0..=150.0),
    };
    Annealing::new(board, draft, Some(polish))
}

fn polish(allowance: usize, planner: &mut Planner) -> Phase {
    let (penalty, softness) =
        (planner.quarters(0.4..=2.0), planner.per_side(0.04..=0.2).ceil() as u16);
    Phase {
        space: Space::Pieces,
        scalarisation: Scalarisation { allowance: allowance as u16, penalty, softness },
        temperatures: [planner.worth(0.075..=0.3), planner.part(0.025)],
        steps: planner.sweeps(40.0..=300.0),
    }
}

/// The chance of a start from the front.
const FROM_FRONT: f64 = 0.25;
/// The same chance where a run of another size has already searched for layouts.
const FROM_FRONT_IF_INHERITED: f64 = 0.7;
/// The same chance in the opening.
const FROM_FRONT_IN_OPENING: f64 = 0.8;
/// A run of the opening is at least this part of all that came before it.
const SHORTEST_PART: u64 = 3;
const FROM_LATTICE: f64 = 0.1;
/// Larger boards want more heat, up to this size; beyond it their territories would melt.
const HOTTEST_SIZE: usize = 24;

/// The operator `pacify`: runs for the peaceful end of the front.
///
/// Peaceful boards are rugged ground, so its runs are long and hot, and most start afresh. In the
/// opening there is no time for that, and most work on the best board so far.
pub(super) fn pacify(planner: &mut Planner) -> Annealing {
    if planner.search.has_only_queens() { on_lines(planner) } else { on_territories(planner) }
}

fn on_territories(planner: &mut Planner) -> Annealing {
    let size = planner.search.start.size();
    let is_opening = planner.is_opening();
    let shortest = if is_opening { (planner.spent / SHORTEST_PART) as u32 } else { 0 };
    let (penalty, softness) =
        (planner.quarters(1.2..=1.9), planner.per_side(0.05..=0.14).ceil() as u16);
    let phase = Phase {
        space: Space::Territory,
        scalarisation: Scalarisation { allowance: 0, penalty, softness },
        temperatures: [
            planner.worth(0.018..=0.035) * size.min(HOTTEST_SIZE) as f32,
            planner.part(0.06),
        ],
        steps: planner.sweeps(150.0..=1500.0).max(shortest),
    };
    // A board with a few attacks may have the better layout.
    let attacks = planner.random.random_range(0..=size);
    let from_front = if is_opening { FROM_FRONT_IN_OPENING } else { FROM_FRONT };
    let board = known_board(attacks, from_front, planner).unwrap_or_else(|| planner.fresh_board());
    Annealing::new(board, phase, None)
}

fn on_lines(planner: &mut Planner) -> Annealing {
    let game = &planner.search.start;
    let known = known_board(0, FROM_FRONT, planner).or_else(|| {
        let offset = planner.random.random_range(0..game.teams().len());
        planner.chance(FROM_LATTICE).then(|| lattice(game, offset))
    });
    // A start that has a pattern must not melt.
    let heat = if known.is_some() { 0.02..=0.06 } else { 0.05..=0.1 };
    // There are about six lines for each square of the side.
    let (sweep, last) = (6 * game.size(), planner.part(0.2));
    let phase = |softness, first, steps| Phase {
        space: Space::Lines,
        scalarisation: Scalarisation { allowance: 0, penalty: 0, softness },
        temperatures: [first, last],
        steps,
    };
    // So soft a minimum is nearly the sum of the armies, which finds the layout.
    let softness = planner.per_side(0.2..=2.0).ceil() as u16;
    let layout = phase(softness, planner.per_side(heat), planner.steps(200.0..=600.0, sweep));
    // A harder one then evens the armies out, just warm enough for borders to move.
    let softness = planner.quarters(3.0..=10.0);
    let balance = phase(softness, planner.worth(0.28..=0.4), planner.steps(300.0..=800.0, sweep));
    Annealing::new(known.unwrap_or_else(|| game.cleared()), layout, Some(balance))
}

/// A board with about so many attacks from the front or from another size, unless a fresh one is due.
fn known_board(attacks: usize, from_front: f64, planner: &mut Planner) -> Option<Board> {
    let inherited = planner.scaled.iter().min_by_key(|(suited, _)| suited.abs_diff(attacks));
    if planner.chance(if inherited.is_some() { FROM_FRONT_IF_INHERITED } else { from_front }) {
        Some(planner.archived_board(attacks))
    } else {
        // A poor inheritance must not rule out fresh starts.
        inherited.filter(|_| planner.random.random()).map(|(_, board)| board.clone())
    }
}

/// A solution of the modular queens problem, repeated, with a team for each of its queens. It is
/// peaceful if the number of teams is prime to 6, and annealing seldom finds so fine a pattern.
fn lattice(game: &Board, offset: usize) -> Board {
    let (size, teams) = (game.size(), game.teams());
    game.filled(|square| {
        let (x, y) = (square % size, square / size);
        let queen = Piece { team: teams[y % teams.len()], kind: Kind::Queen };
        (x % teams.len() == (2 * y + offset) % teams.len()).then_some(queen)
    })
}

/// A phase is no longer than this part of all that its operator has spent, so results come early.
const LONGEST_PART: u64 = 16;
const FEWEST_SWEEPS: f32 = 10.0;
/// An operator [opens](Planner::is_opening) a search with this many sweeps.
const OPENING_SWEEPS: u64 = 500;
/// The squares near borders, for each team and each square of the board's side.
const BORDER: usize = 3;
const FRESH_BOARD_IS_EMPTY: f64 = 0.2;

/// What a run is planned with.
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
    fn chance(&mut self, chance: f64) -> bool {
        self.random.random_bool(chance)
    }

    /// Whether the search has only just begun. It may end at any moment, so a good front soon counts
    /// for more than the best one later.
    fn is_opening(&self) -> bool {
        self.scaled.is_empty() && self.spent < OPENING_SWEEPS * self.sweep() as u64
    }

    /// The strongest board of the front with at most `attacks`, or else the most peaceful.
    fn archived_board(&self, attacks: usize) -> Board {
        let points = self.front.points();
        let within = points.iter().rfind(|(score, _)| score.attacks <= attacks).or(points.first());
        within.map_or(&self.search.start, |(_, board)| board).clone()
    }

    /// An empty board, or a full one.
    fn fresh_board(&mut self) -> Board {
        if self.chance(FRESH_BOARD_IS_EMPTY) {
            self.search.start.cleared()
        } else {
            self.full_board()
        }
    }

    /// A Voronoi diagram: each square belongs to the team with the nearest capital.
    fn full_board(&mut self) -> Board {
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
    fn sweeps(&mut self, range: RangeInclusive<f32>) -> u32 {
        self.steps(range, self.sweep())
    }

    /// A number of steps, in sweeps of `sweep` steps.
    fn steps(&mut self, range: RangeInclusive<f32>, sweep: usize) -> u32 {
        // Inherited boards are early results already.
        let longest = if self.scaled.is_empty() { self.spent / LONGEST_PART } else { u64::MAX };
        let sweep = sweep as f32;
        (self.draw(range) * sweep).min(longest as f32).max(FEWEST_SWEEPS * sweep) as u32
    }

    /// As [`Planner::worth`], in whole quarter points.
    fn quarters(&mut self, range: RangeInclusive<f32>) -> u16 {
        self.worth(range).ceil() as u16
    }

    /// A random [part](Planner::part) of the dearest piece's value.
    fn worth(&mut self, range: RangeInclusive<f32>) -> f32 {
        self.part(1.0) * self.draw(range)
    }

    /// As [`Planner::worth`], for each square of the board's side.
    fn per_side(&mut self, range: RangeInclusive<f32>) -> f32 {
        self.worth(range) * self.search.start.size() as f32
    }

    /// A part of the dearest piece's value, in quarter points.
    fn part(&self, part: f32) -> f32 {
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
