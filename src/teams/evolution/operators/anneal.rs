//! Simulated annealing under an ε-constraint on the attacks, drawn anew for each run.

use rand::RngExt;

use super::{Definition, Method};
use crate::teams::evolution::annealing::{Annealing, Phase, Planner, Scalarisation, Space};

pub(super) const DEFINITION: Definition = Definition {
    name: "anneal",
    revision: 2,
    description: "simulated annealing towards the strongest board with a random allowance of attacks",
    weight: 32.0,
    places_pieces: true,
    method: Method::Annealing(plan),
};

fn plan(planner: &mut Planner) -> Annealing {
    let Planner { settings, front, .. } = *planner;
    let size = settings.start.size();
    let reached = front.points().last().map_or(0, |(score, _)| score.attacks);
    let most = (reached + size / 2).min(settings.reference_attacks());
    let attacks = planner.random.random_range(1..=most);
    let (allowance, softness) = (attacks as u16, planner.softness());
    let polish = Phase {
        space: Space::Pieces,
        scalarisation: Scalarisation { allowance, penalty: planner.quarters(0.4..=2.5), softness },
        temperatures: [planner.worth(0.075..=0.3), planner.part(0.025)],
        steps: planner.sweeps(60.0..=500.0),
    };
    let fresh = planner.chance(0.1);
    let board = if fresh {
        planner.scaled_board(attacks).unwrap_or_else(|| planner.fresh_board())
    } else {
        let spread = (0.5 * size as f32) as usize;
        let near = planner.random.random_range(attacks.saturating_sub(spread)..=attacks + spread);
        planner.archived_board(near)
    };
    if !fresh && !planner.chance(0.3) {
        return Annealing::new(board, polish, None);
    }
    // A draft counts an attack from both ends, and most attacks are mutual.
    let draft = Phase {
        space: Space::Territory,
        scalarisation: Scalarisation {
            allowance: 2 * allowance,
            penalty: planner.quarters(0.3..=0.8),
            softness,
        },
        temperatures: [planner.worth(0.17..=0.5), planner.part(0.075)],
        steps: planner.sweeps(60.0..=400.0),
    };
    Annealing::new(board, draft, Some(polish))
}
