//! The operators. Each has one file with its [`Definition`], and one line in the list below.

mod anneal;
mod crossover;
mod delete;
mod move_piece;
mod pacify;
mod place;
mod recolour;
mod recombine;

use std::fmt;
use std::str::FromStr;

use rand::seq::IteratorRandom;
use serde::{Deserialize, Serialize};
use strum::{VariantArray, VariantNames};

use super::Random;
use super::annealing::{Annealing, Planner};
use crate::teams::{Board, Kind, Piece};

macro_rules! operators {
    ($($variant:ident => $file:ident,)*) => {
        /// A way to make new boards.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, VariantArray)]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        pub enum Operator {
            $(#[doc = "[`Operator::description`] says what it does."] $variant,)*
        }

        impl Operator {
            pub(super) const fn definition(self) -> &'static Definition {
                match self {
                    $(Self::$variant => &$file::DEFINITION,)*
                }
            }
        }

        impl VariantNames for Operator {
            const VARIANTS: &[&str] = &[$($file::DEFINITION.name),*];
        }
    };
}

// An operator's place in this list is stored, so a new one goes at the end.
operators! {
    Crossover => crossover,
    Delete => delete,
    Recombine => recombine,
    Place => place,
    Move => move_piece,
    Recolour => recolour,
    Anneal => anneal,
    Pacify => pacify,
}

/// All that there is to know of an operator.
pub(super) struct Definition {
    pub name: &'static str,
    /// It goes up with every change that gives other boards for the same seed.
    pub revision: u32,
    pub description: &'static str,
    /// Its claim on the effort, beside the others'.
    pub weight: f64,
    /// Whether it can begin from an empty board.
    pub places_pieces: bool,
    pub method: Method,
}

/// How an operator works.
#[derive(Clone, Copy)]
pub(super) enum Method {
    /// It makes one child of a parent, unless it finds nothing to work on.
    Variation(Variation),
    /// It plans a run of simulated annealing.
    Annealing(fn(&mut Planner) -> Annealing),
}

pub(super) type Variation = fn(Board, &mut Breeding) -> Option<Board>;

/// What a variation may draw on.
pub(super) struct Breeding<'a> {
    /// The kinds allowed, from the cheapest to the dearest.
    pub kinds: &'a [Kind],
    /// Selects a second parent.
    pub mate: &'a dyn Fn(&mut Random) -> &'a Board,
    pub random: &'a mut Random,
}

impl Breeding<'_> {
    /// A random one of the squares whose content is `wanted`.
    fn square(&mut self, board: &Board, wanted: fn(&Option<Piece>) -> bool) -> Option<usize> {
        let mut squares = (0..board.cells.len()).filter(|&square| wanted(&board.cells[square]));
        // Counting first costs one random number, where sampling the iterator would cost one a square.
        let position = (0..squares.clone().count()).choose(self.random)?;
        squares.nth(position)
    }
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
        self.definition().name
    }

    /// What it makes, in a few words.
    #[must_use]
    pub const fn description(self) -> &'static str {
        self.definition().description
    }

    /// Its claim on the effort, beside the others', where the settings give it no other.
    #[must_use]
    pub const fn weight(self) -> f64 {
        self.definition().weight
    }

    /// Whether it anneals, where the others make a child in one move.
    pub(crate) const fn anneals(self) -> bool {
        matches!(self.definition().method, Method::Annealing(_))
    }

    /// A number that goes up whenever it comes to give other boards for the same seed.
    #[must_use]
    pub const fn revision(self) -> u32 {
        self.definition().revision
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Operator {
    type Err = strum::ParseError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = <Self as VariantArray>::VARIANTS.iter().copied();
        all.find(|operator| operator.name().eq_ignore_ascii_case(name))
            .ok_or(strum::ParseError::VariantNotFound)
    }
}

impl TryFrom<&str> for Operator {
    type Error = strum::ParseError;

    fn try_from(name: &str) -> Result<Self, Self::Error> {
        name.parse()
    }
}

#[cfg(test)]
mod tests;
