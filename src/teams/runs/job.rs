//! An evolution as the loop drives it.

use std::fmt;

use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};

use super::built_in::BuiltIn;
use super::outside::Outside;
use super::rows::{VIEWS, front_csv, operators_csv};
use super::state::State;
use super::{EvolutionOverrides, PROFILE};
use crate::codec::{decode, encode};
use crate::harness::run::{
    Description, Ending, InputCopy, Job, Launch, Logs, ParamFlags, Progress, Saved, Stop, Stored,
    Version, settings_table,
};
use crate::harness::solver::Solver;
use crate::harness::{Error, Profile};
use crate::teams::optimisers::{Evolution, Generation, Search, Variations};
use crate::{Params, migrate};

pub(crate) struct EvolutionJob {
    search: Search,
    state: State,
    worker: Worker,
}

/// What proposes the boards, with what it needs only while a command runs.
enum Worker {
    BuiltIn(BuiltIn),
    Outside(Box<Outside>),
}

impl EvolutionJob {
    pub(super) fn new(
        search: Search,
        state: State,
        solver: Option<Solver>,
        params: Params,
        variations: &Variations,
    ) -> Result<Self, Error> {
        let worker = if let Some(solver) = solver {
            Worker::Outside(Box::new(Outside::new(solver, params)))
        } else {
            params.check_names(&[])?;
            Worker::BuiltIn(BuiltIn::new(variations))
        };
        Ok(Self { search, state, worker })
    }

    pub(crate) fn restore(stored: &Stored, variations: &Variations) -> Result<Self, String> {
        let (state, settings): (State, EvolutionOverrides) = if stored.version == Version::LATEST {
            (stored.state()?, stored.settings()?)
        } else {
            let Bytes(old) = stored.state()?;
            let upgraded = migrate::teams::upgrade(stored.version as u32, &old)?;
            let settings = upgraded.settings.try_into().map_err(|error| error.to_string())?;
            (decode(&mut &upgraded.state[..])?, settings)
        };
        let (search, solver) = (settings.stored(&state.start, stored.seed()), stored.solver());
        state.check(&search, solver.is_some())?;
        // Parameters without a solver are left for the harness to refuse, as a newer version's.
        let params: ParamFlags =
            if solver.is_some() { stored.settings()? } else { ParamFlags::default() };
        Self::new(search, state, solver, params.over(&Params::default()), variations)
            .map_err(|error| error.to_string())
    }

    pub(super) fn launched(mut self, launch: Launch) -> Result<Box<dyn Job>, Error> {
        match &mut self.worker {
            Worker::BuiltIn(worker) => worker.launch(&self.search, launch)?,
            Worker::Outside(worker) => worker.launch(&mut self.state, launch)?,
        }
        Ok(Box::new(self))
    }

    /// As [`EvolutionJob::launched`], for the job of `run`.
    pub(super) fn resumed(mut self, run: &Saved, launch: Launch) -> Result<Box<dyn Job>, Error> {
        if let Worker::BuiltIn(worker) = &mut self.worker {
            worker.resume(&self.state, run)?;
        }
        self.launched(launch)
    }

    pub(crate) const fn search(&self) -> &Search {
        &self.search
    }

    pub(crate) const fn evolution(&self) -> &Evolution {
        &self.state.evolution
    }
}

/// All the bytes that are left of a state.
struct Bytes(Vec<u8>);

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(usize::MAX, Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Bytes {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("bytes")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut bytes: A) -> Result<Self, A::Error> {
        while let Ok(Some(byte)) = bytes.next_element() {
            self.0.push(byte);
        }
        Ok(self)
    }
}

impl Job for EvolutionJob {
    fn profile() -> &'static Profile {
        &PROFILE
    }

    fn store(&self, bytes: &mut Vec<u8>) {
        encode(&self.state, bytes);
    }

    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        match &mut self.worker {
            Worker::BuiltIn(worker) => worker.step(&self.search, &mut self.state, logs, stop),
            Worker::Outside(worker) => worker.step(&self.search, &mut self.state, logs, stop),
        }
    }

    fn describe(&self) -> Description {
        let start = self.search.start.clone();
        let board = InputCopy {
            name: "board.txt",
            flag: None,
            // An empty board is given by its size alone.
            is_default: start.is_empty(),
            text: Box::new(move || format!("{start:#}")),
        };
        Description {
            defaults: settings_table(&EvolutionOverrides::unstated()),
            inputs: vec![board],
            ..match &self.worker {
                Worker::BuiltIn(worker) => worker.describe(&self.search),
                Worker::Outside(worker) => worker.describe(&self.search, &self.state),
            }
        }
    }

    fn progress(&self) -> Progress {
        let Self { search, state, worker } = self;
        let Generation { number, evaluations, front_size, hypervolume, weakest_at_zero, .. } =
            state.evolution.latest(search);
        let peace =
            weakest_at_zero.map(|value| format!(", {value} with no attack")).unwrap_or_default();
        let ending = match worker {
            // Its operators may find nothing to work on, as `move` does on a full board.
            Worker::BuiltIn(_) => (number > 0 && evaluations == 0).then_some(Ending::Spent),
            Worker::Outside(worker) => worker.ending(state),
        };
        Progress {
            completed: state.completed(),
            // How much a generation that was cut short lacks is not known until it is made.
            fraction: if state.before_cut.is_some() { -0.5 } else { 0.0 },
            cost: evaluations,
            status: format!("front of {front_size}, hypervolume {hypervolume}{peace}"),
            ending,
        }
    }

    fn views(&self) -> Vec<(&'static str, Vec<u8>)> {
        let (evolution, [front, operators, best]) = (self.evolution(), VIEWS);
        let mut views = vec![
            (front, front_csv(evolution)),
            (operators, operators_csv(&self.search, evolution)),
        ];
        views.extend(evolution.best_peaceful().map(|board| (best, format!("{board:#}").into())));
        views
    }
}
