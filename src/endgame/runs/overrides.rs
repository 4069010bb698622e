//! The endgame's settings as flags and experiment files give them: each one optional.

use clap::Args;
use serde::{Deserialize, Serialize};

use crate::endgame::{
    Defender, Learner, Origin, Rules, SearchSettings, Strategy, TrainingSettings,
};
use crate::harness::choice::choice;

#[derive(Debug, Clone, Copy, Default, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RulesOverrides {
    /// How Black replies; perfect needs a board of at most 16×16 [default: scripted]
    #[arg(long, value_name = "NAME", value_parser = choice::<Defender>())]
    defender: Option<Defender>,
    /// The corner that (x,y) counts from, in Black's formula too [default: top-left]
    #[arg(long, value_name = "CORNER", value_parser = choice::<Origin>())]
    origin: Option<Origin>,
}

#[derive(Debug, Clone, Copy, Default, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Search")]
#[serde(rename_all = "kebab-case")]
pub(crate) struct SearchOverrides {
    /// The order in which positions are expanded [default: astar]
    #[arg(long, value_name = "NAME", value_parser = choice::<Strategy>())]
    strategy: Option<Strategy>,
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

#[derive(Debug, Clone, Copy, Default, Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct TrainingOverrides {
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SearchOverrides,
    /// The most positions in the table; trained lines are always kept [default: 1000000]
    #[arg(long, value_name = "N")]
    table_limit: Option<u32>,
    #[command(flatten)]
    #[serde(flatten)]
    pub rules: RulesOverrides,
}

impl RulesOverrides {
    pub(crate) fn over(self, base: Rules) -> Rules {
        base.with_defender(self.defender.unwrap_or(base.defender))
            .with_origin(self.origin.unwrap_or(base.origin))
    }
}

impl SearchOverrides {
    pub(crate) fn over(self, base: SearchSettings) -> SearchSettings {
        SearchSettings {
            strategy: self.strategy.unwrap_or(base.strategy),
            budget: self.budget.unwrap_or(base.budget),
            weight: self.weight.unwrap_or(base.weight),
            beam_width: self.beam_width.unwrap_or(base.beam_width),
            learner: self.learner.unwrap_or(base.learner),
        }
    }
}

impl TrainingOverrides {
    pub(super) fn over(self, base: TrainingSettings) -> TrainingSettings {
        let table_limit = self.table_limit.unwrap_or(base.table_limit);
        TrainingSettings { search: self.search.over(base.search), table_limit, ..base }
    }

    /// The overrides that leave nothing open.
    pub(super) const fn exactly(rules: Rules, settings: TrainingSettings) -> Self {
        let SearchSettings { strategy, budget, weight, beam_width, learner } = settings.search;
        Self {
            search: SearchOverrides {
                strategy: Some(strategy),
                budget: Some(budget),
                weight: Some(weight),
                beam_width: Some(beam_width),
                learner: Some(learner),
            },
            table_limit: Some(settings.table_limit),
            rules: RulesOverrides { defender: Some(rules.defender), origin: Some(rules.origin) },
        }
    }
}
