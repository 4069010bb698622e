//! How to search.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::endgame::Error;

const BUDGETS: RangeInclusive<u32> = 1..=10_000_000;
const WEIGHTS: RangeInclusive<f64> = 0.0..=100.0;
const BEAM_WIDTHS: RangeInclusive<u32> = 1..=1_000_000;

/// The strategies that are built in.
// Binary formats store a variant by its place, so new ones go last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[derive(Display, EnumString, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Strategy {
    /// Fewest moves played first. Without experience its mates are the shortest.
    #[strum(to_string = "breadth-first", serialize = "bfs")]
    #[serde(alias = "bfs")]
    BreadthFirst,
    /// Least estimate first.
    Greedy,
    /// Least `moves played + weight × estimate` first.
    #[default]
    #[strum(to_string = "astar", serialize = "a-star", serialize = "a*")]
    #[serde(rename = "astar", alias = "a-star", alias = "a*")]
    AStar,
    /// Move by move, keeping only the `beam_width` positions with the least estimates.
    Beam,
    /// One move at a time, as a network ranks them. It needs training, and then serves any board.
    Policy,
}

/// The parts of the experience that training fills and searches consult.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[derive(Display, EnumString, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Learner {
    /// What searches found out about the positions that they met.
    Table,
    /// A learned correction to the heuristic, or the policy's network. It covers positions never met.
    Model,
    /// The table where it knows, and the model elsewhere.
    #[default]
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

/// The settings of a search. Start from the default and change fields.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SearchSettings {
    /// The order of expansion.
    pub strategy: Strategy,
    /// The most positions that one search may generate, up to 10 million.
    pub budget: u32,
    /// A*'s weight on the estimate, from 0 to 100. More is cheaper, less finds shorter mates.
    pub weight: f64,
    /// The positions that beam search keeps at each depth.
    pub beam_width: u32,
    /// The parts of the experience to use.
    pub learner: Learner,
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self {
            strategy: Strategy::default(),
            budget: 10_000,
            weight: 1.5,
            beam_width: 16,
            learner: Learner::default(),
        }
    }
}

impl SearchSettings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check_range("budget", &self.budget, &BUDGETS)?;
        Error::check_range("weight", &self.weight, &WEIGHTS)?;
        Error::check_range("beam-width", &self.beam_width, &BEAM_WIDTHS)
    }
}
