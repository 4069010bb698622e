//! What version 2 adds, and how the live types are stored in it and loaded from either version.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::board::StoredBoard;
use super::{frame, v1};
use crate::teams::optimisers::gateway::{Count, Gateway};
use crate::teams::optimisers::multi_start::MultiStart;
use crate::teams::optimisers::niches::Niches;
use crate::teams::optimisers::nsga2::Population;
use crate::teams::optimisers::{self as live, transfer};
use crate::teams::{Algorithm, Board, Operator, Weights};

const VERSION: u8 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "SettingsV2")]
pub(super) struct Settings {
    algorithm: Algorithm,
    population: usize,
    weights: BTreeMap<Operator, f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "StateV2")]
pub(super) struct State {
    /// Those that the operators had when it began.
    revisions: BTreeMap<Operator, u32>,
    whole_evaluations: u64,
    incremental_evaluations: u64,
    /// NSGA-II's.
    population: Vec<Board>,
    /// The boards from a run of another size, each after the attacks that suit it.
    scaled: Vec<(usize, Board)>,
}

impl From<&live::Settings> for frame::Settings {
    fn from(settings: &live::Settings) -> Self {
        let live::Settings { start, pieces, operators, seed, algorithm, population, weights } =
            settings.clone();
        let v2 = Some(Settings { algorithm, population, weights: weights.0 });
        Self { start: StoredBoard::from(&start).with_version(VERSION), pieces, operators, seed, v2 }
    }
}

impl TryFrom<frame::Settings> for live::Settings {
    type Error = String;

    fn try_from(
        frame::Settings { start, pieces, operators, seed, v2 }: frame::Settings,
    ) -> Result<Self, String> {
        if start.version() != v2.is_some().then_some(VERSION) {
            return Err("the settings are damaged, or from a newer version of rooklab".into());
        }
        let mut settings =
            Self { pieces, operators, seed, ..Self::new(start.without_version().try_into()?) };
        if let Some(Settings { algorithm, population, weights }) = v2 {
            let weights = Weights::new(weights).map_err(|error| error.to_string())?;
            settings = Self { algorithm, population, weights, ..settings };
        }
        Ok(settings)
    }
}

impl From<&live::State> for frame::State {
    fn from(state: &live::State) -> Self {
        let (count, MultiStart { niches, annealings, scaled }) =
            (state.gateway.count(), state.multi_start.clone());
        Self {
            settings: (&state.settings).into(),
            generation: state.generation,
            random: state.random.clone(),
            population: v1::Population {
                front: state.gateway.boards().cloned().collect(),
                brood: niches.0,
            },
            experience: (&state.selection).into(),
            walks: annealings
                .into_iter()
                .map(|(operator, annealing)| (operator, annealing.into()))
                .collect(),
            v2: Some(State {
                revisions: state.revisions.clone(),
                whole_evaluations: count.whole,
                incremental_evaluations: count.incremental,
                population: state.population.boards().cloned().collect(),
                scaled: scaled.into_iter().map(|scaled| (scaled.attacks, scaled.board)).collect(),
            }),
        }
    }
}

impl TryFrom<frame::State> for live::State {
    type Error = String;

    fn try_from(stored: frame::State) -> Result<Self, String> {
        let v2 = match stored.v2 {
            Some(v2) => v2,
            None => State::migrated(&stored),
        };
        let count = Count { whole: v2.whole_evaluations, incremental: v2.incremental_evaluations };
        let scaled =
            v2.scaled.into_iter().map(|(attacks, board)| transfer::Scaled { attacks, board });
        Ok(Self {
            settings: stored.settings.try_into()?,
            revisions: v2.revisions,
            generation: stored.generation,
            random: stored.random,
            gateway: Gateway::new(stored.population.front, count),
            selection: stored.experience.into(),
            multi_start: MultiStart {
                niches: Niches(stored.population.brood),
                annealings: stored
                    .walks
                    .into_iter()
                    .map(|(operator, walk)| (operator, walk.into()))
                    .collect(),
                scaled: scaled.collect(),
            },
            population: Population::new(v2.population),
        })
    }
}

impl State {
    /// What held for every evolution of version 1.
    fn migrated(stored: &frame::State) -> Self {
        let count = stored.experience.count();
        Self {
            revisions: stored.settings.operators.iter().map(|&operator| (operator, 1)).collect(),
            whole_evaluations: count.whole,
            incremental_evaluations: count.incremental,
            population: Vec::new(),
            scaled: Vec::new(),
        }
    }
}
