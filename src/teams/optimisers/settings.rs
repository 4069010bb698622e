//! What an evolution may do.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;
use strum::VariantArray;

use super::{Algorithm, AnyOperator, Operator, POPULATIONS, Variations};
use crate::input::quoted;
use crate::teams::{Board, Error, Kind};

/// All that decides the course of an [`Evolution`](super::Evolution).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The first board, which may be empty. It sets the size and the number of teams.
    pub start: Board,
    /// The kinds of piece that a board may hold.
    pub pieces: BTreeSet<Kind>,
    /// The operators that make new boards.
    pub operators: BTreeSet<Operator>,
    /// The seed of all random choices.
    pub seed: u64,
    /// The algorithm. [`Settings::with_algorithm`] also gives it its operators.
    pub algorithm: Algorithm,
    /// The size of NSGA-II's population.
    pub population: usize,
    /// Weights that fix the operators' shares. With none, [`Algorithm::Anneal`] adapts them.
    pub weights: Weights,
    /// The names of the user's variations that work beside `operators`.
    pub(crate) custom: BTreeSet<&'static str>,
}

impl Settings {
    /// The sizes that a population may have.
    pub const POPULATIONS: RangeInclusive<usize> = POPULATIONS;
    const DEFAULT_POPULATION: usize = 100;

    /// Every kind of piece, the [default operators](Operator::DEFAULT), and seed 0.
    #[must_use]
    pub fn new(start: Board) -> Self {
        Self {
            start,
            pieces: Kind::VARIANTS.iter().copied().collect(),
            operators: Operator::DEFAULT.into(),
            seed: 0,
            algorithm: Algorithm::default(),
            population: Self::DEFAULT_POPULATION,
            weights: Weights::default(),
            custom: BTreeSet::new(),
        }
    }

    /// The same game and seed for `algorithm`, with all the default operators that it can use.
    #[must_use]
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        let mut operators = BTreeSet::from(Operator::DEFAULT);
        operators.retain(|&operator| algorithm.can_use(operator));
        Self { pieces: self.pieces, seed: self.seed, algorithm, operators, ..Self::new(self.start) }
    }

    /// Whether the operators' shares follow their success.
    pub(crate) fn adapts(&self) -> bool {
        self.algorithm == Algorithm::Anneal && self.weights.is_empty()
    }

    /// Whether its peaceful boards are those of the peaceable queens problem.
    pub(super) fn has_only_queens(&self) -> bool {
        self.pieces.iter().eq(&[Kind::Queen])
    }

    /// Its own operators and the user's.
    pub(crate) fn all_operators(&self) -> impl Iterator<Item = AnyOperator> + Clone {
        let custom = self.custom.iter().copied().map(AnyOperator::Custom);
        self.operators.iter().copied().map(AnyOperator::BuiltIn).chain(custom)
    }

    /// Replaces all its operators, and drops the weights of those that go.
    pub(crate) fn set_operators(&mut self, operators: &[AnyOperator]) {
        self.operators = operators.iter().filter_map(|operator| operator.built_in()).collect();
        let custom = operators.iter().filter(|operator| operator.built_in().is_none());
        self.custom = custom.map(|operator| operator.name()).collect();
        self.weights.0.retain(|operator, _| operators.contains(operator));
    }

    /// The operators that have a share.
    fn active_operators(&self) -> impl Iterator<Item = AnyOperator> {
        self.all_operators().filter(|&operator| self.weights.of_any(operator) > 0.0)
    }

    fn check_search(&self) -> Result<(), Error> {
        if self.pieces.is_empty() || self.active_operators().next().is_none() {
            return Err(Error::NothingAllowed);
        }
        if let Some(&operator) = self.operators.iter().find(|&&it| !self.algorithm.can_use(it)) {
            return Err(Error::NotForAlgorithm { operator, algorithm: self.algorithm });
        }
        if let Some(unused) = self.weights.0.keys().find(|it| !self.all_operators().contains(it)) {
            return Err(Error::Weight(format!(
                "{unused} has a weight, but is not among the operators in use; add it to them, or \
                 leave its weight out"
            )));
        }
        if !Self::POPULATIONS.contains(&self.population) {
            return Err(Error::Population(self.population));
        }
        Ok(())
    }

    /// The attack count of the hypervolume's reference point, whose value is 0.
    ///
    /// It is `3 × size × (teams − 1)`, about the attacks on a board full of queens with a band of
    /// rows for each team. So it depends on the game alone, and lies beyond any good front.
    #[must_use]
    pub fn reference_attacks(&self) -> usize {
        3 * self.start.size() * (self.start.teams().len() - 1)
    }

    /// Checks that an evolution which holds `boards` besides its start can go on.
    pub(crate) fn check<'a>(
        &'a self,
        boards: impl Iterator<Item = &'a Board>,
    ) -> Result<(), Error> {
        self.check_search()?;
        let mut has_pieces = self.active_operators().any(AnyOperator::places_pieces);
        for board in boards.chain([&self.start]) {
            self.check_board(board)?;
            has_pieces |= !board.is_empty();
        }
        if has_pieces { Ok(()) } else { Err(Error::NothingPlaces) }
    }

    /// Checks that `board` belongs to its game.
    pub(crate) fn check_board(&self, board: &Board) -> Result<(), Error> {
        if !board.is_same_game(&self.start) {
            return Err(Error::OtherGame { size: board.size(), teams: board.teams().len() });
        }
        let excluded = board.kinds().find(|kind| !self.pieces.contains(kind));
        excluded.map_or(Ok(()), |kind| Err(Error::KindNotAllowed(kind)))
    }
}

/// Weights for some operators, in place of their [own](Operator::weight).
///
/// It is written `delete=2,place=0.5`. An operator's share is its weight over the sum of all.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Weights(pub(crate) BTreeMap<AnyOperator, f64>);

// No weight is NaN.
impl Eq for Weights {}

impl Weights {
    /// The greatest weight.
    pub const MOST: f64 = 1e6;

    /// The given weights.
    ///
    /// # Errors
    ///
    /// If an operator comes twice, or a weight is not from 0 to [`Weights::MOST`].
    pub fn new(weights: impl IntoIterator<Item = (Operator, f64)>) -> Result<Self, Error> {
        Self::checked(weights.into_iter().map(|(operator, weight)| (operator.into(), weight)))
    }

    /// As [`Weights::new`], for a user's operators too.
    pub(crate) fn checked(
        weights: impl IntoIterator<Item = (AnyOperator, f64)>,
    ) -> Result<Self, Error> {
        let mut checked = BTreeMap::new();
        for (operator, weight) in weights {
            if !(0.0..=Self::MOST).contains(&weight) {
                return Err(Error::Weight(format!(
                    "{operator} has the weight {weight}; expected a number from 0 to {}",
                    Self::MOST
                )));
            }
            if checked.insert(operator, weight.abs()).is_some() {
                return Err(Error::Weight(format!("{operator} has two weights; keep one")));
            }
        }
        Ok(Self(checked))
    }

    /// The weight given for `operator`, or else its own.
    #[must_use]
    pub fn of(&self, operator: Operator) -> f64 {
        self.of_any(operator.into())
    }

    pub(super) fn of_any(&self, operator: AnyOperator) -> f64 {
        self.0.get(&operator).copied().unwrap_or(operator.built_in().map_or(1.0, Operator::weight))
    }

    /// Reads the weights of some of the `known` operators.
    pub(crate) fn read(text: &str, known: &[AnyOperator]) -> Result<Self, Error> {
        let pair = |pair: &str| {
            let spelt = pair
                .split_once(['=', ':'])
                .and_then(|(name, weight)| Some((name.trim(), weight.trim().parse().ok()?)));
            let (name, weight) = spelt.ok_or_else(|| {
                format!("{} is not a weight; write them as delete=2,place=0.5", quoted(pair))
            })?;
            let operator = known.iter().find(|known| known.name().eq_ignore_ascii_case(name));
            let operator = operator.ok_or_else(|| {
                let names = known.iter().format(", ");
                format!("{} is not an operator; choose from {names}", quoted(name))
            })?;
            Ok((*operator, weight))
        };
        let pairs = text.split(',').filter(|pair| !pair.trim().is_empty()).map(pair);
        Self::checked(pairs.collect::<Result<Vec<_>, String>>().map_err(Error::Weight)?)
    }

    /// Whether no weight is given.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.0.iter().map(|(operator, weight)| format!("{operator}={weight}"));
        pairs.format(",").fmt(f)
    }
}

impl FromStr for Weights {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::read(text, &Variations::default().operators())
    }
}
