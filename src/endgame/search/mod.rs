//! Search, counted as the rules define: one position for each white move that is applied.

mod exploration;
mod frontier;
mod graph;
mod guide;
mod index;
mod settings;
mod solution;
mod solver;

pub(super) use exploration::Exploration;
pub(super) use graph::{Graph, NodeId};
pub use settings::{Learner, SearchSettings, Strategy};
pub use solution::{Outcome, Solution, Turn};
pub use solver::Solver;
