//! The operator `pacify`: runs for the peaceful end of the front.
//!
//! Peaceful boards are rugged ground, so its runs are long and hot, and most start afresh. In the
//! opening there is no time for that, and most work on the best board so far.

use rand::RngExt;

use super::cooling::{Annealing, Phase, Scalarisation, Space};
use super::planner::Planner;
use crate::teams::{Board, Kind, Piece};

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

pub(super) fn plan(planner: &mut Planner) -> Annealing {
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
