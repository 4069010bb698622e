//! The endgame's settings: each one optional, as flags and experiment files give them, and resolved.

use std::sync::Arc;

use clap::Args;
use clap::builder::{StringValueParser, TypedValueParser};
use serde::{Deserialize, Serialize};

use super::inputs::BoardSizes;
use crate::Params;
use crate::endgame::search::Task;
use crate::endgame::search::heuristics::BUILT_IN;
use crate::endgame::{
    Defender, Error, Learner, Origin, Problem, Rules, SearchSettings, Strategy, TrainingSettings,
};
use crate::harness::choice::choice;
use crate::harness::run::{PARAM_PREFIX, ParamFlags, settings_table};
use crate::harness::solver::{Program, Solver};

#[derive(Debug, Clone, Copy, Default, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RulesOverrides {
    /// How Black replies; perfect needs a board of at most 16×16 [default: scripted]
    #[arg(long, value_name = "NAME", value_parser = choice::<Defender>())]
    defender: Option<Defender>,
    /// Where (x,y) counts from, in Black's formula too; transposed has x as the row [default: top-left]
    #[arg(long, value_name = "CORNER", value_parser = choice::<Origin>())]
    origin: Option<Origin>,
}

#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Search")]
#[serde(rename_all = "kebab-case")]
pub(crate) struct SearchOverrides {
    /// How to search and learn [default: astar]
    #[arg(long, value_name = "NAME")]
    strategy: Option<String>,
    /// The estimate of the moves to mate, which training corrects [default: box]
    #[arg(long, value_name = "NAME")]
    heuristic: Option<String>,
    /// The most positions that one search may generate [default: 10000]
    #[arg(long, value_name = "N")]
    budget: Option<u32>,
    /// A*'s weight on the estimate: more is cheaper, less finds shorter mates [default: 1.5]
    #[arg(long, value_name = "W")]
    weight: Option<f64>,
    /// The positions that beam search keeps at each depth [default: 16]
    #[arg(long, value_name = "N")]
    beam_width: Option<u32>,
    /// The parts of the experience to learn and use [default: both]
    #[arg(long, value_name = "PARTS", value_parser = choice::<Learner>())]
    learner: Option<Learner>,
}

#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct TrainingOverrides {
    #[command(flatten)]
    #[serde(flatten)]
    search: SearchOverrides,
    /// The positions that each epoch's learning may generate, whatever the agent [default for the policy: 100000 on 8×8, in proportion to the squares]
    #[arg(long, value_name = "N")]
    epoch_cost: Option<u64>,
    /// The most positions in the table and in the replay memory; trained lines are always kept [default: 1000000]
    #[arg(long, value_name = "N")]
    table_limit: Option<u32>,
    /// The samples that --strategy policy learns from in each epoch, in place of a cost
    #[arg(long, value_name = "N")]
    practice: Option<u32>,
    /// The boards that it practises on, such as 8..26 [default: that of the problems]
    #[arg(long, value_name = "A..B")]
    #[arg(value_parser = StringValueParser::new().try_map(BoardSizes::try_from))]
    practice_sizes: Option<BoardSizes>,
    /// The share of its samples that it draws from moves already paid for [default: 0.7]
    #[arg(long, value_name = "SHARE")]
    replay: Option<f64>,
    /// Work out shortest mates above 16×16 too, which takes up to 1 GB each time the run starts
    #[arg(long)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    tablebase: bool,
    #[command(flatten)]
    #[serde(flatten)]
    params: ParamFlags,
    #[command(flatten)]
    #[serde(flatten)]
    pub rules: RulesOverrides,
}

/// All that decides which agent plays, and how: the overrides over their defaults, or over a run's.
#[derive(Debug, Clone)]
pub(crate) struct AgentConfig {
    pub rules: Rules,
    pub settings: TrainingSettings,
    /// The name of a strategy or of a user's agent, which this program may lack.
    pub strategy: String,
    pub heuristic: String,
    pub params: Params,
    /// Whether results are measured against the tablebase on large boards too.
    pub tablebase: bool,
    /// Plays in place of the strategy.
    pub solver: Option<Solver>,
}

impl AgentConfig {
    const DEFAULT_HEURISTIC: &str = BUILT_IN[0].0;

    pub(crate) fn new(seed: u64) -> Self {
        Self {
            rules: Rules::default(),
            settings: TrainingSettings { seed, ..TrainingSettings::default() },
            strategy: Strategy::default().to_string(),
            heuristic: Self::DEFAULT_HEURISTIC.to_owned(),
            params: Params::default(),
            tablebase: false,
            solver: None,
        }
    }

    /// With `program` as its solver, if one is given.
    pub(crate) fn with_solver(self, program: Option<&Program>) -> Self {
        Self { solver: program.cloned().map(Solver::Given).or(self.solver), ..self }
    }

    /// What results call the agent.
    pub(super) fn player(&self) -> &str {
        self.solver.as_ref().map_or(&self.strategy, Solver::command)
    }

    pub(super) fn task(&self, train: Arc<[Problem]>, test: &[Problem]) -> Result<Task, Error> {
        self.settings.check(self.rules)?;
        self.settings.task(self.rules, train, test)
    }

    /// Its settings by their flags, but for those of [`Self::unstated_defaults`] that have these.
    pub(super) fn settings_table(&self) -> toml::Table {
        let (Self { rules, settings, .. }, search) = (self, self.settings.search);
        let all = settings_table(&TrainingOverrides {
            search: SearchOverrides {
                strategy: Some(self.strategy.clone()),
                heuristic: Some(self.heuristic.clone()),
                budget: Some(search.budget),
                weight: Some(search.weight),
                beam_width: Some(search.beam_width),
                learner: Some(search.learner),
            },
            table_limit: Some(settings.table_limit),
            practice: Some(settings.practice),
            practice_sizes: settings.practice_sizes.map(BoardSizes),
            replay: Some(settings.replay),
            epoch_cost: settings.epoch_cost,
            tablebase: self.tablebase,
            params: ParamFlags::from(&self.params),
            rules: RulesOverrides { defender: Some(rules.defender), origin: Some(rules.origin) },
        });
        let defaults = Self::unstated_defaults();
        let is_stated = |(key, value): &(String, _)| {
            defaults.get(key) != Some(value) && (self.solver.is_none() || concerns_solvers(key))
        };
        let solver = self.solver.iter().map(|it| (Solver::KEY.to_owned(), it.command().into()));
        solver.chain(all.into_iter().filter(is_stated)).collect()
    }

    /// The first release lacked these settings, so stating them would change the IDs of its runs.
    pub(super) fn unstated_defaults() -> toml::Table {
        toml::Table::from_iter([
            ("heuristic".to_owned(), Self::DEFAULT_HEURISTIC.into()),
            ("practice".to_owned(), TrainingSettings::default().practice.into()),
            ("replay".to_owned(), TrainingSettings::default().replay.into()),
        ])
    }
}

/// Whether the setting `key` holds for an outside solver too.
pub(crate) fn concerns_solvers(key: &str) -> bool {
    ["budget", "defender", "origin", "epoch-cost", "tablebase"].contains(&key)
        || key.starts_with(PARAM_PREFIX)
}

impl RulesOverrides {
    pub(crate) fn over(self, base: Rules) -> Rules {
        base.with_defender(self.defender.unwrap_or(base.defender))
            .with_origin(self.origin.unwrap_or(base.origin))
    }
}

impl TrainingOverrides {
    /// Those that `solve` and `watch` can give.
    pub(crate) fn of_search(
        search: SearchOverrides,
        params: ParamFlags,
        rules: RulesOverrides,
    ) -> Self {
        Self { search, params, rules, ..Self::default() }
    }

    /// Gives a new run of the policy the defaults that neither a flag nor its `source` has decided.
    pub(super) fn complete_policy(&self, config: &mut AgentConfig, source: Option<&AgentConfig>) {
        let is_policy = |it: &AgentConfig| {
            it.solver.is_none() && it.settings.search.strategy == Strategy::Policy
        };
        // A larger board has more to learn.
        let usual_cost = |it: &AgentConfig| 100_000 * u64::from(it.rules.size.get()).pow(2) / 64;
        let source = source.filter(|it| is_policy(it));
        let has_usual_cost = source.is_none_or(|it| it.settings.epoch_cost == Some(usual_cost(it)));
        if self.epoch_cost.is_none()
            && source.is_some()
            && (has_usual_cost || self.practice.is_some())
        {
            config.settings.epoch_cost = None;
        }
        if is_policy(config) {
            if source.is_none() {
                config.settings.replay = self.replay.unwrap_or(0.7);
            }
            if has_usual_cost && self.practice.is_none() {
                config.settings.epoch_cost =
                    config.settings.epoch_cost.or(Some(usual_cost(config)));
            }
        }
    }

    pub(crate) fn over(&self, base: &AgentConfig) -> AgentConfig {
        let (given, kept) = (&self.search, base.settings);
        let strategy = given.strategy.as_ref().unwrap_or(&base.strategy);
        let search = SearchSettings {
            // A user's strategy takes the place of the default one.
            strategy: strategy.parse().unwrap_or_default(),
            budget: given.budget.unwrap_or(kept.search.budget),
            weight: given.weight.unwrap_or(kept.search.weight),
            beam_width: given.beam_width.unwrap_or(kept.search.beam_width),
            learner: given.learner.unwrap_or(kept.search.learner),
        };
        let settings = TrainingSettings {
            search,
            table_limit: self.table_limit.unwrap_or(kept.table_limit),
            practice: self.practice.unwrap_or(kept.practice),
            practice_sizes: self.practice_sizes.map(|sizes| sizes.0).or(kept.practice_sizes),
            replay: self.replay.unwrap_or(kept.replay),
            epoch_cost: self.epoch_cost.or(kept.epoch_cost),
            ..kept
        };
        // Parameters belong to the agent that they were given to.
        let params = if *strategy == base.strategy { &base.params } else { &Params::default() };
        AgentConfig {
            rules: self.rules.over(base.rules),
            settings,
            strategy: strategy.clone(),
            heuristic: given.heuristic.as_ref().unwrap_or(&base.heuristic).clone(),
            params: self.params.over(params),
            tablebase: self.tablebase || base.tablebase,
            solver: base.solver.clone(),
        }
    }
}
