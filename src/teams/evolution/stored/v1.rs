//! Version 1. The names and the order of its fields and variants are the format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::teams::evolution::annealing::{self, Annealing, Phase, Scalarisation};
use crate::teams::evolution::gateway::{Count, Gateway};
use crate::teams::evolution::niches::Niches;
use crate::teams::evolution::selection::{self, OperatorSelection};
use crate::teams::evolution::{self as live, Random};
use crate::teams::{Board, Kind, Operator, OperatorRecord};

#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    start: Board,
    pieces: BTreeSet<Kind>,
    operators: BTreeSet<Operator>,
    seed: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    settings: Settings,
    generation: u64,
    random: Random,
    population: Population,
    experience: Experience,
    walks: BTreeMap<Operator, Walk>,
}

#[derive(Serialize, Deserialize)]
struct Population {
    front: Vec<Board>,
    brood: BTreeMap<usize, Board>,
}

#[derive(Serialize, Deserialize)]
struct Experience(BTreeMap<Operator, Entry>);

#[derive(Serialize, Deserialize)]
struct Entry {
    record: OperatorRecord,
    merit: u32,
}

#[derive(Serialize, Deserialize)]
struct Walk {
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

impl From<Settings> for live::Settings {
    fn from(Settings { start, pieces, operators, seed }: Settings) -> Self {
        Self { start, pieces, operators, seed }
    }
}

impl From<live::Settings> for Settings {
    fn from(live::Settings { start, pieces, operators, seed }: live::Settings) -> Self {
        Self { start, pieces, operators, seed }
    }
}

impl From<State> for live::State {
    fn from(State { settings, generation, random, population, experience, walks }: State) -> Self {
        let entry = |(operator, Entry { record, merit })| {
            (operator, selection::Entry { record, credit: merit })
        };
        let annealing = |(operator, Walk { board, leg, done, next })| {
            (operator, Annealing { board, phase: leg.into(), done, next: next.map(Phase::from) })
        };
        Self {
            settings: settings.into(),
            generation,
            random,
            gateway: Gateway::new(population.front, experience.count()),
            niches: Niches(population.brood),
            selection: OperatorSelection(experience.0.into_iter().map(entry).collect()),
            annealings: walks.into_iter().map(annealing).collect(),
        }
    }
}

impl From<live::State> for State {
    fn from(state: live::State) -> Self {
        let entry = |(operator, selection::Entry { record, credit })| {
            (operator, Entry { record, merit: credit })
        };
        let walk = |(operator, Annealing { board, phase, done, next })| {
            (operator, Walk { board, leg: phase.into(), done, next: next.map(Leg::from) })
        };
        Self {
            settings: state.settings.into(),
            generation: state.generation,
            random: state.random,
            population: Population {
                front: state.gateway.boards().cloned().collect(),
                brood: state.niches.0,
            },
            experience: Experience(state.selection.0.into_iter().map(entry).collect()),
            walks: state.annealings.into_iter().map(walk).collect(),
        }
    }
}

impl Experience {
    /// Each use of an operator scored one whole board, and all else was incremental.
    fn count(&self) -> Count {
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
            Space::Queens => annealing::Space::Queens,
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
            annealing::Space::Queens => Space::Queens,
        };
        let Scalarisation { allowance, penalty, softness } = scalarisation;
        Self { space, aim: Aim { allowance, penalty, softness }, heat: temperatures, steps }
    }
}
