//! An agent with its settings and problems, and its attempts as `solve` and a run's rows show them.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::components::Components;
use super::overrides::AgentConfig;
use crate::endgame::agents::{AgentState, AnyAgent, Batch, Played};
use crate::endgame::search::{Arena, Task};
use crate::endgame::{Problem, Rules, Size, Solution, Tablebase};
use crate::harness::Error;
use crate::harness::run::Stop;

/// One search for one problem.
#[derive(Debug, Clone)]
pub(crate) struct Attempt {
    pub problem: Problem,
    pub rules: Rules,
    /// The name of the strategy, or the command of the solver.
    pub player: Arc<str>,
    /// The answer key has none, as it makes no search.
    pub budget: Option<u32>,
    pub solution: Solution,
    /// The shortest mate there is, on boards that have a tablebase.
    pub optimal_moves: Option<u32>,
    pub time: Duration,
}

impl Attempt {
    /// The positions that the search generated, if there was one.
    pub(crate) fn generated(&self) -> Option<u32> {
        self.budget.map(|_| self.solution.generated)
    }
}

pub(crate) struct Contestant {
    pub config: AgentConfig,
    pub task: Task,
    pub agent: Box<dyn AnyAgent>,
}

impl Contestant {
    /// One that is to solve `problems`, on boards of any sizes, and not to learn.
    pub(crate) fn solving(
        components: &Components,
        config: AgentConfig,
        problems: Arc<[Problem]>,
        (state, epochs): (AgentState, u32),
    ) -> Result<Self, Error> {
        config.settings.search.check()?;
        let task = Task {
            arena: Arena::new(config.rules, config.settings.search.budget, &problems)?,
            problems,
            held_out: rustc_hash::FxHashSet::default(),
            seed: config.settings.seed,
            epoch_cost: None,
        };
        let agent = components.agent(&config, &task, state, epochs)?;
        Ok(Self { config, task, agent })
    }

    /// What its results on a board are measured against. That of a large board counts only if it
    /// was asked for, whatever other runs of a study have worked out.
    pub(super) fn tablebase(&self, size: Size) -> Option<Arc<Tablebase>> {
        let rules = self.task.arena.rules_on(size);
        if self.config.tablebase { Tablebase::at_hand(rules) } else { Tablebase::shared(rules) }
    }

    /// Attempts the first few of `problems`. If `stop` or a failure cuts that short, it still gives
    /// the attempts that an outside solver has finished.
    pub(crate) fn attempt(
        &self,
        problems: &[Problem],
        stop: Stop,
    ) -> (Vec<Attempt>, Option<Error>) {
        let arena = &self.task.arena;
        let Batch { played, failure } = self.agent.solve(arena, problems, stop);
        let sizes = played.iter().map(|played| played.problem.position.size()).unique();
        let tablebases: Vec<_> = sizes.filter_map(|size| self.tablebase(size)).collect();
        let player =
            self.agent.describe().name.map_or_else(|| self.config.player().into(), Arc::from);
        let judge = |Played { problem, solution, time }| Attempt {
            problem: problem.clone(),
            rules: arena.rules_on(problem.position.size()),
            player: Arc::clone(&player),
            budget: Some(arena.budget()),
            solution,
            optimal_moves: tablebases.iter().find_map(|exact| exact.mate_in(problem.position)),
            time,
        };
        (played.into_iter().map(judge).collect(), failure.map(Error::from))
    }
}
