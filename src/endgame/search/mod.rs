//! Search, counted as the rules define: one position for each white move that is applied.

mod counter;
mod evaluator;
mod gateway;
mod graph;
mod index;
mod node;
mod opinion;
mod results;
mod settings;
mod solution;
mod solver;
mod strategies;

use super::rules::Key;
pub(super) use counter::Counter;
pub(super) use gateway::Goal;
pub use gateway::Search;
pub(super) use graph::Graph;
pub use node::NodeId;
pub(super) use opinion::Opinion;
pub use results::{Expansion, Halt, Tried};
pub use settings::{Learner, SearchSettings};
pub use solution::{Outcome, Solution, Turn};
pub use solver::Solver;
pub use strategies::{SearchStrategy, Strategy};
