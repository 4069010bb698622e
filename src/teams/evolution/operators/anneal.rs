//! Simulated annealing under an ε-constraint on the attacks, drawn anew for each run.

use rand::RngExt;

use super::{Definition, Method};
use crate::teams::evolution::annealing::{Annealing, Phase, Planner, Scalarisation, Space};

pub(super) const DEFINITION: Definition = Definition {
    name: "anneal",
    revision: 1,
    description: "simulated annealing towards the strongest board with a random allowance of attacks",
    weight: 28.0,
    places_pieces: true,
    method: Method::Annealing(plan),
};

/// The chance of a start from the front. Fresh starts explore more.
const FROM_FRONT: f64 = 0.3;
const WITHOUT_DRAFT: f64 = 0.25;

/// Changes of single pieces seldom move a border, so most runs first draft the territories.
fn plan(planner: &mut Planner) -> Annealing {
    let Planner { settings, front, .. } = planner;
    let reached = front.points().last().map_or(0, |(score, _)| score.attacks);
    let most = (reached + settings.start.size()).min(settings.reference_attacks());
    // Squaring favours few attacks, where the front is steepest and slowest to fill.
    let position: f32 = planner.random.random();
    let allowance = 1 + (position * position * most as f32) as u16;
    let softness = planner.softness();
    let polish = Phase {
        space: Space::Pieces,
        scalarisation: Scalarisation { allowance, penalty: planner.quarters(0.8..=1.5), softness },
        temperatures: [planner.worth(0.08..=0.25), planner.part(0.025)],
        steps: planner.sweeps(50.0..=200.0),
    };
    let board = planner.first_board(allowance.into(), FROM_FRONT);
    if planner.random.random_bool(WITHOUT_DRAFT) {
        return Annealing::new(board, polish, None);
    }
    // A draft counts an attack from both ends, and most attacks are mutual.
    let draft = Phase {
        space: Space::Territory,
        scalarisation: Scalarisation {
            allowance: 2 * allowance,
            penalty: planner.quarters(0.3..=0.65),
            softness,
        },
        temperatures: [planner.worth(0.17..=0.35), planner.part(0.075)],
        steps: planner.sweeps(100.0..=400.0),
    };
    Annealing::new(board, draft, Some(polish))
}
