//! The endgame's settings as flags and experiment files give them: each one optional.

use clap::Args;
use clap::builder::{StringValueParser, TypedValueParser};
use serde::{Deserialize, Serialize};

use super::inputs::BoardSizes;
use super::{Algorithms, Components};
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
    /// Where (x,y) counts from, in Black's formula too; transposed has x as the row [default: top-left]
    #[arg(long, value_name = "CORNER", value_parser = choice::<Origin>())]
    origin: Option<Origin>,
}

#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Search")]
#[serde(rename_all = "kebab-case")]
pub(crate) struct SearchOverrides {
    /// The order in which positions are expanded [default: astar]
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
    pub search: SearchOverrides,
    /// The most positions in the table; trained lines are always kept [default: 1000000]
    #[arg(long, value_name = "N")]
    table_limit: Option<u32>,
    /// The samples that --strategy policy learns from in each epoch [default: 500000]
    #[arg(long, value_name = "N")]
    practice: Option<u32>,
    /// The boards that it practises on, such as 8..26 [default: that of the problems]
    #[arg(long, value_name = "A..B")]
    #[arg(value_parser = StringValueParser::new().try_map(BoardSizes::try_from))]
    practice_sizes: Option<BoardSizes>,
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
    pub(super) fn naming(strategy: Strategy) -> Self {
        Self { strategy: Some(strategy.to_string()), ..Self::default() }
    }

    pub(crate) fn algorithms(&self, base: &Algorithms, components: &Components) -> Algorithms {
        let strategy = self.strategy.as_deref().unwrap_or(&base.strategy.name);
        let heuristic = self.heuristic.as_deref().unwrap_or(&base.heuristic.name);
        Algorithms::find(strategy, heuristic, components)
    }

    pub(crate) fn over(&self, base: SearchSettings) -> SearchSettings {
        // A user's strategy takes the place of the default one.
        let built_in = |name: &str| name.parse::<Strategy>().unwrap_or_default();
        SearchSettings {
            strategy: self.strategy.as_deref().map_or(base.strategy, built_in),
            budget: self.budget.unwrap_or(base.budget),
            weight: self.weight.unwrap_or(base.weight),
            beam_width: self.beam_width.unwrap_or(base.beam_width),
            learner: self.learner.unwrap_or(base.learner),
        }
    }
}

impl TrainingOverrides {
    pub(super) fn over(&self, base: TrainingSettings) -> TrainingSettings {
        TrainingSettings {
            search: self.search.over(base.search),
            table_limit: self.table_limit.unwrap_or(base.table_limit),
            practice: self.practice.unwrap_or(base.practice),
            practice_sizes: self.practice_sizes.map(|sizes| sizes.0).or(base.practice_sizes),
            ..base
        }
    }

    pub(crate) const fn sets_practice(&self) -> bool {
        self.practice.is_some() || self.practice_sizes.is_some()
    }

    /// The overrides that leave nothing open.
    pub(super) fn exactly(
        rules: Rules,
        settings: TrainingSettings,
        algorithms: &Algorithms,
    ) -> Self {
        let SearchSettings { budget, weight, beam_width, learner, .. } = settings.search;
        let heuristic = &*algorithms.heuristic.name;
        Self {
            search: SearchOverrides {
                strategy: Some(algorithms.strategy.name.to_string()),
                heuristic: (heuristic != Algorithms::DEFAULT_HEURISTIC).then(|| heuristic.into()),
                budget: Some(budget),
                weight: Some(weight),
                beam_width: Some(beam_width),
                learner: Some(learner),
            },
            table_limit: Some(settings.table_limit),
            practice: Some(settings.practice)
                .filter(|&n| n != TrainingSettings::default().practice),
            practice_sizes: settings.practice_sizes.map(BoardSizes),
            rules: RulesOverrides { defender: Some(rules.defender), origin: Some(rules.origin) },
        }
    }
}
