//! The one interface behind which a run trains, measures and stores every kind of agent.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::settings::TrainingSettings;
use super::state::AgentState;
use crate::Params;
use crate::endgame::search::{Arena, Evaluator, Stop};
use crate::endgame::{
    BoxHeuristic, Env, Error, Halt, Heuristic, Problem, Rules, Search, SearchStrategy, Solution,
};

/// An agent as a run holds it. The public [`Agent`](super::Agent) is the simple case of this, in
/// which an epoch is one call and the state is bytes.
pub(crate) trait AnyAgent: Send + Sync {
    /// Learns for a slice of an epoch, which should take a fraction of a second.
    fn learn(&mut self, env: &mut Env) -> Result<Progress, Error>;

    /// Solves the first few of `problems`: at least one, unless `stop` or a failure prevents it.
    fn solve<'p>(&self, arena: &Arena, problems: &'p [Problem], stop: Stop) -> Batch<'p>;

    fn save(&self) -> AgentState<'_>;

    fn describe(&self) -> Description;

    /// What estimates the positions of its searches.
    fn evaluator(&self, _rules: Rules) -> Evaluator<'_> {
        Evaluator::plain(&BoxHeuristic)
    }

    /// Tells it how a training problem went when it was measured.
    fn note_measured(&mut self, _solution: &Solution) {}
}

/// What an agent is made from, besides its state.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub settings: TrainingSettings,
    pub heuristic: &'a dyn Heuristic,
    /// A user's own, in place of the one in the settings.
    pub strategy: Option<&'a dyn SearchStrategy>,
}

impl<'a> Setup<'a> {
    pub(super) fn strategy(&self) -> &'a dyn SearchStrategy {
        self.strategy.unwrap_or_else(|| self.settings.search.strategy.algorithm())
    }
}

/// Where a slice of learning has left the epoch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Progress {
    /// This share of it is done, and [`AnyAgent::save`] holds the work.
    Saved(f64),
    /// This share of it is done, but after an interruption the work will be done and paid for anew.
    Unsaved(f64),
    /// The user has asked to stop, and the agent is back at what it saves.
    Interrupted,
    Complete,
}

#[derive(Default)]
pub(crate) struct Description {
    /// What results call it, if its settings do not say.
    pub name: Option<String>,
    /// Its algorithms. The number of one rises whenever a change gives other results.
    pub revisions: Vec<(String, u32)>,
    /// The settings that it ignores, each with the reason.
    pub unused: Vec<(&'static str, &'static str)>,
    /// What the user of its training should be told.
    pub caveat: Option<&'static str>,
    /// Whether it goes by the network of its experience, and not by a corrected heuristic.
    pub uses_network: bool,
}

/// The problems that were played to their end, and the failure that ended the batch early.
#[derive(Default)]
pub(crate) struct Batch<'p> {
    pub played: Vec<Played<'p>>,
    pub failure: Option<Error>,
}

pub(crate) struct Played<'p> {
    pub problem: &'p Problem,
    pub solution: Solution,
    pub time: Duration,
}

/// Stands in for an agent that this program lacks or may not start, so that its run can be looked at.
pub(crate) struct Absent {
    state: AgentState<'static>,
    cause: Error,
}

impl Absent {
    pub(crate) fn new(state: AgentState<'static>, cause: &impl ToString) -> Self {
        Self { state, cause: Error::Agent(cause.to_string()) }
    }
}

impl AnyAgent for Absent {
    fn learn(&mut self, _: &mut Env) -> Result<Progress, Error> {
        Err(self.cause.clone())
    }

    fn solve<'p>(&self, _: &Arena, _: &'p [Problem], _: Stop) -> Batch<'p> {
        Batch { played: Vec::new(), failure: Some(self.cause.clone()) }
    }

    fn save(&self) -> AgentState<'_> {
        self.state.borrowed()
    }

    fn describe(&self) -> Description {
        Description::default()
    }
}

/// [`AnyAgent::solve`] for an `agent` that searches in this process, each problem by itself.
pub(super) fn solve_in_parallel<'p>(
    agent: &impl AnyAgent,
    arena: &Arena,
    problems: &'p [Problem],
    stop: Stop,
    strategy: impl Fn(&mut Search) -> Result<(), Halt> + Sync,
) -> Batch<'p> {
    // So many take a moment at most.
    let count = (5_120_000 / arena.budget() as usize).clamp(2, 512);
    let play = |problem: &'p Problem| {
        let evaluator = agent.evaluator(arena.rules_on(problem.position.size()));
        let started = Instant::now();
        let mut search = arena.search(problem.position, evaluator, stop);
        let ended = strategy(&mut search);
        Played { problem, solution: search.finish(ended), time: started.elapsed() }
    };
    let played = problems.par_iter().take(count).map(play).collect();
    if stop() { Batch::default() } else { Batch { played, failure: None } }
}

/// Reads the parameters of the agent `name`, which has the `known` ones. Any error lists those.
pub(super) fn read_params<T>(
    name: &str,
    known: &[&str],
    params: &Params,
    read: impl FnOnce(&Params) -> Result<T, crate::ParamError>,
) -> Result<T, Error> {
    params.check_names(known).map_err(|unknown| Error::Parameter(unknown.to_string()))?;
    read(params).map_err(|bad| {
        Error::Parameter(format!("{bad}; the parameters of {name} are {}", known.join(", ")))
    })
}
