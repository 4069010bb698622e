//! Simulated annealing for the peaceful end of the front.

use super::{Definition, Method};
use crate::teams::Kind;
use crate::teams::evolution::annealing::{Annealing, Phase, Planner, Scalarisation, Space};

pub(super) const DEFINITION: Definition = Definition {
    name: "pacify",
    revision: 1,
    description: "simulated annealing towards the strongest board with no attack",
    weight: 60.0,
    places_pieces: true,
    method: Method::Annealing(plan),
};

/// The chance of a start from the front. Fresh starts explore more.
const FROM_FRONT: f64 = 0.1;
/// Larger boards want more heat, up to this size; beyond it their territories would melt.
const HOTTEST_SIZE: usize = 24;

fn plan(planner: &mut Planner) -> Annealing {
    let phase = if planner.settings.pieces.iter().eq(&[Kind::Queen]) {
        Phase {
            space: Space::Queens,
            scalarisation: Scalarisation {
                allowance: 0,
                penalty: 0,
                softness: planner.quarters(1.0..=4.0),
            },
            temperatures: [planner.worth(0.5..=0.75), planner.part(0.2)],
            steps: planner.sweeps(100.0..=1500.0),
        }
    } else {
        let size = planner.settings.start.size().min(HOTTEST_SIZE) as f32;
        Phase {
            space: Space::Territory,
            scalarisation: Scalarisation {
                allowance: 0,
                penalty: planner.quarters(1.2..=1.9),
                softness: planner.softness(),
            },
            temperatures: [planner.worth(0.015..=0.035) * size, planner.part(0.05)],
            steps: planner.sweeps(100.0..=1500.0),
        }
    };
    Annealing::new(planner.first_board(0, FROM_FRONT), phase, None)
}
