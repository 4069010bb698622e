//! The agents, strategies and heuristics that a program has, and the one place where a run's settings
//! choose among them.

use clap::Arg;
use strum::VariantArray;

use super::agent::{Agent, AnyAgent, Boxed, unloadable};
use super::outside::Outside;
use super::policy::PolicyAgent;
use super::table::TableAgent;
use crate::endgame::search::{BoxHeuristic, Heuristic, SearchStrategy, Strategy};
use crate::endgame::settings::{Learner, Settings};
use crate::harness::puzzle::Algorithms;
use crate::harness::run::Revision;
use crate::harness::settings::{Components, Names, check_name};
use crate::harness::solver::Program;
use crate::harness::{Blame, Error};
use crate::input::{is_python, quoted};
use crate::{ParamError, Params};

pub(crate) struct Registry {
    /// What `--strategy` names.
    kinds: Vec<AgentKind>,
    heuristics: Vec<NamedHeuristic>,
}

impl Default for Registry {
    fn default() -> Self {
        let mut kinds: Vec<_> =
            Strategy::VARIANTS.iter().map(|it| AgentKind::searching(it)).collect();
        kinds.push(AgentKind::of::<PolicyAgent>());
        let heuristics = vec![NamedHeuristic {
            name: "box",
            is_users: false,
            ..NamedHeuristic::users(&BoxHeuristic)
        }];
        Self { kinds, heuristics }
    }
}

/// How to make an agent.
#[derive(Clone)]
pub(crate) struct AgentKind {
    /// What `--strategy` calls it.
    name: &'static str,
    revision: u32,
    is_users: bool,
    /// The [name](Agent::NAME) of its agent, which says whose a saved state is.
    pub agent: &'static str,
    pub pauses: bool,
    /// What the table's agent searches with.
    strategy: Option<&'static dyn SearchStrategy>,
    /// What an agent in Python is reached by.
    pub program: Option<Program>,
    /// The names of its parameters, unless it takes any.
    params: Option<&'static [&'static str]>,
    learners: fn(Learner) -> Vec<(&'static str, u32)>,
    new: fn(&Params) -> Result<Box<dyn AnyAgent>, ParamError>,
}

#[derive(Clone, Copy)]
struct NamedHeuristic {
    name: &'static str,
    heuristic: &'static dyn Heuristic,
    revision: u32,
    is_users: bool,
}

impl NamedHeuristic {
    fn users(heuristic: &'static dyn Heuristic) -> Self {
        Self { name: heuristic.name(), heuristic, revision: heuristic.revision(), is_users: true }
    }
}

impl AgentKind {
    fn of<A: Agent>() -> Self {
        Self {
            name: A::NAME,
            revision: A::REVISION,
            is_users: false,
            agent: A::NAME,
            pauses: A::PAUSES,
            strategy: None,
            program: None,
            params: Some(A::PARAMS),
            learners: A::learners,
            new: |params| Ok(Box::new(Boxed(A::new(params)?))),
        }
    }

    fn searching(strategy: &'static dyn SearchStrategy) -> Self {
        let (name, revision) = (strategy.name(), strategy.revision());
        Self { name, revision, strategy: Some(strategy), ..Self::of::<TableAgent>() }
    }

    fn outside() -> Self {
        Self { params: None, ..Self::of::<Outside>() }
    }

    /// An agent with these `settings` that has loaded `state`, unless that is empty.
    pub(crate) fn make(
        &self,
        settings: &Settings,
        state: &[u8],
    ) -> Result<Box<dyn AnyAgent>, Error> {
        let params = settings.agent.params.to_params();
        self.params.map_or(Ok(()), |known| params.check_names(known))?;
        let mut agent = match self.strategy {
            Some(strategy) => Box::new(Boxed(TableAgent::wrapping(strategy, settings.search))),
            None => (self.new)(&params).map_err(|bad| {
                let known = self.params.unwrap_or_default().join(", ");
                Error::usage(format!("{bad}; the parameters of {} are {known}", self.name))
            })?,
        };
        if !state.is_empty() {
            agent.load(state).map_err(|cause| unloadable(self.agent, cause))?;
        }
        Ok(agent)
    }
}

impl Registry {
    pub(crate) fn add_agent<A: Agent>(&mut self) {
        self.add(AgentKind::of::<A>());
    }

    pub(crate) fn add_strategy(&mut self, strategy: &'static dyn SearchStrategy) {
        self.add(AgentKind::searching(strategy));
    }

    fn add(&mut self, kind: AgentKind) {
        check_name(kind.name, &self.strategy_names());
        self.kinds.push(AgentKind { is_users: true, ..kind });
    }

    pub(crate) fn add_heuristic(&mut self, heuristic: &'static dyn Heuristic) {
        check_name(heuristic.name(), &self.heuristic_names());
        self.heuristics.push(NamedHeuristic::users(heuristic));
    }

    pub(crate) fn add_python_agent(&mut self, program: Program) {
        let name = program.command.clone().leak();
        self.kinds.push(AgentKind { name, program: Some(program), ..AgentKind::outside() });
    }

    /// Runs know it by this `name` and `revision`, which take in its files. A model goes by the
    /// heuristic's own, so that it serves the same function wherever that is given.
    pub(crate) fn add_python_heuristic(
        &mut self,
        name: &'static str,
        revision: u32,
        heuristic: &'static dyn Heuristic,
    ) {
        self.heuristics.push(NamedHeuristic { name, revision, ..NamedHeuristic::users(heuristic) });
    }

    /// Gives `--strategy` and `--heuristic` their values.
    pub(crate) fn complete(&self, flag: Arg) -> Arg {
        match flag.get_long() {
            Some("strategy") => flag.value_parser(Components(self.strategy_names())),
            Some("heuristic") => flag.value_parser(Components(self.heuristic_names())),
            _ => flag,
        }
    }

    /// The agent and the heuristic that `settings` name.
    pub(crate) fn choose(
        &self,
        settings: &Settings,
    ) -> Result<(AgentKind, &'static dyn Heuristic), Error> {
        self.find(settings).map(|(kind, named)| (kind, named.heuristic))
    }

    /// The built-in agent called `agent`, to look at a state that it has saved.
    pub(crate) fn reader(agent: &str) -> Option<AgentKind> {
        Self::default()
            .kinds
            .into_iter()
            .chain([AgentKind::outside()])
            .find(|kind| kind.agent == agent)
    }

    pub(crate) fn algorithms(&self, settings: &Settings) -> Result<Algorithms, Error> {
        let (kind, NamedHeuristic { name, revision, is_users, .. }) = self.find(settings)?;
        let (unused, mut revisions) = (settings.unused(kind.strategy.is_some()), Vec::new());
        let is_used = |key| unused.iter().all(|&(unused, _)| unused != key);
        // A solver's revision is that of its files.
        if settings.outside().is_none() {
            revisions.push(Revision::new(kind.name, kind.revision, kind.is_users));
        }
        if is_used("heuristic") {
            revisions.push(Revision::new(format!("{name} heuristic"), revision, is_users));
        }
        for (learner, number) in (kind.learners)(settings.agent.learner) {
            revisions.push(Revision::new(learner, number, false));
        }
        Ok(Algorithms { revisions, unused })
    }

    fn find(&self, settings: &Settings) -> Result<(AgentKind, NamedHeuristic), Error> {
        if settings.solver.solver.is_some() {
            return Ok((AgentKind::outside(), self.heuristics[0]));
        }
        let (strategy, heuristic) = (&settings.agent.strategy, &settings.agent.heuristic);
        let kind = self.kinds.iter().find(|kind| kind.name == strategy);
        let lacking = match (kind, self.heuristics.iter().find(|named| named.name == heuristic)) {
            (Some(kind), Some(&named)) => return Ok((kind.clone(), named)),
            (Some(kind), _) if kind.program.is_some() => {
                return Ok((kind.clone(), self.heuristics[0]));
            }
            (None, _) if is_python(strategy) => {
                return Err(Error::NotGiven { key: "strategy", value: strategy.clone() });
            }
            (_, None) if is_python(heuristic) => {
                return Err(Error::NotGiven { key: "heuristic", value: heuristic.clone() });
            }
            (Some(_), None) => format!("heuristic {}", quoted(heuristic)),
            (None, Some(_)) => format!("strategy {}", quoted(strategy)),
            (None, None) => {
                format!("strategy {} and its heuristic {}", quoted(strategy), quoted(heuristic))
            }
        };
        let cause =
            format!("this program lacks the run's {lacking}; use the program that made the run");
        Err(Error::refused(cause, Blame::Inputs))
    }

    fn strategy_names(&self) -> Names {
        let names = self.kinds.iter().map(|kind| kind.name).filter(|it| !is_python(it)).collect();
        Names { names, alias: |alias| Some(alias.parse::<Strategy>().ok()?.into()) }
    }

    fn heuristic_names(&self) -> Names {
        let names =
            self.heuristics.iter().map(|named| named.name).filter(|it| !is_python(it)).collect();
        Names { names, alias: |alias| (alias == BoxHeuristic.name()).then_some("box") }
    }
}
