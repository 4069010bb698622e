//! An evolution's settings as flags and experiment files give them: each one optional.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::harness::choice::choice;
use crate::harness::{Blame, Error};
use crate::teams::{self, Algorithm, Board, Kind, Operator, Settings, Weights};

#[derive(Debug, Clone, Default, Args, Serialize)]
#[command(next_help_heading = "Game")]
pub(crate) struct EvolutionOverrides {
    /// Start from an empty N×N board, 2 to 64
    #[arg(long, value_name = "N", value_parser = board_size())]
    size: Option<usize>,
    /// The number of teams, 2 to 5 [default: that of the board, else 5]
    #[arg(long, value_name = "K", value_parser = team_count())]
    pub teams: Option<usize>,
    /// The kinds of piece allowed, with commas between [default: all]
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = choice::<Kind>())]
    #[serde(serialize_with = "as_set")]
    pieces: Option<Vec<Kind>>,
    /// anneal is multi-start simulated annealing with a Pareto archive; nsga2 is NSGA-II [default: anneal]
    #[arg(long, help_heading = "Search", value_name = "NAME", value_parser = choice::<Algorithm>())]
    algorithm: Option<Algorithm>,
    /// The operators to use, with commas between [default: all that the algorithm can use]
    #[arg(long, help_heading = "Search", value_name = "NAMES", value_delimiter = ',', value_parser = choice::<Operator>())]
    #[serde(serialize_with = "as_set")]
    operators: Option<Vec<Operator>>,
    /// The boards in nsga2's population, and its children in each generation [default: 100]
    #[arg(long, help_heading = "Search", value_name = "N", value_parser = within(Settings::POPULATIONS))]
    population: Option<usize>,
    #[arg(long, help_heading = "Search", value_name = "NAME=WEIGHT,...", help = weights_help())]
    #[serde(serialize_with = "as_text")]
    weights: Option<Weights>,
}

impl EvolutionOverrides {
    /// The settings for a start from `board`. What is left open comes from `base`, or else from the
    /// defaults and the example board.
    pub(super) fn resolve(
        &self,
        board: Option<&Board>,
        base: Option<&Settings>,
        seed: u64,
    ) -> Result<Settings, Error> {
        let mut settings = base.cloned().unwrap_or_else(|| Settings::new(Board::example()));
        settings.seed = seed;
        if let Some(pieces) = &self.pieces {
            settings.pieces = pieces.iter().copied().collect();
        }
        settings = self.resolve_search(settings)?;
        let teams = self.teams.unwrap_or(board.unwrap_or(&settings.start).teams().len());
        if let Some(Settings { start, .. }) = base.filter(|base| base.start.teams().len() != teams)
        {
            let error = teams::Error::OtherGame { size: start.size(), teams: start.teams().len() };
            let cause = format!("{error}; the size may change, but not the number of teams");
            return Err(Error::refused(cause, Blame::Inputs));
        }
        settings.start = match (board, self.size) {
            (Some(_), Some(_)) => {
                let cause = "a size stands for an empty board; give a board or a size, not both";
                return Err(Error::refused(cause, Blame::Inputs));
            }
            (None, Some(size)) => Board::empty(size, teams)?,
            (_, None) => board.unwrap_or(&settings.start).with_teams(teams).map_err(explain)?,
        };
        Ok(settings)
    }

    /// What `settings` says of the search holds only as long as the algorithm stays.
    fn resolve_search(&self, mut settings: Settings) -> Result<Settings, Error> {
        if let Some(algorithm) = self.algorithm.filter(|&it| it != settings.algorithm) {
            settings = settings.with_algorithm(algorithm);
        }
        if let Some(operators) = &self.operators {
            settings.operators = operators.iter().copied().collect();
            settings.weights.retain(|operator| operators.contains(&operator));
        }
        if self.population.is_some() && settings.algorithm != Algorithm::Nsga2 {
            let cause = "only nsga2 has a population; choose that algorithm, or give no population";
            return Err(Error::refused(cause, Blame::Setting("population")));
        }
        settings.population = self.population.unwrap_or(settings.population);
        settings.weights = self.weights.clone().unwrap_or(settings.weights);
        Ok(settings)
    }

    /// The overrides that leave nothing open, but for the [unstated](Self::unstated) defaults. A size
    /// stands for an empty start, so only that has one.
    pub(super) fn exactly(settings: &Settings) -> Self {
        let Settings { start, pieces, operators, algorithm, population, weights, .. } = settings;
        Self {
            size: start.is_empty().then_some(start.size()),
            teams: Some(start.teams().len()),
            pieces: Some(pieces.iter().copied().collect()),
            algorithm: Some(*algorithm).filter(|&it| it != Algorithm::default()),
            operators: Some(operators.iter().copied().collect()),
            population: (*algorithm == Algorithm::Nsga2).then_some(*population),
            weights: Some(weights.clone()),
        }
    }

    /// The defaults that are no part of a run's ID, since version 1 had no such settings.
    pub(super) fn unstated() -> Self {
        Self { algorithm: Some(Algorithm::default()), ..Self::default() }
    }
}

fn weights_help() -> String {
    let heavy = Operator::DEFAULT.iter().filter(|operator| operator.anneals());
    let heavy = heavy.map(|operator| format!("{operator}={}", operator.weight())).join(",");
    format!(
        "Fix the operators' shares, as in delete=2,place=0.5; one that is not named keeps its weight: {heavy}, the others 1"
    )
}

/// Adds the remedy, where a game is narrower than the board that it is to start from.
pub(super) fn explain(error: teams::Error) -> Error {
    match error {
        teams::Error::TeamNotPlaying { .. } | teams::Error::KindNotAllowed(_) => {
            let remedy = "start from another board, or from an empty one with --size";
            Error::refused(format!("{error}; {remedy}"), Blame::Inputs)
        }
        _ => error.into(),
    }
}

/// The parser of `--size`.
pub(crate) fn board_size() -> RangedU64ValueParser<usize> {
    within(Board::SIZES)
}

/// The parser of `--teams`.
pub(crate) fn team_count() -> RangedU64ValueParser<usize> {
    within(Board::TEAMS)
}

fn within(range: RangeInclusive<usize>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(*range.start() as u64..=*range.end() as u64)
}

#[expect(clippy::ref_option, reason = "serde passes a reference to the field")]
fn as_text<S: Serializer>(weights: &Option<Weights>, serializer: S) -> Result<S::Ok, S::Error> {
    weights.as_ref().filter(|it| !it.is_empty()).map(Weights::to_string).serialize(serializer)
}

/// Settings are compared as they serialise, and the order of a list must not count.
#[expect(clippy::ref_option, reason = "serde passes a reference to the field")]
fn as_set<T: Ord + Serialize, S: Serializer>(
    list: &Option<Vec<T>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    list.as_ref().map(BTreeSet::from_iter).serialize(serializer)
}
