//! The algorithms and operators that a user can choose from.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use strum::VariantNames;

/// The sizes that NSGA-II's population may have.
pub(crate) const POPULATIONS: RangeInclusive<usize> = 2..=10_000;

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
    pub(super) const fn can_use(self, operator: Operator) -> bool {
        matches!(self, Self::Anneal) || !operator.anneals()
    }
}

/// A built-in way to make new boards.
// An operator's place in this list is stored, so a new one goes at the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::EnumString, strum::VariantArray, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Operator {
    /// The puzzle's own crossover, which acts on one board.
    Crossover,
    /// The puzzle's own deletion.
    Delete,
    /// One-point crossover of two parents.
    Recombine,
    /// Random resetting of one square.
    Place,
    /// Swap mutation of a piece and an empty square.
    Move,
    /// Mutation of one piece's team.
    Recolour,
    /// Simulated annealing along the whole front.
    Anneal,
    /// Simulated annealing for the peaceful end of the front.
    Pacify,
}

impl Operator {
    /// The operators of a run that names none. The list is part of the ID of a study's runs, so it
    /// never grows: a new operator has to be asked for.
    pub const DEFAULT: [Self; 8] = [
        Self::Crossover,
        Self::Delete,
        Self::Recombine,
        Self::Place,
        Self::Move,
        Self::Recolour,
        Self::Anneal,
        Self::Pacify,
    ];

    /// Its name in flags and files.
    #[must_use]
    pub const fn name(self) -> &'static str {
        Self::VARIANTS[self as usize]
    }

    /// What it makes, in a few words.
    #[must_use]
    pub const fn description(self) -> &'static str {
        match self {
            Self::Crossover => "the two sides of a horizontal or vertical cut change places",
            Self::Delete => "one piece is taken off",
            Self::Recombine => {
                "one side of a cut comes from one parent, and the other side from another"
            }
            Self::Place => "a random piece is put on a random square",
            Self::Move => "one piece goes to an empty square",
            Self::Recolour => "one piece changes its team",
            Self::Anneal => {
                "simulated annealing towards the strongest board with a random allowance of attacks"
            }
            Self::Pacify => "simulated annealing towards the strongest board with no attack",
        }
    }

    /// Its claim on the effort, beside the others', where the settings give it no other.
    #[must_use]
    pub const fn weight(self) -> f64 {
        match self {
            Self::Anneal => 32.0,
            Self::Pacify => 28.0,
            _ => 1.0,
        }
    }

    /// A number that goes up whenever it comes to give other boards for the same seed.
    #[must_use]
    pub const fn revision(self) -> u32 {
        match self {
            Self::Anneal => 3,
            Self::Pacify => 4,
            _ => 1,
        }
    }

    /// Whether it anneals, where the others make a child in one move.
    pub(crate) const fn anneals(self) -> bool {
        matches!(self, Self::Anneal | Self::Pacify)
    }
}

/// One of ours, or the name of a user's [`Variation`](super::Variation). Ours sort first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AnyOperator {
    BuiltIn(Operator),
    Custom(&'static str),
}

impl AnyOperator {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::BuiltIn(operator) => operator.name(),
            Self::Custom(name) => name,
        }
    }

    pub(crate) const fn built_in(self) -> Option<Operator> {
        match self {
            Self::BuiltIn(operator) => Some(operator),
            Self::Custom(_) => None,
        }
    }

    /// Whether it may be able to begin from an empty board.
    pub(super) const fn places_pieces(self) -> bool {
        match self {
            Self::BuiltIn(operator) => matches!(operator, Operator::Place) || operator.anneals(),
            Self::Custom(_) => true,
        }
    }
}

impl From<Operator> for AnyOperator {
    fn from(operator: Operator) -> Self {
        Self::BuiltIn(operator)
    }
}

impl fmt::Display for AnyOperator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for AnyOperator {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
