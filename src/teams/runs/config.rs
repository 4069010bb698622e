//! An evolution as a user asks for it, by flags or in an experiment file.

use std::path::Path;

use itertools::Itertools;

use super::state::State;
use super::{EvolutionJob, EvolutionOverrides, PROFILE, read_board};
use crate::Params;
use crate::harness::files::Warn;
use crate::harness::run::{Config, Job, Launch, ParamFlags, Resumed, Saved, settings_table};
use crate::harness::solver::{Program, Solver};
use crate::harness::study::{Inputs, Setting, SettingTable};
use crate::harness::{Blame, Error, Profile};
use crate::input::Fault;
use crate::teams::Board;
use crate::teams::optimisers::{Evolution, Search, Variations};

#[derive(Default)]
pub(crate) struct EvolutionConfig {
    pub overrides: EvolutionOverrides,
    /// The board to start from.
    pub board: Option<Board>,
    pub variations: Variations,
}

impl Config for EvolutionConfig {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn settings(&self) -> toml::Table {
        settings_table(&self.overrides)
    }

    fn create(&self, seed: u64, sources: &[Saved], launch: Launch) -> Result<Box<dyn Job>, Error> {
        let jobs: Vec<EvolutionJob> = sources.iter().map(Saved::job).try_collect()?;
        let earlier = jobs.iter().map(EvolutionJob::evolution).collect_vec();
        let base = jobs.first().map(EvolutionJob::search);
        let search = self.overrides.resolve(self.board.as_ref(), base, seed)?;
        for (source, job) in sources.iter().zip(&jobs) {
            check_source(job, &search).map_err(|error| error.within(source.path()))?;
        }
        let evolution = Evolution::new(&search, &earlier, &self.variations)?;
        let params = self.overrides.params.over(&inherited_params(jobs.first(), launch.solver));
        let solver = launch.solver.cloned().map(Solver::Given);
        let state = State::new(&search, evolution, solver.is_some());
        EvolutionJob::new(search, state, solver, params, &self.variations)?.launched(launch)
    }

    fn resume(&self, saved: &Saved, launch: Launch) -> Result<Resumed, Error> {
        let job: EvolutionJob = saved.job()?;
        // The number of teams is a setting, and need not be repeated with the file.
        let start = &job.search().start;
        let other = self.board.iter().filter(|board| board.cells != start.cells);
        let differing_inputs = other.map(|_| "another board".to_owned()).collect();
        Ok(Resumed { job: job.resumed(saved, launch)?, differing_inputs })
    }
}

/// Fails unless the front of `source` can be carried into the game of `search`.
fn check_source(source: &EvolutionJob, search: &Search) -> Result<(), Error> {
    let (old, teams) = (&source.search().start, search.start.teams().len());
    let (size, old_teams) = (old.size(), old.teams().len());
    let mut kinds = source.evolution().front().flat_map(|(_, board)| board.kinds());
    let cause = if old_teams != teams {
        format!(
            "this run is for {size}×{size} with {old_teams} teams, and the new one has {teams}; \
             start from runs that have as many teams"
        )
    } else if let Some(kind) = kinds.find(|kind| !search.pieces.contains(kind)) {
        format!("this run's front has a {kind}, which the new one excludes; add it to --pieces")
    } else {
        return Ok(());
    };
    Err(Error::refused(cause, Blame::Inputs))
}

/// Parameters are passed on only to the solver that they were meant for.
fn inherited_params(source: Option<&EvolutionJob>, solver: Option<&Program>) -> Params {
    let command = solver.map(|program| program.command.as_str());
    let source = source.map(Job::describe).filter(|source| source.solver() == command);
    let flags: Option<ParamFlags> = source.and_then(|source| source.settings.try_into().ok());
    flags.unwrap_or_default().over(&Params::default())
}

impl Inputs for Option<Board> {
    type Overrides = EvolutionOverrides;

    const KEYS: &'static [&'static str] = &["board"];
    const DEPEND_ON: &'static [&'static str] = &["teams"];

    fn of_cell(
        settings: &SettingTable,
        overrides: &EvolutionOverrides,
        folder: &Path,
        warn: Warn,
    ) -> Result<Self, Fault> {
        let read = |setting: &Setting| {
            let file = folder.join(setting.parse::<String>()?);
            read_board(&file, overrides.teams, warn).map_err(|error| setting.fault(error))
        };
        settings.get("board").map(read).transpose()
    }
}
