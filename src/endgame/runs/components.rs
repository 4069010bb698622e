//! The agents, strategies and heuristics that a program has, and the one place where a run's settings
//! choose among them.

use std::sync::Arc;

use clap::Arg;
use strum::VariantNames;

use super::overrides::AgentConfig;
use crate::endgame::agents::{
    AgentKind, AgentState, AnyAgent, Outside, Setup, SolverConfig, built_in,
};
use crate::endgame::search::Task;
use crate::endgame::search::heuristics::BUILT_IN;
use crate::endgame::{Heuristic, SearchStrategy, Strategy};
use crate::harness::choice::{Names, check_name};
use crate::harness::run::Revision;
use crate::harness::{Blame, Error};
use crate::input::quoted;

/// Those that a user has added to the built-in ones.
#[derive(Clone, Default)]
pub(crate) struct Components {
    agents: Vec<AgentKind>,
    strategies: Vec<&'static dyn SearchStrategy>,
    heuristics: Vec<&'static dyn Heuristic>,
}

impl Components {
    pub(crate) fn add_agent(&mut self, agent: AgentKind) {
        check_name(agent.name, &self.strategy_names());
        self.agents.push(agent);
    }

    pub(crate) fn add_strategy(&mut self, strategy: &'static dyn SearchStrategy) {
        check_name(strategy.name(), &self.strategy_names());
        self.strategies.push(strategy);
    }

    pub(crate) fn add_heuristic(&mut self, heuristic: &'static dyn Heuristic) {
        check_name(heuristic.name(), &self.heuristic_names());
        self.heuristics.push(heuristic);
    }

    /// Gives `--strategy` and `--heuristic` their values.
    pub(crate) fn complete(&self, flag: Arg) -> Arg {
        match flag.get_long() {
            Some("strategy") => flag.value_parser(self.strategy_names()),
            Some("heuristic") => flag.value_parser(self.heuristic_names()),
            _ => flag,
        }
    }

    /// The agent that `config` names, going on from a `state` that has been through so many `epochs`.
    pub(super) fn agent(
        &self,
        config: &AgentConfig,
        task: &Task,
        state: AgentState,
        epochs: u32,
    ) -> Result<Box<dyn AnyAgent>, Error> {
        let AgentConfig { settings, params, .. } = config;
        if let Some(solver) = &config.solver {
            let (program, params) = (solver.program()?.clone(), params.clone());
            let state = Arc::new(state.into_owned());
            let config =
                SolverConfig { program, seed: settings.seed, epoch: epochs, params, state };
            return Ok(Box::new(Outside::new(config)));
        }
        let has_strategy = self.strategy_names().find(&config.strategy).is_some();
        let Some(heuristic) = self.heuristic(&config.heuristic).filter(|_| has_strategy) else {
            return Err(self.lacking(config));
        };
        if let Some(kind) = self.own_agent(config) {
            return Ok((kind.make)(heuristic, params, state.bytes().map(Vec::from))?);
        }
        let setup = Setup { settings: *settings, heuristic, strategy: self.own_strategy(config) };
        Ok(built_in(task, setup, params, state.into_learnt(config.rules))?)
    }

    /// The user's agent that `config` names, if it names one.
    pub(super) fn own_agent(&self, config: &AgentConfig) -> Option<&AgentKind> {
        self.agents.iter().find(|agent| agent.name == config.strategy)
    }

    pub(super) fn heuristic_revision(&self, config: &AgentConfig) -> Option<Revision> {
        let heuristic = self.heuristic(&config.heuristic).filter(|_| config.solver.is_none())?;
        Some(Revision::new(format!("{} heuristic", config.heuristic), heuristic.revision()))
    }

    /// A user's component is part of a run's ID, so that a new revision starts new runs.
    pub(super) fn own_revisions(&self, config: &AgentConfig) -> impl Iterator<Item = Revision> {
        let number = (self.own_agent(config).map(|agent| agent.revision))
            .or_else(|| self.own_strategy(config).map(SearchStrategy::revision));
        let is_own = self.heuristics.iter().any(|own| own.name() == config.heuristic);
        let of_strategy = number.map(|number| Revision::new(&config.strategy, number));
        of_strategy.into_iter().chain(self.heuristic_revision(config).filter(|_| is_own))
    }

    fn own_strategy(&self, config: &AgentConfig) -> Option<&'static dyn SearchStrategy> {
        self.strategies.iter().copied().find(|strategy| strategy.name() == config.strategy)
    }

    fn heuristic(&self, name: &str) -> Option<&'static dyn Heuristic> {
        self.named_heuristics().find(|&(own, _)| own == name).map(|(_, heuristic)| heuristic)
    }

    fn named_heuristics(&self) -> impl Iterator<Item = (&'static str, &'static dyn Heuristic)> {
        BUILT_IN.iter().copied().chain(self.heuristics.iter().map(|&own| (own.name(), own)))
    }

    fn lacking(&self, AgentConfig { strategy, heuristic, .. }: &AgentConfig) -> Error {
        let parts = [
            ("strategy", strategy, self.strategy_names()),
            ("heuristic", heuristic, self.heuristic_names()),
        ];
        let lacking = parts.iter().filter(|(_, name, known)| known.find(name).is_none());
        let lacking: Vec<_> =
            lacking.map(|(kind, name, _)| format!("{kind} {}", quoted(name))).collect();
        let lacking = lacking.join(" and its ");
        let cause =
            format!("this program lacks the run's {lacking}; use the program that made the run");
        Error::refused(cause, Blame::Inputs)
    }

    fn strategy_names(&self) -> Names {
        let strategies = self.strategies.iter().map(|&strategy| strategy.name());
        let own = strategies.chain(self.agents.iter().map(|agent| agent.name));
        Names {
            names: Strategy::VARIANTS.iter().copied().chain(own).collect(),
            alias: |alias| Some(alias.parse::<Strategy>().ok()?.algorithm().name()),
        }
    }

    fn heuristic_names(&self) -> Names {
        Names {
            names: self.named_heuristics().map(|(name, _)| name).collect(),
            alias: |alias| Some(BUILT_IN.iter().find(|(_, it)| it.name() == alias)?.0),
        }
    }
}
