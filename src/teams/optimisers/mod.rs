//! Searches for the Pareto front of few attacks and a strong weakest team.
//!
//! An [`Evolution`] has one optimiser: simulated annealing, NSGA-II or an outside solver. Each of
//! them has its boards scored by the same [`scorer::Scorer`], which counts them. The [`Tree`] is an
//! exact search of the puzzle's own operations.

pub(crate) mod annealing;
mod catalogue;
pub(crate) mod context;
pub(crate) mod evolution;
pub(crate) mod nsga2;
pub(crate) mod scorer;
mod settings;
mod tree;
mod variations;

pub use self::catalogue::{Algorithm, Operator};
pub(crate) use self::catalogue::{AnyOperator, POPULATIONS};
pub use self::context::OperatorRecord;
pub use self::evolution::{Evolution, Generation};
pub use self::scorer::Improvement;
pub use self::settings::{Settings, Weights};
pub use self::tree::{Level, NodeCount, Reached, Tree};
pub use self::variations::{Breeding, Variation};
pub(crate) use self::variations::{IllegalChild, Variations};

/// The generator behind every random choice. Its state is stored.
pub(crate) type Random = rand::rngs::Xoshiro256PlusPlus;
