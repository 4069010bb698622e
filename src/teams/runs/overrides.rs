//! An evolution's settings as flags and experiment files give them: each one optional.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use clap::builder::RangedU64ValueParser;
use clap::{Arg, Args};
use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};
use strum::VariantArray;

use crate::harness::choice::{Names, check_name, choice};
use crate::harness::run::ParamFlags;
use crate::harness::{Blame, Error};
use crate::teams::optimisers::{
    Algorithm, Annealer, Search, Variations, Weights, in_order, is_built_in,
};
use crate::teams::{Board, Kind, Variation};

#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Game")]
pub(crate) struct EvolutionOverrides {
    /// Start from an empty N×N board, 2 to 64
    #[arg(long, value_name = "N", value_parser = within(Board::SIZES))]
    size: Option<usize>,
    /// The number of teams, 2 to 5 [default: that of the board, else 5]
    #[arg(long, value_name = "K", value_parser = within(Board::TEAMS))]
    pub teams: Option<usize>,
    /// The kinds of piece allowed, separated by commas [default: all]
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = choice::<Kind>())]
    #[serde(serialize_with = "as_set")]
    pieces: Option<Vec<Kind>>,
    /// anneal is multi-start simulated annealing with a Pareto archive; nsga2 is NSGA-II [default: anneal]
    #[arg(long, help_heading = "Search", value_name = "NAME", value_parser = choice::<Algorithm>())]
    algorithm: Option<Algorithm>,
    /// The operators to use, separated by commas [default: all built-in ones that the algorithm can use]
    #[arg(long, help_heading = "Search", value_name = "NAMES", value_delimiter = ',', value_parser = operator_names(&Variations::default()))]
    #[serde(serialize_with = "as_operators")]
    operators: Option<Vec<String>>,
    /// The size of nsga2's population, which has as many children in each generation [default: 100]
    #[arg(long, help_heading = "Search", value_name = "N", value_parser = within(Search::POPULATIONS))]
    population: Option<usize>,
    #[arg(long, help_heading = "Search", value_name = "NAME=WEIGHT,...", help = weights_help())]
    #[serde(serialize_with = "unless_empty")]
    weights: Option<Weights>,
    #[command(flatten, next_help_heading = "Search")]
    #[serde(flatten)]
    pub params: ParamFlags,
}

impl EvolutionOverrides {
    /// The search that starts from `board`. What is left open comes from `base`, or else from the
    /// defaults and the example board.
    pub(super) fn resolve(
        &self,
        board: Option<&Board>,
        base: Option<&Search>,
        seed: u64,
    ) -> Result<Search, Error> {
        let default = || Search::new(Board::example(), Algorithm::default());
        let mut search = self.over(base.cloned().unwrap_or_else(default), seed);
        let teams = self.teams.unwrap_or(board.unwrap_or(&search.start).teams().len());
        search.start = match (board, self.size) {
            (Some(_), Some(_)) => {
                let cause = "a size starts from an empty board, so it cannot go with a board file; leave one of them out";
                return Err(Error::refused(cause, Blame::Inputs));
            }
            (None, Some(size)) => Board::empty(size, teams)?,
            (_, None) => board.unwrap_or(&search.start).with_teams(teams)?,
        };
        Ok(search)
    }

    /// The search of a run that has stored these settings.
    pub(super) fn stored(&self, start: &Board, seed: u64) -> Search {
        self.over(Search::new(start.clone(), Algorithm::default()), seed)
    }

    /// Overrides all but the start. Operators, weights and population last only as long as the
    /// algorithm stays.
    fn over(&self, mut search: Search, seed: u64) -> Search {
        if let Some(algorithm) = self.algorithm.filter(|&it| it != search.algorithm) {
            search = Search { pieces: search.pieces, ..Search::new(search.start, algorithm) };
        }
        search.seed = seed;
        if let Some(pieces) = &self.pieces {
            search.pieces = pieces.iter().copied().collect();
        }
        if let Some(operators) = &self.operators {
            search.operators = operators.iter().cloned().collect();
            search.weights.keep_to(&search.operators);
        } else if let Some(weights) = &self.weights {
            // A user's operator is not among the defaults, so a weight for it asks for it too.
            search
                .operators
                .extend(weights.names().filter(|it| !is_built_in(it)).map(String::from));
        }
        if search.algorithm == Algorithm::Nsga2 {
            search.population = self.population.unwrap_or(search.population);
        }
        search.weights = self.weights.clone().unwrap_or(search.weights);
        search
    }

    /// The settings that would have no effect on `search`, each with the reason.
    pub(super) fn unused(search: &Search) -> Vec<(&'static str, &'static str)> {
        let population = ("population", "only nsga2 has a population");
        (search.algorithm != Algorithm::Nsga2).then_some(population).into_iter().collect()
    }

    /// The overrides that leave nothing open, but for the [unstated](Self::unstated) defaults. A size
    /// stands for an empty start, so only that has one.
    pub(super) fn exactly(search: &Search) -> Self {
        let Search { start, pieces, algorithm, operators, population, weights, .. } = search;
        Self {
            size: start.is_empty().then_some(start.size()),
            teams: Some(start.teams().len()),
            pieces: Some(pieces.iter().copied().collect()),
            algorithm: Some(*algorithm).filter(|&it| it != Algorithm::default()),
            operators: Some(operators.iter().cloned().collect()),
            population: (*algorithm == Algorithm::Nsga2).then_some(*population),
            weights: Some(weights.clone()),
            params: ParamFlags::default(),
        }
    }

    /// The defaults that are no part of a run's ID, since version 1 had no such settings.
    pub(super) fn unstated() -> Self {
        Self { algorithm: Some(Algorithm::default()), ..Self::default() }
    }
}

/// Adds a user's variation to those that flags can name.
pub(crate) fn register(variation: &'static dyn Variation, variations: &mut Variations) {
    // `improvements.csv` gives these names to the boards that no operator made.
    let mut taken = operator_names(variations);
    taken.names.extend(["start", "solver"]);
    check_name(variation.name(), &taken);
    variations.add(variation);
}

/// Lets `--operators` and `--weights` name a user's variations.
pub(crate) fn complete(flag: Arg, variations: &Variations) -> Arg {
    let known = variations.operators();
    match flag.get_long() {
        Some("operators") => flag.value_parser(operator_names(variations)),
        Some("weights") => flag.value_parser(move |text: &str| Weights::read(text, &known)),
        _ => flag,
    }
}

fn operator_names(variations: &Variations) -> Names {
    Names { names: variations.operators(), alias: |_| None }
}

fn weights_help() -> String {
    let heavy =
        Annealer::VARIANTS.iter().map(|it| format!("{}={}", it.name(), it.weight())).join(",");
    format!(
        "Give the operators fixed shares of the work, as in delete=2,place=0.5 [default for those not named: {heavy}, the others 1]"
    )
}

/// The parser of a flag for a number in `range`.
pub(crate) fn within(range: RangeInclusive<usize>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(*range.start() as u64..=*range.end() as u64)
}

#[expect(clippy::ref_option, reason = "serde passes a reference to the field")]
fn unless_empty<S: Serializer>(
    weights: &Option<Weights>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    weights.as_ref().filter(|it| !it.is_empty()).serialize(serializer)
}

/// Settings are compared as they serialise, and the order of a list must not count.
#[expect(clippy::ref_option, reason = "serde passes a reference to the field")]
fn as_set<T: Ord + Serialize, S: Serializer>(
    list: &Option<Vec<T>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    list.as_ref().map(BTreeSet::from_iter).serialize(serializer)
}

#[expect(clippy::ref_option, reason = "serde passes a reference to the field")]
fn as_operators<S: Serializer>(
    names: &Option<Vec<String>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    names.as_ref().map(|names| in_order(names.iter().map(String::as_str))).serialize(serializer)
}
