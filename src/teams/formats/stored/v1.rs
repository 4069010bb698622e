//! The parts of version 1. The names and the order of their fields and variants are the format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::teams::optimisers::annealing::{self, Annealing, Phase, Scalarisation};
use crate::teams::optimisers::gateway::Count;
use crate::teams::optimisers::selection::{self, OperatorSelection};
use crate::teams::{Board, Operator, OperatorRecord};

#[derive(Serialize, Deserialize)]
pub(super) struct Population {
    pub front: Vec<Board>,
    pub brood: BTreeMap<usize, Board>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Experience(BTreeMap<Operator, Entry>);

#[derive(Serialize, Deserialize)]
struct Entry {
    record: OperatorRecord,
    merit: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Walk {
    board: Board,
    leg: Leg,
    done: u32,
    next: Option<Leg>,
}

#[derive(Serialize, Deserialize)]
struct Leg {
    space: Space,
    aim: Aim,
    heat: [f32; 2],
    steps: u32,
}

#[derive(Serialize, Deserialize)]
enum Space {
    Pieces,
    Territory,
    Queens,
}

#[derive(Serialize, Deserialize)]
struct Aim {
    allowance: u16,
    penalty: u16,
    softness: u16,
}

impl From<Experience> for OperatorSelection {
    fn from(Experience(entries): Experience) -> Self {
        let entry = |(operator, Entry { record, merit })| {
            (operator, selection::Entry { record, credit: merit })
        };
        Self(entries.into_iter().map(entry).collect())
    }
}

impl From<&OperatorSelection> for Experience {
    fn from(OperatorSelection(entries): &OperatorSelection) -> Self {
        let entry = |(&operator, &selection::Entry { record, credit })| {
            (operator, Entry { record, merit: credit })
        };
        Self(entries.iter().map(entry).collect())
    }
}

impl From<Walk> for Annealing {
    fn from(Walk { board, leg, done, next }: Walk) -> Self {
        Self { board, phase: leg.into(), done, next: next.map(Phase::from) }
    }
}

impl From<Annealing> for Walk {
    fn from(Annealing { board, phase, done, next }: Annealing) -> Self {
        Self { board, leg: phase.into(), done, next: next.map(Leg::from) }
    }
}

impl Experience {
    /// Each use of an operator scored one whole board, and all else was incremental.
    pub(super) fn count(&self) -> Count {
        self.0.values().fold(Count::default(), |count, Entry { record, .. }| Count {
            whole: count.whole.saturating_add(record.uses),
            incremental: count
                .incremental
                .saturating_add(record.evaluations.saturating_sub(record.uses)),
        })
    }
}

impl From<Leg> for Phase {
    fn from(Leg { space, aim: Aim { allowance, penalty, softness }, heat, steps }: Leg) -> Self {
        let space = match space {
            Space::Pieces => annealing::Space::Pieces,
            Space::Territory => annealing::Space::Territory,
            Space::Queens => annealing::Space::Lines,
        };
        Self {
            space,
            scalarisation: Scalarisation { allowance, penalty, softness },
            temperatures: heat,
            steps,
        }
    }
}

impl From<Phase> for Leg {
    fn from(Phase { space, scalarisation, temperatures, steps }: Phase) -> Self {
        let space = match space {
            annealing::Space::Pieces => Space::Pieces,
            annealing::Space::Territory => Space::Territory,
            annealing::Space::Lines => Space::Queens,
        };
        let Scalarisation { allowance, penalty, softness } = scalarisation;
        Self { space, aim: Aim { allowance, penalty, softness }, heat: temperatures, steps }
    }
}
