//! An evolution's settings. Each field is a flag, a key of experiment files, a stored value and a part
//! of a run's identity. Those that are optional have a default that depends on the others.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use clap::builder::RangedU64ValueParser;
use clap::{Arg, Args};
use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};
use strum::VariantArray;
use toml::Table;

use crate::harness::settings::{
    Components, Declared, Names, PARAM_PREFIX, ParamFlags, SOLVER, Unused, choice,
};
use crate::harness::solver::SolverSettings;
use crate::harness::{Blame, Error};
use crate::teams::optimisers::{
    Algorithm, Annealer, Search, SearchError, Variations, Weights, in_order, is_built_in,
};
use crate::teams::{self, Board, Kind};

#[derive(Debug, Clone, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Game")]
pub(crate) struct Settings {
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
    /// anneal is multi-start simulated annealing with a Pareto archive; nsga2 is NSGA-II
    #[arg(long, help_heading = "Search", value_name = "NAME", default_value_t, value_parser = choice::<Algorithm>())]
    algorithm: Algorithm,
    /// The operators to use, separated by commas; FILE.py:NAME is one in Python [default: all built-in ones that the algorithm can use]
    #[arg(long, help_heading = "Search", value_name = "NAMES", value_delimiter = ',', value_parser = operator_names(&Variations::default()))]
    #[serde(serialize_with = "as_operators")]
    operators: Option<Vec<String>>,
    /// The size of nsga2's population, which has as many children in each generation
    #[arg(long, help_heading = "Search", value_name = "N", value_parser = within(Search::POPULATIONS))]
    #[arg(default_value_t = Search::DEFAULT_POPULATION)]
    population: usize,
    #[arg(long, help_heading = "Search", value_name = "NAME=WEIGHT,...", help = weights_help())]
    weights: Option<Weights>,
    #[command(flatten, next_help_heading = "Search")]
    #[serde(flatten)]
    pub params: ParamFlags,
    #[command(flatten)]
    #[serde(flatten)]
    pub solver: SolverSettings,
}

impl Settings {
    /// The `given` settings over those of an `earlier` run, or else over the defaults.
    pub(super) fn over(earlier: Option<&Table>, given: &Table) -> Result<Self, Error> {
        let mut kept = earlier.cloned().unwrap_or_default();
        let has_new_algorithm =
            given.get("algorithm").is_some_and(|new| kept.get("algorithm") != Some(new));
        let has_same_solver = given.get(SOLVER) == kept.get(SOLVER);
        kept.retain(|key, _| match key {
            "size" | "teams" => false,
            "operators" | "weights" | "population" => !has_new_algorithm,
            _ if key.starts_with(PARAM_PREFIX) => has_same_solver,
            _ => !key.starts_with(SOLVER),
        });
        let mut settings = Self::layered(&[&kept, given]).map_err(Error::usage)?;
        settings.solver.complete(settings.solver.solver.clone().as_deref());

        let mut operators = settings.operators();
        match (
            &mut settings.weights,
            given.contains_key("weights"),
            given.contains_key("operators"),
        ) {
            (Some(weights), false, true) => weights.keep_to(&operators),
            // A user's operator is not among the defaults, so a weight for it asks for it too.
            (Some(weights), true, false) => {
                operators.extend(weights.names().filter(|it| !is_built_in(it)).map(String::from));
            }
            _ => {}
        }
        settings.operators = Some(operators.into_iter().collect());
        settings.pieces.get_or_insert_with(|| Kind::VARIANTS.into());
        settings.weights.take_if(|weights| weights.is_empty());
        Ok(settings)
    }

    /// The board to start from: the `given` one, an empty one, or else the `earlier` run's or the
    /// example. From now on the settings describe it. A size stands for an empty start.
    pub(super) fn start(
        &mut self,
        given: Option<&Board>,
        earlier: Option<&Board>,
    ) -> Result<Board, Error> {
        let board = given.or(earlier).cloned().unwrap_or_else(Board::example);
        let teams = self.teams.unwrap_or(board.teams().len());
        let start = match self.size {
            Some(_) if given.is_some() => {
                let cause = "a size starts from an empty board, so it cannot go with a board file; leave one of them out";
                return Err(Error::refused(cause, Blame::Inputs));
            }
            Some(size) => Board::empty(size, teams)?,
            None => board.with_teams(teams)?,
        };
        (self.size, self.teams) = (start.is_empty().then_some(start.size()), Some(teams));
        Ok(start)
    }

    pub(crate) fn search(&self, start: Board, seed: u64) -> Search {
        Search {
            start,
            pieces: self.pieces.as_deref().unwrap_or(Kind::VARIANTS).iter().copied().collect(),
            algorithm: self.algorithm,
            operators: self.operators(),
            weights: self.weights.clone().unwrap_or_default(),
            population: self.population,
            seed,
        }
    }

    fn operators(&self) -> BTreeSet<String> {
        let listed = self.operators.as_ref().map(|names| names.iter().cloned().collect());
        listed.unwrap_or_else(|| self.algorithm.default_operators())
    }

    /// Those that have no effect.
    pub(crate) fn unused(&self) -> Vec<Unused> {
        let mut unused = SolverSettings::unused(self.solver.solver.as_deref());
        if self.solver.solver.is_some() {
            unused.extend(
                ["algorithm", "operators", "population", "weights"]
                    .map(|key| (key, "a solver does the search")),
            );
        } else if self.algorithm != Algorithm::Nsga2 {
            unused.push(("population", "only nsga2 has a population"));
        }
        unused
    }
}

/// The names that a user's variation cannot have.
pub(crate) fn taken_names(variations: &Variations) -> Names {
    // `improvements.csv` gives these names to the boards that no operator made.
    let mut taken = operator_names(variations);
    taken.names.extend(["start", "solver"]);
    taken
}

/// Lets `--operators` and `--weights` name a user's variations.
pub(crate) fn complete(flag: Arg, variations: &Variations) -> Arg {
    let known = variations.operators();
    match flag.get_long() {
        Some("operators") => flag.value_parser(Components(operator_names(variations))),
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

const OTHER_BOARD: &str = "; start from another board, or from an empty one with --size";

/// Adds the remedy in terms of flags, of which the board's own errors know nothing.
impl From<teams::Error> for Error {
    fn from(error: teams::Error) -> Self {
        let remedy =
            if matches!(error, teams::Error::TeamNotPlaying { .. }) { OTHER_BOARD } else { "" };
        Self::refused(format!("{error}{remedy}"), Blame::Inputs)
    }
}

impl From<SearchError> for Error {
    fn from(error: SearchError) -> Self {
        let (remedy, blame) = match error {
            SearchError::NothingPlaces => ("", Blame::Settings),
            SearchError::NothingAllowed => {
                ("; allow a piece, and give an operator a weight above 0", Blame::Settings)
            }
            SearchError::NotForAlgorithm(..) | SearchError::Name(_) => {
                ("; leave it out of the operators", Blame::Setting("operators"))
            }
            SearchError::Weight(_) => ("", Blame::Setting("weights")),
            SearchError::Population(_) => ("", Blame::Setting("population")),
            SearchError::KindNotAllowed(_) => (OTHER_BOARD, Blame::Inputs),
            SearchError::OtherGame { .. } => ("", Blame::Inputs),
        };
        Self::refused(format!("{error}{remedy}"), blame)
    }
}
