//! Settings and evolutions as serde stores them. What is loaded is checked, or computed afresh.

mod board;
mod frame;

use std::borrow::Cow;
use std::collections::BTreeMap;

use rand::RngExt;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::board::StoredBoard;
use self::frame::{Experience, SettingsV2, State, StateV2, StateV3};
use crate::input::is_plain_name;
use crate::teams::optimisers::AnyOperator;
use crate::teams::optimisers::annealing::{MultiStart, Niches};
use crate::teams::optimisers::context::{Context, OperatorSelection};
use crate::teams::optimisers::evolution::OptimiserState;
use crate::teams::optimisers::nsga2::Population;
use crate::teams::optimisers::scorer::{Count, Scorer};
use crate::teams::{Algorithm, Evolution, Operator, Settings, Weights};

const DAMAGED: &str = "the settings are damaged, or from a newer version of rooklab";

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        store_settings(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load_settings(frame::read(deserializer)?).map_err(D::Error::custom)
    }
}

impl Serialize for Evolution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        store(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Evolution {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(frame::read(deserializer)?).map_err(D::Error::custom)
    }
}

/// Version 3 is written only where it has something to add.
fn store_settings(settings: &Settings) -> frame::Settings {
    let Settings { start, pieces, operators, seed, algorithm, population, weights, custom } =
        settings.clone();
    let weighted = |&name| (String::from(name), weights.0.get(&AnyOperator::Custom(name)).copied());
    let is_v3 = !custom.is_empty() || algorithm == Algorithm::Nsga2;
    let v3 = is_v3.then(|| custom.iter().map(weighted).collect());
    frame::Settings {
        start: StoredBoard::from(&start).with_version(if is_v3 { 3 } else { 2 }),
        pieces,
        operators,
        seed,
        v2: Some(SettingsV2 { algorithm, population, weights: built_in(&weights.0) }),
        v3,
    }
}

fn load_settings(stored: frame::Settings) -> Result<Settings, String> {
    let frame::Settings { start, pieces, operators, seed, v2, v3 } = stored;
    match (start.version(), &v2, &v3) {
        (None, None, None) | (Some(2), Some(_), None) | (Some(3), Some(_), Some(_)) => {}
        _ => return Err(DAMAGED.into()),
    }
    let start = start.without_version().try_into()?;
    let mut settings = Settings { pieces, operators, seed, ..Settings::new(start) };
    let mut weights = Vec::new();
    if let Some(v2) = v2 {
        (settings.algorithm, settings.population) = (v2.algorithm, v2.population);
        weights.extend(v2.weights.into_iter().map(|(operator, weight)| (operator.into(), weight)));
    }
    for (name, weight) in v3.into_iter().flatten() {
        if !is_plain_name(&name) {
            return Err(DAMAGED.into());
        }
        // These few bytes are never freed, so that an operator is as cheap to pass on as ours.
        let name = &*name.leak();
        settings.custom.insert(name);
        weights.extend(weight.map(|weight| (AnyOperator::Custom(name), weight)));
    }
    settings.weights = Weights::checked(weights).map_err(|error| error.to_string())?;
    Ok(settings)
}

fn store(evolution: &Evolution) -> State<'_> {
    let Context { settings, random, scorer, selection } = &evolution.context;
    let (MultiStart { niches, annealings, scaled }, population) = match &evolution.state {
        OptimiserState::Annealing(own) => (own.clone(), Cow::default()),
        OptimiserState::Nsga2(own) => (MultiStart::default(), own.boards.as_slice().into()),
        OptimiserState::Outside => Default::default(),
    };
    let standings =
        settings.custom.iter().map(|name| selection.standing(AnyOperator::Custom(name)));
    let settings = store_settings(settings);
    State {
        generation: evolution.generation,
        random: random.clone(),
        population: frame::Population {
            front: scorer.boards().cloned().collect(),
            brood: niches.0,
        },
        experience: Experience(built_in(&selection.0)),
        walks: annealings,
        v2: Some(StateV2 {
            revisions: evolution.revisions.clone(),
            whole_evaluations: scorer.count().whole,
            incremental_evaluations: scorer.count().incremental,
            population,
            scaled,
        }),
        v3: settings.v3.is_some().then(|| StateV3 {
            standings: standings.collect(),
            nsga2_revision: evolution.nsga2_revision,
        }),
        settings,
    }
}

fn load(stored: State) -> Result<Evolution, String> {
    let State { generation, random, population, experience, walks, .. } = stored;
    let settings = load_settings(stored.settings)?;
    // No seed gives a generator of all zeros. It would stay so, and hang an annealing.
    if random.clone().random::<u128>() == 0 {
        return Err("the random generator is stuck at zero".into());
    }
    let v2 = stored.v2.unwrap_or_else(|| as_in_version_1(&settings, &experience));
    let state = match settings.algorithm {
        Algorithm::Anneal => OptimiserState::Annealing(MultiStart {
            niches: Niches(population.brood),
            annealings: walks,
            scaled: v2.scaled,
        }),
        Algorithm::Nsga2 => OptimiserState::Nsga2(Population::new(v2.population.into_owned())),
    };
    let StateV3 { standings, nsga2_revision } = stored.v3.unwrap_or_else(|| StateV3 {
        standings: Vec::new(),
        nsga2_revision: (settings.algorithm == Algorithm::Nsga2).then_some(1),
    });
    let ours = experience.0.into_iter().map(|(operator, standing)| (operator.into(), standing));
    let custom = settings.custom.iter().map(|name| AnyOperator::Custom(name));
    let selection = OperatorSelection(ours.chain(custom.zip(standings)).collect());
    let count = Count { whole: v2.whole_evaluations, incremental: v2.incremental_evaluations };
    let context =
        Context { scorer: Scorer::new(population.front, count), settings, random, selection };
    let evolution =
        Evolution { context, state, generation, revisions: v2.revisions, nsga2_revision };
    evolution.check().map_err(|error| error.to_string())?;
    Ok(evolution)
}

/// Each use of an operator scored one whole board, and all else was incremental.
fn as_in_version_1(settings: &Settings, experience: &Experience) -> StateV2<'static> {
    let records = || experience.0.values().map(|standing| standing.record);
    let incremental = records().map(|record| record.evaluations.saturating_sub(record.uses));
    StateV2 {
        revisions: settings.operators.iter().map(|&operator| (operator, 1)).collect(),
        whole_evaluations: records().map(|record| record.uses).fold(0, u64::saturating_add),
        incremental_evaluations: incremental.fold(0, u64::saturating_add),
        ..StateV2::default()
    }
}

fn built_in<T: Copy>(all: &BTreeMap<AnyOperator, T>) -> BTreeMap<Operator, T> {
    all.iter().filter_map(|(operator, &value)| Some((operator.built_in()?, value))).collect()
}

#[cfg(test)]
mod tests;
