//! All that a run of teams saves, besides its record.

use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::codec;
use crate::harness::Error;
use crate::harness::run::Run;
use crate::teams::Board;
use crate::teams::optimisers::{Evolution, Search};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct State {
    /// The board that the search began with.
    pub start: Board,
    pub evolution: Evolution,
    /// Whether a built-in optimiser has given generation 0 its row.
    pub has_logged_generation_0: bool,
    /// Whether a built-in optimiser has begun `improvements.csv` with the front as it then stood.
    pub has_logged_front: bool,
    /// The evolution after its last whole generation, if a total of evaluations has cut the next short.
    pub before_cut: Option<Evolution>,
    /// Only a run with an outside solver has one.
    pub attempt: Option<Attempt>,
}

/// The attempt of an outside solver whose results the run holds.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Attempt {
    /// The evolution before the solver's first board.
    pub start: Evolution,
    /// The evaluations that the solver is told of, on which its search may depend.
    pub budget: u64,
    pub outcome: Option<Outcome>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Done,
    Failed,
}

impl State {
    /// That of a run which has yet to do anything.
    pub(crate) fn new(search: &Search, mut evolution: Evolution, has_solver: bool) -> Self {
        let mut attempt = None;
        if has_solver {
            evolution.leave_to_solver();
            attempt = Some(Attempt { start: evolution.clone(), budget: 0, outcome: None });
        }
        Self {
            start: search.start.clone(),
            evolution,
            has_logged_generation_0: false,
            has_logged_front: false,
            before_cut: None,
            attempt,
        }
    }

    /// That of `run`, with the search that it is of.
    pub(crate) fn read(run: &Run) -> Result<(Search, Self), Error> {
        let settings: Settings = run.settings()?;
        let state: Self = codec::decode_all(&run.state).map_err(|cause| run.damaged(cause))?;
        let search = settings.search(state.start.clone(), run.record.spec.seed);
        state
            .check(&search, settings.solver.solver.is_some())
            .map_err(|cause| run.damaged(cause))?;
        Ok((search, state))
    }

    /// Checks that a loaded state fits the run's settings, so that no stored value can cause a panic.
    pub(crate) fn check(&self, search: &Search, has_solver: bool) -> Result<(), String> {
        search.check().and(search.check_board(&self.start)).map_err(|error| error.to_string())?;
        let solvers_start = self.attempt.as_ref().map(|attempt| &attempt.start);
        for evolution in [&self.evolution].into_iter().chain(&self.before_cut).chain(solvers_start)
        {
            if evolution.is_left_to_solver() != has_solver || self.attempt.is_some() != has_solver {
                return Err("its state and its settings disagree on whether it has a solver".into());
            }
            evolution.check(search)?;
        }
        Ok(())
    }

    /// Its last generation, unless not even generation 0 has its row.
    pub(crate) fn completed(&self) -> Option<u32> {
        let has_begun = match &self.attempt {
            Some(attempt) => attempt.outcome.is_some() || self.evolution.evaluations() > 0,
            None => self.has_logged_generation_0,
        };
        has_begun.then(|| self.evolution.generation.try_into().unwrap_or(u32::MAX))
    }
}
