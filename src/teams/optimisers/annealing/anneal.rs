//! The operator `anneal`: runs under an ε-constraint on the attacks, drawn anew for each.
//!
//! Most runs are short and start from a neighbour on the front, so that a good layout spreads along it.

use rand::RngExt;

use super::cooling::{Annealing, Phase, Scalarisation, Space};
use super::planner::Planner;
use crate::teams::Board;

/// The chance of a fresh board, which may find another layout.
const FRESH: f64 = 0.1;
/// The same chance where a run of another size has already searched for layouts.
const FRESH_IF_INHERITED: f64 = 0.02;
/// The chance that a board of the front is drafted anew, as all others are.
const REDRAFT: f64 = 0.6;
/// The chance of an allowance that favours few attacks, where the front is steep and slow to fill.
const FEW_ATTACKS: f64 = 0.6;

pub(super) fn plan(planner: &mut Planner) -> Annealing {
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
