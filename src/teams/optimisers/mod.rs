//! Searches for the Pareto front of few attacks and a strong weakest team.
//!
//! A [`Search`] says what to do, and an [`Evolution`] is how far it has come. Its optimiser is
//! simulated annealing, NSGA-II or an outside solver. Each of them has its boards scored by the same
//! [`scorer::Scorer`], which counts them.

mod annealing;
mod context;
mod evolution;
mod nsga2;
mod operators;
mod scorer;
mod search;
#[cfg(test)]
mod tests;
mod variations;

pub(crate) use self::context::{Made, OperatorRecord};
pub(crate) use self::evolution::{Evolution, Generation};
pub(crate) use self::operators::{Annealer, OperatorError, Variations, in_order, is_built_in};
pub(crate) use self::scorer::Improvement;
pub(crate) use self::search::{Algorithm, Search, SearchError, Weights};
pub use self::variations::{Breeding, Variation};

/// The generator behind every random choice. Its state is stored.
type Random = rand::rngs::Xoshiro256PlusPlus;
