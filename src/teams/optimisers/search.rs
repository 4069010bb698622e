//! What decides a search: its game, its algorithm and its operators.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::operators::{Annealer, OperatorError, Variations, built_in, in_order, is_operator_name};
use crate::input::{python_file, quoted};
use crate::teams::board::reference_attacks;
use crate::teams::{Board, Kind};

/// How a search proposes its boards.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Algorithm {
    /// Multi-start simulated annealing with a Pareto archive, from which the variations breed.
    #[default]
    Anneal,
    /// NSGA-II, with the variations alone.
    #[strum(to_string = "nsga2", serialize = "nsga-ii")]
    Nsga2,
}

impl Algorithm {
    /// It goes up with every change that gives other boards for the same seed. The operators of
    /// annealing have their own.
    const NSGA2_REVISION: u32 = 2;

    /// All the built-in operators that it can use.
    pub(crate) fn default_operators(self) -> BTreeSet<String> {
        built_in().filter(|name| self.can_use(name)).map(String::from).collect()
    }

    fn can_use(self, operator: &str) -> bool {
        self == Self::Anneal || Annealer::named(operator).is_none()
    }
}

/// All that decides the course of an evolution, besides the runs that it starts from.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Search {
    /// The first board, which may be empty. It sets the size and the number of teams.
    pub start: Board,
    /// The kinds of piece that a board may hold.
    pub pieces: BTreeSet<Kind>,
    pub algorithm: Algorithm,
    /// The names of the operators that make new boards.
    pub operators: BTreeSet<String>,
    /// Any weight fixes the operators' shares. With none, [`Algorithm::Anneal`] adapts them.
    pub weights: Weights,
    /// The size of NSGA-II's population.
    pub population: usize,
    pub seed: u64,
}

impl Search {
    /// The sizes that a population may have.
    pub(crate) const POPULATIONS: RangeInclusive<usize> = 2..=10_000;
    pub(crate) const DEFAULT_POPULATION: usize = 100;

    /// Checks all but the boards. It does not look at the start.
    pub(crate) fn check(&self) -> Result<(), SearchError> {
        if let Some(name) = self.operators.iter().find(|name| !is_operator_name(name)) {
            return Err(SearchError::Name(name.clone()));
        }
        if self.pieces.is_empty() || self.active_operators().next().is_none() {
            return Err(SearchError::NothingAllowed);
        }
        if let Some(name) = self.operators.iter().find(|name| !self.algorithm.can_use(name)) {
            return Err(SearchError::NotForAlgorithm(self.algorithm, name.clone()));
        }
        if let Some(unused) = self.weights.names().find(|&name| !self.operators.contains(name)) {
            return Err(SearchError::Weight(format!(
                "{unused} has a weight, but is not among the operators in use; add it to them, or \
                 leave its weight out"
            )));
        }
        if !Self::POPULATIONS.contains(&self.population) {
            return Err(SearchError::Population(self.population));
        }
        Ok(())
    }

    /// Checks that `board` belongs to its game.
    pub(crate) fn check_board(&self, board: &Board) -> Result<(), SearchError> {
        if !board.is_same_game(&self.start) {
            return Err(SearchError::OtherGame { size: board.size(), teams: board.teams().len() });
        }
        board.kind_outside(&self.kinds()).map_or(Ok(()), |it| Err(SearchError::KindNotAllowed(it)))
    }

    /// Checks that this program has all its operators.
    pub(crate) fn check_operators(&self, variations: &Variations) -> Result<(), OperatorError> {
        self.operators.iter().try_for_each(|name| variations.revision(name).map(drop))
    }

    /// The name and revision of its algorithm, and of each of its operators that this program has.
    pub(crate) fn revisions(&self, variations: &Variations) -> Vec<(&str, u32)> {
        let mut revisions = Vec::new();
        for name in self.operators_in_order() {
            revisions.extend(variations.revision(name).map(|revision| (name, revision)));
        }
        if self.algorithm == Algorithm::Nsga2 {
            revisions.push(("nsga2", Algorithm::NSGA2_REVISION));
        }
        revisions
    }

    /// Its operators as they work and are listed.
    pub(crate) fn operators_in_order(&self) -> Vec<&str> {
        in_order(self.operators.iter().map(String::as_str))
    }

    /// The operators that have a share.
    pub(super) fn active_operators(&self) -> impl Iterator<Item = &String> {
        self.operators.iter().filter(|name| self.weights.of(name) > 0.0)
    }

    /// Whether the operators' shares follow their success.
    pub(super) fn adapts(&self) -> bool {
        self.algorithm == Algorithm::Anneal && self.weights.is_empty()
    }

    /// The kinds allowed, from the cheapest to the dearest.
    pub(super) fn kinds(&self) -> Vec<Kind> {
        self.pieces.iter().copied().collect()
    }

    /// Whether its peaceful boards are those of the peaceable queens problem.
    pub(super) fn has_only_queens(&self) -> bool {
        self.pieces.iter().eq(&[Kind::Queen])
    }

    /// The attack count of the hypervolume's reference point, whose value is 0.
    pub(crate) fn reference_attacks(&self) -> usize {
        reference_attacks(self.start.size(), self.start.teams().len())
    }
}

/// A search that cannot be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SearchError {
    #[error("{} cannot be the name of an operator", quoted(.0))]
    Name(String),
    #[error("evolution needs at least one operator and one kind of piece")]
    NothingAllowed,
    #[error("{0} makes each child in one move, so it cannot use the operator {1}")]
    NotForAlgorithm(Algorithm, String),
    #[error("a population has {} to {} boards, not {}", Search::POPULATIONS.start(), Search::POPULATIONS.end(), .0)]
    Population(usize),
    #[error("{0}")]
    Weight(String),
    #[error(
        "the board is empty and no operator places pieces; add place, anneal or pacify to the operators"
    )]
    NothingPlaces,
    #[error("the board has a {0}, which is not among the pieces allowed")]
    KindNotAllowed(Kind),
    #[error("a board of {size}×{size} with {teams} teams does not fit this game")]
    OtherGame { size: usize, teams: usize },
}

/// Weights for some operators, in place of their own. An operator's share is its weight over the sum
/// of all.
///
/// It is written `delete=2,place=0.5`, in flags and in stored settings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Weights(BTreeMap<String, f64>);

impl Weights {
    const MOST: f64 = 1e6;

    /// As `parse`, but only the `known` operators and those in files may have a weight.
    pub(crate) fn read(text: &str, known: &[&str]) -> Result<Self, SearchError> {
        let weights = Self::spelt_as(text, known)?;
        let is_unknown = |name: &&str| !known.contains(name) && python_file(name).is_none();
        if let Some(unknown) = weights.names().find(is_unknown) {
            let (name, known) = (quoted(unknown), known.join(", "));
            let cause = format!("{name} is not an operator; choose from {known}");
            return Err(SearchError::Weight(cause));
        }
        Ok(weights)
    }

    /// The operators that are given a weight.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Drops the weights of all other operators.
    pub(crate) fn keep_to(&mut self, operators: &BTreeSet<String>) {
        self.0.retain(|name, _| operators.contains(name));
    }

    /// The weight given for `operator`, or else its own.
    pub(super) fn of(&self, operator: &str) -> f64 {
        let own = || Annealer::named(operator).map_or(1.0, Annealer::weight);
        self.0.get(operator).copied().unwrap_or_else(own)
    }

    /// The `known` names may be typed in any case.
    fn spelt_as(text: &str, known: &[&str]) -> Result<Self, SearchError> {
        let refuse = |cause| Err(SearchError::Weight(cause));
        let mut weights = BTreeMap::new();
        for pair in text.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (name, weight) = pair.rsplit_once(['=', ':']).unwrap_or_default();
            let name = name.trim();
            let name =
                known.iter().copied().find(|it| it.eq_ignore_ascii_case(name)).unwrap_or(name);
            let (true, Ok(weight)) = (is_operator_name(name), weight.trim().parse::<f64>()) else {
                let pair = quoted(pair);
                return refuse(format!("{pair} is not a weight; write them as delete=2,place=0.5"));
            };
            if !(0.0..=Self::MOST).contains(&weight) {
                let expected = format!("expected a number from 0 to {}", Self::MOST);
                return refuse(format!("{name} has the weight {weight}; {expected}"));
            }
            // A weight of -0 is written as 0.
            if weights.insert(name.to_owned(), weight.abs()).is_some() {
                return refuse(format!("{name} has two weights; keep one"));
            }
        }
        Ok(Self(weights))
    }
}

impl FromStr for Weights {
    type Err = SearchError;

    fn from_str(text: &str) -> Result<Self, SearchError> {
        Self::spelt_as(text, &[])
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = in_order(self.names()).into_iter();
        names.map(|name| format!("{name}={}", self.of(name))).format(",").fmt(f)
    }
}

impl TryFrom<String> for Weights {
    type Error = SearchError;

    fn try_from(text: String) -> Result<Self, SearchError> {
        text.parse()
    }
}

impl From<Weights> for String {
    fn from(weights: Weights) -> Self {
        weights.to_string()
    }
}
