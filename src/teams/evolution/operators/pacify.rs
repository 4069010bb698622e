//! Simulated annealing for the peaceful end of the front.

use rand::RngExt;

use super::{Definition, Method};
use crate::teams::evolution::annealing::{Annealing, Phase, Planner, Scalarisation, Space};
use crate::teams::{Board, Kind, Piece};

pub(super) const DEFINITION: Definition = Definition {
    name: "pacify",
    revision: 2,
    description: "simulated annealing towards the strongest board with no attack",
    weight: 24.0,
    places_pieces: true,
    method: Method::Annealing(plan),
};

fn plan(planner: &mut Planner) -> Annealing {
    if planner.settings.pieces.iter().eq(&[Kind::Queen]) {
        on_lines(planner)
    } else {
        on_territories(planner)
    }
}

fn on_territories(planner: &mut Planner) -> Annealing {
    let phase = Phase {
        space: Space::Territory,
        scalarisation: Scalarisation {
            allowance: 0,
            penalty: planner.quarters(1.2..=1.9),
            softness: planner.softness(),
        },
        temperatures: [
            planner.worth(0.015 * planner.size().min(24.0)..=0.035 * planner.size().min(24.0)),
            planner.part(0.05),
        ],
        steps: planner.sweeps(100.0..=1500.0),
    };
    let board = if planner.chance(0.3) {
        let near = planner.random.random_range(0..=(1.0 * planner.size()) as usize);
        planner.archived_board(near)
    } else {
        let near = planner.random.random_range(0..=(1.0 * planner.size()) as usize);
        planner.scaled_board(near).unwrap_or_else(|| planner.fresh_board())
    };
    Annealing::new(board, phase, None)
}

fn on_lines(planner: &mut Planner) -> Annealing {
    let size = planner.size();
    let mut phase = Phase {
        space: Space::Lines,
        scalarisation: Scalarisation {
            allowance: 0,
            penalty: 0,
            softness: planner.quarters(0.3 * size..=2.0 * size),
        },
        temperatures: [planner.worth(0.05 * size..=0.1 * size), planner.part(0.2)],
        steps: planner.steps(300.0..=600.0, 6.0 * size),
    };
    let board = if planner.chance(0.3) {
        phase.temperatures[0] = planner.worth(0.02 * size..=0.06 * size);
        planner
            .scaled_board(0)
            .filter(|_| planner.chance(0.5))
            .unwrap_or_else(|| planner.archived_board(0))
    } else if planner.chance(0.1) {
        phase.temperatures[0] = planner.worth(0.02 * size..=0.06 * size);
        lattice(&planner.settings.start, planner.random.random_range(0..5))
    } else {
        planner.settings.start.cleared()
    };
    Annealing::new(board, phase, None)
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
