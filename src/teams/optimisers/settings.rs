//! What an evolution may do.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Operator, Weights};
use crate::teams::{Board, Error, Kind};

/// How an evolution searches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Algorithm {
    /// Multi-start simulated annealing with a Pareto archive, from which the other operators breed.
    #[default]
    Anneal,
    /// NSGA-II, with the operators that make a child in one move.
    #[strum(to_string = "nsga2", serialize = "nsga-ii")]
    Nsga2,
}

impl Algorithm {
    const fn can_use(self, operator: Operator) -> bool {
        matches!(self, Self::Anneal) || !operator.anneals()
    }
}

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
}

impl Settings {
    /// The sizes that a population may have.
    pub const POPULATIONS: RangeInclusive<usize> = 2..=10_000;
    pub(crate) const DEFAULT_POPULATION: usize = 100;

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

    /// The operators that have a share.
    fn active_operators(&self) -> impl Iterator<Item = Operator> {
        self.operators.iter().copied().filter(|&operator| self.weights.of(operator) > 0.0)
    }

    fn check_search(&self) -> Result<(), Error> {
        if self.pieces.is_empty() || self.active_operators().next().is_none() {
            return Err(Error::NothingAllowed);
        }
        if let Some(&operator) = self.operators.iter().find(|&&it| !self.algorithm.can_use(it)) {
            return Err(Error::NotForAlgorithm { operator, algorithm: self.algorithm });
        }
        if let Some(unused) = self.weights.0.keys().find(|it| !self.operators.contains(it)) {
            return Err(Error::Weight(format!(
                "{unused} has a weight, but is not among the operators in use"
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
        let mut has_pieces =
            self.active_operators().any(|operator| operator.definition().places_pieces);
        for board in boards.chain([&self.start]) {
            if !board.is_same_game(&self.start) {
                return Err(Error::OtherGame { size: board.size(), teams: board.teams().len() });
            }
            let mut kinds = board.cells.iter().flatten().map(|piece| piece.kind);
            if let Some(kind) = kinds.find(|kind| !self.pieces.contains(kind)) {
                return Err(Error::KindNotAllowed(kind));
            }
            has_pieces |= !board.is_empty();
        }
        if has_pieces { Ok(()) } else { Err(Error::NothingPlaces) }
    }

    /// The kinds allowed, from the cheapest to the dearest.
    pub(crate) fn kinds(&self) -> Vec<Kind> {
        self.pieces.iter().copied().collect()
    }
}
