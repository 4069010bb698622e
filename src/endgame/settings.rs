//! The endgame's settings. Each field is a flag, a key of experiment files, a stored value and a part
//! of a run's identity.

use std::fmt::Display;
use std::ops::RangeInclusive;

use clap::Args;
use clap::builder::{StringValueParser, TypedValueParser};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use toml::{Table, Value};

use super::rules::{Defender, Origin, Rules, Size};
use super::search::{SearchSettings, Strategy};
use crate::harness::settings::{Declared, PARAM_PREFIX, ParamFlags, SOLVER, Unused, choice};
use crate::harness::solver::SolverSettings;
use crate::harness::{Blame, Error};
use crate::input::is_python;

/// The name of the policy's agent.
pub(crate) const POLICY: &str = "policy";

#[derive(Debug, Clone, Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Settings {
    #[command(flatten)]
    #[serde(flatten)]
    pub agent: AgentSettings,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SearchSettings,
    /// The positions that each epoch's learning may generate, whatever the agent; 0 leaves it to the agent [default for the policy: 100000 on 8×8, in proportion to the squares]
    #[arg(long, value_name = "N")]
    pub epoch_cost: Option<u64>,
    /// The most positions in the table and in the replay memory; trained lines are always kept
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    pub table_limit: u32,
    /// The samples that --strategy policy learns from in each epoch, in place of a cost
    #[arg(long, value_name = "N", default_value_t = 500_000, hide_default_value = true)]
    pub practice: u32,
    /// The boards that it practises on, such as 8..26 [default: that of the problems]
    #[arg(long, value_name = "A..B")]
    #[arg(value_parser = StringValueParser::new().try_map(BoardSizes::try_from))]
    pub practice_sizes: Option<BoardSizes>,
    /// The share of its samples that it draws from moves already paid for
    #[arg(long, value_name = "SHARE", default_value_t = 0.7)]
    pub replay: f64,
    /// Work out shortest mates above 16×16 too, which takes up to 1 GB each time the run starts
    #[arg(long)]
    pub tablebase: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub rules: RuleSettings,
    #[command(flatten)]
    #[serde(flatten)]
    pub solver: SolverSettings,
}

// Those that `solve` and `watch` have too.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Search")]
pub(crate) struct AgentSettings {
    /// How to search and learn; FILE.py:NAME is an agent in Python
    #[arg(long, value_name = "NAME", default_value = "astar")]
    pub strategy: String,
    /// The estimate of the moves to mate, which training corrects; FILE.py:NAME is one in Python
    #[arg(long, value_name = "NAME", default_value = "box")]
    pub heuristic: String,
    /// The parts of the experience to learn and use
    #[arg(long, value_name = "PARTS", default_value = "both", value_parser = choice::<Learner>())]
    pub learner: Learner,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: ParamFlags,
}

#[derive(Debug, Clone, Copy, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RuleSettings {
    /// How Black replies; perfect needs a board of at most 16×16
    #[arg(long, value_name = "NAME", default_value_t, value_parser = choice::<Defender>())]
    defender: Defender,
    /// Where (x,y) counts from, in Black's formula too; transposed has x as the row
    #[arg(long, value_name = "CORNER", default_value_t, value_parser = choice::<Origin>())]
    origin: Origin,
}

impl RuleSettings {
    pub(crate) const fn on(self, size: Size) -> Rules {
        Rules { size, defender: self.defender, origin: self.origin }
    }
}

/// The parts of the experience that training fills and searches consult.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Display,
    EnumString,
    VariantNames,
    Serialize,
    Deserialize
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Learner {
    /// What searches found out about the positions that they met.
    Table,
    /// A learned correction to the heuristic, or the policy's network. It covers positions never met.
    Model,
    /// The table where it knows, and the model elsewhere.
    Both,
}

impl Learner {
    pub(crate) fn has_table(self) -> bool {
        self != Self::Model
    }

    pub(crate) fn has_model(self) -> bool {
        self != Self::Table
    }
}

impl Settings {
    /// The `given` settings over those of an `earlier` run, or else over the defaults.
    pub(crate) fn over(earlier: Option<&Table>, given: &Table) -> Result<Self, Error> {
        let mut kept = earlier.cloned().unwrap_or_default();
        let has_new_strategy =
            given.get("strategy").is_some_and(|new| kept.get("strategy") != Some(new));
        let names_python =
            |it: &Table| it.get("strategy").and_then(Value::as_str).is_some_and(is_python);
        let was_outside = names_python(&kept) || kept.contains_key(SOLVER);
        if names_python(given) {
            kept.remove(SOLVER);
        }
        // Parameters belong to the agent that they were given to. One in Python may have been
        // named in another way, or served as a solver.
        let keeps_params = !has_new_strategy || (was_outside && names_python(given));
        // Time limits belong to one command.
        kept.retain(|key, _| {
            !key.starts_with("solver-") && (keeps_params || !key.starts_with(PARAM_PREFIX))
        });
        let mut settings = Self::layered(&[&kept, given]).map_err(Error::usage)?;
        settings.epoch_cost.take_if(|&mut cost| cost == 0);
        settings.solver.complete(settings.outside().map(str::to_owned).as_deref());

        let is_new = has_new_strategy || given.contains_key("learner");
        if is_new && settings.is_policy() && !settings.agent.learner.has_model() {
            let cause = "the policy goes by a network, which --learner table leaves out; give --learner both or model";
            return Err(Error::refused(cause, Blame::Setting("learner")));
        }
        Ok(settings)
    }

    /// Gives a new run of the policy on a board of `size` the usual cost of an epoch, unless a flag
    /// or the `earlier` run has chosen the length of its epochs.
    pub(crate) fn complete_cost(
        &mut self,
        size: Size,
        earlier: Option<(&Self, Size)>,
        given: &Table,
    ) {
        // A larger board has more to learn.
        let usual = |size: Size| 100_000 * u64::from(size.get()).pow(2) / 64;
        if given.contains_key("epoch-cost") {
            return;
        }
        let earlier = earlier.filter(|(settings, _)| settings.is_policy());
        let was_usual =
            earlier.is_none_or(|(settings, size)| settings.epoch_cost == Some(usual(size)));
        let has_practice = given.contains_key("practice");
        if earlier.is_some() && (was_usual || has_practice) {
            self.epoch_cost = None;
        }
        if self.is_policy() && was_usual && !has_practice {
            self.epoch_cost.get_or_insert(usual(size));
        }
    }

    /// The command of its outside solver, or the name of its agent in Python.
    pub(crate) fn outside(&self) -> Option<&str> {
        self.solver.solver.as_deref().or(Some(&*self.agent.strategy).filter(|it| is_python(it)))
    }

    pub(crate) fn is_policy(&self) -> bool {
        self.solver.solver.is_none() && self.agent.strategy == POLICY
    }

    /// The largest board that a training on problems of `size` comes to.
    pub(crate) fn largest_board(&self, size: Size) -> Size {
        let practised = self.practice_sizes.filter(|_| self.is_policy());
        practised.map_or(size, |BoardSizes(_, last)| last.max(size))
    }

    /// Stored settings are checked as given ones are.
    pub(crate) fn check(&self) -> Result<(), Error> {
        check_range("budget", &self.search.budget, &(1..=10_000_000))?;
        check_range("weight", &self.search.weight, &(0.0..=100.0))?;
        check_range("beam-width", &self.search.beam_width, &(1..=1_000_000))?;
        check_range("epoch-cost", &self.epoch_cost.unwrap_or(1), &(1..=1_000_000_000_000))?;
        check_range("table-limit", &self.table_limit, &(1..=100_000_000))?;
        check_range("practice", &self.practice, &(1..=1_000_000_000))?;
        // Some samples must be fresh, or the memory would never fill.
        check_range("replay", &self.replay, &(0.0..=0.99))
    }

    /// Those that have no effect. `is_search` says whether `--strategy` names a search strategy.
    pub(crate) fn unused(&self, is_search: bool) -> Vec<Unused> {
        const NO_PRACTICE: &str = "only --strategy policy practises on samples";
        const NOT_BUILT_IN: &str = "it is a setting of the built-in agents; this one takes --param";
        let (is_policy, has_solver) = (self.is_policy(), self.outside().is_some());
        let is_built_in = is_search || is_policy;
        // A user's strategy may read any of the search's settings.
        let built_in = self.agent.strategy.parse::<Strategy>().ok();
        let may_be = |strategy| is_search && built_in.is_none_or(|own| own == strategy);
        let keeps_positions = self.agent.learner.has_table() || (is_policy && self.replay > 0.0);
        let rules = [
            ("strategy", self.solver.solver.is_none(), NOT_BUILT_IN),
            ("heuristic", !has_solver && !is_policy, "the policy goes by its network alone"),
            ("learner", is_built_in, NOT_BUILT_IN),
            ("weight", may_be(Strategy::AStar), "only --strategy astar has a weight"),
            ("beam-width", may_be(Strategy::Beam), "only --strategy beam has a width"),
            ("table-limit", is_built_in, NOT_BUILT_IN),
            ("table-limit", !is_built_in || keeps_positions, "--learner model keeps no table"),
            ("practice", is_policy, NO_PRACTICE),
            (
                "practice",
                !is_policy || self.epoch_cost.is_none(),
                "--epoch-cost sets the length of an epoch",
            ),
            ("practice-sizes", is_policy, NO_PRACTICE),
            ("replay", is_policy, NO_PRACTICE),
        ];
        let unused = rules.into_iter().filter(|&(_, is_used, _)| !is_used);
        unused
            .map(|(key, _, reason)| (key, reason))
            .chain(SolverSettings::unused(self.outside()))
            .collect()
    }
}

fn check_range<T: PartialOrd + Display>(
    key: &'static str,
    value: &T,
    range: &RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(value) {
        return Ok(());
    }
    let cause = format!("{key} must be from {} to {}, not {value}", range.start(), range.end());
    Err(Error::refused(cause, Blame::Setting(key)))
}

/// `A..B` includes both ends, and either may be left out.
fn range(text: &str, widest: RangeInclusive<u32>) -> Option<RangeInclusive<u32>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = end(first, *widest.start())?..=end(last.trim_start_matches('='), *widest.end())?;
    (!range.is_empty()).then_some(range)
}

pub(crate) fn mate_lengths(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    range(text, 1..=u32::MAX).ok_or("expected moves such as 3 or 2..5, the smaller first")
}

pub(crate) fn board_size(text: &str) -> anyhow::Result<Size> {
    Ok(Size::new(text.parse()?)?)
}

/// The smallest and the largest of some boards, written as `8..26`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct BoardSizes(pub Size, pub Size);

impl TryFrom<String> for BoardSizes {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let size = |side: &u32| Size::new(*side as usize).ok();
        range(&text, Size::MIN.get().into()..=Size::MAX.get().into())
            .and_then(|sides| size(sides.start()).zip(size(sides.end())))
            .map(|(first, last)| Self(first, last))
            .ok_or("expected sides from 4 to 26, such as 12 or 8..26, the smaller first")
    }
}

impl From<BoardSizes> for String {
    fn from(BoardSizes(first, last): BoardSizes) -> Self {
        format!("{}..{}", first.get(), last.get())
    }
}
