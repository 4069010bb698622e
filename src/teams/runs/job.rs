//! An evolution as the loop drives it.

use super::cut::Cut;
use super::optimiser::{BuiltIn, Optimiser};
use super::outside::{Outside, StoredOutside};
use super::rows::{VIEWS, front_csv, operators_csv};
use super::{EvolutionOverrides, PROFILE};
use crate::Params;
use crate::harness::run::{
    Description, InputCopy, Job, Launch, Logs, ParamFlags, Progress, Saved, Stop, Stored, Version,
    encode, settings_table,
};
use crate::harness::solver::Solver;
use crate::harness::{Error, Profile};
use crate::teams::optimisers::Variations;
use crate::teams::{Evolution, Generation};

pub(crate) struct EvolutionJob {
    evolution: Evolution,
    optimiser: Box<dyn Optimiser>,
}

/// What follows the evolution in a checkpoint: whether generation 0 is logged, whether the front
/// that it starts from is, and the state of an outside solver.
pub(super) type StoredOptimiser = (bool, bool, Option<StoredOutside>);

impl EvolutionJob {
    /// The one place where the optimiser is chosen.
    pub(super) fn new(
        mut evolution: Evolution,
        solver: Option<Solver>,
        params: Params,
        variations: &Variations,
        (begun, front_logged, outside): StoredOptimiser,
        cut: Option<Cut>,
    ) -> Result<Self, Error> {
        let optimiser: Box<dyn Optimiser> = if let Some(solver) = solver {
            evolution.leave_to_solver();
            Box::new(Outside::new(solver, params, &evolution, outside))
        } else {
            params.check_names(&[])?;
            let variations = variations.clone();
            Box::new(BuiltIn { variations, begun, front_logged, cut, total: None })
        };
        Ok(Self { evolution, optimiser })
    }

    pub(crate) fn restore(stored: &Stored, variations: &Variations) -> Result<Self, String> {
        // An evolution reads every version of itself, and checks itself.
        let (evolution, optimiser, cut) = match stored.version {
            Version::V1 => stored.state().map(|(it, begun)| (it, (begun, false, None), None))?,
            Version::V2 | Version::V3 => stored.state().map(|(it, own)| (it, own, None))?,
            Version::V4 => stored.state()?,
        };
        let solver = stored.solver();
        // Parameters without a solver are left for the harness to refuse, as a newer version's.
        let params: ParamFlags =
            if solver.is_some() { stored.settings()? } else { ParamFlags::default() };
        Self::new(evolution, solver, params.over(&Params::default()), variations, optimiser, cut)
            .map_err(|error| error.to_string())
    }

    pub(super) fn launched(mut self, launch: Launch) -> Result<Box<dyn Job>, Error> {
        self.optimiser.launch(&self.evolution, launch)?;
        Ok(Box::new(self))
    }

    /// As [`EvolutionJob::launched`], for the job of `run`.
    pub(super) fn resumed(mut self, run: &Saved, launch: Launch) -> Result<Box<dyn Job>, Error> {
        self.optimiser.resume(run)?;
        self.launched(launch)
    }

    pub(crate) const fn evolution(&self) -> &Evolution {
        &self.evolution
    }
}

impl Job for EvolutionJob {
    fn profile() -> &'static Profile {
        &PROFILE
    }

    fn store(&self, bytes: &mut Vec<u8>) {
        encode(&(&self.evolution, self.optimiser.has_begun(&self.evolution)), bytes);
        self.optimiser.store(bytes);
        encode(&self.optimiser.cut(), bytes);
    }

    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        self.optimiser.step(&mut self.evolution, logs, stop)
    }

    fn describe(&self) -> Description {
        let start = self.evolution.settings().start.clone();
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
            ..self.optimiser.describe(&self.evolution)
        }
    }

    fn progress(&self) -> Progress {
        let Self { evolution, optimiser } = self;
        let Generation { number, evaluations, front_size, hypervolume, weakest_at_zero, .. } =
            evolution.generation();
        let peace =
            weakest_at_zero.map(|value| format!(", {value} with no attack")).unwrap_or_default();
        Progress {
            completed: optimiser
                .has_begun(evolution)
                .then(|| number.try_into().unwrap_or(u32::MAX)),
            // How much a generation that was cut short lacks is not known until it is made.
            fraction: if optimiser.cut().is_some() { -0.5 } else { 0.0 },
            cost: evaluations,
            status: format!("front of {front_size}, hypervolume {hypervolume}{peace}"),
            ending: optimiser.ending(evolution),
        }
    }

    fn views(&self) -> Vec<(&'static str, Vec<u8>)> {
        let (evolution, [front, operators, best]) = (&self.evolution, VIEWS);
        let mut views = vec![(front, front_csv(evolution)), (operators, operators_csv(evolution))];
        views.extend(evolution.best_peaceful().map(|board| (best, format!("{board:#}").into())));
        views
    }
}
